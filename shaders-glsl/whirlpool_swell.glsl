// The waves of `ashfx_whirlpool_waves` with their slope, for both of the whirlpool's stages.
// The stage first defines `noise_corners(cell)`: the lattice round a cell, column by column.

// The noise of `q / 2^octave` in x, and in yz its rise for a unit of that.
vec3 sloped_noise(vec2 q, int octave) {
    vec4 corners = noise_corners((ivec2(floor(q)) >> octave) & 255);
    vec2 within = fract(q / float(1 << octave));
    vec2 weight = ease(within);
    vec2 across = corners.zw - corners.xy;
    vec2 rows = corners.xy + across * weight.x;
    vec2 rise = vec2(across.x + (across.y - across.x) * weight.y, rows.y - rows.x);
    return vec3(rows.x + rise.y * weight.y, 6.0 * rise * (within - within * within));
}

// The height in x, in eighths of a unit, and in yz its rise for a unit of x and of z.
// `q` is a place on the ground plus the scroll.
vec3 swell_at(vec2 q) {
    return sloped_noise(q, 0) + vec3(2.0, 1.0, 1.0) * sloped_noise(q, 1) + vec3(4.0, 1.0, 1.0) * sloped_noise(q, 2);
}
