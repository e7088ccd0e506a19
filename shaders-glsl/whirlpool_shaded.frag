#version 450
// The whirlpool under a sun, or with foam along its shores.
#define WHIRLPOOL_SHADED
#include "ashfx.glsl"
#include "whirlpool_pattern.glsl"
#include "whirlpool_neighbours.glsl"

const bool HAS_NEIGHBOURS = ashfx_variant != 0u;

// The water at one pixel. A slope is the rise in y for a unit of x and of z.
struct Water {
    vec3 position;
    vec2 slope;
    // The unit vector from the eye.
    vec3 ray;
    // The pixel's size on the water, in world units.
    float footprint;
};

// `ashfx_whirlpool_height` by the table.
float height_at(vec2 ground) {
    float funnel = max(1.0 - length(ground - pool.center) * pool.inverse_radius, 0.0);
    return pool.level - pool.depth * funnel * funnel + wave_eighths(ground) / 8.0;
}

Water water_at(vec2 ground) {
    const float STEP = 0.05;
    float height = height_at(ground);
    vec2 slope = (vec2(height_at(ground + vec2(STEP, 0.0)), height_at(ground + vec2(0.0, STEP))) - height) / STEP;
    vec3 way = (ashfx_view.from_eye * vec4(2.0 * ashfx_screen_uv() - 1.0, gl_FragCoord.z, 1.0)).xyz;
    float footprint = sqrt(length(dFdx(ground)) * length(dFdy(ground)));
    return Water(vec3(ground.x, height, ground.y), slope, way / max(length(way), 1e-20), footprint);
}

// The slope of the small waves, which only the light shows. Each is shorter than the one before,
// and rides on it. Those too short for the pixel are left out, or they would sparkle.
vec2 ripple_slope(vec2 ground, float footprint) {
    vec2 slope = vec2(0.0);
    vec2 along = vec2(0.8, 0.6);
    float frequency = 0.42;
    ground += 1.2 * table_noise(0.5 * (ground + pool.wave_scroll));
    for (int i = 0; i < 12; i++) {
        // A whole number of turns in the 1024 units after which the scroll wraps.
        float rate = float(384 + 96 * i) / 1024.0;
        float angle = 2.0 * PI * fract(dot(ground, along) * frequency + pool.wave_scroll * rate);
        vec2 rise = along * (exp(sin(angle) - 1.0) * cos(angle));
        slope += rise * (1.0 - smoothstep(0.12, 0.4, frequency * footprint));
        ground -= rise * (0.11 / frequency);
        along = GOLDEN_TURN * along;
        frequency *= 1.29;
    }
    return 0.16 * slope;
}

// A net of bubbles from 0 to 1, which drifts with the waves.
float lace(Water water) {
    vec2 q = water.position.xz + pool.wave_scroll;
    float coarse = table_noise(mat2(3.0, 1.0, -1.0, 3.0) * q);
    float veins = abs(2.0 * table_noise(mat2(4.0, -3.0, 3.0, 4.0) * q + 1.5 * coarse) - 1.0);
    float fine = table_noise(mat2(13.0, 7.0, -7.0, 13.0) * q);
    return mix(0.3 * coarse + 0.5 * veins + 0.2 * fine, 0.45, smoothstep(0.04, 0.2, water.footprint));
}

// Thin foam fills only the net's veins, and thick foam all of it.
float foam_cover(float thickness, float net) {
    return mix(0.16 * thickness * thickness, saturate(0.3 + thickness - 0.3 * net), smoothstep(0.0, 0.35, thickness - net));
}

vec2 pixel_of(vec3 position) {
    vec4 clip = ashfx_view.view_projection * vec4(position, 1.0);
    return 0.5 * ashfx_size() * clip.xy / max(clip.w, 1e-6);
}

// From 1 against what the depth buffer holds to 0 a foam's width away. This pixel's depth only
// shows what lies under the water, so places round it are probed for what stands beside it.
float shore_nearness(Water water) {
    const int PROBES = 20;
    float own_distance = ashfx_distance();
    vec2 own_pixel = pixel_of(water.position);
    float solid = 0.0;
    vec2 along = vec2(1.0, 0.0);
    for (int i = 0; i < PROBES; i++) {
        vec2 aside = along * (pool.shore_foam * (float(i) + 0.5) / float(PROBES));
        vec3 offset = vec3(aside.x, dot(aside, water.slope), aside.y);
        vec2 pixels = clamp(pixel_of(water.position + offset) - own_pixel, -pool.reach, pool.reach);
        float sunk = own_distance + dot(offset, water.ray) - ashfx_scene_distance(ashfx_pixel() + pixels);
        // What is far in front only hides the probe.
        sunk /= pool.shore_foam;
        float weight = smoothstep(-0.8, 0.0, sunk) * (1.0 - smoothstep(1.0, 2.5, sunk));
        if (HAS_NEIGHBOURS) {
            if (weight > 0.0 && is_water(ashfx_pixel() + pixels)) weight = 0.0;
        }
        solid += weight;
        along = GOLDEN_TURN * along;
    }
    return 0.92 * sqrt(saturate(solid * (1.3 / float(PROBES))));
}

