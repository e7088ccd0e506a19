shader_type spatial;

uniform sampler2D picture : source_color, filter_nearest;
uniform vec3 paint : source_color = vec3(0.9, 0.8, 0.6);

void fragment() {
	ALBEDO = paint * texture(picture, UV + 0.5).rgb;
	METALLIC = 0.5 * UV.x;
	AO = 1.0 - 0.3 * UV.y;
	EMISSION = vec3(0.0, 0.02, 0.1);
}
