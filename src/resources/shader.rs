//! Shaders, checked against the library's pipeline layout before a driver sees them.

use std::{borrow::Cow, ops::RangeInclusive};

use ash::vk;
use ashfx_shader::{
    Blend, Epilogue, ParsedStage, Resource, SamplerUse, Stage, Varying,
    bindings::{self, DrawBlock, LevelKind, ViewBlock},
    bounds::{FragmentBounds, LazyBounds, VertexBounds, differentiates_reads},
    check_fed,
    link::{self, Delivery},
};

use super::{Encoding, Role, format, location, unsupported, vertex_stage::WORLD_NORMAL};
use crate::{
    error::{Error, Result, check_range},
    limits::{MAX_PARAMETER_BYTES, MAX_VARIANTS},
};

/// What a shader draws on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Surface {
    Quads,
    Meshes,
    Strips,
    Generated,
    Canvas(vk::Format),
    Scratch,
    /// An image of the plan's own. Only the planner draws with such a shader.
    Transient,
}

impl Surface {
    pub fn is_3d(self) -> bool {
        matches!(self, Self::Meshes | Self::Strips)
    }

    pub fn is_target(self) -> bool {
        matches!(self, Self::Quads | Self::Generated) || self.is_3d()
    }

    /// What a shader for it draws in, in a recording on a target in `target`.
    #[inline]
    pub fn encoding(self, target: Encoding) -> Encoding {
        match self {
            Self::Canvas(format) => Encoding::without_white_level(format),
            _ => target,
        }
    }
}

/// The SPIR-V of one stage.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Code<'a> {
    Bytes(&'a [u8]),
    /// From a caller that had to read it first, so that it is not read twice.
    Parsed(&'a ParsedStage),
}

impl<'a> Code<'a> {
    /// An error names `shader`.
    pub fn parse(self, shader: &str) -> Result<Cow<'a, ParsedStage>> {
        match self {
            Self::Bytes(bytes) => ParsedStage::parse(bytes)
                .map(Cow::Owned)
                .ok_or_else(|| Error::NotSpirv { shader: shader.into() }),
            Self::Parsed(stage) => Ok(Cow::Borrowed(stage)),
        }
    }
}

/// A shader, for [`Renderer::add_shader`](crate::Renderer::add_shader).
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct ShaderDesc<'a> {
    pub(crate) name: &'a str,
    pub(crate) fragment: Code<'a>,
    pub(crate) vertex: Option<Code<'a>>,
    pub(crate) displacement: Option<f32>,
    pub(crate) surface: Surface,
    pub(crate) blend: Option<Blend>,
    premultiplied_blend: Option<Blend>,
    push_size: usize,
    variants: u32,
    pub(crate) is_godots: bool,
    pub(crate) blends_encoded: bool,
    /// Whether its draws will infer their reads. It is then analysed when added, not in a frame.
    pub(crate) infers_reads: bool,
    /// Whether it is vouched for, as [`ParsedStage::guards_itself`] says.
    pub(crate) guards_itself: bool,
}

impl<'a> ShaderDesc<'a> {
    /// A fragment shader, as SPIR-V built with `ashfx.glsl`, for the flat [`Shape`](crate::Shape)s.
    /// `name` labels its draws in captures, timings and errors.
    pub const fn new(name: &'a str, fragment: &'a [u8]) -> Self {
        Self {
            name,
            fragment: Code::Bytes(fragment),
            vertex: None,
            displacement: None,
            surface: Surface::Quads,
            blend: None,
            premultiplied_blend: None,
            push_size: 0,
            variants: 1,
            is_godots: false,
            blends_encoded: false,
            infers_reads: false,
            guards_itself: false,
        }
    }

    /// The size in bytes of the push constants that each draw gives. Default: 0.
    ///
    /// It must be the size of the shader's block, which may be padded to a multiple of 16. A
    /// block may have [1 KiB](crate::limits::MAX_PARAMETER_BYTES): past the 128 bytes that every
    /// device can push, or if it is indexed per pixel or vertex, the library moves it to a buffer.
    pub const fn push_size(self, push_size: usize) -> Self {
        Self { push_size, ..self }
    }

    /// Default: [`Blend::ReplaceColor`] on a target and [`Blend::Replace`] on a canvas or a scratch
    /// image.
    pub const fn blend(self, blend: Blend) -> Self {
        Self { blend: Some(blend), ..self }
    }

