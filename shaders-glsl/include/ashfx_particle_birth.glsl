// When and where a particle is born, and which way it sets out. ashfx_particle.glsl includes it.
#ifndef ASHFX_PARTICLE_BIRTH_GLSL
#define ASHFX_PARTICLE_BIRTH_GLSL

#include "ashfx_particle_emitter.glsl"

// `ShapeCode` in src/builtin/particles/region.rs.
const uint ASHFX_BOX_ = 0u, ASHFX_LINE_ = 1u, ASHFX_RING_ = 2u, ASHFX_SPHERE_ = 3u;
// `InFront` in src/builtin/particles/choices.rs.
const uint ASHFX_OLDEST_ = 1u, ASHFX_LAST_OF_BURST_ = 2u;

struct AshfxBirth_ {
    bool has_happened;
    uint id;
    // All its random numbers follow from this.
    uint key;
    float age;
    // The emitter's axes, origin and velocity at that time, and the length of its unit.
    mat3 axes;
    vec3 origin;
    vec3 emitter_velocity;
    float unit;
    // The rest is what the emitter's parameters were at that time.
    mat3x4 shape_place;
    uint shape;
    vec2 radial_powers;
    vec3 direction;
    float spread;
    float flatness;
    float density;
    // These three are the particle's own, within their ranges.
    float lifetime;
    float speed;
    float inherit_velocity;
};

// Of a `BirthSample` in src/builtin/particles/block.rs.
const uint ASHFX_SAMPLE_WORDS_ = 7u;

vec4 ashfx_sample_word_(uint number, uint word) {
    return uintBitsToFloat(ashfx_emitter_.lists[ASHFX_SAMPLE_WORDS_ * number + word]);
}

// Gives a birth the values that keyframes had at its time. It has that `place` in its burst.
void ashfx_take_keys_(inout AshfxBirth_ birth, bool is_burst, uint place) {
    uint older = 0u, newer = ashfx_emitter_.sample_count - 1u;
    while (newer - older > 1u) {
        uint middle = (older + newer) >> 1;
        if (ashfx_sample_word_(middle, 6u).w >= birth.age) older = middle;
        else newer = middle;
    }
    vec4 from = ashfx_sample_word_(older, 6u), to = ashfx_sample_word_(newer, 6u);
    float share = clamp((from.w - birth.age) / max(from.w - to.w, 1e-20), 0.0, 1.0);
    vec4 words[6];
    for (uint word = 0u; word < 6u; word++) {
        words[word] = ashfx_sample_word_(older, word);
        words[word] += (ashfx_sample_word_(newer, word) - words[word]) * share;
    }
    birth.shape_place = mat3x4(words[0], words[1], words[2]);
    birth.direction = ashfx_unit_(words[3].xyz);
    birth.spread = words[3].w;
    birth.radial_powers = words[4].xy;
    birth.shape = uint(words[4].z + 0.5);
    birth.flatness = words[4].w;
    birth.lifetime = words[5].x;
    birth.speed = words[5].y;
    birth.inherit_velocity = words[5].z;
    birth.density = words[5].w;

    // The births are those of the greatest rate and count, and are thinned evenly. No threshold is a
    // round number, which a slope could meet exactly and then miss by rounding.
    vec2 kept = from.xy + (to.xy - from.xy) * share;
    uint count = uint(kept.y + 0.501);
    float rank = float(int(bitfieldReverse(birth.id) >> 8)) * (0.99994 / 16777216.0) + 0.00003;
    if (is_burst ? place * count % uint(ashfx_emitter_.burst_count) >= count : rank >= kept.x) birth.density = 0.0;
}

void ashfx_take_values_(inout AshfxBirth_ birth, bool is_burst, uint place) {
    birth.shape_place = ashfx_emitter_.shape_place;
    birth.shape = ashfx_emitter_.shape;
    birth.radial_powers = vec2(ashfx_emitter_.inner_power, ashfx_emitter_.inverse_power);
    birth.direction = ashfx_emitter_.direction;
    birth.spread = ashfx_emitter_.spread;
    birth.flatness = ashfx_emitter_.flatness;
    birth.density = ashfx_emitter_.density;
    birth.lifetime = ashfx_emitter_.lifetime.low;
    birth.speed = ashfx_emitter_.speed.low;
    birth.inherit_velocity = ashfx_emitter_.inherit_velocity.low;
    if (ashfx_has_keys_) ashfx_take_keys_(birth, is_burst, place);
    birth.lifetime += ashfx_emitter_.lifetime.span * ashfx_random_(birth.key, ASHFX_FOR_LIFETIME_);
    birth.speed += ashfx_emitter_.speed.span * ashfx_random_(birth.key, ASHFX_FOR_SPEED_);
    birth.inherit_velocity += ashfx_emitter_.inherit_velocity.span * ashfx_random_(birth.key, ASHFX_FOR_INHERITING_);
}

