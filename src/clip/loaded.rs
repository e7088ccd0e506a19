//! A script that is ready to play.

use std::{
    fmt,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use super::{
    arguments::{Arguments, Inputs, ParameterValues},
    extent::{Extent, lingering_of},
    family::Family,
    names::ClipNames,
    nested::Bulk,
    parents::Parents,
    place::Space,
    registered::Registered,
    schedule::Lingering,
    script::{Head, Script},
    timeline::Timeline,
};
use crate::{
    effect::Parameter,
    error::{Error, Result, check_count},
    limits::MAX_CLIP_EFFECTS,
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
pub struct Clip(Arc<Shared>);

struct Shared {
    script: Arc<Script>,
    inputs: Inputs,
    /// The number of the first layer that is on top even in the world, if it is on top at all.
    first_on_top: Option<usize>,
    needs_camera: bool,
    has_flashes: bool,
    has_path: bool,
    bulk: Bulk,
    /// With its default arguments.
    lingering: Lingering,
    /// `None` once it is unloaded.
    state: Mutex<Option<State>>,
}

pub(super) struct State {
    /// One for each layer of the script.
    pub timelines: Vec<Timeline>,
    /// Only for its memory.
    pub value: Vec<f64>,
    registered: Registered,
    pub names: ClipNames,
    /// That of the latest arguments, which most playbacks share.
    pub latest_extent: Option<(ParameterValues, Extent)>,
}

/// Why a script makes no clip.
pub(crate) struct ScriptError {
    /// The number of the layer that is at fault.
    #[cfg_attr(not(feature = "scene"), allow(dead_code, reason = "only a file has lines to name"))]
    pub layer: Option<usize>,
    pub cause: Error,
}

impl Clip {
    /// Checks a script that code has built. Its textures and shaders stay the host's, so the clip
    /// needs no unloading.
    pub fn new(script: Script) -> Result<Self> {
        Self::of_shared(Arc::new(script)).map_err(|error| error.cause)
    }

    pub(crate) fn of_shared(script: Arc<Script>) -> Result<Self, ScriptError> {
        let head = &script.head;
        if head.is_placed {
            check_count("effects", script.layers.len(), MAX_CLIP_EFFECTS)
                .and(Head::check_duration(head.duration))
                .and(Head::check_pixels_per_unit(head.pixels_per_unit))
                .and(Head::check_fade_range(head.range))
                .and(head.check_loop())
                .map_err(|cause| ScriptError { layer: None, cause })?;
        }
        let mut inputs = Inputs::default();
        let mut timelines = Vec::with_capacity(script.layers.len());
        let (family, mut bulk) = (Family::of(&script.layers)?, Bulk::default());
        for (number, layer) in script.layers.iter().enumerate() {
            let blame = |cause| ScriptError { layer: Some(number), cause };
            bulk.add(layer, head).map_err(blame)?;
            let during = family.during(&script.layers, number);
            timelines.push(Timeline::new(layer, during, &script, &mut inputs).map_err(blame)?);
        }
        Parents::give_to(&mut timelines, &script.layers, &family, head.is_placed);
        inputs.sort_as(&script.inputs);
        let defaults = Arguments::Parameters(inputs.defaults);
        let lingering = lingering_of(&mut timelines, head, &defaults, &mut Vec::new());
        let shown = || timelines.iter().filter(|timeline| timeline.ever_shows());
        // Room for the longest value, so that even the first frame does not allocate.
        let numbers = timelines.iter().map(Timeline::most_numbers).max().unwrap_or(0);
        Ok(Self(Arc::new(Shared {
            inputs,
            first_on_top: match head.is_on_top {
                Some(is_on_top) => is_on_top.then_some(0),
                None => timelines.iter().position(|it| {
                    let plays_hit =
                        it.played().is_some_and(|it| it.clip().first_on_top().is_some());
                    it.ever_shows() && (it.has_hit() || plays_hit)
                }),
            },
            needs_camera: shown().any(|timeline| timeline.space == Space::World),
            has_flashes: shown().any(|timeline| {
                timeline.flashing_tracks().next().is_some()
                    || timeline.played().is_some_and(|it| it.clip().has_flashes())
            }),
            bulk,
            has_path: shown().any(|timeline| timeline.has_path),
            lingering,
            state: Mutex::new(Some(State {
                timelines,
                value: Vec::with_capacity(numbers),
                registered: Registered::default(),
                names: ClipNames::new(&script),
                latest_extent: None,
            })),
            script,
        })))
    }

    /// Has `unload` remove what its file registered.
    pub(crate) fn owning(self, registered: Registered) -> Self {
        if let Some(state) = &mut *self.state() {
            state.registered = registered;
        }
        self
    }

    /// Removes all that it registered. It can no longer be fired, and a playback of it that has not
    /// ended is one of its player's [failures](crate::Player::failures).
    pub fn unload(self, renderer: &mut Renderer) {
        if let Some(state) = self.state().take() {
            state.registered.remove_from(renderer);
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

    pub(super) fn lingering_with(&self, arguments: &Arguments) -> Lingering {
        if self.0.lingering.seconds == 0.0 || *arguments.parameters() == self.0.inputs.defaults {
            return self.0.lingering;
        }
        let mut state = self.state();
        let Some(State { timelines, value, .. }) = state.as_mut() else { return self.0.lingering };
        lingering_of(timelines, self.head(), arguments, value)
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

    pub(super) fn script(&self) -> &Script {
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
