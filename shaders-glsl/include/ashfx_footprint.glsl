// The texels that a pixel of a sprite covers, and the taps that average them. ashfx.glsl includes it.
//
// A mip level is as coarse along one axis as along the other, and its texels ignore a sheet's cells.
// So the level is chosen for the footprint's short axis, or finer where its texels would straddle the
// cell's edges, and a grid of taps covers the rest.
#ifndef ASHFX_FOOTPRINT_GLSL
#define ASHFX_FOOTPRINT_GLSL

// There are at most 2^6 taps along the long axis, and 2^3 along the short one.
const vec2 ASHFX_MOST_DOUBLINGS_ = vec2(6.0, 3.0);
// More than any texture has.
const int ASHFX_MOST_LEVELS_ = 32;
// A footprint that is only this little too long, in doublings, gets no more taps.
const float ASHFX_SLACK_ = 0.03;

// Each pair has the long axis first.
struct AshfxFootprint_ {
    // In the texels of level 0: its middle, and the way from one tap to the next.
    vec2 center;
    mat2 steps;
    // It may have a fraction.
    float level;
    // The taps along each axis are 2 to this power.
    ivec2 doublings;
    // The taps are a mix of two boxes, as mip levels are. This is the share of the one that spans
    // them all; the other spans the inner half.
    vec2 wide_share;
};

bool ashfx_has_cell_() { return ashfx_draw.cell.z >= 0.0; }

// The level for a footprint that would like `wanted`, in a cell.
float ashfx_level_in_cell_(float wanted, vec2 size) {
    vec4 cell = ashfx_draw.cell;
    // Up to this level, the cell is made of whole texels.
    ivec2 edges = ivec2(cell.xy) | ivec2(cell.zw) | ivec2(size);
    float aligned = cell == floor(cell) ? float(findLSB(edges.x | edges.y)) : 0.0;
    // A coarser level may have no texel that is wholly inside.
    float coarsest = floor(log2(max(min(cell.z, cell.w), 2.0)) + 0.001) - 1.0;
    if ((ivec2(size) & ((1 << int(coarsest)) - 1)) != ivec2(0)) coarsest -= 1.0;
    float finest = ceil(wanted - ASHFX_SLACK_) - ASHFX_MOST_DOUBLINGS_.y;
    return min(wanted, max(aligned, min(finest, coarsest)));
}

// `uv` is a place in the cell, or in the whole of a texture that has no cell.
AshfxFootprint_ ashfx_footprint_(vec2 uv, vec2 size, int levels, bool has_cell) {
    uv = mix(uv, 1.0 - uv, ashfx_draw.flips);
    vec4 part = has_cell ? ashfx_draw.cell : vec4(0.0, 0.0, size);
    vec2 across = dFdx(uv) * part.zw;
    vec2 down = dFdy(uv) * part.zw;

    // The pixel is an ellipse in the texture. Its axes are the eigenvectors of this symmetric matrix.
    vec2 diagonal = across * across + down * down;
    float skew = across.x * across.y + down.x * down.y;
    vec2 center = part.xy + uv * part.zw;
    // Most art is not shrunk, and needs none of the rest.
    if (max(diagonal.x, diagonal.y) + abs(skew) <= 1.001) {
        return AshfxFootprint_(center, mat2(0.0), 0.0, ivec2(0), vec2(1.0));
    }
    float difference = 0.5 * (diagonal.x - diagonal.y);
    // One that is nearly upright or round is upright, so that its taps line up with the texels.
    if (abs(skew) < 0.002 * (diagonal.x + diagonal.y)) skew = 0.0;
    float spread = length(vec2(difference, skew));
    float leaning = abs(difference) + spread + 1e-9;
    vec2 long_axis = normalize(difference >= 0.0 ? vec2(leaning, skew) : vec2(skew, leaning));
    float long_squared = 0.5 * (diagonal.x + diagonal.y) + spread;
    float area = across.x * down.y - across.y * down.x;
    // The level that each axis would take alone.
    vec2 wanted = 0.5 * log2(max(vec2(long_squared, area * area / max(long_squared, 1e-9)), 1.0));

    float level = min(max(wanted.y, wanted.x - ASHFX_MOST_DOUBLINGS_.x), float(levels - 1));
    if (has_cell) level = ashfx_level_in_cell_(level, size);
    vec2 beyond = max(wanted - level, 0.0);
    // The clamp is on integers, so that a NaN cannot make the loop long.
    ivec2 doublings = clamp(ivec2(ceil(beyond - ASHFX_SLACK_)), ivec2(0), ivec2(ASHFX_MOST_DOUBLINGS_));
    // Taps are a texel of the level apart, or further where they run out. A pair parts gradually.
    vec2 spacing = exp2(max(beyond - vec2(doublings), 0.0));
    spacing = exp2(level) * mix(spacing, exp2(beyond) - 1.0, equal(doublings, ivec2(1)));
    mat2 steps = mat2(spacing.x * long_axis, spacing.y * vec2(-long_axis.y, long_axis.x));
    vec2 wide_share = mix(min(beyond - vec2(doublings) + 1.0, 1.0), vec2(1.0), lessThan(doublings, ivec2(2)));
    return AshfxFootprint_(center, steps, level, doublings, wide_share);
}

