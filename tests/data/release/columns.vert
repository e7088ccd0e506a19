#version 450
// Columns 1 wide and 4 high, side by side from `push.left`.
#include "ashfx_view.glsl"
#include "push.glsl"

layout(location = 0) out vec2 ashfx_uv;

void main() {
    ashfx_uv = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1);
    vec2 place = vec2(push.left + gl_InstanceIndex + ashfx_uv.x, 4.0 * ashfx_uv.y - 2.0);
    gl_Position = ashfx_view.view_projection * vec4(place, push.depth, 1);
}
