shader_type canvas_item;

varying float number;

void vertex() {
    number = float(VERTEX_ID) / 3.0;
}

void fragment() {
    COLOR = vec4(number, 0.5 + 0.4 * REGION_RECT.zw, 1.0);
}
