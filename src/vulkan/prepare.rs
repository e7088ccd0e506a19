//! Makes ahead of time what the draws of a [`Survey`] need, in every pass that a plan may put them in.

use std::sync::Arc;

use ash::vk::ImageUsageFlags as Usage;

use super::{
    Backend,
    image::DepthView,
    passes::{Attachments, PassKey},
    pipelines::PipelineKey,
    warm_up::{Order, WarmUp},
};
use crate::{
    draw::{Marking, Raster, ResolvedView, ShaderUse, Survey, TextureUse},
    error::Result,
    plan::{
        CopyMode, Load,
        inside::{copies_depth, may_draw, samples_scene_color},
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

    /// Makes all but the pipelines, which it returns. The survey's shaders and textures have been made.
    pub fn prepare(
        &mut self,
        resources: &Resources,
        view: &ResolvedView,
        survey: &Survey,
        mode: CopyMode,
    ) -> Result<WarmUp> {
        self.factory.collect_built();
        let host = self.factory.passes.hosts.attachments(view);
        let mut preparer = Preparer {
            backend: self,
            resources,
            view,
            survey,
            depth: None,
            host,
            orders: Vec::new(),
        };
        // Inside the host's pass, the library's own depth is only ever cleared, for draws to read.
        let attaches_depth = view.inside.as_ref().is_none_or(|inside| {
            inside.has_registered_depth() || (view.target.depth.is_none() && survey.reads_depth)
        });
        if survey.tests_depth() && attaches_depth {
            preparer.depth = Some(preparer.depth_buffer()?);
        }
        preparer.waves_on(Image::Target(view.target_key))?;
        preparer.picture_copiers()?;
        if view.size.min_element() > 0 {
            preparer.working_image()?;
            preparer.screen_copy()?;
            preparer.depth_copy(mode)?;
            preparer.scratch_images()?;
        }
        survey.shaders.iter().try_for_each(|used| preparer.draws(used))?;
        preparer.reactive_mask()?;
        let orders = preparer.orders;

        for canvas in resources.canvases.pool.values.values() {
            let keeping = Attachments::color_only(canvas.desc.format).pass();
            self.factory.passes.get(PassKey { load: Load::Clear, ..keeping })?;
        }
        for &TextureUse { shader, slot, texture } in &survey.textures {
            let shader = &resources.shaders[shader];
            for used in shader.samplers.iter().filter(|used| used.slot == Some(slot)) {
                let form = TextureForm::for_use(shader, used.sampling, view.encoding);
                self.textures.view(&self.factory, texture, form)?;
            }
        }
        // Enough to sample each image with the screen and without it.
        let images = resources.textures.keys().len() + 2 * resources.canvases.pool.values.len();
        self.frames.prepare(&self.factory, 2 * (images + 1))?;
        Ok(WarmUp::new(self.factory.workshop.clone(), orders))
    }

    /// Gives every texture each form that any shader takes. All of both have been made.
    pub fn prepare_every_texture(
        &mut self,
        resources: &Resources,
        view: &ResolvedView,
    ) -> Result<()> {
        self.textures.prepare(&self.factory, TextureForm::Data)?;
        for shader in resources.shaders.keys().map(|id| &resources.shaders[id]) {
            for used in &shader.samplers {
                let form = TextureForm::for_use(shader, used.sampling, view.encoding);
                self.textures.prepare(&self.factory, form)?;
            }
        }
        Ok(())
    }
}

struct Preparer<'a> {
    backend: &'a mut Backend,
    resources: &'a Resources,
    view: &'a ResolvedView,
    survey: &'a Survey,
    /// `None` where no draw tests depth.
    depth: Option<DepthView>,
    /// Those of the pass that the view is inside.
    host: Option<Attachments>,
    orders: Vec<Order>,
}

