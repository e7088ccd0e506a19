//! How the stages of a `canvas_item` shader differ on particles.

use ashfx_shader::Blend;

use crate::emit::Code;

/// The slot that an emitter gives its sprite.
pub(super) const SPRITE_SLOT: usize = 11;

pub(super) const INCLUDE: &str = "ashfx_particle_vertex.glsl";
pub(super) const QUAD: &str =
    concat!(include_str!("instance.glsl"), include_str!("canvas_particle.glsl"));

/// What the vertex stage begins and ends with.
pub(super) const MAKE: &str = "    ashfx_made_ = ashfx_particle_vertex();\n";
pub(super) const HIDE_DEAD: &str =
    "    if (!ashfx_made_.particle.is_alive) gl_Position = ASHFX_NOWHERE;\n";

/// The built-in variables that come from the particle. In 2D, Godot's angle is anticlockwise.
const VARIABLES: [(&str, &str); 3] = [
    ("COLOR", "*= ashfx_made_.color"),
    ("INSTANCE_ID", "= ashfx_instance_id_(ashfx_made_.particle)"),
    ("INSTANCE_CUSTOM", "= ashfx_instance_custom_(ashfx_made_.particle) * vec4(-1, 1, 1, 1)"),
];

/// The statements that give them to `vertex()`.
pub(super) fn set_variables(code: &Code<'_>) -> String {
    let used = VARIABLES.iter().filter(|(name, _)| code.used.contains(*name));
    used.map(|(name, change)| format!("    {name} {change};\n")).collect::<Vec<_>>().concat()
}

/// Converts `color` for a target of linear light. Particles cover each other within one draw, so
/// they cannot blend themselves with a copy of the screen as a quad does.
pub(super) fn to_target(blend: Blend) -> &'static str {
    match blend {
        Blend::Multiply => "        color.rgb = ashfx_decode(color.rgb);\n",
        _ => "        color.rgb = ashfx_from_godot_(vec4(color.rgb, 1.0)).rgb;\n",
    }
}
