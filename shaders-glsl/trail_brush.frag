#version 450
// A trail's steps where its brushes have a part in them.
#define TRAIL_BRUSHES
#include "trail_steps.glsl"

// The texels in the row at `y` whose centres a dab covers.
uint dabbed(float y, int dab) {
    float radius = batch.dabs[3 * dab + 2];
    float down = y - batch.dabs[3 * dab + 1];
    if (abs(down) > radius) return 0u;
    float center = batch.dabs[3 * dab];
    float room = (radius - down) * (radius + down);
    // The root is not exact, so it only finds the texels at the chord's ends. Each is then tested.
    vec2 ends = floor(center + vec2(-1.0, 1.0) * sqrt(room));
    vec2 across = ends + 0.5 - center;
    ends += vec2(1.0, -1.0) * vec2(greaterThan(across * across, vec2(room)));
    ivec2 columns = ivec2(clamp(ends + vec2(0.0, 1.0), 0.0, float(batch.width)));
    return span(columns.x, columns.y);
}

void main() {
    Row row = Row(0u, 0u);
    if (gl_FragCoord.y > batch.first_row) {
        row = own_row();
        int distance = 0;
        do {
            distance++;
            row.left |= left_of_row(distance);
            row.right |= right_of_row(distance);
        } while (PACKED * distance < batch.count);
    }

    uint wet = word_of(row);
    uint inside = span(0, batch.width);
    float y = gl_FragCoord.y - batch.count;
    int dab = 0;
    int index = 0;
    do {
        y += 1.0;
        uint edges = edges_of(wet, row, inside, index);
        if (edges != 0u) wet ^= dried(edges, int(y), index);
        int end = batch.dab_ends[index];
        if (dab < end) do {
            uint painted = dabbed(y, dab);
            if (y > 0.0) wet |= painted;
        } while (++dab < end);
    } while (++index < batch.count);
    store(wet, inside);
}
