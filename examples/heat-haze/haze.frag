#version 450
// Hot air that rises through a quad.
#include "ashfx.glsl"

#pragma ashfx param strength default 8 range 0 16 // The greatest push, in pixels.
#pragma ashfx param grain default 26 range 4 80 // The size of a ripple, in pixels.
#pragma ashfx param glow color default 0.16 0.05 0 // Added at the bottom, where the air is hottest.
layout(push_constant) uniform Haze {
    vec3 glow;
    float strength;
    float grain;
} haze;

void main() {
    // The noise repeats every 256 units, so scrolling by that much per turn never jumps.
    vec2 q = ashfx_world() / haze.grain * vec2(1.0, 1.8) + vec2(0.0, 256.0 * ashfx_phase(1.0 / 60.0));
    vec2 wobble = 2.0 * vec2(ashfx_noise(q), ashfx_noise(q + 71.0)) - 1.0;

    vec2 uv = clamp(ashfx_uv, 0.0, 1.0);
    float heat = smoothstep(0.0, 0.3, min(uv.x, 1.0 - uv.x))
        * smoothstep(0.0, 0.6, uv.y) * (1.0 - smoothstep(0.9, 1.0, uv.y));
    vec2 push = ashfx_offset_to_pixels(wobble * heat * haze.strength);
    vec4 behind = ashfx_straight(ashfx_screen(ashfx_pixel() + push));
    vec3 color = ashfx_to_encoded(behind.rgb) + haze.glow * heat * uv.y;
    ashfx_color = ashfx_stored(vec4(ashfx_from_encoded(color), behind.a));
}
