//! How a layer is drawn with what it inherits.

use glam::{Affine2, Affine3A, Mat2, Vec2, Vec3, Vec4Swizzles};

use super::{
    group::Inherited,
    place::{Place, Space},
};
use crate::{
    draw::{ChildView, Facing, Nest, NestedView, Painter, Showing, stretch_about},
    error::Result,
    limits::MAX_SCALE,
    transform::ViewTransform,
};

/// How a layer takes the place of its parents.
#[derive(Clone, Copy)]
pub(super) enum Following {
    /// Its view has it.
    ByView,
    /// The same for a quad at this position in the 3D world.
    AsBillboard(Vec3),
    /// Its mesh's matrix has it, or its [past](crate::Past::place_at).
    ByItself,
}

pub(super) struct Child<'a> {
    pub inherited: &'a Inherited,
    pub following: Following,
    pub space: Space,
    pub facing: Facing,
    pub opacity: f32,
    /// Those of its playback.
    pub place: Place,
    pub age: f64,
    pub seed: Option<u32>,
    pub pixels_per_unit: f32,
}

impl Child<'_> {
    /// `body` is also given the layer's origin as a share of the viewport. It does not run if nothing
    /// can show.
    pub fn draw(
        &self,
        painter: &mut Painter<'_>,
        body: impl FnOnce(&mut Painter<'_>, Vec2) -> Result<()>,
    ) -> Result<()> {
        let Self { inherited, space, facing, pixels_per_unit, .. } = *self;
        let stands = inherited.is_in_world || self.place.position().is_some();
        let (model, flat) = self.transforms(stands);
        let (scale, rotation, stretch) = split(flat.matrix2);
        let model = self.place.model() * model;
        let has_volume = model.matrix3.determinant().is_normal();
        let has_area = stretch.determinant().is_normal();
        if space != Space::Screen && !(has_volume && has_area) {
            return Ok(());
        }

        let in_world = if stands { self.own_scale() } else { 1.0 };
        let mut view = NestedView::within(painter);
        let nest = Nest {
            time: self.age,
            transform: painter.transform(),
            model: has_volume.then(|| model.into()),
            clip_pixels_per_unit: stands.then_some(pixels_per_unit),
            scale: self.place.size() * in_world * scale.max(0.0),
        };
        view.move_to(painter, &nest);
        self.seed.into_iter().for_each(|seed| view.set_seed(seed));
        let opacity = self.opacity * inherited.modulate.w;
        let showing = Showing { is_in_world: stands && space == Space::Flat, facing, opacity };
        painter.nested(&mut view, showing, |painter| {
            let origin = if stands { self.place.at_own_origin() } else { self.place };
            let laid_out = if space == Space::Flat { facing } else { Facing::Camera };
            let own = ViewTransform::IDENTITY.with_scale(scale).with_rotation(rotation);
            let to_pixels = (origin.pixel_transform(painter, pixels_per_unit, laid_out)?)
                .map(|origin| origin.after(&own.with_offset(flat.translation)))
                .filter(|it| (MAX_SCALE.recip()..=MAX_SCALE).contains(&it.scale()));
            // What stays behind in the world may show though its origin does not.
            let needs_pixels =
                space == Space::Flat && !(stands && matches!(self.following, Following::ByItself));
            if to_pixels.is_none() && needs_pixels {
                return Ok(());
            }
            let size = painter.size().max(Vec2::ONE);
            let transform = to_pixels.unwrap_or(ViewTransform::IDENTITY.with_offset(0.5 * size));
            let stretch = match (space, self.following) {
                (Space::Flat, _) => stretch_about(transform.offset(), transform.x_axis(), stretch),
                (Space::World, Following::AsBillboard(position)) => {
                    painter.stretch_at(position, flat.matrix2)?
                }
                _ => None,
            };
            let is_mirrored = model.matrix3.determinant() < 0.0;
            let child =
                ChildView { transform, stretch, tint: inherited.modulate.xyz(), is_mirrored };
            let focus = (transform.offset() / size).clamp(Vec2::ZERO, Vec2::ONE);
            painter.as_child(&child, |painter| body(painter, focus))
        })
    }

    /// What its view takes of the parents' place: in the 3D world, and in pixels.
    fn transforms(&self, stands: bool) -> (Affine3A, Affine2) {
        let Inherited { solid, anchor, flat, .. } = self.inherited;
        let is_in_plane = matches!(self.facing, Facing::Plane(_));
        match (self.space, self.following) {
            (_, Following::ByItself) => (Affine3A::IDENTITY, Affine2::IDENTITY),
            (Space::World, Following::AsBillboard(position)) if !is_in_plane => {
                let (model, stretch) = solid.for_billboard(position);
                (model, Affine2::from_scale(stretch))
            }
            (Space::World, _) => (solid.matrix, Affine2::IDENTITY),
            _ if !stands => (Affine3A::IDENTITY, *flat),
            (Space::Flat, _) if is_in_plane => (anchor.matrix, *flat),
            _ => {
                let (model, stretch) = anchor.for_billboard(Vec3::ZERO);
                (model, Affine2::from_scale(stretch) * *flat)
            }
        }
    }

    /// How much larger its parents make it in the 3D world.
    fn own_scale(&self) -> f32 {
        let frame = match (self.space, self.following) {
            (_, Following::ByItself) => return 1.0,
            (Space::World, _) => &self.inherited.solid,
            _ => &self.inherited.anchor,
        };
        frame.scale().abs().max_element()
    }
}

/// A scale, a turn, and what is left to do before those two, which makes nothing longer.
fn split(matrix: Mat2) -> (f32, f32, Mat2) {
    let (x, y) = (matrix.x_axis, matrix.y_axis);
    // The largest singular value.
    let scale = 0.5 * ((x - y.perp()).length() + (x + y.perp()).length());
    let rotation = x.to_angle();
    (scale, rotation, Mat2::from_angle(-rotation) * matrix * scale.recip())
}
