#version 450
// The whirlpool under a sun, or with foam along its shores.
#define WHIRLPOOL_SHADED
#define ASHFX_READS_AT_NO_NAN_
#include "ashfx.glsl"
#include "whirlpool_pattern.glsl"
#include "whirlpool_neighbours.glsl"

const bool HAS_NEIGHBOURS = (ashfx_variant & 1u) != 0u;

// The tile of src/builtin/whirlpool_ripples.rs, which has these two numbers too.
ASHFX_TEXTURE(2, detail);
const float DETAIL_TEXELS = 256.0;
const float STEEPEST = 2.5;

// The water at one pixel. A slope is the rise in y for a unit of x and of z.
struct Water {
    // The swell's height, in eighths of a unit.
    float eighths;
    vec2 slope;
    // The unit vector along the ground from the funnel's middle.
    vec2 outwards;
    // The unit vector from the eye, and the pixel's place by `ashfx_view.from_eye`.
    vec3 ray;
    vec4 way;
    // The pixel's size on the water in world units, and the logarithm of that.
    float footprint;
    float level;
};

Water own_water(Swirl swirl) {
    vec3 swell = own_swell();
    vec2 offset = ashfx_uv - pool.center;
    vec2 outwards = offset * inversesqrt(max(dot(offset, offset), 1e-12));
    vec2 slope = swell.yz / 8.0 + outwards * (2.0 * pool.depth * pool.inverse_radius * (1.0 - swirl.r));
    vec4 way = ashfx_view.from_eye * vec4(2.0 * ashfx_screen_uv() - 1.0, gl_FragCoord.z, 1.0);
    vec3 ray = way.xyz * inversesqrt(max(dot(way.xyz, way.xyz), 1e-36));
    vec2 across = dFdx(ashfx_uv), down = dFdy(ashfx_uv);
    float level = 0.25 * log2(max(dot(across, across) * dot(down, down), 1e-36));
    return Water(swell.x, slope, outwards, ray, way, exp2(level), level);
}

// One layer of ripples. `turn` is its way and its tiles in a unit. It moves by `travel` tiles in the
// 1024 units after which the scroll wraps, so those are whole.
vec2 ripple_layer(vec2 ground, float level, vec2 turn, vec2 travel) {
    mat2 to_tile = mat2(turn.x, turn.y, -turn.y, turn.x);
    vec2 uv = to_tile * ground + pool.wave_scroll * (travel / 1024.0);
    // A little coarser than the pixel, or they would sparkle.
    vec2 texel = ashfx_repeated_level(detail, uv, level + log2(1.3 * DETAIL_TEXELS * length(turn))).rg;
    return (texel - 0.5) * (to_tile * (2.0 * STEEPEST / length(turn)));
}

// The slope of the small waves, which only the light shows. Each layer rides on the one before.
vec2 ripple_slope(vec2 ground, float level) {
    vec2 slope = ripple_layer(ground, level, vec2(0.075, 0.0), vec2(61.0, 43.0));
    slope += ripple_layer(ground - 0.12 * slope, level, vec2(-0.15, 0.14), vec2(-37.0, 101.0));
    slope += ripple_layer(ground - 0.05 * slope, level, vec2(0.2, -0.5), vec2(-127.0, -67.0));
    return 0.125 * slope;
}

// A net of bubbles from 0 to 1, which drifts with the waves. The swell bends it, to hide that it repeats.
float lace(Water water) {
    const float UNITS = 4.0;
    vec2 uv = (ashfx_uv + pool.wave_scroll + 0.25 * water.eighths) / UNITS;
    return ashfx_repeated_level(detail, uv, water.level + log2(DETAIL_TEXELS / UNITS)).b;
}

// Thin foam fills only the net's veins, and thick foam all of it.
float foam_cover(float thickness, float net) {
    return mix(0.16 * thickness * thickness, saturate(0.3 + thickness - 0.3 * net), smoothstep(0.0, 0.35, thickness - net));
}