    /// The blend on a [premultiplied](crate::TargetDesc::premultiplied) target. Default: the same,
    /// except that [`Blend::ReplaceColor`] becomes [`Blend::Replace`] unless the shader's alpha is
    /// always the same literal at the end of a colour, as in `vec4(color, 1.0)`.
    pub const fn premultiplied_blend(self, blend: Blend) -> Self {
        Self { premultiplied_blend: Some(blend), ..self }
    }

    /// How many values of the constant `ashfx_variant` draws use, each a pipeline. Default: 1.
    pub const fn variants(self, variants: u32) -> Self {
        Self { variants, ..self }
    }

    /// Makes it a shader for [`Shape::Mesh`](crate::Shape::Mesh).
    pub const fn for_meshes(self) -> Self {
        self.on(Surface::Meshes)
    }

    /// Gives it its own vertex stage, as SPIR-V built with `ashfx_quad.glsl` or, [for
    /// meshes](Self::for_meshes), with `ashfx_mesh.glsl`. It has no textures, shares the push
    /// constants, and writes each input of the fragment stage, at the same location and with the
    /// same type.
    pub const fn vertex(self, vertex: &'a [u8]) -> Self {
        Self { vertex: Some(Code::Bytes(vertex)), ..self }
    }

    /// How far its vertex stage may move a vertex out of a mesh's bounds, in the model's units.
    /// It counts only where the library can work out no bound. Without it, such a draw may cover
    /// the whole viewport.
    pub const fn displacement(self, displacement: f32) -> Self {
        Self { displacement: Some(displacement), ..self }
    }

    /// Makes it a shader for [`Shape::Strips`](crate::Shape::Strips). `vertex` has no inputs and no
    /// textures, shares the push constants, and writes `ashfx_uv` as a `vec2` at location 0, with
    /// any other input of the fragment stage.
    pub const fn for_strips(self, vertex: &'a [u8]) -> Self {
        Self { surface: Surface::Strips, vertex: Some(Code::Bytes(vertex)), ..self }
    }

    /// Makes it a shader for [`Shape::Generated`](crate::Shape::Generated). `vertex` is built with
    /// `ashfx_generated.glsl`, and is otherwise as any [vertex stage](Self::vertex).
    pub const fn for_generated(self, vertex: &'a [u8]) -> Self {
        Self { surface: Surface::Generated, vertex: Some(Code::Bytes(vertex)), ..self }
    }

    /// Makes it a shader for the particles of an emitter, to add as an
    /// [effect](crate::Renderer::add_shader_effect). It is built with `ashfx_particle_fragment.glsl`,
    /// and a [vertex stage](Self::vertex) of its own with `ashfx_particle_vertex.glsl`.
    pub const fn for_particles(self) -> Self {
        self.on(Surface::Generated)
    }

    /// Makes it a shader for the [steps](crate::Painter::step) of canvases in `format`.
    pub const fn for_canvas(self, format: vk::Format) -> Self {
        self.on(Surface::Canvas(format))
    }

    /// Makes it a shader for [scratch passes](crate::Painter::draw_with_passes). It sees the
    /// screen and colours as a shader on the target does.
    pub const fn for_scratch(self) -> Self {
        self.on(Surface::Scratch)
    }

    const fn on(self, surface: Surface) -> Self {
        // A vertex stage that came with `for_strips` or `for_generated` goes with it.
        let vertex = match self.surface {
            Surface::Strips | Surface::Generated => None,
            _ => self.vertex,
        };
        Self { surface, vertex, ..self }
    }

