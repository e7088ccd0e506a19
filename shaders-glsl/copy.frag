#version 450
#extension GL_EXT_samplerless_texture_functions : require
// Copies a picture pixel for pixel, into the colour space of what is drawn on.
#include "ashfx.glsl"

ASHFX_TEXTURE(0, picture);

// The variant, as `Copiers::color` puts it together.
const bool IS_TO_ORIGIN = (ashfx_variant & 1u) != 0u;
const bool IS_PREMULTIPLIED = (ashfx_variant & 2u) != 0u;
const uint CONVERSION = ashfx_variant >> 2;
const uint NONE = 0u, FROM_ENCODED = 1u, FROM_LINEAR = 2u, FROM_HDR10 = 3u;
// Scaling linear light leaves it premultiplied.
const bool NEEDS_STRAIGHT = IS_PREMULTIPLIED && !(CONVERSION == FROM_LINEAR && ashfx_linear_target);

void main() {
    vec2 pixel = gl_FragCoord.xy;
    if (IS_TO_ORIGIN) pixel += ashfx_view.origin;
    vec4 color = texelFetch(picture, ivec2(pixel), 0);
    if (CONVERSION != NONE) {
        if (CONVERSION == FROM_LINEAR) color = ashfx_finite(color);
        if (NEEDS_STRAIGHT) color = ashfx_unpremultiply_(color);
        if (CONVERSION == FROM_ENCODED) color.rgb = ashfx_from_encoded(color.rgb);
        if (CONVERSION == FROM_HDR10) color.rgb = ashfx_hdr10_to_nits(color.rgb) / ASHFX_REFERENCE_WHITE_NITS;
        if (CONVERSION != FROM_ENCODED) color.rgb = ashfx_from_linear(color.rgb / ashfx_view.source_white_level);
        if (NEEDS_STRAIGHT) color = ashfx_premultiply_(color);
    }
    ashfx_color = color;
}
