shader_type canvas_item;

uniform sampler2D screen : hint_screen_texture, filter_linear_mipmap, repeat_enable;

void fragment() {
    vec2 uv = 0.2 * (SCREEN_UV - 0.5) + 1.0;
    COLOR = textureLod(screen, uv, max(6.0 * UV.x - 3.0, 0.0) * step(0.3, UV.y));
}
