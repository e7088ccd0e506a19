//! Effects that play over time: clips, which are data, and the player that fires them.

mod arguments;
mod brushes;
mod flashes;
mod keyframes;
mod layer;
mod loaded;
pub(crate) mod packed;
mod place;
mod played;
mod player;
mod playlist;
pub(crate) mod script;
mod solids;
mod timeline;
mod track;
mod tween;

#[cfg(feature = "scene")]
pub(crate) use self::{
    arguments::Arguments,
    brushes::{ScriptedBrush, TrailPast},
    keyframes::{EASINGS, Keyframes},
    layer::Layer,
    loaded::Moment,
    solids::Solid,
};
pub use self::{
    loaded::Clip,
    place::Place,
    player::{PlaybackFailure, Player},
    tween::Tween,
};
