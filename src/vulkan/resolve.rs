//! Makes or finds every object that a recording needs, so that recording itself cannot fail.

use ash::vk;

use super::{
    Backend,
    factory::Program,
    image::Layer,
    passes::{Attachments, PassKey},
    pipelines::PipelineKey,
};
use crate::{
    draw::{DrawList, DrawRecord, Geometry, Setting},
    error::Result,
    plan::{DepthOps, Op, Schedule},
    resources::{Resources, Surface, VertexLayout},
};

#[derive(Default)]
pub(super) struct Resolved {
    /// One for each `Op::Pass`, in order.
    pub passes: Vec<vk::RenderPass>,
    /// One for each draw, steps included, in the order of recording.
    pub pipelines: Vec<vk::Pipeline>,
    pub screen_copy: Layer,
    pub depth_copy: DepthCopyPass,
    /// Of the screen copy and the depth copy, where they are made.
    pub copy_views: [Option<vk::ImageView>; 2],
}

#[derive(Clone, Copy, Default)]
pub(super) struct DepthCopyPass {
    pub layer: Layer,
    pub framebuffer: vk::Framebuffer,
    pub pass: vk::RenderPass,
    pub pipeline: vk::Pipeline,
}

impl Backend {
    pub(super) fn resolve(
        &mut self,
        resources: &Resources,
        list: &DrawList,
        schedule: &Schedule,
        setting: &Setting,
    ) -> Result<()> {
        self.resolved.passes.clear();
        self.resolved.pipelines.clear();
        if list.first_depth_draw.is_some() {
            self.targets.ensure_depth(&mut self.factory, setting.target_key)?;
        }
        self.resolve_copies(setting, schedule.copies_screen, schedule.copies_depth)?;
        for op in &schedule.ops {
            match op {
                Op::Step(step) => {
                    let step = &list.steps[*step];
                    let format = resources.canvases.pool[step.canvas].desc.format;
                    for draw in &list.step_draws[step.draws.clone()] {
                        self.resolve_draw(
                            resources,
                            setting,
                            draw,
                            Attachments::color_only(format),
                        )?;
                    }
                }
                Op::Pass { depth, draws, .. } => {
                    let attachments =
                        self.targets.0[setting.target_key].attachments(depth.is_some());
                    let depth_ops = depth.unwrap_or(DepthOps::KEEP);
                    let pass =
                        self.factory.passes.get(PassKey { depth_ops, ..attachments.pass() })?;
                    self.resolved.passes.push(pass);
                    for &draw in &schedule.order[draws.clone()] {
                        self.resolve_draw(resources, setting, &list.draws[draw], attachments)?;
                    }
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn resolve_copies(&mut self, setting: &Setting, screen: bool, depth: bool) -> Result<()> {
        let Self { copies, factory, resolved, .. } = self;
        resolved.copy_views = [None; 2];
        if screen {
            let copy = copies.screen(factory, setting.target.format, setting.size)?;
            (resolved.screen_copy, resolved.copy_views[0]) = (copy.layer, Some(copy.view.handle));
        }
        if depth {
            let (pass, pipeline) = copies.depth_program(factory, setting.target.samples)?;
            let copy = copies.depth(factory, setting.size)?;
            let (layer, framebuffer) = (copy.image.layer, copy.framebuffer.handle);
            resolved.depth_copy = DepthCopyPass { layer, framebuffer, pass, pipeline };
            resolved.copy_views[1] = Some(copy.image.view.handle);
        }
        Ok(())
    }

    #[inline]
    fn resolve_draw(
        &mut self,
        resources: &Resources,
        setting: &Setting,
        draw: &DrawRecord,
        attachments: Attachments,
    ) -> Result<()> {
        let shader = &resources.shaders[draw.shader];
        let vertex_layout = match draw.geometry {
            Geometry::Mesh { mesh, .. } => self.meshes[mesh].buffers.layout,
            _ => VertexLayout::default(),
        };
        let reversed_z = setting.target.reversed_z && shader.surface.is_3d();
        let key = PipelineKey { attachments, variant: draw.variant, reversed_z, vertex_layout };
        let pipeline = self.factory.pipeline(Program::Registered(draw.shader, shader), key)?;
        self.resolved.pipelines.push(pipeline);
        Ok(())
    }

    /// Makes all that any draw list could need in `setting`.
    pub fn prepare(&mut self, resources: &Resources, setting: &Setting) -> Result<()> {
        let is_3d = setting.camera.is_some();
        if is_3d {
            self.targets.ensure_depth(&mut self.factory, setting.target_key)?;
        }
        if setting.size.min_element() > 0 {
            let is_readable = setting.target.depth.is_none_or(|depth| depth.is_readable());
            self.resolve_copies(setting, true, is_3d && is_readable && !self.meshes.is_empty())?;
        }
        let target = &self.targets.0[setting.target_key];
        let [flat, deep] = [false, is_3d].map(|with_depth| target.attachments(with_depth));
        if is_3d {
            for (clear, store) in [(false, false), (true, false), (true, true)] {
                self.factory
                    .passes
                    .get(PassKey { depth_ops: DepthOps { clear, store }, ..deep.pass() })?;
            }
        }

        let no_mesh = VertexLayout::default();
        for (id, shader) in &resources.shaders.values {
            let uses = match shader.surface {
                Surface::Quads => vec![(flat, no_mesh), (deep, no_mesh)],
                Surface::Canvas(format) => vec![(Attachments::color_only(format), no_mesh)],
                Surface::Meshes | Surface::Strips if !is_3d => continue,
                Surface::Meshes => {
                    self.meshes.values().map(|it| (deep, it.buffers.layout)).collect()
                }
                Surface::Strips => vec![(deep, no_mesh)],
            };
            let reversed_z = setting.target.reversed_z && shader.surface.is_3d();
            for (attachments, vertex_layout) in uses {
                for variant in 0..shader.variants {
                    let key = PipelineKey { attachments, variant, reversed_z, vertex_layout };
                    self.factory.pipeline(Program::Registered(id, shader), key)?;
                }
            }
        }
        self.frames.prepare(&self.factory)
    }
}
