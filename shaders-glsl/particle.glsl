// A particle as a sprite.
#include "ashfx.glsl"

layout(location = 1) flat in vec4 color;
layout(location = 2) flat in vec4 frame;
layout(location = 3) flat in vec4 point;

ASHFX_TEXTURE(0, sprite);

// `Pictured` in src/builtin/particles/sprites.rs. The rest of the variant is the vertex stage's.
const uint PICTURED = ashfx_variant / 5u;
const uint DOT = 0u, EVEN = 1u, SQUASHED = 2u, TOP_LEVEL = 4u;

// The plain vertex stage has no flipbook.
const bool HAS_FRAMES = ashfx_variant % 5u != 0u;

vec2 inside_frame(vec2 uv) {
    vec2 texels = ashfx_has_cell_() ? ashfx_draw.cell.zw : vec2(textureSize(sampler2D(sprite, ashfx_color_sampler), 0));
    return ashfx_inside_frame_(uv, frame, texels);
}

// With straight alpha, in the target's colour space.
vec4 shade() {
    vec2 place = ashfx_is_point ? ashfx_place_in_point(point) : ashfx_uv;
    vec2 uv = ashfx_is_point && HAS_FRAMES ? mix(frame.xy, frame.zw, place) : place;
    vec4 picture;
    if (PICTURED == DOT) {
        vec2 from_middle = 2.0 * uv - 1.0;
        float inside = max(1.0 - dot(from_middle, from_middle), 0.0);
        picture = ashfx_modulate() * vec4(1.0, 1.0, 1.0, inside * inside);
    } else {
        if (HAS_FRAMES) uv = inside_frame(uv);
        if (PICTURED == TOP_LEVEL) {
            vec4 texel = texture(sampler2D(sprite, ashfx_top_color_sampler_), uv);
            picture = ashfx_sprite_result_(texel, ashfx_linear_target || ashfx_hdr10_target);
        } else {
            picture = ashfx_sprite_sprite(uv, PICTURED == EVEN ? ASHFX_EVEN_ : PICTURED == SQUASHED ? ASHFX_SQUASHED_ : ASHFX_ANY_TEXTURE_);
        }
        picture.rgb = ashfx_to_encoded(picture.rgb);
    }
    if (ashfx_is_point) {
        if (ashfx_is_outside_quad(place)) discard;
    }
    picture *= color;
    return vec4(ashfx_from_encoded(picture.rgb), picture.a);
}
