//! The object that a host keeps.

mod binding;
mod effects;
mod frame;
mod host_pass;
mod ledger;
mod plan;
mod view;
mod warm_up;

use std::sync::Arc;

use glam::UVec2;

pub use self::{
    frame::Frame,
    host_pass::HostPass,
    plan::{Plan, PlanPass},
    view::View,
    warm_up::WarmUpDesc,
};
use self::{ledger::Ledger, plan::SpareLists};
use crate::{
    draw::DrawList,
    effect::Catalog,
    error::{Error, Result, check_time},
    handle::{CanvasId, Key, MeshId, ShaderId, TargetId, TextureId},
    plan::{Command, CopyMode, DeviceFacts, Progress, Schedule},
    resources::{
        CanvasDesc, MeshDesc, Resources, ShaderDesc, TargetDesc, TextureDesc, TextureInfo,
    },
    vulkan::{Backend, Demand, MemoryReport, RendererDesc, Resolved, Timing, lock},
};

/// Lists of up to this many entries are not worth freeing.
const SHORT_LIST: usize = 1024;

/// A clip's canvas that no playback has drawn with for this many frames is freed.
const IDLE_CANVAS_FRAMES: u64 = 300;

/// Draws effects into the host's command buffers.
///
/// It never submits, waits or starts a thread. It is `Send`; calls on one renderer are exclusive.
/// Removing a resource is safe at any time: what is in flight is destroyed frames later.
pub struct Renderer {
    pub(crate) resources: Resources,
    pub(crate) list: DrawList,
    pub(crate) schedule: Schedule,
    pub(crate) copy_mode: CopyMode,
    pub(crate) backend: Option<Backend>,
    catalog: Catalog,
    /// All that loading a user's shader added, which for particles is a shader for each blend.
    loaded_with_shader: std::collections::HashMap<ShaderId, crate::effect::Loaded>,
    #[cfg(feature = "hot-reload")]
    pub(crate) compiled_files: crate::effect::compiled_files::CompiledFiles,
    /// From the first shader file on, since setting one up takes longer than a small shader does.
    #[cfg(feature = "hot-reload")]
    pub(crate) compiler: Option<ashfx_shader::Compiler>,
    #[cfg(feature = "scene")]
    pub(crate) trusts_packed_clips: bool,
    /// The clock of the current frame, if there is one.
    time: Option<f64>,
    /// The objects of the plan in `list` and `schedule`, when it is recorded at once.
    resolved: Resolved,
    ledger: Ledger,
    spare_lists: SpareLists,
    /// Room for describing and binding a plan that the host holds.
    device_facts: DeviceFacts,
    progress: Vec<Progress>,
    supplied_keys: Vec<Option<Key>>,
    /// The list's length in recent frames, and its greatest since it was made.
    list_demand: Demand,
    longest_list: usize,
}

/// Set-up.
impl Renderer {
    /// Creates a renderer on the host's device.
    ///
    /// # Safety
    ///
    /// - The handles in `desc` are valid and belong together, the instance was created for Vulkan
    ///   1.1 or later, and they outlive the renderer.
    /// - When [`begin_frame`](Self::begin_frame) is called, all recorded frames but the latest
    ///   `frames_in_flight - 1` have finished on the GPU.
    /// - When the renderer is dropped, all of them have, or the device is lost.
    /// - If a [`WarmUp`](crate::WarmUp) builds on another thread, the pipeline cache in `desc` was
    ///   not created as `EXTERNALLY_SYNCHRONIZED`.
    pub unsafe fn new(desc: RendererDesc<'_>) -> Result<Self> {
        // SAFETY: the caller's promises are the backend's requirements.
        Self::with_backend(Some(unsafe { Backend::new(desc) }?))
    }

    /// Creates a renderer that can only [plan](Frame::plan), for tools and tests with no GPU.
    /// The Vulkan handles of its targets may be null.
    pub fn without_device() -> Result<Self> {
        Self::with_backend(None)
    }

