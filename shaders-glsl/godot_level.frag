#version 450
// One axis of a mip level of the screen, for a Godot shader. Its source is bound in the place of the
// screen.
#define ASHFX_READS_AT_NO_NAN_
#include "ashfx_godot.glsl"

// The bits of its variant, as in src/draw/levels.rs.
const bool IS_CONVERTED = (ashfx_variant & 1u) != 0u;
const bool CLAMPS_PAIRS = (ashfx_variant & 2u) != 0u;

// As in filter.frag.
layout(push_constant) uniform Filter {
    vec2 scale;
    vec2 offset;
    vec2 least;
    vec2 most;
    vec2 direction;
    float center_weight;
    float padding;
    vec2 taps[6];
} push;

// Godot 4 fetches texels two at a time, so beyond an edge its last two take turns.
vec2 in_pairs(vec2 place) {
    vec2 inverse = push.direction / dot(push.direction, push.direction);
    int index = int(round(dot(place - push.least, inverse)));
    int last = int(round(dot(push.most - push.least, inverse)));
    int taken = min(max(index & ~1, 0), last - 1) + (index & 1);
    return place + float(taken - index) * push.direction;
}

vec4 converted_texel(float x, float y) {
    vec4 stored = textureLod(sampler2D(ashfx_screen_copy, ashfx_pixel_nearest_sampler), vec2(x, y), 0.0);
    return ashfx_to_godot_(ashfx_finite(stored));
}

// Bilinear in Godot's values, where a sampler would mix the target's.
vec4 converted(vec2 place) {
    vec2 first = floor(place - 0.5) + 0.5;
    vec2 last = ceil(place - 0.5) + 0.5;
    vec2 weight = place - first;
    vec4 above = mix(converted_texel(first.x, first.y), converted_texel(last.x, first.y), weight.x);
    vec4 below = mix(converted_texel(first.x, last.y), converted_texel(last.x, last.y), weight.x);
    return mix(above, below, weight.y);
}

vec4 tap(vec2 place) {
    if (CLAMPS_PAIRS) place = in_pairs(place);
    place = min(max(place, push.least), push.most);
    if (IS_CONVERTED) return converted(place);
    return textureLod(sampler2D(ashfx_screen_copy, ashfx_pixel_linear_sampler), place, 0.0);
}

vec4 both_sides(vec2 place, vec2 side) {
    vec2 away = side.x * push.direction;
    return side.y * (tap(place - away) + tap(place + away));
}

void main() {
    vec2 place = gl_FragCoord.xy * push.scale + push.offset;
    vec4 sum = push.center_weight * tap(place) + both_sides(place, push.taps[0])
        + both_sides(place, push.taps[1]) + both_sides(place, push.taps[2]);
    ashfx_color = ashfx_finite(sum);
}
