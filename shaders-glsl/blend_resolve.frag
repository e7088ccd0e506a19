#version 450
#define IS_MULTISAMPLED
#include "blend.glsl"
