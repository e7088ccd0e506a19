#version 450
#include "ashfx_quad.glsl"

// RING_SIDES in src/draw/shape.rs.
const int SIDES = 16;

void main() {
    vec2 place;
    if (ashfx_axis_y_depth_is_ring_.w > 0.0) {
        // Half a side's turn lays the outer polygon's sides along the quad's.
        int corner = (gl_VertexIndex >> 1) % SIDES;
        // Vulkan promises nothing of a sine beyond half a turn either way.
        float angle = (float(corner < SIDES / 2 ? corner : corner - SIDES) + 0.5) * (6.28318530718 / SIDES);
        float radius = (gl_VertexIndex & 1) != 0 ? ashfx_extent_.y : ashfx_extent_.x;
        place = 0.5 + vec2(cos(angle), sin(angle)) * radius;
    } else {
        place = ashfx_quad_place();
    }
    ashfx_uv = ashfx_quad_uv(place);
    gl_Position = ashfx_quad_to_clip(place);
}
