//! Effects that play over time. A script says what happens, a clip is a script that is ready to
//! play, and a player has the playbacks of clips.

mod arguments;
mod clip_table;
mod clock;
mod controls;
mod dials;
mod drawing;
mod extent;
mod flashes;
mod given_effect;
mod history;
mod keyframes;
mod layer;
mod lineup;
mod loaded;
mod names;
mod packed;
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
mod tween;
mod viewpoint;

#[cfg(feature = "scene")]
pub(crate) use self::{
    arguments::{Arguments, ParameterValues},
    drawing::Turn,
    flashes::GentleModes,
    keyframes::EASINGS,
    layer::{Cues, Origin, Setting},
    lineup::Lineup,
    packed::{Channels, MAGIC, PackedTexture, pack},
    path::{Path, Wake, Waypoint},
    place::PlacedView,
    playback::{Playback, default_seed},
    registered::Registered,
    script::{Head, Input},
    solids::{Model, Primitive, PrimitiveKind, Solid, Triangles, UnitSolid},
    stage::Stage,
    viewpoint::Viewpoint,
};
pub use self::{
    keyframes::Keyframes,
    layer::Layer,
    loaded::Clip,
    part::{Part, Sighting},
    place::Place,
    player::Player,
    playing::PlaybackFailure,
    script::{Ending, Script},
    tween::Tween,
};
pub(crate) use self::{keyframes::Ramp, tween::TweenRecipe};
#[cfg(feature = "scene")]
pub(crate) use {
    pose::turn_by,
    stance::{FACING, facing_of},
};
