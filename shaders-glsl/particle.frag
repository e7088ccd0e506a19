#version 450
#include "particle.glsl"

void main() { ashfx_color = shade(); }
