//! What is needed to make any of the backend's objects, and to get rid of them.

use std::sync::Arc;

use ash::vk;
use slotmap::SecondaryMap;

use super::{
    context::Context,
    descriptors::Layouts,
    garbage::{Garbage, Tracked},
    passes::Passes,
    pipelines::{PipelineKey, Pipelines},
};
use crate::{error::Result, handle::Key, resources::Shader};

/// A shader that has pipelines.
#[derive(Clone, Copy)]
pub(super) enum Program<'a> {
    Registered(Key, &'a Shader),
    /// The backend's own, which copies depth.
    Internal(&'a Shader),
}

pub(super) struct Factory {
    pub garbage: Garbage,
    registered: SecondaryMap<Key, Tracked<Pipelines>>,
    /// Their keys differ, in the variant, so they can share a list.
    internal: Pipelines,
    pub passes: Passes,
    pub layouts: Layouts,
    pub context: Arc<Context>,
}

impl Factory {
    pub fn new(context: Arc<Context>) -> Result<Self> {
        Ok(Self {
            garbage: Garbage::default(),
            registered: SecondaryMap::new(),
            internal: Pipelines::default(),
            passes: Passes::new(&context),
            layouts: Layouts::new(&context)?,
            context,
        })
    }

    pub fn add_shader(&mut self, shader: Key) {
        self.registered.insert(shader, self.garbage.track(Pipelines::default()));
    }

    pub fn remove_shader(&mut self, shader: Key) {
        self.garbage.retire(self.registered.remove(shader));
    }

    #[inline]
    pub fn pipeline(&mut self, program: Program<'_>, key: PipelineKey) -> Result<vk::Pipeline> {
        let (pipelines, shader) = match program {
            Program::Registered(id, shader) => (&mut *self.registered[id], shader),
            Program::Internal(shader) => (&mut self.internal, shader),
        };
        if let Some(pipeline) = pipelines.find(&key) {
            return Ok(pipeline);
        }
        let pass = self.passes.get(key.attachments.pass())?;
        // SAFETY: these are the layout and the pass that it asks for.
        unsafe { pipelines.build(&self.context, shader, key, self.layouts.pipeline.handle, pass) }
    }
}
