#version 450
// The screen as seen through the water.
#include "ashfx.glsl"

layout(push_constant) uniform Surface {
    // One texel of the canvas, in its own coordinates.
    vec2 texel;
    // The greatest push, in pixels.
    float reach;
} surface;

ASHFX_TEXTURE(0, water);

float height(vec2 texels) { return ashfx_clamped(water, ashfx_uv + texels * surface.texel).r; }

void main() {
    vec2 slope = vec2(height(vec2(0.5, 0)) - height(vec2(-0.5, 0)), height(vec2(0, 0.5)) - height(vec2(0, -0.5)));
    slope = clamp(4.0 * slope, -1.0, 1.0);
    vec3 color = ashfx_screen(ashfx_pixel() + slope * surface.reach).rgb;
    ashfx_color = vec4(color * (1.0 + 0.35 * (slope.x + slope.y)), 1.0);
}
