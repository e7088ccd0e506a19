//! Where a clip plays, and what that makes of its own pixels and its own world.

use glam::{Affine3A, Mat4, Quat, Vec2, Vec3, Vec4};

use super::path::Waypoint;
use crate::{
    draw::{Facing, Nest, NestedView, Painter, Showing},
    effect::{Accepts, fields::check},
    error::{Error, Result, check_finite, check_range},
    geometry::Quad,
    limits::{MAX_OFFSET, MAX_SCALE},
    transform::ViewTransform,
};

/// Where a [`Clip`](crate::Clip)'s origin is, with the clip's scale and rotation about that origin.
///
/// The default suits a clip that covers the screen: its positions are taken as they are written.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[must_use]
pub struct Place {
    origin: Origin,
    /// It has the scale and the turn, and no offset.
    shape: ViewTransform,
    orientation: Quat,
    facing: Facing,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Origin {
    #[default]
    Unplaced,
    Flat(Vec2),
    World(Vec3),
}

impl Place {
    /// At `center`, in pixels or in the world of the [2D camera](crate::View::transform).
    pub fn at(center: Vec2) -> Self {
        Self { origin: Origin::Flat(center), ..Self::default() }
    }

    /// At `position` in the 3D world, so the view needs a camera. The clip's 3D effects move there.
    /// Its flat effects become billboards there, each with its [`Facing`], and nearer geometry
    /// hides them.
    pub fn in_world(position: Vec3) -> Self {
        Self { origin: Origin::World(position), ..Self::default() }
    }

    /// Multiplies all its sizes. Default: 1.
    pub fn scale(self, scale: f32) -> Self {
        Self { shape: self.shape.with_scale(scale), ..self }
    }

    /// Turns its flat effects clockwise on the screen, in radians. Default: 0.
    pub fn rotation(self, radians: f32) -> Self {
        Self { shape: self.shape.with_rotation(radians), ..self }
    }

    /// Rotates the clip in 3D. This turns its 3D effects, and the flat effects that do not face the
    /// camera. The quaternion may have any length but 0. Default: no rotation.
    pub fn orientation(self, orientation: Quat) -> Self {
        Self { orientation, ..self }
    }

    /// The facing of the clip's flat effects, except those that set their own. Default: the camera.
    pub fn facing(self, facing: Facing) -> Self {
        Self { facing, ..self }
    }

    /// Its origin, if that is in the 3D world.
    #[inline]
    pub(super) fn position(&self) -> Option<Vec3> {
        match self.origin {
            Origin::World(position) => Some(position),
            _ => None,
        }
    }

    /// What `scale` was given.
    #[inline]
    pub(super) fn size(&self) -> f32 {
        self.shape.scale()
    }

    /// From its own 3D world's directions to the host's.
    #[inline]
    pub(super) fn turn(&self) -> Quat {
        self.orientation.normalize()
    }

    pub(crate) fn waypoint(&self) -> Waypoint {
        let position = match self.origin {
            Origin::Unplaced => Vec3::ZERO,
            Origin::Flat(center) => center.extend(0.0),
            Origin::World(position) => position,
        };
        let scale = self.size().max(MAX_SCALE.recip());
        Waypoint { position, scale, rotation: self.shape.rotation(), orientation: self.turn() }
    }

    /// From its own 3D world to the host's.
    pub(super) fn model(&self) -> Affine3A {
        let scale = Vec3::splat(self.position().map_or(1.0, |_| self.size()));
        let position = self.position().unwrap_or_default();
        Affine3A::from_scale_rotation_translation(scale, self.turn(), position)
    }

    /// What is left of it in a view that has its [`model`](Self::model).
    pub(super) fn at_own_origin(&self) -> Self {
        Self::in_world(Vec3::ZERO).rotation(self.shape.rotation())
    }

    pub(super) fn check(&self) -> Result<()> {
        self.facing.check()?;
        if Vec4::from(self.orientation).try_normalize().is_none() {
            return Err(Error::invalid("orientation", "finite, and not zero"));
        }
        check_range("scale", self.shape.scale(), 0.0, MAX_SCALE)?;
        check_finite("rotation", self.shape.rotation().is_finite())?;
        match &self.origin {
            Origin::Unplaced => Ok(()),
            Origin::Flat(center) => check("center", center, &Accepts::POSITION_2D),
            Origin::World(position) => check("position", position, &Accepts::POSITION_3D),
        }
    }

