// The quad of a `canvas_item` shader's vertex stage. It needs `ASHFX_VERSION_`, Godot's.

bvec2 ashfx_flips_() { return lessThan(ashfx_uv_corner_and_size_.zw, vec2(0.0)); }

// This vertex. Godot's triangles meet from corner 0 to corner 2, which shows once `vertex()` bends
// the quad, so the strip is mirrored unless a flip has moved those corners.
vec2 ashfx_corner_() {
    vec2 place = ashfx_quad_place();
    if (ASHFX_VERSION_ == 4 && ashfx_flips_().x != ashfx_flips_().y) return place;
    return vec2(ashfx_extent_.x + ashfx_extent_.z - place.x, place.y);
}

// Godot 4 numbers the corners from the texture's top left, going down first. Godot 3 numbers them
// from the quad's, going across first.
int ashfx_corner_number_() {
    bvec2 is_far = greaterThan(ashfx_corner_(), vec2(0.5));
    is_far = ASHFX_VERSION_ == 4 ? notEqual(is_far, ashfx_flips_()) : is_far.yx;
    return is_far.x ? (is_far.y ? 2 : 3) : (is_far.y ? 1 : 0);
}

// The cell in texture coordinates. As in Godot, a flip makes its size negative.
vec4 ashfx_region_() {
    vec4 uv = ashfx_uv_corner_and_size_;
    return vec4(uv.xy + min(uv.zw, 0.0), uv.zw);
}

// `VERTEX` counts a sprite's texels from its middle. In variant 1, a rectangle, it counts the world's
// units from the corner.
vec2 ashfx_origin_() { return vec2(ashfx_variant == 1u ? 0.0 : 0.5); }

vec2 ashfx_local_size_() {
    if (ashfx_variant == 1u || ashfx_is_empty_(TEXTURE)) return max(ashfx_quad_size() / ashfx_scale(), 1e-6);
    return ashfx_draw.cell.z < 0.0 ? ashfx_sprite_size_() : max(ashfx_draw.cell.zw, 1e-6);
}
