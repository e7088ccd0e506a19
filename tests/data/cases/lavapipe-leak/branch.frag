#version 450
// Mesa 22.3 leaks where the first number of a uniform block rules out half of a shader.
// What is left is large too, so that the leak shows.
#include "ashfx.glsl"

vec4 smeared(vec4 color, float spread) {
    for (int i = 1; i < 20; i++) {
        vec2 way = vec2(cos(float(i) + ashfx_time()), sin(float(i) + ashfx_time()));
        color = mix(color, ashfx_screen(ashfx_pixel() + spread * way), 0.1);
    }
    return color;
}

void main() {
    vec4 color = smeared(smeared(vec4(0.0), 1.0), 2.0);
    if (ashfx_draw.cell.x > 5.0) color = smeared(smeared(smeared(color, 3.0), 4.0), 5.0);
    ashfx_color = color;
}
