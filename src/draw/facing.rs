//! Which way flat shapes in the world are turned.

use glam::{Mat4, Quat, Vec3, Vec4, Vec4Swizzles};

use crate::{
    camera,
    error::{Error, Result},
};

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

    /// The right and the top of a shape at `position`, as unit vectors. `eye` is homogeneous.
    pub(super) fn axes(self, camera: &Mat4, eye: Vec4, position: Vec3) -> [Vec3; 2] {
        let [screen_right, screen_down] = camera::screen_axes(camera);
        match self {
            Self::Camera => [screen_right, -screen_down],
            Self::Plane(normal) => {
                let normal = normal.normalize();
                // Of all the half turns to -z, this one keeps the top.
                let turn = match normal.z < -0.999_999 {
                    true => Quat::from_rotation_y(std::f32::consts::PI),
                    false => Quat::from_rotation_arc(Vec3::Z, normal),
                };
                [turn * Vec3::X, turn * Vec3::Y]
            }
            Self::Upright(axis) => {
                let top = axis.normalize();
                let to_eye = (eye.xyz() - position * eye.w).normalize_or_zero();
                let backwards = camera::screen_backwards(camera, eye);
                // In a left-handed world a cross product points the other way.
                let handedness = screen_down.cross(screen_right).dot(backwards).signum();
                let right = (top.cross(to_eye) * handedness).try_normalize();
                [right.unwrap_or_else(|| top.any_orthonormal_vector()), top]
            }
        }
    }
}
