// What a `spatial` shader's `vertex()` starts from, on a particle.

AshfxParticleVertex ashfx_made_;

AshfxStart_ ashfx_start_() {
    ashfx_made_ = ashfx_particle_vertex();
    AshfxParticle particle = ashfx_made_.particle;
    // Godot's trails have v along them.
    bool is_streak = !ashfx_is_mesh() && ashfx_streak_seconds_() > 0.0;
    vec2 uv = is_streak ? ashfx_made_.uv.yx : ashfx_made_.uv;
    return AshfxStart_(particle.is_alive, ashfx_made_.model, ashfx_made_.position, uv, ashfx_made_.color,
        ashfx_instance_custom_(particle), ashfx_instance_id_(particle));
}

vec3 ashfx_start_normal_() { return ashfx_made_.normal; }

vec4 ashfx_unmoved_() { return ashfx_to_clip((ashfx_made_.model * vec4(ashfx_made_.position, 1.0)).xyz); }
