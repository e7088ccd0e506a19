#version 450
#include "ashfx.glsl"
#include "whirlpool_pattern.glsl"

// Cells that the funnel does not reach.
const bool OPEN_WATER = ashfx_variant == 0u;

void main() { ashfx_color = vec4(ashfx_from_linear(banded_color(ashfx_uv, OPEN_WATER)), 1.0); }
