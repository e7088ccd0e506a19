//! Watches this thread's Vulkan calls and heap allocations, and makes calls fail.

use std::{
    alloc::{GlobalAlloc, Layout, System},
    cell::{Cell, RefCell},
    ffi::{CStr, c_char, c_void},
    mem::transmute,
};

use ashfx::ash::{self, vk};
use ashfx_host::Gpu;

thread_local! {
    static ALLOCATIONS: Cell<u64> = const { Cell::new(0) };
    static BYTES: Cell<isize> = const { Cell::new(0) };
    static SPY: RefCell<Spy> = RefCell::default();
}

struct Counting;

// SAFETY: it passes every call on to the system's allocator.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        BYTES.set(BYTES.get() + layout.size() as isize);
        // SAFETY: the caller's promises.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        BYTES.set(BYTES.get() - layout.size() as isize);
        // SAFETY: the caller's promises.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

pub fn heap_allocations() -> u64 {
    ALLOCATIONS.get()
}

/// What this thread has allocated, less what it has freed.
pub fn heap_bytes() -> isize {
    BYTES.get()
}

#[derive(Default)]
pub struct Spy {
    /// Each watched function, with its real address and its count of calls.
    watched: Vec<(&'static str, usize, u64)>,
    /// Calls that can fail, so far.
    pub fallible_calls: u64,
    /// Those from this one on return the error.
    pub fail: Option<(std::ops::Range<u64>, vk::Result)>,
    /// What a `watched_instance` gives as its devices' `timestampPeriod`.
    pub timestamp_period: Option<f32>,
    /// The labels so far, while they are being collected.
    labels: Option<Vec<String>>,
    open_labels: usize,
}

impl Spy {
    pub fn with<T>(body: impl FnOnce(&mut Self) -> T) -> T {
        SPY.with_borrow_mut(body)
    }

    /// Calls of the watched functions whose names hold any of `parts`.
    pub fn calls(parts: &[&str]) -> u64 {
        let is_wanted = |name: &str| parts.iter().any(|part| name.contains(part));
        Self::with(|spy| {
            assert!(
                spy.watched.iter().any(|(name, ..)| is_wanted(name)),
                "{parts:?} is not watched"
            );
            spy.watched.iter().filter(|(name, ..)| is_wanted(name)).map(|(.., calls)| calls).sum()
        })
    }

    /// The labels that a renderer on a `watched_instance` records in `body`, indented by their depth.
    pub fn labels(body: impl FnOnce()) -> Vec<String> {
        Self::with(|spy| spy.labels = Some(Vec::new()));
        body();
        Self::with(|spy| {
            assert_eq!(spy.open_labels, 0, "a label was left open");
            spy.labels.take().unwrap()
        })
    }

