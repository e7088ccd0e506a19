#version 450
// A ball of fire on a billboard. It fades where it meets the scene, so the floor cuts no line in it.
#include "ashfx.glsl"
#pragma ashfx blend add

layout(push_constant) uniform Fire {
    // From 0 to 1.
    float age;
} fire;

void main() {
    vec2 point = 2.0 * ashfx_uv - 1.0;
    float radius = length(point);
    float left = 1.0 - fire.age;
    float grown = 1.0 - 0.85 * left * left * left;
    vec2 swirl = 5.0 * point / grown + vec2(40.0, 40.0 + 2.0 * fire.age);
    float billow = 0.65 * ashfx_noise(swirl) + 0.35 * ashfx_noise(2.3 * swirl);
    float heat = max(left * (0.55 + 0.75 * billow) - 1.3 * radius / grown, 0.0);
    float halo = left * left * pow(max(1.0 - radius, 0.0), 3.0);
    vec3 light = heat * vec3(7.0, 0.9, 0.05) + heat * heat * vec3(14.0, 6.0, 1.5) + halo * vec3(2.0, 0.7, 0.2);

    float clearance = clamp(ashfx_scene_distance(ashfx_pixel()) - ashfx_distance(), 0.0, 1.0);
    ashfx_color = vec4(ashfx_from_linear(light * clearance * ashfx_near_fade()), 1.0);
}
