// The interface of a vertex stage for particles, be they quads, meshes or streaks. See docs/particle-shaders.md.
#ifndef ASHFX_PARTICLE_VERTEX_GLSL
#define ASHFX_PARTICLE_VERTEX_GLSL

#include "ashfx_mesh_vertex.glsl"
#include "ashfx_particle.glsl"

struct AshfxParticleVertex {
    AshfxParticle particle;
    // From the particle's space to the draw's. Its axes are the particle's right, up and front, times
    // its size. On a strip it stands at this vertex's joint, with x towards the tail.
    mat4 model;
    // In the particle's space, where a quad is 1 across and faces +z.
    vec3 position;
    vec3 normal;
    // From (0,0) to (1,1) across a quad, or from a streak's head to its tail, or a mesh's own.
    vec2 uv;
    // sRGB-encoded, with straight alpha.
    vec4 color;
};

// `look` is from `numbers_of` in src/builtin/particles/look.rs.
mat4 ashfx_mesh_model_() {
    return transpose(mat4(ashfx_emitter_.look[0], ashfx_emitter_.look[1], ashfx_emitter_.look[2], vec4(0.0, 0.0, 0.0, 1.0)));
}
float ashfx_streak_seconds_() { return ashfx_emitter_.look[3].x; }
float ashfx_shading_() { return ashfx_emitter_.look[3].w; }

float ashfx_streak_width_(float random, float along) {
    vec4 low_high_taper = ashfx_emitter_.look[0];
    return mix(low_high_taper.x, low_high_taper.y, random) * (1.0 - low_high_taper.z * along)
        * ashfx_curve(uint(ashfx_emitter_.look[3].y), along);
}

vec4 ashfx_streak_color_(float random, float along) {
    uint gradient_row = uint(ashfx_emitter_.look[3].z), palette_row = uint(ashfx_emitter_.look[0].w);
    return mix(ashfx_emitter_.look[1], ashfx_emitter_.look[2], random)
        * ashfx_gradient(gradient_row, along) * ashfx_gradient(palette_row, random);
}

// The axes of a streak where its particle was `then`. They lie across the line of sight.
mat3 ashfx_streak_axes_(AshfxParticle then) {
    vec3 front = ashfx_towards_eye(then.position);
    vec3 across = cross(then.velocity, front);
    across = dot(across, across) > 1e-20 ? normalize(across) : -ashfx_down();
    return mat3(cross(across, front), across, front);
}

AshfxParticleVertex ashfx_particle_vertex() {
    vec2 corner = ashfx_corner();
    AshfxParticle now = ashfx_particle(ashfx_piece());
    mat4 model = ashfx_mesh_model_();
    vec3 in_mesh = (model * vec4(ashfx_position, 1.0)).xyz;
    // A young particle's whole strip spans the way that it has come, but a mesh unfolds from its head.
    float seconds = ashfx_streak_seconds_();
    float ago = ashfx_is_mesh() ? seconds * clamp(0.5 - in_mesh.y, 0.0, 1.0) : corner.x * min(seconds, now.age);
    // None of the motion comes from `now`, so that the compiler drops it.
    AshfxParticle then = ashfx_particle_(ashfx_piece(), ago, ashfx_is_mesh() ? ago : 0.0);
    AshfxParticle particle = AshfxParticle(now.is_alive, now.id, now.age, now.lifetime, now.life, then.position,
        then.velocity, then.size, now.angle, then.basis, then.stretch, then.color, now.frame, now.random);

    vec3 origin = particle.position;
    AshfxParticleVertex vertex;
    vertex.particle = particle;
    vertex.position = vec3((corner - ashfx_emitter_.pivot) * vec2(1.0, -1.0), 0.0);
    vertex.normal = vec3(0.0, 0.0, 1.0);
    vertex.uv = corner;
    vertex.color = particle.color;
    mat3 axes = ashfx_particle_axes(particle);
    axes = mat3(axes[0], -axes[1], -axes[2]);
    if (ashfx_is_mesh()) {
        vertex.position = in_mesh;
        // On a streak, the vertex's height has been spent on the way back.
        if (seconds > 0.0) origin -= axes[1] * clamp(in_mesh.y, -0.5, 0.5);
        vertex.normal = ashfx_transform_normal(mat3(model), ashfx_normal);
        vertex.uv = ashfx_vertex_uv;
    } else if (seconds > 0.0) {
        axes = ashfx_streak_axes_(then) * particle.size.x;
        vertex.position = vec3(0.0, (0.5 - corner.y) * ashfx_streak_width_(particle.random.x, corner.x), 0.0);
        vertex.color *= ashfx_streak_color_(particle.random.y, corner.x);
    }
    vertex.model = mat4(axes);
    vertex.model[3] = vec4(origin, 1.0);
    return vertex;
}

// A stage that passes on values of its own leaves these out, and has every location from 1.
#ifndef ASHFX_OWN_PARTICLE_VARYINGS_
#define ASHFX_PARTICLE_VARYING_ out
#include "ashfx_particle_varyings.glsl"

// Writes `gl_Position`, and all that ashfx_particle_fragment.glsl takes in. `clip` is the vertex in clip space.
void ashfx_write_particle(AshfxParticleVertex vertex, vec4 clip) {
    AshfxParticle particle = vertex.particle;
    ashfx_uv = vertex.uv;
    ashfx_particle_color_in_ = vertex.color;
    ashfx_particle_point_ = (vertex.model * vec4(vertex.position, 1.0)).xyz;
    ashfx_particle_normal_ = ashfx_transform_normal(mat3(vertex.model), vertex.normal);
    ashfx_particle_to_eye_ = ashfx_towards_eye(ashfx_particle_point_);
    ashfx_particle_frame_ = vec4(ashfx_particle_uv(particle, vec2(0.0)), ashfx_particle_uv(particle, vec2(1.0)));
    ashfx_particle_random_ = particle.random;
    float look = ashfx_is_mesh() ? ASHFX_MESH_ : ashfx_streak_seconds_() > 0.0 ? ASHFX_STREAK_ : ASHFX_QUAD_;
    ashfx_particle_state_ = vec4(particle.age, particle.life, particle.frame, look);
    if (ashfx_is_mesh()) {
        // It is lit from above the camera's left shoulder.
        vec3 to_light = 0.6 * ashfx_particle_to_eye_ - 0.4 * ashfx_right() - 0.7 * ashfx_down();
        float lit = clamp(0.55 + 0.55 * dot(ashfx_particle_normal_, to_light), 0.0, 1.0);
        ashfx_particle_color_in_.rgb *= mix(1.0, lit, ashfx_shading_());
    }
    gl_Position = particle.is_alive ? clip : ASHFX_NOWHERE;
}

// The same, where its model and its position put it.
void ashfx_write_particle(AshfxParticleVertex vertex) {
    ashfx_write_particle(vertex, ashfx_to_clip((vertex.model * vec4(vertex.position, 1.0)).xyz));
}
#endif

#endif
