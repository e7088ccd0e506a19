// Sampling a texture as colour. ashfx.glsl includes it.
#ifndef ASHFX_SPRITE_GLSL
#define ASHFX_SPRITE_GLSL

#include "ashfx_footprint.glsl"

layout(set = 0, binding = 9) uniform sampler ashfx_color_sampler;
// The same for level 0 alone.
layout(set = 0, binding = 47) uniform sampler ashfx_top_color_sampler_;

// What a shader knows of its texture beforehand, which saves work. `Sampled` in src/builtin/art.rs
// explains them.
#define ASHFX_EVEN_ 0u
#define ASHFX_CELL_ 1u
#define ASHFX_SQUASHED_ 2u
#define ASHFX_FOOTPRINT_ 3u
#define ASHFX_ANY_TEXTURE_ 4u

// Taps that were worked out ahead of the pixel. `CellTaps` in crates/shader/src/bindings/blocks.rs explains them.
struct AshfxCellTaps_ {
    vec2 scale;
    vec2 origin;
    vec2 least;
    vec2 most;
    vec2 spread;
    vec2 coarser_inset;
    float level;
    float coarser_share;
};

// Those of the draw's cell, for the texture in slot 0 across the whole of a quad.
AshfxCellTaps_ ashfx_cell_taps_() {
    return AshfxCellTaps_(
        ashfx_draw.tap_scale_, ashfx_draw.tap_origin_, ashfx_draw.tap_least_, ashfx_draw.tap_most_,
        ashfx_draw.tap_spread_, ashfx_draw.tap_coarser_inset_, ashfx_draw.tap_level_, ashfx_draw.tap_coarser_share_);
}

vec4 ashfx_premultiply_(vec4 color) { return vec4(color.rgb * color.a, color.a); }
vec4 ashfx_unpremultiply_(vec4 color) { return vec4(color.rgb / max(color.a, 1e-6), color.a); }

// From a premultiplied sample to the result of `ashfx_sprite`.
vec4 ashfx_sprite_result_(vec4 texel, bool is_linear) {
    texel = ashfx_unpremultiply_(texel);
    texel.a *= ashfx_draw.modulate.a;
    if (is_linear && ashfx_draw.modulate.rgb == vec3(1.0)) return vec4(ashfx_from_linear(texel.rgb), texel.a);
    if (is_linear) texel.rgb = ashfx_encode(texel.rgb);
    return vec4(ashfx_from_encoded(texel.rgb * ashfx_draw.modulate.rgb), texel.a);
}

// Keeps the filter a pixel, or half a texel, inside a flipbook's `frame`, which is its least and its
// greatest coordinate in a picture of so many `texels`. A frame that spans the picture has no edge.
vec2 ashfx_inside_frame_(vec2 uv, vec4 frame, vec2 texels) {
    vec2 size = frame.zw - frame.xy;
    vec2 inset = min(max(0.5 / texels, fwidth(uv)), 0.5 * size);
    return mix(uv, min(max(uv, frame.xy + inset), frame.zw - inset), lessThan(size, vec2(0.75)));
}

