shader_type canvas_item;

uniform vec2 push = vec2(0.03, 0.1);
uniform vec4 ink : hint_color;

void fragment() {
    // Here SCREEN_UV and FRAGCOORD count from the bottom.
    COLOR = texture(SCREEN_TEXTURE, SCREEN_UV + push * UV.y);
    COLOR.rgb = mix(COLOR.rgb, ink.rgb, FRAGCOORD.y / 200.0);
}
