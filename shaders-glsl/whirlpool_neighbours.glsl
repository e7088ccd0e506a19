// Tells the water of earlier planes from what else the depth buffer holds.

// The height of the vertex at a column and a row, as whirlpool.vert has it but by the table.
float node_height(Surface plane, vec2 node) {
    vec2 ground = plane.near_corner + node / plane.cells * (plane.far_corner - plane.near_corner);
    float funnel = max(1.0 - length(ground - plane.center) * plane.inverse_radius, 0.0);
    return plane.level - plane.depth * funnel * funnel + swell_at(ground + plane.wave_scroll).x / 8.0;
}

// Whether `point` is within `slack` of the triangles of a plane, or of their continuation.
bool lies_on(Surface plane, vec3 point, float slack, bool is_endless) {
    vec2 cell_size = (plane.far_corner - plane.near_corner) / plane.cells;
    vec2 place = (point.xz - plane.near_corner) / cell_size;
    vec2 cell = floor(place);
    if (!is_endless) {
        if (distance(point.xz, clamp(point.xz, plane.near_corner, plane.far_corner)) > slack) return false;
        cell = clamp(cell, 0.0, plane.cells - 1.0);
    }
    vec2 within = place - cell;
    // The triangle's right angle is at one of the two corners that the cell's cut leaves alone.
    float corner = within.x + within.y > 1.0 ? 1.0 : 0.0;
    float base = node_height(plane, cell + corner);
    vec2 rise = vec2(
        node_height(plane, cell + vec2(1.0 - corner, corner)),
        node_height(plane, cell + vec2(corner, 1.0 - corner))) - base;
    float height = base + dot(rise, (within - corner) * (1.0 - 2.0 * corner));
    // The table's noise is within 1/510.
    return abs(point.y - height) <= 0.004 + slack * length(vec3(rise / cell_size, 1.0));
}

vec3 local_point(vec2 pixel, float depth) {
    vec4 point = pool.to_local * vec4(2.0 * pixel * ashfx_view.inverse_size - 1.0, depth, 1.0);
    return point.xyz / point.w;
}

// Whether the depth buffer holds an earlier plane of water at `pixel`.
bool is_water(vec2 pixel) {
    pixel = floor(clamp(pixel, vec2(0.0), ashfx_size() - 0.5)) + 0.5;
    float depth = ashfx_nearness_(pixel) * ashfx_view.nearness_sign;
    vec3 point = local_point(pixel, depth);
    // It may be the depth of any sample of the pixel, and rounded. A value of 16 bits gives itself away.
    float rounding = abs(fract(depth * 65535.0 + 0.5) - 0.5) < 0.01 ? 1.0 / 65535.0 : 3e-7;
    float slack = distance(point, local_point(pixel + 0.6, depth))
        + distance(point, local_point(pixel, depth + rounding * ashfx_view.nearness_sign));

    // One more trip, for the plane's own surface, stands for the neighbours that are not listed.
    for (uint i = 0u; i < min(pool.neighbour_count, MOST_NEIGHBOURS + 1u); i++) {
        bool is_own = i == MOST_NEIGHBOURS;
        Surface plane = Surface(pool.near_corner, pool.far_corner, pool.center, pool.level, pool.depth,
            pool.inverse_radius, pool.wave_scroll, pool.cells, 0.0);
        vec2 middle = 0.5 * (pool.near_corner + pool.far_corner);
        vec3 there = point + vec3(middle.x, pool.level, middle.y);
        float scale = 1.0;
        if (!is_own) {
            plane = pool.neighbours[i].surface;
            there = vec4(point, 1.0) * pool.neighbours[i].from_local;
            scale = length(pool.neighbours[i].from_local[1].xyz);
        }
        if (lies_on(plane, there, slack * scale, is_own)) return true;
    }
    return false;
}