mat3x4 ashfx_place_in_list_(uint first) {
    return mat3x4(uintBitsToFloat(ashfx_emitter_.lists[first]), uintBitsToFloat(ashfx_emitter_.lists[first + 1u]),
        uintBitsToFloat(ashfx_emitter_.lists[first + 2u]));
}

vec3 ashfx_origin_of_(mat3x4 place) { return vec3(place[0].w, place[1].w, place[2].w); }

AshfxBirth_ ashfx_birth_(uint index) {
    index = min(index, ashfx_emitter_.count - 1u);
    if (ashfx_emitter_.in_front == ASHFX_OLDEST_) index = ashfx_emitter_.count - 1u - index;
    AshfxRun_ run = ashfx_emitter_.runs[0];
    if (ashfx_is_full_) {
        uint number = 0u;
        for (uint earlier = 0u; earlier + 1u < ashfx_emitter_.run_count; earlier++) {
            if (index >= ashfx_emitter_.runs[earlier].end) number = earlier + 1u;
        }
        run = ashfx_emitter_.runs[number];
    }
    index -= run.end - run.burst.count - run.flow.count;

    // A flow is a burst of one in each of its gaps.
    bool is_burst = index < run.burst.count;
    uint slot = is_burst ? index : index - run.burst.count;
    if (ashfx_emitter_.in_front == ASHFX_LAST_OF_BURST_ && is_burst) {
        // What is left of the oldest burst goes to the end.
        slot += min(uint(ashfx_emitter_.burst_count - run.burst.first_place), run.burst.count);
        if (slot >= run.burst.count) slot -= run.burst.count;
    }
    float per_cycle = is_burst ? ashfx_emitter_.burst_count : 1.0;
    float period = is_burst ? ashfx_emitter_.period : ashfx_emitter_.flow_gap;
    float gap = is_burst ? ashfx_emitter_.burst_gap : ashfx_emitter_.flow_gap;
    float place = float(int(slot)) + (is_burst ? run.burst.first_place : 0.0);
    // A division may be a little off, so its result is mended.
    float cycle = floor(place / per_cycle);
    cycle += step(per_cycle, place - cycle * per_cycle) - step(place - cycle * per_cycle, -0.5);

    AshfxBirth_ birth;
    birth.id = slot + (is_burst ? run.burst.first_id : run.flow.first_id);
    birth.key = ashfx_scramble_(ashfx_scramble_(birth.id) ^ (is_burst ? ~run.key : run.key));
    float delay = place - cycle * per_cycle + ashfx_emitter_.jitter * ashfx_random_(birth.key, ASHFX_FOR_BIRTH_);
    birth.age = (is_burst ? run.burst.cycle_age : run.flow.cycle_age) - cycle * period - delay * gap;
    ashfx_take_values_(birth, is_burst, uint(place - cycle * per_cycle));
    birth.has_happened = birth.age >= run.least_age && ashfx_random_(birth.key, ASHFX_FOR_DENSITY_) < birth.density;
    birth.age = max(birth.age, 0.0);

    mat3x4 emitter = ashfx_emitter_.place;
    birth.emitter_velocity = vec3(0.0);
    birth.unit = ashfx_emitter_.unit;
    if (ashfx_is_full_) {
        if (run.path_step > 0.0) {
            float since = run.path_age - birth.age;
            // A burst on one of the path's samples must not fall to either side of it by rounding.
            float segment = clamp(floor(since / run.path_step + 0.001), 0.0, run.last_segment);
            float seconds = segment == run.last_segment ? run.last_path_step : run.path_step;
            uint first = run.path + 4u * uint(segment);
            mat3x4 from = ashfx_place_in_list_(first), change = ashfx_place_in_list_(first + 4u) - from;
            float share = clamp((since - segment * run.path_step) / seconds, 0.0, 1.0);
            // Where in the segment the emitter was teleported, or else 0.
            float jump = uintBitsToFloat(ashfx_emitter_.lists[first + 7u].x);
            share = jump > 0.0 ? step(jump, share) : share;
            emitter = from + change * share;
            birth.unit = mix(uintBitsToFloat(ashfx_emitter_.lists[first + 3u].y), uintBitsToFloat(ashfx_emitter_.lists[first + 7u].y), share);
            if (jump == 0.0) birth.emitter_velocity = ashfx_origin_of_(change) / seconds;
        }
    }
    mat3 axes = transpose(mat3(emitter));
    birth.axes = axes;
    birth.origin = ashfx_origin_of_(emitter);
    return birth;
}