    pub(crate) fn inspect(&self) -> Result<Shader> {
        check_range("displacement", self.displacement.unwrap_or(0.0), 0.0, f32::MAX)?;
        check_range("variants", self.variants, 1, MAX_VARIANTS)?;
        let default_blend = match self.surface {
            Surface::Canvas(format) if !format::is_canvas(format) => {
                return Err(unsupported(Role::Canvas, format));
            }
            Surface::Canvas(_) | Surface::Scratch => Blend::Replace,
            _ => Blend::ReplaceColor,
        };
        let fragment = self.checked_stage(self.fragment, Stage::Fragment)?;
        let vertex = self.vertex_stage(&fragment)?;
        let block_size = fragment.parameters.size.max(vertex.parameters.size);
        self.check_push_size(block_size)?;
        let delivery = Delivery::of([&vertex, &fragment]);
        let mismatch = |reason| self.mismatch(reason);
        let mut linked = link::fragment(&fragment, delivery).map_err(mismatch)?;
        let vertex_words =
            link::vertex(&vertex, delivery, &mut linked.samplers).map_err(mismatch)?;

        let blend = self.blend.unwrap_or(default_blend);
        let moves_alpha = blend == Blend::ReplaceColor && fragment.has_own_alpha();
        let usual_premultiplied = if moves_alpha { Blend::Replace } else { blend };
        let stages = [&vertex, &fragment];
        let reads = |binding, offsets: &RangeInclusive<usize>| {
            stages.iter().any(|stage| stage.reads_members(binding, offsets))
        };
        let reads_view = |offsets| reads(bindings::VIEW_BLOCK, offsets);
        let bounds = LazyBounds::of(&fragment);
        if self.infers_reads {
            bounds.get();
        }
        let has_own_quad_stage = self.surface == Surface::Quads && self.vertex.is_some();
        let has_own_mesh_stage = self.surface == Surface::Meshes && self.vertex.is_some();
        let vertex_bounds = if has_own_quad_stage {
            VertexBounds::of(&vertex, bounds.get())
        } else if has_own_mesh_stage {
            // A mesh's varyings are not followed.
            VertexBounds::of(&vertex, &FragmentBounds::default())
        } else {
            None
        };
        let slots = fragment.resources.iter().filter_map(|it| it.texture_slot());
        let is_color =
            |slot| linked.samplers.iter().any(|it| it.slot == Some(slot) && it.sampling.is_color);
        let resources =
            stages.iter().flat_map(|stage| stage.resources.iter().map(move |it| (stage, it)));
        let data_slots = resources.filter_map(|(stage, texture)| {
            let slot = texture.texture_slot().filter(|&slot| !is_color(slot))?;
            stage.reads_color_channels(texture).then_some(slot)
        });
        Ok(Shader {
            data_slots: data_slots.collect(),
            name: self.name.into(),
            may_discard: fragment.may_discard(),
            is_opaque: fragment.is_opaque(),
            samples_picture: fragment.samples_picture(),
            reads_near_fade: reads(bindings::DRAW_BLOCK, &DrawBlock::NEAR_FADE),
            reads_tilt: stages.iter().any(|stage| stage.may_read_tilt()),
            can_carry_alpha: linked.epilogue.as_ref().is_some_and(Epilogue::can_carry_alpha),
            fragment: linked.words,
            epilogue: linked.epilogue,
            samplers: linked.samplers,
            reads_transform: reads_view(&ViewBlock::TRANSFORM),
            reads_distance: reads_view(&ViewBlock::FROM_EYE),
            reads_nest: ViewBlock::OF_NEST.iter().any(reads_view),
            reads_quad_size: reads(bindings::DRAW_BLOCK, &DrawBlock::QUAD_SIZE),
            reads_draw_block: stages.iter().any(|stage| stage.reads_block(bindings::DRAW_BLOCK)),
            reads_curves: vertex.uses(bindings::CURVES),
            reads_blurred: fragment.uses(bindings::BLURRED),
            makes_its_own_colors: fragment.makes_its_own_colors(),
            predates_hdr: fragment.predates_hdr(),
            blurs_stored_values: fragment.blurs_stored_values(),
            reads_levels: fragment.uses(bindings::LEVELS),
            level_kind: fragment.level_kind(),
            premultiplied_blend: self.premultiplied_blend.unwrap_or(usual_premultiplied),
            vertex: Some(vertex_words),
            vertex_locations: vertex.inputs.iter().flat_map(|it| it.location..it.end()).collect(),
            reads_normals: self.reads_normals(&vertex, &fragment),
            is_godots: self.is_godots,
            blends_encoded: self.blends_encoded,
            is_built_in: self.guards_itself,
            has_own_quad_stage,
            has_own_mesh_stage,
            vertex_bounds,
            differentiates_reads: differentiates_reads(&fragment),
            bounds,
            displacement: self.displacement,
            surface: self.surface,
            blend,
            push_size: self.push_size as u32,
            delivery,
            variants: self.variants,
            texture_slots: slots.max().map_or(0, |highest| highest + 1),
        })
    }

