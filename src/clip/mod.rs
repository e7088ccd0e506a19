//! Effects that play over time. A script says what happens, a clip is a script that is ready to
//! play, and a player has the playbacks of clips.

mod arguments;
mod assembly;
mod child;
mod clip_layer;
mod clip_motion;
mod clip_table;
mod clock;
mod controls;
mod dials;
mod drawing;
mod extent;
mod family;
mod firing;
mod flashes;
mod given_effect;
mod group;
mod history;
mod keyframes;
mod layer;
mod layer_drawing;
mod lineup;
mod lingering;
mod loaded;
mod names;
mod nested;
mod nesting;
mod packed;
mod parents;
mod part;
mod path;
mod place;
mod playback;
mod player;
mod playing;
mod playlist;
mod pose;
mod registered;
mod rehearsal;
mod rounding;
mod schedule;
mod script;
mod sight;
mod solids;
mod stage;
mod stance;
mod timeline;
mod track;
mod turn;
mod tween;
mod viewpoint;

#[cfg(feature = "scene")]
pub(crate) use self::{
    clip_layer::{ClipLayer, new_playback_id},
    clip_motion::ClipMotion,
    firing::Firing,
    flashes::GentleModes,
    group::Inherited,
    keyframes::EASINGS,
    layer::{Cues, Origin, Setting, instance_named},
    lineup::Lineup,
    loaded::Owned,
    nesting::Nesting,
    packed::{Channels, MAGIC, PackedTexture, pack},
    path::Wake,
    place::PlacedView,
    playback::Playback,
    registered::Registered,
    script::{Head, Input},
    sight::Sight,
    solids::{Model, Primitive, PrimitiveKind, Solid, Triangles, UnitSolid},
    turn::Turn,
    viewpoint::Viewpoint,
};
pub use self::{
    keyframes::Keyframes,
    layer::Layer,
    loaded::Clip,
    part::{Part, Visibility},
    place::Place,
    player::Player,
    playing::PlaybackFailure,
    script::{Ending, Script},
    tween::Tween,
};
pub(crate) use self::{keyframes::Ramp, tween::TweenRecipe};
