#version 450
// Variant 0 is the blurred screen, and variant 1 a scratch image.
#include "ashfx.glsl"

ASHFX_TEXTURE(2, earlier);

void main() {
    vec2 pixel = ashfx_pixel();
    ashfx_color = ashfx_variant == 0u ? ashfx_screen_blurred(pixel) : ashfx_scratch(earlier, pixel);
}
