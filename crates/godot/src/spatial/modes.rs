//! What the render modes of a `spatial` shader, and the names that it uses, say of how it is drawn.

use ashfx_shader::{
    Blend,
    pragmas::{Faces, Material},
};

use crate::{emit::Code, source::Result, syntax::Shader};

const MODES: &str = "blend_mix blend_add blend_sub blend_mul blend_premul_alpha cull_back \
    cull_front cull_disabled depth_draw_opaque depth_draw_always depth_draw_never \
    depth_test_default depth_test_disabled depth_test_disable unshaded ambient_light_disabled \
    skip_vertex_transform world_vertex_coords";

/// Those for lights, shadows, fog and the engine's own passes.
const IGNORED_MODES: &str = "depth_prepass_alpha depth_draw_alpha_prepass depth_test_inverted \
    sss_mode_skin wireframe diffuse_lambert diffuse_lambert_wrap diffuse_burley diffuse_toon \
    diffuse_oren_nayar specular_schlick_ggx specular_toon specular_blinn specular_phong \
    specular_disabled specular_occlusion_disabled ensure_correct_normals shadows_disabled \
    shadow_to_opacity vertex_lighting particle_trails alpha_to_coverage alpha_to_coverage_and_one \
    debug_shadow_splits fog_disabled async_visible async_hidden";

/// Each blend mode but the default, with the GLSL that gives the target its `color`.
#[rustfmt::skip]
const BLEND_MODES: [(&str, Blend, &str); 4] = [
    ("blend_add", Blend::Add, "ashfx_added_(color)"),
    ("blend_sub", Blend::Subtract, "ashfx_added_(color)"),
    ("blend_mul", Blend::Multiply, "vec4(ashfx_from_linear(color.rgb), 1.0)"),
    ("blend_premul_alpha", Blend::Premultiplied, "vec4(ashfx_from_linear(color.rgb) * ashfx_modulate().a, color.a)"),
];

pub(super) struct Drawing {
    pub blend: Blend,
    /// The GLSL for the stage's output.
    pub output: &'static str,
    /// Whether a pixel that is not discarded has an alpha of 1.
    pub is_cut_out: bool,
    pub material: Material,
}

pub(super) fn check(shader: &Shader) -> Result<()> {
    let is_known =
        |mode: &str| MODES.split(' ').chain(IGNORED_MODES.split(' ')).any(|it| it == mode);
    match shader.render_modes.iter().find(|it| !is_known(&it.text)) {
        Some(mode) => mode.place.refuse(format!("a `spatial` shader has no render mode `{mode}`")),
        None => Ok(()),
    }
}

pub(super) fn tests_depth(shader: &Shader) -> bool {
    !shader.has_mode("depth_test_disabled") && !shader.has_mode("depth_test_disable")
}

pub(super) fn drawing(shader: &Shader, fragment: &Code<'_>) -> Drawing {
    let uses = |name: &str| fragment.used.contains(name);
    let is_cut_out =
        ["ALPHA_SCISSOR", "ALPHA_SCISSOR_THRESHOLD", "ALPHA_HASH_SCALE"].into_iter().any(uses)
            && !uses("ALPHA_ANTIALIASING_EDGE");
    let has_alpha = uses("ALPHA") && !is_cut_out;
    let chosen = BLEND_MODES.into_iter().find(|(mode, ..)| shader.has_mode(mode));
    let is_opaque = !has_alpha && chosen.is_none() && !fragment.reads_picture;
    let (blend, output) = chosen
        .map_or((Blend::Premultiplied, "ashfx_covering_(color)"), |(_, blend, output)| {
            (blend, output)
        });
    let writes_depth = (is_opaque || shader.has_mode("depth_draw_always"))
        && !shader.has_mode("depth_draw_never")
        && tests_depth(shader);
    let faces = match (shader.has_mode("cull_disabled"), shader.has_mode("cull_front")) {
        (true, _) => Faces::Both,
        (false, true) => Faces::Back,
        (false, false) => Faces::Front,
    };
    Drawing { blend, output, is_cut_out, material: Material { faces, writes_depth } }
}
