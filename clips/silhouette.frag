#version 450
// Fills a sprite's shape with white, and draws a glowing line round it.
#include "ashfx.glsl"

#pragma ashfx blend over
#pragma ashfx param color color default 1 0.18 0.3
#pragma ashfx param fill default 1 range 0 1
#pragma ashfx param outline default 5 range 0 8 // The line's width, in pixels.
layout(push_constant) uniform Silhouette {
    vec3 color;
    float fill;
    float outline;
} hit;
ASHFX_TEXTURE(0, sprite);

// The quad is this many times the sprite's size.
const float ROOM = 1.25;

float shape(vec2 offset) {
    vec2 uv = (ashfx_uv - 0.5 + offset * ashfx_scale() / ashfx_quad_size()) * ROOM + 0.5;
    return ashfx_sprite(sprite, uv).a * float(uv == clamp(uv, 0.0, 1.0));
}

void main() {
    float body = shape(vec2(0.0)), line = 0.0, glow = 0.0;
    for (float i = 0.0; i < 20.0; i++) {
        // Steps of the golden angle spread the taps evenly, on a ring and on a disc.
        vec2 way = hit.outline * vec2(cos(2.4 * i), sin(2.4 * i));
        line = max(line, shape(way));
        glow += shape(way * 3.0 * sqrt((i + 0.5) / 20.0)) / 20.0;
    }
    float around = max(line, glow) * min(hit.outline, 1.0);
    vec3 color = mix(hit.color, vec3(1.0), body * hit.fill);
    ashfx_color = vec4(ashfx_from_encoded(color), mix(around, hit.fill, body));
}