// How the pixel and the depth change along `way` on the water, were there no more perspective.
vec3 on_screen(vec3 way) {
    vec4 clip = ashfx_view.view_projection * vec4(way, 0.0);
    vec3 own = vec3(2.0 * ashfx_screen_uv() - 1.0, gl_FragCoord.z);
    return (clip.xyz - own * clip.w) * gl_FragCoord.w * vec3(0.5 * ashfx_size(), 1.0);
}

// From 1 against what the depth buffer holds to 0 a foam's width away. This pixel's depth only
// shows what lies under the water, so places round it are probed for what stands beside it.
float shore_nearness(Water water) {
    const int PROBES = 16;
    // The probes lie on the water's tangent plane, whose depth is linear on screen.
    mat2x3 disc = mat2x3(on_screen(vec3(1.0, water.slope.x, 0.0)), on_screen(vec3(0.0, water.slope.y, 1.0)));
    vec2 extent = disc[0].xy * disc[0].xy + disc[1].xy * disc[1].xy;
    disc *= min(pool.shore_foam, pool.reach * inversesqrt(max(max(extent.x, extent.y), 1e-20)));
    // What is `gap` deeper in the buffer is `gap * farther / (1 + gap * bend)` widths of foam farther away.
    float inverse_w = 1.0 / max(water.way.w, 1e-20);
    float bend = ashfx_view.from_eye[2].w * inverse_w;
    float farther = dot(ashfx_view.from_eye[2].xyz - water.way.xyz * bend, water.ray) * inverse_w / pool.shore_foam;

    float solid = 0.0;
    vec2 along = vec2(1.0, 0.0);
    for (int i = 0; i < PROBES; i++) {
        float away = (float(i) + 0.5) / float(PROBES);
        vec3 probe = vec3(ashfx_pixel(), gl_FragCoord.z) + disc * (along * away);
        float gap = ashfx_nearness_(probe.xy) * ashfx_view.nearness_sign - probe.z;
        float sunk = -gap * farther / max(1.0 + gap * bend, 1e-9);
        // What is far in front only hides the probe.
        float weight = min(RAMP(-0.7, -0.1, sunk), RAMP(2.3, 1.2, sunk));
        if (HAS_NEIGHBOURS) {
            if (weight > 0.0 && is_water(probe.xy)) weight = 0.0;
        }
        // The last ones count less, or the foam would end in a line.
        solid += weight * min(5.0 * (1.0 - away), 1.0);
        along = GOLDEN_TURN * along;
    }
    return 0.92 * sqrt(saturate(solid * (1.35 / float(PROBES))));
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
    vec2 offset = ashfx_uv - pool.center;
    float twist = 4.0 * funnel * funnel;
    mat2 twisted = mat2(cos(twist), -sin(twist), sin(twist), cos(twist));
    vec2 ripples = ripple_slope(pool.center + twisted * offset + 0.3 * water.eighths, water.level + 1.6 * funnel) * twisted;
    vec2 ridges = water.outwards * (-1.1 * swirl.r * funnel * sin(2.0 * PI * fract(swirl.spiral)));
    vec2 slope = water.slope + ridges + pool.ripples * ripples;
    return normalize(vec3(-slope.x, 1.0, -slope.y));
}

vec3 sunlit_color(Water water, Swirl swirl, float shore, float net) {
    vec3 normal = rippled_normal(water, swirl);
    // Less of the sky reaches down into the funnel.
    float open = ease(saturate(1.25 * swirl.r));
    float sunlit = saturate(dot(normal, pool.sun)) * mix(0.4, 1.0, open);

    // Troughs and water seen from above are dark. Light comes through the crests and the shallows.
    float facing = saturate(abs(dot(normal, water.ray)));
    float crest = water.eighths / 8.0;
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
    Swirl swirl = swirl_at(ashfx_uv);
    Water water = own_water(swirl);
    float shore = pool.shore_foam > 0.0 ? shore_nearness(water) : 0.0;
    float net = lace(water);
    vec3 color = pool.sun != vec3(0.0)
        ? sunlit_color(water, swirl, shore, net)
        : mix(banded_color(water.eighths, swirl), pool.foam_color, foam_cover(shore, net));
    ashfx_color = vec4(ashfx_from_linear(color), 1.0);
}
