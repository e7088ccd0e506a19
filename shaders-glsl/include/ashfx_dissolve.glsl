// The cloak's dissolve, for any shader of the host's: it has no bindings, inputs or constants.
// See "A cloak on your own material" in docs/effects.md.
#ifndef ASHFX_DISSOLVE_GLSL
#define ASHFX_DISSOLVE_GLSL

// What has become of one point of a surface. Where neither holds, it is intact.
struct AshfxDissolve {
    // The material discards it, and a cloak with `refraction_only` draws it.
    bool is_gone;
    // It is still there, and glows.
    bool is_edge;
};

// `noise` is the red of the cloak's `dissolve_noise` at `uv * noise_scale`: bilinear, repeated, and
// from level 0.
AshfxDissolve ashfx_dissolve(float noise, float threshold, float edge_width) {
    float n = clamp(noise, 0.0, 1.0);
    return AshfxDissolve(n < threshold, n >= threshold && n < threshold + edge_width);
}

// From `progress`: at 0 the edge is still below every noise value, and at 1 all are below this.
float ashfx_dissolve_threshold(float progress, float edge_width) {
    // Unfused, it rounds as `Cloak::dissolve` does.
    precise float threshold = progress * 1.001 - (1.0 - progress) * edge_width;
    return threshold;
}

#endif
