//! A device with one queue, on which commands are run and waited for.

use std::{
    cell::{OnceCell, RefCell},
    ffi::CStr,
    rc::Rc,
};

use anyhow::{Context, Result};
use ash::{khr, vk};
use gpu_allocator::{
    AllocationSizes,
    vulkan::{Allocator, AllocatorCreateDesc},
};

use crate::{Instance, Messages, PhysicalDevice, extensions};

const MEMORY_BLOCK_BYTES: u64 = 4 << 20;

/// Which device [`Gpu::new`] opens, and how.
#[derive(Default)]
pub struct GpuOptions<'a> {
    /// Part of its name, in any case.
    pub device: Option<&'a str>,
    /// Turns the validation layer on, and gets what it says.
    pub validation: Option<&'a Messages>,
    /// With these it is a Vulkan 1.3 device. Without, it is 1.1.
    pub features: Option<vk::PhysicalDeviceVulkan13Features<'static>>,
    /// Whether to leave out every optional extension and feature. Otherwise `STORE_OP_NONE`,
    /// dynamic rendering, `independentBlend` and `largePoints` are enabled where they are offered.
    pub is_plain: bool,
}

/// A physical device and one of its queue families.
pub struct QueueChoice {
    /// The device.
    pub physical: PhysicalDevice,
    /// The index of the family.
    pub family: u32,
}

impl QueueChoice {
    /// The first usable one that `suits` accepts, given the device and the family's number.
    pub fn best(
        devices: Vec<PhysicalDevice>,
        suits: impl Fn(&PhysicalDevice, u32) -> bool,
    ) -> Option<Self> {
        devices.into_iter().find_map(|physical| {
            let family = physical.usable_families().find(|&family| suits(&physical, family))?;
            Some(Self { physical, family })
        })
    }
}

/// An open device. Whatever is made on it holds an `Rc` of it, so it is destroyed last.
pub struct Gpu {
    /// The logical device.
    pub device: ash::Device,
    /// What it was opened on.
    pub physical: PhysicalDevice,
    /// Its one queue, which can draw.
    pub queue: vk::Queue,
    /// The index of that queue's family.
    pub queue_family: u32,
    /// Whether passes may use `VK_ATTACHMENT_STORE_OP_NONE`.
    pub has_store_op_none: bool,
    /// The functions of dynamic rendering, if it is enabled.
    pub dynamic_rendering: Option<khr::dynamic_rendering::Device>,
    /// The core features that are enabled.
    pub features: vk::PhysicalDeviceFeatures,
    /// A pool for that family, whose buffers can be reset one by one.
    pub command_pool: vk::CommandPool,
    commands: vk::CommandBuffer,
    pub(crate) allocator: OnceCell<RefCell<Allocator>>,
    /// The instance that it belongs to.
    pub instance: Rc<Instance>,
}

impl Gpu {
    /// A device for drawing with no window.
    pub fn new(options: GpuOptions<'_>) -> Result<Rc<Self>> {
        let version = options.features.map_or(vk::API_VERSION_1_1, |_| vk::API_VERSION_1_3);
        let instance = Instance::new(version, &[], options.validation)?;
        let choice = pick_by_name(instance.devices()?, options.device)?;
        Self::open_with(&instance, choice, &[], options.features, options.is_plain)
    }

    /// `choice` is from `instance`, and offers `required_extensions`.
    pub fn open(
        instance: &Rc<Instance>,
        choice: QueueChoice,
        required_extensions: &[&CStr],
    ) -> Result<Rc<Self>> {
        Self::open_with(instance, choice, required_extensions, None, false)
    }

