//! Ping-pong canvases, and the journal that undoes steps which never reach the GPU.

use std::{any::Any, ops::Range};

use ash::vk;
use glam::UVec2;
use slotmap::Key as _;

use super::{Role, Side, format, unsupported};
use crate::{
    error::{Result, check_range},
    handle::{Key, Pool},
    limits::MAX_CANVAS_SIZE,
};

/// A pair of images that an effect keeps from frame to frame, for
/// [`Renderer::add_canvas`](crate::Renderer::add_canvas).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct CanvasDesc {
    pub(crate) size: UVec2,
    pub(crate) format: vk::Format,
}

impl CanvasDesc {
    /// A canvas of `size` texels, in the format of a [`Trail`](crate::Trail).
    pub fn new(size: UVec2) -> Self {
        Self { size, format: vk::Format::R8_UNORM }
    }

    /// The format of both images. Default: `R8_UNORM`.
    pub fn format(self, format: vk::Format) -> Self {
        Self { format, ..self }
    }

    pub(crate) fn check(&self) -> Result<()> {
        check_range("size", self.size.min_element(), 1, MAX_CANVAS_SIZE)?;
        check_range("size", self.size.max_element(), 1, MAX_CANVAS_SIZE)?;
        if format::is_canvas(self.format) {
            Ok(())
        } else {
            Err(unsupported(Role::Canvas, self.format))
        }
    }
}

/// What an effect keeps with a canvas, through `Painter::with_state`.
pub(crate) trait CanvasState: Any + Send {
    /// Copies `self` into `slot`, reusing its memory where the type is the same.
    fn copy_into(&self, slot: &mut Option<Box<dyn CanvasState>>);
}

impl<S: Any + Clone + Send> CanvasState for S {
    fn copy_into(&self, slot: &mut Option<Box<dyn CanvasState>>) {
        match slot.as_deref_mut().and_then(|old| (old as &mut dyn Any).downcast_mut::<S>()) {
            Some(old) => old.clone_from(self),
            None => *slot = Some(Box::new(self.clone())),
        }
    }
}

#[derive(Default)]
pub(crate) struct Version {
    /// The image that holds the latest step. `None` while both hold garbage.
    pub front: Option<Side>,
    pub state: Option<Box<dyn CanvasState>>,
}

pub(crate) struct Canvas {
    pub desc: CanvasDesc,
    pub now: Version,
    /// The first `saved` are earlier versions; the rest are kept so that their memory is reused.
    history: Vec<Version>,
    saved: usize,
}

impl Canvas {
    /// Forgets the contents, in a way that no undo brings back.
    pub fn reset(&mut self) {
        self.now = Version::default();
        self.history.fill_with(Version::default);
    }

    /// Swaps the images, and returns the one to draw on.
    pub fn flip(&mut self) -> Side {
        let back = if self.now.front == Some(Side::Ping) { Side::Pong } else { Side::Ping };
        *self.now.front.insert(back)
    }
}

#[derive(Default)]
pub(crate) struct Canvases {
    pub pool: Pool<Canvas>,
    /// The canvas of each version that was saved in this frame, in order. Null where that was undone.
    journal: Vec<Key>,
}

impl Canvases {
    pub fn add(&mut self, desc: CanvasDesc, attach: impl FnOnce(Key) -> Result<()>) -> Result<u64> {
        let canvas = Canvas { desc, now: Version::default(), history: Vec::new(), saved: 0 };
        self.pool.add(canvas, |key, _| attach(key))
    }

    /// A point that `undo_to` can return to.
    pub fn mark(&self) -> usize {
        self.journal.len()
    }

    /// The canvas, for a change that `undo_to(mark)` takes back.
    pub fn change(&mut self, key: Key, mark: usize) -> &mut Canvas {
        let canvas = &mut self.pool[key];
        if !self.journal[mark..].contains(&key) {
            self.journal.push(key);
            if canvas.saved == canvas.history.len() {
                canvas.history.push(Version::default());
            }
            let copy = &mut canvas.history[canvas.saved];
            copy.front = canvas.now.front;
            match canvas.now.state.as_deref() {
                Some(state) => state.copy_into(&mut copy.state),
                None => copy.state = None,
            }
            canvas.saved += 1;
        }
        canvas
    }

    /// The canvases that were changed between two marks.
    pub fn changed_in(&self, marks: Range<usize>) -> impl Iterator<Item = Key> {
        self.journal[marks].iter().copied()
    }

    pub fn undo_to(&mut self, mark: usize) {
        while self.journal.len() > mark {
            self.undo(self.journal.len() - 1..self.journal.len());
            self.journal.pop();
        }
    }

    /// Takes back the changes between two marks, unless a later change has built on them.
    pub fn undo(&mut self, marks: Range<usize>) {
        for index in marks.rev() {
            let key = self.journal[index];
            if let Some(canvas) = self.pool.values.get_mut(key)
                && !self.journal[index + 1..].contains(&key)
            {
                canvas.saved -= 1;
                std::mem::swap(&mut canvas.now, &mut canvas.history[canvas.saved]);
                self.journal[index] = Key::null();
            }
        }
    }

    /// Makes every change so far final.
    pub fn commit(&mut self) {
        for key in self.journal.drain(..) {
            if let Some(canvas) = self.pool.values.get_mut(key) {
                canvas.saved = 0;
            }
        }
    }
}
