shader_type canvas_item;
render_mode blend_disabled;

void fragment() {
    COLOR = vec4(0.6 * UV, 0.4, 1.0);
}
