//! The host's command buffer, with the commands that take more than a line.

use std::ffi::CStr;

use ash::{ext::debug_utils, vk};
use glam::{IVec2, UVec2};

use super::{context::Context, image::ImageLayer, quirks::Quirks};
use crate::{draw::ImageState, geometry::Area};

/// The most barriers or regions that one call takes. They are gathered on the stack.
const BATCH: usize = 64;

/// One image's part in a pipeline barrier.
#[derive(Clone, Copy)]
pub(super) struct Barrier {
    pub layer: ImageLayer,
    pub from: ImageState,
    pub to: ImageState,
}

/// What a copy needs to know of the image that it reads.
#[derive(Clone, Copy)]
pub(super) struct CopySource {
    pub layer: ImageLayer,
    pub size: UVec2,
    pub samples: vk::SampleCountFlags,
}

/// The device's functions. Unlike a `Context` it owns nothing, so a plan can outlive the device.
pub(super) struct DeviceCalls {
    device: ash::Device,
    debug_utils: Option<debug_utils::Device>,
    quirks: Quirks,
}

impl DeviceCalls {
    pub fn of(context: &Context) -> Self {
        let Context { device, debug_utils, quirks, .. } = context;
        Self { device: device.clone(), debug_utils: debug_utils.clone(), quirks: *quirks }
    }
}

/// `buffer` is being recorded for as long as this lives.
pub(super) struct Commands<'a> {
    pub device: &'a ash::Device,
    pub buffer: vk::CommandBuffer,
    debug_utils: Option<&'a debug_utils::Device>,
    quirks: Quirks,
}

impl<'a> Commands<'a> {
    pub const ROOT_COLOR: [f32; 4] = [0.95, 0.55, 0.15, 1.0];
    pub const WAVE_COLOR: [f32; 4] = [0.25, 0.55, 0.95, 1.0];
    pub const COPY_COLOR: [f32; 4] = [0.95, 0.8, 0.25, 1.0];
    pub const STEP_COLOR: [f32; 4] = [0.7, 0.45, 0.9, 1.0];
    pub const DRAW_COLOR: [f32; 4] = [0.35, 0.8, 0.45, 1.0];

    /// # Safety
    ///
    /// `buffer` is a command buffer of that device that is being recorded.
    pub unsafe fn new(calls: &'a DeviceCalls, buffer: vk::CommandBuffer) -> Self {
        let DeviceCalls { device, debug_utils, quirks } = calls;
        Self { device, buffer, debug_utils: debug_utils.as_ref(), quirks: *quirks }
    }

    #[inline]
    pub fn begin_label(&self, text: &CStr, color: [f32; 4]) {
        let Some(debug_utils) = self.debug_utils else { return };
        let label = vk::DebugUtilsLabelEXT::default().label_name(text).color(color);
        // SAFETY: the buffer is being recorded.
        unsafe { debug_utils.cmd_begin_debug_utils_label(self.buffer, &label) }
    }

    /// # Safety
    ///
    /// A label is open.
    #[inline]
    pub unsafe fn end_label(&self) {
        if let Some(debug_utils) = self.debug_utils {
            // SAFETY: the caller's promise.
            unsafe { debug_utils.cmd_end_debug_utils_label(self.buffer) }
        }
    }

    /// # Safety
    ///
    /// The query will have been reset, and nothing else writes it.
    pub unsafe fn timestamp(&self, pool: vk::QueryPool, query: u32) {
        let stage = vk::PipelineStageFlags::BOTTOM_OF_PIPE;
        // SAFETY: the caller's promise.
        unsafe { self.device.cmd_write_timestamp(self.buffer, stage, pool, query) }
    }

    /// Takes each image from one state to the next.
    ///
    /// # Safety
    ///
    /// No pass is open, and the images are alive and will be in the first state.
    pub unsafe fn barrier(&self, transitions: impl Iterator<Item = Barrier> + Clone) {
        let none = vk::PipelineStageFlags::empty();
        let after = transitions.clone().fold(none, |stages, it| stages | it.from.stage());
        let before = transitions.clone().fold(none, |stages, it| stages | it.to.stage());
        let barriers = transitions.map(|Barrier { layer, from, to }| {
            vk::ImageMemoryBarrier::default()
                .src_access_mask(from.writes())
                .dst_access_mask(to.access())
                .old_layout(from.layout())
                .new_layout(to.layout())
                .src_queue_family_index(vk::QUEUE_FAMILY_IGNORED)
                .dst_queue_family_index(vk::QUEUE_FAMILY_IGNORED)
                .image(layer.image)
                .subresource_range(layer.range())
        });
        let flags = vk::DependencyFlags::empty();
        // SAFETY: the caller's promises.
        in_batches(barriers, |images| unsafe {
            self.device.cmd_pipeline_barrier(self.buffer, after, before, flags, &[], &[], images);
        });
    }

