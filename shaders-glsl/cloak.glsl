// The cloak, for a file that defines SEE_THROUGH.
#define ASHFX_READS_AT_NO_NAN_
#include "ashfx.glsl"
#include "ashfx_dissolve.glsl"
#include "light.glsl"
#include "math.glsl"
#include "veil.glsl"

#ifdef HAS_NORMALS
#include "ashfx_surface.glsl"
#endif

// `Look` in src/builtin/cloak_look.rs.
const uint SQUASHED = 0u, FOOTPRINT = 1u, ANY_TEXTURE = 2u, GLOWING = 3u, GLOWING_SQUASHED = 4u;
const uint EVEN = 5u, CELL = 6u, GLOWING_EVEN = 7u, GLOWING_CELL = 8u;
#ifdef HAS_NORMALS
const uint LOOK = GLOWING + ashfx_variant / 2u;
#else
const uint LOOK = SEE_THROUGH ? ashfx_variant / 2u : ashfx_variant;
#endif
const bool DEPTH_GUARD = SEE_THROUGH && ashfx_variant % 2u == 1u;
const bool GLOWS = LOOK == GLOWING || LOOK == GLOWING_SQUASHED || LOOK == GLOWING_EVEN || LOOK == GLOWING_CELL;
const uint SAMPLED = LOOK == EVEN || LOOK == GLOWING_EVEN ? ASHFX_EVEN_
    : LOOK == CELL || LOOK == GLOWING_CELL ? ASHFX_CELL_
    : LOOK == SQUASHED || LOOK == GLOWING_SQUASHED ? ASHFX_SQUASHED_
    : LOOK == FOOTPRINT ? ASHFX_FOOTPRINT_ : ASHFX_ANY_TEXTURE_;

layout(push_constant) uniform Cloak {
    // In the target's colour space.
    vec3 edge_color;
    float edge_width;
    vec3 tint;
    float threshold;
    // The edge's colour as linear light, if it glows or shimmers.
    vec3 edge_light;
    // The sprite's mip level in which the shimmer looks for the silhouette.
    float shimmer_level;
    vec2 distortion_tiling;
    vec2 distortion_scroll;
    // The least and greatest of the ramp below: what the declared reach was worked out from.
    vec2 ramp_min;
    vec2 ramp_max;
    // In pixels, where the ramp's x is 1, and its y.
    vec2 bend_x;
    vec2 bend_y;
    // In a sprite's uv. On a mesh, in the sine of the angle between the normal and the view.
    vec2 shimmer_reach;
    // distortion_strength / 0.9
    float ramp_gain;
    float noise_scale;
    // It draws only what has dissolved or, without SEE_THROUGH, only what is left.
    uint is_one_part;
    float edge_glow;
    float shimmer;
} cloak;

ASHFX_TEXTURE(0, sprite);
ASHFX_TEXTURE(1, dissolve_noise);
ASHFX_TEXTURE(2, distortion_noise);

// `opacity` becomes 0 where the pixel is best left as it is.
vec4 behind(vec2 distortion, inout float opacity) {
    vec2 k = ease(clamp(distortion * cloak.ramp_gain - 0.1 / 0.9, cloak.ramp_min, cloak.ramp_max));
    vec2 pixel = ashfx_pixel() + (k.x * cloak.bend_x + k.y * cloak.bend_y);
    if (DEPTH_GUARD) {
        if (ashfx_touches_foreground(pixel)) {
            pixel = ashfx_pixel();
            // With several samples, the copy of a pixel on the foreground's edge has some of it.
            if (ashfx_is_in_front(pixel)) {
                if (ashfx_premultiplied_target) discard;
                opacity = 0.0;
            }
        }
    }
    vec4 stored = ashfx_screen(pixel);
    if (cloak.tint == vec3(0.0)) return stored;
    vec4 color = ashfx_straight(stored);
    return ashfx_stored(vec4(ashfx_from_encoded(ashfx_to_encoded(color.rgb) + cloak.tint), color.a));
}

