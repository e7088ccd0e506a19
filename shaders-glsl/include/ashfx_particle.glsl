// An emitter's particles, for a vertex stage. Each is worked out from its index alone. See docs/particle-shaders.md.
#ifndef ASHFX_PARTICLE_GLSL
#define ASHFX_PARTICLE_GLSL

#include "ashfx_particle_motion.glsl"

// Its lengths are in the draw's own space, as `ashfx_to_clip` takes them.
struct AshfxParticle {
    // If not, it is unborn or dead, and must not be drawn.
    bool is_alive;
    // Its number among the births of its burst or its rate.
    uint id;
    // In seconds of the emitter's clock.
    float age;
    float lifetime;
    // The share of its life that has passed, from 0 to 1.
    float life;
    vec3 position;
    vec3 velocity;
    // Its width, height and depth.
    vec3 size;
    // In radians, with its spin.
    float angle;
    // Its picture's right, down and away, with its angle and without its size.
    mat3 basis;
    // What `stretch` adds to its length.
    vec3 stretch;
    // sRGB-encoded, with straight alpha.
    vec4 color;
    // Its place in the flipbook, from 0 at the first frame. It has a fraction, and is not wrapped.
    float frame;
    // From 0 to 1, and the same all its life.
    vec4 random;
};

// `Orient` in src/builtin/particles/choices.rs.
const uint ASHFX_TO_CAMERA_ = 0u, ASHFX_TO_VELOCITY_ = 1u, ASHFX_IN_PLANE_ = 2u, ASHFX_ON_GROUND_ = 3u,
    ASHFX_UPRIGHT_ = 4u, ASHFX_HEADING_ = 5u, ASHFX_TUMBLING_ = 6u, ASHFX_FIXED_ = 7u;

// Sets its basis, and keeps its stretch in the plane of a picture that faces the camera.
void ashfx_orient_(inout AshfxParticle particle, AshfxBirth_ birth, vec3 launch_direction) {
    uint orient = ashfx_emitter_.orient;
    mat3 axes = ashfx_turn_of_(birth);
    bool has_own_plane = ashfx_emitter_.y_down > 0.0;
    vec3 right = has_own_plane ? ashfx_emitter_.right : ashfx_right();
    vec3 down = has_own_plane ? ashfx_emitter_.down : ashfx_down();
    // One that has stopped points the way that it set out.
    vec3 heading = dot(particle.velocity, particle.velocity) > 1e-12 ? particle.velocity : axes * launch_direction;
    if (orient == ASHFX_TO_VELOCITY_) {
        vec3 away = has_own_plane ? cross(right, down) : -ashfx_towards_eye(particle.position);
        vec3 across = cross(away, heading);
        if (dot(across, across) > 1e-20) {
            right = ashfx_unit_(across);
            down = cross(away, right);
        }
    }
    if (orient <= ASHFX_TO_VELOCITY_) {
        particle.stretch = right * dot(right, particle.stretch) + down * dot(down, particle.stretch);
    } else {
        right = axes[0];
        down = orient == ASHFX_ON_GROUND_ ? axes[2] : axes[1] * ashfx_emitter_.y_down;
    }

    vec2 turn = ashfx_turn_(particle.angle);
    if (ashfx_is_full_) {
        if (orient >= ASHFX_UPRIGHT_) {
            vec3 axis = -ashfx_unit_(down);
            if (orient == ASHFX_HEADING_) {
                axis = ashfx_unit_(heading);
                vec3 across = cross(ashfx_unit_(cross(right, down)), axis);
                right = ashfx_unit_(dot(across, across) > 1e-8 ? across : right);
                down = -axis;
            } else if (orient == ASHFX_TUMBLING_) {
                float z = 2.0 * ashfx_random_(birth.key, ASHFX_FOR_TUMBLING_) - 1.0;
                vec2 round_z = ashfx_turn_(6.28318530718 * ashfx_random_(birth.key, ASHFX_FOR_TUMBLING_ + 1u));
                axis = ashfx_unit_(axes * vec3(round_z * sqrt(1.0 - z * z), z));
            }
            if (orient == ASHFX_FIXED_) turn = vec2(1.0, 0.0);
            right = ashfx_turned_(right, axis, turn);
            down = ashfx_turned_(down, axis, turn);
            turn = vec2(1.0, 0.0);
        }
    }
    particle.basis = mat3(right * turn.x + down * turn.y, down * turn.x - right * turn.y, cross(right, down));
}

