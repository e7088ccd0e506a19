#version 450
// `ashfx_sprite` branches on the draw's uniform block.
#include "ashfx.glsl"

ASHFX_TEXTURE(0, art);

void main() {
    vec4 sum = vec4(0.0);
    for (int i = 0; i < 12; i++) sum += ashfx_sprite(art, ashfx_uv + 0.01 * float(i));
    ashfx_color = sum / 12.0;
}