    fn check_push_size(&self, block_size: u32) -> Result<()> {
        let shader = || self.name.to_owned();
        if block_size > MAX_PARAMETER_BYTES {
            return Err(Error::PushConstantsTooLarge { shader: shader(), size: block_size });
        }
        let given = self.push_size;
        let fitting = block_size as usize..=block_size.next_multiple_of(16) as usize;
        if !fitting.contains(&given) || !given.is_multiple_of(4) {
            return Err(Error::PushConstantSize { shader: shader(), expected: block_size, given });
        }
        Ok(())
    }

    fn reads_normals(&self, vertex: &ParsedStage, fragment: &ParsedStage) -> bool {
        let is_read = |stage: &ParsedStage, location| {
            stage.inputs.iter().any(|it| it.location == location && it.is_read)
        };
        self.surface == Surface::Meshes
            && match self.vertex {
                Some(_) => is_read(vertex, location::NORMAL),
                // The library's vertex stage always passes them on.
                None => is_read(fragment, WORLD_NORMAL),
            }
    }

    /// The host's vertex stage or the library's, which is fed and feeds `fragment`.
    fn vertex_stage(&self, fragment: &ParsedStage) -> Result<Cow<'a, ParsedStage>> {
        let default = Code::Bytes(self.surface.default_vertex(&fragment.inputs));
        let vertex = self.checked_stage(self.vertex.unwrap_or(default), Stage::Vertex)?;
        if self.vertex.is_some() {
            let not_on_target = "has a vertex stage, which only shaders for the target take";
            let given = self.surface.vertex_inputs().ok_or_else(|| self.mismatch(not_on_target))?;
            check_fed(&vertex.inputs, given).map_err(|_| {
                self.mismatch("has an input that nothing feeds in its vertex stage")
            })?;
        }
        check_fed(&fragment.inputs, &vertex.outputs).map_err(|reason| self.mismatch(reason))?;
        Ok(vertex)
    }

    /// Reads `code`, and checks that the device and the pipeline layout can run it as `stage`.
    fn checked_stage(&self, code: Code<'a>, stage: Stage) -> Result<Cow<'a, ParsedStage>> {
        let mut parsed = code.parse(self.name)?;
        if self.guards_itself {
            parsed.to_mut().guards_itself = true;
        }
        if !parsed.fits_vulkan_1_1() {
            return Err(self.mismatch("needs more than core Vulkan 1.1, with no optional feature"));
        }
        if parsed.stage() != Some(stage) {
            return Err(self.mismatch(match stage {
                Stage::Vertex => "has no vertex entry point `main`",
                Stage::Fragment => "has no fragment entry point `main`",
            }));
        }
        if !parsed.outputs.iter().any(Varying::is_first_vector) {
            return Err(self.mismatch("lacks its output at location 0"));
        }
        let is_generated = |it: &Resource| it.is_used && it.is_of_generated_shape();
        if self.surface != Surface::Generated && parsed.resources.iter().any(is_generated) {
            return Err(self.mismatch("uses `ashfx_generated.glsl`, but is for another shape"));
        }
        // No barrier orders a canvas before a vertex stage. A Godot shader is never given one.
        let has_textures = stage == Stage::Fragment || self.is_godots;
        let is_provided =
            |it: &Resource| it.is_provided(stage) && (has_textures || it.texture_slot().is_none());
        match parsed.resources.iter().find(|it| !is_provided(it)) {
            None => Ok(parsed),
            Some(old) if old.is_slot_in_own_set() && stage == Stage::Fragment => Err(self
                .mismatch(
                    "gives a texture a descriptor set of its own, as the first `ashfx.glsl` did; \
                compile it again against today's `ashfx.glsl`, with ASHFX_TEXTURE",
                )),
            Some(unknown) => Err(Error::UnknownBinding {
                shader: self.name.into(),
                set: unknown.set,
                binding: unknown.binding,
            }),
        }
    }

    fn mismatch(&self, reason: &'static str) -> Error {
        Error::mismatch(self.name, reason)
    }
}

