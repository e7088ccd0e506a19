//! The host's device, and the objects that are destroyed with their owners.

use std::{
    ffi::CString,
    fmt::Display,
    sync::{Arc, Mutex, MutexGuard, PoisonError, atomic::AtomicU64},
};

use ash::{ext::debug_utils, prelude::VkResult, vk};

use super::{RendererDesc, allocator::GpuAllocator, memory::Heap, quirks::Quirks};
use crate::{
    error::{Error, Result},
    resources::Features,
};

/// Its handles are valid for as long as it lives: see `Renderer::new`.
pub(super) struct Context {
    pub instance: ash::Instance,
    pub physical_device: vk::PhysicalDevice,
    pub device: ash::Device,
    pub limits: vk::PhysicalDeviceLimits,
    pub quirks: Quirks,
    pub has_store_op_none: bool,
    pub features: Features,
    pub debug_utils: Option<debug_utils::Device>,
    pub pipeline_cache: vk::PipelineCache,
    pub heap: Mutex<Heap>,
    /// Numbers the images, since a driver may reuse their handles.
    pub images_made: AtomicU64,
}

impl Context {
    /// # Safety
    ///
    /// The handles in `desc` are valid and outlive the context.
    pub unsafe fn new(mut desc: RendererDesc<'_>) -> Result<Arc<Self>> {
        let RendererDesc { instance, physical_device, device, .. } = desc;
        if physical_device == vk::PhysicalDevice::null() {
            return Err(Error::invalid("physical_device", "a device, not null"));
        }
        // SAFETY: the caller vouches for the handles.
        let properties = unsafe { instance.get_physical_device_properties(physical_device) };
        if properties.api_version < vk::API_VERSION_1_1 {
            return Err(Error::UnsupportedDevice { what: "Vulkan 1.1" });
        }
        let set_name = c"vkSetDebugUtilsObjectNameEXT".as_ptr();
        // SAFETY: as above.
        let can_name =
            || unsafe { instance.get_device_proc_addr(device.handle(), set_name) }.is_some();
        if desc.debug_utils && !can_name() {
            return Err(Error::invalid("debug_utils", "false without VK_EXT_debug_utils"));
        }
        let allocator = match desc.allocator.take() {
            Some(allocator) => allocator,
            None => Box::new(GpuAllocator::own(&desc)?),
        };
        Ok(Arc::new(Self {
            instance: instance.clone(),
            physical_device,
            device: device.clone(),
            limits: properties.limits,
            quirks: Quirks::of(&properties),
            has_store_op_none: desc.store_op_none,
            features: desc.features,
            debug_utils: desc.debug_utils.then(|| debug_utils::Device::new(instance, device)),
            pipeline_cache: desc.pipeline_cache,
            heap: Mutex::new(Heap::new(allocator)),
            images_made: AtomicU64::new(0),
        }))
    }

    /// Nanoseconds in a tick of a timestamp. MoltenVK measures it anew each time that it is asked,
    /// on any GPU but Apple's, so the one in `limits` goes stale.
    pub fn timestamp_period(&self) -> f32 {
        // SAFETY: the instance and the physical device are valid.
        let now = unsafe { self.instance.get_physical_device_properties(self.physical_device) };
        now.limits.timestamp_period
    }

    /// What the device can do with `format`.
    pub fn features(&self, format: vk::Format) -> vk::FormatProperties {
        // SAFETY: the instance and the physical device are valid.
        unsafe { self.instance.get_physical_device_format_properties(self.physical_device, format) }
    }

    /// Whether images in `format` can do all of `features`.
    pub fn supports(&self, format: vk::Format, features: vk::FormatFeatureFlags) -> bool {
        self.features(format).optimal_tiling_features.contains(features)
    }

    /// Names an object of this device, where there are debug utils.
    pub fn name(&self, handle: impl vk::Handle, name: impl Display) {
        let Some(debug_utils) = &self.debug_utils else { return };
        let name = CString::new(format!("ashfx {name}").replace('\0', " ")).unwrap_or_default();
        let info = vk::DebugUtilsObjectNameInfoEXT::default().object_handle(handle);
        // SAFETY: callers pass objects that they have just made. A missing name is no failure.
        let _ = unsafe { debug_utils.set_debug_utils_object_name(&info.object_name(&name)) };
    }

    /// Takes charge of what a `vkCreate…` call on this device returned.
    pub fn own<H: Object>(
        self: &Arc<Self>,
        created: VkResult<H>,
        name: impl Display,
    ) -> Result<Owned<H>> {
        let handle = created.map_err(Error::from_vulkan(H::CREATE))?;
        self.name(handle, name);
        Ok(Owned { handle, context: self.clone() })
    }
}

/// A panic in the host's allocator must not turn teardown into a second one.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A kind of Vulkan object.
pub(super) trait Object: vk::Handle + Copy {
    const CREATE: &'static str;

    /// # Safety
    ///
    /// The object belongs to `device`, and the GPU no longer uses it.
    unsafe fn destroy(self, device: &ash::Device);
}

macro_rules! objects {
    ($($type:ident: $create:literal, $destroy:ident;)*) => {$(
        impl Object for vk::$type {
            const CREATE: &'static str = $create;

            unsafe fn destroy(self, device: &ash::Device) {
                // SAFETY: the caller's promise.
                unsafe { device.$destroy(self, None) }
            }
        }
    )*};
}

objects! {
    Buffer: "vkCreateBuffer", destroy_buffer;
    DescriptorPool: "vkCreateDescriptorPool", destroy_descriptor_pool;
    DescriptorSetLayout: "vkCreateDescriptorSetLayout", destroy_descriptor_set_layout;
    Framebuffer: "vkCreateFramebuffer", destroy_framebuffer;
    Image: "vkCreateImage", destroy_image;
    ImageView: "vkCreateImageView", destroy_image_view;
    Pipeline: "vkCreateGraphicsPipelines", destroy_pipeline;
    PipelineLayout: "vkCreatePipelineLayout", destroy_pipeline_layout;
    QueryPool: "vkCreateQueryPool", destroy_query_pool;
    RenderPass: "vkCreateRenderPass", destroy_render_pass;
    Sampler: "vkCreateSampler", destroy_sampler;
    ShaderModule: "vkCreateShaderModule", destroy_shader_module;
}

/// An object that is destroyed when dropped. One that may be in flight goes to `Garbage` instead.
pub(super) struct Owned<H: Object> {
    pub handle: H,
    context: Arc<Context>,
}

impl<H: Object> Drop for Owned<H> {
    fn drop(&mut self) {
        // SAFETY: it was made on this device, and is only dropped once no frame uses it.
        unsafe { self.handle.destroy(&self.context.device) }
    }
}
