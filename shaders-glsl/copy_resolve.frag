#version 450
#extension GL_EXT_samplerless_texture_functions : require
// Resolves a multisampled target that no transfer may read into the screen copy.
#include "ashfx.glsl"

// Texture slot 0.
layout(set = 0, binding = 16) uniform texture2DMS picture;

void main() {
    ivec2 texel = ivec2(gl_FragCoord.xy + ashfx_view.origin);
    vec4 sum = vec4(0.0);
    // The variant is the sample count.
    for (int i = 0; i < int(ashfx_variant); i++) sum += texelFetch(picture, texel, i);
    ashfx_color = sum / float(ashfx_variant);
}
