// A Godot 4 shader, which a clip takes as it is. It reads only the pixel that it draws.
shader_type canvas_item;

uniform sampler2D screen : hint_screen_texture, filter_nearest;
uniform vec3 blood : source_color = vec3(0.77, 0.03, 0.11);
uniform float danger : hint_range(0.0, 1.0) = 1.0;
uniform float beat : hint_range(0.0, 1.0) = 0.0;

// Sines that bend each other, from -1 to 1.
float marble(vec2 p) {
    for (float i = 1.0; i < 6.0; i++) {
        p += 0.7 / i * sin(1.7 * i * p.yx + vec2(i, 2.0 * i));
    }
    return sin(p.x + p.y);
}

void fragment() {
    vec3 color = texture(screen, SCREEN_UV).rgb;
    float grey = dot(color, vec3(0.3, 0.59, 0.11));

    // Between an oval and the screen's own rectangle.
    vec2 p = abs(2.0 * SCREEN_UV - 1.0);
    float edge = mix(length(p), max(p.x, p.y), 0.35) + 0.1 * beat - 0.08 - 0.4 * (1.0 - danger);
    float grain = marble(SCREEN_UV * vec2(11.0, 6.2));
    float stain = smoothstep(0.55, 1.1, edge + 0.025 * grain) * danger;
    float veins = pow(1.0 - abs(grain), 5.0) * smoothstep(0.8, 1.2, edge);

    color = mix(color, vec3(grey), danger * (0.35 + 0.5 * smoothstep(0.2, 0.8, edge)));
    vec3 red = blood * (0.45 + 0.35 * grey + 0.3 * beat);
    red *= (1.0 - 0.7 * smoothstep(0.95, 1.4, edge)) * (1.0 - 0.5 * veins);
    COLOR = vec4(mix(color, red, 0.92 * stain), 1.0);
}
