shader_type canvas_item;
render_mode unshaded;

struct Band {
    vec3 color;
    float end;
};

const int COUNT = 3;
uniform sampler2D pattern : repeat_enable, filter_nearest;
uniform sampler2D unset : hint_default_black;
uniform float weights[COUNT];
uniform mat3 turn;
uniform ivec2 repeats = ivec2(2, 3);
uniform bool output = true;

vec3 sample(sampler2D from, vec2 at) {
    return texture(from, at).rgb;
}

void split(in float value, out float whole, inout float part) {
    whole = floor(value);
    part += value - whole;
}

void fragment() {
    Band bands[COUNT] = {
        Band(vec3(1.0, 0.0, 0.0), 0.25), Band(vec3(0.0, 1.0, 0.0), 0.5), Band(vec3(0.0, 0.0, 1.0), 1.0)
    };
    vec3 filter = sample(pattern, UV * vec2(repeats)) * 0.5 + texture(unset, UV).rgb;
    for (int i = 0; i < bands.length(); i++) {
        if (UV.x < bands[i].end) {
            filter += turn * bands[i].color * (0.4 + weights[i]);
            break;
        }
    }
    float row;
    float part = 0.0;
    split(UV.y * 4.0, row, part);
    switch (int(row)) {
        case 0:
            discard;
        case 2:
            filter *= part;
            break;
        default:
            break;
    }
    COLOR = vec4(output ? filter : vec3(0.0), 0.75);
}
