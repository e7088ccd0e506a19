// What an emitter tells its vertex stage. ashfx_particle.glsl includes it, and all of it is the
// library's own. src/builtin/particles/block.rs explains each member.
#ifndef ASHFX_PARTICLE_EMITTER_GLSL
#define ASHFX_PARTICLE_EMITTER_GLSL

#include "ashfx_curves.glsl"
#include "ashfx_generated.glsl"

struct AshfxVaried_ {
    float low;
    float span;
    uint row;
    uint unused;
};

struct AshfxVariedVector_ {
    vec3 low;
    vec3 span;
    uvec3 rows;
};

struct AshfxStream_ {
    uint count;
    uint first_id;
    float first_place;
    float cycle_age;
};

struct AshfxRun_ {
    AshfxStream_ burst;
    AshfxStream_ flow;
    uint end;
    uint key;
    float least_age;
    uint path;
    float path_age;
    float path_step;
    float last_path_step;
    float last_segment;
};

ASHFX_GENERATED_DATA AshfxEmitter {
    vec4 look[4];
    // An affine map is three rows.
    mat3x4 place;
    mat3x4 shape_place;
    mat3x4 squash;
    vec3 axis_scales;
    float unit;
    AshfxVariedVector_ orbit_axis, scale_by_speed;
    float inverse_full_speed;
    uint inherits_scale;
    uint sample_count;
    uint unused;
    vec3 direction;
    float spread;
    vec3 gravity;
    float flatness;
    vec3 tangential_axis;
    float depth;
    vec3 right;
    float y_down;
    vec3 down;
    float clock;
    vec4 color_low;
    vec4 color_span;
    vec3 proportions_low;
    float inverse_turbulence_size;
    vec3 proportions_span;
    float density;
    uvec3 proportions_rows;
    uint gradient_row;
    vec2 grid;
    vec2 pivot;
    float first_frame;
    float frame_count;
    uint frame_loop;
    uint palette_row;
    uint shape;
    float inner_power;
    float inverse_power;
    uint is_square;
    uint orient;
    uint in_front;
    uint count;
    uint run_count;
    float burst_count;
    float period;
    float burst_gap;
    float flow_gap;
    float jitter;
    uint point_count;
    uint points;
    uint point_directions;
    AshfxVaried_ lifetime, speed, inherit_velocity, gravity_scale, drag, quadratic_drag, damping, acceleration;
    AshfxVaried_ radial_acceleration, tangential_acceleration, orbit, radial_speed, speed_limit, turbulence;
    AshfxVaried_ size, angle, spin, stretch, alpha, brightness, hue, frame, frame_rate, cycles;
    AshfxRun_ runs[16];
    // The samples of keyframes, the points, and the runs' paths.
    uvec4 lists[865];
} ashfx_emitter_;

// `Tier` in src/builtin/particles/tier.rs. A software driver pays for a branch that it does not take.
const bool ashfx_is_full_ = ashfx_variant % 5u >= 1u;
const bool ashfx_is_stepped_ = ashfx_variant % 5u >= 3u;
const bool ashfx_has_keys_ = ashfx_variant % 5u / 2u == 1u;

