// Lays a light over a colour of the target's. Include ashfx.glsl first.

// `stored` and the result are as `ashfx_screen` gives them. The light is linear, and may pass white.
vec4 veiled(vec4 stored, vec3 light, float cover) {
    vec4 color = ashfx_straight(stored);
    float showing = (ashfx_premultiplied_target ? color.a : 1.0) * (1.0 - cover);
    float alpha = showing + cover;
    vec3 linear = (ashfx_to_linear(color.rgb) * showing + light * cover) / max(alpha, 1e-6);
    // On a clear layer no channel may pass alpha, and the target only clips at 1.
    if (!ashfx_float_target && !ashfx_hdr10_target) linear = min(linear, 1.0);
    return ashfx_stored(vec4(ashfx_from_linear(linear), alpha));
}
