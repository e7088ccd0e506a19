//! What the host hands over when it creates a renderer.

use std::sync::{Arc, Mutex};

use ash::vk;
use gpu_allocator::vulkan::Allocator;

use super::{MemoryAllocator, allocator::GpuAllocator};
use crate::resources::Features;

/// The host's Vulkan objects, for [`Renderer::new`](crate::Renderer::new).
#[must_use]
pub struct RendererDesc<'a> {
    pub(super) instance: &'a ash::Instance,
    pub(super) physical_device: vk::PhysicalDevice,
    pub(super) device: &'a ash::Device,
    pub(super) frames_in_flight: u32,
    pub(super) debug_utils: bool,
    pub(super) store_op_none: bool,
    pub(super) features: Features,
    pub(super) pipeline_cache: vk::PipelineCache,
    pub(super) allocator: Option<Box<dyn MemoryAllocator>>,
}

impl<'a> RendererDesc<'a> {
    /// `frames_in_flight` is the most frames that the host has unfinished at once, counting the one
    /// that it is recording.
    pub fn new(
        instance: &'a ash::Instance,
        physical_device: vk::PhysicalDevice,
        device: &'a ash::Device,
        frames_in_flight: u32,
    ) -> Self {
        Self {
            instance,
            physical_device,
            device,
            frames_in_flight,
            debug_utils: false,
            store_op_none: false,
            features: Features::default(),
            pipeline_cache: vk::PipelineCache::null(),
            allocator: None,
        }
    }

    /// Whether the instance has `VK_EXT_debug_utils` enabled, so that commands get labels and
    /// objects get names. Default: false.
    pub fn debug_utils(self, debug_utils: bool) -> Self {
        Self { debug_utils, ..self }
    }

    /// Whether the device may be given `VK_ATTACHMENT_STORE_OP_NONE`: it is used as Vulkan 1.3, or
    /// has `VK_KHR_load_store_op_none`, `VK_EXT_load_store_op_none` or `VK_KHR_dynamic_rendering`
    /// enabled. A pass that only reads depth then does not store it. Default: false.
    pub fn store_op_none(self, store_op_none: bool) -> Self {
        Self { store_op_none, ..self }
    }

    /// The features that the device was created with. The library needs none, and makes use of two.
    /// Default: none.
    ///
    /// - `largePoints` makes small flat particles cheaper.
    /// - `independentBlend` allows a [`HostPass`](crate::HostPass) with other colour attachments.
    pub fn enabled_features(self, features: &vk::PhysicalDeviceFeatures) -> Self {
        let features = Features {
            has_independent_blend: features.independent_blend != vk::FALSE,
            has_large_points: features.large_points != vk::FALSE,
        };
        Self { features, ..self }
    }

    /// The cache that pipelines are built through. Default: none.
    ///
    /// A [`WarmUp`](crate::WarmUp) uses it on whichever thread builds, which Vulkan allows unless the
    /// cache was created as `EXTERNALLY_SYNCHRONIZED`.
    pub fn pipeline_cache(self, pipeline_cache: vk::PipelineCache) -> Self {
        Self { pipeline_cache, ..self }
    }

    /// Takes device memory from the host. Default: an allocator of the library's own, with blocks
    /// of 4 MiB.
    pub fn allocator(self, allocator: impl MemoryAllocator + 'static) -> Self {
        Self { allocator: Some(Box::new(allocator)), ..self }
    }

    /// Takes device memory from the host's `gpu-allocator`, which must not be locked during calls
    /// on the renderer.
    pub fn gpu_allocator(self, allocator: Arc<Mutex<Allocator>>) -> Self {
        self.allocator(GpuAllocator::shared(allocator))
    }
}

impl std::fmt::Debug for RendererDesc<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("RendererDesc")
            .field("physical_device", &self.physical_device)
            .field("frames_in_flight", &self.frames_in_flight)
            .field("debug_utils", &self.debug_utils)
            .field("store_op_none", &self.store_op_none)
            .field("features", &self.features)
            .finish_non_exhaustive()
    }
}
