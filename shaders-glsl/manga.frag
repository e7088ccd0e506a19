#version 450
#define ASHFX_READS_AT_NO_NAN_
#include "ashfx.glsl"
#include "math.glsl"

// It has something of manga_pen.glsl's.
const bool PEN = ashfx_variant % 3u != 0u;
const bool ANTIALIAS = ashfx_variant % 3u == 2u;
const bool METERED = ashfx_variant >= 3u;

layout(push_constant) uniform Manga {
    vec3 ink_color;
    float impact;
    // (paper_color - ink_color) / posterize_steps. A halftone has only one step.
    vec3 tone_step;
    // posterize_steps, rounded down.
    float top_tone;
    // d is pixel * inverse_unit + corner.
    vec2 corner;
    vec2 inverse_unit;
    // The base is read at pixel * source_scale + source_origin.
    vec2 source_origin;
    float source_scale;
    // 1 - impact
    float base_share;
    // From luma to the tone before it is rounded down: the exposure, the contrast and the steps.
    float tone_gain;
    float tone_bias;
    // These three are in half turns: |sin| has that period.
    float line_density;
    float line_distortion;
    float line_phase;
    // 1 / (1 - line_cut)
    float line_gain;
    // Times impact.
    float flash;
    // Times impact squared.
    float vignette;
    // The rest is for the pen. The exposure, over the encoded value where outlines stop.
    float outline_gain;
    float outline;
    float halftone;
    // 0.707 / halftone
    float dots_per_pixel;
    // 1 / (posterize_steps * impact)
    float inverse_lit_paper;
    // Of the widest stroke, in lines.
    float half_stroke;
    // The lines all round, as a share of the table's width, and 1 over their count.
    float stroke_columns;
    float inverse_strokes;
} manga;

// See src/builtin/manga_marks.rs. It is sampled because Mesa 26's lavapipe is slow to fetch.
ASHFX_TEXTURE(0, marks);
// What manga_meter.frag drew.
ASHFX_TEXTURE(1, meter);

// The block's gains, with what the meter adds to them.
float tone_gain, outline_gain;

// How strong the speed lines are here, and the shards.
vec2 marks_at(float angle, float r) {
    return ashfx_nearest(marks, vec2(angle * (72.0 / 454.0) + 0.5, r * (288.0 / 304.0))).rg;
}

// |sin(PI * x)| - 1, within 1e-5. The built-in promises nothing outside one turn.
float sine_below_peak(float x) {
    float centred = fract(x) - 0.5;
    float s = centred * centred;
    return -0.0000067 + s * (-4.933938 + s * (4.041283 - s * 1.222127));
}

float luma_of(vec3 encoded) {
    // The negative channel of a colour outside sRGB would turn a bright pixel to ink.
    if (ashfx_float_target || ashfx_hdr10_target) encoded = max(encoded, 0.0);
    return dot(encoded, vec3(0.299, 0.587, 0.114));
}

float flat_tone(vec3 encoded) {
    return floor(clamp(luma_of(encoded) * tone_gain + manga.tone_bias, 0.0, manga.top_tone));
}

// The ink of the soft lines and the shards.
float soft_marks(float angle, float r, float across) {
    vec2 mark = marks_at(angle, r);
    return ease(saturate(1.0 + sine_below_peak(across) * manga.line_gain)) * mark.x + mark.y;
}

#include "manga_pen.glsl"

void main() {
    float metered = METERED ? ashfx_scratch(meter, 0.5 * ashfx_size()).r : 1.0;
    tone_gain = manga.tone_gain * metered;
    outline_gain = manga.outline_gain * metered;

    // From the focus, in the unit of r. It goes by the pixel, so it is upright in a turned panel.
    vec2 d = ashfx_pixel() * manga.inverse_unit + manga.corner;
    float r = sqrt(d.x * d.x + (d.y * d.y + 1e-30));
    float a = angle_of(d, r);
    float lit = manga.impact - ease(RAMP(0.18, 0.95, r)) * manga.vignette;
    float flash = ease(RAMP(0.38, 0.0, r)) * manga.flash;

    // After the burst, whose root and quotient a software driver then works out while it samples.
    vec2 pixel = ashfx_pixel() * manga.source_scale + manga.source_origin;
    vec4 source = ashfx_straight(ANTIALIAS ? ashfx_screen(pixel) : ashfx_screen_nearest(pixel));
    vec3 base = ashfx_to_encoded(source.rgb);
    float tone = ANTIALIAS ? smooth_tone(pixel, base) : flat_tone(base);
    float across = a * manga.line_density + (r * manga.line_distortion - manga.line_phase);
    float ink = ANTIALIAS ? strokes(d, r, across) : soft_marks(a, r, across);

    // Ink, flash, vignette and impact are all mixes, gathered here into one weight per term.
    float uninked = saturate(1.0 - manga.impact * ink);
    if (PEN) {
        if (manga.outline > 0.0) uninked *= off_outline(pixel);
        if (manga.halftone > 0.0) {
            // The vignette is printed in dots too, so the paper between them stays clean.
            float dark = saturate(1.0 - tone * lit * manga.inverse_lit_paper);
            tone = 1.0 - dots(dark);
            lit = manga.impact;
        }
    }
    float white = flash * lit;
    vec3 drawn = (manga.ink_color + manga.tone_step * (tone * uninked)) * (lit - white);
    ashfx_color = ashfx_stored(vec4(ashfx_from_encoded(drawn + (white + base * manga.base_share)), source.a));
}
