//! The Vulkan objects behind what is registered, and the recording of a schedule.

mod allocator;
mod blending;
mod buffer;
mod commands;
mod context;
mod demand;
mod desc;
mod descriptors;
mod factory;
mod facts;
mod frame_data;
mod frames;
mod garbage;
mod host_passes;
mod image;
mod images;
mod layout;
mod memory;
mod meshes;
mod passes;
mod pipelines;
mod prepare;
mod quirks;
mod recorder;
mod resolve;
mod resolved;
mod scopes;
mod textures;
mod timing;
mod transients;
mod uploads;
mod warm_up;

use std::{collections::HashMap, sync::Arc};

use ash::vk;
use slotmap::SecondaryMap;

pub use self::{
    allocator::{MemoryAllocator, MemoryBlock, MemoryRequest},
    desc::RendererDesc,
    memory::MemoryReport,
    recorder::Barriers,
    timing::{Timing, TimingKind},
    warm_up::WarmUp,
};
use self::{
    commands::DeviceCalls,
    context::Context,
    demand::IDLE_FRAMES,
    factory::Factory,
    frames::Frames,
    garbage::Tracked,
    images::Images,
    meshes::{DeviceMesh, SharedStrips},
    textures::Textures,
    timing::Timer,
};
pub(crate) use self::{
    context::lock, demand::Demand, recorder::Recorder, resolve::Binding, resolved::Resolved,
};
use crate::{
    error::{Result, check_range},
    handle::Key,
    limits::MAX_FRAMES_IN_FLIGHT,
    resources::{
        CanvasDesc, Features, MeshDesc, Resources, Shader, SubTexels, TargetDesc, TextureDesc,
        TextureForm, TransientDesc,
    },
};

/// Its maps have the keys of the pools in `Resources`.
pub(crate) struct Backend {
    images: Images,
    textures: Textures,
    meshes: SecondaryMap<Key, Tracked<DeviceMesh>>,
    strips: SharedStrips,
    frames: Frames,
    timer: Option<Timer>,
    calls: Arc<DeviceCalls>,
    /// While the facts of a plan are gathered: the place in its list of each texture's view.
    texture_places: HashMap<vk::ImageView, Option<usize>>,
    uploaded_views: Vec<vk::ImageView>,
    factory: Factory,
}

impl Backend {
    /// # Safety
    ///
    /// As for `Renderer::new`.
    pub unsafe fn new(desc: RendererDesc<'_>) -> Result<Self> {
        check_range("frames_in_flight", desc.frames_in_flight, 1, MAX_FRAMES_IN_FLIGHT)?;
        let frames = Frames::new(desc.frames_in_flight);
        // SAFETY: the caller vouches for the handles.
        let factory = Factory::new(unsafe { Context::new(desc) }?)?;
        Ok(Self {
            images: Images::default(),
            textures: Textures::new(&factory)?,
            meshes: SecondaryMap::new(),
            strips: SharedStrips::default(),
            frames,
            timer: None,
            calls: Arc::new(DeviceCalls::of(&factory.context)),
            texture_places: HashMap::new(),
            uploaded_views: Vec::new(),
            factory,
        })
    }

    pub fn features(&self) -> Features {
        let Context { features, limits, .. } = &*self.factory.context;
        // `ashfx_write_point` allows for no coarser steps between widths.
        let has_fine_points = limits.point_size_granularity <= 1.0 / 8.0;
        Features { has_large_points: features.has_large_points && has_fine_points, ..*features }
    }

    pub fn can_blend(&self, format: vk::Format) -> bool {
        self.factory.context.supports(format, vk::FormatFeatureFlags::COLOR_ATTACHMENT_BLEND)
    }

    pub fn has_store_op_none(&self) -> bool {
        self.factory.context.has_store_op_none
    }

    pub fn sub_texels(&self) -> SubTexels {
        SubTexels::of_bits(self.factory.context.limits.sub_texel_precision_bits)
    }

    /// Ends a frame that was submitted, and moves on to the data of one that has finished.
    pub fn end_frame(&mut self, resources: &Resources) -> Result<()> {
        self.textures.commit(&mut self.factory.garbage);
        let finished =
            self.frames.advance().iter().filter(|data| data.is_recorded).map(|data| &data.queries);
        let timer = self.timer.as_mut();
        let read = timer.map_or(Ok(()), |timer| timer.read(&self.factory.context, finished));
        self.free_unused(resources);
        read
    }

    /// Ends a frame that recorded nothing or was abandoned. What the latter used is kept until now,
    /// because the host may have had its command buffer still to end.
    pub fn skip_frame(&mut self, resources: &Resources) {
        self.frames.abandon();
        self.factory.garbage.forget_frame();
        self.free_unused(resources);
    }

    fn free_unused(&mut self, resources: &Resources) {
        self.factory.garbage.next_frame(self.frames.in_flight() - 1);
        self.images.trim(&mut self.factory.garbage, resources, IDLE_FRAMES);
        self.frames.trim();
    }

