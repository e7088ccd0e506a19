// The interface of a mesh's own vertex stage. See docs/your-own-effect.md.
#ifndef ASHFX_MESH_GLSL
#define ASHFX_MESH_GLSL

#include "ashfx_view.glsl"

layout(location = 0) in mat4 ashfx_model_view_projection;
// The vertex, in the model's space. A stage that reads the normal needs a mesh that has them.
layout(location = 4) in vec3 ashfx_position;
layout(location = 5) in vec2 ashfx_vertex_uv;
layout(location = 6) in vec3 ashfx_normal;
layout(location = 7) in mat4 ashfx_model;

// What the fragment stage gets under the same name. Your own outputs go from location 1 on.
layout(location = 0) out vec2 ashfx_uv;
invariant gl_Position;

// A normal of the model as a unit vector in the world, under any scale or mirror.
vec3 ashfx_normal_to_world(vec3 normal) {
    mat3 m = mat3(ashfx_model);
    mat3 cofactors = mat3(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]));
    vec3 turned = cofactors * (dot(m[0], cofactors[0]) < 0.0 ? -normal : normal);
    return turned * inversesqrt(max(dot(turned, turned), 1e-36));
}

#endif
