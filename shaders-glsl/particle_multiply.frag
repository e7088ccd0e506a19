#version 450
#include "particle.glsl"
#include "multiply.glsl"

void main() { ashfx_color = as_factor(shade()); }
