#version 450
const bool SEE_THROUGH = false;
#include "cloak.glsl"