    /// The real function, unless this call is to fail.
    fn enter(name: &str, can_fail: bool) -> Result<usize, vk::Result> {
        Self::with(|spy| {
            let (_, real, calls) =
                spy.watched.iter_mut().find(|(known, ..)| *known == name).unwrap();
            *calls += 1;
            spy.fallible_calls += u64::from(can_fail);
            match &spy.fail {
                Some((calls, error)) if can_fail && calls.contains(&(spy.fallible_calls - 1)) => {
                    Err(*error)
                }
                _ => Ok(*real),
            }
        })
    }
}

type Word = usize;

fn never_fails(_: vk::Result) {}

/// Makes `wrapper`, which gives the stand-in for a function. Every argument is at most a `u64`.
macro_rules! wrappers {
    (fallible { $([$($fallible:ident)*] $arguments:tt;)* } void { $([$($void:ident)*] $void_arguments:tt;)* }) => {
        fn wrapper(name: &str) -> Option<(&'static str, *const c_void)> {
            $($(wrappers!(@one name $fallible $arguments -> vk::Result, true, std::convert::identity);)*)*
            $($(wrappers!(@one name $void $void_arguments -> (), false, never_fails);)*)*
            None
        }
    };
    (@one $wanted:ident $name:ident ($($argument:ident: $type:ty),*) -> $result:ty, $can_fail:expr, $fail:path) => {
        if $wanted == stringify!($name) {
            /// # Safety
            ///
            /// As for the Vulkan function of this name.
            unsafe extern "system" fn wrapped($($argument: $type),*) -> $result {
                match Spy::enter(stringify!($name), $can_fail) {
                    // SAFETY: this is the signature of the real function, and its caller's arguments.
                    Ok(real) => unsafe { transmute::<usize, unsafe extern "system" fn($($type),*) -> $result>(real)($($argument),*) },
                    Err(error) => $fail(error),
                }
            }
            return Some((stringify!($name), wrapped as *const c_void));
        }
    };
}

wrappers! {
    fallible {
        [vkAllocateMemory vkCreateBuffer vkCreateBufferView vkCreateCommandPool vkCreateDescriptorPool
            vkCreateDescriptorSetLayout vkCreateEvent vkCreateFence vkCreateFramebuffer vkCreateImage
            vkCreateImageView vkCreatePipelineCache vkCreatePipelineLayout vkCreateQueryPool
            vkCreateRenderPass vkCreateSampler vkCreateSemaphore vkCreateShaderModule]
            (device: Word, info: Word, callbacks: Word, out: Word);
        [vkAllocateDescriptorSets vkAllocateCommandBuffers] (device: Word, info: Word, out: Word);
        [vkCreateGraphicsPipelines vkCreateComputePipelines]
            (device: Word, cache: u64, count: u32, infos: Word, callbacks: Word, out: Word);
        [vkBindBufferMemory vkBindImageMemory] (device: Word, object: u64, memory: u64, offset: u64);
        [vkMapMemory] (device: Word, memory: u64, offset: u64, size: u64, flags: u32, out: Word);
        [vkGetQueryPoolResults]
            (device: Word, pool: u64, first: u32, count: u32, size: Word, out: Word, stride: u64, flags: u32);
        [vkQueueSubmit] (queue: Word, count: u32, submits: Word, fence: u64);
        [vkQueueWaitIdle vkDeviceWaitIdle] (handle: Word);
        [vkWaitForFences] (device: Word, count: u32, fences: Word, all: u32, timeout: u64);
    }
    void {
        [vkGetDeviceQueue] (device: Word, family: u32, index: u32, out: Word);
        [vkDestroyPipeline] (device: Word, pipeline: u64, callbacks: Word);
        [vkCmdBeginRenderPass] (commands: Word, info: Word, contents: u32);
        [vkCmdBindPipeline] (commands: Word, point: u32, pipeline: u64);
        [vkCmdCopyImage]
            (commands: Word, from: u64, from_layout: u32, to: u64, to_layout: u32, count: u32, regions: Word);
        [vkCmdPipelineBarrier] (commands: Word, after: u32, before: u32, flags: u32,
            a: u32, memory: Word, b: u32, buffers: Word, c: u32, images: Word);
    }
}

/// The device with a function table that `Spy` watches, from a count of 0.
pub fn watched_device(gpu: &Gpu) -> ash::Device {
    Spy::with(|spy| *spy = Spy::default());
    let load = |name: &CStr| {
        // SAFETY: the device is alive.
        let real =
            unsafe { gpu.instance.raw.get_device_proc_addr(gpu.device.handle(), name.as_ptr()) };
        let real = real.map_or(std::ptr::null(), |function| function as *const c_void);
        wrapper(name.to_str().unwrap()).map_or(real, |(name, wrapped)| {
            Spy::with(|spy| spy.watched.push((name, real as usize, 0)));
            wrapped
        })
    };
    // SAFETY: each function is the device's own, or passes its arguments on to that.
    unsafe { ash::Device::load_with(load, gpu.device.handle()) }
}

const GET_FUNCTION: &str = "vkGetDeviceProcAddr";
const BEGIN_LABEL: &str = "vkCmdBeginDebugUtilsLabelEXT";
const END_LABEL: &str = "vkCmdEndDebugUtilsLabelEXT";

/// # Safety
///
/// As for the Vulkan function.
unsafe extern "system" fn begin_label(
    commands: vk::CommandBuffer,
    label: *const vk::DebugUtilsLabelEXT<'_>,
) {
    // SAFETY: the caller's promises.
    let text = unsafe { CStr::from_ptr((*label).p_label_name) }.to_str().unwrap();
    Spy::with(|spy| {
        if let Some(labels) = &mut spy.labels {
            labels.push("  ".repeat(spy.open_labels) + text);
        }
        spy.open_labels += 1;
    });
    let real = Spy::enter(BEGIN_LABEL, false).unwrap();
    // SAFETY: this is the signature of the real function, and its caller's arguments.
    unsafe { transmute::<usize, vk::PFN_vkCmdBeginDebugUtilsLabelEXT>(real)(commands, label) }
}

/// # Safety
///
/// As for the Vulkan function.
unsafe extern "system" fn end_label(commands: vk::CommandBuffer) {
    Spy::with(|spy| spy.open_labels = spy.open_labels.checked_sub(1).expect("a label is open"));
    let real = Spy::enter(END_LABEL, false).unwrap();
    // SAFETY: this is the signature of the real function, and its caller's arguments.
    unsafe { transmute::<usize, vk::PFN_vkCmdEndDebugUtilsLabelEXT>(real)(commands) }
}

/// # Safety
///
/// As for `vkGetDeviceProcAddr`.
unsafe extern "system" fn get_function(
    device: vk::Device,
    name: *const c_char,
) -> vk::PFN_vkVoidFunction {
    let get = Spy::enter(GET_FUNCTION, false).unwrap();
    // SAFETY: `get` has this signature, and each stand-in has that of the function that it names.
    unsafe {
        let real = transmute::<usize, vk::PFN_vkGetDeviceProcAddr>(get)(device, name)?;
        let (name, wrapped) = match CStr::from_ptr(name).to_str().unwrap() {
            BEGIN_LABEL => (BEGIN_LABEL, begin_label as *const c_void),
            END_LABEL => (END_LABEL, end_label as *const c_void),
            _ => return Some(real),
        };
        Spy::with(|spy| spy.watched.push((name, real as usize, 0)));
        transmute::<*const c_void, vk::PFN_vkVoidFunction>(wrapped)
    }
}

/// The instance with a function table that heeds `Spy::timestamp_period` and watches labels. Call it
/// after `watched_device`.
pub fn watched_instance(gpu: &Gpu) -> ash::Instance {
    const NAME: &str = "vkGetPhysicalDeviceProperties";

    /// # Safety
    ///
    /// As for the Vulkan function.
    unsafe extern "system" fn properties(
        device: vk::PhysicalDevice,
        out: *mut vk::PhysicalDeviceProperties,
    ) {
        let real = Spy::enter(NAME, false).unwrap();
        // SAFETY: this is the signature of the real function, and its caller's arguments.
        let limits = unsafe {
            transmute::<usize, vk::PFN_vkGetPhysicalDeviceProperties>(real)(device, out);
            &mut (*out).limits
        };
        limits.timestamp_period =
            Spy::with(|spy| spy.timestamp_period).unwrap_or(limits.timestamp_period);
    }

    let real = &gpu.instance.raw;
    let mut table = real.fp_v1_0().clone();
    Spy::with(|spy| spy.watched.push((NAME, table.get_physical_device_properties as usize, 0)));
    table.get_physical_device_properties = properties;
    Spy::with(|spy| spy.watched.push((GET_FUNCTION, table.get_device_proc_addr as usize, 0)));
    table.get_device_proc_addr = get_function;
    ash::Instance::from_parts_1_3(
        real.handle(),
        table,
        real.fp_v1_1().clone(),
        real.fp_v1_3().clone(),
    )
}
