#version 450
// A glare, and streaks that fly out of it. Each slice of the circle has one, so there is no loop.
#include "ashfx.glsl"
#include "random.glsl"

// Added light would vanish on a bright scene.
#pragma ashfx blend over
#pragma ashfx param age default 0.2 range 0 1 // From the bang to the last spark.
#pragma ashfx param glare default 0.5 range 0 1 // The flash in the middle.
#pragma ashfx param color color default 1 0.42 0.08
#pragma ashfx param seed range 0 100
layout(push_constant) uniform Sparks {
    vec3 color;
    float age;
    float glare;
    float seed;
} sparks;

const float SLICES = 44.0, TURN = 6.2831853;

void main() {
    vec2 p = 2.0 * ashfx_uv - 1.0;
    // Gravity pulls the whole pattern down.
    vec2 fallen = p - vec2(0.0, 0.16 * sparks.age * sparks.age * length(p));
    float around = (atan(fallen.y, fallen.x + 1e-6) / TURN + 0.5) * SLICES;
    float speed = random(around, sparks.seed), lean = random(around, sparks.seed + 101.0);

    float age = min(sparks.age / (0.55 + 0.45 * lean), 1.0);
    float head = (0.35 + 0.5 * speed) * (1.0 - pow(1.0 - 0.9 * age - 0.1, 3.0));
    float along = (head - length(fallen)) / (0.03 + 0.32 * pow(1.0 - age, 2.0));
    float across = abs(fract(around) - 0.2 - 0.6 * lean) * TURN / SLICES * length(fallen);
    float width = 0.014 * (1.0 - age) * smoothstep(0.0, 0.15, along) * max(1.0 - along, 0.0);
    float pixel = 2.0 / ashfx_quad_size().x;
    float streak = clamp((width - across) / pixel + 0.5, 0.0, 1.0) * min(width / pixel, 1.0);

    // A round glow with a flat flare across it.
    float glow = exp(-9.0 * dot(p, p)) + exp(-45.0 * abs(p.y) - 2.0 * abs(p.x));
    glow *= sparks.glare * (1.0 - smoothstep(0.6, 1.0, length(p)));

    float heat = max(streak * (width - across) / 0.01, glow);
    vec3 color = mix(sparks.color, 1.0 - exp(-3.4 * sparks.color), smoothstep(0.0, 0.6, heat));
    color = mix(color, vec3(1.2), smoothstep(0.5, 1.2, heat));
    ashfx_color = vec4(ashfx_from_encoded(color), min(streak + glow, 1.0));
}
