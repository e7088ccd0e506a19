// Sampling a texture as colour. ashfx.glsl includes it.
#ifndef ASHFX_SPRITE_GLSL
#define ASHFX_SPRITE_GLSL

#include "ashfx_footprint.glsl"

layout(set = 0, binding = 9) uniform sampler ashfx_color_sampler;

// What a shader knows of its texture beforehand, which saves work. `Sampled` in src/builtin/art.rs
// explains them.
#define ASHFX_EVEN_ 0u
#define ASHFX_FOOTPRINT_ 1u
#define ASHFX_ANY_TEXTURE_ 2u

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
    vec4 ashfx_sprite_##name(vec2 uv, uint known) { \
        bool is_linear = ashfx_linear_target || ashfx_hdr10_target; \
        if (known == ASHFX_EVEN_) { \
            return ashfx_sprite_result_(texture(sampler2D(name, ashfx_color_sampler), uv), is_linear); \
        } \
        bool is_straight = known == ASHFX_ANY_TEXTURE_ && (ashfx_draw.straight_slots >> (slot) & 1u) != 0u; \
        if (known == ASHFX_ANY_TEXTURE_) is_linear = (ashfx_draw.linear_slots >> (slot) & 1u) != 0u; \
        vec2 size = vec2(textureSize(sampler2D(name, ashfx_color_sampler), 0)); \
        int levels = textureQueryLevels(sampler2D(name, ashfx_color_sampler)); \
        AshfxFootprint_ footprint = ashfx_footprint_(uv, size, levels); \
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
