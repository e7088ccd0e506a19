#version 450
// A trail's steps where its brushes have a part in them.
#define TRAIL_BRUSHES
#include "trail_steps.glsl"

// The bits of the texels from `first` to `last`, which count from this one.
uint span(float first, float last) {
    uvec2 bits = uvec2(ivec2(clamp(vec2(first, last + 1.0) + OWN_BIT, 0.0, 31.0)));
    return ~0u << bits.x & ~(~0u << bits.y);
}

// The texels in the row of `pixel` whose centres a dab covers.
uint dabbed(vec2 pixel, int dab) {
    float radius = batch.dabs[3 * dab + 2];
    float down = pixel.y - batch.dabs[3 * dab + 1];
    if (abs(down) > radius) return 0u;
    float center = batch.dabs[3 * dab];
    float room = (radius - down) * (radius + down);
    // The root is not exact, so it only finds the texels at the chord's ends. Each is then tested.
    vec2 ends = floor(center + vec2(-1.0, 1.0) * sqrt(room));
    vec2 across = ends + 0.5 - center;
    ends += vec2(1.0, -1.0) * vec2(greaterThan(across * across, vec2(room))) - floor(pixel.x);
    return span(ends.x, ends.y);
}

void main() {
    vec2 pixel = gl_FragCoord.xy - vec2(0.0, batch.count);
    uint wet = 0u;
    if (gl_FragCoord.y > batch.first_row) {
        wet = was_wet(pixel, OWN);
        int distance = 0;
        do {
            distance++;
            wet |= was_wet(pixel - vec2(distance, 0.0), OWN >> distance);
            wet |= was_wet(pixel + vec2(distance, 0.0), OWN << distance);
        } while (distance < batch.count);
    }

    // The canvas's sides are no edges.
    uint inside = span(-floor(pixel.x), batch.width - ceil(pixel.x));
    int dab = 0;
    int index = 0;
    do {
        pixel.y += 1.0;
        uint edges = edges_of(wet | ~inside) & inside & within(batch.count - 1 - index);
        if (edges != 0u) wet ^= dried(edges, ivec2(pixel), index);
        int end = batch.dab_ends[index];
        if (dab < end) do {
            uint painted = dabbed(pixel, dab);
            if (pixel.y > 0.0) wet |= painted;
        } while (++dab < end);
    } while (++index < batch.count);
    ashfx_color = vec4((wet & OWN) != 0u);
}