impl Preparer<'_> {
    /// Orders the pipelines of one way to draw, and makes what only that needs.
    fn draws(&mut self, used: &ShaderUse) -> Result<()> {
        let view = self.view;
        let shader = &self.resources.shaders[used.shader];
        match shader.surface {
            Surface::Canvas(format) => return self.order(used, Attachments::color_only(format)),
            Surface::Scratch => return self.order(used, Attachments::color_only(SCRATCH_FORMAT)),
            _ if used.raster.carries_alpha && !can_flip(view) => return Ok(()),
            _ if view.inside.is_some_and(|inside| !may_draw(view, &inside, used.raster)) => {
                return Ok(());
            }
            _ => {}
        }
        let blends_apart = view.blends_apart(shader);
        if blends_apart {
            let blend = shader.blend_on(view.encoding, view.target.is_premultiplied);
            self.copier_in_waves(self.resources.copiers.blend(blend, view.target.samples))?;
            self.blend_image()?;
        }
        if let Some(host) = self.host.filter(|_| !blends_apart) {
            return self.order(used, host);
        }
        let is_untested = view.inside.is_some_and(|inside| inside.layout.depth_format.is_none());
        // The shake comes after all that is in 3D. When it carries alpha it reads all of that, too.
        let is_after_depth = used.shader == self.resources.shake && used.raster.carries_alpha;
        for wave in self.wave_attachments().filter(|it| it.depth.is_none() || !is_after_depth) {
            // A draw that does not test depth may still share a wave with one that does.
            if wave.depth.is_some() || !used.raster.tests_depth || is_untested {
                let color = if blends_apart { SCRATCH_FORMAT } else { wave.color };
                self.order(used, Attachments { color, ..wave })?;
            }
        }
        Ok(())
    }

    /// Unless the pipeline exists, or is ordered.
    fn order(&mut self, used: &ShaderUse, attachments: Attachments) -> Result<()> {
        let &ShaderUse { shader: id, variant, raster, mesh } = used;
        let Backend { factory, meshes, strips, .. } = self.backend;
        let shader = &self.resources.shaders[id];
        let layout = match mesh {
            Some(mesh) => meshes[mesh].buffers.layout,
            None if shader.surface == Surface::Generated => {
                strips.buffers(&factory.context)?.layout
            }
            None => VertexLayout::default(),
        };
        let key = PipelineKey::new(shader, variant, attachments, &self.view.target, layout, raster);
        let is_ordered = self.orders.iter().any(|order| order.id == id && order.key == key);
        if !is_ordered && !factory.has_pipeline(id, shader, &key)? {
            let pass = factory.passes.for_pipeline(attachments)?;
            self.orders.push(Order { id, shader: Arc::downgrade(shader), key, pass });
        }
        Ok(())
    }

    fn copier(&mut self, copier: Copier, attachments: Attachments) -> Result<()> {
        let Copier { shader, variant } = copier;
        self.order(&ShaderUse { shader, variant, raster: Raster::FLAT, mesh: None }, attachments)
    }

    fn copier_in_waves(&mut self, copier: Copier) -> Result<()> {
        match self.host {
            Some(host) => self.copier(copier, host),
            None => self.wave_attachments().try_for_each(|wave| self.copier(copier, wave)),
        }
    }

    /// Those of a wave without depth, and of one with it.
    fn wave_attachments(&self) -> impl Iterator<Item = Attachments> + use<> {
        let target = &self.backend.images[Image::Target(self.view.target_key)];
        let deep = self.depth.map(|depth| target.attachments(Some(depth)));
        [target.attachments(None)].into_iter().chain(deep)
    }

    fn transient(&mut self, spec: ImageSpec<'static>) -> Result<Image> {
        self.transients(&[spec]).map(|()| Image::Transient(0))
    }

    /// They are numbered in their order.
    fn transients(&mut self, specs: &[ImageSpec<'static>]) -> Result<()> {
        let Backend { images, factory, .. } = self.backend;
        images.transients.lend(factory, specs, self.view.target.size)
    }

    fn depth_buffer(&mut self) -> Result<DepthView> {
        let depth = match self.view.target.depth {
            Some(_) => Image::Depth(self.view.target_key),
            None => self.transient(transients::depth_buffer(&self.view.target))?,
        };
        Ok(self.backend.images[depth].as_depth())
    }

    /// The framebuffers of `image` and the passes with these loads, without depth and with `depth`.
    fn passes_on(&mut self, image: Image, depth: Option<DepthView>, loads: &[Load]) -> Result<()> {
        let Backend { images, factory, .. } = self.backend;
        let image = &mut images[image];
        for depth in [None, depth] {
            image.framebuffer(&mut factory.passes, depth)?;
            for &load in loads {
                factory.passes.prepare(PassKey { load, ..image.attachments(depth).pass() })?;
            }
        }
        Ok(())
    }

    fn waves_on(&mut self, image: Image) -> Result<()> {
        self.passes_on(image, self.depth, &[Load::Keep, Load::Discard])
    }

    /// What brings the whole picture from the source, or from the working image.
    fn picture_copiers(&mut self) -> Result<()> {
        let (resources, view) = (self.resources, self.view);
        let has_scene_color = view.inside.is_some_and(|inside| inside.has_scene_color);
        let Some(source) = view.source.filter(|_| !has_scene_color) else { return Ok(()) };
        let working = view.inside.is_none().then_some(&view.target);
        for from in [&resources.targets[source.key]].into_iter().chain(working) {
            if !from.is_multisampled() {
                self.copier_in_waves(resources.copiers.color(
                    from,
                    &view.target,
                    CopyTo::SamePlace,
                ))?;
            }
        }
        Ok(())
    }

    fn working_image(&mut self) -> Result<()> {
        let is_read_there = self.survey.reads_screen && !self.view.target.is_readable();
        if !may_use_working_image(self.view) || !(self.survey.may_flip || is_read_there) {
            return Ok(());
        }
        let image = self.transient(transients::working_image(&self.view.target))?;
        self.waves_on(image)
    }

    fn blend_image(&mut self) -> Result<()> {
        let image = self.transient(transients::blend_image(&self.view.target))?;
        self.passes_on(image, self.depth, &[Load::Clear])
    }

    fn screen_copy(&mut self) -> Result<()> {
        let (resources, view) = (self.resources, self.view);
        if !self.survey.reads_screen
            || !view.has_readable_screen()
            || samples_scene_color(view, resources)
        {
            return Ok(());
        }
        let target = &view.target;
        let copy = match view.screen_copy {
            Some(lent) => Image::Target(lent.key),
            None => self.transient(transients::screen_copy(target, view.size))?,
        };
        if self.survey.may_flip
            && self.host.is_none()
            && can_flip(view)
            && can_draw_on_copy(view, resources)
        {
            self.waves_on(copy)?;
        }
        let source = view.source.map(|source| &resources.targets[source.key]);
        let is_sampled = target.is_readable() && !target.has(Usage::TRANSFER_SRC);
        for from in source.into_iter().chain(is_sampled.then_some(target)) {
            self.copy_pass(copy, resources.copiers.color(from, target, CopyTo::Origin))?;
        }
        Ok(())
    }

    fn depth_copy(&mut self, mode: CopyMode) -> Result<()> {
        let target = &self.view.target;
        let is_read = self.survey.reads_depth && target.depth.is_none_or(|it| it.is_readable());
        let is_read_in_place =
            mode == CopyMode::Planned && !target.is_multisampled() && !self.survey.writes_depth();
        let is_copied = match &self.view.inside {
            Some(inside) => copies_depth(self.view, inside),
            None => !is_read_in_place,
        };
        if !is_read || !is_copied {
            return Ok(());
        }
        let copy = self.transient(transients::depth_copy(self.view.viewport().max.as_uvec2()))?;
        self.copy_pass(copy, self.resources.copiers.depth(target.samples))
    }

    fn copy_pass(&mut self, to: Image, copier: Copier) -> Result<()> {
        self.passes_on(to, None, &[Load::Discard])?;
        self.copier(copier, self.backend.images[to].attachments(None))
    }

    /// All that `plan/mask.rs` can ask for.
    fn reactive_mask(&mut self) -> Result<()> {
        let (resources, target) = (self.resources, &self.view.target);
        let Some(lent) = self.view.reactive_mask else { return Ok(()) };
        let (mut image, loads) = (Image::Target(lent.key), [Load::Keep, Load::Clear]);
        if target.is_multisampled() {
            self.passes_on(image, None, &loads)?;
            let Copier { shader, variant } =
                resources.copiers.color(target, target, CopyTo::Origin);
            let raster = Raster { marking: Marking::Resolving, ..Raster::FLAT };
            let attachments = self.backend.images[image].attachments(None);
            self.order(&ShaderUse { shader, variant, raster, mesh: None }, attachments)?;
            image = self.transient(transients::mask_samples(target))?;
        }
        self.passes_on(image, self.depth, &loads)?;
        for used in &self.survey.shaders {
            let shader = &resources.shaders[used.shader];
            let depths = [None, self.depth].into_iter();
            for depth in depths.filter(|it| {
                shader.surface.is_target() && (it.is_some() || !used.raster.tests_depth)
            }) {
                let attachments = self.backend.images[image].attachments(depth);
                for has_screen in [false, shader.samples_picture] {
                    let raster = used.raster.marking(has_screen);
                    self.order(&ShaderUse { raster, ..*used }, attachments)?;
                }
            }
        }
        Ok(())
    }

    fn scratch_images(&mut self) -> Result<()> {
        let Survey { scratch_images: count, scratch_size, .. } = *self.survey;
        self.transients(&vec![transients::scratch(scratch_size); count])?;
        (0..count as u32).try_for_each(|number| {
            self.passes_on(Image::Transient(number), None, &[Load::Discard, Load::Clear])
        })
    }
}