    fn with_backend(backend: Option<Backend>) -> Result<Self> {
        let mut renderer = Self {
            resources: Resources::default(),
            list: DrawList::default(),
            schedule: Schedule::default(),
            copy_mode: CopyMode::default(),
            backend,
            catalog: Catalog::default(),
            loaded_with_shader: Default::default(),
            #[cfg(feature = "hot-reload")]
            compiled_files: Default::default(),
            #[cfg(feature = "hot-reload")]
            compiler: None,
            #[cfg(feature = "scene")]
            trusts_packed_clips: false,
            time: None,
            resolved: Resolved::default(),
            ledger: Ledger::default(),
            spare_lists: SpareLists::default(),
            device_facts: DeviceFacts::default(),
            progress: Vec::new(),
            supplied_keys: Vec::new(),
            list_demand: Demand::default(),
            longest_list: 0,
        };
        if let Some(backend) = &renderer.backend {
            renderer.resources.sub_texels = backend.sub_texels();
            renderer.resources.has_store_op_none = backend.has_store_op_none();
            renderer.resources.features = backend.features();
            renderer.resources.mask_formats.retain(|&format| backend.can_blend(format));
        }
        renderer.add_built_in_effects()?;
        Ok(renderer)
    }

    /// Makes the images of the textures and canvases that draws have asked for since the last plan.
    fn make_due_images(&mut self) -> Result<()> {
        self.make_generated_images()?;
        self.resources.curves.make_image(|key, size, texels| {
            on_device(&mut self.backend, |backend| backend.add_curve_table(key, size, texels))
        })?;
        let Some(backend) = &mut self.backend else { return Ok(()) };
        self.resources.leases.make_images(|canvas, desc| backend.set_canvas(canvas, desc))
    }

    fn make_generated_images(&mut self) -> Result<()> {
        let Resources { textures, generated_textures, .. } = &mut self.resources;
        generated_textures.make_images(textures, |key, desc| {
            on_device(&mut self.backend, |backend| backend.add_texture(key, desc))
        })
    }
}

/// Frames.
impl Renderer {
    /// Begins a frame at `time` seconds on the host's clock, and its first recording.
    ///
    /// Call it once a frame, after waiting for the frame whose command buffer is being reused.
    pub fn begin_frame(&mut self, view: impl Into<View>, time: f64) -> Result<Frame<'_>> {
        let has_recording = self.end_plans();
        self.resources.canvases.commit();
        self.list.notes.clear();
        self.measure_list();
        self.list_demand.next_frame();
        if self.list_demand.is_far_below(self.longest_list, SHORT_LIST) {
            self.forget_lists();
        }
        // A frame that recorded nothing does not count, whether or not the host submitted it.
        if has_recording {
            on_device(&mut self.backend, |backend| backend.end_frame(&self.resources))?;
        } else if let Some(backend) = &mut self.backend {
            backend.skip_frame(&self.resources);
        }
        self.resources.leases.next_frame();
        for table in self.resources.curves.next_frame() {
            self.remove_texture(TextureId(self.resources.textures.bits(table)))?;
        }
        self.free_lent_canvases(IDLE_CANVAS_FRAMES);
        // Only now, so that abandoning after an error cannot take back the frame before.
        check_time("time", time)?;
        self.time = Some(time);
        self.resources.shown_flashes.begin_frame(time);
        let view = view.into().resolve(&self.resources, time)?;
        Ok(Frame::new(self, view))
    }

    /// Begins another recording in the current frame: another view, or more effects after the host
    /// has drawn something itself.
    pub fn continue_frame(&mut self, view: impl Into<View>) -> Result<Frame<'_>> {
        let view = view.into().resolve(&self.resources, self.time.ok_or(Error::NoFrame)?)?;
        self.settle();
        self.measure_list();
        Ok(Frame::new(self, view))
    }

    /// Says that none of the recordings since [`begin_frame`](Self::begin_frame) will be submitted.
    /// Their uploads are recorded again later, and canvases go back to where they were.
    ///
    /// Do not call it for a frame that was given up before `begin_frame`.
    pub fn abandon_frame(&mut self) {
        self.end_plans();
        self.resources.canvases.undo_to(0);
        if let Some(backend) = &mut self.backend {
            backend.abandon_frame();
        }
    }

    /// Says that the GPU has finished every recording, and ends the current frame. All that was
    /// removed is freed at once, and so is memory that only unusually busy frames needed.
    ///
    /// Only a host that stops recording needs it, as when its window is minimised: with no later
    /// frames, nothing else shows that the last `frames_in_flight - 1` have finished.
    ///
    /// # Safety
    ///
    /// Every recording has finished on the GPU, or was [abandoned](Self::abandon_frame).
    pub unsafe fn reclaim_memory(&mut self) {
        self.end_plans();
        self.resources.canvases.commit();
        self.forget_lists();
        self.free_lent_canvases(1);
        if let Some(backend) = &mut self.backend {
            // SAFETY: the caller's promise.
            unsafe { backend.reclaim(&self.resources) };
        }
    }

    fn free_lent_canvases(&mut self, idle_frames: u64) {
        for canvas in self.resources.leases.take_idle_for(idle_frames) {
            self.resources.canvases.pool.values.remove(canvas);
            self.backend.iter_mut().for_each(|backend| backend.remove_canvas(canvas));
        }
    }

    fn measure_list(&mut self) {
        let list = &self.list;
        let length = list.draws.len() + list.instances.len() + list.steps.len();
        let length = length + list.names.owners();
        self.list_demand.note(length);
        self.longest_list = self.longest_list.max(length);
    }

    fn forget_lists(&mut self) {
        self.list = DrawList::default();
        self.schedule = Schedule::default();
        self.longest_list = 0;
        self.resolved = Resolved::default();
        self.device_facts = DeviceFacts::default();
        lock(&self.spare_lists).clear();
    }

    /// Acts on the plans that were recorded or dropped since the last call, and on a dropped `Frame`.
    fn settle(&mut self) {
        self.ledger.settle(&mut self.resources.canvases, self.backend.as_mut());
    }

    /// Ends the frame for its plans, and tells whether any of them was recorded.
    fn end_plans(&mut self) -> bool {
        self.time = None;
        self.ledger.end_frame(&mut self.resources.canvases, self.backend.as_mut())
    }
}

