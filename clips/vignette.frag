#version 450
// Drains the picture's colour, and stains its edges. It reads only the pixel that it draws.
#include "ashfx.glsl"

#pragma ashfx param blood color default 0.77 0.03 0.11
#pragma ashfx param danger default 1 range 0 1
#pragma ashfx param beat default 0 range 0 1
layout(push_constant) uniform Vignette {
    vec3 blood;
    float danger;
    float beat;
} hurt;
// A noise. The veins run where it is mid grey.
ASHFX_TEXTURE(0, veins);

void main() {
    vec4 behind = ashfx_straight(ashfx_screen_nearest(ashfx_pixel()));
    vec3 color = ashfx_to_encoded(behind.rgb);
    float grey = dot(color, vec3(0.3, 0.59, 0.11));

    // Between an oval and the screen's own rectangle.
    vec2 p = 2.0 * ashfx_screen_uv() - 1.0;
    float radius = length(p);
    float edge = mix(radius, max(abs(p.x), abs(p.y)), 0.35) + 0.1 * hurt.beat - 0.1 - 0.4 * (1.0 - hurt.danger);

    // The noise is drawn out from the middle, so that the veins point there.
    vec2 place = p * inversesqrt(radius + 1e-4) * (1.0 - 0.16 * radius);
    float coarse = ashfx_repeated(veins, place * vec2(0.95, 0.6)).r - 0.5;
    float fine = ashfx_repeated(veins, place * vec2(-2.1, 1.3) + 0.37).r - 0.5;
    float width = 0.11 * smoothstep(0.5, 1.25, edge + 0.2 * coarse);
    float vein = max(1.0 - abs(coarse) / (width + 1e-4), 0.7 - abs(fine) / (width + 1e-4));
    vein = smoothstep(0.0, 0.9, vein) * smoothstep(0.005, 0.04, width);
    float stain = smoothstep(0.5, 1.1, edge + 0.12 * fine);

    color = mix(color, vec3(grey), hurt.danger * (0.35 + 0.5 * smoothstep(0.2, 0.8, edge)));
    vec3 red = hurt.blood * (0.35 + 0.5 * min(grey, 1.0) + 0.35 * hurt.beat);
    red *= (1.0 - 0.8 * smoothstep(0.85, 1.35, edge)) * (1.0 - 0.6 * vein);
    color = mix(color, red, hurt.danger * (1.0 - (1.0 - 0.94 * stain) * (1.0 - 0.7 * vein)));
    ashfx_color = ashfx_stored(vec4(ashfx_from_encoded(color), behind.a));
}
