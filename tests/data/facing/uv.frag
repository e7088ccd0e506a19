#version 450
#include "ashfx.glsl"

void main() { ashfx_color = vec4(ashfx_uv, 1.0, 1.0); }
