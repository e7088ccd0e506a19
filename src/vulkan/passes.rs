//! Render passes and framebuffers.
//!
//! A pass leaves its attachments in the layouts that it found them in, and has no external
//! dependencies. All ordering is done by barriers, which a capture shows.

use std::sync::Arc;

use ash::vk::{self, AttachmentLoadOp as LoadOp, AttachmentStoreOp as StoreOp, ImageLayout};
use glam::UVec2;

use super::{
    context::{Context, Owned},
    host_passes::{HostNumber, HostPasses, PipelinePass},
};
use crate::{
    error::{Error, Result, check_range},
    plan::{Load, Pass, Store},
    resources::depth_aspects,
};

/// Without `STORE_OP_NONE`, even a read-only depth buffer is stored, which counts as a write. This
/// lets a barrier put that after the draws which sample it.
pub(super) const SAMPLING_BEFORE_STORE: vk::SubpassDependency = vk::SubpassDependency {
    src_subpass: 0,
    dst_subpass: 0,
    src_stage_mask: vk::PipelineStageFlags::FRAGMENT_SHADER,
    dst_stage_mask: vk::PipelineStageFlags::LATE_FRAGMENT_TESTS,
    src_access_mask: vk::AccessFlags::empty(),
    dst_access_mask: vk::AccessFlags::empty(),
    dependency_flags: vk::DependencyFlags::BY_REGION,
};

/// What makes passes compatible, and so lets them share framebuffers and pipelines.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Attachments {
    pub color: vk::Format,
    pub samples: vk::SampleCountFlags,
    pub depth: Option<vk::Format>,
    /// `None` for a pass of the library's.
    pub host: Option<HostNumber>,
}

impl Attachments {
    pub fn color_only(color: vk::Format) -> Self {
        Self { color, samples: vk::SampleCountFlags::TYPE_1, depth: None, host: None }
    }

    /// The pass that keeps all contents.
    pub fn pass(self) -> PassKey {
        PassKey {
            attachments: self,
            load: Load::Keep,
            depth_load: Load::Keep,
            depth_store: Store::Keep,
            is_depth_read_only: false,
        }
    }
}

impl std::fmt::Display for Attachments {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{:?} x{}", self.color, self.samples.as_raw())?;
        self.depth.map_or(Ok(()), |depth| write!(f, " {depth:?}"))?;
        self.host.map_or(Ok(()), |_| f.write_str(", in the host's pass"))
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct PassKey {
    pub attachments: Attachments,
    pub load: Load,
    pub depth_load: Load,
    pub depth_store: Store,
    pub is_depth_read_only: bool,
}

impl PassKey {
    pub fn of(pass: &Pass, attachments: Attachments) -> Self {
        Self {
            attachments,
            load: pass.load,
            depth_load: pass.depth.map_or(Load::Keep, |depth| depth.load),
            depth_store: pass.depth.map_or(Store::Keep, |depth| depth.store),
            is_depth_read_only: pass.depth.is_some_and(|depth| depth.is_read_only),
        }
    }
}

/// There are few, and they are kept for good.
pub(super) struct Passes {
    context: Arc<Context>,
    made: Vec<(PassKey, Owned<vk::RenderPass>)>,
    pub hosts: HostPasses,
}

impl Passes {
    pub fn new(context: &Arc<Context>) -> Self {
        Self { context: context.clone(), made: Vec::new(), hosts: HostPasses::default() }
    }

    /// What a pipeline with `attachments` is built for.
    pub fn for_pipeline(&mut self, attachments: Attachments) -> Result<PipelinePass> {
        match attachments.host {
            Some(number) => {
                let layout =
                    self.hosts.layout(number).ok_or(Error::invalid_handle("render_pass"))?;
                Ok(PipelinePass { render_pass: vk::RenderPass::null(), host: Some(layout) })
            }
            None => Ok(PipelinePass { render_pass: self.get(attachments.pass())?, host: None }),
        }
    }

    pub fn get(&mut self, key: PassKey) -> Result<vk::RenderPass> {
        if let Some((_, pass)) = self.made.iter().find(|(made, _)| *made == key) {
            return Ok(pass.handle);
        }
        let pass = self.create(key)?;
        Ok(self.made.push_mut((key, pass)).1.handle)
    }

