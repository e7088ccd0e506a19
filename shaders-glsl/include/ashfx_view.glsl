// What every stage may know about the recording. Fragment shaders include ashfx.glsl instead.
#ifndef ASHFX_VIEW_GLSL
#define ASHFX_VIEW_GLSL

#include "ashfx_noise.glsl"

layout(set = 0, binding = 0) uniform AshfxView {
    mat4 view_projection;
    vec2 origin;
    vec2 size;
    vec2 inverse_size;
    float time;
    // +1 where a greater depth is nearer, else -1.
    float nearness_sign;
    float white_level;
    float inverse_white_level;
    float source_white_level;
    float seed;
    // The 2D camera. A unit along the world's x in pixels, and a pixel to the right in the world.
    vec2 world_x_axis;
    vec2 inverse_world_x_axis;
    vec2 world_origin;
    float scale;
    float rotation;
    mat4 from_eye;
    // The centre of the last pixel, less the smallest step that this device's samplers tell apart.
    vec2 last_tap_;
    // A point of the 2D world near the viewport, and its pixel. A far origin's pixel is too coarse.
    vec2 anchor_;
    vec2 anchor_pixel_;
    vec2 end_padding_;
    // Its w is 0 for an orthographic camera, and else 1.
    vec4 eye_;
} ashfx_view;

layout(set = 0, binding = 10) uniform AshfxDraw {
    vec4 cell;
    vec4 modulate;
    vec2 flips;
    uint linear_slots;
    uint straight_slots;
    uint nearest_slots;
    float blur_scale;
    float blur_border;
    float highest_level;
    vec2 quad_size;
    float near_fade;
    uint empty_slots;
    vec2 first_texture_size;
    // An `AshfxCellTaps_`, member by member: a struct would have to start at a multiple of 16 bytes.
    vec2 tap_scale_;
    vec2 tap_origin_;
    vec2 tap_least_;
    vec2 tap_most_;
    vec2 tap_spread_;
    vec2 tap_coarser_inset_;
    float tap_level_;
    float tap_coarser_share_;
    vec2 vertex_offset_;
} ashfx_draw;

// Whether the target gives and takes linear light (sRGB and float formats).
layout(constant_id = 0) const bool ashfx_linear_target = false;
// The number given to `Draw::variant`.
layout(constant_id = 1) const uint ashfx_variant = 0u;
// Whether the target holds premultiplied alpha, as a clear layer does.
layout(constant_id = 2) const bool ashfx_premultiplied_target = false;
// Whether the target is floating point, and so has a white level. False on any canvas.
layout(constant_id = 3) const bool ashfx_float_target = false;
// Whether the target holds PQ with BT.2020 primaries.
layout(constant_id = 4) const bool ashfx_hdr10_target = false;
// Whether the draw is a flat shape in the world that does not face the camera.
layout(constant_id = 5) const bool ashfx_is_tilted = false;
// Whether each generated quad is drawn as one point. See `Generated::allow_points`.
layout(constant_id = 6) const bool ashfx_is_point = false;

// Paper white: a float target's value for it, or in HDR10 a multiple of 203 nits. Elsewhere 1.
float ashfx_white_level() {
    if (ashfx_float_target || ashfx_hdr10_target) return ashfx_view.white_level;
    return 1.0;
}

// The size of the viewport, or of the canvas in a step, in pixels.
vec2 ashfx_size() { return ashfx_view.size; }

// The size of the draw's quad along its own sides, in pixels. It is 0 for a mesh or strips.
vec2 ashfx_quad_size() { return ashfx_draw.quad_size; }

// On a billboard, from 1 down to 0 as the camera passes through it. On other shapes 1.
float ashfx_near_fade() { return ashfx_draw.near_fade; }

// The 2D camera's pixels in a unit of the world, and its clockwise turn in radians. A step has none.
float ashfx_scale() { return ashfx_view.scale; }
float ashfx_rotation() { return ashfx_view.rotation; }

vec2 ashfx_along_(vec2 x_axis, vec2 v) { return v.x * x_axis + v.y * vec2(-x_axis.y, x_axis.x); }

// An offset in the world, in pixels.
vec2 ashfx_offset_to_pixels(vec2 offset) { return ashfx_along_(ashfx_view.world_x_axis, offset); }

// Where a point of the world is in the viewport.
vec2 ashfx_pixel_at(vec2 point) {
    return ashfx_view.anchor_pixel_ + ashfx_offset_to_pixels(point - ashfx_view.anchor_);
}

// The camera's place in the 3D world, which in a clip is the clip's own. For an orthographic camera
// it is the middle of the near plane.
vec3 ashfx_eye() { return ashfx_view.eye_.xyz; }

// The way that the camera looks, as a unit vector.
vec3 ashfx_view_direction() {
    mat4 m = ashfx_view.view_projection;
    vec3 deeper = vec3(m[0].z, m[1].z, m[2].z) * -ashfx_view.nearness_sign;
    return normalize(ashfx_view.eye_.w == 0.0 ? deeper : vec3(m[0].w, m[1].w, m[2].w));
}

// The way in which it sees a point of the world. For an orthographic camera all are the same.
vec3 ashfx_view_direction(vec3 point) {
    vec3 way = ashfx_view.eye_.w == 0.0 ? ashfx_view_direction() : point - ashfx_eye();
    return way * inversesqrt(max(dot(way, way), 1e-36));
}

// The host's clock modulo 3600 seconds.
float ashfx_time() { return ashfx_view.time; }

// A random number from 0 to 1 that follows from the playback's seed. Outside a clip it is 0.
float ashfx_seed() { return ashfx_view.seed; }

// A phase from 0 to 1. It has no jump at the clock's wrap if 3600 times the rate is whole.
float ashfx_phase(float turns_per_second) { return fract(ashfx_view.time * turns_per_second); }

#endif
