#version 450
#include "ashfx_mesh.glsl"

void main() {
    ashfx_uv = ashfx_vertex_uv;
    gl_Position = ashfx_model_view_projection * vec4(ashfx_position + ashfx_normal, 1.0);
}
