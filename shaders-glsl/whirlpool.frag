#version 450
#include "ashfx.glsl"
#include "whirlpool_pattern.glsl"

// Cells that the funnel does not reach.
const bool OPEN_WATER = (ashfx_variant & 1u) == 0u;

void main() {
    float eighths = own_swell().x;
    vec3 color = OPEN_WATER ? banded_color(eighths) : banded_color(eighths, swirl_at(ashfx_uv));
    ashfx_color = vec4(ashfx_from_linear(color), 1.0);
}
