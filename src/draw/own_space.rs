//! The space that a generated shape's vertex stage works in, and how it gets to the screen.

use glam::{Affine2, Mat4, Vec2, Vec3, Vec4, Vec4Swizzles};

use super::{Draw, Facing, Generated, Painter};
use crate::{camera, error::Result, transform::ViewTransform};

/// Its vectors are in that space. `GeneratedBlock` explains them.
pub(super) struct OwnSpace {
    pub to_clip: Mat4,
    pub inverse_view: Mat4,
    pub eye: Vec4,
    pub right: Vec3,
    pub down: Vec3,
    /// The length of its unit in the 3D world. `None` where it is not in one.
    pub unit: Option<f32>,
}

/// Where a flat shape is seen from, unless it faces a camera in the world.
const IN_FRONT: Vec4 = Vec4::NEG_Z;

impl Painter<'_> {
    /// From the space of flat generated shapes to the 3D world, for shapes that `transform` lays out
    /// in pixels and that stand at `position`.
    fn flat_at(
        &self,
        position: Vec3,
        facing: Facing,
        transform: &ViewTransform,
    ) -> Result<Option<Mat4>> {
        let Some(layout) = self.billboard_facing(facing, position)? else { return Ok(None) };
        let camera = self.camera()?;
        let seen = Seen::through(&camera, self.view.target.reversed_z);
        // A pixel to the right and one down, in the world.
        let [across, down] = if facing.is_tilted() {
            let [right, top] = facing.axes(&camera, seen.eye, position);
            [Vec2::X, Vec2::Y].map(|it| layout.to_units(it)).map(|it| right * it.x - top * it.y)
        } else {
            let per_pixel = 2.0 * camera.row(3).dot(position.extend(1.0)) / self.size();
            let along = |row, axis: Vec3| axis * per_pixel[row] / camera.row(row).xyz().dot(axis);
            [along(0, seen.right), along(1, seen.down)]
        };
        let in_world = |pixels: Vec2| across * pixels.x + down * pixels.y;
        let to_pixels = self.to_drawn_pixels(transform);
        let [x, y] = [to_pixels.x_axis, to_pixels.y_axis].map(in_world);
        let handedness = seen.right.cross(seen.down).dot(seen.ahead).signum();
        let z = x.cross(y) * handedness / x.length();
        let origin = position + in_world(to_pixels.translation - layout.center());
        let to_world =
            Mat4::from_cols(x.extend(0.0), y.extend(0.0), z.extend(0.0), origin.extend(1.0));
        Ok(to_world.is_finite().then_some(to_world))
    }

    /// `None` where the shape cannot show.
    pub(super) fn own_space(
        &self,
        draw: &Draw<'_>,
        shape: &Generated<'_>,
    ) -> Result<Option<OwnSpace>> {
        let facing = draw.facing.unwrap_or(self.view.facing);
        if !shape.is_flat {
            return self.world_space(facing, shape.bounds).map(Some);
        }
        let transform = self.view.transform_of(draw).unwrap_or(&ViewTransform::IDENTITY);
        let Some(position) = draw.position else { return Ok(Some(self.screen_space(transform))) };
        let Some(to_world) = self.flat_at(position, facing, transform)? else { return Ok(None) };
        let to_clip = self.camera()? * to_world;
        let seen = Seen::through(&to_clip, self.view.target.reversed_z);
        Ok(Some(OwnSpace {
            to_clip,
            inverse_view: seen.inverse_view(),
            eye: if facing.is_tilted() { IN_FRONT } else { seen.eye },
            right: Vec3::X,
            down: Vec3::Y,
            unit: Some(to_world.y_axis.length()),
        }))
    }

    fn world_space(&self, facing: Facing, [min, max]: [Vec3; 2]) -> Result<OwnSpace> {
        let to_clip = self.camera()?;
        let seen = Seen::through(&to_clip, self.view.target.reversed_z);
        let [right, down] = if facing.is_tilted() {
            facing.check()?;
            let middle = Some(min.midpoint(max)).filter(|it| it.is_finite()).unwrap_or_default();
            let [right, top] = facing.axes(&to_clip, seen.eye, middle);
            [right, -top]
        } else {
            [self.view.roll, self.view.roll.perp()].map(|it| seen.right * it.x + seen.down * it.y)
        };
        let inverse_view = seen.inverse_view();
        Ok(OwnSpace { to_clip, inverse_view, eye: seen.eye, right, down, unit: Some(1.0) })
    }

    /// `transform`, and then any stretch of a parent's.
    fn to_drawn_pixels(&self, transform: &ViewTransform) -> Affine2 {
        let axis = transform.x_axis();
        let laid_out = Affine2::from_cols(axis, axis.perp(), transform.to_pixel(Vec2::ZERO));
        self.view.stretch.map_or(laid_out, |stretch| stretch * laid_out)
    }

    fn screen_space(&self, transform: &ViewTransform) -> OwnSpace {
        let per_pixel = 2.0 / self.size().max(Vec2::ONE);
        let matrix = |[x, y]: [Vec2; 2], z: Vec4, origin: Vec3| {
            let [x, y] = [x, y].map(|axis| Vec4::from((axis, 0.0, 0.0)));
            Mat4::from_cols(x, y, z, origin.extend(1.0))
        };
        let (to_pixels, inverse_axis) =
            (self.to_drawn_pixels(transform), transform.inverse_x_axis());
        let origin = to_pixels.translation * per_pixel - 1.0;
        let near_depth = 1.0 - self.view.far_depth();
        let in_clip = [to_pixels.x_axis, to_pixels.y_axis].map(|it| it * per_pixel);
        let top_left = transform.to_world(Vec2::ZERO).extend(0.0);
        OwnSpace {
            to_clip: matrix(in_clip, Vec4::ZERO, origin.extend(near_depth)),
            inverse_view: matrix([inverse_axis, inverse_axis.perp()], Vec4::Z, top_left),
            eye: IN_FRONT,
            right: Vec3::X,
            down: Vec3::Y,
            unit: None,
        }
    }
}

