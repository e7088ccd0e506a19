//! Rectangles and quads, in pixels from the viewport's top left with y down.

use ash::vk;
use glam::{IVec2, Mat2, UVec2, Vec2};

/// An axis-aligned rectangle.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rect {
    pub(crate) position: Vec2,
    pub(crate) size: Vec2,
}

impl Rect {
    pub(crate) const UNIT: Self = Self::new(0.0, 0.0, 1.0, 1.0);

    /// A rectangle from its top left corner and its size.
    pub const fn new(x: f32, y: f32, width: f32, height: f32) -> Self {
        Self { position: Vec2::new(x, y), size: Vec2::new(width, height) }
    }

    /// A rectangle from its top left and bottom right corners.
    pub fn from_corners(min: Vec2, max: Vec2) -> Self {
        Self { position: min, size: max - min }
    }

    /// The top left corner.
    pub fn min(&self) -> Vec2 {
        self.position
    }

    /// The bottom right corner.
    pub fn max(&self) -> Vec2 {
        self.position + self.size
    }

    /// The width and height.
    pub fn size(&self) -> Vec2 {
        self.size
    }

    pub(crate) fn around(center: Vec2, half_size: Vec2) -> Self {
        Self { position: center - half_size, size: 2.0 * half_size }
    }

    pub(crate) fn center(&self) -> Vec2 {
        self.position + 0.5 * self.size
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.size.min_element() <= 0.0
    }

    pub(crate) fn is_finite(&self) -> bool {
        self.max().is_finite()
    }

    pub(crate) fn grown(&self, margin: f32) -> Self {
        Self { position: self.position - margin, size: self.size + 2.0 * margin }
    }

    pub(crate) fn union(&self, other: &Self) -> Self {
        Self::from_corners(self.min().min(other.min()), self.max().max(other.max()))
    }

    pub(crate) fn intersection(&self, other: &Self) -> Self {
        let min = self.min().max(other.min());
        Self::from_corners(min, self.max().min(other.max()).max(min))
    }
}

/// A rectangle that can be turned. Its coordinates run from (0,0), top left, to (1,1).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Quad {
    pub(crate) center: Vec2,
    pub(crate) size: Vec2,
    /// The cosine and sine of the rotation.
    pub(crate) turn: Vec2,
}

impl Quad {
    /// An upright quad.
    pub fn new(center: Vec2, size: Vec2) -> Self {
        Self { center, size, turn: Vec2::X }
    }

    /// Turns the quad clockwise about its centre, in radians.
    #[must_use]
    pub fn rotation(mut self, radians: f32) -> Self {
        self.turn = if radians == 0.0 { Vec2::X } else { Vec2::from_angle(radians) };
        self
    }

    /// Its centre.
    pub fn center(&self) -> Vec2 {
        self.center
    }

    /// Its width and height, along its own sides.
    pub fn size(&self) -> Vec2 {
        self.size
    }

    /// The top edge and the left edge, as vectors.
    pub(crate) fn axes(&self) -> Mat2 {
        Mat2::from_cols(self.turn * self.size.x, self.turn.perp() * self.size.y)
    }

    pub(crate) fn is_finite(&self) -> bool {
        self.center.is_finite() && self.size.is_finite() && self.turn.is_finite()
    }

    /// The bounds of `part`, which is in the quad's coordinates.
    #[inline]
    pub(crate) fn part_bounds(&self, part: &Rect) -> Rect {
        let axes = self.axes();
        Rect::around(self.center + axes * (part.center() - 0.5), axes.abs() * (0.5 * part.size))
    }

    /// The bounds of the ellipse of `radius` half-sizes.
    #[inline(always)]
    pub(crate) fn ellipse_bounds(&self, radius: f32) -> Rect {
        let rows = self.axes().transpose();
        Rect::around(
            self.center,
            Vec2::new(rows.x_axis.length(), rows.y_axis.length()) * 0.5 * radius,
        )
    }
}

