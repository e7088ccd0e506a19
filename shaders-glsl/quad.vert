#version 450
// One instance is a rectangle within a quad (a strip of 4) or a ring within it (a strip of 34).

layout(location = 0) in vec4 corner_and_axis_x;
layout(location = 1) in vec4 axis_y_depth_is_ring;
layout(location = 2) in vec4 extent;
layout(location = 3) in vec4 uv_corner_and_size;

layout(location = 0) out vec2 uv;

// RING_SIDES in src/draw/shape.rs.
const int SIDES = 16;

void main() {
    bool odd = (gl_VertexIndex & 1) != 0;
    vec2 place;
    if (axis_y_depth_is_ring.w > 0.0) {
        // Half a side's turn lays the outer polygon's sides along the quad's.
        float angle = (float((gl_VertexIndex >> 1) % SIDES) + 0.5) * (6.28318530718 / SIDES);
        place = 0.5 + vec2(cos(angle), sin(angle)) * (odd ? extent.y : extent.x);
    } else {
        place = mix(extent.xy, extent.zw, bvec2(odd, gl_VertexIndex > 1));
    }
    uv = uv_corner_and_size.xy + place * uv_corner_and_size.zw;
    vec2 position = corner_and_axis_x.xy + place.x * corner_and_axis_x.zw + place.y * axis_y_depth_is_ring.xy;
    gl_Position = vec4(position, axis_y_depth_is_ring.z, 1.0);
}
