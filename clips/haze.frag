#version 450
// A column of hot air, which bends what is behind it.
#include "ashfx.glsl"

#pragma ashfx param heat default 1 range 0 1 // How much of it shows.
#pragma ashfx param pixels default 8 range 0 16 // The greatest push.
layout(push_constant) uniform Haze {
    float heat;
    float pixels;
} haze;
ASHFX_TEXTURE(0, ripples);

void main() {
    // It widens as it rises.
    vec2 uv = clamp(ashfx_uv, 0.0, 1.0);
    float heat = haze.heat * (1.0 - smoothstep(0.1, 0.5 - 0.17 * uv.y, abs(uv.x - 0.5)));
    heat *= smoothstep(0.0, 0.6, uv.y) * (1.0 - smoothstep(0.86, 1.0, uv.y));

    // Two layers rise at different speeds, so the pattern boils and does not only slide.
    float slow = ashfx_repeated(ripples, uv * vec2(1.3, 2.6) + vec2(0.0, ashfx_phase(0.7))).r;
    float fast = ashfx_repeated(ripples, uv * vec2(-1.9, 3.7) + vec2(0.1 * slow, ashfx_phase(1.4))).r;
    vec2 wobble = clamp(vec2(slow + fast - 1.0, fast - slow) * 1.5, -1.0, 1.0);
    ashfx_color = ashfx_screen(ashfx_pixel() + ashfx_offset_to_pixels(wobble * heat * haze.pixels));
}
