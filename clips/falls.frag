#version 450
// A sheet of water that rolls over a lip at the top of its quad, and breaks up as it falls.
#include "ashfx.glsl"

#pragma ashfx param water color default 0.1 0.6 0.8
#pragma ashfx param foam color default 0.94 0.99 1 1
#pragma ashfx param head default 1 range 0 1.5 // The seconds for which its front has fallen.
#pragma ashfx param tail default -1 range -1 1.5 // The seconds since the flow ended.
layout(push_constant) uniform Falls {
    vec4 foam;
    vec3 water;
    float head;
    float tail;
} falls;

// The share of the height that is the stream above the lip.
const float LIP = 0.07;

void main() {
    vec2 uv = clamp(ashfx_uv, 0.0, 1.0);
    // How long this water has fallen. Noise that moves evenly in that speeds up and stretches on its way.
    float fallen = 1.25 * (sqrt(uv.y + 0.05) - sqrt(0.05));
    float over = smoothstep(0.0, 2.0 * LIP, uv.y);
    // The stream narrows into the distance, and the sheet fans out. Its sides are at -1 and 1.
    float across = (2.0 * uv.x - 1.0) / (0.56 + 0.16 * sqrt(over) + 0.14 * uv.y);
    // The noise repeats every 256 units, so whole multiples of this never jump.
    float along = fallen - 256.0 * ashfx_phase(1.0 / 256.0);
    float ropes = ashfx_noise(vec2(5.0 * across + 40.0, 2.0 * along));
    float clumps = ashfx_noise(vec2(11.0 * across + 1.5 * ropes, 7.0 * along));
    float threads = ashfx_noise(vec2(42.0 * across + 2.0 * clumps, 13.0 * along));
    float churn = 0.36 * ropes + 0.36 * clumps + 0.28 * threads;

    float inside = 1.0 - abs(across) + (0.06 + 0.5 * uv.y) * (churn - 0.55);
    float ends = min(falls.head - fallen, fallen - falls.tail) + 0.5 * (churn - 0.5);
    float cover = smoothstep(0.0, 0.03, inside) * smoothstep(0.0, 0.03, ends);
    cover *= smoothstep(0.0, 0.02, uv.y) * (1.0 - smoothstep(0.96, 1.0, uv.y));

    vec2 push = ashfx_offset_to_pixels(cover * vec2(18.0, 10.0) * (vec2(ropes, clumps) - 0.5));
    vec4 behind = ashfx_straight(ashfx_screen(ashfx_pixel() + push));

    // The lip mirrors the sky, and the water under it is in its shade.
    float from_lip = (uv.y - LIP + 0.016 * across * across + 0.025 * (clumps - 0.5)) / LIP;
    float gleam = exp(-14.0 * from_lip * from_lip) * (0.35 + 1.1 * threads);
    float shade = smoothstep(0.1, 0.7, from_lip) * exp(-0.35 * max(from_lip, 0.0));
    vec3 body = falls.water * (0.7 + 0.75 * churn) * (1.0 - 0.6 * shade);
    body = mix(body, falls.foam.rgb, 0.3 * (1.0 - smoothstep(-0.3, 0.2, from_lip)));
    vec3 color = mix(ashfx_to_encoded(behind.rgb) * (0.4 + 0.6 * falls.water), body, 0.6 + 0.3 * ropes);

    // Air whitens it lower down, and along its edges.
    float air = churn + 0.2 * uv.y + 0.2 * pow(uv.y, 6.0) + 0.22 * (1.0 - smoothstep(0.0, 0.16, inside));
    float white = 0.3 * smoothstep(0.5, 0.6, air) + 0.65 * smoothstep(0.66, 0.76, air);
    color = mix(color, falls.foam.rgb, falls.foam.a * min(white + gleam, 1.0));

    // Straight colours mix by their alphas, for a target that is a clear layer.
    float alpha = mix(behind.a, 1.0, cover);
    color = mix(ashfx_to_encoded(behind.rgb), color, cover / max(alpha, 1.0e-4));
    ashfx_color = ashfx_stored(vec4(ashfx_from_encoded(color), alpha));
}
