//! Function tables through which a renderer's pipelines are seen, and each draw's pixels counted.

use std::{cell::RefCell, collections::HashMap, rc::Rc, slice};

use anyhow::{Result, ensure};
use ash::vk;
use ashfx_host::{Gpu, Owned, bytes_per_pixel};

use crate::radv::Stages;

const MAX_DRAWS: u32 = 8192;

pub struct Pipeline {
    pub stages: Stages,
    pub blends: bool,
    /// Of its colour attachment.
    pub pixel_bytes: usize,
}

/// What the stand-ins share, since Vulkan's functions take nothing of ours.
struct Seen {
    gpu: Rc<Gpu>,
    queries: Owned<vk::QueryPool>,
    modules: HashMap<vk::ShaderModule, Vec<u32>>,
    pixel_bytes: HashMap<vk::RenderPass, usize>,
    pipelines: HashMap<vk::Pipeline, Pipeline>,
    bound: vk::Pipeline,
    /// Each has the query of its index.
    draws: Vec<vk::Pipeline>,
}

thread_local! {
    static SEEN: RefCell<Option<Seen>> = const { RefCell::new(None) };
}

fn with_seen<T>(body: impl FnOnce(&mut Seen) -> T) -> T {
    SEEN.with_borrow_mut(|seen| body(seen.as_mut().expect("a counter is at work")))
}

/// There is one at a time, on lavapipe, whose occlusion queries are always exact.
pub struct Counter {
    pub instance: ash::Instance,
    pub device: ash::Device,
}

impl Counter {
    pub fn new(gpu: &Rc<Gpu>) -> Result<Self> {
        let info = vk::QueryPoolCreateInfo::default().query_type(vk::QueryType::OCCLUSION);
        // SAFETY: the device is alive, and each frame is waited for.
        let queries = unsafe {
            let pool = gpu.device.create_query_pool(&info.query_count(MAX_DRAWS), None)?;
            gpu.own(pool, ash::Device::destroy_query_pool)
        };
        SEEN.set(Some(Seen {
            gpu: gpu.clone(),
            queries,
            modules: HashMap::new(),
            pixel_bytes: HashMap::new(),
            pipelines: HashMap::new(),
            bound: vk::Pipeline::null(),
            draws: Vec::new(),
        }));

        let real = &gpu.instance.raw;
        let table =
            ash::InstanceFnV1_0 { get_physical_device_properties, ..real.fp_v1_0().clone() };
        let (v1_1, v1_3) = (real.fp_v1_1().clone(), real.fp_v1_3().clone());
        let instance = ash::Instance::from_parts_1_3(real.handle(), table, v1_1, v1_3);
        let real = &gpu.device;
        let table = ash::DeviceFnV1_0 {
            create_shader_module,
            create_render_pass,
            create_graphics_pipelines,
            cmd_bind_pipeline,
            cmd_draw,
            cmd_draw_indexed,
            ..real.fp_v1_0().clone()
        };
        let (v1_1, v1_2, v1_3) =
            (real.fp_v1_1().clone(), real.fp_v1_2().clone(), real.fp_v1_3().clone());
        let device = ash::Device::from_parts_1_3(real.handle(), table, v1_1, v1_2, v1_3);
        Ok(Self { instance, device })
    }

    /// Forgets the draws so far.
    ///
    /// # Safety
    ///
    /// `commands` is being recorded, outside a pass.
    pub unsafe fn restart(&self, commands: vk::CommandBuffer) {
        with_seen(|seen| {
            seen.draws.clear();
            // SAFETY: the caller's promise.
            unsafe { self.device.cmd_reset_query_pool(commands, *seen.queries, 0, MAX_DRAWS) }
        });
    }

    /// The pixels that each pipeline has shaded since `restart`, in commands that have run.
    pub fn finish(&self) -> Result<Vec<(Pipeline, u64)>> {
        let mut seen = SEEN.take().expect("a counter is at work");
        ensure!(!seen.draws.is_empty(), "no draw was seen");
        let mut counts = vec![0_u64; seen.draws.len()];
        let flags = vk::QueryResultFlags::TYPE_64;
        // SAFETY: the pool has that many queries.
        unsafe { self.device.get_query_pool_results(*seen.queries, 0, &mut counts, flags) }?;
        let pixels = |handle| {
            seen.draws.iter().zip(&counts).filter(|(it, _)| **it == handle).map(|it| it.1).sum()
        };
        Ok(seen.pipelines.drain().map(|(handle, pipeline)| (pipeline, pixels(handle))).collect())
    }
}

/// A discarded pixel was shaded too, but no query would count it. So `discard` becomes `return`.
fn without_discards(code: &[u32]) -> Vec<u32> {
    const HEADER_WORDS: usize = 5;
    const OP_TYPE_VOID: u32 = 19;
    const OP_FUNCTION: u32 = 54;
    const OP_KILL: u32 = 252;
    const OP_RETURN: u32 = 253;
    let mut code = code.to_vec();
    let (mut at, mut void, mut returns_void) = (HEADER_WORDS, 0, false);
    while at < code.len() {
        let words = code[at] >> 16;
        match code[at] & 0xffff {
            OP_TYPE_VOID => void = code[at + 1],
            OP_FUNCTION => returns_void = code[at + 1] == void,
            OP_KILL if returns_void => code[at] = words << 16 | OP_RETURN,
            _ => {}
        }
        at += words as usize;
    }
    code
}

