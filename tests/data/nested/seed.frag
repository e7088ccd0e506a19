#version 450
#include "ashfx.glsl"

void main() { ashfx_color = vec4(fract(ashfx_seed() * vec3(1.0, 251.0, 4093.0)), 1.0); }
