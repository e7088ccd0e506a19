// A particle, as the quad of a `canvas_item` shader's vertex stage. It has the functions of canvas_quad.glsl.

AshfxParticleVertex ashfx_made_;

vec2 ashfx_origin_() { return ashfx_emitter_.pivot; }

// This vertex, from (0,0) at the picture's top left to (1,1).
vec2 ashfx_corner_() { return ashfx_made_.position.xy * vec2(1.0, -1.0) + ashfx_origin_(); }

// Godot numbers a particle's corners clockwise from the top left.
int ashfx_corner_number_() {
    bvec2 is_far = greaterThan(ashfx_made_.uv, vec2(0.5));
    return is_far.y ? (is_far.x ? 2 : 3) : (is_far.x ? 1 : 0);
}

// The cell in texture coordinates.
vec4 ashfx_region_() {
    return ashfx_draw.cell.z < 0.0 ? vec4(0.0, 0.0, 1.0, 1.0) : ashfx_draw.cell / ashfx_sprite_size_().xyxy;
}

// `VERTEX` counts the texels of one frame. With no sprite a particle is 1 across.
vec2 ashfx_local_size_() {
    if (ashfx_is_empty_(TEXTURE)) return vec2(1.0);
    return max(ashfx_region_().zw * ashfx_sprite_size_() / ashfx_emitter_.grid, 1e-6);
}

// That of this vertex, whatever the place.
vec2 ashfx_quad_uv(vec2 place) {
    return ashfx_region_().xy + ashfx_region_().zw * ashfx_particle_uv(ashfx_made_.particle, ashfx_made_.uv);
}

vec4 ashfx_quad_to_clip(vec2 place) {
    vec2 position = (place - ashfx_origin_()) * vec2(1.0, -1.0);
    return ashfx_to_clip((ashfx_made_.model * vec4(position, ashfx_made_.position.z, 1.0)).xyz);
}
