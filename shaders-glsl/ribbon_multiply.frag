#version 450
#include "ribbon.glsl"
#include "multiply.glsl"

void main() { ashfx_color = as_factor(shade()); }
