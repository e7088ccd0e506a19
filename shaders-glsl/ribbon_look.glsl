// What both stages of a ribbon are told.
layout(push_constant) uniform Look {
    // sRGB-encoded. The gradient multiplies it.
    vec4 color;
    uint gradient_row;
    // The texture's u is the share of the length times the one, plus the other.
    float u_scale;
    float u_offset;
    float feather;
} look;
