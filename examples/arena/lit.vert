#version 450

layout(push_constant) uniform Object {
    mat4 to_clip;
} object;

layout(location = 0) in vec3 vertex_position;
layout(location = 1) in vec4 vertex_paint;
layout(location = 2) in vec2 vertex_uv;

layout(location = 0) out vec3 position;
layout(location = 1) out vec4 paint;
layout(location = 2) out vec2 uv;
// The cloak's own vertex stage must put each vertex in the very same place.
invariant gl_Position;

void main() {
    position = vertex_position;
    paint = vec4(pow(vertex_paint.rgb, vec3(2.2)), vertex_paint.a);
    uv = vertex_uv;
    gl_Position = object.to_clip * vec4(position, 1.0);
}
