shader_type canvas_item;

void fragment() {
    vec2 way = UV - 0.5;
    COLOR = texture(SCREEN_TEXTURE, SCREEN_UV + 3.0 * way * dot(way, way));
}
