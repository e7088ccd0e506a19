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

float ashfx_unfused_mix_(float from, float to, float share) {
    precise float mixed = from * (1.0 - share) + to * share;
    return mixed;
}

// The same for a cloak with `even_pace`.
float ashfx_dissolve_even_threshold(float progress, float edge_width) {
    // The values below which each sixteenth of the default noise lies.
    const float QUANTILES[17] = float[](
        0.071, 0.282, 0.318, 0.348, 0.388, 0.438, 0.479, 0.519, 0.557, 0.589, 0.619, 0.649, 0.677,
        0.703, 0.737, 0.798, 0.906);
    float place = 16.0 * clamp(progress, 0.0, 1.0);
    int index = min(int(place), 15);
    float even = ashfx_unfused_mix_(QUANTILES[index], QUANTILES[index + 1], place - float(index));
    float started = ashfx_unfused_mix_(-edge_width, even, min(4.0 * place, 1.0));
    return ashfx_unfused_mix_(1.001, started, min(4.0 * (16.0 - place), 1.0));
}

// The soft edge of a cloak with `edge_glow`, in place of `is_edge`: mix the surface towards its rgb
// by its alpha. That and `edge_color` are linear light.
vec4 ashfx_dissolve_glow(float noise, float threshold, float edge_width, vec3 edge_color, float edge_glow) {
    float beyond = clamp(noise, 0.0, 1.0) - threshold;
    // Some spills over what is gone, until nothing is left to glow.
    float width = beyond < 0.0 ? min(0.6 * edge_width, 1.0 - threshold) : edge_width;
    float heat = max(1.0 - abs(beyond) / max(width, 1e-9), 0.0);
    // A rounded peak hides the steps of an 8-bit noise.
    float rounded = heat * heat * (3.0 - 2.0 * heat);
    float cover = beyond < 0.0 ? rounded * rounded * rounded : rounded;
    float core = pow(max(rounded, 1e-3), 9.0);
    // It whitens as it passes its own colour, so it looks hot on a target that clips too.
    float white = 0.12 * max(edge_glow - 1.0, 0.0) * max(edge_color.r, max(edge_color.g, edge_color.b));
    return vec4(edge_color * mix(min(edge_glow, 0.7), edge_glow, core) + white * core * core, cover);
}

#endif
