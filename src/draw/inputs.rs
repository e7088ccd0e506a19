//! The textures, canvases and scratch images in a draw's slots.

use crate::{
    handle::{CanvasId, Key, TextureId},
    limits::MAX_TEXTURES,
    resources::Image,
};

/// What a draw samples in one of its slots.
#[derive(Clone, Copy)]
pub(crate) struct Input {
    pub slot: u32,
    pub source: Source,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Source {
    /// No recording writes it.
    Texture(Key),
    Image(Image),
    /// The planner puts an image in the place of these, if their draw runs.
    Screen,
    /// Its number is unique among the passes for one draw on the target.
    Scratch(u32),
}

/// What the host put in a slot.
#[derive(Clone, Copy, Debug)]
pub(super) enum Handle {
    Texture(TextureId),
    Canvas(CanvasId),
    /// By the number of its pass.
    Scratch(u32),
}

/// All the slots. A `Draw` is passed by value, so they take half the room of an array of `Handle`s.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Slots {
    handles: [u64; MAX_TEXTURES as usize],
    /// A bit for each slot that holds something.
    filled: u16,
    /// A bit for each slot where that is a canvas.
    canvases: u16,
    /// The same for a scratch image.
    scratches: u16,
    /// The highest that was asked for, which may not exist.
    pub highest: u32,
}

impl Slots {
    #[inline]
    pub fn put(&mut self, slot: u32, handle: Handle) {
        self.highest = self.highest.max(slot);
        let Some(place) = self.handles.get_mut(slot as usize) else { return };
        let bit = 1 << slot;
        self.filled |= bit;
        self.canvases &= !bit;
        self.scratches &= !bit;
        match handle {
            Handle::Texture(texture) => *place = texture.0,
            Handle::Canvas(canvas) => {
                *place = canvas.0;
                self.canvases |= bit;
            }
            Handle::Scratch(pass) => {
                *place = pass.into();
                self.scratches |= bit;
            }
        }
    }

    #[inline]
    pub fn has_scratch(&self) -> bool {
        self.scratches != 0
    }

    /// Each slot that holds something, with what it holds.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = (u32, Handle)> {
        let mut left = self.filled;
        std::iter::from_fn(move || {
            let slot = left.trailing_zeros();
            let bits = *self.handles.get(slot as usize)?;
            left &= !(1 << slot);
            Some(match self.canvases & 1 << slot {
                0 if self.scratches & 1 << slot != 0 => (slot, Handle::Scratch(bits as u32)),
                0 => (slot, Handle::Texture(TextureId(bits))),
                _ => (slot, Handle::Canvas(CanvasId(bits))),
            })
        })
    }
}
