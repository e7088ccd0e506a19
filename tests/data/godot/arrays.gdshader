shader_type canvas_item;

struct Pair {
    float values[2];
    float length;
};

Pair pair_of(vec2 v) {
    return Pair({v.x, v.y}, 0.5);
}

float[3] thirds() {
    return {0.2, 0.5, 0.9};
}

void fragment() {
    Pair pair = pair_of(UV);
    float made[] = thirds();
    COLOR = vec4(pair.values[0] * made[2], pair.values[1], pair.length + made[0], 1.0);
}