/// Hides the vendor, or the library would rewrite its shaders round lavapipe's faults.
///
/// # Safety
///
/// As for the Vulkan function.
unsafe extern "system" fn get_physical_device_properties(
    device: vk::PhysicalDevice,
    out: *mut vk::PhysicalDeviceProperties,
) {
    // SAFETY: the caller's promises.
    with_seen(|seen| unsafe {
        *out = seen.gpu.instance.raw.get_physical_device_properties(device).vendor_id(0);
    });
}

/// # Safety
///
/// As for the Vulkan function.
unsafe extern "system" fn create_shader_module(
    device: vk::Device,
    info: *const vk::ShaderModuleCreateInfo<'_>,
    callbacks: *const vk::AllocationCallbacks<'_>,
    out: *mut vk::ShaderModule,
) -> vk::Result {
    // SAFETY: the caller's promises, and the changed code is as valid.
    with_seen(|seen| unsafe {
        let code = slice::from_raw_parts((*info).p_code, (*info).code_size / 4);
        let counted = without_discards(code);
        let create = seen.gpu.device.fp_v1_0().create_shader_module;
        let result = create(device, &(*info).code(&counted), callbacks, out);
        if result == vk::Result::SUCCESS {
            seen.modules.insert(*out, code.to_vec());
        }
        result
    })
}

/// # Safety
///
/// As for the Vulkan function, and the first attachment is the colour.
unsafe extern "system" fn create_render_pass(
    device: vk::Device,
    info: *const vk::RenderPassCreateInfo<'_>,
    callbacks: *const vk::AllocationCallbacks<'_>,
    out: *mut vk::RenderPass,
) -> vk::Result {
    // SAFETY: the caller's promises.
    with_seen(|seen| unsafe {
        let result = (seen.gpu.device.fp_v1_0().create_render_pass)(device, info, callbacks, out);
        if result == vk::Result::SUCCESS {
            seen.pixel_bytes.insert(*out, bytes_per_pixel((*(*info).p_attachments).format));
        }
        result
    })
}

/// # Safety
///
/// As for the Vulkan function, with one pipeline as the library makes them: a vertex stage, a
/// fragment stage with constants, and a colour attachment.
unsafe extern "system" fn create_graphics_pipelines(
    device: vk::Device,
    cache: vk::PipelineCache,
    count: u32,
    infos: *const vk::GraphicsPipelineCreateInfo<'_>,
    callbacks: *const vk::AllocationCallbacks<'_>,
    out: *mut vk::Pipeline,
) -> vk::Result {
    // SAFETY: the caller's promises.
    with_seen(|seen| unsafe {
        let info = &*infos;
        let [vertex, fragment] =
            *info.p_stages.cast::<[vk::PipelineShaderStageCreateInfo<'_>; 2]>();
        let constants = &*fragment.p_specialization_info;
        let entries =
            slice::from_raw_parts(constants.p_map_entries, constants.map_entry_count as _);
        let pipeline = Pipeline {
            stages: Stages {
                vertex: seen.modules[&vertex.module].clone(),
                fragment: seen.modules[&fragment.module].clone(),
                constant_entries: entries.to_vec(),
                constants: slice::from_raw_parts(constants.p_data.cast(), constants.data_size)
                    .to_vec(),
            },
            blends: (*(*info.p_color_blend_state).p_attachments).blend_enable == vk::TRUE,
            pixel_bytes: seen.pixel_bytes[&info.render_pass],
        };
        let create = seen.gpu.device.fp_v1_0().create_graphics_pipelines;
        let result = create(device, cache, count, infos, callbacks, out);
        if result == vk::Result::SUCCESS {
            seen.pipelines.insert(*out, pipeline);
        }
        result
    })
}

/// # Safety
///
/// As for the Vulkan function.
unsafe extern "system" fn cmd_bind_pipeline(
    commands: vk::CommandBuffer,
    point: vk::PipelineBindPoint,
    pipeline: vk::Pipeline,
) {
    with_seen(|seen| {
        seen.bound = pipeline;
        // SAFETY: the caller's promises.
        unsafe { seen.gpu.device.cmd_bind_pipeline(commands, point, pipeline) }
    });
}

/// Puts a query round what `draw` records.
///
/// # Safety
///
/// `commands` is being recorded, after `restart` and inside a pass.
unsafe fn counted(commands: vk::CommandBuffer, draw: impl FnOnce(&ash::Device)) {
    with_seen(|seen| {
        let (device, query) = (&seen.gpu.device, seen.draws.len() as u32);
        assert!(query < MAX_DRAWS, "the scene has too many draws");
        seen.draws.push(seen.bound);
        // SAFETY: the caller's promises, and the query was reset.
        unsafe {
            device.cmd_begin_query(commands, *seen.queries, query, vk::QueryControlFlags::empty());
            draw(device);
            device.cmd_end_query(commands, *seen.queries, query);
        }
    });
}

/// # Safety
///
/// As for the Vulkan function.
unsafe extern "system" fn cmd_draw(
    commands: vk::CommandBuffer,
    vertices: u32,
    instances: u32,
    first: u32,
    instance: u32,
) {
    // SAFETY: the caller's promises.
    unsafe { counted(commands, |it| it.cmd_draw(commands, vertices, instances, first, instance)) }
}

/// # Safety
///
/// As for the Vulkan function.
unsafe extern "system" fn cmd_draw_indexed(
    commands: vk::CommandBuffer,
    indices: u32,
    instances: u32,
    first: u32,
    offset: i32,
    instance: u32,
) {
    // SAFETY: the caller's promises.
    unsafe {
        counted(commands, |it| {
            it.cmd_draw_indexed(commands, indices, instances, first, offset, instance)
        });
    }
}
