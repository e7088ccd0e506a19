// Where its forces have taken a particle. ashfx_particle.glsl includes it.
// src/builtin/particles/bounds.rs must allow for all that happens here.
#ifndef ASHFX_PARTICLE_MOTION_GLSL
#define ASHFX_PARTICLE_MOTION_GLSL

#include "ashfx_particle_birth.glsl"

const float ASHFX_STEPS_IN_LIFE_ = 24.0;

// In the draw's space. The offset is from where the emitter was at the particle's birth.
struct AshfxMotion_ {
    vec3 offset;
    vec3 velocity;
    // With the depth that a flat emitter does not show. Only stepped motion gives it.
    float speed;
};

// The emitter's axes at a birth, without the scale that the unit stands for.
mat3 ashfx_turn_of_(AshfxBirth_ birth) {
    mat3 axes = birth.axes;
    vec3 scales = ashfx_emitter_.axis_scales;
    if (ashfx_is_full_) {
        vec3 squares = vec3(dot(axes[0], axes[0]), dot(axes[1], axes[1]), dot(axes[2], axes[2]));
        if (ashfx_emitter_.inherits_scale != 0u) squares = vec3(max(max(squares.x, squares.y), squares.z));
        scales = inversesqrt(max(squares, 1e-30));
    }
    return mat3(axes[0] * scales.x, axes[1] * scales.y, axes[2] * scales.z);
}

// What drag leaves of a velocity after so many seconds, with the first and second integrals of that.
vec3 ashfx_drag_sums_(float drag, float seconds) {
    float x = drag * seconds;
    // The differences below would lose all their digits for a small x.
    float series = 0.5 - x * (1.0 / 6.0 - x * (1.0 / 24.0 - x * (1.0 / 120.0 - x / 720.0)));
    float left = exp(-x), first = x < 0.25 ? 1.0 - x * series : (1.0 - left) / x;
    return vec3(left, first * seconds, (x < 0.25 ? series : (1.0 - first) / x) * seconds * seconds);
}

// Gravity and drag, or else a steady change of speed along a straight line.
AshfxMotion_ ashfx_solved_motion_(AshfxBirth_ birth, vec3 offset, vec3 launched, vec3 inherited, float age, float lifetime) {
    vec3 dragged = ashfx_drag_sums_(ashfx_pick_(ashfx_emitter_.drag, birth.key, ASHFX_FOR_DRAG_), age);
    vec3 of_launch = dragged, of_gravity = dragged;
    vec3 gravity = ashfx_emitter_.gravity * birth.unit;
    if (ashfx_is_full_) {
        // These curves come with no drag.
        uint speed_row = ashfx_emitter_.speed.row, gravity_row = ashfx_emitter_.gravity_scale.row;
        if (speed_row != 0u) of_launch = ashfx_factor_sums_(speed_row, age, lifetime);
        if (gravity_row != 0u) of_gravity = ashfx_factor_sums_(gravity_row, age, lifetime);
        gravity *= ashfx_pick_(ashfx_emitter_.gravity_scale, birth.key, ASHFX_FOR_GRAVITY_);

        float gain = birth.unit * (ashfx_pick_(ashfx_emitter_.acceleration, birth.key, ASHFX_FOR_ACCELERATION_)
            - ashfx_pick_(ashfx_emitter_.damping, birth.key, ASHFX_FOR_DAMPING_));
        if (gain != 0.0) {
            vec3 way = ashfx_unit_(launched + inherited);
            float speed = length(launched + inherited);
            float seconds = gain < 0.0 ? min(age, speed / -gain) : age;
            return AshfxMotion_(offset + way * (speed + 0.5 * gain * seconds) * seconds, way * max(speed + gain * age, 0.0), 0.0);
        }
    }
    return AshfxMotion_(
        offset + launched * of_launch.y + inherited * dragged.y + gravity * of_gravity.z,
        launched * of_launch.x + inherited * dragged.x + gravity * of_gravity.y, 0.0);
}

