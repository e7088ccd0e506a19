// All 128 bytes, shared by both stages.
layout(push_constant) uniform Push {
    vec2 offset;
    float left;
    float depth;
    mat4 matrix;
    vec4 colors[3];
} push;
