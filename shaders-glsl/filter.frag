#version 450
// One pass of a blur or of a mip level. Its source is bound in the place of the screen.
#define ASHFX_READS_AT_NO_NAN_
#include "ashfx.glsl"
#include "light.glsl"

// The variants, which are `Filter::variant` in src/draw/filter.rs: a kernel, and then a conversion.
const uint BILINEAR = 0u, TENT = 1u, SHORT_LINE = 2u, LONG_LINE = 3u, TEXEL = 4u;
const uint KERNEL = ashfx_variant % 5u;
const bool IS_TO_LIGHT = ashfx_variant / 5u == 1u;
const bool IS_FROM_LIGHT = ashfx_variant / 5u == 2u;

layout(push_constant) uniform Filter {
    // From this texel to its place in the source.
    vec2 scale;
    vec2 offset;
    // Where taps stop.
    vec2 least;
    vec2 most;
    vec2 direction;
    float center_weight;
    float padding;
    // A distance and a weight, for a tap on either side.
    vec2 taps[6];
} push;

vec2 inside(vec2 place) { return min(max(place, push.least), push.most); }

// `ashfx_decode` from 0 to 1, within 0.000015 of an encoded value. It takes no logarithm or power.
vec3 decode_unorm(vec3 x) {
    vec3 curve = 0.00087291 + x * (0.03444817 + x * (0.49881848 + x * (0.76814326
        + x * (-0.53196169 + x * (0.31321775 - x * 0.08353889)))));
    return mix(curve, x * (1.0 / 12.92), lessThanEqual(x, vec3(0.04045)));
}

// A sampler would mix texels before they are decoded, so they are read one by one.
vec4 light_at(vec2 texel) {
    vec4 stored = textureLod(sampler2D(ashfx_screen_copy, ashfx_pixel_nearest_sampler), inside(texel), 0.0);
    if (ashfx_hdr10_target || ashfx_float_target) return to_light(stored);
    float cover = cover_of(stored);
    return vec4(decode_unorm(stored.rgb / cover) * cover, stored.a);
}

// The sum of the four texels at the corners of a square.
vec4 corners(vec2 center, float half_side) {
    vec2 across = vec2(half_side, -half_side);
    return light_at(center - half_side) + light_at(center + across)
        + light_at(center - across) + light_at(center + half_side);
}

// About the corner of a texel. The tent's two diagonals alone weigh its rows and its columns by
// 1, 3, 3, 1, and leave each texel's light centred on it, in half the reads.
vec4 halved_light(vec2 place) {
    if (KERNEL == BILINEAR) return 0.25 * corners(place, 0.5);
    return 0.1875 * corners(place, 0.5) + 0.0625 * corners(place, 1.5);
}

vec4 tap(vec2 place) {
    place = inside(place);
    return textureLod(sampler2D(ashfx_screen_copy, ashfx_pixel_linear_sampler), place, 0.0);
}

vec4 both_sides(vec2 place, vec2 side) {
    vec2 away = side.x * push.direction;
    return side.y * (tap(place - away) + tap(place + away));
}

void main() {
    vec2 place = gl_FragCoord.xy * push.scale + push.offset;
    vec4 sum;
    if (IS_TO_LIGHT) {
        sum = KERNEL == TEXEL ? light_at(place) : halved_light(place);
    } else if (KERNEL == BILINEAR) {
        sum = tap(place);
    } else if (KERNEL == TENT) {
        const vec2 across = vec2(0.75, -0.75);
        sum = 0.25 * (tap(place - 0.75) + tap(place + 0.75) + tap(place - across) + tap(place + across));
    } else {
        sum = push.center_weight * tap(place) + both_sides(place, push.taps[0])
            + both_sides(place, push.taps[1]) + both_sides(place, push.taps[2]);
        if (KERNEL == LONG_LINE) {
            sum += both_sides(place, push.taps[3]) + both_sides(place, push.taps[4])
                + both_sides(place, push.taps[5]);
        }
    }
    if (IS_FROM_LIGHT) sum = from_light(sum);
    // One pixel that is not finite would otherwise spread through every later pass.
    ashfx_color = ashfx_float_target ? ashfx_finite(sum) : sum;
}
