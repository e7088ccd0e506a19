shader_type canvas_item;

#include "waves.gdshaderinc"

uniform sampler2D screen : hint_screen_texture, filter_linear;
/** How far the rings push, as a share of the screen. */
uniform float strength : hint_range(0.0, 0.1) = 0.02;
uniform vec4 tint : source_color = vec4(0.2, 0.6, 1.0, 0.25);

void fragment() {
    vec2 from_middle = UV - 0.5;
    vec2 push = from_middle * rings(length(from_middle), TIME) * strength;
    vec3 behind = texture(screen, SCREEN_UV + push).rgb;
    COLOR = vec4(mix(behind, tint.rgb, tint.a), 1.0);
}
