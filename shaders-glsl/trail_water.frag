#version 450
// A trail as falling water. Lengths are in texels of its canvas, unless they say otherwise.
#define ASHFX_READS_AT_NO_NAN_
#include "ashfx.glsl"
#include "light.glsl"
#include "math.glsl"

layout(push_constant) uniform TrailWater {
    // The colours are in the target's colour space.
    vec4 color;
    vec3 core_color;
    float core;
    vec3 foam_color;
    float foam;
    // The canvas's corner in pixels, and its texels in a unit of the world.
    vec2 corner;
    vec2 scale;
    vec2 size;
    // How much water there is where the canvas is dry, and where it is wet.
    vec2 levels;
    // The share of FLOW_PERIOD that it has fallen.
    float fallen;
    float softness;
    float thickness;
    // In the units of the 2D camera's world.
    float refraction;
} trail;

ASHFX_TEXTURE(0, canvas);

// src/builtin/trail/water.rs has it too.
const float FLOW_PERIOD = 512.0;

float water_at(vec2 texel) {
    // A sheet of water ends at the canvas's sides, with room to fade.
    float inside = saturate(min(texel.x, trail.size.x - texel.x) - 2.5 * trail.softness + 0.5);
    float water = mix(trail.levels.x, trail.levels.y, ashfx_clamped(canvas, texel / trail.size).r);
    return trail.levels.x > 0.0 ? water * inside : water;
}

// The share of water within `radius` in z, and in xy the way to more of it, up to about 1 long.
vec3 water_round(vec2 texel, float radius, int taps) {
    vec3 sum = vec3(0.0);
    vec2 along = vec2(1.0, 0.0);
    // Taps that crowd the middle weigh it as a bell curve would.
    for (int i = 0; i < taps; i++) {
        vec2 offset = along * pow((float(i) + 0.5) / float(taps), 0.7);
        sum += (water_at(texel + radius * offset) - 0.5) * vec3(5.0 * offset, 1.0);
        along = GOLDEN_TURN * along;
    }
    return sum / float(taps) + vec3(0.0, 0.0, 0.5);
}

// Noise from 0 to 1 in cells of `width` by FLOW_PERIOD / `rows`, at `speed` times the paint's.
float streaks(vec2 texel, float width, float rows, float speed) {
    float x = texel.x / width;
    // Each column starts at its own height, so that the rows do not line up.
    float y = (texel.y / FLOW_PERIOD - speed * trail.fallen) * rows + 1.5 * ashfx_noise(vec2(0.6 * x, 200.0 + rows));
    vec2 row = mod(floor(y) + vec2(0.5, 1.5), rows) - 0.5;
    return mix(ashfx_noise(vec2(x, row.x)), ashfx_noise(vec2(x, row.y)), ease(fract(y)));
}

// `top` over `under`, which is premultiplied as the result is.
vec4 over(vec4 under, vec3 top, float opacity) { return mix(under, vec4(top, 1.0), opacity); }

vec3 blended(vec3 color) { return to_blended(vec4(color, 1.0)).rgb; }
vec3 unblended(vec3 color) { return from_blended(vec4(color, 1.0)).rgb; }

void main() {
    vec2 texel = ashfx_along_(ashfx_view.inverse_world_x_axis, ashfx_pixel() - trail.corner) * trail.scale;
    if (ashfx_is_tilted) texel = ashfx_uv * trail.size;
    // The edges sway, in waves so wide that they do not squeeze the fade.
    float sway = 3.0 * streaks(texel, 16.0 + 8.0 * trail.softness, 6.0, 1.0) - 1.5;
    vec2 swayed = texel + vec2(trail.softness * sway, 0.0);
    float cover = smoothstep(0.15, 1.0, water_round(swayed, trail.softness, 16).z);
    if (cover <= 0.0) discard;

    vec3 body = water_round(swayed, trail.thickness, 32);
    float swell = streaks(texel, 31.0, 3.0, 1.0);
    float ropes = streaks(texel, 13.0, 5.0, 1.0);
    float deep = RAMP(0.5, 1.0, body.z);
    float threads = streaks(texel + vec2(6.0 * ropes, 0.0), 3.0, 8.0, 2.0);
    float drops = streaks(texel + vec2(3.0 * swell, 0.0), 1.7, 48.0, 1.0);

    vec4 water = vec4(blended(trail.color.rgb), 1.0) * trail.color.a;
    float shine = smoothstep(0.3, 0.85, 0.3 * swell + 0.42 * ropes + 0.28 * threads);
    // A wide sheet is deep everywhere, so there the core is only in its ropes.
    float least_shine = trail.levels.x > 0.0 ? 0.0 : 0.45;
    water = over(water, blended(trail.core_color), trail.core * deep * deep * mix(least_shine, 1.0, shine));
    // Foam gathers at the edges, most where the water lands on something, and runs down in threads.
    float churn = (1.0 - deep) * (0.62 + 0.7 * saturate(-body.y)) + 0.2 * (ropes + swell);
    float froth = trail.foam * (churn + 0.2) - 0.5 * (threads + drops);
    float spray = 0.3 * trail.foam * smoothstep(-0.3, 0.1, froth);
    water = over(water, blended(trail.foam_color), mix(spray, saturate(4.0 * trail.foam), smoothstep(0.0, 0.35, froth)));

    if (trail.refraction == 0.0) {
        ashfx_color = vec4(unblended(water.rgb / max(water.a, 1e-6)), water.a * cover);
        return;
    }
    vec2 bend = 0.6 * body.xy + vec2(1.5 * (ropes - 0.5) + 0.3 * (threads - 0.5), 0.6 * (swell - ropes));
    vec4 behind = ashfx_screen(ashfx_pixel() + ashfx_offset_to_pixels(trail.refraction * clamp(bend, -1.0, 1.0)));
    vec4 both = water + to_blended(behind) * (1.0 - water.a);
    if (ashfx_premultiplied_target) {
        // Blending cannot make a pixel clearer, so this replaces it.
        ashfx_color = from_blended(mix(to_blended(ashfx_screen_nearest(ashfx_pixel())), both, cover));
    } else {
        ashfx_color = vec4(unblended(both.rgb), cover);
    }
}