// In the emitter's own space.
struct AshfxLaunch_ {
    vec3 point;
    vec3 direction;
    vec4 tint;
};

// A point of the shape, before that is sized and placed.
vec3 ashfx_point_in_shape_(AshfxBirth_ birth, vec3 random) {
    vec3 box = 2.0 * random - 1.0;
    if (birth.shape == ASHFX_BOX_) return box;
    if (birth.shape == ASHFX_LINE_) return box.xxx;
    float radius = pow(max(mix(birth.radial_powers.x, 1.0, random.x), 1e-30), birth.radial_powers.y);
    vec2 round_axis = radius * vec2(cos(3.14159265359 * box.y), sin(3.14159265359 * box.y));
    if (birth.shape == ASHFX_RING_) return vec3(round_axis, box.z);
    return vec3(round_axis * sqrt(max(1.0 - box.z * box.z, 0.0)), radius * box.z);
}

// A unit vector within the spread of the unit vector `ahead`.
vec3 ashfx_spread_about_(AshfxBirth_ birth, vec3 ahead, vec2 random) {
    vec2 signed = 2.0 * random - 1.0;
    float spread = birth.spread, roundness = 1.0 - birth.flatness;
    bool is_square = ashfx_emitter_.is_square != 0u, is_planar = ashfx_emitter_.depth == 0.0 && !is_square;
    vec2 first = ashfx_turn_(signed.x * (is_planar || is_square ? spread : 3.14159265359));
    if (is_planar) return vec3(ashfx_along_(ahead.xy, first), 0.0);

    vec2 second = ashfx_turn_(is_square ? signed.y * spread * roundness : spread);
    vec3 way;
    if (is_square) {
        float level = sign(second.x) * sqrt(abs(second.x));
        way = vec3(first.y * level, second.y, first.x * level);
    } else {
        float along = mix(1.0, second.x, random.y);
        way = vec3(first * vec2(1.0, roundness) * sqrt(max(1.0 - along * along, 0.0)), along);
    }
    vec3 side = dot(ahead.xz, ahead.xz) < 1e-8 ? vec3(0.0, 0.0, 1.0) : ashfx_unit_(vec3(ahead.z, 0.0, -ahead.x));
    return ashfx_unit_(mat3(side, cross(side, ahead), ahead) * way);
}

AshfxLaunch_ ashfx_launch_(AshfxBirth_ birth) {
    uint key = birth.key;
    vec3 random = vec3(ashfx_random_(key, ASHFX_FOR_SHAPE_), ashfx_random_(key, ASHFX_FOR_SHAPE_ + 1u),
        ashfx_random_(key, ASHFX_FOR_SHAPE_ + 2u));
    AshfxLaunch_ launch = AshfxLaunch_(ashfx_point_in_shape_(birth, random), birth.direction, vec4(1.0));
    if (ashfx_is_full_) {
        uint count = ashfx_emitter_.point_count;
        if (count != 0u) {
            uint number = min(uint(random.x * float(count)), count - 1u);
            uvec4 point = ashfx_emitter_.lists[ashfx_emitter_.points + number];
            launch.point = uintBitsToFloat(point.xyz);
            launch.tint = unpackUnorm4x8(point.w);
            if (ashfx_emitter_.point_directions != 0u) {
                uvec4 pair = ashfx_emitter_.lists[ashfx_emitter_.point_directions + (number >> 1)];
                uvec2 packed = (number & 1u) == 0u ? pair.xy : pair.zw;
                launch.direction = ashfx_unit_(vec3(unpackSnorm2x16(packed.x), unpackSnorm2x16(packed.y).x));
            }
        }
    }
    launch.point = vec4(launch.point, 1.0) * birth.shape_place;
    launch.direction = ashfx_spread_about_(birth, launch.direction,
        vec2(ashfx_random_(key, ASHFX_FOR_DIRECTION_), ashfx_random_(key, ASHFX_FOR_DIRECTION_ + 1u)));
    return launch;
}

#endif
