// The shockwave, for a file that defines HAS_SPRITE.
#define ASHFX_READS_AT_NO_NAN_
#include "ashfx.glsl"
#include "math.glsl"

const bool HAS_MASK = (ashfx_variant & 1u) != 0u;
const bool DEPTH_GUARD = (ashfx_variant & 2u) != 0u;

layout(push_constant) uniform Shockwave {
    vec2 center;
    // Pixels of push, per pixel from the centre, where k is 1.
    vec2 gain;
    // strength / 5
    float ramp;
    float radius;
    float inverse_width;
} wave;

ASHFX_TEXTURE(0, mask);
ASHFX_TEXTURE(1, sprite);

void main() {
    vec2 weight;
    if (HAS_MASK) {
        weight = clamp(ashfx_clamped(mask, ashfx_uv).rg, 0.0, 1.0);
    } else {
        float off_ring = abs(length(2.0 * ashfx_uv - 1.0) - wave.radius);
        weight = vec2(ease(saturate(1.0 - off_ring * wave.inverse_width)));
    }
    float alpha = 1.0;
    if (HAS_SPRITE) alpha = ashfx_clamped(sprite, ashfx_uv).a;
    // Pixels that do not move keep their own samples on a multisampled target.
    if (max(weight.x, weight.y) * alpha <= 0.0) discard;

    vec2 pixel = ashfx_pixel();
    vec2 push = ease(weight * wave.ramp) * wave.gain * (pixel - wave.center);
    if (DEPTH_GUARD) {
        if (ashfx_touches_foreground(pixel - push)) discard;
    }
    vec4 pushed = ashfx_screen(pixel - push);
    if (ashfx_premultiplied_target) {
        // Blending cannot make a pixel clearer, so this replaces it.
        ashfx_color = HAS_SPRITE ? mix(ashfx_screen_nearest(pixel), pushed, alpha) : pushed;
    } else {
        ashfx_color = vec4(pushed.rgb, alpha);
    }
}
