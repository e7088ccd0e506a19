// The cloak, for a file that defines SEE_THROUGH.
#define ASHFX_READS_AT_NO_NAN_
#include "ashfx.glsl"
#include "ashfx_dissolve.glsl"
#include "light.glsl"
#include "math.glsl"
#include "veil.glsl"

#ifdef HAS_NORMALS
#include "ashfx_surface.glsl"
const bool GLOWS = true;
const bool DEPTH_GUARD = ashfx_variant != 0u;
#else
// The variants count through the three ways to sample the sprite and one that glows or shimmers,
// and then again with the guard.
const bool GLOWS = ashfx_variant % 4u == 3u;
const bool DEPTH_GUARD = ashfx_variant >= 4u;
#endif
const uint SAMPLED = GLOWS ? ASHFX_ANY_TEXTURE_ : ashfx_variant % 4u;

layout(push_constant) uniform Cloak {
    // In the target's colour space.
    vec3 edge_color;
    float edge_width;
    vec3 tint;
    float threshold;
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

vec2 distortion() {
    return ashfx_repeated(distortion_noise, ashfx_uv * cloak.distortion_tiling + cloak.distortion_scroll).rg;
}

// `opacity` becomes 0 where the pixel is best left as it is.
vec4 behind(inout float opacity) {
    vec2 k = ease(clamp(distortion() * cloak.ramp_gain - 0.1 / 0.9, cloak.ramp_min, cloak.ramp_max));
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
    // The share of a disc that the sprite covers, from points on a sunflower's spiral.
    const int POINTS = 20;
    const mat2 GOLDEN_TURN = mat2(-0.737369, 0.675490, -0.675490, -0.737369);
    vec2 way = vec2(1.0, 0.0);
    float covered = 0.0;
    for (int i = 0; i < POINTS; i++) {
        vec2 uv = ashfx_uv + way * ((float(i) + 0.5) / POINTS) * cloak.shimmer_reach;
        float alpha = ashfx_sprite(sprite, uv).a;
        covered += uv == clamp(uv, 0.0, 1.0) ? alpha : 0.0;
        way = GOLDEN_TURN * way;
    }
    return sqrt(saturate(2.0 - 2.0 * covered / (POINTS * max(opacity, 1e-3))));
}
#endif

// Glints run along the silhouette, on contours of the scrolling noise.
vec4 shimmering(vec4 stored, float nearness) {
    vec2 noise = distortion();
    float glint = ease(abs(2.0 * fract(2.0 * (noise.r + noise.g)) - 1.0));
    float cover = nearness * nearness * mix(0.45 * nearness, 1.0, glint * glint);
    // Between glints it is darker than its colour, so it shows on a light picture too.
    float brightness = mix(0.5, max(cloak.shimmer, 1.0), cover * cover);
    return veiled(stored, ashfx_to_linear(cloak.edge_color) * brightness, cover * min(cloak.shimmer, 1.0));
}

void main() {
    vec4 texel = ashfx_sprite_sprite(ashfx_uv, SAMPLED);
    float nearness = 0.0;
    if (GLOWS && SEE_THROUGH) {
        if (cloak.shimmer > 0.0) nearness = near_silhouette(texel.a);
    }
    if (texel.a <= 0.0) discard;

    float noise = ashfx_repeated(dissolve_noise, ashfx_uv * cloak.noise_scale).r;
    AshfxDissolve dissolve = ashfx_dissolve(noise, cloak.threshold, cloak.edge_width);
    bool is_soft = GLOWS && cloak.edge_glow > 0.0;
    vec4 color = vec4(dissolve.is_edge && !is_soft ? cloak.edge_color : texel.rgb, 1.0);
    if (SEE_THROUGH) {
        if (dissolve.is_gone) color = behind(texel.a);
        else if (cloak.is_one_part != 0u) discard;
    } else if (dissolve.is_gone && cloak.is_one_part != 0u) {
        discard;
    }
    if (GLOWS) {
        if (dissolve.is_gone && nearness > 0.0) color = shimmering(color, nearness);
        vec3 edge_color = ashfx_to_linear(cloak.edge_color);
        vec4 glow = ashfx_dissolve_glow(noise, cloak.threshold, cloak.edge_width, edge_color, cloak.edge_glow);
        if (is_soft && glow.a > 0.0) color = veiled(color, glow.rgb, glow.a);
    }
    if (SEE_THROUGH && ashfx_premultiplied_target) {
        // Blending cannot make a pixel clearer, so this replaces it.
        ashfx_color = blend_mix(ashfx_screen_nearest(ashfx_pixel()), color, texel.a);
    } else {
        ashfx_color = vec4(color.rgb, texel.a);
    }
}
