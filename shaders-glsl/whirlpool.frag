#version 450
#include "ashfx.glsl"
#include "math.glsl"
#include "whirlpool.glsl"

// Cells that the funnel does not reach have no foam and no spiral.
const bool OPEN_WATER = ashfx_variant == 0u;

ASHFX_TEXTURE(0, noise);

void main() {
    vec2 ground = ashfx_uv;
    float crest = 0.025 * floor(8.0 * ashfx_whirlpool_waves(ground, pool.wave_scroll));
    vec3 color = pool.water_color + crest;
    if (!OPEN_WATER) {
        vec2 offset = ground - pool.center;
        float r = min(length(offset) * pool.inverse_radius, 1.0);
        float turn = angle_of(offset.x, -offset.y) * (0.5 / PI);
        float funnel = 1.0 - r;
        float rim = r * r;
        vec2 foam_uv = vec2(pool.foam_scroll, turn * pool.foam_turns) + r * pool.foam_tiling;
        float foam = ashfx_repeated(noise, foam_uv).r >= 0.5 ? 0.1 : 0.0;
        float spiral = fract(pool.spiral_scroll + r * pool.spiral_tiling + turn);
        color = mix(pool.water_color, pool.deep_color, funnel * funnel) + mix(foam, spiral * funnel + crest, rim);
    }
    ashfx_color = vec4(ashfx_from_linear(color), 1.0);
}
