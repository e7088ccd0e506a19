// Several steps of a trail at once. In each, paint moves down a texel and may dry where it is at an
// edge. A texel's fate depends only on one row of the previous canvas, as far to each side as there
// are steps, so that stretch is kept in the bits of a word and all the steps are played on it.
//
// With TRAIL_BRUSHES, brushes paint after each step. Loops test at their end, which is faster on
// lavapipe and no more work for a GPU.
#include "ashfx.glsl"
#include "trail_packing.glsl"

// As in src/builtin/trail/batch.rs.
const int MOST_STEPS = 15;
const int MOST_DABS = 64;

// Places in the noise are in 2^-32 of its size, so that they wrap round by overflowing. That is exact
// at any time, and the same in every pipeline.
layout(push_constant) uniform TrailBatch {
    uvec2 half_texel;
    int count;
    float shrink;
    int width;
    // For each step, how far the noise shifts with half a row: (time mod 3600) / (2 * rows).
    uint drifts[MOST_STEPS];
#ifdef TRAIL_BRUSHES
    // Rows above this start dry.
    int first_row;
    // For each step, how many dabs it and those before it have.
    int dab_ends[MOST_STEPS];
    // The x, y and radius of each.
    float dabs[3 * MOST_DABS];
#endif
} batch;

ASHFX_TEXTURE(1, noise);

// The bit of this pixel's first texel, and those of all its texels. Higher bits are to the right.
const int OWN_BIT = MOST_STEPS - 1;
const uint FIRST = 1u << OWN_BIT;
const uint OWN = ALL_WET << OWN_BIT;

// The column of this pixel's first texel.
int own_column() { return PACKED * int(gl_FragCoord.x); }

// What was wet in the row where this pixel's paint started, some pixels to one side.
uint was_wet(int aside) { return bits_at(gl_FragCoord.xy + vec2(aside, -batch.count)); }

// That row is two bits too long for a word. Its ends only tell whether the word's own ends are edges in the
// first step. So it is read as two halves, each moved by a bit to make room for its end.
struct Row {
    uint left;
    uint right;
};

Row own_row() {
    uint own = was_wet(0);
    return Row(own << OWN_BIT + 1, own << OWN_BIT - 1);
}

uint left_of_row(int distance) { return was_wet(-distance) << OWN_BIT + 1 >> PACKED * distance; }
uint right_of_row(int distance) { return was_wet(distance) << OWN_BIT - 1 << PACKED * distance; }
uint word_of(Row row) { return row.left >> 1 | row.right << 1; }

uint bits_from(int bit) { return bit > 31 ? 0u : ~0u << max(bit, 0); }

// The bits of the columns from `first` up to `end`.
uint span(int first, int end) {
    return bits_from(first - own_column() + OWN_BIT) & ~bits_from(end - own_column() + OWN_BIT);
}

bool dries(ivec2 texel, uint drift) {
    uvec2 place = uvec2(2 * texel + 1) * batch.half_texel + uint(2 * texel.y - 1) * drift;
    return ashfx_repeated(noise, vec2(ivec2(place >> 8)) / 16777216.0).r < batch.shrink;
}

// The bits up to `distance` from this pixel's.
uint within(int distance) { return (FIRST << PACKED + distance) - (FIRST >> distance); }

// The edges that can still reach this pixel in the step `index`, as each moves in by at most a texel a step.
// The sides of the canvas, which is the bits of `inside`, are no edges.
uint edges_of(uint wet, Row row, uint inside, int index) {
    uint filled = wet | ~inside;
    uint flanked = (filled << 1 | row.left & 1u) & (filled >> 1 | row.right & 1u << 31);
    return wet & inside & ~flanked & within(batch.count - 1 - index);
}

// Bits past the canvas's side are stored wet, since they can be the end of a `Row`.
void store(uint wet, uint inside) {
    ashfx_color = vec4(float(int((wet | ~inside) >> OWN_BIT & ALL_WET)) / float(ALL_WET));
}

// Which of `edges`, one or more, dry in the step `index`. That step brings the paint to `row`.
uint dried(uint edges, int row, int index) {
    uint dry = 0u;
    do {
        uint edge = edges & -edges;
        if (dries(ivec2(own_column() + findLSB(edge) - OWN_BIT, row), batch.drifts[index])) dry |= edge;
        edges ^= edge;
    } while (edges != 0u);
    return dry;
}