impl From<Rect> for Quad {
    fn from(rect: Rect) -> Self {
        Self::new(rect.center(), rect.size)
    }
}

/// Whole pixels, from `min` up to but not including `max`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Area {
    pub min: IVec2,
    pub max: IVec2,
}

impl Area {
    /// Empty, and neutral in a union.
    pub const NONE: Self = Self { min: IVec2::MAX, max: IVec2::MIN };

    pub fn of_size(size: UVec2) -> Self {
        Self { min: IVec2::ZERO, max: size.as_ivec2() }
    }

    /// The pixels of an image of `size` that `rect` touches.
    #[inline(always)]
    pub fn touched_by(rect: &Rect, size: UVec2) -> Self {
        let inside = |point: Vec2| point.clamp(Vec2::ZERO, size.as_vec2());
        let max = inside(rect.max());
        // `ceil` is a call into the C library on processors that Rust builds for by default.
        let whole = truncate(max);
        let max = whole + IVec2::from(max.cmpgt(whole.as_vec2()));
        Self { min: truncate(inside(rect.min())), max }
    }

    /// The texels that bilinear reads from `min` to `max` can touch. Reads clamp at the image's
    /// edge, so this is never empty.
    #[inline(always)]
    pub fn sampled_by(min: Vec2, max: Vec2, size: UVec2) -> Self {
        // Half a texel for the filter, 1/32 for rounding in a sampler with Vulkan's least 4
        // sub-texel bits, and as much for rounding in the shader.
        const MARGIN: f32 = 0.5 + 1.0 / 16.0;
        let last = size.as_vec2() - 0.5;
        let first = truncate((min.min(last) - MARGIN).max(Vec2::ZERO));
        let end = truncate((max.max(Vec2::splat(0.5)) + MARGIN).min(last)) + 1;
        Self { min: first, max: end }
    }

    pub fn is_empty(&self) -> bool {
        self.min.x >= self.max.x || self.min.y >= self.max.y
    }

    #[inline]
    pub fn contains(&self, other: &Self) -> bool {
        // `&` in place of `&&` saves a branch that the planner would often mispredict.
        self.min.cmple(other.min).all() & other.max.cmple(self.max).all()
    }

    pub fn union(&self, other: &Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub fn intersection(&self, other: &Self) -> Self {
        Self { min: self.min.max(other.min), max: self.max.min(other.max) }
    }

    pub fn size(&self) -> UVec2 {
        (self.max - self.min).as_uvec2()
    }

    pub fn pixels(&self) -> u64 {
        u64::from(self.size().x) * u64::from(self.size().y)
    }

    /// This area in an image where the viewport starts at `origin`.
    pub fn to_vk(self, origin: IVec2) -> vk::Rect2D {
        let corner = self.min + origin;
        vk::Rect2D {
            offset: vk::Offset2D { x: corner.x, y: corner.y },
            extent: extent(self.size()),
        }
    }
}

impl std::fmt::Display for Area {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}x{} at ({}, {})", self.size().x, self.size().y, self.min.x, self.min.y)
    }
}

/// The whole part of a point within an image. A cast takes several times as long, to saturate.
#[inline]
fn truncate(point: Vec2) -> IVec2 {
    // Adding 2²⁰ fixes the exponent. The mantissa's low 32 bits are then the fraction, and its high
    // 20 bits the whole part.
    const SHIFT: f64 = (1 << 20) as f64;
    const WHOLE_MASK: i32 = (1 << 20) - 1;
    let whole = |value: f32| ((f64::from(value) + SHIFT).to_bits() >> 32) as i32 & WHOLE_MASK;
    IVec2::new(whole(point.x), whole(point.y))
}

pub(crate) fn extent(size: UVec2) -> vk::Extent2D {
    vk::Extent2D { width: size.x, height: size.y }
}
