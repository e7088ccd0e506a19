// Every part of Godot 4's language, for the tests to compile and to mutate.
shader_type canvas_item;
render_mode unshaded, blend_add, world_vertex_coords;

#define TAPS 3
#define TWICE(x) ((x) + (x))
#define JOIN(a, b) a##b
#if defined(TAPS) && TAPS * 2 > 5 && CURRENT_RENDERER != RENDERER_COMPATIBILITY
#define GAIN \
	0.5f
#elif MISSING
#error not this one
#else
it's $ skipped
#endif

const float HALF = 1.0 / 2.0, WEIGHTS[] = {0.25, HALF, 0.25};
const mat2 BACK = inverse(mat2(vec2(0, 1), vec2(-1, 0)));
const highp vec3 LUMA = vec3(0.3, .6, 1e-1);

group_uniforms look.main;
/**
 * How strong
 * it is.
 */
uniform float strength : hint_range(-HALF, TWICE(PI), 0.01) = GAIN; // Not this.
uniform vec4 tint : source_color; // Multiplies the result.
// Whether it moves.
instance uniform bool active : instance_index(2) = true;
group_uniforms;
global uniform mat2 turn;
uniform int mode : hint_enum("Off", "Soft", "Hard") = 0x1;
uniform uvec2 seed = uvec2(7u, 010);
uniform vec2 points[TAPS - 1] = {vec2(1), -LUMA.yx * 2.0};
uniform vec3 shadow : source_color = vec3(-1.0);
uniform sampler2D noise : repeat_enable, filter_nearest, hint_default_black;
uniform sampler2D screen : hint_screen_texture, filter_linear_mipmap;

varying vec2 world;
varying flat int corner;
varying float shares[2];
varying bool is_left;
varying vec3 for_light;

struct Ray { vec2 input, x; float steps[2]; };

vec4 filter(sampler2D source, const in vec2 uv) { return texture(source, uv); }
vec4 filter(sampler2D source, float u) { return filter(source, vec2(u)); }
float[2] pair(lowp float output, out Ray ray) {
	ray.steps = {output, TIME};
	return float[](output, ray.x.x);
}

void vertex() {
	world = (SCREEN_MATRIX * CANVAS_MATRIX * MODEL_MATRIX * vec4(VERTEX, 0, 1)).xy;
	corner = VERTEX_ID + INSTANCE_ID + textureSize(TEXTURE, 0).x;
	shares[1] = INSTANCE_CUSTOM.x + CUSTOM0.x;
	is_left = UV.x < 0.5;
	VERTEX += turn * BACK * TEXTURE_PIXEL_SIZE;
	COLOR.a *= strength;
}

void fragment() {
	Ray rays[2], JOIN(sam, ple) = Ray(UV, world, float[2](1.0, 2.0));
	float main[2] = pair(1, rays[0]);
	vec4 texture = filter(noise, UV) + filter(screen, SCREEN_UV.x) + filter(NORMAL_TEXTURE, UV);
	for (int i = 0, j = 2; i < WEIGHTS.length(); i++, --j) {
		if (i == corner) continue; else if (!active) break;
		texture += WEIGHTS[j] * textureLod(screen, SCREEN_UV + points[i % 2], float(i));
	}
	switch (mode) {
		case 0: float a; discard;
		case 1: float a = - -main[1]; texture.r = a; break;
		default:
	}
	uint bits = seed.x << 2u | 0xFFu;
	do { bits >>= 1u; } while (bits > 3u);
	while (is_left && texture.g > 1.0) texture.g -= shares[1] + 1.0;
	texture += texelFetch(noise, ivec2(FRAGCOORD.xy), 0) + textureGather(TEXTURE, UV, 1);
	texture += textureProj(screen, LUMA) + textureGrad(noise, UV, dFdx(UV), dFdyFine(VERTEX));
	texture.b = textureQueryLod(noise, UV).y + float(textureQueryLevels(screen));
	for_light = NORMAL_MAP = shadow;
	if (AT_LIGHT_PASS) return;
	COLOR = sample.input.x > HALF ? texture * tint : vec4(fma(E, TAU, REGION_RECT.x));
}

void light() { LIGHT = vec4(for_light, 1.0) * LIGHT_COLOR; }
