// The interface of a mesh's own vertex stage. See docs/shapes.md.
#ifndef ASHFX_MESH_GLSL
#define ASHFX_MESH_GLSL

#include "ashfx_mesh_vertex.glsl"
#include "ashfx_view.glsl"

layout(location = 0) in mat4 ashfx_model_view_projection;
layout(location = 7) in mat4 ashfx_model;

// What the fragment stage gets under the same name. Your own outputs go from location 1 on.
layout(location = 0) out vec2 ashfx_uv;
invariant gl_Position;

// A normal of the model as a unit vector in the world, under any scale or mirror.
vec3 ashfx_normal_to_world(vec3 normal) { return ashfx_transform_normal(mat3(ashfx_model), normal); }

#endif
