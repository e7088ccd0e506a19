// The places and matrices of a `canvas_item` shader's vertex stage, on a quad or a particle.

vec2 ashfx_to_local_(vec2 place) { return (place - ashfx_origin_()) * ashfx_local_size_() + ashfx_draw.vertex_offset_; }
vec2 ashfx_to_place_(vec2 local) { return (local - ashfx_draw.vertex_offset_) / ashfx_local_size_() + ashfx_origin_(); }

mat4 ashfx_affine_(vec2 x, vec2 y, vec2 origin) {
    return mat4(vec4(x, 0.0, 0.0), vec4(y, 0.0, 0.0), vec4(0.0, 0.0, 1.0, 0.0), vec4(origin, 0.0, 1.0));
}

vec2 ashfx_apply_(mat4 transform, vec2 point) { return (transform * vec4(point, 0.0, 1.0)).xy; }

vec2 ashfx_pixel_of_(vec2 place) { return (ashfx_quad_to_clip(place).xy * 0.5 + 0.5) * ashfx_size(); }

mat4 ashfx_local_to_pixels_() {
    vec2 origin = ashfx_pixel_of_(ashfx_origin_());
    vec2 x = ashfx_pixel_of_(ashfx_origin_() + vec2(1.0, 0.0)) - origin;
    vec2 y = ashfx_pixel_of_(ashfx_origin_() + vec2(0.0, 1.0)) - origin;
    mat2 axes = mat2(x / ashfx_local_size_().x, y / ashfx_local_size_().y);
    return ashfx_affine_(axes[0], axes[1], origin - axes * ashfx_draw.vertex_offset_);
}

mat4 ashfx_world_to_pixels_() {
    return ashfx_affine_(ashfx_offset_to_pixels(vec2(1.0, 0.0)), ashfx_offset_to_pixels(vec2(0.0, 1.0)), ashfx_pixel_at(vec2(0.0)));
}

mat4 ashfx_local_to_world_() { return inverse(ashfx_world_to_pixels_()) * ashfx_local_to_pixels_(); }

// `down` is the sign of clip space's y towards the bottom of the screen.
mat4 ashfx_pixels_to_clip_(float down) {
    vec2 scale = 2.0 / ashfx_size();
    return ashfx_affine_(vec2(scale.x, 0.0), vec2(0.0, down * scale.y), vec2(-1.0, -down));
}
