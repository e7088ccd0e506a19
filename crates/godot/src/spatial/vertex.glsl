// What the vertex stage of a `spatial` shader has on meshes and particles alike.

struct AshfxStart_ {
    bool shows;
    mat4 model;
    vec3 position;
    vec2 uv;
    vec4 color;
    vec4 custom;
    int id;
};

AshfxStart_ ashfx_given_;

// Meshes have no tangents. This is that of a quad, a sphere or a cylinder's side.
vec3 ashfx_level_tangent_(vec3 normal) {
    vec3 level = vec3(normal.z, 0.0, -normal.x);
    return dot(level, level) > 1e-12 ? normalize(level) : vec3(1.0, 0.0, 0.0);
}

// In front of all that the depth buffer holds.
vec4 ashfx_at_near_plane_(vec4 clip) {
    return vec4(clip.xy, clip.w * (ashfx_view.nearness_sign > 0.0 ? 0.999999 : 0.000001), clip.w);
}
