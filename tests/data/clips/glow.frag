#version 450
// It uses all that a clip gives a shader: its clock, its origin, its scale and a texture.
#include "ashfx.glsl"

#pragma ashfx blend add
#pragma ashfx param tint color default 1 0.5 0.2 // The colour of the light.
#pragma ashfx param glare default 0.5 range 0 1
layout(push_constant) uniform Glow {
    vec3 tint;
    float glare;
} glow;
ASHFX_TEXTURE(0, grain);

void main() {
    float distance = length(ashfx_pixel() - ashfx_pixel_at(vec2(0.0))) / ashfx_scale();
    float rings = 0.5 + 0.5 * cos(0.4 * distance - 6.0 * ashfx_time());
    float rough = ashfx_clamped(grain, ashfx_uv).r;
    ashfx_color = vec4(ashfx_from_encoded(glow.tint), glow.glare * rings * rough);
}
