#version 450
// One triangle over the whole target. Its depth of 0 is the far plane under reversed Z.

layout(location = 0) out vec2 clip;

void main() {
    clip = 4.0 * vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) - 1.0;
    gl_Position = vec4(clip, 0.0, 1.0);
}
