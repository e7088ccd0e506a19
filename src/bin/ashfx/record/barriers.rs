//! Places the barriers of a plan from its description alone, as a render graph does.

use anyhow::Result;
use ash::vk::{self, AccessFlags as Access};
use ashfx::{Barriers, ImageState, Plan, PlanImage, PlanPass};
use ashfx_host::ImageUse;

pub fn image_use(state: ImageState) -> ImageUse {
    ImageUse { layout: state.layout(), stage: state.stage(), access: state.access() }
}

/// Its lists are kept from frame to frame, so that `bench` times no allocation.
#[derive(Default)]
pub struct Tracker {
    /// The latest use of each of the plan's images.
    states: Vec<ImageState>,
    barriers: Vec<vk::ImageMemoryBarrier<'static>>,
}

impl Tracker {
    /// Records every pass, each after at most one barrier.
    ///
    /// # Safety
    ///
    /// As for [`Plan::record`], and `commands` belongs to `device`.
    pub unsafe fn record(
        &mut self,
        device: &ash::Device,
        plan: &Plan,
        commands: vk::CommandBuffer,
    ) -> Result<()> {
        self.states.clear();
        self.states.extend(plan.images().iter().map(PlanImage::entry));
        for pass in plan.passes() {
            let [from, to] = self.list_barriers(plan, pass);
            // SAFETY: the caller's promises, and the barrier readies all that the pass uses.
            unsafe {
                if !self.barriers.is_empty() {
                    let flags = vk::DependencyFlags::empty();
                    device.cmd_pipeline_barrier(
                        commands,
                        from,
                        to,
                        flags,
                        &[],
                        &[],
                        &self.barriers,
                    );
                }
                pass.record(commands, Barriers::Host)?;
            }
        }
        Ok(())
    }

    /// Returns the stages that they wait for, and those that wait.
    fn list_barriers(&mut self, plan: &Plan, pass: PlanPass<'_>) -> [vk::PipelineStageFlags; 2] {
        self.barriers.clear();
        let [mut earlier, mut later] = [vk::PipelineStageFlags::empty(); 2];
        for used in pass.uses() {
            let image = &plan.images()[used.image];
            let (from, to) =
                (std::mem::replace(&mut self.states[used.image], used.state), used.state);
            let is_ready = from == to && !writes(from);
            let Some(handle) = image.handle().filter(|_| !is_ready) else { continue };
            let layout =
                if used.needs_contents { from.layout() } else { vk::ImageLayout::UNDEFINED };
            earlier |= from.stage();
            later |= to.stage();
            self.barriers.push(
                vk::ImageMemoryBarrier::default()
                    .image(handle)
                    .subresource_range(image.range())
                    .src_queue_family_index(vk::QUEUE_FAMILY_IGNORED)
                    .dst_queue_family_index(vk::QUEUE_FAMILY_IGNORED)
                    .old_layout(layout)
                    .src_access_mask(from.access())
                    .new_layout(to.layout())
                    .dst_access_mask(to.access()),
            );
        }
        [earlier, later]
    }
}

fn writes(state: ImageState) -> bool {
    let reads = Access::SHADER_READ | Access::TRANSFER_READ | Access::DEPTH_STENCIL_ATTACHMENT_READ;
    !reads.contains(state.access())
}
