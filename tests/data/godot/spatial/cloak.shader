// Bends what is behind it by its normal, and glows at its rim and where it meets other geometry.
shader_type spatial;
render_mode unshaded;

uniform float bend = 0.06;
uniform vec4 rim : hint_color;

varying float height;

void vertex() {
	VERTEX.x *= 1.5;
	height = (WORLD_MATRIX * vec4(VERTEX, 1.0)).y;
}

void fragment() {
	vec3 behind = textureLod(SCREEN_TEXTURE, SCREEN_UV + NORMAL.xy * bend, 0.0).rgb;
	float depth = texture(DEPTH_TEXTURE, SCREEN_UV).r;
	vec4 solid = INV_PROJECTION_MATRIX * vec4(vec3(SCREEN_UV, depth) * 2.0 - 1.0, 1.0);
	float gap = VERTEX.z - solid.z / solid.w;
	float edge = pow(1.0 - max(dot(NORMAL, VIEW), 0.0), 2.0) + 1.0 - smoothstep(0.0, 0.4, gap);
	ALBEDO = behind * (0.6 + 0.4 * height) + 0.5 * rim.rgb * edge;
}
