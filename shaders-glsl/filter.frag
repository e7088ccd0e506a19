#version 450
// One pass of a blur or of a mip level. Its source is bound in the place of the screen.
#define ASHFX_READS_AT_NO_NAN_
#include "ashfx.glsl"

// The variants, which are `Kernel::variant` in src/draw/filter.rs.
const uint BILINEAR = 0u;
const uint TENT = 1u;
const uint SHORT_LINE = 2u;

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

vec4 tap(vec2 place) {
    place = min(max(place, push.least), push.most);
    return textureLod(sampler2D(ashfx_screen_copy, ashfx_pixel_linear_sampler), place, 0.0);
}

vec4 both_sides(vec2 place, vec2 side) {
    vec2 away = side.x * push.direction;
    return side.y * (tap(place - away) + tap(place + away));
}

void main() {
    vec2 place = gl_FragCoord.xy * push.scale + push.offset;
    vec4 sum;
    if (ashfx_variant == BILINEAR) {
        sum = tap(place);
    } else if (ashfx_variant == TENT) {
        const vec2 across = vec2(0.75, -0.75);
        sum = 0.25 * (tap(place - 0.75) + tap(place + 0.75) + tap(place - across) + tap(place + across));
    } else {
        sum = push.center_weight * tap(place) + both_sides(place, push.taps[0])
            + both_sides(place, push.taps[1]) + both_sides(place, push.taps[2]);
        if (ashfx_variant != SHORT_LINE) {
            sum += both_sides(place, push.taps[3]) + both_sides(place, push.taps[4])
                + both_sides(place, push.taps[5]);
        }
    }
    // One pixel that is not finite would otherwise spread through every later pass.
    ashfx_color = ashfx_finite(sum);
}