// Turns a colour about grey, and keeps its luma.
vec3 ashfx_turn_hue_(vec3 color, float angle) {
    const vec3 LUMA = vec3(0.299, 0.587, 0.114);
    vec3 turned = ashfx_turned_(color, vec3(0.57735026919), ashfx_turn_(angle));
    return turned + dot(color - turned, LUMA);
}

vec4 ashfx_particle_color_(uint key, float life, vec4 tint) {
    float random = ashfx_random_(key, ASHFX_FOR_COLOR_);
    vec4 color = (ashfx_emitter_.color_low + ashfx_emitter_.color_span * random) * tint;
    if (ashfx_emitter_.gradient_row != 0u) color *= ashfx_gradient(ashfx_emitter_.gradient_row, life);
    if (ashfx_is_full_) {
        if (ashfx_emitter_.palette_row != 0u) color *= ashfx_gradient(ashfx_emitter_.palette_row, random);
        color.rgb = ashfx_turn_hue_(color.rgb, ashfx_value_(ashfx_emitter_.hue, key, ASHFX_FOR_HUE_, life));
    }
    color.rgb *= ashfx_value_(ashfx_emitter_.brightness, key, ASHFX_FOR_BRIGHTNESS_, life);
    color.a *= ashfx_value_(ashfx_emitter_.alpha, key, ASHFX_FOR_ALPHA_, life);
    // A half float holds no more once it is decoded.
    return clamp(color, vec4(0.0), vec4(100.0, 100.0, 100.0, 1.0));
}

