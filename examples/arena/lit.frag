#version 450
// The engine's material: flat faces under a low sun, the sky and one point light, in linear light.
#include "ashfx_dissolve.glsl"

layout(push_constant) uniform Object {
    mat4 to_clip;
    // A quaternion, from the object's axes to the world's.
    vec4 rotation;
    // The eye and the flash are along the object's axes, from its origin.
    vec3 eye;
    float edge_glow;
    // Its w is its brightness.
    vec4 flash;
    // These three and `edge_glow` are from `Cloak::dissolve`.
    float threshold;
    float edge_width;
    float noise_scale;
    uint is_cloaked;
} object;

layout(set = 0, binding = 0) uniform sampler2D dissolve_noise;

layout(location = 0) in vec3 position;
// At an alpha of 0 it is a light itself.
layout(location = 1) in vec4 paint;
layout(location = 2) in vec2 uv;

layout(location = 0) out vec4 result;

// `level::SUN` has it too.
const vec3 SUN = normalize(vec3(-0.75, 0.5, 0.4));
const vec3 HAZE = vec3(0.42, 0.24, 0.3);
// The cloak's default `edge_color`, in linear light.
const vec3 EDGE_COLOR = vec3(0.033, 0.787, 1.0);

vec3 turned(vec3 v, vec4 q) { return v + 2.0 * cross(q.xyz, cross(q.xyz, v) + q.w * v); }

void main() {
    vec3 normal = normalize(cross(dFdy(position), dFdx(position)));
    vec3 world_normal = turned(normal, object.rotation);
    vec3 to_flash = object.flash.xyz - position;
    float flash = object.flash.w * max(dot(normal, normalize(to_flash)) + 0.15, 0.0) / (4.0 + dot(to_flash, to_flash));
    vec3 halfway = normalize(SUN + turned(normalize(object.eye - position), object.rotation));
    float gloss = pow(max(dot(world_normal, halfway), 0.0), 24.0);

    vec3 light = vec3(1.5, 1.0, 0.6) * (max(dot(world_normal, SUN), 0.0) + 0.5 * gloss)
        + vec3(0.16, 0.19, 0.36) * (1.0 + 0.4 * world_normal.y)
        + vec3(90.0, 26.0, 5.0) * flash;
    vec3 glow = vec3(5.0 + 3.0 * world_normal.y);
    vec3 color = paint.rgb * mix(glow, light, paint.a);
    color = mix(color, HAZE, 0.6 * smoothstep(14.0, 60.0, 1.0 / gl_FragCoord.w));

    if (object.is_cloaked != 0u) {
        float noise = textureLod(dissolve_noise, uv * object.noise_scale, 0.0).r;
        if (ashfx_dissolve(noise, object.threshold, object.edge_width).is_gone) discard;
        vec4 edge = ashfx_dissolve_glow(noise, object.threshold, object.edge_width, EDGE_COLOR, object.edge_glow);
        color = mix(color, edge.rgb, edge.a);
    }
    result = vec4(color, 1.0);
}
