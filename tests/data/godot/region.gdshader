shader_type canvas_item;

void fragment() {
    vec2 own = (UV - REGION_RECT.xy) / REGION_RECT.zw;
    COLOR = vec4(0.5 + 0.5 * own, 0.5 + REGION_RECT.z, 1.0);
}
