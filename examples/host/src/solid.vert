#version 450

layout(push_constant) uniform Solid {
    mat4 to_clip;
    mat4 to_world;
} solid;

layout(location = 0) in vec3 position;
layout(location = 1) in vec4 paint;

layout(location = 0) out vec3 world;
layout(location = 1) out vec4 color;

void main() {
    world = (solid.to_world * vec4(position, 1.0)).xyz;
    color = paint;
    gl_Position = solid.to_clip * vec4(position, 1.0);
}
