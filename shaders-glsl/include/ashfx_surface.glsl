// Where a mesh's fragment is, for a shader with no vertex stage of its own.
#ifndef ASHFX_SURFACE_GLSL
#define ASHFX_SURFACE_GLSL

layout(location = 1) in vec3 ashfx_world_position;
// Interpolated, so normalize it. A shader that reads it needs a mesh that has normals.
layout(location = 2) in vec3 ashfx_world_normal;

#endif
