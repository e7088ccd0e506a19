// The range of a Godot shader's colours.

// The least that the result may be. It falls to take in the wide colours that the shader has read.
float ashfx_darkest_ = 0.0;

vec4 ashfx_noted_(vec4 seen) {
    ashfx_darkest_ = min(min(ashfx_darkest_, seen.r), min(seen.g, seen.b));
    return seen;
}

vec4 ashfx_seen_(vec4 stored) {
    if (!(ashfx_linear_target || ashfx_hdr10_target)) return stored;
    return ashfx_noted_(ashfx_to_godot_(stored));
}

// Within what the target can hold.
vec4 ashfx_in_range_(vec4 color) {
    float brightest = ashfx_float_target || ashfx_hdr10_target ? 1e9 : 1.0;
    return vec4(clamp(color.rgb, ashfx_darkest_, brightest), clamp(color.a, 0.0, 1.0));
}
