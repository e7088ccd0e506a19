//! A point of the 3D world as the camera sees it, for flat shapes that face the camera there.

use glam::{Mat4, Vec2, Vec3, Vec4, Vec4Swizzles};

use super::{Draw, Facing, Painter, ResolvedView, Shape};
use crate::{
    camera,
    easing::ease,
    error::{Result, check_finite},
    geometry::Quad,
    handle::MeshId,
    limits::MAX_COORDINATE,
};

/// A tilted shape fades only this near, or a ring on the ground would fade under the eye.
pub(super) const TILTED_REACH: f32 = 0.25;

/// Where a point of the world is on screen, from [`Painter::billboard`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Billboard {
    center: Vec2,
    /// At its distance from the camera.
    pub(super) pixels_per_unit: f32,
    /// The cosine and sine of the turn that undoes the camera's roll.
    turn: Vec2,
    /// How far it is beyond the near plane, in the world.
    clearance: f32,
    /// For a tilted shape, how far the eye is from it along its plane. `clearance` is then across that.
    aside: Option<f32>,
    pub(super) depth: f32,
}

impl Billboard {
    fn new(camera: &Mat4, view: &ResolvedView, position: Vec3) -> Option<Self> {
        let (reversed_z, viewport) = (view.target.reversed_z, view.size.as_vec2());
        let clip = *camera * position.extend(1.0);
        let near_plane = camera::near_plane(camera, reversed_z);
        let billboard = Self {
            center: (clip.xy() / clip.w + 1.0) * 0.5 * viewport,
            pixels_per_unit: pixels_per_unit(camera, viewport, clip.w),
            clearance: near_plane.dot(position.extend(1.0)) / near_plane.xyz().length(),
            aside: None,
            turn: view.roll,
            depth: clip.z / clip.w,
        };
        (clip.w > 0.0 && (0.0..=1.0).contains(&billboard.depth)).then_some(billboard)
    }

    /// Where a tilted shape is laid out. Part of one may show wherever its point is, so one that is
    /// beside or behind the camera is laid out as if it were in front.
    #[cold]
    fn for_tilted(
        camera: &Mat4,
        view: &ResolvedView,
        facing: Facing,
        position: Vec3,
    ) -> Option<Self> {
        /// The cosine of the angle from the line of sight up to which the layout is a billboard's.
        const LEAST_COSINE: f32 = 0.25;
        let viewport = view.size.as_vec2();
        let clip = *camera * position.extend(1.0);
        let eye = camera::eye(camera, view.target.reversed_z);
        let (mut w, mut clearance, mut aside) = (clip.w, f32::INFINITY, 0.0);
        if eye.w != 0.0 {
            let to_eye = eye.xyz() - position;
            w = w.abs().max(LEAST_COSINE * to_eye.length() * camera.row(3).xyz().length());
            let [right, top] = facing.axes(camera, eye, position);
            let normal = right.cross(top) * to_eye.dot(right.cross(top)).signum();
            // Head on, the near plane cuts it before the eye gets there.
            let near_plane = camera::near_plane(camera, view.target.reversed_z);
            let to_near =
                near_plane.xyz() * -near_plane.dot(eye) / near_plane.xyz().length_squared();
            clearance = to_eye.dot(normal) + to_near.dot(normal).min(0.0);
            aside = Vec2::new(to_eye.dot(right), to_eye.dot(top)).length();
        }
        let layout = Self {
            center: (clip.xy() / w + 1.0) * 0.5 * viewport,
            pixels_per_unit: pixels_per_unit(camera, viewport, w),
            turn: view.roll,
            clearance,
            aside: Some(aside),
            depth: 0.0,
        };
        (layout.center.is_finite() && layout.pixels_per_unit.is_normal()).then_some(layout)
    }

    pub(super) fn center(&self) -> Vec2 {
        self.center
    }

    /// An offset in pixels, in the world's units with x right and y down.
    pub(super) fn to_units(self, pixels: Vec2) -> Vec2 {
        self.turn.with_y(-self.turn.y).rotate(pixels) / self.pixels_per_unit
    }

