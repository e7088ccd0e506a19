//! Where and when a layer plays its clip.

use glam::{Vec2, Vec3};

use super::{
    place::Place,
    pose::turn_by,
    stance::{FACING, facing_of},
};
use crate::{
    effect::{Accepts, ParameterKind},
    limits::{MAX_SCALE, MAX_SPEED, MAX_TIME},
};

parameters! {
    /// Where and when a clip plays.
    pub(crate) struct Firing {
        /// When it is fired, on the clock of the scene's or the outer clip's keyframes.
        start: f64 = 0.0, Accepts::number(-MAX_TIME as f32, MAX_TIME as f32).slider(0.0, 10.0);
        /// In another clip: its `start` counts from when that one is stopped, or ends by itself.
        on_stop: bool = false, Accepts::TOGGLE;
        /// How fast it plays. At 0 it stands still.
        speed: f64 = 1.0, Accepts::number(0.0, MAX_SPEED).slider(0.0, 4.0);
        /// Multiplies all its sizes.
        scale: f32 = 1.0, Accepts::number(0.0, MAX_SCALE).slider(0.0, 4.0);
        /// The clockwise turn about its origin.
        rotation: f32 = 0.0, Accepts::ANGLE;
        /// The turns of its 3D world about x, y and z in degrees, made in the order z, x, y.
        angles: Vec3 = Vec3::ZERO, Accepts::any(ParameterKind::Vec3).slider(-180.0, 180.0);
        /// The axis of its `facing`.
        axis: Vec3 = Vec3::ZERO, Accepts::any(ParameterKind::Vec3).slider(-1.0, 1.0);
    }
    optional {
        /// Where its origin is, in pixels.
        center: Vec2, Accepts::POSITION_2D;
        /// Where its origin is in the 3D world. It takes the place of `center`.
        position: Vec3, Accepts::POSITION_3D;
        /// The facing of its flat layers that have none. As a number: 0 camera, 1 upright, 2 plane.
        facing: u32, FACING;
        /// What its random numbers follow from. If unset, each layer has another.
        seed: u32, Accepts::within(ParameterKind::Whole, 0.0, u32::MAX as f32).slider(0.0, 100.0);
        /// When it is stopped, on the same clock. It then plays its outro, and its particles die out.
        stop: f64, Accepts::number(-MAX_TIME as f32, MAX_TIME as f32).slider(0.0, 10.0);
    }
}

impl Firing {
    /// `place` with its facing, if it has one.
    pub fn facing_or(&self, place: Place) -> Place {
        facing_of(self.facing, self.axis).map_or(place, |facing| place.facing(facing))
    }

    pub(crate) fn place(&self) -> Place {
        let Self { scale, rotation, angles, axis, center, position, facing, .. } = *self;
        let place = position.map(Place::in_world).or(center.map(Place::at)).unwrap_or_default();
        let place = place.scale(scale).rotation(rotation).orientation(turn_by(angles));
        place.facing(facing_of(facing, axis).unwrap_or_default())
    }
}
