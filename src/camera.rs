//! The camera of the 3D effects, and what it sees of a box.

use glam::{DMat4, DVec3, DVec4, Mat4, Vec2, Vec3, Vec4, Vec4Swizzles, camera::rh};

use crate::{easing::ease, geometry::Rect};

/// The planes of the cameras that the library makes.
const NEAR: f32 = 0.1;
const FAR: f32 = 100.0;

/// The transform from the world to clip space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    view_projection: Mat4,
    up: Vec3,
}

impl Camera {
    /// A camera from the host's `projection * view`, in Vulkan's clip space: y down and depth from
    /// 0 to 1. For reversed Z, also set [`TargetDesc::reversed_z`](crate::TargetDesc::reversed_z).
    pub fn new(view_projection: Mat4) -> Self {
        Self { view_projection, up: Vec3::Y }
    }

    /// A perspective camera in a right-handed world with y up, from 0.1 to 100 units, as scene
    /// files have. `fov_y` is in radians and `aspect` is width over height.
    pub fn look_at(eye: Vec3, look_at: Vec3, fov_y: f32, aspect: f32) -> Self {
        let projection = rh::proj::vulkan::perspective(fov_y, aspect, NEAR, FAR);
        Self::new(projection * view(eye, look_at))
    }

    /// As [`look_at`](Self::look_at), with no perspective. The view is `height` units tall.
    pub fn orthographic(eye: Vec3, look_at: Vec3, height: f32, aspect: f32) -> Self {
        let half = 0.5 * height * Vec2::new(aspect, 1.0);
        let projection =
            rh::proj::vulkan::orthographic(-half.x, half.x, -half.y, half.y, NEAR, FAR);
        Self::new(projection * view(eye, look_at))
    }

    /// Says which way is up in the world. Billboards keep their tops that way when the camera
    /// rolls. With a zero vector they roll with the camera. Default: y, though a level camera in a
    /// world with z or -y up also counts as not rolled.
    #[must_use]
    pub fn with_up(self, up: Vec3) -> Self {
        Self { up, ..self }
    }

    /// Mirrors y, for a projection with y up that the host draws with a negative viewport height.
    #[must_use]
    pub fn flip_y(self) -> Self {
        let view_projection = Mat4::from_scale(Vec3::new(1.0, -1.0, 1.0)) * self.view_projection;
        Self { view_projection, ..self }
    }

    /// The matrix that draws use.
    pub fn view_projection(&self) -> Mat4 {
        self.view_projection
    }

    pub(crate) fn is_finite(&self) -> bool {
        self.view_projection.is_finite() && self.up.is_finite()
    }

    /// A unit vector, or zero.
    fn world_up(&self) -> Vec3 {
        // In radians.
        const NEARLY_LEVEL: f32 = 1e-3;
        let is_level_in = |up: &Vec3| {
            let [right, down] = screen_axes(&self.view_projection).map(|axis| axis.dot(*up));
            -down > NEARLY_LEVEL && right.abs() < -down * NEARLY_LEVEL
        };
        // Hosts with another up need not say so until their camera rolls.
        let other = [Vec3::Z, Vec3::NEG_Y].into_iter().find(is_level_in);
        other.filter(|_| self.up == Vec3::Y).unwrap_or(self.up.normalize_or_zero())
    }

    /// The sine of the angle by which it looks down or up.
    pub(crate) fn steepness(&self) -> f32 {
        let [right, down] = screen_axes(&self.view_projection);
        right.cross(down).dot(self.world_up()).abs()
    }

    /// The cosine and sine of the clockwise turn from the screen's up to the world's.
    pub(crate) fn roll(&self) -> Vec2 {
        // Less than this is rounding.
        const LEAST_SINE: f32 = 1e-4;
        // Looking straight up or down, the world's up has no direction on screen. So the roll fades
        // out between these sines of the angle from the vertical, which are 30 and 12 degrees.
        const FADE: [f32; 2] = [0.5, 0.2];
        let up = self.world_up();
        let [right, down] = screen_axes(&self.view_projection).map(|axis| axis.dot(up));
        let on_screen = Vec2::new(-down, if right.abs() < LEAST_SINE { 0.0 } else { right });
        let share = ease(((on_screen.length() - FADE[1]) / (FADE[0] - FADE[1])).clamp(0.0, 1.0));
        let angle = share * on_screen.to_angle();
        if angle == 0.0 { Vec2::X } else { Vec2::from_angle(angle) }
    }
}

fn view(eye: Vec3, look_at: Vec3) -> Mat4 {
    let is_vertical = (look_at - eye).normalize().cross(Vec3::Y).length_squared() < 1e-10;
    rh::view::look_at_mat4(eye, look_at, if is_vertical { Vec3::NEG_Z } else { Vec3::Y })
}

fn is_orthographic(camera: &Mat4) -> bool {
    camera.row(3).xyz() == Vec3::ZERO
}

/// The screen's right and its down, as unit vectors in the world.
pub(crate) fn screen_axes(camera: &Mat4) -> [Vec3; 2] {
    // An off-centre or jittered projection leans both towards the line of sight.
    let ahead = camera.row(3).xyz().normalize_or_zero();
    [0, 1].map(|row| camera.row(row).xyz().reject_from_normalized(ahead).normalize_or_zero())
}

/// The way out of the screen, for the result of [`eye`].
pub(crate) fn screen_backwards(camera: &Mat4, eye: Vec4) -> Vec3 {
    if eye.w == 0.0 { eye.xyz() } else { -camera.row(3).xyz() }
}

