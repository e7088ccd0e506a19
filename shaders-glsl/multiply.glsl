// What a colour with straight alpha multiplies the target by. The hardware's product takes no notice
// of alpha, so a clear colour must be white.
vec4 as_factor(vec4 color) {
    if (ashfx_linear_target || ashfx_hdr10_target) {
        return vec4(ashfx_from_linear(mix(vec3(1.0), ashfx_to_linear(color.rgb), color.a)), 1.0);
    }
    return vec4(mix(vec3(1.0), color.rgb, color.a), 1.0);
}
