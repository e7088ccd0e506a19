#version 450
// From unbounded linear light to what the window shows.
#include "ashfx_color_spaces.glsl"

layout(push_constant) uniform ToneMap {
    float exposure;
} tone_map;

layout(set = 0, binding = 0) uniform sampler2D picture;

layout(location = 0) in vec2 clip;
layout(location = 0) out vec4 result;

const float CONTRAST = 1.45;

void main() {
    vec3 light = tone_map.exposure * max(texelFetch(picture, ivec2(gl_FragCoord.xy), 0).rgb, 0.0);
    float vignette = 1.0 - 0.2 * dot(clip, clip);
    vec3 shown = pow(1.0 - exp(-2.0 * light * vignette), vec3(CONTRAST));
    result = vec4(SRGB_TARGET ? shown : ashfx_encode(shown), 1.0);
}
