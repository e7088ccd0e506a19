#version 450
// Tinted glass. The blend multiplies the picture by the result.

// Unused, but `lit.vert` gives it.
layout(location = 0) in vec3 position;
layout(location = 1) in vec4 paint;
layout(location = 2) in vec2 uv;

layout(location = 0) out vec4 result;

void main() {
    float slant = uv.x - 0.6 * uv.y;
    float streaks = float(abs(slant + 0.3) < 0.05) + float(abs(slant + 0.19) < 0.015);
    result = vec4(paint.rgb + 0.2 * streaks, 1.0);
}
