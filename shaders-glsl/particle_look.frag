#version 450
#include "ashfx_particle_fragment.glsl"

void main() { ashfx_color = ashfx_particle_picture(); }
