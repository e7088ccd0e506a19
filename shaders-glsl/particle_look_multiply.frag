#version 450
#include "ashfx_particle_fragment.glsl"
#include "multiply.glsl"

void main() { ashfx_color = as_factor(ashfx_particle_picture()); }
