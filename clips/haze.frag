#version 450
// A column of hot air, with a glow at its foot and embers in it.
#include "ashfx.glsl"
#include "random.glsl"

#pragma ashfx param glow color default 1 0.42 0.08
#pragma ashfx param heat default 1 range 0 1 // How much of it all shows.
#pragma ashfx param pixels default 8 range 0 16 // The greatest push.
layout(push_constant) uniform Haze {
    vec3 glow;
    float heat;
    float pixels;
} haze;

void main() {
    vec2 uv = clamp(ashfx_uv, 0.0, 1.0);
    float heat = haze.heat * smoothstep(0.0, 0.4, min(uv.x, 1.0 - uv.x));
    heat *= smoothstep(0.0, 0.55, uv.y) * (1.0 - smoothstep(0.86, 1.0, uv.y));

    // The noise repeats every 256 units, so scrolling by that much in a turn never jumps.
    float rise = 256.0 * ashfx_phase(1.0 / 36.0);
    vec2 q = ashfx_world() / vec2(26.0, 15.0) + vec2(0.0, rise);
    vec2 wobble = 2.0 * vec2(ashfx_noise(q), ashfx_noise(q + 71.0)) - 1.0;
    vec2 push = ashfx_offset_to_pixels(wobble * heat * haze.pixels);
    vec4 behind = ashfx_straight(ashfx_screen(ashfx_pixel() + push));

    // A rising grid, with an ember in some of its cells.
    vec2 grid = ashfx_world() / 24.0 + vec2(0.5 * sin(7.0 * uv.y + 9.0 * uv.x), rise);
    float chance = random(grid.x, grid.y);
    vec2 spot = 0.25 + 0.5 * fract(chance * vec2(37.0, 91.0));
    float near = length((fract(grid) - spot) * vec2(1.0, 0.6));
    float ember = step(0.72, chance) * (1.0 - smoothstep(0.02, 0.12, near));

    vec2 from_foot = (uv - vec2(0.5, 0.87)) * vec2(4.5, uv.y < 0.87 ? 4.5 : 13.0);
    float light = heat * (exp(-dot(from_foot, from_foot)) * (0.75 + 0.15 * wobble.x) + 2.0 * ember);
    // Tint as well as add, or a bright scene would hide it.
    vec3 filtered = 1.0 - 0.8 * min(light, 1.0) * min(length(haze.glow) - haze.glow, 1.0);
    vec3 color = ashfx_to_encoded(behind.rgb) * filtered + haze.glow * light;
    ashfx_color = ashfx_stored(vec4(ashfx_from_encoded(color), behind.a));
}
