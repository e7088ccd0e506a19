#version 450
#include "ashfx.glsl"

layout(push_constant) uniform Parameters { float glare; };

void main() { ashfx_color = vec4(0.0, glare, 0.0, 1.0); }
