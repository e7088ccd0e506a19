// Colours as a Godot shader has them: sRGB-encoded up to white, and linear above it as with Godot's
// `hdr_2d`. It is for translated shaders and the making of their levels, and is no interface.
#ifndef ASHFX_GODOT_GLSL
#define ASHFX_GODOT_GLSL

#include "ashfx.glsl"

// What a colour was multiplied by to be stored. Added light may exceed its alpha.
float ashfx_cover_(vec4 color) {
    if (!ashfx_premultiplied_target) return 1.0;
    return clamp(max(max(color.r, color.g), max(color.b, color.a)), 1e-6, 1.0);
}

// From what the target holds to what Godot's would.
vec4 ashfx_to_godot_(vec4 stored) {
    if (!(ashfx_linear_target || ashfx_hdr10_target)) return stored;
    float cover = ashfx_cover_(stored);
    vec3 light = ashfx_to_linear(stored.rgb / cover);
    return vec4((ashfx_encode(min(light, 1.0)) + max(light - 1.0, 0.0)) * cover, stored.a);
}

// And back, on a target that is not sRGB-encoded itself.
vec4 ashfx_from_godot_(vec4 color) {
    const float LARGEST_HALF = 65504.0;
    float cover = ashfx_cover_(color);
    vec3 encoded = color.rgb / cover;
    vec3 light = ashfx_decode(min(encoded, 1.0)) + max(encoded - 1.0, 0.0);
    return vec4(min(ashfx_from_linear(light) * cover, LARGEST_HALF), color.a);
}

#endif
