// The shockwave, for a file that defines HAS_SPRITE.
#define ASHFX_READS_AT_NO_NAN_
#include "ashfx.glsl"
#include "light.glsl"
#include "math.glsl"
#include "veil.glsl"

const bool HAS_MASK = (ashfx_variant & 1u) != 0u;
const bool DEPTH_GUARD = (ashfx_variant & 2u) != 0u;
const bool HAS_FRINGE_OR_RIM = (ashfx_variant & 4u) != 0u;

layout(push_constant) uniform Shockwave {
    vec2 center;
    // The pixels of push, per pixel from the centre, are a cubic in the weight. These are its two terms.
    vec2 square_gain;
    // Linear.
    vec3 rim_color;
    // Times strength.
    float rim;
    vec2 cube_gain;
    float radius;
    float inverse_width;
    // The cosine and sine of the turn of the axes that the gains and a mask are along.
    vec2 turn;
    // Only for a tilted wave. Along its quad's two sides: the change in w, and in the pixel times w.
    vec2 side_w;
    vec4 sides;
    // The least and the greatest pixel that it may read.
    vec4 reads;
    float fringe;
} wave;

ASHFX_TEXTURE(0, mask);
ASHFX_TEXTURE(1, sprite);
// See src/builtin/shockwave_rim.rs.
ASHFX_TEXTURE(2, rim_table);

// The picture through a prism. Blue has the whole push, so the reach is that of a plain wave.
vec4 fringed(vec2 pixel, vec2 push, vec4 pushed) {
    const int STEPS = 8;
    vec3 color = vec3(0.0), alpha = vec3(0.0), total = vec3(0.0);
    for (int i = 0; i <= STEPS; i++) {
        float redness = float(i) / STEPS;
        vec2 from = pixel - push * (1.0 - wave.fringe * redness);
        vec4 seen = i == 0 ? pushed : ashfx_screen(from);
        if (DEPTH_GUARD) {
            if (ashfx_touches_foreground(from)) seen = pushed;
        }
        vec3 share = max(1.0 - 2.0 * abs(redness - vec3(1.0, 0.5, 0.0)), 0.0);
        color += share * seen.rgb;
        alpha += share * seen.a;
        total += share;
    }
    alpha /= total;
    return vec4(color / total, max(alpha.r, max(alpha.g, alpha.b)));
}

// A bright crest with a wake, and a shade inside that, which shows the wave on a light picture.
vec4 with_rim(vec4 stored, vec2 from_center, float weight) {
    float crest = weight * weight * weight;
    float shade = 0.0;
    vec2 place = 2.0 * ashfx_uv - 1.0;
    // It thickens and thins along the ring, and its wake is combed into streaks.
    float column = 0.5 + 0.5 * place.x / (abs(place.x) + abs(place.y) + 1e-9);
    vec2 along = ashfx_clamped(rim_table, vec2(column, step(0.0, place.y))).rg;
    float swell = along.x;
    if (!HAS_MASK) {
        // From -1 inside to 1 outside.
        float across = (length(place) - wave.radius) * wave.inverse_width;
        float ahead = across - 0.3;
        // Its front is sharp, but never narrower than a pixel and a half.
        float pixel = length(place) * inversesqrt(dot(from_center, from_center) + 1e-12) * wave.inverse_width;
        float front = clamp(1.5 * pixel, 0.08, 0.7);
        float wake = mix(exp(ahead * mix(14.0, 5.0, swell)), exp(1.2 * ahead), 1.3 * along.y);
        crest = ahead > 0.0 ? ease(saturate(1.0 - ahead / front)) : wake * weight / ease(0.7);
        shade = ease(saturate(1.0 - abs(across + 0.25) / 0.75));
    }
    vec4 color = ashfx_straight(stored);
    color.rgb = ashfx_to_linear(color.rgb) * (1.0 - 0.27 * shade * wave.rim);
    float cover = saturate(crest * crest * wave.rim * mix(0.35, 1.3, swell));
    return veiled_linear(color, wave.rim_color, cover);
}

// From the point of a tilted wave's plane that is `offset` sides of its quad before this pixel's.
vec2 tilted_offset(vec2 pixel, vec2 offset) {
    float w = dot(wave.side_w, offset);
    vec2 change = wave.sides.xy * offset.x + wave.sides.zw * offset.y - pixel * w;
    // That point may be behind the eye.
    return change * gl_FragCoord.w / max(1.0 - w * gl_FragCoord.w, 0.1);
}

void main() {
    vec2 weight;
    if (HAS_MASK) {
        weight = clamp(ashfx_clamped(mask, ashfx_uv).rg, 0.0, 1.0);
    } else {
        float off_ring = abs(length(2.0 * ashfx_uv - 1.0) - wave.radius);
        weight = vec2(ease(saturate(1.0 - off_ring * wave.inverse_width)));
    }
    float alpha = 1.0;
    if (HAS_SPRITE) alpha = ashfx_clamped(sprite, ashfx_uv).a;
    // Pixels that do not move keep their own samples on a multisampled target.
    if (max(weight.x, weight.y) * alpha <= 0.0) discard;

    vec2 pixel = ashfx_pixel();
    mat2 turn = mat2(wave.turn, -wave.turn.y, wave.turn.x);
    vec2 gain = weight * weight * (wave.square_gain + wave.cube_gain * weight);
    vec2 from_center = pixel - wave.center;
    vec2 push = turn * (gain * (from_center * turn));
    if (ashfx_is_tilted) {
        push = tilted_offset(pixel, gain * (ashfx_uv - 0.5));
        push = pixel - clamp(pixel - push, wave.reads.xy, wave.reads.zw);
        from_center = 100.0 * tilted_offset(pixel, 0.01 * (ashfx_uv - 0.5));
    }
    if (DEPTH_GUARD) {
        if (ashfx_touches_foreground(pixel - push)) {
            // A rim goes on, unpushed, right up to what is in front.
            if (!HAS_FRINGE_OR_RIM || wave.rim <= 0.0 || ashfx_is_in_front(pixel)) discard;
            push = vec2(0.0);
        }
    }
    vec4 pushed = ashfx_screen(pixel - push);
    if (HAS_FRINGE_OR_RIM) {
        if (wave.fringe > 0.0) pushed = fringed(pixel, push, pushed);
        if (wave.rim > 0.0) pushed = with_rim(pushed, from_center, max(weight.x, weight.y));
    }
    if (ashfx_premultiplied_target) {
        // Blending cannot make a pixel clearer, so this replaces it.
        ashfx_color = HAS_SPRITE ? blend_mix(ashfx_screen_nearest(pixel), pushed, alpha) : pushed;
    } else {
        ashfx_color = vec4(pushed.rgb, alpha);
    }
}
