//! What a clip has from the layer that plays it.

use super::group::Inherited;

/// What the layers of a clip are told of the layer that plays it.
#[derive(Clone, Copy)]
pub(crate) struct Nesting<'a> {
    pub now: Inherited,
    /// The same at an earlier age of theirs. `None` if it never changes.
    pub earlier: Option<&'a dyn Fn(f64) -> Inherited>,
    /// The number of the first of them that the outer clips put on top, if those are on top at all.
    pub first_on_top: Option<usize>,
    /// Tells their canvases from those of the playback's other layers.
    pub first_canvas: usize,
}

impl Nesting<'_> {
    pub fn still(now: Inherited) -> Self {
        Self { now, earlier: None, first_on_top: None, first_canvas: 0 }
    }

    pub fn at(&self, age: f64) -> Inherited {
        self.earlier.map_or(self.now, |earlier| earlier(age))
    }
}
