//! How the space that a ribbon is drawn in is seen.

use glam::{Affine3A, Vec3, Vec4, Vec4Swizzles};

use crate::{
    draw::{Facing, Painter},
    error::Result,
};

pub(super) enum Viewer {
    Flat {
        /// The size of a pixel.
        pixel: f32,
    },
    InWorld {
        /// The rows of the camera's matrix that give x, y and w.
        rows: [Vec4; 3],
        /// The size of a pixel where w is 1.
        pixel: f32,
        plane: Option<Plane>,
    },
}

/// Where a ribbon lies that does not face the camera.
#[derive(Clone, Copy)]
pub(super) enum Plane {
    /// That of the flat layer's x and y.
    OfLayer,
    /// It has this normal in the layer's own world.
    Across(Vec3),
}

impl Viewer {
    pub fn new(painter: &Painter<'_>, has_position: bool) -> Result<Self> {
        if !has_position && !painter.is_in_world() {
            return Ok(Self::Flat { pixel: painter.transform().scale().recip() });
        }
        let camera = painter.view_projection()?;
        let rows = [0, 1, 3].map(|row| camera.row(row));
        let plane = match painter.facing() {
            Facing::Plane(normal) if has_position => Some(Plane::Across(normal)),
            Facing::Plane(_) => Some(Plane::OfLayer),
            _ => None,
        };
        Ok(Self::InWorld { rows, pixel: 2.0 / (painter.size().y * rows[1].xyz().length()), plane })
    }

    pub fn pixel_at(&self, point: Vec3) -> f32 {
        match self {
            Self::Flat { pixel } => *pixel,
            Self::InWorld { rows, pixel, .. } => {
                (pixel * rows[2].dot(point.extend(1.0)).abs()).max(1e-9)
            }
        }
    }

    /// The unit normal of the ribbon at `point`, where its layer had `place`. From in front, x is
    /// right and y down about it.
    pub fn normal_at(&self, point: Vec3, place: &Affine3A) -> Vec3 {
        let normal = match self {
            Self::Flat { .. } => return Vec3::Z,
            Self::InWorld { plane: Some(Plane::OfLayer), .. } => {
                place.x_axis.cross(place.y_axis).into()
            }
            Self::InWorld { plane: Some(Plane::Across(normal)), .. } => {
                -place.transform_vector3(*normal)
            }
            // The line of sight, along which neither x / w nor y / w changes.
            Self::InWorld { rows, .. } => {
                let [x, y, w] = rows.map(|row| row.dot(point.extend(1.0)));
                let [right, down, ahead] = rows.map(Vec4Swizzles::xyz);
                w * right.cross(down) + x * down.cross(ahead) + y * ahead.cross(right)
            }
        };
        normal.normalize_or(Vec3::Z)
    }
}
