#version 450
// Smears the picture away from the clip's origin, and draws speed lines towards it.
#include "ashfx.glsl"
#include "random.glsl"

#pragma ashfx param color color default 0.85 0.96 1 0.7
#pragma ashfx param pixels default 60 range 0 180 // The longest smear.
#pragma ashfx param lines default 1 range 0 1
layout(push_constant) uniform Dash {
    vec4 color;
    float pixels;
    float lines;
} dash;

const int TAPS = 16;

void main() {
    vec2 pixel = ashfx_pixel();
    vec2 away = pixel - ashfx_pixel_at(vec2(0.0)) + 0.01;
    float far = length(away) / ashfx_size().y;
    vec2 smear = normalize(away) * dash.pixels * ashfx_scale() * smoothstep(0.1, 0.8, far);

    // Each pixel starts its taps elsewhere, which turns ghost images into grain.
    float jitter = fract(dot(pixel, vec2(0.7549, 0.5698)));
    vec4 sum = vec4(0.0);
    for (int i = 0; i < TAPS; i++) {
        sum += ashfx_screen(pixel - smear * (float(i) + jitter) / float(TAPS));
    }
    vec4 behind = ashfx_straight(sum / float(TAPS));

    // Each slice of the circle has a dash, pointed at both ends, that races outwards.
    float around = (atan(away.y, away.x) / 6.2831853 + 0.5) * 130.0;
    float chance = random(around, 3.0);
    float along = fract(0.7 * far - 3.0 * ashfx_time() + 17.0 * chance);
    float width = 0.2 * chance * max(1.0 - abs(4.0 * along - 2.0), 0.0);
    float line = clamp((width - abs(fract(around) - 0.5)) * length(away) / 20.0 + 0.5, 0.0, 1.0);
    line *= smoothstep(0.0, 0.05, width) * smoothstep(0.25, 0.6, far) * dash.lines;

    vec3 color = ashfx_to_encoded(behind.rgb) * (1.0 - 0.25 * dash.lines * smoothstep(0.3, 1.0, far));
    color = mix(color, dash.color.rgb, line * dash.color.a);
    ashfx_color = ashfx_stored(vec4(ashfx_from_encoded(color), behind.a));
}
