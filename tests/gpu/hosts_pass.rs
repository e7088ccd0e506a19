//! A host that has a pass of its own, with its attachments, for effects to be drawn inside.

use std::rc::Rc;

use ashfx::{
    Barriers, HostPass, ImageState, PassKind, Plan, RenderPassId,
    ash::{
        self,
        vk::{self, Format, ImageAspectFlags as Aspect, ImageLayout as Layout},
    },
};
use ashfx_host::{Gpu, Image, Owned, first_layer};
use support::{COLOR, ImageExt, REST, RGBA8, image, run};

const ATTACHED: ImageState = ImageState::COLOR_ATTACHMENT;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Dynamic,
    /// Which subpass of its render pass it is. It is the last.
    Subpass(u32),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Colors {
    TargetAlone,
    /// An unused attachment, then the target.
    AfterUnused,
    /// One of integers, an unused one, the target, and one like it.
    AmongOthers,
}

pub struct HostsPass {
    /// As its colour attachments are numbered.
    formats: Vec<Format>,
    color_views: Vec<Option<Owned<vk::ImageView>>>,
    target_index: u32,
    target_info: vk::ImageCreateInfo<'static>,
    depth: Option<Depth>,
    kind: Kind,
    objects: Option<(Owned<vk::Framebuffer>, Owned<vk::RenderPass>)>,
    /// The other colour attachments, which rest in `REST`.
    others: Vec<Image>,
    gpu: Rc<Gpu>,
}

struct Depth {
    view: Owned<vk::ImageView>,
    format: Format,
    state: ImageState,
}

impl Depth {
    fn is_read_only(&self) -> bool {
        self.state == ImageState::DEPTH_READ_ONLY
    }

    fn store(&self) -> vk::AttachmentStoreOp {
        if self.is_read_only() { vk::AttachmentStoreOp::NONE } else { vk::AttachmentStoreOp::STORE }
    }

    fn has_stencil(&self) -> bool {
        depth_aspects(self.format).contains(Aspect::STENCIL)
    }
}

pub fn depth_aspects(format: Format) -> Aspect {
    if format == Format::D32_SFLOAT { Aspect::DEPTH } else { Aspect::DEPTH | Aspect::STENCIL }
}

/// Fills a colour image, which is then in `REST`.
pub fn clear(gpu: &Gpu, image: &Image, color: vk::ClearColorValue) {
    let filled = ImageState::TRANSFER_DST;
    // SAFETY: `run` is recording, and any image can leave `UNDEFINED`.
    run(gpu, |commands| unsafe {
        image.transition(commands, COLOR, ImageState::UNDEFINED, filled);
        let all = [first_layer(COLOR)];
        gpu.device.cmd_clear_color_image(commands, image.handle, filled.layout(), &color, &all);
        image.transition(commands, COLOR, filled, REST);
    });
}

impl HostsPass {
    /// `depth` is attached in that state.
    pub fn new(
        gpu: &Rc<Gpu>,
        kind: Kind,
        colors: Colors,
        target: &Image,
        depth: Option<(&Image, ImageState)>,
    ) -> Self {
        let other = |format, color| {
            let other = image(gpu, target.info.format(format));
            clear(gpu, &other, color);
            other
        };
        let mut others = Vec::new();
        if colors == Colors::AmongOthers {
            others.push(other(Format::R32_UINT, vk::ClearColorValue { uint32: [77; 4] }));
            others.push(other(RGBA8, vk::ClearColorValue { float32: [0.2, 0.4, 0.6, 0.8] }));
        }
        let (images, target_index) = match colors {
            Colors::TargetAlone => (vec![Some(target)], 0),
            Colors::AfterUnused => (vec![None, Some(target)], 1),
            Colors::AmongOthers => {
                (vec![Some(&others[0]), None, Some(target), Some(&others[1])], 2)
            }
        };
        let mut pass = Self {
            formats: images
                .iter()
                .map(|it| it.map_or(Format::UNDEFINED, |it| it.info.format))
                .collect(),
            color_views: images.iter().map(|it| it.map(|it| it.view(COLOR).unwrap())).collect(),
            target_index,
            target_info: target.info,
            depth: depth.map(|(image, state)| Depth {
                view: image.view(depth_aspects(image.info.format)).unwrap(),
                format: image.info.format,
                state,
            }),
            kind,
            objects: None,
            others,
            gpu: gpu.clone(),
        };
        if let Kind::Subpass(subpass) = kind {
            pass.objects = Some(pass.make_objects(subpass));
        }
        pass
    }

