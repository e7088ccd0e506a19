#version 450
// Dusk, with streaks of cloud.
#include "ashfx_noise.glsl"

layout(push_constant) uniform Sky {
    mat4 from_clip;
} sky;

layout(location = 0) in vec2 clip;
layout(location = 0) out vec4 result;

void main() {
    // The far plane is at infinity, so a point on it is a direction.
    vec3 ray = normalize((sky.from_clip * vec4(clip, 0.0, 1.0)).xyz);
    vec3 color = mix(vec3(1.3, 0.5, 0.25), vec3(0.3, 0.16, 0.32), smoothstep(-0.03, 0.09, ray.y));
    color = mix(color, vec3(0.05, 0.07, 0.22), smoothstep(0.04, 0.22, ray.y));
    vec2 overhead = 2.0 * ray.xz / (abs(ray.y) + 0.12);
    float cloud = 0.65 * ashfx_noise(0.5 * overhead) + 0.35 * ashfx_noise(1.3 * overhead);
    result = vec4(color + vec3(0.5, 0.17, 0.1) * smoothstep(0.5, 0.85, cloud), 1.0);
}
