//! Makes ahead of time what the frames of a view would otherwise make on first use.

use super::{
    Backend,
    passes::{Attachments, PassKey},
    pipelines::PipelineKey,
};
use crate::{
    draw::ResolvedView,
    error::Result,
    plan::{Load, Store, transients},
    resources::{Image, ImageSpec, Program, Resources, Surface, VertexLayout},
};

impl Backend {
    /// Makes all that any draw list could need in `view`.
    pub fn prepare(&mut self, resources: &Resources, view: &ResolvedView) -> Result<()> {
        let flat = self.images[Image::Target(view.target_key)].attachments(None);
        let deep = view.camera.map(|_| self.prepare_depth(view)).transpose()?;
        if view.size.min_element() > 0 {
            self.prepare_transient(view, transients::screen_copy(&view.target, view.size))?;
            let is_readable = view.target.depth.is_none_or(|depth| depth.is_readable());
            if deep.is_some() && is_readable && !self.meshes.is_empty() {
                self.prepare_depth_copy(resources, view)?;
            }
        }
        for canvas in resources.canvases.pool.values.values() {
            let keeping = Attachments::color_only(canvas.desc.format).pass();
            self.factory.passes.get(PassKey { load: Load::Clear, ..keeping })?;
        }

        for (id, shader) in &resources.shaders.values {
            let passes: Vec<_> = match shader.surface {
                Surface::Quads => [flat].into_iter().chain(deep).collect(),
                Surface::Meshes | Surface::Strips => deep.into_iter().collect(),
                Surface::Canvas(format) => vec![Attachments::color_only(format)],
                Surface::Transient => continue,
            };
            let vertex_layouts = match shader.surface {
                Surface::Meshes => self.meshes.values().map(|mesh| mesh.buffers.layout).collect(),
                _ => vec![VertexLayout::default()],
            };
            for attachments in passes {
                for &vertex_layout in &vertex_layouts {
                    for variant in 0..shader.variants {
                        let key = PipelineKey::new(
                            shader,
                            variant,
                            attachments,
                            &view.target,
                            vertex_layout,
                        );
                        self.factory.pipeline(id, shader, key)?;
                    }
                }
            }
        }

        // Enough to sample each image with the screen and without it.
        let images = resources.textures.values.len() + 2 * resources.canvases.pool.values.len();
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

    /// Returns the attachments of the target's passes with depth.
    fn prepare_depth(&mut self, view: &ResolvedView) -> Result<Attachments> {
        let depth = match view.target.depth {
            Some(_) => Image::Depth(view.target_key),
            None => self.prepare_transient(view, transients::depth_buffer(&view.target))?,
        };
        let depth = Some(self.images[depth].as_depth());
        let target = &mut self.images[Image::Target(view.target_key)];
        target.framebuffer(&mut self.factory.passes, depth)?;
        let attachments = target.attachments(depth);
        for depth_load in [Load::Keep, Load::Clear] {
            for depth_store in [Store::Keep, Store::Discard] {
                self.factory.passes.get(PassKey {
                    depth_load,
                    depth_store,
                    ..attachments.pass()
                })?;
            }
        }
        Ok(attachments)
    }

    fn prepare_depth_copy(&mut self, resources: &Resources, view: &ResolvedView) -> Result<()> {
        let copy = self.prepare_transient(view, transients::depth_copy(view.size))?;
        self.images[copy].framebuffer(&mut self.factory.passes, None)?;
        let attachments = self.images[copy].attachments(None);
        self.factory.passes.get(PassKey { load: Load::Discard, ..attachments.pass() })?;

        let Program { shader, variant } = resources.depth_copiers.for_samples(view.target.samples);
        let vertex_layout = VertexLayout::default();
        let key = PipelineKey::new(
            &resources.shaders[shader],
            variant,
            attachments,
            &view.target,
            vertex_layout,
        );
        self.factory.pipeline(shader, &resources.shaders[shader], key).map(drop)
    }
}