    /// # Safety
    ///
    /// As for `Renderer::reclaim_memory`.
    pub unsafe fn reclaim(&mut self, resources: &Resources) {
        self.textures.commit(&mut self.factory.garbage);
        self.factory.garbage.next_frame(0);
        self.images.trim(&mut self.factory.garbage, resources, 0);
        self.frames.reclaim();
    }

    pub fn abandon_frame(&mut self) {
        self.textures.abandon();
        self.frames.abandon();
    }

    pub fn is_timing(&self) -> bool {
        self.timer.is_some()
    }

    /// Gives a plan that is bound, and is about to be recorded, every upload that is due.
    pub fn take_uploads(&mut self, resolved: &mut Resolved, has_work: bool) {
        resolved.uploads.clear();
        if has_work {
            resolved.uploads.extend(self.textures.take_uploads(&self.factory.garbage));
        }
    }

    /// Notes that a plan was recorded, with the uploads of these images.
    pub fn keep_recording(&mut self, recording: Option<usize>, uploads: &[u64]) {
        recording.into_iter().for_each(|recording| self.frames.note_recorded(recording));
        self.textures.note_recorded(uploads);
    }

    pub fn release_transients(&mut self, holder: u64) {
        self.images.transients.release(holder);
    }

    /// # Safety
    ///
    /// As for `Renderer::add_transient`.
    pub unsafe fn add_transient(&mut self, key: Key, desc: &TransientDesc) -> Result<()> {
        // SAFETY: the caller vouches for the image.
        unsafe { self.images.add_transient(&self.factory, key, desc) }
    }

    pub fn remove_transient(&mut self, key: Key) {
        self.images.remove_transient(&mut self.factory.garbage, key);
    }

    /// # Safety
    ///
    /// As for `Renderer::add_target`.
    pub unsafe fn add_target(&mut self, key: Key, desc: &TargetDesc) -> Result<()> {
        // SAFETY: the caller vouches for the images.
        unsafe { self.images.add_target(&mut self.factory, key, desc) }?;
        if desc.has(vk::ImageUsageFlags::COLOR_ATTACHMENT) {
            self.textures.likely_color = TextureForm::color_on(desc.encoding());
        }
        Ok(())
    }

    pub fn remove_target(&mut self, key: Key) {
        self.images.remove_target(&mut self.factory.garbage, key);
    }

    pub fn add_texture(&mut self, key: Key, desc: &TextureDesc<'_>) -> Result<()> {
        self.textures.add(&self.factory, key, desc)
    }

    pub fn add_curve_table(
        &mut self,
        key: Key,
        size: glam::UVec2,
        texels: &[glam::Vec4],
    ) -> Result<()> {
        self.textures.add_curve_table(&self.factory, key, size, texels)
    }

    pub fn remove_texture(&mut self, key: Key) {
        self.textures.remove(&mut self.factory.garbage, key);
    }

    /// Adds a canvas, or replaces its images.
    pub fn set_canvas(&mut self, key: Key, desc: &CanvasDesc) -> Result<()> {
        self.images.set_canvas(&mut self.factory, key, desc)
    }

    pub fn remove_canvas(&mut self, key: Key) {
        self.images.remove_canvas(&mut self.factory.garbage, key);
    }

    pub fn add_mesh(&mut self, key: Key, desc: &MeshDesc<'_>) -> Result<()> {
        self.meshes
            .insert(key, self.factory.garbage.track(DeviceMesh::new(&self.factory.context, desc)?));
        Ok(())
    }

    pub fn remove_mesh(&mut self, key: Key) {
        self.factory.garbage.retire(self.meshes.remove(key));
    }

    /// Its pipelines are built when they are needed.
    pub fn check_shader(&self, shader: &Shader) -> Result<()> {
        self.factory.check_shader(shader)
    }

    pub fn set_render_pass(&mut self, key: Key, render_pass: vk::RenderPass) -> Result<()> {
        if render_pass == vk::RenderPass::null() {
            return Err(crate::error::Error::invalid("render_pass", "a render pass, not null"));
        }
        self.factory.workshop.set_render_pass(key, Some(render_pass));
        Ok(())
    }

    pub fn remove_render_pass(&mut self, key: Key) {
        self.factory.remove_render_pass(key);
    }

    pub fn remove_shader(&mut self, key: Key) {
        self.factory.remove_shader(key);
    }

    pub fn start_timing(&mut self, queue_family: u32) -> Result<()> {
        self.timer = Some(Timer::new(&self.factory.context, queue_family)?);
        Ok(())
    }

    pub fn stop_timing(&mut self) {
        self.timer = None;
    }

    pub fn timings(&self) -> impl Iterator<Item = Timing<'_>> {
        self.timer.iter().flat_map(Timer::timings)
    }

    pub fn memory(&self) -> MemoryReport {
        context::lock(&self.factory.context.heap).report
    }
}
