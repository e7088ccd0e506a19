shader_type spatial;
render_mode unshaded;

uniform vec4 paint : hint_color;

void fragment() {
	vec2 waves = 0.5 + 0.5 * sin(UV * vec2(60.0, 45.0));
	ALBEDO = paint.rgb * waves.x + vec3(0.0, 0.1, 0.6) * waves.y * UV.y;
}
