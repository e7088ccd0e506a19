// Curves and gradients, for a vertex stage. A `row` comes from `Painter::curve_row` or
// `Painter::gradient_row`, and row 0 is the constant 1. A `place` is from 0 to 1.
#ifndef ASHFX_CURVES_GLSL
#define ASHFX_CURVES_GLSL

#extension GL_EXT_samplerless_texture_functions : require

// `src/resources/curve_table.rs` fills it, and says what its texels hold.
layout(set = 0, binding = 46) uniform texture2D ashfx_curve_table;

// Which of `count` equal parts a place is in, and how far into it.
vec2 ashfx_curve_part_(float place, float count) {
    float scaled = clamp(place, 0.0, 1.0) * count;
    float part = min(floor(scaled), count - 1.0);
    return vec2(part, scaled - part);
}

vec4 ashfx_curve_texel_(uint row, int column) {
    return texelFetch(ashfx_curve_table, ivec2(column, max(row, 1u) - 1u), 0);
}

// A curve's value at a place, its integral from 0 to there, and the integral of that.
vec3 ashfx_curve_integrals(uint row, float place) {
    vec2 part = ashfx_curve_part_(place, 512.0);
    float start = part.x / 512.0;
    float into = part.y / 512.0;
    vec4 texel = row == 0u ? vec4(1.0, 1.0, start, 0.5 * start * start) : ashfx_curve_texel_(row, int(part.x));
    float value = mix(texel.x, texel.y, part.y);
    float once = texel.z + into * 0.5 * (texel.x + value);
    float twice = texel.w + into * (texel.z + into * (2.0 * texel.x + value) / 6.0);
    return vec3(value, once, twice);
}

float ashfx_curve(uint row, float place) {
    return ashfx_curve_integrals(row, place).x;
}

// It is sRGB-encoded, with straight alpha.
vec4 ashfx_gradient(uint row, float place) {
    if (row == 0u) return vec4(1.0);
    vec2 part = ashfx_curve_part_(place, 256.0);
    int column = 2 * int(part.x);
    return mix(ashfx_curve_texel_(row, column), ashfx_curve_texel_(row, column + 1), part.y);
}

#endif
