#version 450
// One step of the wave equation. Red is the water's height and green its speed.
#include "ashfx.glsl"

layout(push_constant) uniform Drop {
    // In texels.
    vec2 center;
    float weight;
} drop;

ASHFX_TEXTURE(0, previous);

vec2 water(vec2 texel) { return ashfx_nearest(previous, texel / ashfx_size()).rg; }

void main() {
    vec2 here = ashfx_pixel();
    vec2 state = water(here);
    float around = water(here + vec2(1, 0)).r + water(here - vec2(1, 0)).r
        + water(here + vec2(0, 1)).r + water(here - vec2(0, 1)).r;
    float speed = 0.99 * (state.g + 0.4 * (around - 4.0 * state.r));
    vec2 from_drop = here - drop.center;
    float dent = drop.weight * exp(-dot(from_drop, from_drop) / 8.0);
    ashfx_color = vec4(0.995 * (state.r + speed) - dent, speed, 0.0, 0.0);
}
