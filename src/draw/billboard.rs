//! A point of the 3D world as the camera sees it, for flat shapes that face the camera there.

use glam::{Mat4, Vec2, Vec3, Vec4, Vec4Swizzles};

use super::{Draw, Painter, Shape};
use crate::{
    easing::ease,
    error::{Result, check_finite},
    geometry::Quad,
    handle::MeshId,
    limits::MAX_COORDINATE,
};

/// Where a point of the world is on screen, from [`Painter::billboard`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Billboard {
    center: Vec2,
    /// At its distance from the camera.
    pixels_per_unit: f32,
    /// How far it is beyond the near plane, in the world.
    clearance: f32,
    pub(super) depth: f32,
}

impl Billboard {
    fn new(camera: &Mat4, reversed_z: bool, viewport: Vec2, position: Vec3) -> Option<Self> {
        let clip = *camera * position.extend(1.0);
        let near_plane = if reversed_z { camera.row(3) - camera.row(2) } else { camera.row(2) };
        let billboard = Self {
            center: (clip.xy() / clip.w + 1.0) * 0.5 * viewport,
            pixels_per_unit: pixels_per_unit(camera, viewport, clip.w),
            clearance: near_plane.dot(position.extend(1.0)) / near_plane.xyz().length(),
            depth: clip.z / clip.w,
        };
        (clip.w > 0.0 && (0.0..=1.0).contains(&billboard.depth)).then_some(billboard)
    }

    /// In pixels, a quad that is given in world units about the point, with x right and y down.
    /// `None` if it is so near that it is past the [limit](crate::limits::MAX_COORDINATE) of sizes.
    pub fn quad(&self, quad: Quad) -> Option<Quad> {
        let center = self.center + quad.center * self.pixels_per_unit;
        let size = quad.size * self.pixels_per_unit;
        let is_too_large = !center.is_finite() || size.max_element() > MAX_COORDINATE;
        (!is_too_large).then_some(Quad { center, size, ..quad })
    }

    /// 1 until the camera is within `radius` of the point, and then smoothly down to 0 as it passes.
    /// An effect that fades by it does not pop.
    pub fn near_fade(&self, radius: f32) -> f32 {
        if self.clearance < radius { ease((self.clearance / radius).max(0.0)) } else { 1.0 }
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
    pub fn billboard(&self, position: Vec3) -> Result<Option<Billboard>> {
        check_finite("position", position.is_finite())?;
        Ok(Billboard::new(&self.camera()?, self.view.target.reversed_z, self.size(), position))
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
    pub(super) fn stand_at_origin(&self, draw: &mut Draw<'_>) -> Result<()> {
        draw.position = Some(Vec3::ZERO);
        draw.near_fade = self.billboard(Vec3::ZERO)?.map_or(0.0, |it| it.near_fade(1.0));
        Ok(())
    }

    /// Turns a billboard into a quad in pixels, and returns the depth that a flat draw is tested at.
    /// A draw that does not show gets an empty shape.
    #[cold]
    pub(super) fn face_camera(&self, draw: &mut Draw<'_>, position: Vec3) -> Result<f32> {
        let billboard = self.billboard(position)?;
        if let Shape::Billboard(_, quad) = draw.shape {
            check_finite("quad", quad.is_finite())?;
            draw.is_in_pixels = true;
            draw.near_fade =
                billboard.map_or(0.0, |it| it.near_fade(0.5 * quad.size.max_element()));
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
