shader_type canvas_item;

varying float number;

void vertex() {
    number = float(VERTEX_ID) / 3.0;
    VERTEX.x += 9.0 * UV.x * UV.y;
}

void fragment() {
    COLOR = vec4(number, UV, 1.0);
}
