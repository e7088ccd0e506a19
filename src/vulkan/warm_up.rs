//! Pipelines that are built apart from their renderer, on any thread, and handed to it.

use std::sync::{
    Arc, Mutex, PoisonError, RwLock, Weak,
    atomic::{AtomicUsize, Ordering},
};

use ash::vk;
use slotmap::SecondaryMap;

use super::{
    context::{Context, Owned, lock},
    host_passes::PipelinePass,
    pipelines::{PipelineKey, Pipelines},
};
use crate::{
    error::{Error, Result},
    handle::Key,
    resources::Shader,
};

/// The pipelines that a [`warm_up`](crate::Renderer::warm_up) found to be missing.
///
/// It does not borrow its renderer, and is `Send` and `Sync`: any number of threads can build while
/// the renderer draws. Each pipeline is the renderer's as soon as it is built. What is left when
/// this is dropped is built by the first frame that needs it.
#[derive(Default)]
#[must_use = "no pipeline is built until `build` is called"]
pub struct WarmUp {
    /// The next is the last.
    orders: Mutex<Vec<Order>>,
    /// Those, and the ones that are being built.
    left: AtomicUsize,
    workshop: Arc<Workshop>,
}

impl WarmUp {
    pub(super) fn new(workshop: Arc<Workshop>, mut orders: Vec<Order>) -> Self {
        orders.reverse();
        Self { left: orders.len().into(), orders: orders.into(), workshop }
    }

    /// How many pipelines are not built yet.
    pub fn left(&self) -> usize {
        self.left.load(Ordering::Acquire)
    }

    /// Builds at most this many pipelines, and returns how many are [left](Self::left).
    /// `usize::MAX` builds every pipeline that no other thread has begun.
    ///
    /// Those of a shader or a render pass that was removed meanwhile are skipped. One that fails stays, to be tried
    /// again. Once the renderer is dropped, the error is [`Error::RendererDropped`].
    pub fn build(&self, most: usize) -> Result<usize> {
        for _ in 0..most {
            let Some(order) = lock(&self.orders).pop() else { break };
            if let Err(error) = self.workshop.build(&order) {
                lock(&self.orders).insert(0, order);
                return Err(error);
            }
            self.left.fetch_sub(1, Ordering::Release);
        }
        Ok(self.left())
    }
}

impl std::fmt::Debug for WarmUp {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("WarmUp").field("left", &self.left()).finish_non_exhaustive()
    }
}

/// One pipeline to build.
pub(super) struct Order {
    pub id: Key,
    pub shader: Weak<Shader>,
    pub key: PipelineKey,
    /// One with the attachments of `key`, which the factory gave.
    pub pass: PipelinePass,
}

pub(super) struct Built {
    pub id: Key,
    pub key: PipelineKey,
    pub pipeline: Owned<vk::Pipeline>,
}

/// What a factory shares with its warm-ups. Once closed it holds nothing of the device's, so they
/// may outlive that.
#[derive(Default)]
pub(super) struct Workshop {
    /// Read for as long as a pipeline is being built.
    tools: RwLock<Option<Tools>>,
    built: Mutex<Vec<Built>>,
}

struct Tools {
    context: Arc<Context>,
    layout: vk::PipelineLayout,
    /// The host's, which it may destroy as soon as they are not here.
    render_passes: SecondaryMap<Key, vk::RenderPass>,
}

impl Tools {
    /// `None` if `pass` is in a render pass that was removed.
    fn with_handle(&self, mut pass: PipelinePass) -> Option<PipelinePass> {
        if let Some(subpass) = pass.host.and_then(|layout| layout.subpass) {
            pass.render_pass = *self.render_passes.get(subpass.render_pass)?;
        }
        Some(pass)
    }
}

impl Workshop {
    /// It must be closed before `layout`, or the pass of an order, is destroyed.
    pub fn open(context: Arc<Context>, layout: vk::PipelineLayout) -> Self {
        let tools = Tools { context, layout, render_passes: SecondaryMap::new() };
        Self { tools: Some(tools).into(), built: Mutex::default() }
    }

    /// Waits for the pipelines that are being built.
    pub fn close(&self) {
        *self.tools.write().unwrap_or_else(PoisonError::into_inner) = None;
        self.take_built();
    }

    /// Waits for the pipelines that are being built, which may use the pass that it replaces.
    pub fn set_render_pass(&self, key: Key, render_pass: Option<vk::RenderPass>) {
        if let Some(tools) = &mut *self.tools.write().unwrap_or_else(PoisonError::into_inner) {
            match render_pass {
                Some(render_pass) => tools.render_passes.insert(key, render_pass),
                None => tools.render_passes.remove(key),
            };
        }
    }

    /// `pass` with the handle that it has now, for the factory's own thread.
    pub fn with_handle(&self, pass: PipelinePass) -> Option<PipelinePass> {
        self.tools.read().unwrap_or_else(PoisonError::into_inner).as_ref()?.with_handle(pass)
    }

    pub fn take_built(&self) -> Vec<Built> {
        std::mem::take(&mut lock(&self.built))
    }

    fn build(&self, order: &Order) -> Result<()> {
        let tools = self.tools.read().unwrap_or_else(PoisonError::into_inner);
        let tools @ Tools { context, layout, .. } = tools.as_ref().ok_or(Error::RendererDropped)?;
        let Some(shader) = order.shader.upgrade() else { return Ok(()) };
        let Some(pass) = tools.with_handle(order.pass) else { return Ok(()) };
        let Order { id, key, .. } = *order;
        // SAFETY: they are the factory's layout and the pass for `key`. It closes this before it
        // destroys them, which `tools` holds off.
        let pipeline = unsafe { Pipelines::build(context, &shader, key, *layout, pass) }?;
        lock(&self.built).push(Built { id, key, pipeline });
        Ok(())
    }
}
