#version 450
// Rows slip sideways, the colours come apart, and some blocks get the wrong ones.
#include "ashfx.glsl"
#include "random.glsl"

#pragma ashfx param tear default 40 range 0 120 // How far rows slip, in pixels.
#pragma ashfx param split default 5 range 0 16 // How far red and blue part, in pixels.
#pragma ashfx param blocks default 1 range 0 1
#pragma ashfx param seed range 0 100
layout(push_constant) uniform Glitch {
    float tear;
    float split;
    float blocks;
    float seed;
} glitch;

void main() {
    vec2 pixel = ashfx_pixel(), uv = ashfx_screen_uv();
    float tick = floor(15.0 * ashfx_time()) * 7.0 + glitch.seed;

    // Thick bands and thin ones. The cube leaves most of them nearly in place.
    float thick = 2.0 * random(13.0 * uv.y, tick) - 1.0, thin = 2.0 * random(90.0 * uv.y, tick + 1.0) - 1.0;
    float slip = thick * thick * thick + 0.25 * thin * thin * thin * abs(thick);
    vec2 at = pixel + vec2(slip * glitch.tear * ashfx_scale(), 0.0);
    vec2 split = vec2(glitch.split * ashfx_scale() * (0.5 + abs(slip)), 0.0);
    vec4 seen = ashfx_screen(at);
    seen.r = ashfx_screen(at + split).r;
    seen.b = ashfx_screen(at - split).b;
    seen = ashfx_straight(seen);
    vec3 color = ashfx_to_encoded(seen.rgb);

    // Small blocks, in clumps.
    float clump = random(5.0 * uv.x + 40.0 * thick, 13.0 * uv.y + tick);
    float block = random(22.0 * uv.x + 9.0 * thin, 65.0 * uv.y + tick);
    vec3 wrong = thin > 0.0 ? vec3(0.1, 1.0, 0.95) : vec3(1.0, 0.15, 0.7);
    wrong *= 0.55 + 0.6 * color.g;
    if (clump * block > 1.0 - 0.42 * glitch.blocks) color = wrong;

    float scan_line = step(2.0, mod(pixel.y, 4.0));
    color *= 1.0 - 0.14 * scan_line * min(glitch.split / 6.0, 1.0);
    ashfx_color = ashfx_stored(vec4(ashfx_from_encoded(color), seen.a));
}