// From 1 on the silhouette to 0 at the shimmer's reach inside it.
#ifdef HAS_NORMALS
float near_silhouette(float opacity) {
    // The pixel's ray is where two planes meet, under any projection.
    mat4 rows = transpose(ashfx_view.view_projection);
    vec2 clip = 2.0 * ashfx_screen_uv() - 1.0;
    vec3 ray = normalize(cross(rows[0].xyz - clip.x * rows[3].xyz, rows[1].xyz - clip.y * rows[3].xyz));
    float sine = length(cross(ray, ashfx_world_normal)) / max(length(ashfx_world_normal), 1e-9);
    return saturate(1.0 - (1.0 - sine) / max(cloak.shimmer_reach.x, 1e-6));
}
#else
float near_silhouette(float opacity) {
    // The share of a disc that the sprite covers, from points on a sunflower's spiral. They are
    // all in one mip level, so each is a plain sample.
    const int POINTS = 20;
    vec2 size = vec2(textureSize(sampler2D(sprite, ashfx_color_sampler), 0));
    bool has_cell = SAMPLED != ASHFX_EVEN_ && ashfx_has_cell_();
    vec4 cell = has_cell ? ashfx_draw.cell / size.xyxy : vec4(0.0, 0.0, 1.0, 1.0);
    vec2 middle = cell.xy + 0.5 * cell.zw;
    vec2 last_texel = max(0.5 - 0.5 * exp2(cloak.shimmer_level) / (cell.zw * size), 0.0);
    vec2 way = vec2(1.0, 0.0);
    float covered = 0.0;
    for (int i = 0; i < POINTS; i++) {
        vec2 from_middle = (ashfx_uv - 0.5) + way * ((float(i) + 0.5) / POINTS) * cloak.shimmer_reach;
        vec2 inside = SAMPLED == ASHFX_EVEN_ ? from_middle : clamp(from_middle, -last_texel, last_texel);
        float alpha = ashfx_texel_sprite(middle + inside * cell.zw, cloak.shimmer_level).a;
        covered += max(abs(from_middle.x), abs(from_middle.y)) <= 0.5 ? alpha : 0.0;
        way = GOLDEN_TURN * way;
    }
    return sqrt(saturate(2.0 - 2.0 * covered * ashfx_modulate().a / (POINTS * max(opacity, 1e-3))));
}
#endif

// Glints run along the silhouette, on contours of the scrolling noise. It is premultiplied light.
vec4 glints(vec2 noise, float nearness) {
    float glint = ease(abs(2.0 * fract(2.0 * (noise.r + noise.g)) - 1.0));
    float cover = nearness * nearness * mix(0.45 * nearness, 1.0, glint * glint);
    // Between glints it is darker than its colour, so it shows on a light picture too.
    float brightness = mix(0.5, max(cloak.shimmer, 1.0), cover * cover);
    return vec4(cloak.edge_light * brightness, 1.0) * (cover * min(cloak.shimmer, 1.0));
}

void main() {
    vec4 texel = ashfx_sprite_sprite(ashfx_uv, SAMPLED);
    if (texel.a <= 0.0) discard;

    float noise = ashfx_repeated(dissolve_noise, ashfx_uv * cloak.noise_scale).r;
    AshfxDissolve dissolve = ashfx_dissolve(noise, cloak.threshold, cloak.edge_width);
    bool is_soft = GLOWS && cloak.edge_glow > 0.0;
    vec4 color = vec4(dissolve.is_edge && !is_soft ? cloak.edge_color : texel.rgb, 1.0);
    // The shimmer and the glow make one layer of premultiplied light, so the colour is decoded once.
    vec4 veil = vec4(0.0);
    if (SEE_THROUGH) {
        if (dissolve.is_gone) {
            vec2 place = ashfx_uv * cloak.distortion_tiling + cloak.distortion_scroll;
            vec2 distortion = ashfx_repeated(distortion_noise, place).rg;
            if (GLOWS) {
                if (cloak.shimmer > 0.0) veil = glints(distortion, near_silhouette(texel.a));
            }
            color = behind(distortion, texel.a);
        } else if (cloak.is_one_part != 0u) {
            discard;
        }
    } else if (dissolve.is_gone && cloak.is_one_part != 0u) {
        discard;
    }
    if (GLOWS) {
        if (is_soft) {
            vec4 glow = ashfx_dissolve_glow(noise, cloak.threshold, cloak.edge_width, cloak.edge_light, cloak.edge_glow);
            veil = mix(veil, vec4(glow.rgb, 1.0), glow.a);
        }
        if (veil.a > 1e-6) color = veiled(color, veil.rgb / veil.a, veil.a);
    }
    if (SEE_THROUGH && ashfx_premultiplied_target) {
        // Blending cannot make a pixel clearer, so this replaces it.
        ashfx_color = blend_mix(ashfx_screen_nearest(ashfx_pixel()), color, texel.a);
    } else {
        ashfx_color = vec4(color.rgb, texel.a);
    }
}
