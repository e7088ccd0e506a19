#version 450
// A grid of diamonds that grow until they meet, along a slanted front. It reads no screen.
#include "ashfx.glsl"

#pragma ashfx blend over
#pragma ashfx param color color default 0.08 0.07 0.17
#pragma ashfx param accent color default 0.18 0.9 0.84
#pragma ashfx param cover default 0.5 range 0 1 // How far the front has come.
#pragma ashfx param uncover default 0 range 0 1 // How far the back has.
#pragma ashfx param rows default 10 range 4 40
layout(push_constant) uniform Wipe {
    vec3 color;
    float cover;
    vec3 accent;
    float uncover;
    float rows;
} wipe;

void main() {
    float cell = ashfx_size().y / wipe.rows;
    vec2 within = abs(fract(ashfx_pixel() / cell) - 0.5);
    float diamond = within.x + within.y;

    // How far behind the front this is, or ahead of the back, in the diamond's units.
    float place = 3.0 * dot(ashfx_screen_uv(), vec2(0.8, 0.2)) + 0.1;
    float front = 4.6 * wipe.cover - place - diamond;
    float back = place + 1.4 - 4.6 * wipe.uncover - diamond;
    float depth = min(front, back);

    vec3 color = mix(wipe.accent, wipe.color, clamp((depth - 0.3) * cell, 0.0, 1.0));
    ashfx_color = vec4(ashfx_from_encoded(color), clamp(depth * cell, 0.0, 1.0));
}
