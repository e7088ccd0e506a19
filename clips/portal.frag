#version 450
// A tunnel of clouds that wind inwards, inside a ragged, burning rim.
#include "ashfx.glsl"

#pragma ashfx blend over
#pragma ashfx param color color default 0.63 0.24 1 1
#pragma ashfx param heat default 0 range 0 1 // At 1 the rim's fire fills it.
#pragma ashfx param rim color default 1 0.35 0.82 1
layout(push_constant) uniform Portal {
    vec4 color;
    vec4 rim;
    float heat;
} portal;

ASHFX_TEXTURE(0, clouds);

// The opening's share of the quad. The rest is for the rim's wisps.
const float RADIUS = 0.76;
const float TURN = 6.2831853;

void main() {
    vec2 point = (2.0 * ashfx_uv - 1.0) / RADIUS;
    float radius = max(length(point), 1e-3);
    // Both repeat where the clouds do, so there is no seam.
    float depth = log(radius), around = atan(point.y, point.x + 1e-6) / TURN + 0.42 * depth;
    float arms = ashfx_repeated(clouds, vec2(2.0 * around - ashfx_phase(0.5), 0.3 * depth + ashfx_phase(0.2))).r;
    float wisps = ashfx_repeated(clouds, vec2(3.0 * around - ashfx_phase(1.0), 0.9 * depth - ashfx_phase(0.3))).r;

    float past_rim = radius - 1.0 + 0.1 * (wisps - 0.5) + 0.05 * (arms - 0.5);
    float inside = 1.0 - smoothstep(-0.02, 0.02, past_rim);
    float lit = (0.7 * arms + 0.45 * arms * wisps) * smoothstep(0.05, 1.0, radius);
    float far_end = exp(-30.0 * radius * radius) * (0.6 + 0.8 * arms);
    lit = 1.7 * lit * lit + 0.25 * lit + far_end;
    vec3 color = portal.color.rgb * (0.07 + min(lit, 1.1)) + 0.6 * smoothstep(0.7, 1.7, lit);

    // Outside, the fire lies on dark smoke, so that it shows on a bright picture.
    float fade = 1.0 - smoothstep(1.0, 1.0 / RADIUS, radius);
    float smoke = smoothstep(0.0, 0.7, fade * (0.25 + wisps) - 0.1) * fade;
    float fire = fade * (0.5 + 1.4 * wisps) * exp(-abs(past_rim) * (past_rim < 0.0 ? 11.0 : 16.0));
    fire += inside * portal.heat * (0.2 + 2.2 * arms * arms + 2.0 * far_end);
    color = mix(0.45 * portal.color.rgb, color, inside);
    color = mix(color, portal.rim.rgb, min(1.3 * fire, 1.0)) + smoothstep(0.65, 1.4, fire);
    ashfx_color = vec4(ashfx_from_encoded(color), min(inside + 0.8 * smoke + fire, 1.0) * portal.color.a);
}