/// Resources.
impl Renderer {
    /// Registers an image to draw on. The library makes its own views and framebuffers of it.
    ///
    /// # Safety
    ///
    /// The images in `desc` belong to the renderer's device, are bound to memory, have optimal
    /// tiling and are as described. They stay alive until the target is removed and every
    /// recording on it has finished.
    pub unsafe fn add_target(&mut self, desc: &TargetDesc) -> Result<TargetId> {
        desc.check()?;
        let attach = |key, desc: &TargetDesc| {
            // SAFETY: the caller vouches for the images.
            on_device(&mut self.backend, |backend| unsafe { backend.add_target(key, desc) })
        };
        self.resources.targets.add(*desc, attach).map(TargetId)
    }

    /// Forgets a target. Its images can be destroyed once its recordings have finished.
    pub fn remove_target(&mut self, target: TargetId) -> Result<()> {
        let key = self.resources.targets.remove(target.0, "target")?;
        self.release(|backend| backend.remove_target(key))
    }

    /// Registers a texture.
    pub fn add_texture(&mut self, desc: &TextureDesc<'_>) -> Result<TextureId> {
        if let Some(generator) = desc.generator {
            let Resources { textures, generated_textures, .. } = &mut self.resources;
            return Ok(TextureId(generated_textures.add(textures, desc, generator)));
        }
        let attach =
            |key, _: &_| on_device(&mut self.backend, |backend| backend.add_texture(key, desc));
        self.resources.textures.add(desc.inspect()?, attach).map(TextureId)
    }

    /// What is known of a texture's contents.
    pub fn texture_info(&self, texture: TextureId) -> Result<TextureInfo> {
        Ok(self.resources.textures[self.resources.textures.key(texture.0, "texture")?])
    }

    /// Forgets a texture.
    pub fn remove_texture(&mut self, texture: TextureId) -> Result<()> {
        let key = self.resources.textures.remove(texture.0, "texture")?;
        self.resources.generated_textures.remove(key);
        self.release(|backend| backend.remove_texture(key))
    }

    /// Creates a blank canvas, for a [`Trail`](crate::Trail) or another feedback effect.
    pub fn add_canvas(&mut self, desc: &CanvasDesc) -> Result<CanvasId> {
        desc.check()?;
        let attach = |key| on_device(&mut self.backend, |backend| backend.set_canvas(key, desc));
        self.resources.canvases.add(*desc, attach).map(CanvasId)
    }

    /// Makes a canvas blank.
    pub fn reset_canvas(&mut self, canvas: CanvasId) -> Result<()> {
        let pool = &mut self.resources.canvases.pool;
        let key = pool.key(canvas.0, "canvas")?;
        pool[key].reset();
        Ok(())
    }

