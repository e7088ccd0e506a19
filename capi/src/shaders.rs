//! The host's own shaders.

use std::ffi::{c_char, c_void};

use ashfx::{Blend, ShaderDesc, ShaderId, ash::vk};
use bytemuck::CheckedBitPattern;

use crate::{
    boundary::{array, choice, output, text},
    error::{AshfxResult, Failure, Outcome},
    growable::{init, read},
    renderer::{AshfxRenderer, enter},
    values::AshfxShaderId,
};

/// How a shader's output is blended with the pixels that are already there.
#[derive(Clone, Copy, CheckedBitPattern)]
#[repr(u32)]
pub enum AshfxBlend {
    /// `REPLACE_COLOR` on a target, and `REPLACE` on a canvas or a scratch image.
    Default = 0,
    /// Replaces colour and alpha.
    Replace = 1,
    /// Replaces colour and leaves alpha.
    ReplaceColor = 2,
    /// Blends colour and alpha "over", by the output's straight alpha.
    Over = 3,
    /// Blends colour by the output's alpha and leaves alpha.
    OverColor = 4,
    /// Adds colour, times the output's alpha, and leaves alpha.
    Add = 5,
    /// Subtracts colour, times the output's alpha, and leaves alpha.
    Subtract = 6,
    /// Multiplies colour by the output's and leaves alpha.
    Multiply = 7,
    /// Blends colour and alpha "over", for an output whose alpha is premultiplied.
    Premultiplied = 8,
}

/// `AshfxBlend` in the header, before it is checked.
pub type RawBlend = u32;

/// What a shader draws.
#[derive(Clone, Copy, PartialEq, CheckedBitPattern)]
#[repr(u32)]
pub enum AshfxShaderFor {
    /// The flat shapes, on a target.
    Quads = 0,
    /// `ASHFX_SHAPE_MESH`.
    Meshes = 1,
    /// `ASHFX_SHAPE_STRIPS`.
    Strips = 2,
    /// The flat shapes, in the steps of a canvas.
    Canvas = 3,
    /// The flat shapes, in the scratch passes of `ashfx_draw_with_passes`.
    Scratch = 4,
    /// `ASHFX_SHAPE_GENERATED`.
    Generated = 5,
    /// The particles of an emitter, for `ashfx_add_shader_effect`.
    Particles = 6,
}

/// `AshfxShaderFor` in the header, before it is checked.
pub type RawShaderFor = u32;

/// A shader of your own, as SPIR-V built with `ashfx.glsl`.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct AshfxShaderDesc {
    struct_size: u32,
    /// What it draws.
    shader_for: RawShaderFor,
    /// For a canvas, its format.
    canvas_format: vk::Format,
    /// How its output meets what is there.
    blend: RawBlend,
    /// The size in bytes of its push-constant block, which may be padded to a multiple of 16.
    push_size: u32,
    /// How many values of the constant `ashfx_variant` draws use, each a pipeline; 0 stands for 1.
    variants: u32,
    /// Labels its draws in captures, timings and errors. Required.
    name: *const c_char,
    /// The fragment stage. Required.
    fragment: *const c_void,
    /// Its size in bytes.
    fragment_size: usize,
    /// The vertex shader. Strips and generated shapes need one, and it is optional for quads,
    /// meshes and particles. It has no textures, shares the push constants, and writes every input
    /// of the fragment shader, with `ashfx_uv` as a `vec2` at location 0. It includes
    /// `ashfx_quad.glsl`, `ashfx_mesh.glsl`, `ashfx_generated.glsl` or
    /// `ashfx_particle_vertex.glsl`. For strips it has no inputs.
    vertex: *const c_void,
    /// Its size in bytes.
    vertex_size: usize,
    /// How far that stage may move a vertex out of a mesh's bounds, in the model's units. It counts
    /// only where the library can work out no bound. With 0, such a draw may cover the whole viewport.
    displacement: f64,
}

growable!(AshfxShaderDesc ends with displacement);

