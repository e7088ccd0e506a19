// Noise as a pure function, with no bindings.
#ifndef ASHFX_NOISE_GLSL
#define ASHFX_NOISE_GLSL

float ashfx_lattice_(uint h) {
    h = (h ^ (h >> 15)) * 739982445u;
    h = (h ^ (h >> 12)) * 695872825u;
    return float(int(h >> 8));
}

// The lattice round a cell, column by column, from 0 to 2^24.
vec4 ashfx_noise_corners_(ivec2 cell) {
    const uvec2 stride = uvec2(747796405u, 1597334677u);
    uvec2 low = uvec2(cell & 255) * stride;
    uvec2 high = uvec2((cell + 1) & 255) * stride;
    return vec4(ashfx_lattice_(low.x + low.y), ashfx_lattice_(low.x + high.y),
        ashfx_lattice_(high.x + low.y), ashfx_lattice_(high.x + high.y));
}

// Value noise from 0 to 1, with one lattice value per unit. It repeats every 256 units.
float ashfx_noise(vec2 q) {
    vec2 cell = floor(q);
    vec2 weight = q - cell;
    weight = weight * weight * (3.0 - 2.0 * weight);
    vec4 corners = ashfx_noise_corners_(ivec2(cell));
    vec2 rows = corners.xy + (corners.zw - corners.xy) * weight.x;
    return (rows.x + (rows.y - rows.x) * weight.y) / 16777216.0;
}

#endif
