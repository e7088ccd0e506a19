//! Drawing a part of what a player plays, and asking where its playbacks are.

use super::{sight::Sight, stage::Stage};
use crate::{
    error::{Error, Result},
    handle::PlaybackId,
    sphere::Sphere,
};

/// Which of a player's layers [`Player::part`](crate::Player::part) draws.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Part {
    /// Everything: the 3D world, and then the screen.
    All,
    /// What is in the 3D world, from far to near.
    World,
    /// Everything that is not in the 3D world: flat and full-screen layers, and then those that are
    /// on top. The view still needs its camera if any playback is in the world.
    Screen,
    /// The world's playbacks whose [distance](Visibility::distance) is at least `near` and less than
    /// `far`. Opaque layers, such as water, are in the part whose `far` is infinite.
    Distances {
        /// The least distance.
        near: f32,
        /// The distance at which the part ends.
        far: f32,
    },
    /// The opaque layers of the world, such as water. Draw it before any [`WorldOf`](Self::WorldOf).
    Opaque,
    /// The layers that one playback has in the 3D world. [`Opaque`](Self::Opaque) and
    /// [`Screen`](Self::Screen) draw its other layers.
    WorldOf(PlaybackId),
    /// All of one playback.
    Playback(PlaybackId),
}

impl Part {
    pub(super) fn check(self) -> Result<()> {
        match self {
            Self::Distances { near, far } if near.is_nan() || far.is_nan() || near > far => {
                Err(Error::invalid("near", "a number that is at most `far`"))
            }
            _ => Ok(()),
        }
    }

    pub(super) fn only_playback(self) -> Option<PlaybackId> {
        match self {
            Self::WorldOf(playback) | Self::Playback(playback) => Some(playback),
            _ => None,
        }
    }

    pub(super) fn has(self, stage: Stage, sight: &Sight) -> bool {
        match self {
            Self::All | Self::Playback(_) => true,
            Self::World => stage.is_of_world(),
            Self::Opaque => stage == Stage::Opaque,
            Self::WorldOf(_) => stage == Stage::World,
            Self::Screen => !stage.is_of_world(),
            Self::Distances { near, far } => match sight.distance.filter(|_| stage == Stage::World)
            {
                Some(distance) => (near..far).contains(&distance),
                None => stage.is_of_world() && near < far && far == f32::INFINITY,
            },
        }
    }
}

/// A playback's distance and bounds in the 3D world, and whether the camera can see it. It comes
/// from [`Player::visibility`](crate::Player::visibility).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Visibility {
    /// The playback that this describes.
    pub playback: PlaybackId,
    /// From the eye to the middle of its bounds, which is what the player sorts by. For an
    /// orthographic camera it is from the near plane.
    pub distance: f32,
    /// A sphere that holds all that the playback draws in the world, from start to end.
    pub bounds: Sphere,
    /// False if the playback is outside the view frustum.
    pub is_in_view: bool,
}
