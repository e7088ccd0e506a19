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
mod textures;
mod timing;
mod transients;

use ash::vk;
use slotmap::SecondaryMap;

pub(crate) use self::demand::Demand;
pub use self::{
    allocator::{MemoryAllocator, MemoryBlock, MemoryRequest},
    desc::RendererDesc,
    memory::MemoryReport,
    timing::{Timing, TimingKind},
};
use self::{
    commands::Commands,
    context::Context,
    demand::IDLE_FRAMES,
    factory::Factory,
    frames::Frames,
    garbage::Tracked,
    images::Images,
    meshes::DeviceMesh,
    recorder::{Recorder, barriers},
    resolve::Resolved,
    textures::Textures,
    timing::Timer,
};
use crate::{
    draw::{DrawList, Geometry, InputImage, Owner, ResolvedView},
    error::{Result, check_range},
    handle::Key,
    limits::MAX_FRAMES_IN_FLIGHT,
    plan::{Op, Schedule},
    resources::{
        CanvasDesc, Image, MeshDesc, Resources, Shader, SubTexels, TargetDesc, TextureDesc,
        TextureForm,
    },
};

/// Its maps have the keys of the pools in `Resources`.
pub(crate) struct Backend {
    images: Images,
    textures: Textures,
    meshes: SecondaryMap<Key, Tracked<DeviceMesh>>,
    frames: Frames,
    timer: Option<Timer>,
    resolved: Resolved,
    label: Vec<u8>,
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
            frames,
            timer: None,
            resolved: Resolved::default(),
            label: Vec::new(),
            factory,
        })
    }

    pub fn has_independent_blend(&self) -> bool {
        self.factory.context.has_independent_blend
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
        let finished = self.frames.advance().iter().map(|data| &data.queries);
        let timer = self.timer.as_mut();
        let read = timer.map_or(Ok(()), |timer| timer.read(&self.factory.context, finished));
        self.free_unused(resources);
        read
    }

    /// Ends a frame that recorded nothing or was abandoned. What the latter used is kept until now,
    /// because the host may have had its command buffer still to end.
    pub fn skip_frame(&mut self, resources: &Resources) {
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

    /// Gives back the memory of the lists that are kept from one recording to the next.
    pub fn forget_lists(&mut self) {
        self.resolved = Resolved::default();
    }

    pub fn abandon_frame(&mut self) {
        self.textures.abandon();
        self.frames.abandon();
    }

    /// # Safety
    ///
    /// As for `Frame::record`. `schedule` was built from `list` and `view`.
    pub unsafe fn record(
        &mut self,
        buffer: vk::CommandBuffer,
        resources: &Resources,
        list: &DrawList,
        schedule: &Schedule,
        view: &ResolvedView,
    ) -> Result<()> {
        if schedule.passes.is_empty() {
            // SAFETY: the caller vouches for the buffer and the entry states.
            unsafe {
                let commands = Commands::new(&self.factory.context, buffer, &mut self.label);
                commands.barrier(barriers(&schedule.transitions, &self.images));
            }
            self.factory.garbage.count_recording();
            return Ok(());
        }

        self.resolve(resources, list, schedule, view)?;
        self.note_uses(list, schedule, view);
        let Self { factory, images, textures, meshes, resolved, .. } = self;
        let data = self.frames.unused(factory)?;
        let scopes =
            || schedule.ops.iter().filter(|op| matches!(op, Op::End)).count() + list.draws.len();
        let timestamps = self.timer.as_ref().map_or(0, |_| 2 * scopes() as u32);
        data.queries.reserve(&factory.context, timestamps)?;
        // SAFETY: all was just resolved into `data`, and the caller vouches for the buffer and the
        // entry states. Nothing from here on can fail.
        unsafe {
            let mut commands = Commands::new(&factory.context, buffer, &mut self.label);
            textures.record_uploads(&mut commands);
            commands.begin_label("ashfx", Commands::ROOT_COLOR);
            let recorder = Recorder {
                commands,
                layout: factory.layout.pipeline.handle,
                resources,
                list,
                schedule,
                far_depth: view.far_depth(),
                images,
                meshes,
                resolved,
                data,
                bound: Default::default(),
                entered: Owner::NOBODY,
            };
            recorder.run().end_label();
        }
        self.frames.keep();
        factory.garbage.count_recording();
        Ok(())
    }

    /// Keeps all that a recording uses from being destroyed before it has finished. Pipelines and
    /// transients are noted as they are resolved.
    fn note_uses(&mut self, list: &DrawList, schedule: &Schedule, view: &ResolvedView) {
        let garbage = &self.factory.garbage;
        self.textures.note_uploads(garbage);
        for pass in &schedule.passes {
            self.images.note_use(garbage, pass.color);
        }
        if view.depth_states.is_some() {
            self.images.note_use(garbage, Image::Depth(view.target_key));
        }
        if let Some(copy) = schedule.lent_screen_copy {
            self.images.note_use(garbage, copy);
        }
        for input in &list.inputs {
            match input.image {
                InputImage::Texture(key) => garbage.note_use(&mut self.textures.registered[key]),
                InputImage::Drawn(image) => self.images.note_use(garbage, image),
                InputImage::Screen | InputImage::Scratch(_) => {}
            }
        }
        for draw in &list.draws[list.first_depth_draw.unwrap_or(list.draws.len())..] {
            if let Geometry::Mesh { mesh, .. } = draw.geometry {
                garbage.note_use(&mut self.meshes[mesh]);
            }
        }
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

    pub fn remove_render_pass(&mut self, key: Key) {
        self.factory.passes.hosts.remove(key);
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
