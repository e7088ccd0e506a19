#version 450
#include "blend.glsl"
