shader_type canvas_item;

uniform sampler2D screen : hint_screen_texture, filter_linear;
/** How far the ring has come, in half-sizes. */
uniform float radius : hint_range(0.0, 1.0) = 0.5;
uniform float width : hint_range(0.01, 0.5) = 0.25;
/** The push at the ring's crest, in pixels. */
uniform float push : hint_range(0.0, 40.0) = 12.0;

void fragment() {
	vec2 from_centre = 2.0 * UV - 1.0;
	float crest = 1.0 - smoothstep(0.0, width, abs(length(from_centre) - radius));
	vec2 offset = normalize(from_centre) * crest * push * SCREEN_PIXEL_SIZE;
	COLOR = vec4(texture(screen, SCREEN_UV - offset).rgb, 1.0);
}
