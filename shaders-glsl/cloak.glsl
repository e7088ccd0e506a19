// The cloak, for a file that defines SEE_THROUGH.
#define ASHFX_READS_AT_NO_NAN_
#include "ashfx.glsl"
#include "ashfx_dissolve.glsl"
#include "math.glsl"

// The variants count through the ways to sample the sprite, and then again with the guard.
const uint SAMPLED = ashfx_variant % 3u;
const bool DEPTH_GUARD = ashfx_variant >= 3u;

layout(push_constant) uniform Cloak {
    // In the target's colour space.
    vec3 edge_color;
    float edge_width;
    vec3 tint;
    float threshold;
    vec2 distortion_tiling;
    vec2 distortion_scroll;
    // The least and greatest of the ramp below: what the declared reach was worked out from.
    vec2 ramp_min;
    vec2 ramp_max;
    // In pixels, where the ramp is 1.
    vec2 bend_unit;
    // distortion_strength / 0.9
    float ramp_gain;
    float noise_scale;
    uint refraction_only;
} cloak;

ASHFX_TEXTURE(0, sprite);
ASHFX_TEXTURE(1, dissolve_noise);
ASHFX_TEXTURE(2, distortion_noise);

// `opacity` becomes 0 where the pixel is best left as it is.
vec4 behind(inout float opacity) {
    vec2 noise = ashfx_repeated(distortion_noise, ashfx_uv * cloak.distortion_tiling + cloak.distortion_scroll).rg;
    vec2 k = ease(clamp(noise * cloak.ramp_gain - 0.1 / 0.9, cloak.ramp_min, cloak.ramp_max));
    vec2 pixel = ashfx_pixel() + k * cloak.bend_unit;
    if (DEPTH_GUARD) {
        if (ashfx_touches_foreground(pixel)) {
            pixel = ashfx_pixel();
            // With several samples, the copy of a pixel on the foreground's edge has some of it.
            if (ashfx_is_in_front(pixel)) {
                if (ashfx_premultiplied_target) discard;
                opacity = 0.0;
            }
        }
    }
    vec4 stored = ashfx_screen(pixel);
    if (cloak.tint == vec3(0.0)) return stored;
    vec4 color = ashfx_straight(stored);
    return ashfx_stored(vec4(ashfx_from_encoded(ashfx_to_encoded(color.rgb) + cloak.tint), color.a));
}

void main() {
    vec4 texel = ashfx_sprite_sprite(ashfx_uv, SAMPLED);
    if (texel.a <= 0.0) discard;

    float noise = ashfx_repeated(dissolve_noise, ashfx_uv * cloak.noise_scale).r;
    AshfxDissolve dissolve = ashfx_dissolve(noise, cloak.threshold, cloak.edge_width);
    vec4 color = vec4(dissolve.is_edge ? cloak.edge_color : texel.rgb, 1.0);
    if (SEE_THROUGH) {
        if (dissolve.is_gone) color = behind(texel.a);
        else if (cloak.refraction_only != 0u) discard;
    }
    if (SEE_THROUGH && ashfx_premultiplied_target) {
        // Blending cannot make a pixel clearer, so this replaces it.
        ashfx_color = mix(ashfx_screen_nearest(ashfx_pixel()), color, texel.a);
    } else {
        ashfx_color = vec4(color.rgb, texel.a);
    }
}
