#version 450
// Each variant shows one part of the interface.
#include "ashfx.glsl"
#include "push.glsl"

ASHFX_TEXTURE(0, first);
ASHFX_TEXTURE(1, second);
ASHFX_TEXTURE(2, third);

vec4 bytes(float r, float g, float b, float a) { return vec4(r, g, b, a) / 255.0; }

void main() {
    vec2 pixel = ashfx_pixel() + push.offset;
    if (ashfx_variant == 0u) {
        ashfx_color = ashfx_screen(pixel);
    } else if (ashfx_variant == 1u) {
        ashfx_color = ashfx_screen_nearest(pixel);
    } else if (ashfx_variant == 2u) {
        vec2 uv = push.offset;
        ashfx_color = vec4(ashfx_clamped(first, uv).r, ashfx_repeated(second, uv).r, ashfx_nearest(third, uv).r, 1);
    } else if (ashfx_variant == 3u) {
        ashfx_color = push.matrix * push.colors[0] + push.colors[2];
    } else if (ashfx_variant == 4u) {
        ashfx_color = ashfx_is_in_front(pixel) ? push.colors[0] : push.colors[1];
    } else if (ashfx_variant == 5u) {
        ashfx_color = vec4(ashfx_view.origin, ashfx_size()) / 255.0;
    } else if (ashfx_variant == 6u) {
        ashfx_color = vec4(floor(ashfx_uv * ashfx_size()), floor(ashfx_screen_uv() * ashfx_size())) / 255.0;
    } else if (ashfx_variant == 7u) {
        ashfx_color = bytes(ashfx_time(), 100.0 * ashfx_phase(0.1), 100.0 + ashfx_view.nearness_sign, 255.0);
    } else {
        vec3 encoded = ashfx_to_encoded(ashfx_from_linear(ashfx_to_linear(ashfx_from_encoded(vec3(0.4)))));
        ashfx_color = vec4(ashfx_from_encoded(encoded).r, ashfx_linear_target, ashfx_noise(vec2(0)), 1);
    }
}
