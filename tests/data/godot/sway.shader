shader_type canvas_item;

varying vec2 local;

void vertex() {
    local = VERTEX * TEXTURE_PIXEL_SIZE;
    VERTEX *= vec2(1.5, 0.75);
}

void fragment() {
    COLOR = texture(TEXTURE, UV);
    COLOR.rg = local + 0.5;
}
