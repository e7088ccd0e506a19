// Sampling a texture as colour. ashfx.glsl includes it.
#ifndef ASHFX_SPRITE_GLSL
#define ASHFX_SPRITE_GLSL

layout(set = 0, binding = 9) uniform sampler ashfx_color_sampler;

// What a shader knows of its texture beforehand, which saves work.
#define ASHFX_WHOLE_UPLOAD_ 0u
#define ASHFX_CELL_OF_UPLOAD_ 1u
#define ASHFX_ANY_TEXTURE_ 2u

// Where one mip level is read, with `uv` kept to the texels that lie wholly inside the cell.
vec2 ashfx_in_cell_(vec2 uv, vec2 size, float level, vec2 level_size) {
    if (ashfx_draw.cell.z < 0.0) return uv;
    vec2 scale = level_size / size;
    // Where an odd size was halved, a texel takes in up to one more on each side.
    vec2 inset = 0.5 + vec2(notEqual(ivec2(level_size) << int(level), ivec2(size)));
    vec2 first = ceil(ashfx_draw.cell.xy * scale - 0.001) + inset;
    vec2 last = floor((ashfx_draw.cell.xy + ashfx_draw.cell.zw) * scale + 0.001) - inset;
    return clamp(uv * level_size, min(first, last), last) / level_size;
}

// From a place in the cell to one in the texture. Its z is the mip level.
vec3 ashfx_sprite_place_(vec2 uv, vec2 size, int levels) {
    uv = mix(uv, 1.0 - uv, ashfx_draw.flips);
    float coarsest = float(levels - 1);
    if (ashfx_draw.cell.z >= 0.0) {
        uv = (ashfx_draw.cell.xy + uv * ashfx_draw.cell.zw) / size;
        // A coarser level may have no texel that is wholly inside.
        float narrowest = max(min(ashfx_draw.cell.z, ashfx_draw.cell.w), 2.0);
        coarsest = min(coarsest, floor(log2(narrowest) + 0.001) - 1.0);
        if (ivec2(size) % (1 << int(coarsest)) != ivec2(0)) coarsest -= 1.0;
    }
    vec2 across = dFdx(uv) * size;
    vec2 down = dFdy(uv) * size;
    float level = 0.5 * log2(max(max(dot(across, across), dot(down, down)), 1.0));
    return vec3(uv, min(level, coarsest));
}

vec4 ashfx_premultiply_(vec4 color) { return vec4(color.rgb * color.a, color.a); }
vec4 ashfx_unpremultiply_(vec4 color) { return vec4(color.rgb / max(color.a, 1e-6), color.a); }

// From a premultiplied sample to the result of `ashfx_sprite`.
vec4 ashfx_sprite_result_(vec4 texel, bool is_linear) {
    texel = ashfx_unpremultiply_(texel);
    if (is_linear) texel.rgb = ashfx_encode(texel.rgb);
    texel *= ashfx_draw.modulate;
    return vec4(ashfx_from_encoded(texel.rgb), texel.a);
}

// Declares `ashfx_sprite_NAME`. It is written out for each texture, because the library tells by
// the texture's own name that it is sampled as colour. Functions that are not called are dropped.
#define ASHFX_SPRITE_FUNCTIONS_(slot, name) \
    vec4 ashfx_texel_##name(vec2 uv, float level) { \
        return textureLod(sampler2D(name, ashfx_color_sampler), uv, level); \
    } \
    vec2 ashfx_level_size_##name(float level) { \
        return vec2(textureSize(sampler2D(name, ashfx_color_sampler), int(level))); \
    } \
    vec4 ashfx_mip_##name(vec2 uv, float level, bool is_straight) { \
        vec2 size = ashfx_level_size_##name(level); \
        uv = ashfx_in_cell_(uv, ashfx_level_size_##name(0.0), level, size); \
        if (!is_straight) return ashfx_texel_##name(uv, level); \
        if ((ashfx_draw.nearest_slots >> (slot) & 1u) != 0u) { \
            return ashfx_premultiply_(ashfx_texel_##name(uv, level)); \
        } \
        vec2 first = floor(uv * size - 0.5) + 0.5; \
        vec2 weight = uv * size - first; \
        vec4 sum = vec4(0.0); \
        for (int i = 0; i < 4; i++) { \
            vec2 corner = vec2(i & 1, i >> 1); \
            vec2 share = mix(1.0 - weight, weight, corner); \
            sum += share.x * share.y * ashfx_premultiply_(ashfx_texel_##name((first + corner) / size, level)); \
        } \
        return sum; \
    } \
    vec4 ashfx_sprite_##name(vec2 uv, uint known) { \
        if (known == ASHFX_WHOLE_UPLOAD_) { \
            return ashfx_sprite_result_(texture(sampler2D(name, ashfx_color_sampler), uv), false); \
        } \
        bool is_straight = known == ASHFX_ANY_TEXTURE_ && (ashfx_draw.straight_slots >> (slot) & 1u) != 0u; \
        bool is_linear = known == ASHFX_ANY_TEXTURE_ && (ashfx_draw.linear_slots >> (slot) & 1u) != 0u; \
        int levels = textureQueryLevels(sampler2D(name, ashfx_color_sampler)); \
        vec3 place = ashfx_sprite_place_(uv, ashfx_level_size_##name(0.0), levels); \
        vec4 texel = ashfx_mip_##name(place.xy, floor(place.z), is_straight); \
        if (fract(place.z) > 0.0) { \
            texel = mix(texel, ashfx_mip_##name(place.xy, ceil(place.z), is_straight), fract(place.z)); \
        } \
        return ashfx_sprite_result_(texel, is_linear); \
    }

// A texture as colour, with the draw's cell and modulate: mipmapped, with no fringe from its clear
// texels. The result has straight alpha, and is in the target's colour space. Like `texture`, it
// must be called for all the pixels of a draw alike, before any `discard`.
#define ashfx_sprite(name, uv) ashfx_sprite_##name(uv, ASHFX_ANY_TEXTURE_)

#endif
