// The interface of a vertex stage that generates quads, strips or copies of a mesh. See docs/your-own-effect.md.
//
// It works in the shape's own space, which has three axes whether the shape is flat or in the world.
#ifndef ASHFX_GENERATED_GLSL
#define ASHFX_GENERATED_GLSL

#include "ashfx_view.glsl"

// `GeneratedBlock` in crates/shader/src/bindings.rs explains it.
layout(set = 1, binding = 14) uniform AshfxGenerated {
    mat4 to_clip;
    mat4 inverse_view;
    vec4 eye;
    vec3 right;
    uint is_flat;
    vec3 down;
    uint is_mesh;
    uint count;
    uint batch;
    uint piece_shift;
    uint segments;
} ashfx_generated;

// Begins the block of the shape's data: `ASHFX_GENERATED_DATA Name { ... } name;`.
#define ASHFX_GENERATED_DATA layout(set = 1, binding = 15, std140) uniform

// The `gl_Position` of every vertex of a piece that is not to be drawn.
#define ASHFX_NOWHERE vec4(2.0, 2.0, 2.0, 1.0)

// What the fragment stage gets under the same name. Your own outputs go from location 1 on.
layout(location = 0) out vec2 ashfx_uv;

// The last batch may run past the count. Such a piece repeats one vertex of the last, and has no area.
uint ashfx_unclamped_piece_() {
    return uint(gl_InstanceIndex) * ashfx_generated.batch + (uint(gl_VertexIndex) >> ashfx_generated.piece_shift);
}

uint ashfx_vertex_in_piece_() {
    uint vertex = uint(gl_VertexIndex) & ((1u << ashfx_generated.piece_shift) - 1u);
    return ashfx_unclamped_piece_() < ashfx_generated.count ? vertex : 0u;
}

// Which quad, strip or copy this vertex belongs to, from 0. Pieces are drawn in that order.
uint ashfx_piece() { return min(ashfx_unclamped_piece_(), ashfx_generated.count - 1u); }

// How many segments of its strip lie before this vertex.
uint ashfx_joint() { return min(ashfx_vertex_in_piece_() >> 1, ashfx_generated.segments); }

// Its place in a quad or a strip: x goes from 0 to 1 along it, and y is 0 or 1 across it.
vec2 ashfx_corner() {
    return vec2(float(ashfx_joint()) / float(ashfx_generated.segments), float(ashfx_vertex_in_piece_() & 1u));
}

// The value of `gl_Position` for a point.
vec4 ashfx_to_clip(vec3 point) { return ashfx_generated.to_clip * vec4(point, 1.0); }

// Whether x is right, y is down and z is away. Otherwise the space is the 3D world.
bool ashfx_is_flat() { return ashfx_generated.is_flat != 0u; }

// Whether the pieces are copies of a mesh. If not, the attributes of ashfx_mesh_vertex.glsl are 0.
bool ashfx_is_mesh() { return ashfx_generated.is_mesh != 0u; }

// The unit axes of a piece that has its layer's facing, which by default is towards the camera.
vec3 ashfx_right() { return ashfx_generated.right; }
vec3 ashfx_down() { return ashfx_generated.down; }

// The unit vector from a point to whoever sees it.
vec3 ashfx_towards_eye(vec3 point) {
    vec3 way = ashfx_generated.eye.xyz - point * ashfx_generated.eye.w;
    return way * inversesqrt(max(dot(way, way), 1e-36));
}

// `ashfx_to_clip` in two steps. The view's space has x right and y up, and looks along -z. Outside
// the 3D world it is the viewport's pixels.
mat4 ashfx_inverse_view_matrix() { return ashfx_generated.inverse_view; }
mat4 ashfx_view_matrix() { return inverse(ashfx_generated.inverse_view); }
mat4 ashfx_projection_matrix() { return ashfx_generated.to_clip * ashfx_generated.inverse_view; }

#endif
