//! What is needed to make any of the backend's objects, and to get rid of them.

use std::sync::Arc;

use ash::vk;
use slotmap::SecondaryMap;

use super::{
    context::Context,
    garbage::{Garbage, Tracked},
    layout::Layout,
    passes::Passes,
    pipelines::{PipelineKey, Pipelines},
    warm_up::{Built, Workshop},
};
use crate::{
    error::{Error, Result},
    handle::Key,
    resources::{Role, Shader, Surface, unsupported},
};

pub(super) struct Factory {
    pub garbage: Garbage,
    /// By shader, from its first use.
    pipelines: SecondaryMap<Key, Tracked<Pipelines>>,
    /// How many of them frames have had to build. It wraps.
    pub built_pipelines: u32,
    pub workshop: Arc<Workshop>,
    pub passes: Passes,
    pub layout: Layout,
    pub context: Arc<Context>,
}

impl Factory {
    pub fn new(context: Arc<Context>) -> Result<Self> {
        let layout = Layout::new(&context)?;
        Ok(Self {
            garbage: Garbage::default(),
            pipelines: SecondaryMap::new(),
            built_pipelines: 0,
            passes: Passes::new(&context),
            workshop: Arc::new(Workshop::open(context.clone(), layout.pipeline.handle)),
            layout,
            context,
        })
    }

    /// Checks that the device can draw with it.
    pub fn check_shader(&self, shader: &Shader) -> Result<()> {
        if let Surface::Canvas(format) = shader.surface {
            let needed = match shader.blend.replaces_color() {
                true => vk::FormatFeatureFlags::COLOR_ATTACHMENT,
                false => vk::FormatFeatureFlags::COLOR_ATTACHMENT_BLEND,
            };
            if !self.context.supports(format, needed) {
                return Err(unsupported(Role::Canvas, format));
            }
        }
        Ok(())
    }

    pub fn remove_shader(&mut self, shader: Key) {
        self.collect_built();
        self.garbage.retire(self.pipelines.remove(shader));
    }

    pub fn remove_render_pass(&mut self, render_pass: Key) {
        self.workshop.set_render_pass(render_pass, None);
        self.collect_built();
        let hosts = &mut self.passes.hosts;
        hosts.remove(render_pass);
        for pipelines in self.pipelines.values_mut() {
            let unusable = pipelines.take_if(|key| hosts.is_gone(key.attachments));
            self.garbage.retire(unusable.map(|it| pipelines.part(it)));
        }
    }

    #[inline]
    pub fn pipeline(&mut self, id: Key, shader: &Shader, key: PipelineKey) -> Result<vk::Pipeline> {
        self.admit(id, shader)?;
        let pipelines = &mut self.pipelines[id];
        self.garbage.note_use(pipelines);
        pipelines.find(&key).map_or_else(|| self.collect_or_build(id, shader, key), Ok)
    }

    pub fn has_pipeline(&mut self, id: Key, shader: &Shader, key: &PipelineKey) -> Result<bool> {
        self.admit(id, shader).map(|()| self.pipelines[id].find(key).is_some())
    }

    #[inline]
    fn admit(&mut self, id: Key, shader: &Shader) -> Result<()> {
        if !self.pipelines.contains_key(id) {
            // One that was made on demand has not met the device yet.
            self.check_shader(shader)?;
            self.pipelines.insert(id, self.garbage.track(Pipelines::default()));
        }
        Ok(())
    }

    #[cold]
    fn collect_or_build(
        &mut self,
        id: Key,
        shader: &Shader,
        key: PipelineKey,
    ) -> Result<vk::Pipeline> {
        self.collect_built();
        if let Some(pipeline) = self.pipelines[id].find(&key) {
            return Ok(pipeline);
        }
        let pass = self.passes.for_pipeline(key.attachments)?;
        let pass = self.workshop.with_handle(pass).ok_or(Error::invalid_handle("render_pass"))?;
        let layout = self.layout.pipeline.handle;
        // SAFETY: these are the layout and the pass that it asks for.
        let pipeline = unsafe { Pipelines::build(&self.context, shader, key, layout, pass) }?;
        self.built_pipelines = self.built_pipelines.wrapping_add(1);
        Ok(self.pipelines[id].add(key, pipeline))
    }

    /// Takes what warm-ups have built, unless its shader has gone or a frame has built it meanwhile.
    pub fn collect_built(&mut self) {
        for Built { id, key, pipeline } in self.workshop.take_built() {
            if let Some(pipelines) = self.pipelines.get_mut(id)
                && pipelines.find(&key).is_none()
            {
                pipelines.add(key, pipeline);
            }
        }
    }
}

impl Drop for Factory {
    fn drop(&mut self) {
        self.workshop.close();
    }
}
