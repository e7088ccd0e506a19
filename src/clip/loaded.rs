//! A script that is ready to play.

use std::{
    fmt,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use super::{
    arguments::{Arguments, Inputs, ParameterValues},
    extent::Extent,
    names::ClipNames,
    registered::Registered,
    schedule::Lingering,
    script::{Head, Script},
    timeline::Timeline,
};
use crate::{
    effect::Parameter,
    error::{Error, Result},
    renderer::Renderer,
};

/// Effects on a timeline, about an origin of their own, for a [`Player`](crate::Player) to fire.
///
/// It belongs to the renderer whose textures and shaders it has. Its clones are the same clip, and
/// cost nothing. `docs/clips.md` has the format.
///
/// ```no_run
/// use ashfx::{Clip, Place, Player, glam::vec2};
///
/// # fn game(fx: &mut ashfx::Renderer, bytes: &[u8], now: f64) -> ashfx::Result<()> {
/// // SAFETY: the game's own build packed it.
/// let explosion = unsafe { Clip::from_bytes(fx, bytes) }?;
/// let mut player = Player::new();
/// let blast = player.fire_clip(now, &explosion, Place::at(vec2(400.0, 300.0)).scale(1.5))?;
/// player.set_parameter(blast, "power", &[0.8])?;
/// # Ok(()) }
/// ```
#[derive(Clone)]
pub struct Clip(pub(super) Arc<Shared>);

pub(super) struct Shared {
    pub script: Arc<Script>,
    pub inputs: Inputs,
    /// The number of the first layer that is on top even in the world, if it is on top at all.
    pub first_on_top: Option<usize>,
    pub needs_camera: bool,
    pub has_flashes: bool,
    pub has_path: bool,
    pub bulk: Bulk,
    /// With its default arguments.
    pub lingering: Lingering,
    /// `None` once it is unloaded.
    pub state: Mutex<Option<State>>,
}

pub(super) struct State {
    /// One for each layer of the script.
    pub timelines: Vec<Timeline>,
    /// Only for its memory.
    pub value: Vec<f64>,
    pub owned: Owned,
    pub names: ClipNames,
    /// That of the latest arguments, which most playbacks share.
    pub latest_extent: Option<(ParameterValues, Extent)>,
}

/// How much a clip holds, with all that it plays.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Bulk {
    pub depth: usize,
    pub layers: usize,
}

/// What goes with a clip or a scene when it is unloaded.
#[derive(Debug, Default)]
pub(crate) struct Owned {
    pub registered: Registered,
    /// Those that it plays.
    pub clips: Vec<Clip>,
}

impl Owned {
    pub fn remove_from(self, renderer: &mut Renderer) {
        self.clips.into_iter().for_each(|clip| clip.unload(renderer));
        self.registered.remove_from(renderer);
    }
}

impl Clip {
    /// Has `unload` remove what its file registered.
    pub(crate) fn owning(self, owned: Owned) -> Self {
        if let Some(state) = &mut *self.state() {
            state.owned = owned;
        }
        self
    }

    /// Removes all that it registered. It can no longer be fired, and a playback of it that has not
    /// ended is one of its player's [failures](crate::Player::failures).
    pub fn unload(self, renderer: &mut Renderer) {
        if let Some(state) = self.state().take() {
            state.owned.remove_from(renderer);
        }
    }

    /// Changes what captures, timings and plans call it, and all its clones.
    pub fn set_name(&self, name: &str) {
        if let Some(state) = &mut *self.state() {
            state.names.rename(name);
        }
    }

    /// Whether its script or its file gave it a name. A packed clip of version 1 has none.
    #[cfg(feature = "scene")]
    pub(crate) fn came_with_name(&self) -> bool {
        !self.0.script.name.is_empty()
    }

    /// The seconds until it ends, loops or holds.
    pub fn duration(&self) -> f64 {
        self.head().duration
    }

    /// The parameters that it exposes, for [`Player::set_parameter`](crate::Player::set_parameter).
    pub fn parameters(&self) -> &[Parameter] {
        &self.0.inputs.parameters
    }

    /// Whether it has 3D effects, so that its view needs a camera wherever it is fired.
    pub fn needs_camera(&self) -> bool {
        self.0.needs_camera
    }

    #[cfg(feature = "scene")]
    pub(crate) fn pixels_per_unit(&self) -> f64 {
        self.head().pixels_per_unit
    }

    pub(super) fn head(&self) -> &Head {
        &self.0.script.head
    }

    pub(crate) fn inputs(&self) -> &Inputs {
        &self.0.inputs
    }

    pub(crate) fn default_arguments(&self) -> Arguments {
        Arguments::Parameters(self.0.inputs.defaults)
    }

    /// The same for all its clones, and for no other clip while one of those lives.
    pub(super) fn address(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }

    pub(super) fn has_flashes(&self) -> bool {
        self.0.has_flashes
    }

    /// Whether it has layers that stay behind when it moves.
    pub(crate) fn has_path(&self) -> bool {
        self.0.has_path
    }

    /// For how long its particles and ribbons live, with its default arguments.
    pub(crate) fn lingers(&self) -> f64 {
        self.0.lingering.seconds.into()
    }

    pub(super) fn lingering(&self) -> Lingering {
        self.0.lingering
    }

    pub(super) fn bulk(&self) -> Bulk {
        self.0.bulk
    }

    pub(super) fn check_loaded(&self) -> Result<()> {
        self.state().as_ref().map(drop).ok_or(UNLOADED)
    }

    pub(super) fn first_on_top(&self) -> Option<usize> {
        self.0.first_on_top
    }

    pub(crate) fn script(&self) -> &Script {
        &self.0.script
    }

    pub(super) fn state(&self) -> MutexGuard<'_, Option<State>> {
        self.0.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub(super) const UNLOADED: Error = Error::InvalidHandle { parameter: "clip" };

impl fmt::Debug for Clip {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Clip").field("duration", &self.duration()).finish_non_exhaustive()
    }
}
