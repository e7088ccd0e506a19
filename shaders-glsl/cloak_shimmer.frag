#version 450
// For a mesh that shimmers. No other cloak needs normals.
#define HAS_NORMALS
const bool SEE_THROUGH = true;
#include "cloak.glsl"
