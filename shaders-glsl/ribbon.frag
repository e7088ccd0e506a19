#version 450
#include "ribbon.glsl"

void main() { ashfx_color = shade(); }
