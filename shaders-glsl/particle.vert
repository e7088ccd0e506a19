#version 450
#include "ashfx_particle.glsl"

layout(location = 1) flat out vec4 color;
// The least and the greatest texture coordinate of its frame.
layout(location = 2) flat out vec4 frame;
layout(location = 3) flat out vec4 point;

void main() {
    AshfxParticle particle = ashfx_particle(ashfx_piece());
    color = particle.color;
    frame = vec4(ashfx_particle_uv(particle, vec2(0.0)), ashfx_particle_uv(particle, vec2(1.0)));
    bool shows = particle.is_alive && color.a > 0.0;
    if (ashfx_is_point) {
        mat3 axes = ashfx_particle_axes(particle) * float(shows);
        point = ashfx_write_point(ashfx_particle_corner(particle, vec2(0.0)), axes[0], axes[1]);
    } else {
        // `drawn_part` in src/builtin/particles/sprites.rs.
        vec2 corner = mix(ashfx_emitter_.look[0].xy, ashfx_emitter_.look[0].zw, ashfx_corner());
        ashfx_uv = ashfx_particle_uv(particle, corner);
        gl_Position = shows ? ashfx_to_clip(ashfx_particle_corner(particle, corner)) : ASHFX_NOWHERE;
    }
}