// Declares `ashfx_sprite_NAME`. It is written out for each texture, because the library tells by
// the texture's own name that it is sampled as colour. Functions that are not called are dropped.
#define ASHFX_SPRITE_FUNCTIONS_(slot, name) \
    vec4 ashfx_texel_##name(vec2 uv, float level) { \
        return textureLod(sampler2D(name, ashfx_color_sampler), uv, level); \
    } \
    vec4 ashfx_tapped_##name(AshfxTap_ tap, bool is_straight) { \
        if (!is_straight) return ashfx_texel_##name(tap.uv, tap.level); \
        if ((ashfx_draw.nearest_slots >> (slot) & 1u) != 0u) { \
            return ashfx_premultiply_(ashfx_texel_##name(tap.uv, tap.level)); \
        } \
        vec2 first = floor(tap.uv * tap.level_size - 0.5) + 0.5; \
        vec2 weight = tap.uv * tap.level_size - first; \
        vec4 sum = vec4(0.0); \
        for (int i = 0; i < 4; i++) { \
            vec2 corner = vec2(i & 1, i >> 1); \
            vec2 share = mix(1.0 - weight, weight, corner); \
            vec4 texel = ashfx_texel_##name((first + corner) / tap.level_size, tap.level); \
            sum += share.x * share.y * ashfx_premultiply_(texel); \
        } \
        return sum; \
    } \
    /* Premultiplied. It takes no derivative, so each instance of a draw may have taps of its own. */ \
    vec4 ashfx_cell_##name(vec2 uv, AshfxCellTaps_ taps) { \
        vec2 place = uv * taps.scale + taps.origin; \
        vec2 first = clamp(place, taps.least, taps.most); \
        vec4 texel = ashfx_texel_##name(first, taps.level); \
        if (taps.coarser_share > 0.0) { \
            vec2 inside = min(max(first, taps.least + taps.coarser_inset), taps.most - taps.coarser_inset); \
            texel += taps.coarser_share * (ashfx_texel_##name(inside, taps.level + 1.0) - texel); \
        } else if (taps.spread.x + taps.spread.y > 0.0) { \
            vec2 last = clamp(place + taps.spread, taps.least, taps.most); \
            texel = 0.25 * ((texel + ashfx_texel_##name(last, taps.level)) \
                + (ashfx_texel_##name(vec2(first.x, last.y), taps.level) \
                    + ashfx_texel_##name(vec2(last.x, first.y), taps.level))); \
        } \
        return texel; \
    } \
    /* With no cell and every mip level, one row of trilinear taps covers a footprint. */ \
    vec4 ashfx_squashed_##name(vec2 uv) { \
        vec2 size = vec2(textureSize(sampler2D(name, ashfx_color_sampler), 0)); \
        AshfxFootprint_ footprint = ashfx_footprint_(uv, size, ASHFX_MOST_LEVELS_, false); \
        float count = float(1 << footprint.doublings.x); \
        vec2 center = footprint.center / size, way = footprint.steps[0] / size; \
        float outer = footprint.wide_share.x / count, inner = 2.0 / count - outer; \
        float start = 0.5 - 0.5 * count, place = start; \
        vec4 first = vec4(0.0), differences = vec4(0.0); \
        /* The first tap is in the loop, since a software driver pays for one trip even where it makes none. */ \
        do { \
            vec4 texel = ashfx_texel_##name(center + place * way, footprint.level); \
            first = place == start ? texel : first; \
            /* Mesa 22.3's lavapipe also sums the trips that only a pixel's neighbours make. */ \
            float weight = abs(place) <= 0.25 * count ? inner : place <= -start ? outer : 0.0; \
            differences += weight * (texel - first); \
        } while (++place <= -start); \
        return first + differences; \
    } \
    vec4 ashfx_sprite_##name(vec2 uv, uint known) { \
        bool is_linear = ashfx_linear_target || ashfx_hdr10_target; \
        if (known == ASHFX_EVEN_) { \
            return ashfx_sprite_result_(texture(sampler2D(name, ashfx_color_sampler), uv), is_linear); \
        } \
        if (known == ASHFX_CELL_) return ashfx_sprite_result_(ashfx_cell_##name(uv, ashfx_cell_taps_()), is_linear); \
        if (known == ASHFX_SQUASHED_) return ashfx_sprite_result_(ashfx_squashed_##name(uv), is_linear); \
        bool is_straight = known == ASHFX_ANY_TEXTURE_ && (ashfx_draw.straight_slots >> (slot) & 1u) != 0u; \
        if (known == ASHFX_ANY_TEXTURE_) is_linear = (ashfx_draw.linear_slots >> (slot) & 1u) != 0u; \
        vec2 size = vec2(textureSize(sampler2D(name, ashfx_color_sampler), 0)); \
        int levels = textureQueryLevels(sampler2D(name, ashfx_color_sampler)); \
        AshfxFootprint_ footprint = ashfx_footprint_(uv, size, levels, ashfx_has_cell_()); \
        AshfxTap_ tap = ashfx_tap_(footprint, 0, size); \
        vec4 first = ashfx_tapped_##name(tap, is_straight); \
        /* Summing the differences from one tap keeps a flat colour, and so full opacity, exact. */ \
        vec4 mean = first; \
        int count = ashfx_tap_count_(footprint); \
        for (int index = 1; index < count; index++) { \
            tap = ashfx_tap_(footprint, index, size); \
            mean += tap.weight * (ashfx_tapped_##name(tap, is_straight) - first); \
        } \
        return ashfx_sprite_result_(ashfx_mean_of_taps_(mean, first), is_linear); \
    }

// A texture as colour, with the draw's cell and modulate: the mean of what the pixel covers, with no
// fringe from its clear texels.
// The result has straight alpha, and is in the target's colour space. Like `texture`, it
// must be called for all the pixels of a draw alike, before any `discard`.
#define ashfx_sprite(name, uv) ashfx_sprite_##name(uv, ASHFX_ANY_TEXTURE_)

#endif
