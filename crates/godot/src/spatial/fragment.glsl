// What the fragment stage of a `spatial` shader reads, and how its light reaches the target.

// From the screen as screen.glsl gives it.
vec4 ashfx_light_(vec4 seen) {
    return vec4(ashfx_decode(min(seen.rgb, 1.0)) + max(seen.rgb - 1.0, 0.0), seen.a);
}

// From the host's depth to what Godot's buffer would hold. It stops short of a far plane that may
// be infinitely far, where a shader would divide by zero.
float ashfx_godot_depth_(float depth) {
    float nearness = max(ashfx_view.nearness_sign > 0.0 ? depth : 1.0 - depth, 1e-6);
    return ASHFX_VERSION_ == 4 ? nearness : 1.0 - nearness;
}

vec4 ashfx_depth_texel_(vec2 pixel) {
    return vec4(ashfx_godot_depth_(ashfx_nearness_(pixel) * ashfx_view.nearness_sign), 0.0, 0.0, 1.0);
}

// The way in which u grows across the surface, or with `axis` 1 the way in which v shrinks.
vec3 ashfx_tangent_(vec3 point, vec3 normal, int axis) {
    vec2 across = dFdx(ashfx_uv), down = dFdy(ashfx_uv);
    vec3 way = dFdx(point) * down[1 - axis] - dFdy(point) * across[1 - axis];
    way *= across.x * down.y < across.y * down.x ? -1.0 : 1.0;
    return ashfx_direction_(way - normal * dot(way, normal));
}

// A threshold from 0 to 1 that stays with the surface, in cells of about `scale` pixels.
float ashfx_hashed_threshold_(vec3 point, float scale) {
    float pixel = max(max(length(dFdx(point)), length(dFdy(point))) * scale, 1e-12);
    uvec3 cell = uvec3(ivec3(floor(point * exp2(-ceil(log2(pixel))))));
    uint bits = cell.x * 739982445u ^ cell.y * 695872825u ^ cell.z * 2654435769u;
    bits = (bits ^ (bits >> 15)) * 739982445u;
    return (float((bits ^ (bits >> 13)) & 0xffffu) + 0.5) / 65536.0;
}

// Light with straight alpha, times the layer's colour, within what a half float holds.
vec4 ashfx_result_(vec3 light, float alpha) {
    vec4 color = ashfx_finite(vec4(light, alpha)) * ashfx_linear_(ashfx_modulate());
    // Godot's float buffer takes an alpha above 1, which brightens.
    return vec4(clamp(color.rgb * max(color.a, 1.0), ashfx_darkest_, 1e4), clamp(color.a, 0.0, 1.0));
}

// A target that stops at white would cut light off before it applied the alpha, so the shader does.
vec4 ashfx_covering_(vec4 color) { return vec4(ashfx_from_linear(color.rgb) * color.a, color.a); }

vec4 ashfx_added_(vec4 color) {
    return ashfx_hdr10_target ? vec4(ashfx_from_linear(color.rgb), color.a) : vec4(ashfx_covering_(color).rgb, 1.0);
}
