// Lays a light over a colour of the target's. Include ashfx.glsl first.

// `color` is linear, with straight alpha. The light is linear too, and may pass white. The result is
// as `ashfx_screen` gives it.
vec4 veiled_linear(vec4 color, vec3 light, float cover) {
    float showing = (ashfx_premultiplied_target ? color.a : 1.0) * (1.0 - cover);
    float alpha = ashfx_premultiplied_target ? showing + cover : 1.0;
    vec3 linear = (color.rgb * showing + light * cover) / max(alpha, 1e-6);
    // On a clear layer no channel may pass alpha, and the target only clips at 1.
    if (!ashfx_float_target && !ashfx_hdr10_target) linear = min(linear, 1.0);
    return ashfx_stored(vec4(ashfx_from_linear(linear), alpha));
}

// The same over a colour as `ashfx_screen` gives it.
vec4 veiled(vec4 stored, vec3 light, float cover) {
    vec4 color = ashfx_straight(stored);
    return veiled_linear(vec4(ashfx_to_linear(color.rgb), color.a), light, cover);
}
