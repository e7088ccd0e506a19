#version 450
#include "ashfx.glsl"

layout(push_constant) uniform Trail {
    // In the target's colour space.
    vec4 color;
    // The canvas is at (point - corner) * scale. Interpolation would pick texels differently from
    // band to band where a pixel's centre lies on a texel's border.
    vec2 corner;
    vec2 scale;
} trail;

ASHFX_TEXTURE(0, canvas);

void main() {
    if (ashfx_nearest(canvas, (ashfx_world() - trail.corner) * trail.scale).r < 0.5) discard;
    ashfx_color = trail.color;
}
