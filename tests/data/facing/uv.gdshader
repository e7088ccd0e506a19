shader_type canvas_item;

void vertex() { VERTEX *= 2.0; }

void fragment() { COLOR = vec4(UV, 1.0, 1.0); }
