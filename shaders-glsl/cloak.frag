#version 450
const bool SEE_THROUGH = true;
#include "cloak.glsl"