impl AshfxShaderDesc {
    /// # Safety
    ///
    /// Its pointers follow the pointer rules during `'a`.
    unsafe fn to_desc<'a>(self) -> Outcome<ShaderDesc<'a>> {
        // SAFETY: the caller's promise.
        let name = unsafe { text(self.name, "name") }?;
        // SAFETY: the caller's promise.
        let fragment = unsafe { array(self.fragment.cast(), self.fragment_size, "fragment") }?;
        // SAFETY: the caller's promise.
        let vertex = unsafe { array(self.vertex.cast(), self.vertex_size, "vertex") }?;
        let desc = ShaderDesc::new(name, fragment)
            .push_size(self.push_size as usize)
            .variants(self.variants.max(1));
        let is_stated = self.displacement != 0.0;
        let desc = if is_stated { desc.displacement(self.displacement as f32) } else { desc };
        let shader_for = choice(self.shader_for, "shader_for")?;
        let has_right_stages = match shader_for {
            AshfxShaderFor::Strips | AshfxShaderFor::Generated => !vertex.is_empty(),
            AshfxShaderFor::Quads | AshfxShaderFor::Meshes | AshfxShaderFor::Particles => true,
            _ => vertex.is_empty(),
        };
        if !has_right_stages {
            return Err(Failure::invalid(
                "vertex",
                "given for strips and generated shapes, and left out for a canvas or scratch passes",
            ));
        }
        let desc = match shader_for {
            AshfxShaderFor::Quads if vertex.is_empty() => desc,
            AshfxShaderFor::Quads => desc.vertex(vertex),
            AshfxShaderFor::Meshes if vertex.is_empty() => desc.for_meshes(),
            AshfxShaderFor::Meshes => desc.for_meshes().vertex(vertex),
            AshfxShaderFor::Strips => desc.for_strips(vertex),
            AshfxShaderFor::Generated => desc.for_generated(vertex),
            AshfxShaderFor::Particles if vertex.is_empty() => desc.for_particles(),
            AshfxShaderFor::Particles => desc.for_particles().vertex(vertex),
            AshfxShaderFor::Canvas => desc.for_canvas(self.canvas_format),
            AshfxShaderFor::Scratch => desc.for_scratch(),
        };
        Ok(match choice(self.blend, "blend")? {
            AshfxBlend::Default => desc,
            AshfxBlend::Replace => desc.blend(Blend::Replace),
            AshfxBlend::ReplaceColor => desc.blend(Blend::ReplaceColor),
            AshfxBlend::Over => desc.blend(Blend::Over),
            AshfxBlend::OverColor => desc.blend(Blend::OverColor),
            AshfxBlend::Add => desc.blend(Blend::Add),
            AshfxBlend::Subtract => desc.blend(Blend::Subtract),
            AshfxBlend::Multiply => desc.blend(Blend::Multiply),
            AshfxBlend::Premultiplied => desc.blend(Blend::Premultiplied),
        })
    }
}

/// Fills in the defaults.
#[doc = pointer_rules!()]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_shader_desc_init(
    out: *mut AshfxShaderDesc,
    struct_size: usize,
) -> AshfxResult {
    // SAFETY: the caller's promises.
    unsafe { init("ashfx_shader_desc_init", out, struct_size) }
}

/// Registers a shader, after checking its push constants, bindings, inputs and capabilities.
///
/// # Safety
///
/// The SPIR-V is valid for Vulkan, as a compiler's output is. Function bodies are not checked.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_add_shader(
    renderer: *mut AshfxRenderer,
    desc: *const AshfxShaderDesc,
    shader: *mut AshfxShaderId,
) -> AshfxResult {
    // SAFETY: the caller's promises.
    unsafe {
        enter("ashfx_add_shader", renderer, |state| {
            let shader = output(shader, "shader")?;
            let desc = read(desc, "desc")?.to_desc()?;
            *shader = state.renderer.get()?.add_shader(&desc)?.to_bits();
            Ok(())
        })
    }
}

/// Forgets a shader.
#[doc = pointer_rules!()]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_remove_shader(
    renderer: *mut AshfxRenderer,
    shader: AshfxShaderId,
) -> AshfxResult {
    // SAFETY: the caller's promises.
    unsafe {
        enter("ashfx_remove_shader", renderer, |state| {
            Ok(state.renderer.get()?.remove_shader(ShaderId::from_bits(shader))?)
        })
    }
}

/// Adds a shader for quads, meshes or particles as an effect, under the name in `desc`, for
/// `ashfx_instance_create`. It hides an earlier effect of that name.
///
/// Its parameters are the members of its block and its textures, so the SPIR-V must keep its names,
/// and `push_size` is ignored. `pragmas` holds its `#pragma ashfx` lines, or is null.
///
/// # Safety
///
/// As for `ashfx_add_shader`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_add_shader_effect(
    renderer: *mut AshfxRenderer,
    desc: *const AshfxShaderDesc,
    pragmas: *const c_char,
) -> AshfxResult {
    // SAFETY: the caller's promises.
    unsafe {
        enter("ashfx_add_shader_effect", renderer, |state| {
            let desc = read(desc, "desc")?.to_desc()?;
            let pragmas = if pragmas.is_null() { "" } else { text(pragmas, "pragmas")? };
            Ok(state.renderer.get()?.add_shader_effect(&desc, pragmas)?)
        })
    }
}

/// Removes an effect that you added. Its instances can no longer be drawn.
#[doc = pointer_rules!()]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_remove_effect(
    renderer: *mut AshfxRenderer,
    effect: *const c_char,
) -> AshfxResult {
    // SAFETY: the caller's promises.
    unsafe {
        enter("ashfx_remove_effect", renderer, |state| {
            Ok(state.renderer.get()?.remove_effect(text(effect, "effect")?)?)
        })
    }
}
