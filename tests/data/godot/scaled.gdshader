shader_type canvas_item;

varying vec2 scale;

void vertex() {
    scale = vec2(length(MODEL_MATRIX[0].xy), length(MODEL_MATRIX[1].xy));
    VERTEX.x += 6.0 * (1.0 - UV.y);
}

void fragment() {
    COLOR = vec4(0.2 * scale, UV.x, 1.0);
}
