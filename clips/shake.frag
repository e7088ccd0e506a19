#version 450
// Jolts the whole picture.
#include "ashfx.glsl"

#pragma ashfx param pixels default 8 range 0 40 // The furthest that it moves.
layout(push_constant) uniform Shake {
    float pixels;
} shake;

void main() {
    // Two rates with no simple ratio, so that the path does not repeat.
    vec2 jolt = cos(vec2(67.0, 89.0) * ashfx_time() + vec2(1.0, 0.0));
    ashfx_color = ashfx_screen(ashfx_pixel() + ashfx_offset_to_pixels(shake.pixels * jolt));
}
