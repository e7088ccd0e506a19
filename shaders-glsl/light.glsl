// Between what a target holds and linear light that can be summed. Include ashfx.glsl first.

// What a colour was multiplied by to be stored. Added light may exceed its alpha.
float cover_of(vec4 color) {
    if (!ashfx_premultiplied_target) return 1.0;
    // White is far below 1 in PQ, so there a channel says nothing of the cover.
    if (ashfx_hdr10_target) return color.a > 0.0 ? color.a : 1.0;
    return max(max(max(color.r, color.g), max(color.b, color.a)), 1e-6);
}

// From a colour as `ashfx_screen` gives it. White is 1, and it is premultiplied if the target is.
vec4 to_light(vec4 stored) {
    float cover = ashfx_linear_target ? 1.0 : cover_of(stored);
    return vec4(ashfx_to_linear(stored.rgb / cover) * cover, stored.a);
}

vec4 from_light(vec4 light) {
    float cover = ashfx_linear_target ? 1.0 : cover_of(light);
    return vec4(ashfx_from_linear(light.rgb / cover) * cover, light.a);
}

// A colour of the target's in the values that draws blend in, and back. Only PQ values are not those.
vec4 to_blended(vec4 stored) { return ashfx_hdr10_target ? to_light(stored) : stored; }
vec4 from_blended(vec4 blended) { return ashfx_hdr10_target ? from_light(blended) : blended; }

// `mix` for a shader that does its own blending.
vec4 blend_mix(vec4 stored, vec4 other, float share) {
    return from_blended(mix(to_blended(stored), to_blended(other), share));
}
