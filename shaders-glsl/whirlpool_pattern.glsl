// What the whirlpool's fragment shaders share.
#include "math.glsl"
#include "whirlpool.glsl"

ASHFX_TEXTURE(0, noise);
ASHFX_TEXTURE(1, lattice);

layout(location = 1) in vec3 swell_plane;

// Whether the cells are too large for their corners to tell the swell between them.
const bool IS_COARSE = (ashfx_variant & 2u) != 0u;

// Within 1/510, from the table of src/builtin/whirlpool_noise.rs.
vec4 noise_corners(ivec2 cell) { return texelFetch(sampler2D(lattice, ashfx_nearest_sampler), cell, 0); }

#include "whirlpool_swell.glsl"

// `swell_at` this pixel.
vec3 own_swell() {
    if (IS_COARSE) return swell_at(ashfx_uv + pool.wave_scroll);
    return vec3(swell_plane.x + dot(swell_plane.yz, ashfx_uv), 2.0 * swell_plane.yz);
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

// Unlit open water, in linear light, for a swell of that many eighths.
vec3 banded_color(float eighths) { return pool.water_color + 0.025 * floor(eighths); }

// The same with the funnel, its foam and its spiral.
vec3 banded_color(float eighths, Swirl swirl) {
    float funnel = 1.0 - swirl.r;
    float foam = ashfx_repeated(noise, swirl.foam_uv).r >= 0.5 ? 0.1 : 0.0;
    return mix(pool.water_color, pool.deep_color, funnel * funnel)
        + mix(foam, fract(swirl.spiral) * funnel + 0.025 * floor(eighths), swirl.r * swirl.r);
}
