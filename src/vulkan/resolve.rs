//! Binds a plan: makes or finds every object that it needs, so that recording cannot fail.

use ash::vk;
use ashfx_shader::{bindings::Sampling, link::Delivery};

use super::{
    Backend,
    commands::Barrier,
    descriptors::SetContents,
    factory::Factory,
    frame_data::FrameData,
    images::Images,
    meshes::OWN_LAYOUT,
    passes::{Attachments, PassKey},
    pipelines::PipelineKey,
    resolved::{BoundSet, Resolved, ResolvedDraw, ResolvedPass, Transfer},
    scopes::ScopeWriter,
    textures::Textures,
};
use crate::{
    draw::{DrawList, DrawRecord, Fading, Geometry, ImageState, InputImage, ResolvedView},
    error::{Error, Result},
    handle::Key,
    plan::{Op, Pass, PassRole, PlannedDraw, Schedule, Transition},
    resources::{Encoding, Image, Resources, Shader, TextureForm, TextureInfo, VertexLayout, Wrap},
};

/// How to bind a plan.
#[derive(Clone, Copy)]
pub(crate) struct Binding<'a> {
    /// The plan's number. It has the pool's images until that is released.
    pub holder: u64,
    /// The host's image for each transient, if it gave one. It may be short.
    pub supplied: &'a [Option<Key>],
    pub is_timed: bool,
}

/// What came of binding a plan.
pub(crate) struct Bound {
    /// Its place among the frame's recordings, if it has work.
    pub recording: Option<usize>,
    pub built_pipelines: u32,
}

impl Backend {
    /// Fills `resolved`, but for its uploads. `schedule` was built from `list` and `view`, and all
    /// that they name is still there.
    pub fn bind(
        &mut self,
        resolved: &mut Resolved,
        resources: &Resources,
        list: &DrawList,
        schedule: &Schedule,
        view: &ResolvedView,
        binding: Binding<'_>,
    ) -> Result<Bound> {
        resolved.unbind();
        resolved.calls.get_or_insert_with(|| self.calls.clone());
        resolved.layout = self.factory.layout.pipeline.handle;
        resolved.far_depth = view.far_depth();
        let built_before = self.built_pipelines();
        let recording = self
            .bind_work(resolved, resources, list, schedule, view, binding)
            .inspect_err(|_| self.release_transients(binding.holder))?;
        resolved.barriers.extend(schedule.transitions.iter().map(|it| barrier(it, &self.images)));
        self.factory.garbage.count_recording();
        Ok(Bound { recording, built_pipelines: self.built_pipelines().wrapping_sub(built_before) })
    }

    /// Binds all but the barriers. Returns the value for `Bound::recording`.
    fn bind_work(
        &mut self,
        resolved: &mut Resolved,
        resources: &Resources,
        list: &DrawList,
        schedule: &Schedule,
        view: &ResolvedView,
        Binding { holder, supplied, is_timed }: Binding<'_>,
    ) -> Result<Option<usize>> {
        let Self { images, factory, .. } = self;
        let specs = &schedule.transients;
        images.transients.lend_to(holder, factory, specs, supplied, view.target.size)?;
        if schedule.passes.is_empty() {
            return Ok(None);
        }
        self.resolve_passes(resolved, resources, list, schedule, view)?;
        self.note_uses(list, schedule);

        let Self { images, frames, factory, .. } = self;
        let mut scopes = list.draws.len();
        for (index, op) in schedule.ops.iter().enumerate() {
            let (from, to) = match *op {
                Op::Clear(image) => (image, image),
                Op::Copy { from, to, .. } => (from, to),
                _ => {
                    scopes += usize::from(matches!(op, Op::End));
                    continue;
                }
            };
            let (from, to) = (images[from].as_copy_source(), images[to].layer);
            resolved.transfers.push(Transfer { op: index, from, to });
        }
        let queries = &mut frames.unused(factory)?.queries;
        queries.reserve(&factory.context, if is_timed { 2 * scopes as u32 } else { 0 })?;
        resolved.timestamps = queries.reserved();
        let has_labels = factory.context.debug_utils.is_some();
        ScopeWriter::new(&mut resolved.scopes, queries, list, resources, has_labels).run(schedule);
        Ok(Some(frames.keep()))
    }

