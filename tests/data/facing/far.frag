#version 450
#include "ashfx.glsl"

// Where it reads follows both the quad and the screen.
void main() { ashfx_color = ashfx_screen(ashfx_pixel() + 24.0 * (ashfx_uv - 0.5)).gbra; }
