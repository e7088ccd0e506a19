#version 450
#include "ashfx_particle.glsl"

layout(location = 1) flat out vec4 color;
// The least and the greatest texture coordinate of its frame.
layout(location = 2) flat out vec4 frame;

void main() {
    AshfxParticle particle = ashfx_particle(ashfx_piece());
    // `drawn_part` in src/builtin/particles/sprites.rs.
    vec2 corner = mix(ashfx_emitter_.look[0].xy, ashfx_emitter_.look[0].zw, ashfx_corner());
    ashfx_uv = ashfx_particle_uv(particle, corner);
    color = particle.color;
    frame = vec4(ashfx_particle_uv(particle, vec2(0.0)), ashfx_particle_uv(particle, vec2(1.0)));
    bool shows = particle.is_alive && color.a > 0.0;
    gl_Position = shows ? ashfx_to_clip(ashfx_particle_corner(particle, corner)) : ASHFX_NOWHERE;
}
