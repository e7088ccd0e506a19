#version 450
// Two quads for each segment: from the middle line to one edge, and to the other.
#include "ashfx_curves.glsl"
#include "ashfx_generated.glsl"
#include "ribbon_look.glsl"

// `Rib` in src/builtin/ribbon/outline.rs explains it. Each point has its share of the length in w.
struct Rib {
    vec4 middle;
    vec4 edges[2];
    vec2 reaches;
    float half_width;
    float margin;
};

ASHFX_GENERATED_DATA Outline { Rib ribs[256]; } outline;

// How far it is from the middle line, to either side, and half of the width there.
layout(location = 1) out vec2 across;
layout(location = 2) out vec4 color;

void main() {
    uint index = (ashfx_piece() >> 1) + ashfx_joint();
    uint side = ashfx_piece() & 1u;
    vec4 point = outline.ribs[index].middle;
    across = vec2(0.0, outline.ribs[index].half_width);
    float reach = side == 0u ? outline.ribs[index].reaches.x : outline.ribs[index].reaches.y;
    if (ashfx_corner().y > 0.5 && reach > 0.0) {
        point = outline.ribs[index].edges[side];
        across = vec2(side == 0u ? -reach : reach, reach - outline.ribs[index].margin);
    }
    ashfx_uv = vec2(point.w * look.u_scale + look.u_offset, 0.0);
    color = look.color * ashfx_gradient(look.gradient_row, point.w);
    gl_Position = ashfx_to_clip(point.xyz);
}
