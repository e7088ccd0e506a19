// Applies what a draw left on the blend image to the screen, in linear light.
#extension GL_EXT_samplerless_texture_functions : require
#define ASHFX_READS_AT_NO_NAN_
#include "ashfx.glsl"
#include "light.glsl"

// The variant, as `Copiers::blend` puts it together.
const uint OVER = 0u, OVER_COLOR = 1u, ADD = 2u, SUBTRACT = 3u, MULTIPLY = 4u;
const uint OPERATION = ashfx_variant % 8u;
const int SAMPLES = int(ashfx_variant / 8u);

// Texture slot 0. It has premultiplied light, with white at 1, and is zero where nothing was drawn.
#ifdef IS_MULTISAMPLED
layout(set = 0, binding = 16) uniform texture2DMS blend_image;
#else
layout(set = 0, binding = 16) uniform texture2D blend_image;
#endif

void main() {
    vec4 drawn = vec4(0.0);
    // With one sample, the last argument is the level.
    for (int i = 0; i < SAMPLES; i++) drawn += texelFetch(blend_image, ivec2(gl_FragCoord.xy), i);
    drawn = ashfx_finite(drawn / float(SAMPLES));
    // A pixel that does not change keeps its bits, and its own samples.
    if (drawn == vec4(0.0)) discard;

    vec4 light = to_light(ashfx_screen_nearest(ashfx_pixel()));
    if (OPERATION == ADD) {
        light.rgb += drawn.rgb;
    } else if (OPERATION == SUBTRACT) {
        // A channel that is negative already is a colour outside sRGB's primaries.
        light.rgb = max(light.rgb - drawn.rgb, min(light.rgb, 0.0));
    } else if (OPERATION == MULTIPLY) {
        light.rgb *= drawn.rgb + (1.0 - drawn.a);
    } else {
        light.rgb = drawn.rgb + light.rgb * (1.0 - drawn.a);
        if (OPERATION == OVER) light.a = drawn.a + light.a * (1.0 - drawn.a);
    }
    ashfx_color = from_light(light);
}
