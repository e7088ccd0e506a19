//! The camera of the flat effects.

use glam::{DVec2, Vec2};

use crate::geometry::{Quad, Rect};

/// A 2D camera. A point `p` of the world is at the pixel
/// `offset + rotate(rotation) · scale · (p − pivot)`, which is worked out in `f64`.
///
/// ```
/// use ashfx::{ViewTransform, glam::{dvec2, vec2}};
///
/// let zoomed = ViewTransform::IDENTITY.with_scale(2.0).with_offset(vec2(640.0, 360.0));
/// let following = zoomed.with_pivot(dvec2(5000.0, 200.0));
/// assert_eq!(following.to_pixel(vec2(5000.0, 200.0)), vec2(640.0, 360.0));
/// assert_eq!(following.to_world(vec2(660.0, 360.0)), vec2(5010.0, 200.0));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct ViewTransform {
    scale: f64,
    rotation: f64,
    /// The cosine and sine of the rotation.
    turn: DVec2,
    offset: DVec2,
    pivot: DVec2,
}

impl ViewTransform {
    /// The world is the viewport's pixels.
    pub const IDENTITY: Self =
        Self { scale: 1.0, rotation: 0.0, turn: DVec2::X, offset: DVec2::ZERO, pivot: DVec2::ZERO };

    /// For keyframes, which an `f32` would round to steps.
    #[cfg(feature = "scene")]
    pub(crate) fn new(scale: f64, rotation: f64, offset: DVec2, pivot: DVec2) -> Self {
        Self { scale, rotation, turn: DVec2::from_angle(rotation), offset, pivot }
    }

    /// Sets the pixels in a unit of the world. Default: 1.
    pub fn with_scale(self, scale: f32) -> Self {
        Self { scale: scale.into(), ..self }
    }

    /// Turns the world clockwise about the pivot, in radians. Default: 0.
    pub fn with_rotation(self, radians: f32) -> Self {
        Self { rotation: radians.into(), turn: DVec2::from_angle(radians.into()), ..self }
    }

    /// Sets the pixel of the viewport that the pivot is at. Default: its top left.
    pub fn with_offset(self, offset: Vec2) -> Self {
        Self { offset: offset.as_dvec2(), ..self }
    }

    /// Sets the point of the world that the camera looks at, and zooms and turns about. Move the
    /// camera by this. Default: the world's origin.
    pub fn with_pivot(self, pivot: DVec2) -> Self {
        Self { pivot, ..self }
    }

    /// The pixels in a unit of the world.
    pub fn scale(&self) -> f32 {
        self.scale as f32
    }

    /// The clockwise turn, in radians.
    pub fn rotation(&self) -> f32 {
        self.rotation as f32
    }

    /// The pixel that the pivot is at.
    pub fn offset(&self) -> Vec2 {
        self.offset.as_vec2()
    }

    /// The point of the world that is at the offset.
    pub fn pivot(&self) -> DVec2 {
        self.pivot
    }

    /// Where a point of the world is in the viewport.
    #[inline]
    pub fn to_pixel(&self, point: Vec2) -> Vec2 {
        self.to_exact_pixel(point.as_dvec2()).as_vec2()
    }

    /// The point of the world at a pixel of the viewport, such as under the mouse.
    pub fn to_world(&self, pixel: Vec2) -> Vec2 {
        let from_pivot = self.exact_inverse_x_axis().rotate(pixel.as_dvec2() - self.offset);
        (self.pivot + from_pivot).as_vec2()
    }

    #[inline]
    fn to_exact_pixel(self, point: DVec2) -> DVec2 {
        self.offset + (self.turn * self.scale).rotate(point - self.pivot)
    }

    fn exact_inverse_x_axis(&self) -> DVec2 {
        DVec2::new(self.turn.x, -self.turn.y) / self.scale
    }

    /// The transform that applies `inner`, and then this one.
    pub(crate) fn after(&self, inner: &Self) -> Self {
        Self {
            scale: self.scale * inner.scale,
            rotation: self.rotation + inner.rotation,
            turn: self.turn.rotate(inner.turn),
            offset: self.to_exact_pixel(inner.offset),
            pivot: inner.pivot,
        }
    }

    /// One unit along the world's x, in pixels.
    #[inline]
    pub(crate) fn x_axis(&self) -> Vec2 {
        (self.turn * self.scale).as_vec2()
    }

    /// One pixel to the right, in the world.
    pub(crate) fn inverse_x_axis(&self) -> Vec2 {
        self.exact_inverse_x_axis().as_vec2()
    }

    /// A point of the world near the viewport. Shaders measure from it, since the pixel of a far
    /// origin does not fit their `f32`.
    pub(crate) fn anchor(&self) -> Vec2 {
        // Up to here an `f32` holds a thousandth of a pixel.
        const NEAR: f32 = 16_384.0;
        let is_origin_near = self.to_pixel(Vec2::ZERO).abs().max_element() < NEAR;
        if is_origin_near { Vec2::ZERO } else { self.to_world(Vec2::ZERO) }
    }

    pub(crate) fn is_turned(&self) -> bool {
        self.rotation != 0.0
    }

    /// A quad of the world, in pixels.
    #[inline]
    pub(crate) fn quad(&self, quad: Quad) -> Quad {
        self.quad_about(quad.center.as_dvec2(), quad.size, quad.turn)
    }

    /// The same for a rectangle, whose centre an `f32` may not hold.
    pub(crate) fn rect(&self, rect: Rect) -> Quad {
        self.quad_about(rect.position.as_dvec2() + 0.5 * rect.size.as_dvec2(), rect.size, Vec2::X)
    }

    #[inline]
    fn quad_about(&self, center: DVec2, size: Vec2, turn: Vec2) -> Quad {
        Quad {
            center: self.to_exact_pixel(center).as_vec2(),
            size: size * self.scale(),
            turn: self.turn.as_vec2().rotate(turn),
        }
    }

    /// The bounds in pixels of a rectangle of the world.
    pub(crate) fn bounds(&self, rect: Rect) -> Rect {
        if self.is_turned() {
            self.rect(rect).part_bounds(&Rect::UNIT)
        } else {
            Rect { position: self.to_pixel(rect.position), size: rect.size * self.scale() }
        }
    }
}

impl Default for ViewTransform {
    fn default() -> Self {
        Self::IDENTITY
    }
}