/// A camera's unit axes and its homogeneous eye, in the space that its matrix starts from.
struct Seen {
    right: Vec3,
    down: Vec3,
    ahead: Vec3,
    eye: Vec4,
}

impl Seen {
    fn through(to_clip: &Mat4, reversed_z: bool) -> Self {
        let [x, y, w] = [0, 1, 3].map(|row| to_clip.row(row));
        let deeper = camera::near_plane(to_clip, reversed_z).xyz();
        let ahead = w.xyz().try_normalize().unwrap_or_else(|| deeper.normalize_or_zero());
        // Each changes only its own coordinate on screen, even where the space is stretched.
        let (right, down) = (y.xyz().cross(ahead), ahead.cross(x.xyz()));
        let sign = x.xyz().dot(right).signum();
        let forward = x.xyz().cross(y.xyz());
        let eye = if w.xyz() == Vec3::ZERO {
            (forward * -sign).normalize_or_zero().extend(0.0)
        } else {
            // The one point whose x, y and w in clip space are all 0.
            let sum = y.xyz().cross(w.xyz()) * x.w + w.xyz().cross(x.xyz()) * y.w + forward * w.w;
            (-sum / forward.dot(w.xyz())).extend(1.0)
        };
        let [right, down] = [right, down].map(|axis| (axis * sign).normalize_or_zero());
        Self { right, down, ahead, eye }
    }

    fn inverse_view(&self) -> Mat4 {
        let [x, y, z] = [self.right, -self.down, -self.ahead].map(|axis| axis.extend(0.0));
        Mat4::from_cols(x, y, z, (self.eye.xyz() * self.eye.w).extend(1.0))
    }
}
