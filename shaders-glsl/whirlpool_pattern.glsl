// What the whirlpool's fragment shaders share.
#include "math.glsl"
#include "whirlpool.glsl"

ASHFX_TEXTURE(0, noise);

// A place on the funnel.
struct Swirl {
    // From 0 in the middle to 1 at the rim and beyond.
    float r;
    // These two move with the water. The spiral is in turns.
    vec2 foam_uv;
    float spiral;
};

Swirl swirl_at(vec2 ground) {
    vec2 offset = ground - pool.center;
    float r = min(length(offset) * pool.inverse_radius, 1.0);
    float turn = angle_of(vec2(-offset.y, offset.x), length(offset)) * (0.5 / PI);
    vec2 foam_uv = vec2(pool.foam_scroll, turn * pool.foam_turns) + r * pool.foam_tiling;
    return Swirl(r, foam_uv, pool.spiral_scroll + r * pool.spiral_tiling + turn);
}

// The unlit water, in linear light. Open water has no foam and no spiral.
vec3 banded_color(vec2 ground, bool is_open_water) {
    float crest = 0.025 * floor(8.0 * ashfx_whirlpool_waves(ground, pool.wave_scroll));
    if (is_open_water) return pool.water_color + crest;
    Swirl swirl = swirl_at(ground);
    float funnel = 1.0 - swirl.r;
    float foam = ashfx_repeated(noise, swirl.foam_uv).r >= 0.5 ? 0.1 : 0.0;
    return mix(pool.water_color, pool.deep_color, funnel * funnel)
        + mix(foam, fract(swirl.spiral) * funnel + crest, swirl.r * swirl.r);
}
