//! The ways in which a host can give the library its images.

use std::rc::Rc;

use ashfx::{
    Frame, ImageState, Renderer, Stats, TargetDesc, TargetId, View,
    ash::vk::{self, ImageUsageFlags as Usage},
};
use ashfx_host::{Gpu, Image};

use crate::{COLOR, ImageExt, REST, Rig, image, image_info, run};

#[derive(Clone, Copy, Debug)]
pub struct Arrangement {
    /// What the library is told that the target has, besides `COLOR_ATTACHMENT`.
    pub usage: Usage,
    pub has_source: bool,
    pub lends_copy: bool,
}

impl Arrangement {
    pub const SEPARATE: Self = Self { usage: Usage::empty(), has_source: true, lends_copy: false };

    /// Every one in which effects can read the screen.
    pub fn all(samples: vk::SampleCountFlags) -> Vec<Self> {
        let mut all = Vec::new();
        for usage in [Usage::TRANSFER_SRC, Usage::SAMPLED, Usage::empty()] {
            for (has_source, lends_copy) in
                [(false, false), (false, true), (true, false), (true, true)]
            {
                if !usage.is_empty() || (has_source && samples == vk::SampleCountFlags::TYPE_1) {
                    all.push(Self { usage, has_source, lends_copy });
                }
            }
        }
        all
    }
}

/// What `image_info` gives, for an image that any arrangement can use in any role.
pub fn versatile(info: vk::ImageCreateInfo<'static>) -> vk::ImageCreateInfo<'static> {
    info.usage(info.usage | Usage::SAMPLED)
}

/// The images besides a rig's own. They rest in `REST`.
pub struct OtherImages {
    pub source: Image,
    copy: Image,
    /// What is said of the target and the source besides their usage.
    pub describe: Box<dyn Fn(TargetDesc) -> TargetDesc>,
    pub white_level: f32,
}

impl OtherImages {
    pub fn new(gpu: &Rc<Gpu>, target: &Image, source_format: vk::Format) -> Self {
        let new = |format| image(gpu, versatile(image_info(format, target.size())));
        Self {
            source: new(source_format),
            copy: new(target.info.format),
            describe: Box::new(|desc| desc),
            white_level: 1.0,
        }
    }

    /// The same as `Rig::frame`, on the source.
    pub fn draw_source(&self, rig: &mut Rig, draw: impl FnOnce(&mut Frame<'_>)) {
        let source = self.add(&mut rig.fx, &self.source, self.source.info.usage);
        let view =
            std::mem::replace(&mut rig.view, View::new(source).white_level(self.white_level));
        rig.frame(0.0, draw);
        rig.view = view;
        rig.fx.remove_target(source).unwrap();
    }

    /// One frame on the rig's image. As in a render graph, the images are registered only for that long.
    pub fn frame(
        &self,
        rig: &mut Rig,
        arrangement: Arrangement,
        time: f64,
        change_view: impl FnOnce(View) -> View,
        draw: impl FnOnce(&mut Frame<'_>),
    ) -> Stats {
        let (view, targets) = self.register(rig, arrangement);
        let stats = Self::record(rig, change_view(view), time, draw);
        targets.into_iter().for_each(|target| rig.fx.remove_target(target).unwrap());
        stats
    }

    pub fn register(&self, rig: &mut Rig, arrangement: Arrangement) -> (View, [TargetId; 3]) {
        let target = self.add(&mut rig.fx, &rig.image, Usage::COLOR_ATTACHMENT | arrangement.usage);
        let source = self.add(&mut rig.fx, &self.source, Usage::SAMPLED | Usage::TRANSFER_SRC);
        let copy = self.add(&mut rig.fx, &self.copy, self.copy.info.usage);
        let mut view = View::new(target).white_level(self.white_level);
        if arrangement.has_source {
            view = view.source(source, REST, REST);
        }
        if arrangement.lends_copy {
            view = view.screen_copy(copy, ImageState::UNDEFINED, REST);
        }
        (view, [target, source, copy])
    }

    pub fn record(
        rig: &mut Rig,
        view: View,
        time: f64,
        draw: impl FnOnce(&mut Frame<'_>),
    ) -> Stats {
        let mut frame = rig.fx.begin_frame(view, time).unwrap();
        draw(&mut frame);
        let attachment = ImageState::COLOR_ATTACHMENT;
        // SAFETY: `run` is recording and submits at once, and the images rest in `REST`.
        run(&rig.gpu, |commands| unsafe {
            rig.image.transition(commands, COLOR, REST, attachment);
            let stats = frame.record(commands, attachment, attachment).unwrap();
            rig.image.transition(commands, COLOR, attachment, REST);
            stats
        })
    }

    fn add(&self, fx: &mut Renderer, image: &Image, usage: Usage) -> TargetId {
        let desc = TargetDesc::new(image.handle, image.info.format, image.extent(), usage);
        // SAFETY: the image has at least that usage, and each frame is waited for.
        unsafe { fx.add_target(&(self.describe)(desc.samples(image.info.samples))) }.unwrap()
    }
}
