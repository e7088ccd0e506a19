// The interface of an ashfx fragment shader. See docs/glsl.md.
#ifndef ASHFX_GLSL
#define ASHFX_GLSL

#include "ashfx_color_spaces.glsl"
#include "ashfx_view.glsl"

// The position in the quad, (0,0) top left to (1,1), or a mesh's texture coordinate.
layout(location = 0) in vec2 ashfx_uv;
// The result, with straight alpha, in the target's colour space.
layout(location = 0) out vec4 ashfx_color;

layout(set = 0, binding = 1) uniform texture2D ashfx_screen_copy;
layout(set = 0, binding = 2) uniform texture2D ashfx_depth_copy;
layout(set = 0, binding = 3) uniform sampler ashfx_pixel_linear_sampler;
layout(set = 0, binding = 4) uniform sampler ashfx_pixel_nearest_sampler;
layout(set = 0, binding = 5) uniform sampler ashfx_clamp_sampler;
layout(set = 0, binding = 6) uniform sampler ashfx_repeat_sampler;
layout(set = 0, binding = 7) uniform sampler ashfx_nearest_sampler;
layout(set = 0, binding = 13) uniform sampler ashfx_nearest_repeat_sampler;

// A texture as data: unaltered, at level 0. Its own filter and repeat, where it has them, win.
#define ashfx_clamped(name, uv) textureLod(sampler2D(name, ashfx_clamp_sampler), uv, 0.0)
#define ashfx_repeated(name, uv) textureLod(sampler2D(name, ashfx_repeat_sampler), uv, 0.0)
#define ashfx_repeated_level(name, uv, level) textureLod(sampler2D(name, ashfx_repeat_sampler), uv, level)
#define ashfx_nearest(name, uv) textureLod(sampler2D(name, ashfx_nearest_sampler), uv, 0.0)
// Whether the draw gave no texture for that slot, which then samples as white.
#define ashfx_is_empty_(name) ((ashfx_draw.empty_slots >> (ashfx_slot_##name) & 1u) != 0u)

// This pixel's centre, from the viewport's top left.
vec2 ashfx_pixel() { return gl_FragCoord.xy - ashfx_view.origin; }

// The point of the 2D camera's world at this pixel's centre.
vec2 ashfx_world() {
    return ashfx_view.anchor_ + ashfx_along_(ashfx_view.inverse_world_x_axis, ashfx_pixel() - ashfx_view.anchor_pixel_);
}

// `ashfx_pixel()` as a share of the viewport.
vec2 ashfx_screen_uv() { return ashfx_pixel() * ashfx_view.inverse_size; }

// Where `ashfx_is_point`, this pixel's place in the quad, from what `ashfx_write_point` returned.
vec2 ashfx_place_in_point(vec4 point) {
    // A centre that is exactly on an edge belongs to the left and the top, as in a triangle.
    return mat2(point) * (gl_FragCoord.xy - ashfx_uv + 1.0 / 512.0);
}

// Whether that place is outside the quad, where the shader must discard.
bool ashfx_is_outside_quad(vec2 place) {
    return any(lessThan(place, vec2(0.0))) || any(greaterThanEqual(place, vec2(1.0)));
}

// A read at a NaN, as from `normalize(vec2(0.0))`, is undefined and could land anywhere. It goes by
// the bits, since a driver may assume that there is none. The analysis of reads knows it by name.
// The library's own shaders never read there, and skip the cost.
vec2 ashfx_or_own_pixel_(vec2 pixel) {
#ifdef ASHFX_READS_AT_NO_NAN_
    return pixel;
#else
    return mix(pixel, ashfx_pixel(), greaterThan(floatBitsToInt(pixel) & 0x7fffffff, ivec2(0x7f800000)));
#endif
}

// The copy can be larger than the viewport. Stopping just short of the last centre keeps the stale
// texel beyond it out of the filter, where even a weight of 0 would let a NaN through.
vec2 ashfx_inside_(vec2 pixel) { return min(ashfx_or_own_pixel_(pixel), ashfx_view.last_tap_); }

// The viewport after every earlier draw, at a position in pixels: unfiltered, clamped at its edge,
// and always finite.
vec4 ashfx_screen_nearest(vec2 pixel) {
    vec4 color = textureLod(sampler2D(ashfx_screen_copy, ashfx_pixel_nearest_sampler), ashfx_inside_(pixel), 0.0);
    if (ashfx_float_target) return ashfx_finite(color);
    return color;
}

// The same, bilinear.
vec4 ashfx_screen(vec2 pixel) {
    vec4 color = textureLod(sampler2D(ashfx_screen_copy, ashfx_pixel_linear_sampler), ashfx_inside_(pixel), 0.0);
    if (ashfx_float_target) {
        // One texel that is not finite spoils every sample that touches it, even with a weight of 0.
        if (ashfx_is_not_finite_(color.r + color.g + color.b + color.a)) return ashfx_screen_nearest(pixel);
    }
    return color;
}