// Eddies a unit wide that drift slowly, and repeat every 100 seconds. No axis's push depends on that
// axis, so particles do not gather anywhere.
vec3 ashfx_eddies_(vec3 point, float time) {
    vec3 turns = 0.5 * point.yzx + vec3(0.13, -0.17, 0.11) * time + vec3(0.1, 0.45, 0.8);
    vec3 finer = 0.83 * point.zxy + vec3(-0.23, 0.19, 0.29) * time + vec3(0.7, 0.2, 0.35);
    return sin(6.28318530718 * (fract(turns) - 0.5)) + sin(6.28318530718 * (fract(finer) - 0.5));
}

// The steps divide the whole life, and the last is cut short, so a particle follows one curve at any frame rate.
AshfxMotion_ ashfx_stepped_motion_(
    AshfxBirth_ birth, vec3 offset, vec3 outward, vec3 launched, vec3 inherited, float age, float lifetime) {
    uint key = birth.key;
    float unit = birth.unit;
    vec3 gravity = ashfx_emitter_.gravity * unit * ashfx_pick_(ashfx_emitter_.gravity_scale, key, ASHFX_FOR_GRAVITY_);
    float drag = ashfx_pick_(ashfx_emitter_.drag, key, ASHFX_FOR_DRAG_);
    float quadratic_drag = ashfx_pick_(ashfx_emitter_.quadratic_drag, key, ASHFX_FOR_QUADRATIC_DRAG_) / unit;
    float damping = unit * ashfx_pick_(ashfx_emitter_.damping, key, ASHFX_FOR_DAMPING_);
    float acceleration = unit * ashfx_pick_(ashfx_emitter_.acceleration, key, ASHFX_FOR_ACCELERATION_);
    float radial = unit * ashfx_pick_(ashfx_emitter_.radial_acceleration, key, ASHFX_FOR_RADIAL_);
    float tangential = unit * ashfx_pick_(ashfx_emitter_.tangential_acceleration, key, ASHFX_FOR_TANGENTIAL_);
    float orbit = ashfx_pick_(ashfx_emitter_.orbit, key, ASHFX_FOR_ORBIT_);
    float radial_speed = unit * ashfx_pick_(ashfx_emitter_.radial_speed, key, ASHFX_FOR_RADIAL_SPEED_);
    float limit = unit * ashfx_pick_(ashfx_emitter_.speed_limit, key, ASHFX_FOR_LIMIT_);
    float turbulence = unit * ashfx_pick_(ashfx_emitter_.turbulence, key, ASHFX_FOR_TURBULENCE_);
    vec3 orbit_axis = ashfx_pick_(ashfx_emitter_.orbit_axis, key, ASHFX_FOR_ORBIT_AXIS_);
    mat3 axes = ashfx_turn_of_(birth);

    vec3 velocity = launched + inherited, shown = velocity;
    // The share of the launch that drag and damping have left, for the curve of `speed` to act on.
    float launch_left = 1.0;
    float whole_step = lifetime / ASHFX_STEPS_IN_LIFE_;
    for (float taken = 0.0; taken < ASHFX_STEPS_IN_LIFE_ && taken * whole_step <= age; taken++) {
        float start = taken * whole_step, seconds = min(whole_step, age - start);
        float time = start + 0.5 * seconds, life = time / lifetime;
        vec3 middle = offset + 0.5 * seconds * shown;
        vec3 axis = ashfx_unit_(axes * (orbit_axis * ashfx_factors_(ashfx_emitter_.orbit_axis.rows, life)));
        vec3 tangent = cross(ashfx_emitter_.tangential_axis == vec3(0.0) ? axis : ashfx_emitter_.tangential_axis, middle);
        vec3 force = gravity * ashfx_factor_(ashfx_emitter_.gravity_scale.row, life)
            + ashfx_unit_(middle) * radial * ashfx_factor_(ashfx_emitter_.radial_acceleration.row, life)
            + ashfx_unit_(tangent) * tangential * ashfx_factor_(ashfx_emitter_.tangential_acceleration.row, life);
        if (turbulence != 0.0) {
            vec3 point = middle * axes * (ashfx_emitter_.inverse_turbulence_size / unit);
            vec3 push = axes * (ashfx_eddies_(point, ashfx_emitter_.clock - birth.age + time) * vec3(1.0, 1.0, ashfx_emitter_.depth));
            force += push * inversesqrt(max(dot(push, push), 1.0)) * turbulence * ashfx_factor_(ashfx_emitter_.turbulence.row, life);
        }

        // Quadratic drag acts as the plain drag of the speed halfway through the step.
        float resistance = max(quadratic_drag * ashfx_factor_(ashfx_emitter_.quadratic_drag.row, life), 0.0);
        float halfway = length(velocity + 0.5 * seconds * force) / (1.0 + 0.5 * seconds * resistance * length(velocity));
        vec3 dragged = ashfx_drag_sums_(max(drag * ashfx_factor_(ashfx_emitter_.drag.row, life), 0.0) + resistance * halfway, seconds);
        float gain = acceleration * ashfx_factor_(ashfx_emitter_.acceleration.row, life)
            - max(damping * ashfx_factor_(ashfx_emitter_.damping.row, life), 0.0);
        // About half of the gain comes before the force, and the rest after it.
        float early_gain = max(gain * dragged.z / max(dragged.y, 1e-20), -length(velocity));
        if (velocity == vec3(0.0)) early_gain = 0.0;
        vec3 early = velocity + ashfx_unit_(velocity) * early_gain, next = early * dragged.x + force * dragged.y;
        float next_speed = length(next) + gain * dragged.y - early_gain * dragged.x;
        float speed = length(velocity * dragged.x + force * dragged.y);
        vec3 travel = early * dragged.y + force * dragged.z;
        if (next_speed < 0.0) {
            // It comes to rest within this step.
            travel = velocity * (0.5 * dragged.y * length(velocity) / (length(velocity) - next_speed));
        }
        velocity = ashfx_unit_(next) * max(next_speed, 0.0);
        float boost = ashfx_factor_(ashfx_emitter_.speed.row, life) - 1.0;
        travel += launched * (boost * launch_left * dragged.y);
        launch_left *= dragged.x * clamp(next_speed / max(speed, 1e-20), 0.0, 1.0);

        // An orbit and a radial speed carry a particle, and add nothing to its momentum.
        float turning = axis == vec3(0.0) ? 0.0 : orbit * ashfx_factor_(ashfx_emitter_.orbit.row, life);
        vec2 half_turn = ashfx_turn_(0.5 * turning * seconds);
        vec3 moved = ashfx_turned_(ashfx_turned_(offset, axis, half_turn) + travel, axis, half_turn);
        float radius = length(moved);
        if (radius > 1e-6 * unit) outward = moved / radius;
        float leaving = radial_speed * ashfx_factor_(ashfx_emitter_.radial_speed.row, life);
        bool has_arrived = leaving * seconds < -radius;
        moved += outward * (has_arrived ? -radius : leaving * seconds);
        shown = velocity + launched * (boost * launch_left) + cross(axis, moved) * turning + outward * (has_arrived ? 0.0 : leaving);

        float fastest = max(limit * ashfx_factor_(ashfx_emitter_.speed_limit.row, life), 0.0);
        offset = mix(offset, moved, min(fastest * seconds / max(distance(moved, offset), 1e-20), 1.0));
        shown = ashfx_unit_(shown) * min(length(shown), fastest);
    }
    return AshfxMotion_(offset, shown, length(shown));
}

AshfxMotion_ ashfx_motion_(AshfxBirth_ birth, AshfxLaunch_ launch, float age, float lifetime) {
    // A flat emitter's square spread has depth, which is not shown. Only damping and the like need it until the end.
    if (!ashfx_is_full_) launch.direction.z *= ashfx_emitter_.depth;
    vec3 offset = birth.axes * launch.point, way = birth.axes * launch.direction;
    vec3 launched = way * birth.speed, inherited = vec3(0.0);
    if (ashfx_is_full_) {
        inherited = birth.emitter_velocity * birth.inherit_velocity;
    }
    AshfxMotion_ motion;
    if (ashfx_is_stepped_) {
        motion = ashfx_stepped_motion_(birth, offset, ashfx_unit_(way), launched, inherited, age, lifetime);
    } else {
        motion = ashfx_solved_motion_(birth, offset, launched, inherited, age, lifetime);
    }
    if (ashfx_is_full_) {
        if (ashfx_emitter_.depth == 0.0 && ashfx_emitter_.is_square != 0u) {
            vec3 away = ashfx_unit_(birth.axes[2]);
            motion.offset -= away * dot(away, motion.offset);
            motion.velocity -= away * dot(away, motion.velocity);
        }
    }
    return motion;
}

#endif