    pub fn render_pass(&self) -> Option<vk::RenderPass> {
        self.objects.as_ref().map(|(_, render_pass)| **render_pass)
    }

    /// `id` is that of `render_pass`.
    pub fn describe(&self, id: Option<RenderPassId>) -> HostPass {
        let depth_format = self.depth.as_ref().map_or(Format::UNDEFINED, |it| it.format);
        let pass = match self.kind {
            Kind::Subpass(index) => {
                HostPass::subpass(id.unwrap(), index, &self.formats, depth_format)
            }
            Kind::Dynamic if self.depth.as_ref().is_some_and(Depth::has_stencil) => {
                HostPass::dynamic(&self.formats, depth_format).stencil_format(depth_format)
            }
            Kind::Dynamic => HostPass::dynamic(&self.formats, depth_format),
        };
        pass.color_attachment(self.target_index)
            .samples(self.target_info.samples)
            .depth_read_only(self.depth.as_ref().is_some_and(Depth::is_read_only))
    }

    pub fn other_bytes(&self) -> Vec<Vec<u8>> {
        // SAFETY: they rest in `REST`.
        self.others.iter().map(|other| unsafe { other.read(0) }.unwrap()).collect()
    }

    /// Runs a bound plan that takes `target` from `REST` to a colour attachment, and puts it back.
    pub fn run(&self, plan: &Plan, target: &Image) {
        // SAFETY: `run` is recording and submits at once, and the images are in the plan's states.
        run(&self.gpu, |commands| unsafe {
            self.others.iter().for_each(|it| it.transition(commands, COLOR, REST, ATTACHED));
            for pass in plan.passes() {
                if pass.kind() == PassKind::Host {
                    self.begin(commands);
                    pass.record_contents(commands).unwrap();
                    self.end(commands);
                } else {
                    pass.record(commands, Barriers::Library).unwrap();
                }
            }
            for image in self.others.iter().chain([target]) {
                image.transition(commands, COLOR, ATTACHED, REST);
            }
        });
    }

    fn area(&self) -> vk::Rect2D {
        let vk::Extent3D { width, height, .. } = self.target_info.extent;
        vk::Extent2D { width, height }.into()
    }

    /// # Safety
    ///
    /// `commands` is being recorded, outside a pass, and the attachments are ready.
    unsafe fn begin(&self, commands: vk::CommandBuffer) {
        let device = &self.gpu.device;
        if let (Kind::Subpass(subpass), Some((framebuffer, pass))) = (self.kind, &self.objects) {
            let info = vk::RenderPassBeginInfo::default()
                .render_pass(**pass)
                .framebuffer(**framebuffer)
                .render_area(self.area());
            let inline = vk::SubpassContents::INLINE;
            // SAFETY: the caller's promises.
            return unsafe {
                device.cmd_begin_render_pass(commands, &info, inline);
                (0..subpass).for_each(|_| device.cmd_next_subpass(commands, inline));
            };
        }
        let attach = |view, layout| {
            vk::RenderingAttachmentInfo::default().image_view(view).image_layout(layout)
        };
        // An array, so that a frame allocates nothing.
        let colors: [_; 4] = std::array::from_fn(|index| {
            let view = self.color_views.get(index).and_then(|it| it.as_deref().copied());
            attach(view.unwrap_or_default(), ATTACHED.layout())
        });
        let mut info = vk::RenderingInfo::default()
            .render_area(self.area())
            .layer_count(1)
            .color_attachments(&colors[..self.formats.len()]);
        let depth =
            self.depth.as_ref().map(|it| attach(*it.view, it.state.layout()).store_op(it.store()));
        if let Some(depth) = &depth {
            info = info.depth_attachment(depth);
            if self.depth.as_ref().is_some_and(Depth::has_stencil) {
                info = info.stencil_attachment(depth);
            }
        }
        // SAFETY: the caller's promises.
        unsafe { device.cmd_begin_rendering(commands, &info) }
    }

