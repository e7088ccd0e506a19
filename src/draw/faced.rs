//! Draws any effect with a facing.

use super::{Effect, Facing, Painter, ResolvedView};
use crate::error::Result;

impl Facing {
    /// Wraps `effect`, or a reference to it, so that its flat shapes are drawn with this facing.
    pub fn of(self, effect: impl Effect) -> impl Effect {
        Faced { effect, facing: self }
    }
}

struct Faced<E> {
    effect: E,
    facing: Facing,
}

impl<E: Effect> Effect for Faced<E> {
    fn draw(&self, painter: &mut Painter<'_>) -> Result<()> {
        painter.with_facing(self.facing, |painter| self.effect.draw(painter))
    }
}

impl Painter<'_> {
    /// The facing of the layer that is being drawn, which a [draw's own](crate::Draw::facing) overrides.
    pub fn facing(&self) -> Facing {
        self.view.facing
    }

    /// Runs `body` with a painter whose flat shapes have `facing`.
    pub(crate) fn with_facing(
        &mut self,
        facing: Facing,
        body: impl FnOnce(&mut Painter<'_>) -> Result<()>,
    ) -> Result<()> {
        if facing == self.view.facing {
            return body(self);
        }
        facing.check()?;
        let view = &ResolvedView { facing, ..*self.view };
        body(&mut self.in_view(view))
    }
}
