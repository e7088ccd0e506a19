//! A host that records plans pass by pass, and knows nothing of them but their descriptions.

use std::{rc::Rc, thread};

use ashfx::{
    Barriers, ImageRole, ImageState, PassKind, Plan, PlanImage, PlanPass, Renderer, TransientDesc,
    TransientId,
    ash::{self, vk},
    glam::UVec2,
};
use ashfx_host::{Gpu, Image, Owned};
use support::run;

const THREADS: usize = 4;

/// One way to record a plan.
#[derive(Clone, Copy, Debug)]
pub struct Way {
    pub barriers: Barriers,
    /// Whether four threads record into secondary buffers.
    pub uses_threads: bool,
    pub supplies_transients: bool,
}

impl Way {
    pub const PLAIN: Self =
        Self { barriers: Barriers::Host, uses_threads: false, supplies_transients: false };

    pub fn all() -> impl Iterator<Item = Self> {
        (0..8).map(|bits| Self {
            barriers: if bits & 1 == 0 { Barriers::Host } else { Barriers::Library },
            uses_threads: bits & 2 != 0,
            supplies_transients: bits & 4 != 0,
        })
    }
}

/// An image that is exactly what a plan asks for.
pub fn info_for(image: &PlanImage) -> vk::ImageCreateInfo<'static> {
    let vk::Extent2D { width, height } = image.extent();
    let info = Image::info(image.format(), UVec2::new(width, height));
    info.usage(image.usage()).samples(image.samples())
}

pub fn register(fx: &mut Renderer, image: &Image) -> TransientId {
    let desc =
        TransientDesc::new(image.handle, image.info.format, image.extent(), image.info.usage);
    // SAFETY: the tests keep their images until their frames have finished.
    unsafe { fx.add_transient(&desc.samples(image.info.samples)) }.unwrap()
}

/// New images for all the transients of a plan, and what to give `bind_plan`.
pub fn supply(
    gpu: &Rc<Gpu>,
    fx: &mut Renderer,
    plan: &Plan,
) -> (Vec<Image>, Vec<(usize, TransientId)>) {
    let transients =
        plan.images().iter().enumerate().filter(|(_, image)| image.role() == ImageRole::Transient);
    let make = |(index, image)| {
        let image = Image::new(gpu, info_for(image)).unwrap();
        let id = register(fx, &image);
        (image, (index, id))
    };
    transients.map(make).unzip()
}

/// Binds a plan, records it, and waits for it.
pub fn submit(gpu: &Rc<Gpu>, fx: &mut Renderer, mut plan: Plan, way: Way) {
    let (_images, supplied) =
        if way.supplies_transients { supply(gpu, fx, &plan) } else { Default::default() };
    fx.bind_plan(&mut plan, &supplied).unwrap();
    let pools = way.uses_threads.then(|| [(); THREADS].map(|()| command_pool(gpu)));
    let secondaries = pools.as_ref().map(|pools| {
        record_on_threads(&gpu.device, &plan, way.barriers, pools.each_ref().map(|pool| **pool))
    });
    run(gpu, |commands| {
        let mut states = States::of(&plan);
        for (index, pass) in plan.passes().enumerate() {
            if way.barriers == Barriers::Host {
                states.prepare(gpu, commands, pass);
            }
            // SAFETY: `run` is recording and submits at once, and the passes go in order.
            unsafe {
                let Some(secondary) = secondaries.as_ref().map(|all| all[index]) else {
                    pass.record(commands, way.barriers).unwrap();
                    continue;
                };
                if pass.kind() == PassKind::Render {
                    let contents = vk::SubpassContents::SECONDARY_COMMAND_BUFFERS;
                    pass.begin(commands, way.barriers, contents).unwrap();
                    gpu.device.cmd_execute_commands(commands, &[secondary]);
                    pass.end(commands).unwrap();
                } else {
                    gpu.device.cmd_execute_commands(commands, &[secondary]);
                }
            }
        }
    });
    supplied.into_iter().for_each(|(_, id)| fx.remove_transient(id).unwrap());
}

