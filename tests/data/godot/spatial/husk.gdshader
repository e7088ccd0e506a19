// The inside of a ball, with its top cut off.
shader_type spatial;
render_mode cull_front;

void fragment() {
	ALBEDO = 0.5 + 0.5 * NORMAL;
	ALPHA = UV.y;
	ALPHA_SCISSOR_THRESHOLD = 0.4;
}
