// What Godot tells a shader of its particle.

vec4 ashfx_instance_custom_(AshfxParticle particle) {
    // Godot measures both against the emitter's lifetime, which randomness only shortens.
    float longest = max(ashfx_emitter_.lifetime.low + max(ashfx_emitter_.lifetime.span, 0.0), 1e-6);
    return vec4(particle.angle, particle.age / longest, particle.frame / ashfx_emitter_.frame_count, particle.lifetime / longest);
}

// Small enough to be exact as a float, and to leave a texture coordinate its fraction.
int ashfx_instance_id_(AshfxParticle particle) { return int(particle.id & 0xffffu); }
