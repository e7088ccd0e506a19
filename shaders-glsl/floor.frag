#version 450
// The simplest post-process, which `ashfx bench` measures the effects against.
#define ASHFX_READS_AT_NO_NAN_
#include "ashfx.glsl"

void main() { ashfx_color = ashfx_screen(ashfx_pixel() + vec2(0.3, 0.6)); }
