#version 450
#include "ashfx_generated.glsl"

ASHFX_GENERATED_DATA Row { vec2 pitch; } row;

void main() {
    ashfx_uv = ashfx_corner();
    gl_Position = ashfx_to_clip(vec3(float(ashfx_piece()) * row.pitch + 20.0 * ashfx_uv, 0.0));
}
