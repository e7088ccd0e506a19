#version 450
// In place of mesh.vert, for a fragment stage that includes ashfx_surface.glsl.
#include "ashfx_mesh.glsl"

layout(location = 1) out vec3 world_position;
layout(location = 2) out vec3 world_normal;

void main() {
    ashfx_uv = ashfx_vertex_uv;
    world_position = (ashfx_model * vec4(ashfx_position, 1.0)).xyz;
    world_normal = ashfx_normal_to_world(ashfx_normal);
    gl_Position = ashfx_model_view_projection * vec4(ashfx_position, 1.0);
}