    /// # Safety
    ///
    /// The pass is open in `commands`.
    unsafe fn end(&self, commands: vk::CommandBuffer) {
        // SAFETY: the caller's promise.
        unsafe {
            match self.kind {
                Kind::Dynamic => self.gpu.device.cmd_end_rendering(commands),
                Kind::Subpass(_) => self.gpu.device.cmd_end_render_pass(commands),
            }
        }
    }

    /// The subpasses before `subpass` have the target alone.
    fn make_objects(&self, subpass: u32) -> (Owned<vk::Framebuffer>, Owned<vk::RenderPass>) {
        let (mut views, mut attachments) = (Vec::new(), Vec::new());
        let mut add = |view, format, layout, store| {
            views.push(view);
            let described = vk::AttachmentDescription::default()
                .format(format)
                .samples(self.target_info.samples)
                .store_op(store)
                .stencil_store_op(store);
            attachments.push(described.initial_layout(layout).final_layout(layout));
            vk::AttachmentReference { attachment: views.len() as u32 - 1, layout }
        };
        let unused = vk::AttachmentReference {
            attachment: vk::ATTACHMENT_UNUSED,
            layout: Layout::UNDEFINED,
        };
        let colors: Vec<_> = (self.color_views.iter().zip(&self.formats))
            .map(|(view, &format)| match view {
                Some(view) => add(**view, format, ATTACHED.layout(), vk::AttachmentStoreOp::STORE),
                None => unused,
            })
            .collect();
        let depth =
            self.depth.as_ref().map(|it| add(*it.view, it.format, it.state.layout(), it.store()));
        let target = [colors[self.target_index as usize]];
        let earlier = vk::SubpassDescription::default().color_attachments(&target);
        let mut subpasses = vec![earlier; subpass as usize];
        let ours = vk::SubpassDescription::default().color_attachments(&colors);
        subpasses.push(depth.as_ref().map_or(ours, |depth| ours.depth_stencil_attachment(depth)));
        let after = |src_subpass| vk::SubpassDependency {
            src_subpass,
            dst_subpass: src_subpass + 1,
            src_stage_mask: ATTACHED.stage(),
            dst_stage_mask: ATTACHED.stage(),
            src_access_mask: ATTACHED.access(),
            dst_access_mask: ATTACHED.access(),
            dependency_flags: vk::DependencyFlags::BY_REGION,
        };
        let dependencies: Vec<_> = (0..subpass).map(after).collect();
        let info = vk::RenderPassCreateInfo::default()
            .attachments(&attachments)
            .subpasses(&subpasses)
            .dependencies(&dependencies);
        let (gpu, extent) = (&self.gpu, self.area().extent);
        // SAFETY: the views fit the pass, and each frame is waited for.
        unsafe {
            let pass = gpu.device.create_render_pass(&info, None).unwrap();
            let info = vk::FramebufferCreateInfo::default()
                .render_pass(pass)
                .attachments(&views)
                .width(extent.width)
                .height(extent.height)
                .layers(1);
            let framebuffer = gpu.device.create_framebuffer(&info, None).unwrap();
            (
                gpu.own(framebuffer, ash::Device::destroy_framebuffer),
                gpu.own(pass, ash::Device::destroy_render_pass),
            )
        }
    }
}