    /// Keeps all that a plan uses from being destroyed before its frame has finished. Pipelines,
    /// meshes and transients are noted as they are resolved.
    fn note_uses(&mut self, list: &DrawList, schedule: &Schedule) {
        let garbage = &self.factory.garbage;
        let drawn_on = schedule.passes.iter().map(|pass| pass.color);
        for image in drawn_on.chain(schedule.host_images.iter().map(|(image, _)| *image)) {
            self.images.note_use(garbage, image);
        }
        for input in &list.inputs {
            match input.image {
                InputImage::Texture(key) => {
                    // The input of a draw that was left out may have been removed since.
                    if let Some(texture) = self.textures.registered.get_mut(key) {
                        garbage.note_use(texture);
                    }
                }
                InputImage::Drawn(image) => self.images.note_use(garbage, image),
                InputImage::Screen | InputImage::Scratch(_) => {}
            }
        }
    }

    /// Fills the passes and draws of `resolved`, and the current frame's unused data.
    fn resolve_passes(
        &mut self,
        resolved: &mut Resolved,
        resources: &Resources,
        list: &DrawList,
        schedule: &Schedule,
        view: &ResolvedView,
    ) -> Result<()> {
        let Self { images, textures, meshes, strips, frames, factory, .. } = self;
        let data = frames.unused(factory)?;
        // SAFETY: `data` is unused.
        unsafe { data.fill(factory, list, schedule) }?;
        resolved.data_buffer = data.buffer.handle();
        resolved.instances_offset = data.instances_offset;

        for pass in &schedule.passes {
            let (attachments, objects) = match pass.role {
                PassRole::Host => {
                    let attachments = factory.passes.hosts.attachments(view);
                    (
                        attachments.ok_or(Error::invalid_handle("render_pass"))?,
                        ResolvedPass::default(),
                    )
                }
                _ => own_pass(pass, images, factory)?,
            };
            debug_assert!(pass.draws.is_empty() || pass.draws.start == resolved.draws.len());
            for planned in &schedule.draws[pass.draws.clone()] {
                let draw = &list.draws[planned.draw as usize];
                let shader = &resources.shaders[draw.shader];
                let vertex_layout = match draw.geometry {
                    Geometry::Mesh { mesh, .. } | Geometry::Copies { mesh, .. } => {
                        if resolved.meshes.last().is_none_or(|(last, _)| *last != mesh) {
                            factory.garbage.note_use(&mut meshes[mesh]);
                            resolved.meshes.push((mesh, meshes[mesh].buffers));
                        }
                        meshes[mesh].buffers.layout
                    }
                    Geometry::Pieces { .. } => {
                        // No mesh of the host's has the default key.
                        let shared = Key::default();
                        if resolved.meshes.last().is_none_or(|(last, _)| *last != shared) {
                            resolved.meshes.push((shared, strips.buffers(&factory.context)?));
                        }
                        OWN_LAYOUT
                    }
                    _ => VertexLayout::default(),
                };
                let key = PipelineKey::new(
                    shader,
                    draw.variant,
                    attachments,
                    &view.target,
                    vertex_layout,
                    draw.raster,
                );
                let contents = set_contents(
                    planned,
                    list,
                    resources,
                    images,
                    textures,
                    factory,
                    view.encoding,
                )?;
                // SAFETY: `data` was filled above. The views are the library's, or the host vouched
                // for them in `TextureDesc::view`.
                let set = unsafe { data.set_for(factory, &contents) }?;
                resolved.draws.push(ResolvedDraw {
                    draw: planned.draw,
                    push_size: match shader.delivery {
                        Delivery::PushConstants => shader.push_size,
                        Delivery::Spilled => 0,
                    },
                    mesh: resolved.meshes.len().saturating_sub(1) as u32,
                    scissor: planned.scissor.to_vk(pass.viewport.min),
                    pipeline: factory.pipeline(draw.shader, shader, key)?,
                    set: with_offsets(set, draw, shader, data, pass.view_block),
                    generated_offset: match draw.geometry {
                        Geometry::Pieces { blocks, .. } | Geometry::Copies { blocks, .. } => {
                            data.spilled_offset + blocks
                        }
                        _ => 0,
                    },
                });
            }
            resolved.passes.push(objects);
        }
        resolved.generated_set = data.generated_set();
        Ok(())
    }
}

