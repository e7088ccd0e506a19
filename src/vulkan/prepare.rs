//! Makes ahead of time what the frames of a view would otherwise make on first use.

use ash::vk::ImageUsageFlags as Usage;

use ashfx_shader::bindings::LevelKind;

use super::{
    Backend,
    image::DepthView,
    passes::{Attachments, PassKey},
    pipelines::PipelineKey,
};
use crate::{
    draw::{Cover, Fading, Raster, ResolvedView},
    error::Result,
    plan::{
        Load,
        route::{can_draw_on_copy, can_flip, may_use_working_image},
        transients,
    },
    resources::{
        Copier, CopyTo, Image, ImageSpec, Resources, SCRATCH_FORMAT, Surface, TextureForm,
        VertexLayout,
    },
};

impl Backend {
    /// How many pipelines frames have had to build. It wraps.
    pub fn built_pipelines(&self) -> u32 {
        self.factory.built_pipelines
    }

    /// Makes all that any draw list could need in `view`. Every shader and texture has been made.
    pub fn prepare(&mut self, resources: &Resources, view: &ResolvedView) -> Result<()> {
        let flat = self.images[Image::Target(view.target_key)].attachments(None);
        let depth = view.camera.map(|_| self.prepare_depth(view)).transpose()?;
        let deep =
            depth.map(|depth| self.images[Image::Target(view.target_key)].attachments(Some(depth)));
        self.prepare_waves(Image::Target(view.target_key), depth)?;
        if may_use_working_image(view) && view.size.min_element() > 0 {
            let working = self.prepare_transient(view, transients::working_image(&view.target))?;
            self.prepare_waves(working, depth)?;
        }
        if view.size.min_element() > 0 {
            self.prepare_screen_copy(resources, view, depth)?;
            let is_readable = view.target.depth.is_none_or(|depth| depth.is_readable());
            if deep.is_some()
                && is_readable
                && (view.target.depth.is_some() || !self.meshes.is_empty())
            {
                let copy = self.prepare_transient(
                    view,
                    transients::depth_copy(view.viewport().max.as_uvec2()),
                )?;
                self.prepare_copy_pass(
                    resources,
                    view,
                    copy,
                    resources.copiers.depth(view.target.samples),
                )?;
            }
        }
        if let Some(source) = view.source {
            // From the source, and from the working image.
            for from in [&resources.targets[source.key], &view.target] {
                if from.is_multisampled() {
                    continue;
                }
                let copier = resources.copiers.color(from, &view.target, CopyTo::SamePlace);
                for attachments in [flat].into_iter().chain(deep) {
                    self.prepare_copier(resources, view, attachments, copier)?;
                }
            }
        }
        for canvas in resources.canvases.pool.values.values() {
            let keeping = Attachments::color_only(canvas.desc.format).pass();
            self.factory.passes.get(PassKey { load: Load::Clear, ..keeping })?;
        }

        self.textures.prepare(&self.factory, TextureForm::Data)?;
        let shaders = &resources.shaders;
        let has_godot_levels =
            shaders.keys().any(|id| shaders[id].level_kind != LevelKind::Library);
        for id in
            shaders.keys().filter(|&id| has_godot_levels || id != resources.godot_level_filter)
        {
            let shader = &resources.shaders[id];
            for used in &shader.samplers {
                let form = TextureForm::for_use(shader, used.sampling, view.encoding);
                self.textures.prepare(&self.factory, form)?;
            }
            let (mut flat, mut deep) = (flat, deep);
            if view.blends_apart(shader) {
                let blend = shader.blend_on(view.encoding, view.target.is_premultiplied);
                let copier = resources.copiers.blend(blend, view.target.samples);
                for attachments in [flat].into_iter().chain(deep) {
                    self.prepare_copier(resources, view, attachments, copier)?;
                }
                self.prepare_blend_image(view, depth)?;
                flat.color = SCRATCH_FORMAT;
                deep = deep.map(|deep| Attachments { color: SCRATCH_FORMAT, ..deep });
            }
            let flat_on = |attachments| (attachments, Raster::FLAT);
            let uses: Vec<_> = match shader.surface {
                Surface::Quads => {
                    let billboard = deep.map(|deep| (deep, Raster::BILLBOARD));
                    let may_carry = can_flip(view)
                        && Cover::of_shader(shader, &view.target) == Cover::AllButAlpha;
                    let passes = [flat].into_iter().chain(deep);
                    let carrying = passes
                        .clone()
                        .filter(|_| may_carry)
                        .map(|pass| (pass, Raster::CARRYING_ALPHA));
                    // With no depth buffer of the host's, only a mesh can hide a shape in the world.
                    let is_never_hidden = deep.is_some() && view.target.depth.is_none();
                    let unhidden = passes.clone().filter(|_| is_never_hidden).map(flat_on);
                    let tilted = unhidden.chain(billboard).map(|(pass, it)| (pass, it.tilted()));
                    let plain = passes.map(flat_on).chain(billboard).chain(tilted);
                    // Nothing fades in a view with no camera.
                    let (first, second) = Fading::of(shader, view);
                    let fades = deep.is_some() && shader.epilogue.is_some();
                    let faded =
                        [first].into_iter().chain(second).filter(|_| fades).flat_map(|fading| {
                            plain
                                .clone()
                                .map(move |(pass, raster)| (pass, Raster { fading, ..raster }))
                        });
                    let unfaded = plain.clone().filter(|(_, raster)| !(fades && raster.is_tilted));
                    unfaded.chain(faded).chain(carrying).collect()
                }
                Surface::Meshes | Surface::Strips => {
                    Raster::all_3d().filter_map(|raster| Some((deep?, raster))).collect()
                }
                Surface::Canvas(format) => vec![flat_on(Attachments::color_only(format))],
                Surface::Scratch => {
                    let rasters =
                        [Raster::FLAT].into_iter().chain(deep.map(|_| Raster::FLAT.tilted()));
                    rasters.map(|it| (Attachments::color_only(SCRATCH_FORMAT), it)).collect()
                }
                Surface::Transient => continue,
            };
            let vertex_layouts = match shader.surface {
                Surface::Meshes => self.meshes.values().map(|mesh| mesh.buffers.layout).collect(),
                _ => vec![VertexLayout::default()],
            };
            for (attachments, raster) in uses {
                for &vertex_layout in &vertex_layouts {
                    for variant in 0..shader.variants {
                        let key = PipelineKey::new(
                            shader,
                            variant,
                            attachments,
                            &view.target,
                            vertex_layout,
                            raster,
                        );
                        self.factory.pipeline(id, shader, key)?;
                    }
                }
            }
        }

        // Enough to sample each image with the screen and without it.
        let images = resources.textures.keys().len() + 2 * resources.canvases.pool.values.len();
        self.frames.prepare(&self.factory, 2 * (images + 1))
    }

