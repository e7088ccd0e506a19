#version 450
#extension GL_EXT_samplerless_texture_functions : require
// depth_copy.frag for a multisampled buffer: a pixel is as near as its nearest sample.
#include "ashfx.glsl"

// Texture slot 0.
layout(set = 0, binding = 16) uniform texture2DMS depth;

void main() {
    ivec2 texel = ivec2(gl_FragCoord.xy);
    float nearest = -1.0;
    // The variant is the sample count.
    for (int i = 0; i < int(ashfx_variant); i++) {
        nearest = max(nearest, texelFetch(depth, texel, i).r * ashfx_view.nearness_sign);
    }
    ashfx_color = vec4(nearest * ashfx_view.nearness_sign);
}
