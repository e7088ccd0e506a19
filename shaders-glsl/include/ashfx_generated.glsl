// The interface of a vertex stage that generates quads, strips or copies of a mesh. See docs/shapes.md.
//
// It works in the shape's own space, which has three axes whether the shape is flat or in the world.
#ifndef ASHFX_GENERATED_GLSL
#define ASHFX_GENERATED_GLSL

#include "ashfx_view.glsl"

// `GeneratedBlock` in crates/shader/src/bindings/blocks.rs explains it.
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

// Where `ashfx_is_point`, places the point that covers a quad, which reaches from `corner` along two
// sides. The fragment stage's `ashfx_place_in_point` takes the result, as a flat input.
vec4 ashfx_write_point(vec3 corner, vec3 right, vec3 down) {
    vec2 half_size = 0.5 * ashfx_view.size;
    vec4 clip = ashfx_to_clip(corner);
    mat2 sides = mat2(mat3(ashfx_generated.to_clip) * mat2x3(right, down));
    sides = mat2(sides[0] * half_size, sides[1] * half_size);
    // Rounded as a triangle's corner is, so that adding the viewport's origin loses nothing.
    vec2 start = round((clip.xy + 1.0) * half_size * 256.0) / 256.0;
    ashfx_uv = ashfx_view.origin + start;

    // A point whose centre is outside the viewport is not drawn, so it covers only what is inside.
    vec2 middle = start + 0.5 * (sides[0] + sides[1]), reach = 0.5 * (abs(sides[0]) + abs(sides[1]));
    vec2 least = max(middle - reach, 0.0), most = min(middle + reach, ashfx_view.size);
    float area = determinant(sides);
    bool shows = all(lessThan(least, most)) && abs(area) > 1e-12 && ashfx_unclamped_piece_() < ashfx_generated.count;
    // The margin allows for the rounding of its centre, and of its width to an eighth of a pixel.
    gl_PointSize = shows ? max(max(most.x - least.x, most.y - least.y) + 3.0 / 16.0, 1.0) : 1.0;
    gl_Position = shows ? vec4(0.5 * (least + most) / half_size - 1.0, clip.zw) : ASHFX_NOWHERE;
    return vec4(sides[1].y, -sides[0].y, -sides[1].x, sides[0].x) / area;
}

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
