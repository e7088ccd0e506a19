shader_type canvas_item;

uniform float lean = 0.25;
varying float height;
varying flat int stripes;

void vertex() {
    height = 1.0 - UV.y;
    stripes = 5;
    VERTEX.x -= VERTEX.y * lean + 20.0 * height;
    COLOR.g = 0.5;
}

void fragment() {
    COLOR.b *= step(0.5, fract(height * float(stripes)));
}
