shader_type canvas_item;

uniform sampler2D screen : hint_screen_texture, filter_linear_mipmap;

void fragment() {
    COLOR = texture(screen, SCREEN_UV, 1.0 + 2.0 * UV.y).gbra;
}
