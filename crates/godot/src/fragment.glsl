// What the fragment stage of every Godot shader starts with. Its colours are sRGB-encoded.
#include "ashfx.glsl"

// What the result is clamped to. It widens to take in the HDR colours that the shader has read.
float ashfx_darkest_ = 0.0;
float ashfx_brightest_ = 1.0;

vec2 ashfx_upside_down_(vec2 uv) { return vec2(uv.x, 1.0 - uv.y); }

// The library's level that is most like one of Godot 3's, which are blurred less. Fitted to its frames.
float ashfx_level_of_3_(float lod) { return max(min(0.8 * lod, 0.3 * lod + 0.5), lod - 0.7); }

// What a colour was multiplied by to be stored. Added light may exceed its alpha.
float ashfx_cover_(vec4 color) {
    if (!ashfx_premultiplied_target) return 1.0;
    return clamp(max(max(color.r, color.g), max(color.b, color.a)), 1e-6, 1.0);
}

// From what the target holds to what Godot's would.
vec4 ashfx_seen_(vec4 stored) {
    if (!(ashfx_linear_target || ashfx_hdr10_target)) return stored;
    float cover = ashfx_cover_(stored);
    vec3 encoded = ashfx_to_encoded(stored.rgb / cover) * cover;
    ashfx_darkest_ = min(min(ashfx_darkest_, encoded.r), min(encoded.g, encoded.b));
    ashfx_brightest_ = max(max(ashfx_brightest_, encoded.r), max(encoded.g, encoded.b));
    return vec4(encoded, stored.a);
}

// `ashfx_screen`, filtered in encoded values on every target.
vec4 ashfx_seen_filtered_(vec2 pixel) {
    if (!(ashfx_linear_target || ashfx_hdr10_target)) return ashfx_screen(pixel);
    vec2 first = floor(pixel - 0.5) + 0.5;
    vec2 last = ceil(pixel - 0.5) + 0.5;
    vec2 weight = pixel - first;
    vec4 above = mix(
        ashfx_seen_(ashfx_screen_nearest(first)), ashfx_seen_(ashfx_screen_nearest(vec2(last.x, first.y))), weight.x);
    vec4 below = mix(
        ashfx_seen_(ashfx_screen_nearest(vec2(first.x, last.y))), ashfx_seen_(ashfx_screen_nearest(last)), weight.x);
    return mix(above, below, weight.y);
}

vec4 ashfx_in_range_(vec4 color) {
    return vec4(clamp(color.rgb, ashfx_darkest_, ashfx_brightest_), clamp(color.a, 0.0, 1.0));
}

// The inverse of `ashfx_seen_`.
vec4 ashfx_to_store_(vec4 color) {
    float cover = ashfx_cover_(color);
    return vec4(ashfx_from_encoded(color.rgb / cover) * cover, color.a);
}
