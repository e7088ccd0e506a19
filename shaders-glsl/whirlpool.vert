#version 450
// One instance is one row of cells, as a strip.
#include "ashfx_view.glsl"
#include "math.glsl"
#include "whirlpool.glsl"

vec4 noise_corners(ivec2 cell) { return ashfx_noise_corners_(cell) / 16777216.0; }

#include "whirlpool_swell.glsl"

layout(location = 0) out vec2 ground;
// A plane through this vertex's swell with half its slope: the height at the world's origin, and the
// rise along x and z. Mixed across a triangle, such planes give any parabola exactly.
layout(location = 1) out vec3 swell_plane;
// The funnel and the open water are drawn by two pipelines, which share edges.
invariant gl_Position;

void main() {
    // This order cuts each cell from its (+x, -z) to its (-x, +z) corner.
    vec2 node = pool.first_cell + vec2(gl_VertexIndex >> 1, gl_InstanceIndex + (gl_VertexIndex & 1));
    ground = pool.near_corner + node / pool.cells * (pool.far_corner - pool.near_corner);
    // Exactly the corner, whatever the rounding, so that a neighbouring plane leaves no crack.
    ground = mix(ground, pool.far_corner, equal(node, vec2(pool.cells)));
    vec3 swell = swell_at(ground + pool.wave_scroll);
    swell_plane = vec3(swell.x - 0.5 * dot(swell.yz, ground), 0.5 * swell.yz);
    float funnel = max(1.0 - length(ground - pool.center) * pool.inverse_radius, 0.0);
    float height = pool.level - pool.depth * funnel * funnel + swell.x / 8.0;
    gl_Position = ashfx_view.view_projection * vec4(ground.x, height, ground.y, 1.0);
}
