#version 450
// Squeezes a quad into its left half.
#include "ashfx_quad.glsl"

void main() {
    vec2 place = ashfx_quad_place();
    ashfx_uv = ashfx_quad_uv(place);
    gl_Position = ashfx_quad_to_clip(place * vec2(0.5, 1.0));
}