fn command_pool(gpu: &Rc<Gpu>) -> Owned<vk::CommandPool> {
    let info = vk::CommandPoolCreateInfo::default().queue_family_index(gpu.queue_family);
    // SAFETY: the pool is dropped after its buffers have been waited for.
    unsafe {
        let pool = gpu.device.create_command_pool(&info, None).unwrap();
        gpu.own(pool, ash::Device::destroy_command_pool)
    }
}

/// A secondary buffer for each pass. Each thread records its passes from the last to the first.
fn record_on_threads(
    device: &ash::Device,
    plan: &Plan,
    barriers: Barriers,
    pools: [vk::CommandPool; THREADS],
) -> Vec<vk::CommandBuffer> {
    let record = |pass: PlanPass<'_>, pool| {
        let info = vk::CommandBufferAllocateInfo::default()
            .command_pool(pool)
            .level(vk::CommandBufferLevel::SECONDARY)
            .command_buffer_count(1);
        let is_inside = pass.kind() == PassKind::Render;
        let (flags, inheritance) = match is_inside {
            true => {
                (vk::CommandBufferUsageFlags::RENDER_PASS_CONTINUE, pass.inheritance().unwrap())
            }
            false => Default::default(),
        };
        let begin =
            vk::CommandBufferBeginInfo::default().flags(flags).inheritance_info(&inheritance);
        // SAFETY: the pool is this thread's, and `submit` runs the buffers in order.
        unsafe {
            let commands = device.allocate_command_buffers(&info).unwrap()[0];
            device.begin_command_buffer(commands, &begin).unwrap();
            match is_inside {
                true => pass.record_contents(commands).unwrap(),
                false => pass.record(commands, barriers).unwrap(),
            }
            device.end_command_buffer(commands).unwrap();
            commands
        }
    };
    let mut buffers = vec![vk::CommandBuffer::null(); plan.passes().len()];
    let mut jobs: [Vec<_>; THREADS] = Default::default();
    for (index, job) in plan.passes().zip(&mut buffers).enumerate().rev() {
        jobs[index % THREADS].push(job);
    }
    thread::scope(|scope| {
        for (jobs, pool) in jobs.into_iter().zip(pools) {
            scope.spawn(move || jobs.into_iter().for_each(|(pass, out)| *out = record(pass, pool)));
        }
    });
    buffers
}

/// The last use of each of a plan's images, and whether that may have written it.
pub struct States<'a> {
    images: &'a [PlanImage],
    last: Vec<(ImageState, bool)>,
}

impl<'a> States<'a> {
    pub fn of(plan: &'a Plan) -> Self {
        let images = plan.images();
        Self { images, last: images.iter().map(|image| (image.entry(), true)).collect() }
    }

    /// Places the fewest barriers that the description allows, and discards all that it allows.
    pub fn prepare(&mut self, gpu: &Gpu, commands: vk::CommandBuffer, pass: PlanPass<'_>) {
        for used in pass.uses() {
            let image = &self.images[used.image];
            let (from, was_written) = self.last[used.image];
            let is_ready = from.layout() == used.state.layout()
                && from.stage().contains(used.state.stage())
                && !(was_written || used.writes);
            let Some(handle) = image.handle().filter(|_| !is_ready) else { continue };
            let side = |state: ImageState| ashfx_host::ImageUse {
                layout: state.layout(),
                stage: state.stage(),
                access: state.access(),
            };
            let mut from = side(from);
            if !used.needs_contents {
                from.layout = vk::ImageLayout::UNDEFINED;
            }
            // SAFETY: the caller is recording outside a pass, and this was the image's last use.
            unsafe { gpu.barrier(commands, handle, image.range(), from, side(used.state)) };
            self.last[used.image] = (used.state, used.writes);
        }
    }
}
