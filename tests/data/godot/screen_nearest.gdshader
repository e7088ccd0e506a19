shader_type canvas_item;

uniform sampler2D screen : hint_screen_texture, filter_nearest_mipmap;

void fragment() {
    COLOR = textureLod(screen, SCREEN_UV, 4.0 * UV.y).gbra;
}
