shader_type canvas_item;

uniform sampler2D push;
varying vec3 tint;

void vertex() {
    vec2 place = 0.3 + 0.4 * UV;
    VERTEX += 16.0 * texture(push, place).rg - 0.0625 * vec2(textureSize(push, 0));
    tint = textureLod(push, place.yx, 0.0).rgb;
}

void fragment() {
    COLOR = vec4(mix(tint, texture(push, UV).bgr, 0.3), 1.0);
}