    fn open_with(
        instance: &Rc<Instance>,
        choice: QueueChoice,
        required_extensions: &[&CStr],
        mut features: Option<vk::PhysicalDeviceVulkan13Features<'static>>,
        is_plain: bool,
    ) -> Result<Rc<Self>> {
        let QueueChoice { physical, family: queue_family } = choice;
        // SAFETY: the physical device is one of this instance's.
        let offered =
            unsafe { instance.raw.enumerate_device_extension_properties(physical.handle) }?;
        let store_op_none = if is_plain { &[] } else { extensions::for_store_op_none(&offered) };
        let dynamic = if is_plain { &[] } else { extensions::for_dynamic_rendering(&offered) };
        let has_dynamic_rendering = !dynamic.is_empty();
        // SAFETY: as above.
        let supported = unsafe { instance.raw.get_physical_device_features(physical.handle) };
        let is_enabled = |offered: vk::Bool32| !is_plain && offered == vk::TRUE;
        let core = vk::PhysicalDeviceFeatures::default()
            .large_points(is_enabled(supported.large_points))
            .independent_blend(is_enabled(supported.independent_blend));
        let portability = extensions::for_device(&offered);
        let mut names = [required_extensions, &portability, store_op_none, dynamic].concat();
        names.sort();
        names.dedup();
        let extensions: Vec<_> = names.iter().map(|name| name.as_ptr()).collect();
        let queues = [vk::DeviceQueueCreateInfo::default()
            .queue_family_index(queue_family)
            .queue_priorities(&[1.0])];
        let mut info = vk::DeviceCreateInfo::default()
            .queue_create_infos(&queues)
            .enabled_extension_names(&extensions)
            .enabled_features(&core);
        let mut dynamic_feature =
            vk::PhysicalDeviceDynamicRenderingFeatures::default().dynamic_rendering(true);
        // Vulkan allows only one of the two structures.
        if let Some(features) = &mut features {
            features.dynamic_rendering |= vk::Bool32::from(has_dynamic_rendering);
            info = info.push_next(features);
        } else if has_dynamic_rendering {
            info = info.push_next(&mut dynamic_feature);
        }
        // SAFETY: the family and the extensions were offered, and the rest is made on that device.
        unsafe {
            let device = instance
                .raw
                .create_device(physical.handle, &info, None)
                .context("cannot open the device")?;
            let mut gpu = Self {
                queue: device.get_device_queue(queue_family, 0),
                dynamic_rendering: has_dynamic_rendering
                    .then(|| khr::dynamic_rendering::Device::new(&instance.raw, &device)),
                features: core,
                device,
                physical,
                queue_family,
                has_store_op_none: !store_op_none.is_empty(),
                command_pool: vk::CommandPool::null(),
                commands: vk::CommandBuffer::null(),
                allocator: OnceCell::new(),
                instance: instance.clone(),
            };
            let info = vk::CommandPoolCreateInfo::default()
                .flags(vk::CommandPoolCreateFlags::RESET_COMMAND_BUFFER)
                .queue_family_index(queue_family);
            gpu.command_pool = gpu.device.create_command_pool(&info, None)?;
            let info = vk::CommandBufferAllocateInfo::default()
                .command_pool(gpu.command_pool)
                .command_buffer_count(1);
            gpu.commands = gpu.device.allocate_command_buffers(&info)?[0];
            gpu.allocator = RefCell::new(gpu.new_allocator()?).into();
            Ok(Rc::new(gpu))
        }
    }

    /// Another allocator for this device, with small blocks.
    pub fn new_allocator(&self) -> Result<Allocator> {
        Ok(Allocator::new(&AllocatorCreateDesc {
            instance: self.instance.raw.clone(),
            device: self.device.clone(),
            physical_device: self.physical.handle,
            debug_settings: Default::default(),
            buffer_device_address: false,
            allocation_sizes: AllocationSizes::new(MEMORY_BLOCK_BYTES, MEMORY_BLOCK_BYTES),
        })?)
    }

    /// Waits for all that was submitted.
    pub fn wait_idle(&self) -> Result<()> {
        // SAFETY: only this thread uses the queue.
        Ok(unsafe { self.device.device_wait_idle() }?)
    }

    /// Submits what `record` records, unless it fails, and waits for it.
    pub fn run<T>(&self, record: impl FnOnce(vk::CommandBuffer) -> Result<T>) -> Result<T> {
        let once = vk::CommandBufferBeginInfo::default()
            .flags(vk::CommandBufferUsageFlags::ONE_TIME_SUBMIT);
        // SAFETY: the buffer's last submission was waited for, and `Gpu` stays on one thread.
        unsafe {
            self.device.begin_command_buffer(self.commands, &once)?;
            let recorded = record(self.commands);
            self.device.end_command_buffer(self.commands)?;
            let value = recorded?;
            let submit =
                vk::SubmitInfo::default().command_buffers(std::slice::from_ref(&self.commands));
            self.device.queue_submit(self.queue, &[submit], vk::Fence::null())?;
            self.device.queue_wait_idle(self.queue)?;
            Ok(value)
        }
    }
}

fn pick_by_name(devices: Vec<PhysicalDevice>, name: Option<&str>) -> Result<QueueChoice> {
    let names = devices.iter().map(|it| it.name.as_str()).collect::<Vec<_>>().join(", ");
    let found = QueueChoice::best(devices, |device, _| device.is_called(name.unwrap_or_default()));
    found.with_context(|| match name {
        Some(name) => format!("--device: no usable device is called {name:?}; there are: {names}"),
        None => format!("no device has Vulkan 1.1 and a graphics queue; there are: {names}"),
    })
}

impl Drop for Gpu {
    fn drop(&mut self) {
        self.allocator.take();
        // SAFETY: every submission was waited for, and what was made on it holds an `Rc` of this.
        unsafe {
            self.device.destroy_command_pool(self.command_pool, None);
            self.device.destroy_device(None);
        }
    }
}