// How much of the pixel is under the foam that the funnel draws in. Its net is stretched along the
// flow and moves with it. Whole multiples of `foam_uv` leave no seam where that wraps.
float drawn_in_foam(Swirl swirl, float footprint) {
    vec2 uv = swirl.foam_uv;
    float broad = ashfx_repeated(noise, uv).r;
    float veins = abs(2.0 * ashfx_repeated(noise, uv * vec2(2.0, 3.0) + 0.15 * broad).r - 1.0);
    float fine = ashfx_repeated(noise, mat2(9.0, 4.0, -2.0, 7.0) * uv).r;
    float net = mix(0.55 * veins + 0.45 * fine, 0.45, smoothstep(0.008, 0.04, footprint * pool.inverse_radius));
    float arm = 0.5 + 0.5 * cos(2.0 * PI * fract(swirl.spiral));
    float zone = smoothstep(0.02, 0.25, swirl.r) * (1.0 - smoothstep(0.4, 1.0, swirl.r));
    return foam_cover(zone * (0.24 + 0.2 * broad + 0.3 * arm * arm), net);
}

// The normal of the surface with its ripples, which the funnel twists, and the spiral's ridges.
vec3 rippled_normal(Water water, Swirl swirl) {
    float funnel = 1.0 - swirl.r;
    vec2 offset = water.position.xz - pool.center;
    float twist = 4.0 * funnel * funnel;
    mat2 twisted = mat2(cos(twist), -sin(twist), sin(twist), cos(twist));
    vec2 ripples = ripple_slope(pool.center + twisted * offset, water.footprint * (1.0 + 2.0 * funnel)) * twisted;
    vec2 outwards = offset / max(length(offset), 1e-6);
    vec2 ridges = outwards * (-1.1 * swirl.r * funnel * sin(2.0 * PI * fract(swirl.spiral)));
    vec2 slope = water.slope + ridges + pool.ripples * ripples;
    return normalize(vec3(-slope.x, 1.0, -slope.y));
}

vec3 sunlit_color(Water water, float shore, float net) {
    Swirl swirl = swirl_at(water.position.xz);
    vec3 normal = rippled_normal(water, swirl);
    // Less of the sky reaches down into the funnel.
    float open = ease(saturate(1.25 * swirl.r));
    float sunlit = saturate(dot(normal, pool.sun)) * mix(0.4, 1.0, open);

    // Troughs and water seen from above are dark. Light comes through the crests and the shallows.
    float facing = saturate(abs(dot(normal, water.ray)));
    float crest = wave_eighths(water.position.xz) / 8.0;
    float thin = saturate(0.15 + 0.75 * crest + 0.9 * (0.5 - facing) + 0.5 * shore);
    vec3 body = mix(pool.deep_color, pool.water_color, open * thin) * (0.6 + 0.8 * sunlit * pool.sun_color);

    float fresnel = 0.02 + 0.98 * pow(1.0 - facing, 5.0);
    vec3 color = mix(body, pool.sky_color, 0.7 * fresnel * open);

    // Far away a glint widens by the ripples that were left out.
    float alignment = max(dot(reflect(water.ray, normal), pool.sun), 1e-6);
    float blur = smoothstep(0.0, 0.25, water.footprint);
    float glint = mix(5.0, 1.2, blur) * pow(alignment, mix(700.0, 120.0, blur)) + 0.12 * pow(alignment, 24.0);
    color += pool.sun_color * (pool.highlights * glint * open);

    vec3 foam = pool.foam_color * (0.7 + 0.15 * pool.sky_color + 0.5 * sunlit * pool.sun_color);
    foam = mix(0.7 * pool.water_color, foam, open);
    return mix(color, foam, max(foam_cover(shore, net), drawn_in_foam(swirl, water.footprint)));
}

void main() {
    Water water = water_at(ashfx_uv);
    float shore = pool.shore_foam > 0.0 ? shore_nearness(water) : 0.0;
    float net = lace(water);
    vec3 color = pool.sun != vec3(0.0)
        ? sunlit_color(water, shore, net)
        : mix(banded_color(ashfx_uv, false), pool.foam_color, foam_cover(shore, net));
    ashfx_color = vec4(ashfx_from_linear(color), 1.0);
}
