// A mesh's attributes. ashfx_mesh.glsl includes it, and so may a vertex stage for generated copies of a mesh.
#ifndef ASHFX_MESH_VERTEX_GLSL
#define ASHFX_MESH_VERTEX_GLSL

// The vertex, in the model's space. A stage that reads the normal needs a mesh that has them.
layout(location = 4) in vec3 ashfx_position;
layout(location = 5) in vec2 ashfx_vertex_uv;
layout(location = 6) in vec3 ashfx_normal;

// A normal as a unit vector after the transform `m`, which may scale or mirror.
vec3 ashfx_transform_normal(mat3 m, vec3 normal) {
    mat3 cofactors = mat3(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]));
    vec3 turned = cofactors * (dot(m[0], cofactors[0]) < 0.0 ? -normal : normal);
    return turned * inversesqrt(max(dot(turned, turned), 1e-36));
}

#endif