    /// Orders two stages of the open pass.
    ///
    /// # Safety
    ///
    /// That pass was made with `dependency`, of its subpass on itself.
    pub unsafe fn barrier_within_pass(&self, dependency: &vk::SubpassDependency) {
        let (after, before) = (dependency.src_stage_mask, dependency.dst_stage_mask);
        let flags = dependency.dependency_flags;
        // SAFETY: the caller's promise.
        unsafe {
            self.device.cmd_pipeline_barrier(self.buffer, after, before, flags, &[], &[], &[])
        }
    }

    /// Copies `regions` of the viewport at `origin` in `from` to the top left of `to`.
    ///
    /// # Safety
    ///
    /// No pass is open. The images have one format, hold the regions, and will be in the transfer
    /// layouts. `to` has one sample.
    pub unsafe fn copy(&self, from: CopySource, origin: IVec2, to: ImageLayer, regions: &[Area]) {
        let is_multisampled = from.samples != vk::SampleCountFlags::TYPE_1;
        let halves;
        let mut regions = regions;
        if is_multisampled
            && self.quirks.resolves_whole_images_differently
            && regions == [Area::of_size(from.size)]
            && from.size.max_element() > 1
        {
            halves = halves_of(from.size);
            regions = &halves;
        }
        let from = from.layer;
        let at = |corner: IVec2| vk::Offset3D { x: corner.x, y: corner.y, z: 0 };
        let copies = regions.iter().map(|region| vk::ImageCopy {
            src_subresource: from.for_copy(),
            src_offset: at(region.min + origin),
            dst_subresource: to.for_copy(),
            dst_offset: at(region.min),
            extent: crate::geometry::extent(region.size()).into(),
        });
        let from_layout = vk::ImageLayout::TRANSFER_SRC_OPTIMAL;
        let to_layout = vk::ImageLayout::TRANSFER_DST_OPTIMAL;
        if is_multisampled {
            let resolves = copies.map(|copy| vk::ImageResolve {
                src_subresource: copy.src_subresource,
                src_offset: copy.src_offset,
                dst_subresource: copy.dst_subresource,
                dst_offset: copy.dst_offset,
                extent: copy.extent,
            });
            // SAFETY: the caller's promises.
            in_batches(resolves, |batch| unsafe {
                self.device.cmd_resolve_image(
                    self.buffer,
                    from.image,
                    from_layout,
                    to.image,
                    to_layout,
                    batch,
                );
            });
        } else {
            // SAFETY: the caller's promises.
            in_batches(copies, |batch| unsafe {
                self.device.cmd_copy_image(
                    self.buffer,
                    from.image,
                    from_layout,
                    to.image,
                    to_layout,
                    batch,
                );
            });
        }
    }

    /// # Safety
    ///
    /// `viewport` is not empty, and lies within an image.
    pub unsafe fn set_viewport(&self, viewport: vk::Rect2D) {
        let viewport = vk::Viewport::default()
            .x(viewport.offset.x as f32)
            .y(viewport.offset.y as f32)
            .width(viewport.extent.width as f32)
            .height(viewport.extent.height as f32)
            .max_depth(1.0);
        // SAFETY: the caller's promises.
        unsafe {
            self.device.cmd_set_viewport(self.buffer, 0, &[viewport]);
        }
    }
}

/// An image of more than one pixel, cut across its longer side.
fn halves_of(size: UVec2) -> [Area; 2] {
    let whole = Area::of_size(size);
    let axis = if size.x > size.y { IVec2::X } else { IVec2::Y };
    let cut = axis * (whole.max / 2);
    [Area { max: whole.max - cut, ..whole }, Area { min: axis * whole.max - cut, ..whole }]
}

fn in_batches<T: Copy + Default>(items: impl Iterator<Item = T>, mut flush: impl FnMut(&[T])) {
    let mut batch = [T::default(); BATCH];
    let mut count = 0;
    for item in items {
        batch[count] = item;
        count += 1;
        if count == BATCH {
            flush(&batch);
            count = 0;
        }
    }
    if count > 0 {
        flush(&batch[..count]);
    }
}
