// What the whirlpool's fragment shaders share.
#include "math.glsl"
#include "whirlpool.glsl"

ASHFX_TEXTURE(0, noise);
ASHFX_TEXTURE(1, lattice);

// `ashfx_noise(q / 2^octave)` within 1/510, from the table of src/builtin/whirlpool_noise.rs.
float table_noise(vec2 q, int octave) {
    ivec2 cell = (ivec2(floor(q)) >> octave) & 255;
    vec4 corners = texelFetch(sampler2D(lattice, ashfx_nearest_sampler), cell, 0);
    vec2 weight = ease(fract(q / float(1 << octave)));
    vec2 rows = corners.xy + (corners.zw - corners.xy) * weight.x;
    return rows.x + (rows.y - rows.x) * weight.y;
}

float table_noise(vec2 q) { return table_noise(q, 0); }

// `ashfx_whirlpool_waves` by that noise, in eighths of a unit.
float wave_eighths(vec2 ground) {
    vec2 q = ground + pool.wave_scroll;
    return table_noise(q, 0) + 2.0 * table_noise(q, 1) + 4.0 * table_noise(q, 2);
}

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
    float away = length(offset);
    float r = saturate(away * pool.inverse_radius);
    float turn = angle_of(vec2(-offset.y, offset.x), away) * (0.5 / PI);
    vec2 foam_uv = vec2(pool.foam_scroll, turn * pool.foam_turns) + r * pool.foam_tiling;
    return Swirl(r, foam_uv, pool.spiral_scroll + r * pool.spiral_tiling + turn);
}

// The unlit water, in linear light. Open water has no foam and no spiral.
vec3 banded_color(vec2 ground, bool is_open_water) {
    float crest = 0.025 * floor(wave_eighths(ground));
    if (is_open_water) return pool.water_color + crest;
    Swirl swirl = swirl_at(ground);
    float funnel = 1.0 - swirl.r;
    float foam = ashfx_repeated(noise, swirl.foam_uv).r >= 0.5 ? 0.1 : 0.0;
    return mix(pool.water_color, pool.deep_color, funnel * funnel)
        + mix(foam, fract(swirl.spiral) * funnel + crest, swirl.r * swirl.r);
}
