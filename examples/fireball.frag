#version 450
// The fire, sparks and glowing front of an explosion in shockwave.rs.
#include "ashfx.glsl"
#pragma ashfx blend add

layout(push_constant) uniform Fireball {
    // Both from 0 to 1.
    float age;
    float seed;
} ball;

const float RAYS = 48.0;

void main() {
    vec2 p = 2.0 * ashfx_uv - 1.0;
    float r = length(p);
    float left = 1.0 - ball.age;
    // As far as the shockwave has come.
    float front = 0.8 * (1.0 - left * left);
    if (r > front + 0.1) discard;

    vec2 q = p / (0.1 + 0.3 * front) * 2.2 + 97.0 * ball.seed;
    float billow = 0.65 * ashfx_noise(q) + 0.35 * ashfx_noise(2.7 * q);
    float heat = max(left * left * (1.3 + 1.2 * billow) - r / (0.1 + 0.2 * front) - 0.25 * ball.age, 0.0);
    vec3 light = heat * vec3(2.2, 0.9, 0.3);

    float ray = (atan(p.y, p.x + 1e-6) / 6.2831853 + 0.5) * RAYS;
    float tip = front * (0.3 + 0.7 * ashfx_noise(vec2(floor(ray), floor(200.0 * ball.seed))));
    float beside = abs(fract(ray) - 0.5) * r * 6.2831853 / RAYS;
    float spark = (1.0 - smoothstep(0.0, 0.007, beside)) * smoothstep(tip - 0.12, tip, r) * step(r, tip);
    light += spark * left * vec3(1.6, 1.2, 0.6);

    float from_front = (r - front) / 0.035;
    light += 0.4 * left * exp(-from_front * from_front) * vec3(1.0, 0.85, 0.7);
    ashfx_color = vec4(ashfx_from_encoded(min(light, 1.0)), 1.0);
}