    /// In pixels, a quad that is given in world units about the point, with x right and y down.
    /// `None` if it is so near that it is past the [limit](crate::limits::MAX_COORDINATE) of sizes.
    pub fn quad(&self, quad: Quad) -> Option<Quad> {
        let center = self.center + self.turn.rotate(quad.center) * self.pixels_per_unit;
        let size = quad.size * self.pixels_per_unit;
        let is_too_large = !center.is_finite() || size.max_element() > MAX_COORDINATE;
        (!is_too_large).then_some(Quad { center, size, turn: self.turn.rotate(quad.turn) })
    }

    /// 1 until the camera is within `radius` of the point, and then smoothly down to 0 as it passes.
    /// It is for an effect that fades in a way of its own, in place of [`Draw::near_fade`].
    pub fn near_fade(&self, radius: f32) -> f32 {
        let (clearance, reach) = match self.aside {
            Some(aside) => (self.clearance.max(aside - radius), radius.min(TILTED_REACH)),
            None => (self.clearance, radius),
        };
        if clearance < reach { ease((clearance / reach).max(0.0)) } else { 1.0 }
    }
}

/// At a point whose w in clip space is given.
pub(super) fn pixels_per_unit(camera: &Mat4, viewport: Vec2, w: f32) -> f32 {
    // An off-centre or jittered projection leans its y towards the line of sight.
    let ahead = camera.row(3).xyz().normalize_or_zero();
    let up = camera.row(1).xyz().reject_from_normalized(ahead);
    0.5 * viewport.y * up.length() / w
}

impl Painter<'_> {
    /// Where `position` is on screen. `None` if it is not between the near and the far plane.
    ///
    /// In a layer that is [tilted](Self::facing), it is where to lay shapes out before their tilt,
    /// and a position out of sight has one too.
    pub fn billboard(&self, position: Vec3) -> Result<Option<Billboard>> {
        self.billboard_facing(self.view.facing, position)
    }

    #[inline]
    pub(crate) fn billboard_facing(
        &self,
        facing: Facing,
        position: Vec3,
    ) -> Result<Option<Billboard>> {
        check_finite("position", position.is_finite())?;
        let camera = &self.camera()?;
        if !facing.is_tilted() {
            return Ok(Billboard::new(camera, self.view, position));
        }
        facing.check()?;
        Ok(Billboard::for_tilted(camera, self.view, facing, position))
    }

    /// How many pixels the longest side of a mesh's box spans, at the distance of its middle. It is
    /// at most the viewport's longer side.
    pub fn size_on_screen(&self, mesh: MeshId, model: Mat4) -> Result<f32> {
        let [min, max] = self.resources.meshes[self.resources.meshes.key(mesh.0, "mesh")?].bounds;
        check_finite("model", model.is_finite())?;
        let stretch = Vec3::from([model.x_axis, model.y_axis, model.z_axis].map(Vec4::length));
        let longest = ((max - min) * stretch).max_element();
        let camera = self.camera()?;
        let w = camera.row(3).dot(model.transform_point3(min.midpoint(max)).extend(1.0));
        let size =
            if w > 0.0 { pixels_per_unit(&camera, self.size(), w) * longest } else { f32::MAX };
        Ok(size.min(self.size().max_element()))
    }

    /// Gives a flat draw the depth of the world's origin. It fades within a unit of the camera.
    #[cold]
    pub(super) fn stand_at_origin(draw: &mut Draw<'_>) {
        draw.position = Some(Vec3::ZERO);
        draw.near_radius.get_or_insert(1.0);
    }

    /// Turns a billboard into a quad in pixels, and returns the depth that a flat draw is tested at.
    /// A draw that does not show gets an empty shape.
    #[cold]
    pub(super) fn face_camera(&self, draw: &mut Draw<'_>, position: Vec3) -> Result<f32> {
        let billboard = self.billboard_facing(Facing::Camera, position)?;
        if let Shape::Billboard(_, quad) = draw.shape {
            check_finite("quad", quad.is_finite())?;
            draw.is_in_pixels = true;
            draw.near_radius.get_or_insert(0.5 * quad.size.max_element().max(0.0));
            draw.shape = billboard.and_then(|it| it.quad(quad)).map_or(NOTHING, Shape::Quad);
        }
        if billboard.is_none() {
            draw.shape = NOTHING;
        }
        Ok(billboard.map_or(0.0, |it| it.depth))
    }
}

const NOTHING: Shape<'static> =
    Shape::Parts(Quad { center: Vec2::ZERO, size: Vec2::ZERO, turn: Vec2::X }, &[]);
