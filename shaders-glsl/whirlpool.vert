#version 450
// One instance is one row of cells, as a strip.
#include "ashfx_view.glsl"
#include "whirlpool.glsl"

layout(location = 0) out vec2 ground;
// The funnel and the open water are drawn by two pipelines, which share edges.
invariant gl_Position;

void main() {
    // This order cuts each cell from its (+x, -z) to its (-x, +z) corner.
    vec2 node = pool.first_cell + vec2(gl_VertexIndex >> 1, gl_InstanceIndex + (gl_VertexIndex & 1));
    ground = pool.near_corner + node / pool.cells * (pool.far_corner - pool.near_corner);
    // Exactly the corner, whatever the rounding, so that a neighbouring plane leaves no crack.
    ground = mix(ground, pool.far_corner, equal(node, vec2(pool.cells)));
    float height =
        ashfx_whirlpool_height(ground, pool.level, pool.center, pool.inverse_radius, pool.depth, pool.wave_scroll);
    gl_Position = ashfx_view.view_projection * vec4(ground.x, height, ground.y, 1.0);
}
