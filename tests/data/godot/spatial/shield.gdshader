// Brighter than white where it is faint, and solid where it meets other geometry.
shader_type spatial;
render_mode world_vertex_coords;

uniform sampler2D depth : hint_depth_texture;

void vertex() {
	VERTEX += NORMAL * 0.3 * VERTEX.y;
}

void fragment() {
	vec4 solid = INV_PROJECTION_MATRIX * vec4(SCREEN_UV * 2.0 - 1.0, texture(depth, SCREEN_UV).r, 1.0);
	float gap = VERTEX.z - solid.z / solid.w;
	ALBEDO = 0.5 + 0.25 * (TANGENT + BINORMAL);
	EMISSION = vec3(0.0, 2.0, 0.0) * max(NORMAL.y, 0.0);
	ALPHA = mix(0.9, 0.25, smoothstep(0.0, 0.4, gap));
}
