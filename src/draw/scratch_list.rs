//! The scratch passes in a draw list.

use glam::UVec2;

use super::InputImage;
use crate::{geometry::Area, limits::MAX_SCRATCH_PASSES};

#[derive(Default)]
pub(crate) struct ScratchList {
    /// In the order of their consumers, and backwards for each.
    pub passes: Vec<ScratchPass>,
    /// How many images the library's filters have numbered.
    filter_images: u32,
}

#[derive(Clone, Copy)]
pub(crate) struct ScratchPass {
    pub kind: ScratchKind,
    /// The draw on the target that it is for, and its own. Both are into `DrawList::draws`.
    pub consumer: u32,
    pub draw: Option<u32>,
    /// What it samples as the screen.
    pub screen: Option<InputImage>,
    /// The `InputImage::Scratch` that it draws on, and that image's size.
    pub image: InputImage,
    pub size: UVec2,
    /// The least size of the transient behind that image.
    pub room: UVec2,
    pub area: Area,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ScratchKind {
    /// One of an effect's passes, whose shape need not cover its area.
    Effect,
    /// A part of a blur or of a mip level.
    Filter,
}

impl ScratchList {
    pub fn clear(&mut self) {
        self.passes.clear();
        self.filter_images = 0;
    }

    /// An image for a filter. Its number is above those of an effect's own passes.
    pub(super) fn new_image(&mut self) -> InputImage {
        self.filter_images += 1;
        InputImage::Scratch(MAX_SCRATCH_PASSES + self.filter_images)
    }

    /// The places in `passes` of those for one draw, in the order that they run.
    pub fn of(&self, consumer: u32) -> impl Iterator<Item = usize> + use<> {
        let first = self.passes.partition_point(|pass| pass.consumer < consumer);
        (first..self.passes.partition_point(|pass| pass.consumer <= consumer)).rev()
    }
}
