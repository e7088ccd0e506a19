// The manga's finer drawing, for manga.frag: smooth tones, pen strokes, outlines and halftone.

// An encoded colour as the ink sees it.
vec3 exposed(vec3 encoded) { return max(encoded * manga.exposure_gain, 0.0); }

vec3 exposed_at(vec2 pixel) { return exposed(ashfx_to_encoded(ashfx_straight(ashfx_screen(pixel)).rgb)); }

// The tone before it is rounded down, or kept between ink and paper.
float raw_tone(vec3 color) { return contrasted(color) * manga.posterize_steps; }

// The tone's mean over a pixel, where it may step up.
float smooth_tone(vec2 pixel) {
    float left = raw_tone(exposed_at(pixel - vec2(0.5, 0.0)));
    float right = raw_tone(exposed_at(pixel + vec2(0.5, 0.0)));
    float above = raw_tone(exposed_at(pixel - vec2(0.0, 0.5)));
    float below = raw_tone(exposed_at(pixel + vec2(0.0, 0.5)));
    float middle = 0.25 * (left + right + above + below);
    float spread = clamp(abs(right - left) + abs(below - above), 1e-4, 1.0);
    float nearest = round(middle);
    float tone = nearest - saturate(0.5 - (middle - nearest) / spread);
    return clamp(tone, 0.0, floor(manga.posterize_steps));
}

// How much of a pixel the speed lines cover, as strokes that taper to a point. `across` counts
// lines, which lie halfway between its whole numbers.
float strokes(vec2 d, float r, float across) {
    float line = mod(floor(across), round(2.0 * PI * manga.line_density));
    float start = mix(0.14, 0.5, ashfx_noise(vec2(line, 3.0)));
    float weight = ashfx_noise(vec2(line, 7.0));
    // The soft lines are about this wide where they are half as dark.
    float usual = inversesqrt(manga.line_gain) / PI;
    float half_width = min(usual * (0.3 + 2.4 * weight * weight) * saturate((r - start) * 2.2), 0.45);

    float apart = max(r, 0.01);
    vec2 slope = (vec2(-d.y, d.x) * manga.line_density / apart + d * manga.line_distortion) / apart;
    float half_pixel = 0.6 * length(slope * manga.inverse_unit) + 1e-6;
    float off = fract(across) - 0.5;
    return saturate((min(half_width, off + half_pixel) - max(-half_width, off - half_pixel)) * 0.5 / half_pixel);
}

// Ink where the colour differs across the outline's width, in any of four directions.
float outline(vec2 pixel) {
    const vec2 WAYS[4] = vec2[](vec2(0.92, 0.38), vec2(0.38, 0.92), vec2(-0.38, 0.92), vec2(-0.92, 0.38));
    float ink = 0.0;
    for (int i = 0; i < 4; i++) {
        vec2 offset = WAYS[i] * (0.5 * manga.outline);
        // Two colours that are both far past white are the same paper.
        vec3 change = min(exposed_at(pixel + offset), 1.5) - min(exposed_at(pixel - offset), 1.5);
        ink += RAMP(0.16, 0.42, length(change));
    }
    return ease(saturate(0.5 * ink));
}

// Round dots on a grid at 45 degrees, which cover a share `ink` of the paper.
float dots(float ink) {
    vec2 pixel = ashfx_pixel() * (0.70710678 / manga.halftone);
    float from_dot = length(fract(vec2(pixel.x + pixel.y, pixel.x - pixel.y)) - 0.5);
    // Once they touch, they must grow faster to close the gaps.
    float merged = RAMP(0.785, 1.0, ink);
    float radius = sqrt(ink / PI) + 0.143 * merged * merged;
    float cover = saturate((radius - from_dot) * manga.halftone + 0.5) * saturate(2.0 * radius * manga.halftone);
    return max(cover, RAMP(0.95, 1.0, ink));
}
