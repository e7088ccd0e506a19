//! Turns a bound plan into commands. It only reads the plan, so threads can record at once, and
//! every object exists by now, so nothing here can fail.

use std::ops::Range;

use ash::vk;
use ashfx_shader::bindings::{BLOCK_ALIGNMENT, BOTH_STAGES, GENERATED_SET, SET};
use glam::IVec2;

use super::{
    commands::Commands,
    passes::SAMPLING_BEFORE_STORE,
    resolved::{BoundSet, Resolved, ResolvedDraw},
    scopes::Mark,
    uploads,
};
use crate::{
    draw::{Batches, DrawList, Geometry, Instance, RING_SIDES},
    limits::MAX_PUSH_BYTES,
    plan::{Load, Op, Schedule},
};

const MAGENTA: vk::ClearColorValue = vk::ClearColorValue { float32: [1.0, 0.0, 1.0, 1.0] };

/// Who places the barriers between the passes of a [`Plan`](crate::Plan). It is the same for all
/// the passes of one plan, since one of the library's barriers may serve several.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Barriers {
    /// Each pass is recorded with the barriers that it needs.
    Library,
    /// The host records the barriers. Before each pass, it puts each image in the state that the
    /// pass [uses](crate::PlanPass::uses) it in.
    Host,
}

/// What this recorder has bound, so that nothing is bound twice.
#[derive(Default)]
struct Bound {
    has_instances: bool,
    pipeline: Option<vk::Pipeline>,
    set: Option<BoundSet>,
    scissor: Option<vk::Rect2D>,
    mesh: Option<u32>,
}

/// Records into one command buffer, in which it takes nothing to be bound at first.
///
/// For its unsafe methods, the passes run in the plan's order with their barriers, and the host's
/// images are in their entry states before the first.
pub(crate) struct Recorder<'a> {
    commands: Commands<'a>,
    list: &'a DrawList,
    schedule: &'a Schedule,
    resolved: &'a Resolved,
    bound: Bound,
}

impl<'a> Recorder<'a> {
    /// `None` if `resolved` was never bound.
    ///
    /// # Safety
    ///
    /// `buffer` is a command buffer of the renderer's device that is being recorded. `resolved` was
    /// bound from `list` and `schedule`, in the frame that is still the current one.
    pub unsafe fn new(
        buffer: vk::CommandBuffer,
        list: &'a DrawList,
        schedule: &'a Schedule,
        resolved: &'a Resolved,
    ) -> Option<Self> {
        // SAFETY: the caller vouches for the buffer.
        let commands = unsafe { Commands::new(resolved.calls.as_deref()?, buffer) };
        Some(Self { commands, list, schedule, resolved, bound: Bound::default() })
    }

    /// Records the whole plan, with the library's barriers.
    ///
    /// # Safety
    ///
    /// See the type. The buffer is primary, and no pass is open.
    pub unsafe fn all(&mut self) {
        let ops = 0..self.schedule.ops.len();
        // SAFETY: the caller's promises.
        unsafe {
            self.uploads(Barriers::Library);
            self.open_labels(ops.start);
            self.reset_timestamps();
            if !self.schedule.passes.is_empty() {
                self.bind_instances();
            }
            ops.clone().for_each(|op| self.op(op, Barriers::Library));
            self.close_labels(ops.end);
        }
    }

    /// # Safety
    ///
    /// See the type. No pass is open.
    pub unsafe fn uploads(&self, barriers: Barriers) {
        // SAFETY: the caller's promises, and the frame keeps what the uploads name alive.
        unsafe { uploads::record(&self.commands, &self.resolved.uploads, barriers) }
    }

    /// # Safety
    ///
    /// See the type. No pass is open.
    pub unsafe fn reset_timestamps(&self) {
        if let Some((pool, count)) = self.resolved.timestamps {
            let Commands { device, buffer, .. } = self.commands;
            // SAFETY: the pool holds that many, and the caller's promise.
            unsafe { device.cmd_reset_query_pool(buffer, pool, 0, count) }
        }
    }

    /// Records some of `Schedule::ops`, within the labels that they have in the whole plan.
    ///
    /// # Safety
    ///
    /// See the type. No pass is open but the host's, for the operations of that pass. The buffer is
    /// primary if they hold one of the library's render passes.
    pub unsafe fn ops(&mut self, ops: Range<usize>, barriers: Barriers) {
        // SAFETY: the caller's promises.
        unsafe {
            self.open_labels(ops.start);
            ops.clone().for_each(|op| self.op(op, barriers));
            self.close_labels(ops.end);
        }
    }

