#version 450
#include "ashfx.glsl"

ASHFX_TEXTURE(0, sprite);

// The hardware's product takes no notice of alpha, so a clear texel must be white.
void main() {
    vec4 color = ashfx_sprite_sprite(ashfx_uv, ashfx_variant);
    if (ashfx_linear_target || ashfx_hdr10_target) {
        color.rgb = ashfx_from_linear(mix(vec3(1.0), ashfx_to_linear(color.rgb), color.a));
    } else {
        color.rgb = mix(vec3(1.0), color.rgb, color.a);
    }
    ashfx_color = vec4(color.rgb, 1.0);
}
