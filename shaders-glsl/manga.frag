#version 450
#define ASHFX_READS_AT_NO_NAN_
#include "ashfx.glsl"
#include "math.glsl"

const bool TURNED = ashfx_variant != 0u;
// It has something of manga_pen.glsl's. Such a panel may be turned too.
const bool PEN = ashfx_variant == 2u;

layout(push_constant) uniform Manga {
    vec3 ink_color;
    float impact;
    // (paper_color - ink_color) / posterize_steps
    vec3 tone_step;
    float posterize_steps;
    // The base is read at d * source_scale + source_origin, in pixels.
    vec2 source_scale;
    vec2 source_origin;
    // In pixels. A turned panel needs these two, since its uv would turn with it.
    vec2 focus;
    vec2 inverse_unit;
    float contrast;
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
    // On encoded values.
    float exposure_gain;
    float halftone;
    float outline;
    uint antialias;
} manga;

ASHFX_TEXTURE(0, marks);

// How strong the speed lines are here, and the shards. The table is src/builtin/manga_marks.rs.
vec2 marks_at(float angle, float r) {
    ivec2 texel = ivec2(72.0 * angle + 227.0, min(288.0 * r, 303.0));
    return texelFetch(sampler2D(marks, ashfx_nearest_sampler), texel, 0).rg;
}

// |sin(PI * x)| - 1, within 1e-5. The built-in promises nothing outside one turn.
float sine_below_peak(float x) {
    float centred = fract(x) - 0.5;
    float s = centred * centred;
    return -0.0000067 + s * (-4.933938 + s * (4.041283 - s * 1.222127));
}

float contrasted(vec3 color) { return (dot(color, vec3(0.299, 0.587, 0.114)) - 0.5) * manga.contrast + 0.5; }

#include "manga_pen.glsl"

void main() {
    // From the focus, in the unit of r.
    vec2 d = TURNED ? (ashfx_pixel() - manga.focus) * manga.inverse_unit : ashfx_uv;
    vec2 pixel = d * manga.source_scale + manga.source_origin;
    bool is_smooth = PEN && manga.antialias != 0u;
    vec4 source = ashfx_straight(is_smooth ? ashfx_screen(pixel) : ashfx_screen_nearest(pixel));
    vec3 base = ashfx_to_encoded(source.rgb);
    // The negative channel of a colour outside sRGB would turn a bright pixel to ink.
    vec3 shown = ashfx_float_target || ashfx_hdr10_target ? max(base, 0.0) : base;
    float luma = saturate(contrasted(PEN ? exposed(base) : shown));
    float tone = is_smooth ? smooth_tone(pixel) : floor(luma * manga.posterize_steps);

    float r = length(d);
    float a = angle_of(d, r);
    float across = a * manga.line_density + (r * manga.line_distortion - manga.line_phase);
    float wave = sine_below_peak(across);
    vec2 mark = marks_at(a, r);
    float lines = ease(saturate(1.0 + wave * manga.line_gain)) * mark.x;

    // Ink, flash, vignette and impact are all mixes, gathered here into one weight per term.
    float uninked = saturate(1.0 - manga.impact * (is_smooth ? strokes(d, r, across) : lines + mark.y));
    float lit = manga.impact - ease(RAMP(0.18, 0.95, r)) * manga.vignette;
    if (PEN) {
        if (manga.outline > 0.0) uninked *= 1.0 - outline(pixel);
        if (manga.halftone > 0.0) {
            // The vignette is printed in dots too, so the paper between them stays clean.
            float dark = saturate(1.0 - tone / manga.posterize_steps * lit / max(manga.impact, 1e-9));
            // Squared, the light tones are sparse enough for lines to show through them.
            tone = (1.0 - dots(dark * dark)) * manga.posterize_steps;
            lit = manga.impact;
        }
    }
    float white = ease(RAMP(0.38, 0.0, r)) * manga.flash * lit;
    vec3 drawn = (manga.ink_color + manga.tone_step * (tone * uninked)) * (lit - white);
    ashfx_color = ashfx_stored(vec4(ashfx_from_encoded(drawn + (white + base * (1.0 - manga.impact))), source.a));
}