    /// From the clip's pixels to the viewport's. `None` where a layer with `facing` cannot show.
    #[inline(always)]
    pub(super) fn pixel_transform(
        &self,
        painter: &Painter<'_>,
        pixels_per_unit: f32,
        facing: Facing,
    ) -> Result<Option<ViewTransform>> {
        let transform = match self.origin {
            Origin::Unplaced => Some(painter.transform().after(&self.shape)),
            Origin::Flat(center) => {
                Some(painter.transform().after(&self.shape.with_offset(center)))
            }
            Origin::World(position) => {
                let size = Vec2::splat(self.shape.scale() / pixels_per_unit);
                let pixel = painter.billboard_facing(facing, position)?;
                let pixel = pixel.and_then(|it| it.quad(Quad::new(Vec2::ZERO, size)));
                pixel.map(|pixel| {
                    let shape = self.shape.with_scale(pixel.size.x).with_offset(pixel.center);
                    match pixel.turn == Vec2::X {
                        true => shape,
                        false => shape.with_rotation(shape.rotation() + pixel.turn.to_angle()),
                    }
                })
            }
        };
        Ok(transform.filter(|it| {
            (MAX_SCALE.recip()..=MAX_SCALE).contains(&it.scale())
                && it.offset().abs().max_element() <= MAX_OFFSET
        }))
    }
}

/// What a layer's lengths are measured in, and so what its clip's place does to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Space {
    /// It covers the viewport, wherever its clip is.
    Screen,
    Flat,
    World,
}

impl Space {
    /// What a layer is sorted as when its clip is in the 3D world, where flat ones stand too.
    pub fn placed_in_world(self) -> Self {
        if self == Self::Flat { Self::World } else { self }
    }
}

/// A place as one view sees it. One is moved from playback to playback, with painters in that view.
pub(crate) struct PlacedView {
    /// Its origin as a share of the viewport, or else the middle.
    pub(super) focus: Vec2,
    place: Place,
    pixels_per_unit: f32,
    view: NestedView,
    shows_flat: bool,
}

impl PlacedView {
    /// It is nowhere until it is moved.
    pub fn new(painter: &Painter<'_>) -> Self {
        Self {
            focus: Vec2::ZERO,
            place: Place::default(),
            pixels_per_unit: 1.0,
            view: NestedView::within(painter),
            shows_flat: false,
        }
    }

    /// `age` is the clock that its effects see.
    pub(super) fn move_to(
        &mut self,
        painter: &Painter<'_>,
        place: &Place,
        age: f64,
        pixels_per_unit: f32,
    ) -> Result<()> {
        let to_pixels = place.pixel_transform(painter, pixels_per_unit, Facing::Camera)?;
        let size = painter.size().max(Vec2::ONE);
        let transform = to_pixels.unwrap_or(ViewTransform::IDENTITY.with_offset(0.5 * size));
        let scale = place.shape.scale();
        let position = place.position();
        let model = match position {
            Some(position) => {
                let scale = Vec3::splat(scale.max(MAX_SCALE.recip()));
                Some(Mat4::from_scale_rotation_translation(scale, place.turn(), position))
            }
            None if place.orientation == Quat::IDENTITY => None,
            None => Some(Mat4::from_quat(place.turn())),
        };
        self.focus = match place.origin {
            Origin::Unplaced => Vec2::splat(0.5),
            _ => (transform.offset() / size).clamp(Vec2::ZERO, Vec2::ONE),
        };
        self.place = *place;
        self.pixels_per_unit = pixels_per_unit;
        self.shows_flat = to_pixels.is_some();
        let clip_pixels_per_unit = position.map(|_| pixels_per_unit);
        let nest = Nest { time: age, transform, model, clip_pixels_per_unit, scale };
        self.view.move_to(painter, &nest);
        Ok(())
    }

    #[inline]
    pub(super) fn set_seed(&mut self, seed: u32) {
        self.view.set_seed(seed);
    }

    /// What it was last moved to: the place, the age and the seed.
    pub(super) fn playback(&self) -> (Place, f64, Option<u32>) {
        let (age, seed) = self.view.time_and_seed();
        (self.place, age, seed)
    }

    /// Of the layers that have none of their own.
    pub(super) fn facing(&self) -> Facing {
        self.place.facing
    }

    /// Runs `body` in the view of a layer, unless that cannot show.
    #[inline(always)]
    pub(super) fn draw_in(
        &mut self,
        painter: &mut Painter<'_>,
        space: Space,
        has_path: bool,
        facing: Facing,
        opacity: f32,
        body: impl FnOnce(&mut Painter<'_>) -> Result<()>,
    ) -> Result<()> {
        let mut tilted;
        let view = match space {
            // It is drawn as a 3D shape, and what it left behind may be anywhere.
            Space::Flat if has_path && self.place.position().is_some() => {
                (self.place.size() > 0.0).then_some(&mut self.view)
            }
            // Part of it may be in sight though its origin is not.
            Space::Flat if facing.is_tilted() => {
                tilted = self.tilted_view(painter, facing)?;
                tilted.as_mut()
            }
            Space::Flat => self.shows_flat.then_some(&mut self.view),
            Space::World => (self.place.size() > 0.0).then_some(&mut self.view),
            Space::Screen => Some(&mut self.view),
        };
        let is_in_world = space == Space::Flat && self.place.position().is_some();
        let showing = Showing { is_in_world, facing, opacity };
        view.map_or(Ok(()), |view| painter.nested(view, showing, body))
    }

    #[cold]
    fn tilted_view(&self, painter: &Painter<'_>, facing: Facing) -> Result<Option<NestedView>> {
        Ok(self.place.pixel_transform(painter, self.pixels_per_unit, facing)?.map(|transform| {
            let mut view = self.view.clone();
            view.set_transform(transform);
            view
        }))
    }
}