/// The objects of one of the library's render passes.
fn own_pass(
    pass: &Pass,
    images: &mut Images,
    factory: &mut Factory,
) -> Result<(Attachments, ResolvedPass)> {
    let depth = pass.depth.map(|depth| images[depth.image].as_depth());
    let attachments = images[pass.color].attachments(depth);
    let framebuffer = images[pass.color].framebuffer(&mut factory.passes, depth)?;
    let render_pass = factory.passes.get(PassKey::of(pass, attachments))?;
    Ok((attachments, ResolvedPass { render_pass, framebuffer }))
}

fn barrier(&Transition { image, mut from, to }: &Transition, images: &Images) -> Barrier {
    // The host may have had any other use for the memory of its own image.
    if from.layout() == vk::ImageLayout::UNDEFINED
        && matches!(image, Image::Transient(index) if images.transients.is_supplied(index))
    {
        from = ImageState::UNDEFINED;
    }
    Barrier { layer: images[image].layer, from, to }
}

/// `view_block` is that of the draw's pass.
#[inline]
fn with_offsets(
    set: vk::DescriptorSet,
    draw: &DrawRecord,
    shader: &Shader,
    data: &FrameData,
    view_block: usize,
) -> BoundSet {
    let spilled = |at| data.spilled_offset + at;
    let has_block =
        shader.reads_draw_block || draw.raster.is_tilted || draw.raster.fading != Fading::Off;
    BoundSet {
        set,
        view_offset: draw.view_block.map_or(FrameData::view_block_offset(view_block), spilled),
        parameters_offset: match shader.delivery {
            Delivery::PushConstants => 0,
            Delivery::Spilled => spilled(draw.parameters),
        },
        draw_offset: if has_block { spilled(draw.block) } else { 0 },
    }
}

/// How a texture is sampled by a shader that asks for `sampling`.
#[inline]
fn sampling_of(texture: &TextureInfo, mut sampling: Sampling) -> Sampling {
    sampling.is_nearest |= texture.is_nearest;
    sampling.has_levels |= texture.is_mipmapped_data;
    sampling.repeats = texture.wrap.map_or(sampling.repeats, |wrap| wrap != Wrap::Clamp);
    sampling.mirrors = texture.wrap == Some(Wrap::Mirror);
    sampling
}

/// The form of a texture that `shader` samples in `slot`. `encoding` is the target's.
#[inline]
pub(super) fn texture_form(
    shader: &Shader,
    slot: u32,
    texture: &TextureInfo,
    encoding: Encoding,
) -> TextureForm {
    let last = shader.samplers.iter().rfind(|used| used.slot == Some(slot));
    last.map_or(TextureForm::Data, |used| {
        TextureForm::for_use(shader, sampling_of(texture, used.sampling), encoding)
    })
}

/// A shader may mention a copy that was never made, and Vulkan would still want an image there in
/// the right layout. So every binding gets one. `encoding` is the target's.
#[inline]
fn set_contents(
    planned: &PlannedDraw,
    list: &DrawList,
    resources: &Resources,
    images: &Images,
    textures: &mut Textures,
    factory: &Factory,
    encoding: Encoding,
) -> Result<SetContents> {
    let copy = |image: Option<Image>| {
        image.map_or(&textures.magenta, |image| &images[image]).sampled_view()
    };
    let mut contents = SetContents {
        screen: copy(planned.screen),
        depth: copy(planned.depth),
        has_depth_in_first_slot: false,
        is_depth_in_place: planned.depth.is_some_and(|image| images[image].is_depth_buffer()),
        textures: [textures.white.sampled_view(); _],
        samplers: Default::default(),
    };
    let draw = &list.draws[planned.draw as usize];
    let shader = &resources.shaders[draw.shader];
    let uses = &shader.samplers;
    contents.samplers.iter_mut().zip(uses).for_each(|(sampler, used)| *sampler = used.sampling);
    for input in list.inputs_of(draw) {
        let view = &mut contents.textures[input.slot as usize];
        let key = match input.image {
            InputImage::Texture(key) => key,
            InputImage::Screen | InputImage::Scratch(_) => continue,
            InputImage::Drawn(image) => {
                *view = images[image].sampled_view();
                contents.has_depth_in_first_slot |= images[image].is_depth_buffer();
                continue;
            }
        };
        let info = &resources.textures[key];
        let samplers = contents.samplers.iter_mut().zip(uses);
        for (sampler, _) in samplers.filter(|(_, used)| used.slot == Some(input.slot)) {
            *sampler = sampling_of(info, *sampler);
        }
        *view = textures.view(factory, key, texture_form(shader, input.slot, info, encoding))?;
    }
    Ok(contents)
}
