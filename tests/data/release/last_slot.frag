#version 450
// No push constants, and a texture with empty slots before it that is passed to a function.
#include "ashfx.glsl"

ASHFX_TEXTURE(2, picture);

vec4 texel(texture2D from) { return ashfx_nearest(from, ashfx_uv); }

void main() { ashfx_color = texel(picture); }
