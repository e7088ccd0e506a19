//! Round bounds, which hold however a thing is turned.

use glam::{Vec2, Vec3};

use crate::geometry::Rect;

/// A bounding sphere.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sphere {
    /// Its middle.
    pub center: Vec3,
    /// Its radius, which is infinite if the bounds are unknown.
    pub radius: f32,
}

impl Sphere {
    /// One of `radius` about `center`.
    pub const fn new(center: Vec3, radius: f32) -> Self {
        Self { center, radius }
    }

    /// The smallest sphere that holds a quad of `size` about `center`, at any rotation. Its z is 0.
    pub fn of_quad(center: Vec2, size: Vec2) -> Self {
        Self::new(center.extend(0.0), 0.5 * size.length())
    }

    pub(crate) fn of_rect(rect: Rect) -> Self {
        Self::of_quad(rect.center(), rect.size)
    }

    /// How far from the origin it reaches.
    pub(crate) fn reach(self) -> f32 {
        self.center.length() + self.radius
    }

    /// The least that holds both.
    pub(crate) fn union(self, other: Self) -> Self {
        let (larger, smaller) =
            if self.radius >= other.radius { (self, other) } else { (other, self) };
        let way = smaller.center - larger.center;
        let excess = way.length() + smaller.radius - larger.radius;
        if excess > 0.0 {
            let center = larger.center + way.normalize_or_zero() * 0.5 * excess;
            Self::new(center, larger.radius + 0.5 * excess)
        } else {
            larger
        }
    }
}
