#version 450
#include "ashfx.glsl"

ASHFX_TEXTURE(0, sprite);

// The variant says what is known of the texture.
void main() { ashfx_color = ashfx_sprite_sprite(ashfx_uv, ashfx_variant); }