/// The eye and 1. That of an orthographic camera is infinitely far: the way towards it, and 0.
pub(crate) fn eye(camera: &Mat4, reversed_z: bool) -> Vec4 {
    // The eye is the one point whose clip x, y and w are all 0.
    let eye = camera.as_dmat4().inverse().z_axis;
    match is_orthographic(camera) {
        true => (if reversed_z { eye } else { -eye }).xyz().as_vec3().extend(0.0),
        false => (eye / eye.w).as_vec4(),
    }
}

/// What shaders get as the eye, and the matrix that takes a point in clip space to its homogeneous
/// offset from that. An orthographic camera has no eye, so there the offset starts at the near plane.
pub(crate) fn eye_and_way(camera: &Mat4, reversed_z: bool) -> (Vec4, Mat4) {
    // In `f32`, a camera far from the origin would lose the distance in rounding.
    let to_world = camera.as_dmat4().inverse();
    let eye = to_world.z_axis;
    if !is_orthographic(camera) {
        let eye = eye.xyz() / eye.w;
        return (eye.as_vec3().extend(1.0), (DMat4::from_translation(-eye) * to_world).as_mat4());
    }
    let near = if reversed_z { -eye.xyz() } else { DVec3::ZERO };
    let middle = (to_world.w_axis.xyz() - near) / to_world.w_axis.w;
    let way = DMat4::from_cols(DVec4::ZERO, DVec4::ZERO, eye, near.extend(to_world.w_axis.w));
    (middle.as_vec3().extend(0.0), way.as_mat4())
}

/// The near plane, in the space that `to_clip` starts from. It is positive in the view.
pub(crate) fn near_plane(to_clip: &Mat4, reversed_z: bool) -> Vec4 {
    if reversed_z { to_clip.row(3) - to_clip.row(2) } else { to_clip.row(2) }
}

/// The pixels that the box from `min` to `max` can cover in a viewport of `size`, if any.
pub(crate) fn project_box(
    to_clip: &Mat4,
    [min, max]: [Vec3; 2],
    reversed_z: bool,
    size: Vec2,
) -> Option<Rect> {
    // A corner's number has a bit for each axis, which is set where it is at `max`.
    const AXIS_BITS: [usize; 3] = [1, 2, 4];
    let corners: [Vec4; 8] = std::array::from_fn(|i| {
        let is_at_max = glam::BVec3::from_array(AXIS_BITS.map(|bit| i & bit != 0));
        *to_clip * Vec3::select(is_at_max, max, min).extend(1.0)
    });
    let beyond_near = |clip: Vec4| if reversed_z { clip.w - clip.z } else { clip.z };
    let before_far = |clip: Vec4| if reversed_z { clip.z } else { clip.w - clip.z };
    if corners.iter().all(|&corner| before_far(corner) < 0.0) {
        return None;
    }

    let (mut low, mut high) = (Vec2::INFINITY, Vec2::NEG_INFINITY);
    let mut include = |clip: Vec4| {
        let point = clip.xy() / clip.w;
        // Only an unusual projection gets here with no place on screen.
        let is_placed = clip.w > 0.0 && point.is_finite();
        low = low.min(if is_placed { point } else { Vec2::NEG_ONE });
        high = high.max(if is_placed { point } else { Vec2::ONE });
    };
    for (i, &corner) in corners.iter().enumerate() {
        let distance = beyond_near(corner);
        if distance >= 0.0 {
            include(corner);
            let neighbours = AXIS_BITS.map(|bit| corners[i ^ bit]);
            for other in neighbours {
                if beyond_near(other) < 0.0 {
                    include(corner.lerp(other, distance / (distance - beyond_near(other))));
                }
            }
        }
    }
    let to_pixels =
        |point: Vec2| (point.clamp(Vec2::splat(-2.0), Vec2::splat(2.0)) + 1.0) * 0.5 * size;
    (low.x <= high.x).then(|| Rect::from_corners(to_pixels(low) - 1.0, to_pixels(high) + 1.0))
}

#[cfg(test)]
mod tests {
    use super::*;

    const SIZE: Vec2 = Vec2::splat(100.0);

    fn bounds(min: Vec3, max: Vec3) -> Option<Rect> {
        let camera = Camera::look_at(Vec3::ZERO, Vec3::NEG_Z, 90f32.to_radians(), 1.0);
        project_box(&camera.view_projection(), [min, max], false, SIZE)
    }

    #[test]
    fn a_box_behind_the_camera_or_past_the_far_plane_covers_nothing() {
        assert_eq!(bounds(Vec3::new(-1.0, -1.0, 1.0), Vec3::new(1.0, 1.0, 2.0)), None);
        assert_eq!(bounds(Vec3::new(-1.0, -1.0, -300.0), Vec3::new(1.0, 1.0, -200.0)), None);
    }

    #[test]
    fn a_box_across_the_near_plane_keeps_to_its_side() {
        let rect = bounds(Vec3::new(1.0, -0.01, -2.0), Vec3::new(2.0, 0.01, 2.0)).unwrap();
        assert!(rect.min().abs_diff_eq(Vec2::new(74.0, 44.0), 0.01), "{rect:?}");
        assert!(rect.max().x > SIZE.x && (rect.max().y - 56.0).abs() < 0.01, "{rect:?}");
    }
}
