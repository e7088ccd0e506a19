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
    pub image: InputImage,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum InputImage {
    /// No recording writes it.
    Texture(Key),
    /// A target, a depth buffer, a canvas or a transient.
    Drawn(Image),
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

/// A set of slots, with a bit for each.
#[derive(Clone, Copy, Debug, Default)]
struct SlotSet(u16);

impl SlotSet {
    #[inline]
    fn contains(self, slot: u32) -> bool {
        self.0 & (1 << slot) != 0
    }

    #[inline]
    fn insert(&mut self, slot: u32) {
        self.0 |= 1 << slot;
    }

    #[inline]
    fn remove(&mut self, slot: u32) {
        self.0 &= !(1 << slot);
    }

    #[inline]
    fn lowest(self) -> Option<u32> {
        (self.0 != 0).then(|| self.0.trailing_zeros())
    }
}

/// All the slots. A `Draw` is passed by value, so they take half the room of an array of `Handle`s.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Slots {
    handles: [u64; MAX_TEXTURES as usize],
    filled: SlotSet,
    /// Those of `filled` that are in neither of these hold textures.
    canvases: SlotSet,
    scratches: SlotSet,
    /// The highest that was asked for, which may not exist.
    pub highest: u32,
}

impl Slots {
    #[inline]
    pub(super) fn put(&mut self, slot: u32, handle: Handle) {
        self.highest = self.highest.max(slot);
        let Some(bits) = self.handles.get_mut(slot as usize) else { return };
        self.filled.insert(slot);
        self.canvases.remove(slot);
        self.scratches.remove(slot);
        match handle {
            Handle::Texture(texture) => *bits = texture.0,
            Handle::Canvas(canvas) => {
                *bits = canvas.0;
                self.canvases.insert(slot);
            }
            Handle::Scratch(pass) => {
                *bits = pass.into();
                self.scratches.insert(slot);
            }
        }
    }

    /// `slot` is below `MAX_TEXTURES`.
    pub fn set_texture(&mut self, slot: u32, texture: Option<TextureId>) {
        match texture {
            Some(texture) => self.put(slot, Handle::Texture(texture)),
            None => self.filled.remove(slot),
        }
    }

    /// For slots that were filled by `set_texture`.
    #[inline]
    pub fn texture(&self, slot: u32) -> Option<TextureId> {
        self.filled.contains(slot).then(|| TextureId(self.handles[slot as usize]))
    }

    #[inline]
    pub fn has_scratch(&self) -> bool {
        self.scratches.lowest().is_some()
    }

    /// Each slot that holds something, with what it holds.
    #[inline]
    pub(super) fn iter(&self) -> impl Iterator<Item = (u32, Handle)> {
        let mut left = self.filled;
        std::iter::from_fn(move || {
            let slot = left.lowest()?;
            left.remove(slot);
            let bits = self.handles[slot as usize];
            let handle = if self.canvases.contains(slot) {
                Handle::Canvas(CanvasId(bits))
            } else if self.scratches.contains(slot) {
                Handle::Scratch(bits as u32)
            } else {
                Handle::Texture(TextureId(bits))
            };
            Some((slot, handle))
        })
    }
}
