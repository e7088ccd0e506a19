// Several steps of a trail at once. In each, paint moves down a texel and may dry where it is at an
// edge. A texel's fate depends only on one row of the previous canvas, as far to each side as there
// are steps, so that stretch is kept in the bits of a word and all the steps are played on it.
//
// With TRAIL_BRUSHES, brushes paint after each step. Loops test at their end, which is faster on
// lavapipe and no more work for a GPU.
#include "ashfx.glsl"

// As in src/builtin/trail/batch.rs.
const int MOST_STEPS = 15;
const int MOST_DABS = 64;

// Places in the noise are in 2^-32 of its size, so that they wrap round by overflowing. That is exact
// at any time, and the same in every pipeline.
layout(push_constant) uniform TrailBatch {
    uvec2 half_texel;
    int count;
    float shrink;
    // For each step, how far the noise shifts with half a row: (time mod 3600) / (2 * rows).
    uint drifts[MOST_STEPS];
#ifdef TRAIL_BRUSHES
    // Rows above this start dry.
    int first_row;
    int width;
    // For each step, how many dabs it and those before it have.
    int dab_ends[MOST_STEPS];
    // The x, y and radius of each.
    float dabs[3 * MOST_DABS];
#endif
} batch;

ASHFX_TEXTURE(0, previous);
ASHFX_TEXTURE(1, noise);

// The bit of this texel. Higher bits are to its right.
const int OWN_BIT = MOST_STEPS;
const uint OWN = 1u << OWN_BIT;
const uint TO_THE_LEFT = OWN - 1u;
const uint TO_THE_RIGHT = ~(OWN | TO_THE_LEFT);

// `bit` if the texel was wet, else 0.
uint was_wet(vec2 texel, uint bit) {
    return textureLod(sampler2D(previous, ashfx_pixel_nearest_sampler), texel, 0.0).r > 0.5 ? bit : 0u;
}

bool dries(ivec2 texel, uint drift) {
    uvec2 place = uvec2(2 * texel + 1) * batch.half_texel + uint(2 * texel.y - 1) * drift;
    return ashfx_repeated(noise, vec2(ivec2(place >> 8)) / 16777216.0).r < batch.shrink;
}

uint edges_of(uint wet) { return wet & ~(wet << 1 & wet >> 1); }

// The bits up to `distance` from this texel's.
uint within(int distance) { return (2u * OWN << distance) - (OWN >> distance); }

// Which of `edges`, one or more, dry in the step `index`. That step brings this texel's bit to `texel`.
uint dried(uint edges, ivec2 texel, int index) {
    uint dry = 0u;
    do {
        uint edge = edges & -edges;
        if (dries(texel + ivec2(findLSB(edge) - OWN_BIT, 0), batch.drifts[index])) dry |= edge;
        edges ^= edge;
    } while (edges != 0u);
    return dry;
}
