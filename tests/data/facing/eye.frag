#version 450
#include "ashfx.glsl"

layout(push_constant) uniform Shown {
    int shown;
};

void main() {
    vec3 all[4] = vec3[](
        ashfx_eye() / 10.0, ashfx_view_direction(), ashfx_point() / 10.0, ashfx_view_direction(ashfx_point()));
    ashfx_color = vec4(0.5 + 0.5 * all[shown], 1.0);
}