    /// Records `ops` up to the begin of the render pass at `op`, and leaves their labels open.
    ///
    /// # Safety
    ///
    /// See the type. The buffer is primary, no pass is open, and `end` follows.
    pub unsafe fn begin(
        &mut self,
        ops: Range<usize>,
        (op, pass): (usize, usize),
        barriers: Barriers,
        contents: vk::SubpassContents,
    ) {
        // SAFETY: the caller's promises.
        unsafe {
            self.open_labels(ops.start);
            (ops.start..op).for_each(|op| self.op(op, barriers));
            self.begin_pass(pass, contents);
        }
    }

    /// Ends the render pass at `op`, and records the rest of `ops`.
    ///
    /// # Safety
    ///
    /// See the type. `begin` was recorded into this buffer, with the same `ops`.
    pub unsafe fn end(&mut self, ops: Range<usize>, op: usize) {
        // SAFETY: the caller's promises. Only the ends of scopes follow a pass.
        unsafe {
            self.commands.device.cmd_end_render_pass(self.commands.buffer);
            (op + 1..ops.end).for_each(|op| self.op(op, Barriers::Host));
            self.close_labels(ops.end);
        }
    }

    fn open_labels(&self, op: usize) {
        self.open_label(self.resolved.scopes.open_before(op));
    }

    /// Opens it after those that it is within.
    fn open_label(&self, label: Option<usize>) {
        let scopes = &self.resolved.scopes;
        if let Some(label) = label.map(|label| &scopes.labels[label]) {
            self.open_label(label.outer);
            self.commands.begin_label(scopes.text(label), label.color);
        }
    }

    /// # Safety
    ///
    /// The labels that are open before `op` are open in this buffer.
    unsafe fn close_labels(&self, op: usize) {
        let scopes = &self.resolved.scopes;
        for _ in std::iter::successors(scopes.open_before(op), |&it| scopes.labels[it].outer) {
            // SAFETY: the caller's promise.
            unsafe { self.commands.end_label() }
        }
    }

    /// # Safety
    ///
    /// As for `ops`. The labels that are open before `op` are open in this buffer.
    #[inline]
    unsafe fn op(&mut self, op: usize, barriers: Barriers) {
        let Self { schedule, resolved, .. } = *self;
        let Commands { device, buffer, .. } = self.commands;
        // SAFETY: the barriers put each image in the layout that the next command needs.
        unsafe {
            match &schedule.ops[op] {
                Op::Begin(_) | Op::End => self.marks(resolved.scopes.marks_of(op)),
                Op::Barrier(_) if barriers == Barriers::Host => {}
                Op::Barrier(range) => {
                    self.commands.barrier(resolved.barriers[range.clone()].iter().copied());
                }
                Op::Clear(_) => {
                    let image = resolved.transfer(op).to;
                    let layout = vk::ImageLayout::TRANSFER_DST_OPTIMAL;
                    let ranges = [image.range()];
                    device.cmd_clear_color_image(buffer, image.image, layout, &MAGENTA, &ranges);
                }
                Op::Copy { origin, regions, .. } => {
                    let (transfer, regions) =
                        (resolved.transfer(op), &schedule.regions[regions.clone()]);
                    self.commands.copy(transfer.from, *origin, transfer.to, regions);
                }
                &Op::Pass(pass) if schedule.is_hosts(pass) => self.contents(op, pass),
                &Op::Pass(pass) => {
                    self.begin_pass(pass, vk::SubpassContents::INLINE);
                    self.contents(op, pass);
                    device.cmd_end_render_pass(buffer);
                }
            }
        }
    }

    /// # Safety
    ///
    /// See the type. The labels that they end are open, and so is the pass of their draws.
    unsafe fn marks(&mut self, marks: &[Mark]) {
        let resolved = self.resolved;
        for mark in marks {
            // SAFETY: the caller's promises. An earlier pass resets the queries.
            unsafe {
                match (mark, resolved.timestamps) {
                    (&Mark::BeginLabel(label), _) => {
                        let label = &resolved.scopes.labels[label];
                        self.commands.begin_label(resolved.scopes.text(label), label.color);
                    }
                    (Mark::EndLabel, _) => self.commands.end_label(),
                    (&Mark::Timestamp(query), Some((pool, _))) => {
                        self.commands.timestamp(pool, query);
                    }
                    (Mark::Timestamp(_), None) => {}
                    (Mark::Draws(draws), _) => self.draws(draws.clone()),
                }
            }
        }
    }

