#version 450
// Measures the picture for manga.frag. Red is the gain that the manga's own exposure still needs.
#include "ashfx.glsl"

layout(push_constant) uniform Meter {
    // As a share of the viewport.
    vec2 focus;
    // The manga's own exposure, and how far that may be off. Both are factors of encoded values.
    float gain;
    float tolerance;
} meter;

const int TAPS = 256;
// The encoded luma that a picture is brought to: a little more paper than ink.
const float KEY = 0.66;
// Eight stops either way, as the manga's `exposure` has.
const float MOST_GAIN = 12.4;

void main() {
    // Only the viewport's middle is read.
    bool is_read = all(lessThan(abs(ashfx_pixel() - 0.5 * ashfx_size()), vec2(2.0)));
    float sum = 1e-6 * sqrt(KEY), weights = 1e-6;
    for (int tap = 0; tap < (is_read ? TAPS : 0); tap++) {
        // Steps of the golden ratio spread the taps evenly, and fall in with no grid in the picture.
        vec2 place = vec2((float(tap) + 0.5) / float(TAPS), fract(0.618034 * float(tap)));
        vec4 color = ashfx_straight(ashfx_screen(place * ashfx_size()));
        float luma = dot(max(ashfx_to_encoded(color.rgb), 0.0), vec3(0.299, 0.587, 0.114));
        vec2 from_focus = place - meter.focus;
        float weight = 1.0 / (1.0 + 8.0 * dot(from_focus, from_focus));
        if (ashfx_premultiplied_target) weight *= color.a;
        // The mean is of roots, so that a lamp or the sun does not darken the page.
        sum += weight * sqrt(min(luma, KEY * MOST_GAIN));
        weights += weight;
    }
    float root = sum / weights;
    float needed = KEY / max(root * root, KEY / MOST_GAIN) / meter.gain;
    ashfx_color = vec4(clamp(1.0, needed / meter.tolerance, needed * meter.tolerance));
}
