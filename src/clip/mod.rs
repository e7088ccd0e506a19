//! Effects that play over time.

mod player;

pub use player::{Player, Tween};