    /// Gives a canvas another size, and makes it blank.
    pub fn resize_canvas(&mut self, canvas: CanvasId, size: UVec2) -> Result<()> {
        let pool = &mut self.resources.canvases.pool;
        let key = pool.key(canvas.0, "canvas")?;
        let desc = CanvasDesc { size, ..pool[key].desc };
        if desc != pool[key].desc {
            desc.check()?;
            on_device(&mut self.backend, |backend| backend.set_canvas(key, &desc))?;
            pool[key].desc = desc;
        }
        pool[key].reset();
        Ok(())
    }

    /// Forgets a canvas.
    pub fn remove_canvas(&mut self, canvas: CanvasId) -> Result<()> {
        let key = self.resources.canvases.pool.remove(canvas.0, "canvas")?;
        self.release(|backend| backend.remove_canvas(key))
    }

    /// Registers a mesh.
    pub fn add_mesh(&mut self, desc: &MeshDesc<'_>) -> Result<MeshId> {
        let attach =
            |key, _: &_| on_device(&mut self.backend, |backend| backend.add_mesh(key, desc));
        self.resources.meshes.add(desc.inspect()?, attach).map(MeshId)
    }

    /// Forgets a mesh.
    pub fn remove_mesh(&mut self, mesh: MeshId) -> Result<()> {
        let key = self.resources.meshes.remove(mesh.0, "mesh")?;
        self.release(|backend| backend.remove_mesh(key))
    }

    /// Registers a shader for the host's own [`Effect`](crate::Effect)s, after checking its push
    /// constants, bindings, inputs and capabilities.
    ///
    /// # Safety
    ///
    /// The SPIR-V is valid for Vulkan, as a compiler's output is. Function bodies are not checked.
    pub unsafe fn add_shader(&mut self, desc: &ShaderDesc<'_>) -> Result<ShaderId> {
        let attach = |_, shader: &Arc<_>| {
            on_device(&mut self.backend, |backend| backend.check_shader(shader))
        };
        self.resources.shaders.add(desc.inspect()?.into(), attach).map(ShaderId)
    }

    /// Forgets a shader.
    pub fn remove_shader(&mut self, shader: ShaderId) -> Result<()> {
        let key = self.resources.shaders.remove(shader.0, "shader")?;
        self.release(|backend| backend.remove_shader(key))
    }

    fn release(&mut self, remove: impl FnOnce(&mut Backend)) -> Result<()> {
        if let Some(backend) = &mut self.backend {
            remove(backend);
        }
        Ok(())
    }
}

/// Profiling and debugging.
impl Renderer {
    /// Chooses when the screen is copied, from the next recording on.
    pub fn set_copy_mode(&mut self, mode: CopyMode) {
        self.copy_mode = mode;
    }

    /// The commands of the latest recording or [plan](Frame::plan), until the next one begins.
    /// A frame that is [finished](Frame::finish) takes its commands with it, and leaves none here.
    pub fn commands(&self) -> impl Iterator<Item = Command<'_>> {
        self.schedule.commands(&self.list, &self.resources)
    }

    /// Starts writing GPU timestamps. `queue_family` is the one that recordings are submitted to.
    pub fn enable_timing(&mut self, queue_family: u32) -> Result<()> {
        self.backend.as_mut().ok_or(Error::NoDevice)?.start_timing(queue_family)
    }

    /// Stops writing GPU timestamps.
    pub fn disable_timing(&mut self) {
        if let Some(backend) = &mut self.backend {
            backend.stop_timing();
        }
    }

    /// The GPU times of the latest finished frame, in the order of recording.
    /// [`begin_frame`](Self::begin_frame) fetches them `frames_in_flight` frames late, with no wait.
    pub fn timings(&self) -> impl Iterator<Item = Timing<'_>> {
        self.backend.iter().flat_map(Backend::timings)
    }

    /// The device memory that the renderer holds.
    pub fn memory(&self) -> MemoryReport {
        self.backend.as_ref().map(Backend::memory).unwrap_or_default()
    }
}

fn on_device(
    backend: &mut Option<Backend>,
    call: impl FnOnce(&mut Backend) -> Result<()>,
) -> Result<()> {
    backend.as_mut().map_or(Ok(()), call)
}

impl std::fmt::Debug for Renderer {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Renderer").field("memory", &self.memory()).finish_non_exhaustive()
    }
}
