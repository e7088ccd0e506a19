//! Turns a schedule into commands. Every object exists by now, so nothing here can fail.

use std::fmt::Display;

use ash::vk;
use ashfx_shader::{
    bindings::{BOTH_STAGES, SET},
    link::Delivery,
};
use glam::IVec2;
use slotmap::SecondaryMap;

use super::{
    TimingKind,
    commands::{Barrier, Commands},
    frame_data::FrameData,
    garbage::Tracked,
    images::Images,
    meshes::DeviceMesh,
    passes::SAMPLING_BEFORE_STORE,
    resolve::{Resolved, ResolvedDraw, ResolvedPass},
};
use crate::{
    draw::{DrawList, Fading, Geometry, Instance, Owner, RING_SIDES},
    handle::Key,
    limits::MAX_PUSH_BYTES,
    plan::{Load, Op, Pass, Schedule, Scope, Transition},
    resources::Resources,
};

const MAGENTA: vk::ClearColorValue = vk::ClearColorValue { float32: [1.0, 0.0, 1.0, 1.0] };

pub(super) fn barriers(
    transitions: &[Transition],
    images: &Images,
) -> impl Iterator<Item = Barrier> + Clone {
    transitions.iter().map(|it| Barrier { layer: images[it.image].layer, from: it.from, to: it.to })
}

/// What this recording has bound, so that nothing is bound twice.
#[derive(Default)]
pub(super) struct Bound {
    pipeline: Option<vk::Pipeline>,
    set: Option<BoundSet>,
    scissor: Option<vk::Rect2D>,
    mesh: Option<Key>,
}

/// The descriptor set, and where its blocks are in the frame's buffer.
#[derive(Clone, Copy, PartialEq, Eq)]
struct BoundSet {
    set: vk::DescriptorSet,
    view_offset: u32,
    parameters_offset: u32,
    draw_offset: u32,
}

/// The unsafe methods need all of this to describe one recording, as `Backend::record` sets it up,
/// and to be called in the order of `run`.
pub(super) struct Recorder<'a> {
    pub commands: Commands<'a>,
    pub layout: vk::PipelineLayout,
    pub resources: &'a Resources,
    pub list: &'a DrawList,
    pub schedule: &'a Schedule,
    pub far_depth: f32,
    pub images: &'a Images,
    pub meshes: &'a SecondaryMap<Key, Tracked<DeviceMesh>>,
    pub resolved: &'a Resolved,
    pub data: &'a mut FrameData,
    pub bound: Bound,
    /// The innermost owner whose label is open.
    pub entered: Owner,
}