    /// # Safety
    ///
    /// See the type. The buffer is primary, and no pass is open.
    unsafe fn begin_pass(&self, index: usize, contents: vk::SubpassContents) {
        let (pass, objects) = (&self.schedule.passes[index], &self.resolved.passes[index]);
        let depth_stencil =
            vk::ClearDepthStencilValue { depth: self.resolved.far_depth, stencil: 0 };
        let clear = [vk::ClearValue::default(), vk::ClearValue { depth_stencil }];
        let clear = match (pass.load, pass.depth.map(|depth| depth.load)) {
            (_, Some(Load::Clear)) => &clear[..],
            (Load::Clear, _) => &clear[..1],
            _ => &[],
        };
        let info = vk::RenderPassBeginInfo::default()
            .render_pass(objects.render_pass)
            .framebuffer(objects.framebuffer)
            .render_area(pass.area.to_vk(pass.viewport.min))
            .clear_values(clear);
        // SAFETY: the framebuffer holds the viewport, which holds the area.
        unsafe { self.commands.device.cmd_begin_render_pass(self.commands.buffer, &info, contents) }
    }

    /// Records all that is inside the pass at `op`, which is `Schedule::passes[index]`.
    ///
    /// # Safety
    ///
    /// See the type. That pass is open, or the buffer is a secondary one that continues it.
    pub unsafe fn contents(&mut self, op: usize, index: usize) {
        let pass = &self.schedule.passes[index];
        // SAFETY: the caller's promises.
        unsafe {
            self.commands.set_viewport(pass.viewport.to_vk(IVec2::ZERO));
            self.bind_instances();
            match self.resolved.scopes.marks_of(op) {
                [] => self.draws(pass.draws.clone()),
                marks => self.marks(marks),
            }
            if pass.ends_with_barrier() {
                self.commands.barrier_within_pass(&SAMPLING_BEFORE_STORE);
            }
        }
    }

    /// # Safety
    ///
    /// The plan has a pass, and so a buffer.
    #[inline]
    unsafe fn bind_instances(&mut self) {
        if std::mem::replace(&mut self.bound.has_instances, true) {
            return;
        }
        let Commands { device, buffer, .. } = self.commands;
        let Resolved { layout, data_buffer, instances_offset, .. } = *self.resolved;
        // SAFETY: the caller's promise.
        unsafe {
            device.cmd_bind_vertex_buffers(buffer, 0, &[data_buffer], &[instances_offset]);
            if !self.resolved.draws.is_empty() {
                // A draw sets only the bytes that its shader has, and tools warn of the others.
                let zeros = [0; MAX_PUSH_BYTES as usize];
                device.cmd_push_constants(buffer, layout, BOTH_STAGES, 0, &zeros);
            }
        }
    }

    /// # Safety
    ///
    /// See the type. Their pass is open.
    unsafe fn draws(&mut self, draws: Range<usize>) {
        for draw in &self.resolved.draws[draws] {
            // SAFETY: the caller's promises.
            unsafe { self.draw(draw) }
        }
    }

    /// # Safety
    ///
    /// See the type. The draw's pass is open.
    #[inline]
    unsafe fn draw(&mut self, resolved: &ResolvedDraw) {
        let Commands { device, buffer, .. } = self.commands;
        let draw = &self.list.draws[resolved.draw as usize];
        // SAFETY: the painter checked the draw against its shader, and wrote its instances.
        unsafe {
            self.scissor(resolved.scissor);
            self.bind_pipeline(resolved.pipeline);
            self.bind_set(resolved.set);
            if resolved.push_size > 0 {
                let bytes = &self.list.push_bytes[draw.parameters as usize..];
                let block = &bytes[..resolved.push_size as usize];
                device.cmd_push_constants(buffer, self.resolved.layout, BOTH_STAGES, 0, block);
            }
            match draw.geometry {
                Geometry::Rectangles { first, count } => {
                    device.cmd_draw(buffer, 4, count, 0, first)
                }
                Geometry::Ring { instance } => {
                    device.cmd_draw(buffer, 2 * (RING_SIDES + 1), 1, 0, instance);
                }
                Geometry::Strips { vertices, count } => {
                    device.cmd_draw(buffer, vertices, count, 0, 0)
                }
                Geometry::Mesh { instance, .. } => {
                    let index_count = self.bind_mesh(resolved.mesh);
                    device.cmd_draw_indexed(buffer, index_count, 1, 0, 0, instance);
                }
                Geometry::Pieces { segments, count, .. } => {
                    self.bind_generated(resolved.generated_offset);
                    self.bind_mesh(resolved.mesh);
                    let Batches { first_index, index_count, strips, instances } =
                        Batches::new(count, segments);
                    if draw.raster.is_point {
                        device.cmd_draw(buffer, strips, instances, 0, 0);
                    } else {
                        device.cmd_draw_indexed(buffer, index_count, instances, first_index, 0, 0);
                    }
                }
                Geometry::Copies { count, .. } => {
                    self.bind_generated(resolved.generated_offset);
                    let index_count = self.bind_mesh(resolved.mesh);
                    device.cmd_draw_indexed(buffer, index_count, count, 0, 0, 0);
                }
            }
        }
    }

