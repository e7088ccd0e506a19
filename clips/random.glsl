// Value noise is a plain random number at whole coordinates.
float random(float index, float seed) {
    return ashfx_noise(floor(vec2(index, seed)));
}
