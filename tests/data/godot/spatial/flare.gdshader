// A billboard that shows through the wall.
shader_type spatial;
render_mode blend_add, unshaded, depth_test_disabled;

void vertex() {
	MODELVIEW_MATRIX = VIEW_MATRIX * mat4(INV_VIEW_MATRIX[0], INV_VIEW_MATRIX[1], INV_VIEW_MATRIX[2], MODEL_MATRIX[3]);
}

void fragment() {
	ALBEDO = vec3(3.0, UV.y, 0.0);
	ALPHA = 0.3 * UV.x;
}