    fn prepare_transient(
        &mut self,
        view: &ResolvedView,
        spec: ImageSpec<'static>,
    ) -> Result<Image> {
        self.images.transients.lend(&mut self.factory, &[spec], view.target.size)?;
        Ok(Image::Transient(0))
    }

    fn prepare_depth(&mut self, view: &ResolvedView) -> Result<DepthView> {
        let depth = match view.target.depth {
            Some(_) => Image::Depth(view.target_key),
            None => self.prepare_transient(view, transients::depth_buffer(&view.target))?,
        };
        Ok(self.images[depth].as_depth())
    }

    /// The framebuffers and passes of waves on `image`, with `depth` and without.
    fn prepare_waves(&mut self, image: Image, depth: Option<DepthView>) -> Result<()> {
        let image = &mut self.images[image];
        let passes = &mut self.factory.passes;
        image.framebuffer(passes, None)?;
        image.framebuffer(passes, depth)?;
        for load in [Load::Keep, Load::Discard] {
            for depth in [None, depth] {
                passes.prepare(PassKey { load, ..image.attachments(depth).pass() })?;
            }
        }
        Ok(())
    }

    fn prepare_blend_image(&mut self, view: &ResolvedView, depth: Option<DepthView>) -> Result<()> {
        let image = self.prepare_transient(view, transients::blend_image(&view.target))?;
        let image = &mut self.images[image];
        let passes = &mut self.factory.passes;
        for depth in [None, depth] {
            image.framebuffer(passes, depth)?;
            passes.prepare(PassKey { load: Load::Clear, ..image.attachments(depth).pass() })?;
        }
        Ok(())
    }

    fn prepare_screen_copy(
        &mut self,
        resources: &Resources,
        view: &ResolvedView,
        depth: Option<DepthView>,
    ) -> Result<()> {
        if !view.has_readable_screen() {
            return Ok(());
        }
        let copy = match view.screen_copy {
            Some(lent) => Image::Target(lent.key),
            None => {
                self.prepare_transient(view, transients::screen_copy(&view.target, view.size))?
            }
        };
        if can_flip(view) && can_draw_on_copy(view, resources) {
            self.prepare_waves(copy, depth)?;
        }
        let source = view.source.map(|source| &resources.targets[source.key]);
        let target = &view.target;
        let is_sampled = target.is_readable() && !target.has(Usage::TRANSFER_SRC);
        for from in source.into_iter().chain(is_sampled.then_some(target)) {
            let copier = resources.copiers.color(from, target, CopyTo::Origin);
            self.prepare_copy_pass(resources, view, copy, copier)?;
        }
        Ok(())
    }

    fn prepare_copy_pass(
        &mut self,
        resources: &Resources,
        view: &ResolvedView,
        to: Image,
        copier: Copier,
    ) -> Result<()> {
        self.images[to].framebuffer(&mut self.factory.passes, None)?;
        let attachments = self.images[to].attachments(None);
        self.factory.passes.get(PassKey { load: Load::Discard, ..attachments.pass() })?;
        self.prepare_copier(resources, view, attachments, copier)
    }

    fn prepare_copier(
        &mut self,
        resources: &Resources,
        view: &ResolvedView,
        attachments: Attachments,
        copier: Copier,
    ) -> Result<()> {
        let shader = &resources.shaders[copier.shader];
        let key = PipelineKey::new(
            shader,
            copier.variant,
            attachments,
            &view.target,
            VertexLayout::default(),
            Raster::FLAT,
        );
        self.factory.pipeline(copier.shader, shader, key).map(drop)
    }
}
