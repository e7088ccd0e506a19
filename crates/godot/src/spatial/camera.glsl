// The camera and the colours of a `spatial` shader. Both stages have this.

vec3 ashfx_linear_(vec3 color) { return ashfx_decode(color); }
vec4 ashfx_linear_(vec4 color) { return vec4(ashfx_decode(color.rgb), color.a); }

// From what a decoding sampler gave for the texture in `slot`. It cannot decode a lent UNORM view, for one.
vec4 ashfx_decoded_(vec4 texel, int slot) {
    if ((ashfx_draw.linear_slots >> (16 + slot) & 1u) != 0u) return texel;
    return ashfx_linear_(texel);
}

// Zero stays zero.
vec3 ashfx_direction_(vec3 v) { return v * inversesqrt(max(dot(v, v), 1e-36)); }

// The view's space has x right and y up, and looks along -z.
mat4 ashfx_camera_() {
    mat3 rows = transpose(mat3(ashfx_view.view_projection));
    vec3 ahead = ashfx_view_direction();
    // Each changes only its own coordinate on screen, even where a clip's world is stretched.
    vec3 right = cross(rows[1], ahead), up = cross(rows[0], ahead);
    float side = dot(rows[0], right) < 0.0 ? -1.0 : 1.0;
    return mat4(vec4(ashfx_direction_(side * right), 0.0), vec4(ashfx_direction_(side * up), 0.0),
        vec4(-ahead, 0.0), vec4(ashfx_eye(), 1.0));
}

mat4 ashfx_inverse_camera_() {
    mat3 turn = inverse(mat3(ashfx_camera_()));
    return mat4(vec4(turn[0], 0.0), vec4(turn[1], 0.0), vec4(turn[2], 0.0), vec4(-(turn * ashfx_eye()), 1.0));
}

// From the host's clip space to Godot's. Godot 4's has y down, and z from 1 at the near plane to 0.
// Godot 3's has y up, and z from -1 to 1.
vec4 ashfx_to_godot_clip_(vec4 clip) {
    float nearness = ashfx_view.nearness_sign > 0.0 ? clip.z : clip.w - clip.z;
    if (ASHFX_VERSION_ == 4) return vec4(clip.xy, nearness, clip.w);
    return vec4(clip.x, -clip.y, clip.w - 2.0 * nearness, clip.w);
}

vec4 ashfx_from_godot_clip_(vec4 clip) {
    if (ASHFX_VERSION_ == 3) clip.yz = vec2(-clip.y, 0.5 * (clip.w - clip.z));
    return vec4(clip.xy, ashfx_view.nearness_sign > 0.0 ? clip.z : clip.w - clip.z, clip.w);
}

mat4 ashfx_projection_() {
    mat4 m = ashfx_view.view_projection * ashfx_camera_();
    // The eye has no clip x, y or w. Rounding would give it some, far from the origin.
    if (ashfx_view.eye_.w != 0.0) m[3].xyw = vec3(0.0);
    return mat4(ashfx_to_godot_clip_(m[0]), ashfx_to_godot_clip_(m[1]), ashfx_to_godot_clip_(m[2]), ashfx_to_godot_clip_(m[3]));
}

// What turns a normal as `m` turns its surface. It keeps no length, so it also suits a flattened `m`.
mat3 ashfx_normal_matrix_(mat4 m) {
    mat3 cofactors = mat3(cross(m[1].xyz, m[2].xyz), cross(m[2].xyz, m[0].xyz), cross(m[0].xyz, m[1].xyz));
    float determinant = dot(m[0].xyz, cofactors[0]);
    return abs(determinant) > 1e-30 ? cofactors / determinant : cofactors;
}
