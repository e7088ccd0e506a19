// What a `spatial` shader's `vertex()` starts from, on a mesh.

AshfxStart_ ashfx_start_() {
    return AshfxStart_(true, ashfx_model, ashfx_position, ashfx_vertex_uv, vec4(1.0), vec4(0.0), 0);
}

// It stands apart, so that a shader that does not use it runs on a mesh that has none.
vec3 ashfx_start_normal_() { return ashfx_normal; }

vec4 ashfx_unmoved_() { return ashfx_model_view_projection * vec4(ashfx_position, 1.0); }
