//! Effects that play over time. A script says what happens, a clip is a script that is ready to
//! play, and a player has the playbacks of clips.

mod arguments;
mod clip_table;
mod flashes;
mod given_effect;
mod keyframes;
mod layer;
mod loaded;
mod names;
mod packed;
mod place;
mod playback;
mod player;
mod playlist;
mod pose;
mod registered;
mod rounding;
mod script;
mod solids;
mod timeline;
mod track;
mod tween;

#[cfg(feature = "scene")]
pub(crate) use self::{
    arguments::{Arguments, ParameterValues},
    flashes::GentleModes,
    keyframes::EASINGS,
    layer::{Cues, Origin, Setting},
    packed::{Channels, MAGIC, PackedTexture, pack},
    playback::Playback,
    registered::Registered,
    script::{Head, Input},
    solids::Solid,
};
pub use self::{
    keyframes::Keyframes,
    layer::Layer,
    loaded::Clip,
    place::Place,
    player::{PlaybackFailure, Player},
    script::{Ending, Script},
    tween::Tween,
};
pub(crate) use self::{keyframes::Ramp, tween::TweenRecipe};