impl<'a> Recorder<'a> {
    /// Records it all, and hands the command buffer back.
    ///
    /// # Safety
    ///
    /// See the type. No pass is open, and the host's images will be in their entry states.
    pub unsafe fn run(mut self) -> Commands<'a> {
        let Self { schedule, images, resolved, .. } = self;
        let Commands { device, buffer, .. } = self.commands;
        // SAFETY: the schedule puts each image in the layout that the next command needs.
        unsafe {
            self.data.queries.reset(&self.commands);
            device.cmd_bind_vertex_buffers(
                buffer,
                0,
                &[self.data.buffer.handle()],
                &[self.data.instances_offset],
            );
            if !resolved.draws.is_empty() {
                // A draw sets only the bytes that its shader has, and tools warn of the others.
                let zeros = [0; MAX_PUSH_BYTES as usize];
                device.cmd_push_constants(buffer, self.layout, BOTH_STAGES, 0, &zeros);
            }
            for op in &schedule.ops {
                match op {
                    Op::Begin(scope) => self.begin_scope(*scope),
                    Op::End => {
                        self.end();
                        self.enter(Owner::NOBODY);
                    }
                    Op::Barrier(range) => {
                        self.commands
                            .barrier(barriers(&schedule.transitions[range.clone()], images));
                    }
                    Op::Clear(image) => device.cmd_clear_color_image(
                        buffer,
                        images[*image].layer.image,
                        vk::ImageLayout::TRANSFER_DST_OPTIMAL,
                        &MAGENTA,
                        &[images[*image].layer.range()],
                    ),
                    Op::Copy { from, origin, to, regions } => {
                        let regions = &schedule.regions[regions.clone()];
                        self.commands.copy(&images[*from], *origin, &images[*to], regions);
                    }
                    Op::Pass(index) => {
                        self.pass(&schedule.passes[*index], &resolved.passes[*index])
                    }
                }
            }
        }
        self.commands
    }

    /// # Safety
    ///
    /// See the type.
    unsafe fn begin_scope(&mut self, scope: Scope) {
        // SAFETY: the caller's promise.
        unsafe {
            match scope {
                Scope::Wave(wave) => {
                    let label = format_args!("wave {wave}");
                    self.begin(TimingKind::Wave, Owner::NOBODY, label, label);
                }
                Scope::Copy => self.begin(TimingKind::Copy, Owner::NOBODY, "copy", "copy"),
                Scope::Steps { owner } => self.begin_passes(TimingKind::Steps, owner, "steps"),
                Scope::Scratch { owner } => {
                    self.begin_passes(TimingKind::Effect, owner, "scratch passes");
                }
            }
        }
    }

    /// Opens the scope of the passes that an effect needs before it is drawn.
    ///
    /// # Safety
    ///
    /// See the type.
    unsafe fn begin_passes(&mut self, kind: TimingKind, owner: Owner, what: &str) {
        let names = &self.list.names;
        let label = names.label(what, owner);
        // SAFETY: the caller's promise.
        unsafe {
            if names.is_part(owner) {
                self.enter(owner);
                self.begin(kind, owner, what, label);
            } else {
                self.begin(kind, owner, label, label);
            }
        }
    }

    /// Opens the scope of the draws in a row that have the same owner as `first`.
    ///
    /// # Safety
    ///
    /// See the type. The scope of the draws before them is closed.
    unsafe fn begin_draws(&mut self, first: usize) {
        let Self { list, resources, .. } = *self;
        let (names, owner) = (&list.names, list.draws[first].owner);
        let kind = if owner == Owner::NOBODY { TimingKind::Copy } else { TimingKind::Effect };
        let label = names.draw_label(list.shader_name(first as u32, resources), owner);
        // SAFETY: the caller's promises.
        unsafe {
            self.enter(names.outer(owner));
            match names.is_part(owner) {
                true => self.begin(kind, owner, names.name(owner), label),
                false => self.begin(kind, owner, label, label),
            }
        }
    }

    /// Closes and opens labels, until those of `owner` and of all that it is within are open. They
    /// are not timed, so that no time is counted twice.
    ///
    /// # Safety
    ///
    /// See the type. No other label is open inside those that this opened.
    unsafe fn enter(&mut self, owner: Owner) {
        let names = &self.list.names;
        // An owner comes after all that it is within.
        while self.entered > owner {
            if !names.name(self.entered).is_empty() {
                // SAFETY: this opened it, and the caller's promise.
                unsafe { self.commands.end_label() }
            }
            self.entered = names.outer(self.entered);
        }
        if self.entered < owner {
            // SAFETY: the caller's promises.
            unsafe { self.enter(names.outer(owner)) }
            if !names.name(owner).is_empty() {
                self.commands.begin_label(names.name(owner), Commands::DRAW_COLOR);
            }
            self.entered = owner;
        }
    }

    /// Opens a labelled and timed scope. `in_full` has the names of the labels round it too.
    ///
    /// # Safety
    ///
    /// See the type.
    unsafe fn begin(
        &mut self,
        kind: TimingKind,
        owner: Owner,
        label: impl Display,
        in_full: impl Display,
    ) {
        let color = match kind {
            TimingKind::Steps => Commands::STEP_COLOR,
            TimingKind::Wave => Commands::WAVE_COLOR,
            TimingKind::Copy => Commands::COPY_COLOR,
            TimingKind::Effect => Commands::DRAW_COLOR,
        };
        self.commands.begin_label(label, color);
        let names = &self.list.names;
        // SAFETY: two queries were reserved for each scope.
        unsafe { self.data.queries.begin(&self.commands, kind, names, owner, in_full) }
    }

    /// # Safety
    ///
    /// See the type. A scope is open.
    unsafe fn end(&mut self) {
        // SAFETY: the caller's promise, and two queries were reserved for each scope.
        unsafe {
            self.data.queries.end(&self.commands);
            self.commands.end_label();
        }
    }

    /// # Safety
    ///
    /// See the type.
    unsafe fn pass(&mut self, pass: &Pass, objects: &ResolvedPass) {
        let Self { list, resolved, .. } = *self;
        let area = pass.area.to_vk(pass.viewport.min);
        let viewport = pass.viewport.to_vk(IVec2::ZERO);
        let view_offset = FrameData::view_block_offset(pass.view_block);
        // The draws of other passes are part of a scope round the whole pass.
        let has_scopes = pass.role.has_target_draws()
            && (self.commands.has_labels() || self.data.queries.is_timing());
        let owner = |draw: &ResolvedDraw| list.draws[draw.draw].owner;
        let draws = &resolved.draws[objects.draws.clone()];
        let depth_stencil = vk::ClearDepthStencilValue { depth: self.far_depth, stencil: 0 };
        let clear = [vk::ClearValue::default(), vk::ClearValue { depth_stencil }];
        let clear = match (pass.load, pass.depth.map(|depth| depth.load)) {
            (_, Some(Load::Clear)) => &clear[..],
            (Load::Clear, _) => &clear[..1],
            _ => &[],
        };
        // SAFETY: the framebuffer holds the viewport, which holds the area.
        unsafe {
            let &ResolvedPass { render_pass, framebuffer, .. } = objects;
            self.commands.begin_pass(render_pass, framebuffer, area, viewport, clear);
            if has_scopes {
                for run in draws.chunk_by(|one, other| owner(one) == owner(other)) {
                    self.begin_draws(run[0].draw);
                    run.iter().for_each(|draw| self.draw(draw, view_offset));
                    self.end();
                }
                self.enter(Owner::NOBODY);
            } else {
                draws.iter().for_each(|draw| self.draw(draw, view_offset));
            }
            if pass.ends_with_barrier() {
                self.commands.barrier_within_pass(&SAMPLING_BEFORE_STORE);
            }
            self.commands.device.cmd_end_render_pass(self.commands.buffer);
        }
    }

    /// # Safety
    ///
    /// See the type. The draw's pass is open.
    unsafe fn draw(&mut self, resolved: &ResolvedDraw, view_offset: u32) {
        let Commands { device, buffer, .. } = self.commands;
        let draw = &self.list.draws[resolved.draw];
        let shader = &self.resources.shaders[draw.shader];
        let parameters_offset = match shader.delivery {
            Delivery::PushConstants => 0,
            Delivery::Spilled => self.data.spilled_offset + draw.parameters,
        };
        let has_block =
            shader.reads_draw_block || draw.raster.is_tilted || draw.raster.fading != Fading::Off;
        let draw_offset = if has_block { self.data.spilled_offset + draw.block } else { 0 };
        let view_offset = draw.view_block.map_or(view_offset, |at| self.data.spilled_offset + at);
        // SAFETY: the painter checked the draw against its shader, and wrote its instances.
        unsafe {
            self.scissor(resolved.scissor);
            self.bind_pipeline(resolved.pipeline);
            self.bind_set(BoundSet {
                set: resolved.set,
                view_offset,
                parameters_offset,
                draw_offset,
            });
            if shader.delivery == Delivery::PushConstants && shader.push_size > 0 {
                let bytes = &self.list.push_bytes[draw.parameters as usize..];
                let block = &bytes[..shader.push_size as usize];
                device.cmd_push_constants(buffer, self.layout, BOTH_STAGES, 0, block);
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
                Geometry::Mesh { mesh: key, instance } => {
                    let mesh = &self.meshes[key].buffers;
                    if self.bound.mesh.replace(key) != Some(key) {
                        let [positions, uvs, normals] = mesh.vertex_buffers;
                        let [positions_at, uvs_at, normals_at] = mesh.vertex_offsets;
                        let models_at = self.data.instances_offset + size_of::<Instance>() as u64;
                        device.cmd_bind_vertex_buffers(
                            buffer,
                            1,
                            &[positions, uvs, normals, self.data.buffer.handle()],
                            &[positions_at, uvs_at, normals_at, models_at],
                        );
                        device.cmd_bind_index_buffer(
                            buffer,
                            mesh.index_buffer,
                            mesh.index_offset,
                            mesh.index_type,
                        );
                    }
                    device.cmd_draw_indexed(buffer, mesh.index_count, 1, 0, 0, instance);
                }
            }
        }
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
                    self.layout,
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
