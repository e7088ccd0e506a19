#version 450
#extension GL_EXT_samplerless_texture_functions : require
// Copies depth, for draws that cannot sample the buffer where it lies.
#include "ashfx.glsl"

ASHFX_TEXTURE(0, depth);

void main() {
    ivec2 texel = ivec2(gl_FragCoord.xy);
    ashfx_color = vec4(texelFetch(depth, texel, 0).r);
}
