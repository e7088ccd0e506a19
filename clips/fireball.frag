#version 450
// A heap of balls that swell, rise, cool and fray.
#include "ashfx.glsl"
#include "random.glsl"

#pragma ashfx blend over
#pragma ashfx param age default 0.2 range 0 1 // From the bang to the last wisp.
#pragma ashfx param fire color default 1 0.42 0.08
#pragma ashfx param smoke color default 0.29 0.27 0.31
#pragma ashfx param seed range 0 100
layout(push_constant) uniform Fireball {
    vec3 fire;
    float age;
    vec3 smoke;
    float seed;
} ball;

// Noise with round tops and sharp creases, from 0 to about 1.
float billows(vec2 q) {
    float sum = 0.0;
    for (float weight = 0.55; weight > 0.1; weight *= 0.5) {
        sum += weight * abs(2.0 * ashfx_noise(q) - 1.0);
        q = mat2(1.7, 1.1, -1.1, 1.7) * q + 19.0;
    }
    return sum;
}

void main() {
    float age = ball.age;
    float swell = 0.12 + 0.68 * (1.0 - exp(-16.0 * age)) + 0.2 * age;
    vec2 p = (2.0 * ashfx_uv - 1.0 + vec2(0.0, 0.2 * age * age)) / swell;
    float rough = billows(5.5 * p + vec2(ball.seed, 2.5 * age));

    // The ball that is nearest to the eye here, and how far inside any ball this is.
    float top = -1.0, inside = -1.0;
    vec3 normal = vec3(0.0);
    for (float i = 0.0; i < 30.0; i++) {
        float spread = sqrt((i + 0.5) / 30.0), chance = random(i, ball.seed);
        float angle = 2.4 * i + ball.seed;
        vec2 offset = p - spread * (0.44 + 0.1 * chance) * vec2(cos(angle), 0.85 * sin(angle));
        float radius = 0.22 - 0.12 * spread + 0.06 * chance + 0.12 * rough;
        float height = sqrt(max(radius * radius - dot(offset, offset), 0.0));
        float z = height + 0.28 * (1.0 - spread);
        inside = max(inside, radius - length(offset));
        if (height > 0.0 && z > top) {
            top = z;
            normal = vec3(offset, height) / radius;
        }
    }

    // It cools from the outside in. The core passes white, for a bloom to find.
    float heat = 0.4 * normal.z + 1.1 * max(top, 0.0) + 0.55 * rough + 0.48 - 2.5 * pow(age, 0.8);
    float light = 0.5 + 0.5 * dot(normal, vec3(-0.35, -0.75, 0.55));
    vec3 color = ball.smoke * (0.35 + 0.95 * light * light + 0.5 * rough);
    color = mix(color, 0.75 * ball.fire * ball.fire, smoothstep(-0.1, 0.2, heat));
    color = mix(color, ball.fire, smoothstep(0.15, 0.45, heat));
    color = mix(color, 1.0 - exp(-3.4 * ball.fire), smoothstep(0.4, 0.75, heat));
    color = mix(color, 1.1 * sqrt(sqrt(ball.fire)) + 0.2, smoothstep(0.7, 1.15, heat));

    float late = smoothstep(0.35, 1.0, age);
    float body = inside - late * (0.3 - 0.3 * rough);
    float alpha = smoothstep(0.0, 0.012 + 0.16 * late, body) * (1.0 - late * late);

    // While it burns, it lights the air round it.
    float halo = 0.7 * (1.0 - smoothstep(0.3, 1.0, length(p))) * (1.0 - smoothstep(0.1, 0.45, age));
    float both = mix(halo, 1.0, alpha);
    ashfx_color = vec4(ashfx_from_encoded(mix(ball.fire, color, alpha / max(both, 1e-4))), both);
}
