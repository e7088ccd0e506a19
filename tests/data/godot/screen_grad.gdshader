shader_type canvas_item;

uniform sampler2D screen : hint_screen_texture, filter_linear_mipmap;

void fragment() {
    vec2 step = 6.0 * SCREEN_PIXEL_SIZE;
    COLOR = textureGrad(screen, SCREEN_UV, vec2(step.x, 0.0), vec2(0.0, step.y)).gbra;
}