    /// Returns the number of its indices.
    ///
    /// # Safety
    ///
    /// The buffers of `Resolved::meshes[index]` are alive.
    unsafe fn bind_mesh(&mut self, index: u32) -> u32 {
        let (_, mesh) = &self.resolved.meshes[index as usize];
        if self.bound.mesh.replace(index) != Some(index) {
            let Commands { device, buffer, .. } = self.commands;
            let [positions, uvs, normals] = mesh.vertex_buffers;
            let [positions_at, uvs_at, normals_at] = mesh.vertex_offsets;
            let models_at = self.resolved.instances_offset + size_of::<Instance>() as u64;
            // SAFETY: the caller's promise.
            unsafe {
                device.cmd_bind_vertex_buffers(
                    buffer,
                    1,
                    &[positions, uvs, normals, self.resolved.data_buffer],
                    &[positions_at, uvs_at, normals_at, models_at],
                );
                device.cmd_bind_index_buffer(
                    buffer,
                    mesh.index_buffer,
                    mesh.index_offset,
                    mesh.index_type,
                );
            }
        }
        mesh.index_count
    }

    /// # Safety
    ///
    /// `pipeline` is alive.
    unsafe fn bind_pipeline(&mut self, pipeline: vk::Pipeline) {
        if self.bound.pipeline.replace(pipeline) != Some(pipeline) {
            let Commands { device, buffer, .. } = self.commands;
            // SAFETY: the caller's promise.
            unsafe { device.cmd_bind_pipeline(buffer, vk::PipelineBindPoint::GRAPHICS, pipeline) }
        }
    }

    /// # Safety
    ///
    /// The frame's buffer holds a generated shape's block and data at `offset`.
    unsafe fn bind_generated(&self, offset: u32) {
        let Commands { device, buffer, .. } = self.commands;
        let Resolved { layout, generated_set, .. } = *self.resolved;
        let point = vk::PipelineBindPoint::GRAPHICS;
        let offsets = [offset, offset + BLOCK_ALIGNMENT as u32];
        // SAFETY: the caller's promise, and the set was written with that of the draw.
        unsafe {
            device.cmd_bind_descriptor_sets(
                buffer,
                point,
                layout,
                GENERATED_SET,
                &[generated_set],
                &offsets,
            )
        }
    }

    /// # Safety
    ///
    /// The set is written, and the frame's buffer holds a whole block at each offset.
    unsafe fn bind_set(&mut self, new: BoundSet) {
        if self.bound.set.replace(new) != Some(new) {
            let Commands { device, buffer, .. } = self.commands;
            let point = vk::PipelineBindPoint::GRAPHICS;
            // In the order of their bindings.
            let offsets = [new.view_offset, new.parameters_offset, new.draw_offset];
            // SAFETY: the caller's promises.
            unsafe {
                device.cmd_bind_descriptor_sets(
                    buffer,
                    point,
                    self.resolved.layout,
                    SET,
                    &[new.set],
                    &offsets,
                )
            }
        }
    }

    /// # Safety
    ///
    /// `scissor` lies within the open pass's area.
    unsafe fn scissor(&mut self, scissor: vk::Rect2D) {
        if self.bound.scissor.replace(scissor) != Some(scissor) {
            // SAFETY: the caller's promise.
            unsafe { self.commands.device.cmd_set_scissor(self.commands.buffer, 0, &[scissor]) }
        }
    }
}
