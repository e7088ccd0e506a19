#version 450
// A particle that is born hot and cools into smoke. The emitter's numbers make it a billow of flame, a spark,
// a glowing chunk or a glare, so a whole explosion takes one shader's pipelines.
#include "ashfx_particle_fragment.glsl"

// Added light would vanish on a bright scene.
#pragma ashfx blend over
#pragma ashfx param fire color default 1 0.42 0.08
#pragma ashfx param heat default 1.5 range 0 3 // At birth. Above 1 it turns white.
#pragma ashfx param smoke color default 0.29 0.27 0.31
#pragma ashfx param soot default 0 range 0 1 // How opaque it is when cold.
#pragma ashfx param cold_at default 1 range 0.01 4 // The share of its life at which the fire is out.
#pragma ashfx param ragged default 0 range 0 1 // How far `billows` shapes it.
#pragma ashfx param erosion default 0 range 0 1 // How much of it is eaten away by its death.
#pragma ashfx param blur default 0.5 range 0.01 1 // The width of its edge.
layout(push_constant) uniform Fire {
    vec3 fire;
    float heat;
    vec3 smoke;
    float soot;
    float cold_at;
    float ragged;
    float erosion;
    float blur;
} puff;
ASHFX_TEXTURE(0, billows);

float brightest(vec3 color) { return max(color.r, max(color.g, color.b)); }

void main() {
    vec4 random = ashfx_particle_random(), tint = ashfx_particle_color();
    vec2 offset = ashfx_particle_offset();
    float life = ashfx_particle_life();

    // Each has its own patch of the noise, which rolls upwards. A second tap finds the slopes that face the sky.
    vec2 place = random.xy + offset * (0.18 + 0.07 * random.z) + vec2(0.0, 0.12 * life);
    float height = ashfx_repeated(billows, place).r;
    float slope = height - ashfx_repeated(billows, place - vec2(0.012, 0.025)).r;

    // A billow fills as much of its quad as it can, since clear pixels cost as much as any.
    float dome = max(1.0 - dot(offset, offset), 0.0);
    float body = mix(dome * dome, dome - (1.0 - height) * (0.7 + 0.1 * dome), puff.ragged);
    float cover = smoothstep(0.0, puff.blur, body - puff.erosion * life * life);

    // It cools from the outside in, and through red.
    float cooled = life / puff.cold_at * (0.8 + 0.4 * random.w);
    float heat = puff.heat * max(0.3 + 0.7 * body + puff.ragged * (0.16 - 0.7 * slope) - cooled, 0.0);
    vec3 flame = mix(puff.fire * puff.fire, puff.fire, min(heat, 1.0)) * min(2.0 * heat, 1.0 + heat);
    flame += 0.6 * max(heat - 0.8, 0.0) * brightest(puff.fire);

    float sky = max(0.55 + 0.55 * height + 1.5 * slope - 0.3 * offset.y, 0.2);
    float glow = brightest(flame), soot = puff.soot * max(1.0 - glow, 0.0);
    cover *= tint.a;
    vec3 light = (flame + puff.smoke * (sky * soot)) * tint.rgb * cover;
    // Bright flame is more opaque. A target that stops at white would otherwise turn its thin edge grey.
    float alpha = min((glow + soot) * cover, 1.0);
    ashfx_color = vec4(ashfx_from_encoded(light / max(alpha, 1e-4)), alpha);
}
