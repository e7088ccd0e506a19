// The screen, as Godot's samplers give it. `ASHFX_LEVELS_` names the version whose levels it has.

layout(set = 0, binding = 12) uniform texture2D ASHFX_LEVELS_;

// A share of level 1 that cannot be seen. `LEAST_LEVEL` in src/draw/levels.rs.
const float ASHFX_LEAST_LEVEL_ = 1.0 / 256.0;

vec2 ashfx_upside_down_(vec2 uv) { return vec2(uv.x, 1.0 - uv.y); }

// The steps to the next pixel across and the next one down, which a sampler takes from the top left
// pixel of each four.
vec4 ashfx_steps_(vec2 place) {
    vec2 across = dFdxFine(place);
    vec2 down = dFdyFine(place);
    vec2 twist = dFdyFine(across);
    vec2 is_second = vec2(ivec2(gl_FragCoord.xy) & 1);
    return vec4(across - is_second.y * twist, down - is_second.x * twist);
}

// The same, only ever to choose a level of the screen. The analysis of reads knows it by name.
vec4 ashfx_screen_steps_(vec2 pixel) { return ashfx_steps_(pixel); }

vec4 ashfx_seen_at_(float x, float y, bool repeats) {
    vec2 pixel = vec2(x, y);
    if (repeats) pixel = mod(pixel, ashfx_size());
    return ashfx_seen_(ashfx_screen_nearest(pixel));
}

// Level 0, filtered in encoded values on every target.
vec4 ashfx_sharp_screen_(vec2 pixel, bool is_nearest, bool repeats) {
    if (is_nearest) return ashfx_seen_at_(pixel.x, pixel.y, repeats);
    if (!(ashfx_linear_target || ashfx_hdr10_target || repeats)) return ashfx_screen(pixel);
    vec2 first = floor(pixel - 0.5) + 0.5;
    vec2 last = ceil(pixel - 0.5) + 0.5;
    vec2 weight = pixel - first;
    vec4 above = mix(ashfx_seen_at_(first.x, first.y, repeats), ashfx_seen_at_(last.x, first.y, repeats), weight.x);
    vec4 below = mix(ashfx_seen_at_(first.x, last.y, repeats), ashfx_seen_at_(last.x, last.y, repeats), weight.x);
    return mix(above, below, weight.y);
}

// A place in a level of `size` that starts at `left`.
vec4 ashfx_in_level_(vec2 texel, vec2 size, float left) {
    texel = clamp(texel, vec2(0.5), size - 0.5) + vec2(left, 0.0);
    return textureLod(sampler2D(ASHFX_LEVELS_, ashfx_pixel_linear_sampler), texel, 0.0);
}

// The sizes and places are those of src/draw/levels.rs.
vec4 ashfx_one_level_(vec2 uv, int level, bool is_nearest, bool repeats) {
    ivec2 full = ivec2(ashfx_size());
    int longest = max(full.x, full.y);
    float left = float(longest - (longest >> (level - 1)) + level - 1);
    vec2 size = vec2(max(full >> level, 1));
    vec2 texel = (repeats ? fract(uv) : uv) * size;
    if (is_nearest) return ashfx_in_level_(floor(texel) + 0.5, size, left);
    if (!repeats) return ashfx_in_level_(texel, size, left);
    // Within half a texel of an edge, the opposite one has a share.
    vec2 share = max(max(0.5 - texel, texel + 0.5 - size), 0.0);
    vec2 opposite = mix(texel, size - texel, greaterThan(share, vec2(0.0)));
    vec4 near = mix(ashfx_in_level_(texel, size, left), ashfx_in_level_(vec2(opposite.x, texel.y), size, left), share.x);
    vec4 far = mix(ashfx_in_level_(vec2(texel.x, opposite.y), size, left), ashfx_in_level_(opposite, size, left), share.x);
    return mix(near, far, share.y);
}

// At `level`, or at 1 if that is more. The analysis of reads knows it by name.
vec4 ashfx_upper_levels_(vec2 pixel, float level, bool is_nearest, bool repeats) {
    vec2 uv = ashfx_or_own_pixel_(pixel) * ashfx_view.inverse_size;
    level = max(level, 1.0);
    vec4 color = ashfx_one_level_(uv, int(level), is_nearest, repeats);
    if (fract(level) > 0.0) color = mix(color, ashfx_one_level_(uv, int(level) + 1, is_nearest, repeats), fract(level));
    return color;
}

vec4 ashfx_screen_at_level_(vec2 pixel, float level, bool is_nearest, bool repeats) {
    level = level > 0.0 ? min(level, ashfx_draw.highest_level) : 0.0;
    vec4 color = vec4(0.0);
    if (level < 1.0) color = ashfx_sharp_screen_(pixel, is_nearest, repeats);
    if (level > ASHFX_LEAST_LEVEL_) {
        color = mix(color, ashfx_noted_(ashfx_upper_levels_(pixel, level, is_nearest, repeats)), min(level, 1.0));
    }
    return color;
}
