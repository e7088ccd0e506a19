#version 450
// A sphere of hexagonal cells, on a quad. It is clear in the middle and dense at the rim.
#include "ashfx.glsl"
#include "random.glsl"

#pragma ashfx blend over
#pragma ashfx param color color default 0.1 0.55 1 1
#pragma ashfx param built default 1 range 0 1 // How far up it has been built.
#pragma ashfx param hit_from default 0.7 -0.3 range -1 1
#pragma ashfx param hit default 0 range 0 1
#pragma ashfx param health default 1 range 0 1
#pragma ashfx param broken default 0 range 0 1 // The share of its cells that have shattered.
layout(push_constant) uniform Shield {
    vec4 color;
    vec2 hit_from;
    float built;
    float hit;
    float health;
    float broken;
} shield;

// The sphere's share of the quad. The rest is for its glow.
const float RADIUS = 0.9;
const float CELLS_TO_RIM = 4.2;
const float TURN = 6.2831853;

// The middle of the hexagon that a point is in.
vec2 cell_of(vec2 point) {
    const vec2 PITCH = vec2(1.0, 1.7320508);
    vec2 even = round(point / PITCH) * PITCH;
    vec2 odd = (floor(point / PITCH) + 0.5) * PITCH;
    return distance(point, even) < distance(point, odd) ? even : odd;
}

void main() {
    vec2 point = (2.0 * ashfx_uv - 1.0) / RADIUS;
    float radius = length(point), pixel = fwidth(radius) + 1e-4;
    float facing = sqrt(max(1.0 - radius * radius, 0.0));

    // A stereographic map keeps the cells' shape on the sphere.
    vec2 map = CELLS_TO_RIM * point / (1.0 + facing);
    vec2 cell = cell_of(map), within = abs(map - cell);
    float to_border = 0.5 - max(within.x, dot(within, vec2(0.5, 0.8660254)));
    float border = 1.0 - smoothstep(0.0, 0.035 + length(fwidth(map)), to_border);
    float chance = random(2.0 * cell.x + 32.5, cell.y / 0.8660254 + 32.5);
    vec2 middle = cell / CELLS_TO_RIM;
    middle *= 2.0 / (1.0 + dot(middle, middle));

    // A cell flares as it comes and as it goes.
    float age = 1.6 * shield.built - 0.5 * (1.0 - middle.y) - 0.2 * chance;
    float life = chance + 0.001 - max(shield.broken * 1.01, 0.75 * (1.0 - shield.health));
    float is_there = step(0.0, age) * step(0.0, life);
    float flare = 1.0 - smoothstep(0.0, 0.35, age) + 2.0 * shield.broken * (1.0 - smoothstep(0.0, 0.5, life));
    float sweep = pow(fract(0.3 * middle.y + ashfx_phase(0.5)), 6.0);
    float twinkle = pow(0.5 + 0.5 * sin(TURN * (ashfx_phase(0.5) + 17.0 * chance)), 12.0);
    float wave = 1.0 - smoothstep(0.0, 0.5, abs(distance(middle, shield.hit_from) - 2.0 * (1.0 - shield.hit)));
    flare += wave * sqrt(shield.hit);

    float grazing = (1.0 - facing) * (1.0 - facing);
    float bevel = 1.0 - smoothstep(0.0, 0.4, to_border);
    float cells = border * (0.1 + 0.8 * grazing + 0.7 * sweep + flare);
    cells += (0.3 + 0.7 * bevel) * (0.3 * sweep + 0.2 * twinkle + 0.7 * flare) + 0.55 * grazing;
    float gleam = 1.0 - smoothstep(0.0, 0.3, length((point - vec2(-0.42, -0.56)) * mat2(0.6, -0.42, 1.1, 1.6)));
    float inside = is_there * (1.0 - smoothstep(1.0 - pixel, 1.0, radius));
    float whole = smoothstep(0.0, 0.25, 1.5 * shield.built - 0.5 * (1.0 - point.y)) * (1.0 - smoothstep(0.0, 0.5, shield.broken));
    float rim = whole * (1.0 - smoothstep(0.0, 0.022 + pixel, abs(radius - 0.985)));
    float halo = whole * step(0.985, radius) * pow(max(1.0 - (radius - 0.985) / 0.125, 0.0), 2.0);

    // Faint parts are dark and bright ones pale, so that it shows on any picture.
    float light = inside * (cells + 0.8 * gleam * gleam) + 1.3 * rim + 0.3 * halo;
    vec3 color = shield.color.rgb * min(0.7 + light, 1.3) + smoothstep(0.6, 1.6, light);
    float alpha = min(inside * (0.12 + 0.4 * grazing) + light + 0.55 * halo, 1.0);
    ashfx_color = vec4(ashfx_from_encoded(color), alpha * shield.color.a);
}
