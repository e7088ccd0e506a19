//! The images that a plan may ask the backend for, which last for one recording.

use ash::vk::{self, ImageUsageFlags as Usage, SampleCountFlags as Samples};
use glam::UVec2;

use crate::resources::{
    DEPTH_COPY_FORMAT, Encoding, ImageSpec, Purpose, SCRATCH_FORMAT, TargetDesc,
};

/// What draws read the screen from. The viewport's top left is at its origin.
pub(crate) fn screen_copy(target: &TargetDesc, viewport: UVec2) -> ImageSpec<'static> {
    ImageSpec {
        name: "screen copy",
        purpose: Purpose::ScreenCopy,
        format: target.format,
        size: viewport,
        samples: Samples::TYPE_1,
        usage: Usage::TRANSFER_DST | Usage::COLOR_ATTACHMENT,
    }
}

/// What draws read depth from where they cannot read the buffer, whose pixels it has.
pub(crate) fn depth_copy(size: UVec2) -> ImageSpec<'static> {
    ImageSpec {
        name: "depth copy",
        purpose: Purpose::Depth,
        format: DEPTH_COPY_FORMAT,
        size,
        samples: Samples::TYPE_1,
        usage: Usage::COLOR_ATTACHMENT,
    }
}

/// What waves draw on while the picture is on its way to the target.
pub(crate) fn working_image(target: &TargetDesc) -> ImageSpec<'static> {
    ImageSpec {
        name: "working image",
        usage: Usage::COLOR_ATTACHMENT | Usage::TRANSFER_SRC,
        ..screen_copy(target, target.size)
    }
}

/// What a scratch pass draws on. Only `CopyMode::ShowReach` transfers to it.
pub(crate) fn scratch(size: UVec2) -> ImageSpec<'static> {
    ImageSpec {
        name: "scratch image",
        purpose: Purpose::ScreenCopy,
        format: SCRATCH_FORMAT,
        size,
        samples: Samples::TYPE_1,
        usage: Usage::COLOR_ATTACHMENT | Usage::TRANSFER_DST,
    }
}

pub(crate) fn is_scratch(spec: &ImageSpec<'_>) -> bool {
    *spec == scratch(spec.size)
}

/// What draws are blended on where the target's values cannot be. It has the target's pixels and
/// samples, so that it can share its depth buffer.
pub(crate) fn blend_image(target: &TargetDesc) -> ImageSpec<'static> {
    ImageSpec {
        name: "blend image",
        samples: target.samples,
        usage: Usage::COLOR_ATTACHMENT,
        ..scratch(target.size)
    }
}

/// What marks are drawn on where the target has several samples, before they join the reactive mask.
pub(crate) fn mask_samples(target: &TargetDesc) -> ImageSpec<'static> {
    ImageSpec { name: "mask samples", format: vk::Format::R8_UNORM, ..blend_image(target) }
}

/// For a target that has none. A device that lacks the format gives its next best.
pub(crate) fn depth_buffer(target: &TargetDesc) -> ImageSpec<'static> {
    ImageSpec {
        name: "depth buffer",
        purpose: Purpose::Depth,
        format: vk::Format::D32_SFLOAT,
        size: target.size,
        samples: target.samples,
        usage: Usage::DEPTH_STENCIL_ATTACHMENT,
    }
}

/// The most that any plan on `target` asks for, apart from scratch images and a chain's working image.
pub(crate) fn largest_for(target: &TargetDesc) -> impl Iterator<Item = ImageSpec<'static>> + Clone {
    let depth_buffer = target.depth.is_none().then(|| depth_buffer(target));
    let working_image = (!target.is_readable()).then(|| working_image(target));
    let copies = [screen_copy(target, target.size), depth_copy(target.size)];
    let blend_image = (target.encoding() == Encoding::Pq).then(|| blend_image(target));
    copies.into_iter().chain(depth_buffer).chain(working_image).chain(blend_image)
}

/// Every kind of image that a plan on `target` may ask for.
pub(crate) fn kinds_for(target: &TargetDesc) -> impl Iterator<Item = ImageSpec<'static>> {
    let others =
        [working_image(target), blend_image(target), scratch(target.size), mask_samples(target)];
    largest_for(target).chain(others)
}
