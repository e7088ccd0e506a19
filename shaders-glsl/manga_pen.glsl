// The manga's finer drawing, for manga.frag: smooth tones, pen strokes, outlines and halftone.

vec3 encoded_at(vec2 pixel) { return ashfx_to_encoded(ashfx_straight(ashfx_screen(pixel)).rgb); }

// The tone's mean over a pixel, where it may step up.
float smooth_tone(vec2 pixel, vec3 encoded) {
    float luma = luma_of(encoded);
    float right = luma_of(encoded_at(pixel + vec2(0.5, 0.0)));
    float below = luma_of(encoded_at(pixel + vec2(0.0, 0.5)));
    float middle = luma * tone_gain + manga.tone_bias;
    float spread = saturate(2.0 * (abs(right - luma) + abs(below - luma)) * tone_gain + 1e-4);
    float nearest = round(middle);
    float tone = nearest - saturate(0.5 - (middle - nearest) / spread);
    return clamp(tone, 0.0, manga.top_tone);
}

// How much of a pixel the speed lines cover, as strokes that taper to a point. `across` counts
// lines, which lie halfway between its whole numbers.
float strokes(vec2 d, float r, float across) {
    float off_line = fract(across) - 0.5;
    float column = fract((across - off_line) * manga.inverse_strokes) * manga.stroke_columns;
    // Where it starts, and its width.
    vec2 stroke = ashfx_nearest(marks, vec2(column, 0.0)).ba;
    float half_width = min(manga.half_stroke * stroke.y * saturate((r - stroke.x) * 2.2), 0.45);

    // The gradient of `across`, times r squared. Its edges are smoothed over 1.2 pixels.
    vec2 slope = (vec2(-d.y, d.x) * manga.line_density + d * (r * manga.line_distortion)) * manga.inverse_unit;
    float sharpness = r * r * inversesqrt(slope.x * slope.x + (slope.y * slope.y + 1e-20)) * (1.0 / 1.2);
    float within_edge = (half_width - abs(off_line)) * sharpness + 0.5;
    return saturate(min(within_edge, 2.0 * half_width * sharpness));
}

// 0 where the colour differs across the outline's width, in any of four directions, and else 1.
float off_outline(vec2 pixel) {
    const vec2 WAYS[4] = vec2[](vec2(0.92, 0.38), vec2(0.38, 0.92), vec2(-0.38, 0.92), vec2(-0.92, 0.38));
    float ink = 0.0;
    for (int i = 0; i < 4; i++) {
        vec2 offset = WAYS[i] * (0.5 * manga.outline);
        // Two colours that are both far past white are the same paper.
        vec3 change = clamp(encoded_at(pixel + offset) * outline_gain, 0.0, 1.0)
            - clamp(encoded_at(pixel - offset) * outline_gain, 0.0, 1.0);
        ink += RAMP(0.0075, 0.07, dot(change, change));
    }
    return ease(saturate(1.0 - 0.5 * ink));
}

// Round dots on a grid at 45 degrees. They cover the square of `dark`, so that the light tones are
// sparse enough for lines to show through them.
float dots(float dark) {
    vec2 pixel = ashfx_pixel() * manga.dots_per_pixel;
    float from_dot = length(fract(vec2(pixel.x + pixel.y, pixel.x - pixel.y)) - 0.5);
    // Once they touch, they must grow faster to close the gaps.
    float merged = RAMP(0.886, 1.0, dark);
    float radius = dark * inversesqrt(PI) + 0.143 * merged * merged;
    float cover = saturate((radius - from_dot) * manga.halftone + 0.5) * saturate(2.0 * radius * manga.halftone);
    return max(cover, RAMP(0.975, 1.0, dark));
}
