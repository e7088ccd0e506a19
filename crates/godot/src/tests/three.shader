// What only Godot 3 has, for the tests to compile and to mutate.
shader_type canvas_item;
render_mode blend_premul_alpha, skip_vertex_transform;

uniform vec4 tint : hint_color;
uniform mat2 turn;
uniform sampler2D mask : hint_black_albedo;
const float PI = 3.14159265;

float hash(vec2 p) { return fract(sin(p.x + p.y * PI) * 43758.5453); }

void vertex() {
	VERTEX = (EXTRA_MATRIX * WORLD_MATRIX * vec4(VERTEX, 0.0, 1.0)).xy + PROJECTION_MATRIX[0].xy;
}

void fragment() {
	NORMALMAP = texture(NORMAL_TEXTURE, UV).rgb * NORMALMAP_DEPTH;
	vec4 below = textureLod(SCREEN_TEXTURE, SCREEN_UV + turn * SCREEN_PIXEL_SIZE, 0.0);
	COLOR = below * tint * MODULATE * texture(mask, UV) * hash(FRAGCOORD.xy) + dFdy(UV.y);
}
