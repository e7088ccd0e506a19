#version 450
// A trail's steps away from its brushes. It is never drawn in rows that come from above the canvas.
#include "trail_steps.glsl"

void main() {
    // Nothing gets wet here, so only the unbroken runs of paint that touch this pixel matter.
    Row row = own_row();
    uint left_end = row.left & FIRST << 1;
    uint right_end = row.right & FIRST << PACKED - 1 >> 1;
    int distance = 0;
    do {
        distance++;
        row.left |= left_end != 0u ? left_of_row(distance) : 0u;
        row.right |= right_end != 0u ? right_of_row(distance) : 0u;
        left_end = row.left & left_end >> PACKED;
        right_end = row.right & right_end << PACKED;
    } while ((left_end | right_end) != 0u && PACKED * distance < batch.count);

    uint wet = word_of(row);
    uint inside = span(0, batch.width);
    uint edges = edges_of(wet, row, inside, 0);
    int index = 0;
    if (edges != 0u) do {
        wet ^= dried(edges, int(gl_FragCoord.y) - batch.count + index + 1, index);
        index++;
        bool is_settled = index == batch.count || (wet & OWN) == 0u;
        edges = is_settled ? 0u : edges_of(wet, row, inside, index);
    } while (edges != 0u);
    store(wet, inside);
}
