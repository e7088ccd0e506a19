// How the TAA mixes a pixel with its history. It follows a shader that defines `current`.

// The least share that a new frame has.
const float NEW_SHARE = 0.1;

// Colours are mixed below 1, or one bright frame would outweigh many.
vec3 squeezed(vec3 light) { return light / (1.0 + max(light.r, max(light.g, light.b))); }
vec3 unsqueezed(vec3 color) { return color / max(1.0 - max(color.r, max(color.g, color.b)), 1e-4); }

// The history's alpha is its frame's mask. What an effect has just left must be forgotten too.
vec4 accumulate(ivec2 pixel, vec4 history, float reactive) {
    vec3 now = squeezed(current(pixel)), least = now, most = now;
    for (int i = 0; i < 9; i++) {
        vec3 neighbour = squeezed(current(pixel + ivec2(i % 3, i / 3) - 1));
        least = min(least, neighbour);
        most = max(most, neighbour);
    }
    // This removes what has left a flat area. Where there is detail, only the mask can tell.
    vec3 past = clamp(squeezed(history.rgb), least, most);
    float share = mix(NEW_SHARE, 1.0, max(reactive, history.a));
    return vec4(unsqueezed(mix(past, now, share)), reactive);
}
