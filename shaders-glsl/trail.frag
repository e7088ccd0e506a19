#version 450
#include "ashfx.glsl"

layout(push_constant) uniform Trail {
    // In the target's colour space.
    vec4 color;
    // The canvas's corner in pixels, and its share in a unit of the world. Interpolation would pick
    // texels differently from band to band where a pixel's centre lies on a texel's border.
    vec2 corner;
    vec2 scale;
} trail;

ASHFX_TEXTURE(0, canvas);

void main() {
    vec2 from_corner = ashfx_along_(ashfx_view.inverse_world_x_axis, ashfx_pixel() - trail.corner);
    vec2 uv = ashfx_is_tilted ? ashfx_uv : from_corner * trail.scale;
    if (ashfx_nearest(canvas, uv).r < 0.5) discard;
    ashfx_color = trail.color;
}
