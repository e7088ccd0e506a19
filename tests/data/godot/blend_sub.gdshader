shader_type canvas_item;
render_mode blend_sub;

void fragment() {
    COLOR = vec4(0.6 * UV, 0.4, 0.3 + 0.6 * UV.y);
}
