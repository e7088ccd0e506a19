//! The camera of the flat effects.

use glam::Vec2;

use crate::geometry::{Quad, Rect};

/// A 2D camera. A point `p` of the world is at the pixel `offset + rotate(rotation) · scale · p`.
///
/// ```
/// use ashfx::{ViewTransform, glam::vec2};
///
/// let hero = vec2(5000.0, 200.0);
/// let zoomed = ViewTransform::IDENTITY.with_scale(2.0);
/// let following = zoomed.with_offset(vec2(640.0, 360.0) - zoomed.to_pixel(hero));
/// assert_eq!(following.to_pixel(hero), vec2(640.0, 360.0));
/// assert_eq!(following.to_world(vec2(660.0, 360.0)), vec2(5010.0, 200.0));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct ViewTransform {
    scale: f32,
    rotation: f32,
    /// The cosine and sine of the rotation.
    turn: Vec2,
    offset: Vec2,
}

impl ViewTransform {
    /// The world is the viewport's pixels.
    pub const IDENTITY: Self =
        Self { scale: 1.0, rotation: 0.0, turn: Vec2::X, offset: Vec2::ZERO };

    /// Sets the pixels in a unit of the world. Default: 1.
    pub fn with_scale(self, scale: f32) -> Self {
        Self { scale, ..self }
    }

    /// Turns the world clockwise about its origin, in radians. Default: 0.
    pub fn with_rotation(self, radians: f32) -> Self {
        Self { rotation: radians, turn: Vec2::from_angle(radians), ..self }
    }

    /// Sets the pixel of the viewport that the world's origin is at. Default: its top left.
    pub fn with_offset(self, offset: Vec2) -> Self {
        Self { offset, ..self }
    }

    /// The pixels in a unit of the world.
    pub fn scale(&self) -> f32 {
        self.scale
    }

    /// The clockwise turn, in radians.
    pub fn rotation(&self) -> f32 {
        self.rotation
    }

    /// The pixel that the world's origin is at.
    pub fn offset(&self) -> Vec2 {
        self.offset
    }

    /// Where a point of the world is in the viewport.
    #[inline]
    pub fn to_pixel(&self, point: Vec2) -> Vec2 {
        self.offset + self.x_axis().rotate(point)
    }

    /// The point of the world at a pixel of the viewport, such as under the mouse.
    pub fn to_world(&self, pixel: Vec2) -> Vec2 {
        self.inverse_x_axis().rotate(pixel - self.offset)
    }

    /// The transform that applies `inner`, and then this one.
    pub(crate) fn after(&self, inner: &Self) -> Self {
        Self {
            scale: self.scale * inner.scale,
            rotation: self.rotation + inner.rotation,
            turn: self.turn.rotate(inner.turn),
            offset: self.to_pixel(inner.offset),
        }
    }

    /// One unit along the world's x, in pixels.
    #[inline]
    pub(crate) fn x_axis(&self) -> Vec2 {
        self.turn * self.scale
    }

    /// One pixel to the right, in the world.
    pub(crate) fn inverse_x_axis(&self) -> Vec2 {
        Vec2::new(self.turn.x, -self.turn.y) / self.scale
    }

    pub(crate) fn is_turned(&self) -> bool {
        self.rotation != 0.0
    }

    /// A quad of the world, in pixels.
    #[inline]
    pub(crate) fn quad(&self, quad: Quad) -> Quad {
        Quad {
            center: self.to_pixel(quad.center),
            size: quad.size * self.scale,
            turn: self.turn.rotate(quad.turn),
        }
    }

    /// The bounds in pixels of a rectangle of the world.
    pub(crate) fn bounds(&self, rect: Rect) -> Rect {
        if self.is_turned() {
            self.quad(rect.into()).part_bounds(&Rect::UNIT)
        } else {
            Rect { position: self.to_pixel(rect.position), size: rect.size * self.scale }
        }
    }
}

impl Default for ViewTransform {
    fn default() -> Self {
        Self::IDENTITY
    }
}
