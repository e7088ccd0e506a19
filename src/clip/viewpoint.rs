//! What a camera sees of the world, as far as culling and sorting whole playbacks need it.

use glam::{Mat4, Vec2, Vec3, Vec4, Vec4Swizzles};

use crate::{camera, draw::Painter, easing::ease, sphere::Sphere};

pub(crate) struct Viewpoint {
    /// Each gives a point's distance inside it. The near plane is first.
    planes: [Vec4; 6],
    /// A billboard is square in pixels, so where those are not square it is wider in the world.
    widening: f32,
    projection: Projection,
}

enum Projection {
    Perspective {
        eye: Vec3,
    },
    /// The two planes that cross in its line of sight.
    Orthographic {
        axes: [Vec4; 2],
    },
}

impl Viewpoint {
    /// `None` where the view has no camera.
    pub fn of(painter: &Painter<'_>) -> Option<Self> {
        Some(Self::new(painter.view.camera?, painter.view.target.reversed_z, painter.size()))
    }

    fn new(camera: Mat4, reversed_z: bool, viewport: Vec2) -> Self {
        let [x, y, w] = [0, 1, 3].map(|row| camera.row(row));
        let near = camera::near_plane(&camera, reversed_z);
        let far = camera::near_plane(&camera, !reversed_z);
        let ahead = w.xyz().normalize_or_zero();
        let [across, up] = [x, y].map(|row| row.xyz().reject_from_normalized(ahead).length());
        let projection = if ahead == Vec3::ZERO {
            Projection::Orthographic { axes: [x, y].map(normalized) }
        } else {
            Projection::Perspective { eye: camera::eye(&camera, reversed_z).xyz() }
        };
        Self {
            planes: [near, far, w + x, w - x, w + y, w - y].map(normalized),
            widening: (up * viewport.y / (across * viewport.x)).max(1.0),
            projection,
        }
    }

    /// 1 while the middle of `bounds` is in view, and down to 0 as the last of it leaves.
    #[inline]
    pub(super) fn share_in_view(&self, bounds: Sphere) -> f32 {
        let center = bounds.center.extend(1.0);
        let outside =
            self.planes.iter().fold(0.0, |most, plane| f32::max(most, -plane.dot(center)));
        let radius = bounds.radius * self.widening;
        if outside >= radius { 0.0 } else { ease(1.0 - outside / radius) }
    }

    /// From the eye or, for an orthographic camera, from its near plane.
    pub(super) fn distance(&self, point: Vec3) -> f32 {
        match self.projection {
            Projection::Perspective { eye } => eye.distance(point),
            Projection::Orthographic { .. } => self.planes[0].dot(point.extend(1.0)).max(0.0),
        }
    }

    /// How far away a point feels. An orthographic camera can stand anywhere on its line of sight,
    /// so there it is the distance from that line.
    pub(super) fn felt_distance(&self, point: Vec3) -> f32 {
        match self.projection {
            Projection::Perspective { eye } => eye.distance(point),
            Projection::Orthographic { axes } => {
                Vec2::from(axes.map(|axis| axis.dot(point.extend(1.0)))).length()
            }
        }
    }
}

/// A far plane at infinity has no direction, and everything is inside it.
fn normalized(plane: Vec4) -> Vec4 {
    let unit = plane / plane.xyz().length();
    if unit.is_finite() { unit } else { Vec4::W * f32::MAX }
}
