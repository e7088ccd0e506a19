#version 450
#define ASHFX_READS_AT_NO_NAN_
#include "ashfx.glsl"

layout(push_constant) uniform Shake {
    // How far the picture moves, in pixels.
    vec2 offset;
} shake;

void main() { ashfx_color = ashfx_screen(ashfx_pixel() - shake.offset); }
