#version 450

layout(location = 0) in mat4 model_view_projection;
layout(location = 4) in vec3 position;
layout(location = 5) in vec2 texture_coordinate;

layout(location = 0) out vec2 uv;
// A host's material may draw the rest of the same triangles.
invariant gl_Position;

void main() {
    uv = texture_coordinate;
    gl_Position = model_view_projection * vec4(position, 1.0);
}
