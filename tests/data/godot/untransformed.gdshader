shader_type canvas_item;
render_mode skip_vertex_transform;

void fragment() {
    COLOR = vec4(UV, 1.0, 1.0);
}
