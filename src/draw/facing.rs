//! Which way flat shapes in the world are turned.

use glam::Vec3;

use super::{Effect, Painter, ResolvedView};
use crate::error::{Error, Result};

/// Which way a flat shape is turned, where it stands in the 3D world. Elsewhere it has no effect.
///
/// An axis is in the world that the shape is in, which in a clip is the clip's own. It may have any
/// length but 0. A shape that does not face the camera is *tilted*: a quad in perspective, with a
/// depth for each pixel, that is seen from both sides.
///
/// ```
/// use ashfx::{Facing, Shockwave, glam::Vec3};
///
/// let on_the_ground = Facing::Plane(Vec3::Y).of(Shockwave::in_world(Vec3::ZERO, 6.0));
/// // In a frame: `frame.draw(&on_the_ground)`.
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Facing {
    /// It is parallel to the screen, with its top towards the [world's up](crate::Camera::with_up).
    #[default]
    Camera,
    /// Its top points along this axis, about which it turns to the camera, as a flame does.
    Upright(Vec3),
    /// It lies in the plane whose normal is this axis. With z, its right is x and its top is y. Any
    /// other axis turns it the shortest way from there, so with y its top is -z.
    Plane(Vec3),
}

impl Facing {
    /// Upright about y.
    pub const UPRIGHT: Self = Self::Upright(Vec3::Y);
    /// In the plane of x and y.
    pub const PLANE: Self = Self::Plane(Vec3::Z);

    /// `effect` with this facing, to draw in its place.
    pub fn of<E: Effect>(self, effect: E) -> Faced<E> {
        Faced { effect, facing: self }
    }

    pub(crate) fn is_tilted(self) -> bool {
        !matches!(self, Self::Camera)
    }

    pub(crate) fn check(self) -> Result<()> {
        match self {
            Self::Upright(axis) | Self::Plane(axis) if axis.try_normalize().is_none() => {
                Err(Error::invalid("axis", "finite, and not zero"))
            }
            _ => Ok(()),
        }
    }
}

/// An effect with a facing, from [`Facing::of`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Faced<E> {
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
    pub fn with_facing(
        &mut self,
        facing: Facing,
        body: impl FnOnce(&mut Painter<'_>) -> Result<()>,
    ) -> Result<()> {
        if facing == self.view.facing {
            return body(self);
        }
        facing.check()?;
        let view = &ResolvedView { facing, ..*self.view };
        let Self { resources, list, canvas_mark, .. } = self;
        body(&mut Painter { resources, list, view, canvas_mark: *canvas_mark })
    }
}