// Its motion is that of `seconds_ago`, and the rest is that of `look_ago`.
AshfxParticle ashfx_particle_(uint index, float seconds_ago, float look_ago) {
    AshfxBirth_ birth = ashfx_birth_(index);
    uint key = birth.key;
    AshfxParticle particle;
    particle.id = birth.id;
    float lifetime = birth.lifetime;
    particle.is_alive = birth.has_happened && birth.age < lifetime;
    particle.lifetime = lifetime = max(lifetime, 1e-6);
    float age = particle.age = clamp(birth.age - max(look_ago, 0.0), 0.0, lifetime);
    float life = particle.life = age / lifetime;

    AshfxLaunch_ launch = ashfx_launch_(birth);
    AshfxMotion_ motion = ashfx_motion_(birth, launch, clamp(birth.age - max(seconds_ago, 0.0), 0.0, lifetime), lifetime);
    // An uneven scale comes last, since forces and turns would not be the same within it.
    mat3 squash = transpose(mat3(ashfx_emitter_.squash));
    if (ashfx_is_full_) motion.offset = squash * motion.offset;
    particle.position = birth.origin + motion.offset;
    particle.velocity = motion.velocity;

    float width = birth.unit * ashfx_pick_(ashfx_emitter_.size, key, ASHFX_FOR_SIZE_);
    if (ashfx_emitter_.size.row != 0u) width *= ashfx_curve(ashfx_emitter_.size.row, life);
    particle.size = width * ashfx_emitter_.proportions_low;
    if (ashfx_is_full_) {
        particle.size += width * ashfx_emitter_.proportions_span * ashfx_random_(key, ASHFX_FOR_PROPORTIONS_);
        particle.size *= ashfx_factors_(ashfx_emitter_.proportions_rows, life);
    }
    if (ashfx_is_stepped_) {
        float pace = min(motion.speed * ashfx_emitter_.inverse_full_speed / birth.unit, 1.0);
        particle.size *= ashfx_pick_(ashfx_emitter_.scale_by_speed, key, ASHFX_FOR_SCALE_BY_SPEED_)
            * ashfx_factors_(ashfx_emitter_.scale_by_speed.rows, pace);
    }
    particle.stretch = motion.velocity * max(ashfx_value_(ashfx_emitter_.stretch, key, ASHFX_FOR_STRETCH_, life), 0.0);
    particle.angle = ashfx_value_(ashfx_emitter_.angle, key, ASHFX_FOR_ANGLE_, life)
        + ashfx_pick_(ashfx_emitter_.spin, key, ASHFX_FOR_SPIN_) * ashfx_factor_sums_(ashfx_emitter_.spin.row, age, lifetime).y;
    ashfx_orient_(particle, birth, launch.direction);
    if (ashfx_is_full_) {
        particle.velocity = squash * particle.velocity;
        particle.stretch = squash * particle.stretch;
        particle.basis = squash * particle.basis;
    }

    particle.color = ashfx_particle_color_(key, life, launch.tint);
    particle.frame = 0.0;
    if (ashfx_is_full_) {
        particle.frame = ashfx_value_(ashfx_emitter_.frame, key, ASHFX_FOR_FRAME_, life)
            + ashfx_pick_(ashfx_emitter_.frame_rate, key, ASHFX_FOR_FRAME_RATE_)
                * ashfx_factor_sums_(ashfx_emitter_.frame_rate.row, age, lifetime).y
            + ashfx_value_(ashfx_emitter_.cycles, key, ASHFX_FOR_CYCLES_, life) * life * ashfx_emitter_.frame_count;
    }
    particle.random = vec4(ashfx_random_(key, ASHFX_FOR_USERS_), ashfx_random_(key, ASHFX_FOR_USERS_ + 1u),
        ashfx_random_(key, ASHFX_FOR_USERS_ + 2u), ashfx_random_(key, ASHFX_FOR_USERS_ + 3u));
    return particle;
}

// The draw's particle of that index as it was so many seconds ago, or else at its birth. `is_alive` is
// always that of the present.
AshfxParticle ashfx_particle(uint index, float seconds_ago) { return ashfx_particle_(index, seconds_ago, seconds_ago); }

// The same, as it is now.
AshfxParticle ashfx_particle(uint index) { return ashfx_particle(index, 0.0); }

// Its picture's right, down and away, each as long as that side, with its stretch.
mat3 ashfx_particle_axes(AshfxParticle particle) {
    vec3 shares = ashfx_unit_(particle.stretch) * particle.basis;
    shares = mix(shares, -shares, lessThan(particle.size, vec3(0.0)));
    // One that has shrunk to nothing leaves no line.
    shares *= float(particle.size.x != 0.0);
    return mat3(particle.basis[0] * particle.size.x, particle.basis[1] * particle.size.y,
        particle.basis[2] * particle.size.z) + outerProduct(particle.stretch, shares);
}

// Where a corner of its picture is, from (0,0) at the top left to (1,1).
vec3 ashfx_particle_corner(AshfxParticle particle, vec2 corner) {
    return particle.position + ashfx_particle_axes(particle) * vec3(corner - ashfx_emitter_.pivot, 0.0);
}

// The texture coordinate of that corner, in its frame of the flipbook.
vec2 ashfx_particle_uv(AshfxParticle particle, vec2 corner) {
    if (!ashfx_is_full_) return corner;
    float count = ashfx_emitter_.frame_count, frame = floor(particle.frame);
    if (ashfx_emitter_.frame_loop != 0u) frame -= count * floor((frame + 0.5) / count);
    frame = ashfx_emitter_.first_frame + clamp(frame, 0.0, count - 1.0);
    float row = floor((frame + 0.5) / ashfx_emitter_.grid.x);
    return (vec2(frame - row * ashfx_emitter_.grid.x, row) + corner) / ashfx_emitter_.grid;
}

#endif
