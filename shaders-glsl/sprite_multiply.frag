#version 450
#include "ashfx.glsl"
#include "multiply.glsl"

ASHFX_TEXTURE(0, sprite);

void main() { ashfx_color = as_factor(ashfx_sprite_sprite(ashfx_uv, ashfx_variant)); }