    /// Makes the pass `key` with every use of depth that a plan can ask for.
    pub fn prepare(&mut self, key: PassKey) -> Result<()> {
        if key.attachments.depth.is_none() {
            return self.get(key).map(drop);
        }
        let stores = [Store::Keep, Store::Discard];
        for depth_store in stores {
            for depth_load in [Load::Keep, Load::Clear] {
                self.get(PassKey { depth_load, depth_store, ..key })?;
            }
        }
        let read_only =
            if self.context.has_store_op_none { &[Store::Untouched][..] } else { &stores };
        for &depth_store in read_only {
            self.get(PassKey { depth_store, is_depth_read_only: true, ..key })?;
        }
        Ok(())
    }

    fn create(&self, key: PassKey) -> Result<Owned<vk::RenderPass>> {
        let attachments = key.attachments;
        let describe = |format, layout, load, store| {
            let has_stencil = depth_aspects(format)
                .is_some_and(|aspects| aspects.contains(vk::ImageAspectFlags::STENCIL));
            vk::AttachmentDescription::default()
                .format(format)
                .samples(attachments.samples)
                .load_op(match load {
                    Load::Keep => LoadOp::LOAD,
                    Load::Clear => LoadOp::CLEAR,
                    Load::Discard => LoadOp::DONT_CARE,
                })
                .store_op(match store {
                    Store::Keep => StoreOp::STORE,
                    Store::Discard => StoreOp::DONT_CARE,
                    Store::Untouched => StoreOp::NONE,
                })
                .stencil_load_op(if has_stencil { LoadOp::LOAD } else { LoadOp::DONT_CARE })
                .stencil_store_op(match store {
                    Store::Untouched => StoreOp::NONE,
                    _ if has_stencil => StoreOp::STORE,
                    _ => StoreOp::DONT_CARE,
                })
                .initial_layout(layout)
                .final_layout(layout)
        };
        let color = vk::AttachmentReference {
            attachment: 0,
            layout: ImageLayout::COLOR_ATTACHMENT_OPTIMAL,
        };
        let depth = vk::AttachmentReference {
            attachment: 1,
            layout: match key.is_depth_read_only {
                true => ImageLayout::DEPTH_STENCIL_READ_ONLY_OPTIMAL,
                false => ImageLayout::DEPTH_STENCIL_ATTACHMENT_OPTIMAL,
            },
        };

        let mut described = vec![describe(attachments.color, color.layout, key.load, Store::Keep)];
        let mut subpass =
            vk::SubpassDescription::default().color_attachments(std::slice::from_ref(&color));
        if let Some(format) = attachments.depth {
            described.push(describe(format, depth.layout, key.depth_load, key.depth_store));
            subpass = subpass.depth_stencil_attachment(&depth);
        }
        // Passes that differ in their dependencies could not share pipelines.
        let may_store_sampled = attachments.depth.is_some() && !self.context.has_store_op_none;
        let dependency = may_store_sampled.then_some(SAMPLING_BEFORE_STORE);
        let info = vk::RenderPassCreateInfo::default()
            .dependencies(dependency.as_slice())
            .attachments(&described)
            .subpasses(std::slice::from_ref(&subpass));
        // SAFETY: the formats and samples were checked when their target or canvas was added.
        let pass = unsafe { self.context.device.create_render_pass(&info, None) };
        self.context.own(pass, format_args!("pass {attachments}"))
    }

    /// # Safety
    ///
    /// `views` are live, match `attachments`, and are at least `size`.
    pub unsafe fn framebuffer(
        &mut self,
        name: &str,
        attachments: Attachments,
        views: &[vk::ImageView],
        size: UVec2,
    ) -> Result<Owned<vk::Framebuffer>> {
        check_range("width", size.x, 1, self.context.limits.max_framebuffer_width)?;
        check_range("height", size.y, 1, self.context.limits.max_framebuffer_height)?;
        let info = vk::FramebufferCreateInfo::default()
            .render_pass(self.get(attachments.pass())?)
            .attachments(views)
            .width(size.x)
            .height(size.y)
            .layers(1);
        // SAFETY: the caller vouches for the views.
        self.context.own(unsafe { self.context.device.create_framebuffer(&info, None) }, name)
    }
}
