// The whirlpool's surface, for water of your own. These are pure functions with no bindings, for any
// stage. `ground` is x and z in the world. See docs/effects.md.
#ifndef ASHFX_WHIRLPOOL_GLSL
#define ASHFX_WHIRLPOOL_GLSL

#include "ashfx_noise.glsl"

// How far the waves have travelled at `time`. They repeat every 1024 units, so for a clock that runs
// for hours, work this out on the CPU in doubles, modulo 1024.
float ashfx_whirlpool_scroll(float wave_speed, float time) {
    return wave_speed * time + 0.5 * sin(time);
}

// The waves' height, from 0 to 0.875.
float ashfx_whirlpool_waves(vec2 ground, float scroll) {
    vec2 q = ground + scroll;
    return ashfx_noise(q) * 0.125 + ashfx_noise(q * 0.5) * 0.25 + ashfx_noise(q * 0.25) * 0.5;
}

// The surface's y in the world. `level` is the origin's y, and `inverse_radius` is 0.2 / scale.
float ashfx_whirlpool_height(
    vec2 ground, float level, vec2 center, float inverse_radius, float depth, float scroll
) {
    float funnel = max(1.0 - length(ground - center) * inverse_radius, 0.0);
    return level - depth * funnel * funnel + ashfx_whirlpool_waves(ground, scroll);
}

#endif
