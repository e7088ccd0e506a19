shader_type canvas_item;

uniform sampler2D smooth_art : filter_linear_mipmap, repeat_enable;
uniform sampler2D pixel_art : filter_nearest_mipmap;
uniform sampler2D no_levels;

void fragment() {
    vec4 shrunk = texture(smooth_art, 4.0 * UV);
    vec4 biased = texture(smooth_art, UV, 2.0);
    vec4 named = textureLod(pixel_art, UV, 2.5);
    vec4 sloped = textureGrad(smooth_art, UV, vec2(0.125, 0.0), vec2(0.0));
    vec4 top = textureLod(no_levels, UV, 3.0);
    vec4 all[] = {shrunk, biased, named, sloped, top};
    vec4 texel = all[int(5.0 * UV.y)];
    COLOR = vec4(texel.rgb * (0.5 + 0.5 * texel.a), 1.0);
}
