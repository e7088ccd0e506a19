#version 450
// A scene's image. Both slots hold it.
#include "ashfx.glsl"

ASHFX_TEXTURE(0, as_color);
ASHFX_TEXTURE(1, as_saved);

void main() {
    if (ashfx_premultiplied_target) {
        ashfx_color = ashfx_stored(ashfx_sprite_as_color(ashfx_uv, ASHFX_EVEN_));
    } else {
        // Here alpha is only a fourth channel, so the colour of clear texels shows.
        vec4 texel = ashfx_clamped(as_saved, ashfx_uv);
        ashfx_color = vec4(ashfx_from_encoded(texel.rgb), texel.a);
    }
}
