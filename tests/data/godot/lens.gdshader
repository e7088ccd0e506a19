shader_type canvas_item;

uniform sampler2D screen : hint_screen_texture, filter_linear_mipmap;

void fragment() {
    vec2 way = UV - 0.5;
    COLOR = texture(screen, SCREEN_UV + 3.0 * way * dot(way, way));
}
