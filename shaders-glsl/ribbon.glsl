// A pixel of a ribbon.
#include "ashfx.glsl"
#include "ribbon_look.glsl"

layout(location = 1) in vec2 across;
layout(location = 2) in vec4 color;

ASHFX_TEXTURE(0, sprite);

// `Pictured` in src/builtin/ribbon/look.rs.
const uint PLAIN = 0u, TILED = 2u;

// sRGB-encoded, with straight alpha.
vec4 picture_at(vec2 uv) {
    // The derivatives are taken before the wrap, which would otherwise show as a seam.
    vec2 wrapped = vec2(ashfx_variant == TILED ? fract(uv.x) : uv.x, clamp(uv.y, 0.001, 0.999));
    vec4 texel = textureGrad(sampler2D(sprite, ashfx_color_sampler), wrapped, dFdx(uv), dFdy(uv));
    if ((ashfx_draw.straight_slots & 1u) == 0u) texel = ashfx_unpremultiply_(texel);
    if ((ashfx_draw.linear_slots & 1u) != 0u) texel.rgb = ashfx_encode(texel.rgb);
    return texel;
}

// With straight alpha, in the target's colour space.
vec4 shade() {
    float distance = abs(across.x), half_width = max(across.y, 1e-12);
    float pixel = max(length(vec2(dFdx(across.x), dFdy(across.x))), 1e-12);
    // The share of the pixel between the two edges, so that a thin ribbon is faint and does not flicker.
    vec2 edges = clamp((vec2(half_width, -half_width) - distance) / pixel + 0.5, 0.0, 1.0);
    float coverage = edges.x - edges.y;
    if (look.feather > 0.0) {
        float reach = max(half_width, pixel);
        coverage *= smoothstep(0.0, look.feather, 1.0 - distance / reach);
    }
    vec4 result = color * ashfx_modulate();
    if (ashfx_variant != PLAIN) result *= picture_at(vec2(ashfx_uv.x, 0.5 + 0.5 * across.x / max(half_width, pixel)));
    return vec4(ashfx_from_encoded(max(result.rgb, 0.0)), clamp(result.a, 0.0, 1.0) * coverage);
}