// Each of a particle's random numbers has a place of its own, so one does not depend on which others are used.
const uint ASHFX_FOR_BIRTH_ = 0u, ASHFX_FOR_DENSITY_ = 1u, ASHFX_FOR_LIFETIME_ = 2u, ASHFX_FOR_SHAPE_ = 3u,
    ASHFX_FOR_DIRECTION_ = 6u, ASHFX_FOR_SPEED_ = 8u, ASHFX_FOR_INHERITING_ = 9u, ASHFX_FOR_GRAVITY_ = 10u,
    ASHFX_FOR_DRAG_ = 11u, ASHFX_FOR_DAMPING_ = 12u, ASHFX_FOR_ACCELERATION_ = 13u, ASHFX_FOR_RADIAL_ = 14u,
    ASHFX_FOR_TANGENTIAL_ = 15u, ASHFX_FOR_ORBIT_ = 16u, ASHFX_FOR_RADIAL_SPEED_ = 17u, ASHFX_FOR_LIMIT_ = 18u,
    ASHFX_FOR_TURBULENCE_ = 19u, ASHFX_FOR_SIZE_ = 20u, ASHFX_FOR_PROPORTIONS_ = 21u, ASHFX_FOR_ANGLE_ = 22u,
    ASHFX_FOR_SPIN_ = 23u, ASHFX_FOR_STRETCH_ = 24u, ASHFX_FOR_COLOR_ = 25u, ASHFX_FOR_ALPHA_ = 26u,
    ASHFX_FOR_BRIGHTNESS_ = 27u, ASHFX_FOR_HUE_ = 28u, ASHFX_FOR_FRAME_ = 29u, ASHFX_FOR_FRAME_RATE_ = 30u,
    ASHFX_FOR_CYCLES_ = 31u, ASHFX_FOR_TUMBLING_ = 32u, ASHFX_FOR_USERS_ = 34u, ASHFX_FOR_QUADRATIC_DRAG_ = 38u,
    ASHFX_FOR_ORBIT_AXIS_ = 39u, ASHFX_FOR_SCALE_BY_SPEED_ = 40u;

uint ashfx_scramble_(uint bits) {
    bits = (bits ^ (bits >> 16)) * 739982445u;
    bits = (bits ^ (bits >> 15)) * 695872825u;
    return bits ^ (bits >> 15);
}

// From 0 up to 1.
float ashfx_random_(uint key, uint purpose) {
    return float(int(ashfx_scramble_(key + purpose * 2654435769u) >> 8)) * (1.0 / 16777216.0);
}

// A particle's own value within a range, before its curve.
float ashfx_pick_(AshfxVaried_ varied, uint key, uint purpose) {
    return varied.low + varied.span * ashfx_random_(key, purpose);
}

// The factor of a curve that the plain variant never has.
float ashfx_factor_(uint row, float life) {
    if (ashfx_is_full_) {
        if (row != 0u) return ashfx_curve(row, life);
    }
    return 1.0;
}

float ashfx_value_(AshfxVaried_ varied, uint key, uint purpose, float life) {
    return ashfx_pick_(varied, key, purpose) * ashfx_factor_(varied.row, life);
}

vec3 ashfx_pick_(AshfxVariedVector_ varied, uint key, uint purpose) {
    return varied.low + varied.span * ashfx_random_(key, purpose);
}

vec3 ashfx_factors_(uvec3 rows, float place) {
    return vec3(ashfx_factor_(rows.x, place), ashfx_factor_(rows.y, place), ashfx_factor_(rows.z, place));
}

// The same factor, with its first and second integrals over the age.
vec3 ashfx_factor_sums_(uint row, float age, float lifetime) {
    if (ashfx_is_full_) {
        if (row != 0u) return ashfx_curve_integrals(row, age / lifetime) * vec3(1.0, lifetime, lifetime * lifetime);
    }
    return vec3(1.0, age, 0.5 * age * age);
}

// The cosine and the sine of any angle. Vulkan promises nothing of them beyond half a turn either way.
vec2 ashfx_turn_(float angle) {
    angle -= 6.28318530718 * floor(angle * 0.159154943092 + 0.5);
    return vec2(cos(angle), sin(angle));
}

// Zero stays zero.
vec3 ashfx_unit_(vec3 v) { return v * inversesqrt(max(dot(v, v), 1e-30)); }

// `v` turned about a unit axis, by the angle of `ashfx_turn_`.
vec3 ashfx_turned_(vec3 v, vec3 axis, vec2 turn) {
    return v * turn.x + cross(axis, v) * turn.y + axis * (dot(axis, v) * (1.0 - turn.x));
}

#endif