/// A shader that has been checked and linked.
pub(crate) struct Shader {
    pub name: String,
    pub fragment: Vec<u32>,
    /// `None` for the planner's own shaders, which use `quad.vert`.
    pub vertex: Option<Vec<u32>>,
    /// The locations of the attributes that its vertex stage declares.
    pub vertex_locations: Vec<u32>,
    pub reads_normals: bool,
    /// What it adds to each side of a mesh's bounds, where `vertex_bounds` gives none.
    pub displacement: Option<f32>,
    pub surface: Surface,
    pub blend: Blend,
    pub premultiplied_blend: Blend,
    pub may_discard: bool,
    /// Whether its alpha is always 1.
    pub is_opaque: bool,
    /// Whether it may sample the screen, its depth, or an image that is made for its draw.
    pub samples_picture: bool,
    /// Whether it fades itself as the camera passes through it.
    pub reads_near_fade: bool,
    /// Whether it may ask if its draw is tilted.
    pub reads_tilt: bool,
    /// Whether it can be made to write the alpha of the screen.
    pub can_carry_alpha: bool,
    /// Gives `fragment` with its output changed. `None` where that has no alpha.
    pub epilogue: Option<Epilogue>,
    /// In the order of their bindings.
    pub samplers: Vec<SamplerUse>,
    /// The slots whose red, green or blue it takes as they were stored.
    pub data_slots: Vec<u32>,
    pub reads_draw_block: bool,
    /// Whether it was translated from Godot's language. It then has its textures as Godot imports them.
    pub is_godots: bool,
    /// Whether it blends in sRGB-encoded values on every target.
    pub blends_encoded: bool,
    pub is_built_in: bool,
    /// Whether it is for flat shapes, and its vertex stage may move them.
    pub has_own_quad_stage: bool,
    /// The same for meshes.
    pub has_own_mesh_stage: bool,
    /// Of either stage, unless the analysis gave up.
    pub vertex_bounds: Option<VertexBounds>,
    pub bounds: LazyBounds,
    /// Whether what it reads for the helper pixels round its shape can show.
    pub differentiates_reads: bool,
    pub reads_curves: bool,
    pub reads_blurred: bool,
    /// Whether it draws the same in any colour space that it is told to.
    pub makes_its_own_colors: bool,
    /// Whether it takes white to be 1, and HDR10 to be sRGB.
    pub predates_hdr: bool,
    /// Whether its blur mixes what the screen holds, even where that is not linear light.
    pub blurs_stored_values: bool,
    pub reads_levels: bool,
    pub level_kind: LevelKind,
    pub reads_quad_size: bool,
    pub reads_distance: bool,
    /// Whether it asks where the 2D camera is. If not, all its lengths are in pixels.
    pub reads_transform: bool,
    /// Whether it asks for the clock or a camera, which a clip has its own of.
    pub reads_nest: bool,
    pub push_size: u32,
    pub delivery: Delivery,
    pub variants: u32,
    /// One more than the highest slot that it declares.
    pub texture_slots: u32,
}

impl Shader {
    /// Whether it reads its own pixel and replaces it, where the hardware would blend in other values.
    #[inline]
    pub fn blends_itself_in(&self, encoding: Encoding) -> bool {
        self.blends_encoded && (encoding.is_linear() || encoding == Encoding::Pq)
    }

    /// How its output is written on a target.
    pub fn blend_on(&self, encoding: Encoding, is_premultiplied: bool) -> Blend {
        if self.blends_itself_in(encoding) {
            Blend::Replace
        } else if is_premultiplied {
            self.premultiplied_blend
        } else {
            self.blend
        }
    }

    /// Whether it is drawn on the blend image, because the hardware would blend wrongly on the target:
    /// PQ values are not light, and a float does not stop at black.
    #[inline]
    pub fn blends_apart(&self, encoding: Encoding, is_premultiplied: bool) -> bool {
        let is_wrong = match encoding {
            Encoding::Srgb | Encoding::Linear => return false,
            Encoding::Float => self.blend_on(encoding, is_premultiplied) == Blend::Subtract,
            Encoding::Pq => !self.blend_on(encoding, is_premultiplied).replaces_color(),
        };
        is_wrong && self.surface.is_target() && self.epilogue.is_some()
    }

    /// Whether it reads the screen through a filter.
    #[inline]
    pub fn reads_filtered(&self) -> bool {
        self.reads_blurred || self.reads_levels
    }
}

/// The words of one of the library's own modules, whose bytes need not be aligned.
pub(crate) fn words(code: &[u8]) -> Vec<u32> {
    code.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect()
}
