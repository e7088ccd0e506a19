#version 450
#define ASHFX_READS_AT_NO_NAN_
#include "ashfx.glsl"
#include "light.glsl"

// The bits of the variant.
const uint TINTED = 1u;
const uint MASKED = 2u;

layout(push_constant) uniform Blur {
    // Linear light, with its opacity.
    vec4 tint;
} push;

ASHFX_TEXTURE(0, mask);

// Both mixes are linear, so they hold for premultiplied colour too.
void main() {
    vec4 blurred = ashfx_screen_blurred(ashfx_pixel());
    if (ashfx_variant == 0u) {
        ashfx_color = blurred;
        return;
    }
    vec4 glass = to_light(blurred);
    if ((ashfx_variant & TINTED) != 0u) glass = mix(glass, vec4(push.tint.rgb, 1.0), push.tint.a);
    if ((ashfx_variant & MASKED) != 0u) {
        glass = mix(to_light(ashfx_screen_nearest(ashfx_pixel())), glass, ashfx_clamped(mask, ashfx_uv).a);
    }
    ashfx_color = from_light(glass);
}
