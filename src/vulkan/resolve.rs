//! Makes or finds every object that a recording needs, so that recording itself cannot fail.

use std::ops::Range;

use ash::vk;

use super::{
    Backend, descriptors::SetContents, factory::Factory, images::Images, passes::PassKey,
    pipelines::PipelineKey, textures::Textures,
};
use crate::{
    draw::{DrawList, Geometry, InputImage, ResolvedView},
    error::Result,
    plan::{PlannedDraw, Schedule},
    resources::{Encoding, Image, Resources, TextureForm, VertexLayout},
};

#[derive(Default)]
pub(super) struct Resolved {
    /// One for each of `Schedule::passes`.
    pub passes: Vec<ResolvedPass>,
    pub draws: Vec<ResolvedDraw>,
}

pub(super) struct ResolvedPass {
    pub render_pass: vk::RenderPass,
    pub framebuffer: vk::Framebuffer,
    /// Into `Resolved::draws`.
    pub draws: Range<usize>,
}

pub(super) struct ResolvedDraw {
    /// Into `DrawList::draws`.
    pub draw: usize,
    pub scissor: vk::Rect2D,
    pub pipeline: vk::Pipeline,
    pub set: vk::DescriptorSet,
}

impl Backend {
    /// Fills `self.resolved`, and the current frame's unused data.
    pub(super) fn resolve(
        &mut self,
        resources: &Resources,
        list: &DrawList,
        schedule: &Schedule,
        view: &ResolvedView,
    ) -> Result<()> {
        let Self { images, textures, meshes, frames, resolved, factory, .. } = self;
        resolved.passes.clear();
        resolved.draws.clear();
        images.transients.lend(factory, &schedule.transients, view.target.size)?;
        let data = frames.unused(factory)?;
        // SAFETY: `data` is unused.
        unsafe { data.fill(factory, list, schedule) }?;

        for pass in &schedule.passes {
            let depth = pass.depth.map(|depth| images[depth.image].as_depth());
            let attachments = images[pass.color].attachments(depth);
            let framebuffer = images[pass.color].framebuffer(&mut factory.passes, depth)?;
            let render_pass = factory.passes.get(PassKey::of(pass, attachments))?;

            let first = resolved.draws.len();
            for planned in &schedule.draws[pass.draws.clone()] {
                let draw = &list.draws[planned.draw as usize];
                let shader = &resources.shaders[draw.shader];
                let vertex_layout = match draw.geometry {
                    Geometry::Mesh { mesh, .. } => meshes[mesh].buffers.layout,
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
                resolved.draws.push(ResolvedDraw {
                    draw: planned.draw as usize,
                    scissor: planned.scissor.to_vk(pass.viewport.min),
                    pipeline: factory.pipeline(draw.shader, shader, key)?,
                    // SAFETY: `data` was filled above. The views are the library's, or the host
                    // vouched for them in `TextureDesc::view`.
                    set: unsafe { data.set_for(factory, &contents) }?,
                });
            }
            let draws = first..resolved.draws.len();
            resolved.passes.push(ResolvedPass { render_pass, framebuffer, draws });
        }
        Ok(())
    }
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
        let mut form = TextureForm::Data;
        let samplers = contents.samplers.iter_mut().zip(uses);
        for (sampler, _) in samplers.filter(|(_, used)| used.slot == Some(input.slot)) {
            sampler.is_nearest |= info.is_nearest;
            sampler.repeats = info.repeats.unwrap_or(sampler.repeats);
            form = TextureForm::for_use(shader, *sampler, encoding);
        }
        *view = textures.view(factory, key, form)?;
    }
    Ok(contents)
}
