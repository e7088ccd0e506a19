#version 450
// A trail's steps away from its brushes. It is never drawn in rows that come from above the canvas.
#include "trail_steps.glsl"

void main() {
    vec2 start = gl_FragCoord.xy - vec2(0.0, batch.count);
    // Nothing gets wet here, so only the unbroken run of paint round this texel matters.
    uint wet = was_wet(start, OWN);
    uint ends = wet;
    int distance = 0;
    do {
        distance++;
        ends = was_wet(start - vec2(distance, 0.0), ends >> 1 & TO_THE_LEFT)
            | was_wet(start + vec2(distance, 0.0), ends << 1 & TO_THE_RIGHT);
        wet |= ends;
    } while (ends != 0u && distance < batch.count);

    // An edge moves in by at most one texel a step, so one that is further off cannot arrive.
    uint edges = edges_of(wet) & within(batch.count - 1);
    int index = 0;
    if (edges != 0u) do {
        wet ^= dried(edges, ivec2(start) + ivec2(0, index + 1), index);
        index++;
        bool is_settled = index == batch.count || (wet & OWN) == 0u;
        edges = is_settled ? 0u : edges_of(wet) & within(batch.count - 1 - index);
    } while (edges != 0u);
    ashfx_color = vec4((wet & OWN) != 0u);
}
