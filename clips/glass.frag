#version 450
// A rounded pane with a bevel that bends the blur, a lit rim and a shadow.
#include "ashfx.glsl"

#pragma ashfx blend over
#pragma ashfx param tint color default 0.87 0.92 1 0.2
#pragma ashfx param corner default 32 range 0 100 // The corners' radius, in pixels.
#pragma ashfx param opacity default 1 range 0 1
layout(push_constant) uniform Glass {
    vec4 tint;
    float corner;
    float opacity;
} glass;

const float MARGIN = 30.0, BEVEL = 22.0;

// How far a point is outside the pane. It is negative inside.
float outside(vec2 p, vec2 half_size) {
    float corner = min(glass.corner, min(half_size.x, half_size.y));
    vec2 q = abs(p) - half_size + corner;
    return length(max(q, 0.0)) + min(max(q.x, q.y), 0.0) - corner;
}

void main() {
    vec2 size = ashfx_quad_size() / ashfx_scale();
    vec2 p = (ashfx_uv - 0.5) * size, half_size = 0.5 * size - MARGIN;
    float edge = outside(p, half_size);
    vec2 slope = vec2(outside(p + vec2(1, 0), half_size), outside(p + vec2(0, 1), half_size)) - edge;

    // The clamp lets the library see how far this reads.
    float bevel = smoothstep(-BEVEL, 0.0, edge);
    vec2 bend = ashfx_offset_to_pixels(-BEVEL * clamp(slope * bevel * bevel, -1.0, 1.0));
    vec3 color = ashfx_to_encoded(ashfx_straight(ashfx_screen_blurred(ashfx_pixel() + bend)).rgb);
    color = mix(color, glass.tint.rgb, glass.tint.a);

    // The light is at the top left. A fine grain hides the blur's bands.
    float facing = dot(slope, vec2(-0.6, -0.8));
    float rim = smoothstep(-1.0 - 1.5 / ashfx_scale(), -0.5, edge) * (0.2 + 0.55 * facing * facing);
    color += 0.07 * (1.0 - ashfx_uv.x - ashfx_uv.y + bevel * facing);
    color += 0.02 * (ashfx_noise(floor(p)) - 0.5);
    color = mix(max(color, 0.0), vec3(1.0), rim);

    float pane = clamp(0.5 - edge * ashfx_scale(), 0.0, 1.0);
    float shadow = 0.35 * (1.0 - smoothstep(-18.0, 22.0, outside(p - vec2(0.0, 8.0), half_size)));
    float alpha = mix(shadow, 1.0, pane);
    ashfx_color = vec4(ashfx_from_encoded(color * pane / max(alpha, 1e-4)), alpha * glass.opacity);
}
