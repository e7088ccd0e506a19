// The screen blurred or at a mip level, and scratch images. ashfx.glsl includes it.
#ifndef ASHFX_BLUR_GLSL
#define ASHFX_BLUR_GLSL

// Blurred in linear light, and held as the screen is.
layout(set = 0, binding = 11) uniform texture2D ashfx_blurred_light;
// Levels 1 and up, side by side.
layout(set = 0, binding = 12) uniform texture2D ashfx_level_copies;

// A scratch image in a slot, at a position in the viewport's pixels: bilinear, clamped at the edge.
#define ashfx_scratch(name, pixel) \
    textureLod(sampler2D(name, ashfx_pixel_linear_sampler), ashfx_inside_(pixel), 0.0)

// `ashfx_screen`, through the Gaussian blur that the draw declares.
vec4 ashfx_screen_blurred(vec2 pixel) {
    vec2 inside = min(max(ashfx_or_own_pixel_(pixel), 0.5), ashfx_view.last_tap_);
    vec2 texel = inside * ashfx_draw.blur_scale + ashfx_draw.blur_border;
    return textureLod(sampler2D(ashfx_blurred_light, ashfx_pixel_linear_sampler), texel, 0.0);
}

// The sizes and places are those of src/draw/levels.rs.
vec4 ashfx_whole_level_(vec2 pixel, int level) {
    ivec2 full = ivec2(ashfx_view.size);
    int longest = max(full.x, full.y);
    vec2 size = vec2(max(full >> level, 1));
    vec2 texel = clamp(ashfx_or_own_pixel_(pixel) * ashfx_view.inverse_size * size, vec2(0.5), size - 0.5);
    texel.x += float(longest - (longest >> (level - 1)) + level - 1);
    return textureLod(sampler2D(ashfx_level_copies, ashfx_pixel_linear_sampler), texel, 0.0);
}

// `ashfx_screen` at a mip level, which may have a fraction and may differ from pixel to pixel. It is
// kept between 0 and the highest that the draw declares.
vec4 ashfx_screen_level(vec2 pixel, float level) {
    level = level > 0.0 ? min(level, ashfx_draw.highest_level) : 0.0;
    int finer = int(level);
    vec4 color = finer == 0 ? ashfx_screen(pixel) : ashfx_whole_level_(pixel, finer);
    if (fract(level) > 0.0) color = mix(color, ashfx_whole_level_(pixel, finer + 1), fract(level));
    return color;
}

#endif
