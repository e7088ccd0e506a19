// The interface of a flat shape's own vertex stage. See docs/shapes.md.
#ifndef ASHFX_QUAD_GLSL
#define ASHFX_QUAD_GLSL

#include "ashfx_view.glsl"

// One instance is a rectangle within a quad (a strip of 4) or a ring within it (a strip of 34).
layout(location = 0) in vec4 ashfx_corner_and_axis_x_;
layout(location = 1) in vec4 ashfx_axis_y_depth_is_ring_;
layout(location = 2) in vec4 ashfx_extent_;
layout(location = 3) in vec4 ashfx_uv_corner_and_size_;

// What the fragment stage gets under the same name. Your own outputs go from location 1 on.
layout(location = 0) out vec2 ashfx_uv;

// This vertex, from (0,0) at the quad's top left to (1,1).
vec2 ashfx_quad_place() {
    return mix(ashfx_extent_.xy, ashfx_extent_.zw, bvec2((gl_VertexIndex & 1) != 0, gl_VertexIndex > 1));
}

// The draw's texture coordinate at a place.
vec2 ashfx_quad_uv(vec2 place) { return ashfx_uv_corner_and_size_.xy + place * ashfx_uv_corner_and_size_.zw; }

// The value of `gl_Position` for a place, which may be outside the quad.
vec4 ashfx_quad_to_clip(vec2 place) {
    vec2 position = ashfx_corner_and_axis_x_.xy + place.x * ashfx_corner_and_axis_x_.zw
        + place.y * ashfx_axis_y_depth_is_ring_.xy;
    return vec4(position, ashfx_axis_y_depth_is_ring_.z, 1.0);
}

#endif
