//! A layer's facing and softness, as parameters that are read, animated and packed as its effect's are.

use glam::Vec3;

use crate::{
    draw::Facing,
    effect::{Accepts, ParameterKind},
};

const CAMERA: u32 = 0;
const UPRIGHT: u32 = 1;
const PLANE: u32 = 2;

pub(crate) const FACING: Accepts = Accepts {
    choices: &["camera", "upright", "plane"],
    ..Accepts::within(ParameterKind::Whole, CAMERA as f32, PLANE as f32)
};

parameters! {
    /// Which way a flat layer in the world is turned, and how it meets geometry.
    pub(super) struct Stance {
        /// What it stands upright about, or the normal of its plane. At 0 those are y and z.
        axis: Vec3 = Vec3::ZERO, Accepts::any(ParameterKind::Vec3).slider(-1.0, 1.0);
    }
    optional {
        /// Which way it is turned in the 3D world. As a number: 0 camera, 1 upright, 2 plane.
        facing: u32, FACING;
        /// In the 3D world, how far in front of geometry it starts to fade. 0 is off.
        soft: f32, Accepts::SOFT;
    }
}

impl Stance {
    #[inline]
    pub fn soft_distance(&self) -> Option<f32> {
        self.soft
    }

    /// `None` where the layer leaves it to its clip's place.
    #[inline]
    pub fn to_facing(self) -> Option<Facing> {
        facing_of(self.facing, self.axis)
    }

    /// The `facing` and the `axis` that stand for one.
    pub fn values_of(facing: Facing) -> (u32, Option<Vec3>) {
        match facing {
            Facing::Camera => (CAMERA, None),
            Facing::Upright(axis) => (UPRIGHT, Some(axis)),
            Facing::Plane(axis) => (PLANE, Some(axis)),
        }
    }
}

/// What a file's `facing` and `axis` stand for.
#[inline]
pub(crate) fn facing_of(choice: Option<u32>, axis: Vec3) -> Option<Facing> {
    choice.map(|choice| match choice {
        UPRIGHT => Facing::Upright(axis.normalize_or(Vec3::Y)),
        PLANE => Facing::Plane(axis.normalize_or(Vec3::Z)),
        _ => Facing::Camera,
    })
}
