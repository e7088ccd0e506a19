#version 450
#include "ashfx.glsl"
#include "trail_packing.glsl"

layout(push_constant) uniform Trail {
    // In the target's colour space.
    vec4 color;
    // The canvas's corner in pixels, and its texels in a unit of the world. Interpolation would pick
    // texels differently from band to band where a pixel's centre lies on a texel's border.
    vec2 corner;
    vec2 scale;
    vec2 size;
    // The width of a texel in its image. A wet texel that fills a pixel sets all four bits.
    float texel_width;
} trail;

void main() {
    vec2 from_corner = ashfx_along_(ashfx_view.inverse_world_x_axis, ashfx_pixel() - trail.corner);
    vec2 texel = ashfx_is_tilted ? ashfx_uv * trail.size : from_corner * trail.scale;
    float column = clamp(texel.x, 0.0, trail.size.x - 1.0);
    if ((bits_at(vec2(column * trail.texel_width, texel.y)) >> (int(column) & PACKED - 1) & 1u) == 0u) discard;
    ashfx_color = trail.color;
}
