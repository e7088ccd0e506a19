//! Effects that play over time.

mod flashes;
mod played;
mod player;
mod playlist;
mod tween;

pub use player::{PlaybackFailure, Player};
pub use tween::Tween;