// A level with a fraction takes each tap twice.
int ashfx_tap_count_(AshfxFootprint_ footprint) {
    return (fract(footprint.level) > 0.0 ? 2 : 1) << (footprint.doublings.x + footprint.doublings.y);
}

// One bilinear sample.
struct AshfxTap_ {
    vec2 uv;
    float level;
    vec2 level_size;
    // Those of a footprint add up to 1.
    float weight;
};

// Keeps a tap to the texels of its level that lie wholly inside the cell.
vec2 ashfx_in_cell_(vec2 uv, vec2 size, int level, vec2 level_size) {
    vec2 scale = level_size / size;
    // Where an odd size was halved, a texel takes in up to one more on each side.
    vec2 inset = 0.5 + vec2(notEqual(ivec2(level_size) << level, ivec2(size)));
    vec2 first = ceil(ashfx_draw.cell.xy * scale - 0.001) + inset;
    vec2 last = floor((ashfx_draw.cell.xy + ashfx_draw.cell.zw) * scale + 0.001) - inset;
    return clamp(uv * level_size, min(first, last), last) / level_size;
}

AshfxTap_ ashfx_tap_(AshfxFootprint_ footprint, int index, vec2 size) {
    if (footprint.level == 0.0 && footprint.doublings == ivec2(0)) {
        vec2 uv = footprint.center / size;
        return AshfxTap_(ashfx_has_cell_() ? ashfx_in_cell_(uv, size, 0, size) : uv, 0.0, size, 1.0);
    }
    // The bits of the index are its place along each axis, and then whether it is on the coarser level.
    ivec2 counts = ivec2(1) << footprint.doublings;
    ivec2 place = ivec2(index, index >> footprint.doublings.x) & (counts - 1);
    int coarser = index >> (footprint.doublings.x + footprint.doublings.y);

    vec2 from_middle = vec2(place) - 0.5 * vec2(counts - 1);
    vec2 is_inner = step(abs(from_middle), 0.25 * vec2(counts));
    vec2 weights = mix(2.0 * is_inner, vec2(1.0), footprint.wide_share) / vec2(counts);
    float level_weight = coarser == 1 ? fract(footprint.level) : 1.0 - fract(footprint.level);

    int level = int(footprint.level) + coarser;
    vec2 level_size = vec2(max(ivec2(size) >> level, 1));
    vec2 uv = (footprint.center + footprint.steps * from_middle) / size;
    if (ashfx_has_cell_()) uv = ashfx_in_cell_(uv, size, level, level_size);
    return AshfxTap_(uv, float(level), level_size, weights.x * weights.y * level_weight);
}

// Gives `mean`. The analysis of reads knows it by name, and takes it to be within the bounds of `tap`.
vec4 ashfx_mean_of_taps_(vec4 mean, vec4 tap) { return mean; }

#endif
