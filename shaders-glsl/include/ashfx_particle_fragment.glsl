// The interface of a fragment stage for particles. See docs/particle-shaders.md.
//
// What has a range is clamped to it, which also lets the library bound the reads that depend on it.
#ifndef ASHFX_PARTICLE_FRAGMENT_GLSL
#define ASHFX_PARTICLE_FRAGMENT_GLSL

#include "ashfx.glsl"

#define ASHFX_PARTICLE_VARYING_ in
#include "ashfx_particle_varyings.glsl"

// The emitter's `sprite`. Your own textures take the slots before it.
ASHFX_TEXTURE(11, ashfx_particle_sprite);

// `PARTICLE_VARIANTS` in src/effect/shader_program.rs. The rest of the variant is the vertex stage's.
const bool ashfx_has_particle_sprite_ = ashfx_variant >= 5u;

// With its layer's `modulate`. It is sRGB-encoded, with straight alpha.
vec4 ashfx_particle_color() {
    return clamp(ashfx_particle_color_in_ * ashfx_modulate(), vec4(0.0), vec4(100.0, 100.0, 100.0, 1.0));
}

// In seconds, and as a share of its life.
float ashfx_particle_age() { return ashfx_particle_state_.x; }
float ashfx_particle_life() { return clamp(ashfx_particle_state_.y, 0.0, 1.0); }

// Four numbers from 0 to 1, which are the same all its life.
vec4 ashfx_particle_random() { return clamp(ashfx_particle_random_, 0.0, 1.0); }

// `ashfx_uv` from (-1,-1) to (1,1).
vec2 ashfx_particle_offset() { return clamp(2.0 * ashfx_uv - 1.0, -1.0, 1.0); }

// Its place in the flipbook, with a fraction, and `ashfx_uv` within that frame.
float ashfx_particle_frame() { return ashfx_particle_state_.z; }
vec2 ashfx_particle_uv() { return mix(ashfx_particle_frame_.xy, ashfx_particle_frame_.zw, ashfx_uv); }

// This fragment's place, its unit normal and the unit vector to the eye, in the draw's own space.
vec3 ashfx_particle_point() { return ashfx_particle_point_; }
vec3 ashfx_particle_normal() { return clamp(normalize(ashfx_particle_normal_), -1.0, 1.0); }
vec3 ashfx_particle_to_eye() { return clamp(normalize(ashfx_particle_to_eye_), -1.0, 1.0); }

// A soft dot on a quad, a soft line with a round head on a streak, and 1 on a mesh.
float ashfx_particle_dot() {
    vec2 offset = ashfx_particle_offset();
    if (ashfx_particle_state_.w == ASHFX_STREAK_) offset.x = max(1.0 - 8.0 * ashfx_uv.x, 0.0);
    float inside = clamp(1.0 - dot(offset, offset), 0.0, 1.0);
    return ashfx_particle_state_.w == ASHFX_MESH_ ? 1.0 : inside * inside;
}

// What the emitter would draw by itself: its sprite or the dot, times its colour. It has straight alpha,
// and is in the target's colour space. Call it for all pixels alike, as you would `ashfx_sprite`.
vec4 ashfx_particle_picture() {
    vec4 picture = ashfx_modulate() * vec4(1.0, 1.0, 1.0, ashfx_particle_dot());
    if (ashfx_has_particle_sprite_) {
        vec2 texels = ashfx_has_cell_() ? ashfx_draw.cell.zw
            : vec2(textureSize(sampler2D(ashfx_particle_sprite, ashfx_color_sampler), 0));
        vec2 uv = ashfx_inside_frame_(ashfx_particle_uv(), ashfx_particle_frame_, texels);
        picture = ashfx_sprite(ashfx_particle_sprite, uv);
        picture.rgb = ashfx_to_encoded(picture.rgb);
    }
    picture *= clamp(ashfx_particle_color_in_, vec4(0.0), vec4(100.0, 100.0, 100.0, 1.0));
    return vec4(ashfx_from_encoded(picture.rgb), picture.a);
}

#endif