float ashfx_nearness_(vec2 pixel) {
    return textureLod(sampler2D(ashfx_depth_copy, ashfx_pixel_nearest_sampler), ashfx_inside_(pixel), 0.0).r;
}

// Whether the depth buffer at `pixel` holds something nearer than this fragment. A flat shape that
// has no place in the world is at the near plane.
bool ashfx_is_in_front(vec2 pixel) { return ashfx_nearness_(pixel) > gl_FragCoord.z * ashfx_view.nearness_sign; }

// Whether `ashfx_screen(pixel)` would take in any of such a thing.
bool ashfx_touches_foreground(vec2 pixel) {
    vec2 first = floor(pixel - 0.5) + 0.5;
    return ashfx_is_in_front(first) || ashfx_is_in_front(first + vec2(1.0, 0.0))
        || ashfx_is_in_front(first + vec2(0.0, 1.0)) || ashfx_is_in_front(first + 1.0);
}

float ashfx_distance_(vec2 pixel, float depth) {
    vec4 way = ashfx_view.from_eye * vec4(2.0 * pixel * ashfx_view.inverse_size - 1.0, depth, 1.0);
    // With no far plane, w reaches 0.
    return length(way.xyz) / max(way.w, 1e-20);
}

// How far from the eye the depth buffer's surface at `pixel` is, in world units.
float ashfx_scene_distance(vec2 pixel) {
    return ashfx_distance_(pixel, ashfx_nearness_(pixel) * ashfx_view.nearness_sign);
}

// The same for this fragment.
float ashfx_distance() { return ashfx_distance_(ashfx_pixel(), gl_FragCoord.z); }

// Where this fragment is in the 3D world, which in a clip is the clip's own.
vec3 ashfx_point() {
    vec2 clip = 2.0 * ashfx_screen_uv() - 1.0;
    vec4 way = ashfx_view.from_eye * vec4(clip, gl_FragCoord.z, 1.0);
    vec3 point = ashfx_eye() + way.xyz / max(way.w, 1e-20);
    if (ashfx_view.eye_.w != 0.0) return point;
    // An orthographic camera's way starts beside its eye.
    return point + inverse(mat3(ashfx_view.view_projection)) * vec3(clip, 0.0);
}

// From the target's colour space, as `ashfx_screen` gives it, and back, as `ashfx_color` takes it.
// Linear and encoded colours have sRGB's primaries, and paper white at 1.
vec3 ashfx_to_linear(vec3 color) {
    if (ashfx_hdr10_target) {
        return ashfx_hdr10_to_nits(color) * (ashfx_view.inverse_white_level / ASHFX_REFERENCE_WHITE_NITS);
    }
    if (ashfx_float_target) return color * ashfx_view.inverse_white_level;
    if (ashfx_linear_target) return color;
    return ashfx_decode(color);
}

vec3 ashfx_from_linear(vec3 linear) {
    if (ashfx_hdr10_target) {
        return ashfx_nits_to_hdr10(linear * (ashfx_view.white_level * ASHFX_REFERENCE_WHITE_NITS));
    }
    if (ashfx_float_target) return linear * ashfx_view.white_level;
    if (ashfx_linear_target) return linear;
    return ashfx_encode(linear);
}

vec3 ashfx_to_encoded(vec3 color) {
    if (ashfx_linear_target || ashfx_hdr10_target) return ashfx_encode(ashfx_to_linear(color));
    return color;
}

vec3 ashfx_from_encoded(vec3 encoded) {
    if (ashfx_linear_target || ashfx_hdr10_target) return ashfx_from_linear(ashfx_decode(encoded));
    return encoded;
}

#include "ashfx_blur.glsl"
#include "ashfx_sprite.glsl"

// Declares the texture in a slot from 0 to 11. The constant is there for the semicolon that follows.
#define ASHFX_TEXTURE(slot, name) \
    layout(set = 0, binding = 16 + slot) uniform texture2D name; \
    ASHFX_SPRITE_FUNCTIONS_(slot, name) \
    const int ashfx_slot_##name = slot

// From what the target holds, as `ashfx_screen` gives it, to straight alpha.
vec4 ashfx_straight(vec4 stored) {
    if (ashfx_premultiplied_target) return ashfx_unpremultiply_(stored);
    return stored;
}

// And back, as a shader that replaces what is there must give it.
vec4 ashfx_stored(vec4 straight) {
    if (ashfx_premultiplied_target) return ashfx_premultiply_(straight);
    return straight;
}

// The draw's `modulate`, sRGB-encoded. `ashfx_sprite` applies it itself.
vec4 ashfx_modulate() { return ashfx_draw.modulate; }

#endif
