// Six striped pillars in a ring. Each instance is one, as a strip round its four sides.

@group(0) @binding(0) var<uniform> view_projection: mat4x4f;

struct Corner {
    @builtin(position) clip: vec4f,
    @location(0) height: f32,
    @location(1) light: f32,
}

fn around(turns: f32) -> vec2f {
    return vec2f(cos(6.2831853 * turns), sin(6.2831853 * turns));
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) pillar: u32) -> Corner {
    let side = around(f32(index / 2u) / 4.0);
    let ground = 5.0 * around(f32(pillar) / 6.0) + 0.6 * side;
    let height = select(-3.0, 3.0, index % 2u == 1u);
    return Corner(view_projection * vec4f(ground.x, height, ground.y, 1.0), height, 0.7 + 0.3 * side.x);
}

@fragment
fn fragment(corner: Corner) -> @location(0) vec4f {
    let color = select(vec3f(0.8, 0.1, 0.05), vec3f(0.9), fract(corner.height) < 0.5);
    return vec4f(color * corner.light, 1.0);
}
