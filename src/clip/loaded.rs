//! A script that is ready to play.

use std::{
    fmt,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use super::{
    arguments::{Arguments, Inputs, ParameterValues},
    extent::Extent,
    flashes::{Brightness, GentleModes},
    names::ClipNames,
    place::{PlacedView, Space},
    playback::Playback,
    registered::Registered,
    script::{Head, Script},
    sight::Sight,
    stage::Stage,
    timeline::{LayerDraw, Timeline},
    track::Moment,
    viewpoint::Viewpoint,
};
use crate::{
    draw::Painter,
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
    /// `None` once it is unloaded.
    state: Mutex<Option<State>>,
}

struct State {
    /// One for each layer of the script.
    timelines: Vec<Timeline>,
    /// Only for its memory.
    value: Vec<f64>,
    registered: Registered,
    names: ClipNames,
    /// That of the latest arguments, which most playbacks share.
    latest_extent: Option<(ParameterValues, Extent)>,
}

/// One stage of one playback, as a frame draws it.
#[derive(Clone, Copy)]
pub(crate) struct Turn {
    /// It tells the playback from every other, in this frame and the next.
    pub id: u64,
    pub stage: Stage,
    pub sight: Sight,
    pub modes: GentleModes,
}

/// A screen layer that fades by its own flashes or shakes also becomes clear, below this strength.
const LAST_OF_RANGE: f32 = 0.25;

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
                .map_err(|cause| ScriptError { layer: None, cause })?;
        }
        let mut inputs = Inputs::default();
        let mut timelines = Vec::with_capacity(script.layers.len());
        for (number, layer) in script.layers.iter().enumerate() {
            let timeline = Timeline::new(layer, &script, &mut inputs);
            timelines.push(timeline.map_err(|cause| ScriptError { layer: Some(number), cause })?);
        }
        inputs.sort_as(&script.inputs);
        let shown = || timelines.iter().filter(|timeline| timeline.ever_shows());
        // Room for the longest value, so that even the first frame does not allocate.
        let numbers = timelines.iter().map(Timeline::most_numbers).max().unwrap_or(0);
        Ok(Self(Arc::new(Shared {
            inputs,
            first_on_top: match head.is_on_top {
                Some(is_on_top) => is_on_top.then_some(0),
                None => timelines.iter().position(|it| it.ever_shows() && it.has_hit()),
            },
            needs_camera: shown().any(|timeline| timeline.space == Space::World),
            has_flashes: shown().any(|timeline| timeline.flashing_tracks().next().is_some()),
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

    pub(super) fn check_loaded(&self) -> Result<()> {
        self.state().as_ref().map(drop).ok_or(UNLOADED)
    }

    /// How bright a playback's flashes are at `clock`, as they were authored.
    pub(super) fn brightness(&self, playback: &Playback, clock: f64) -> Option<Brightness> {
        let head = self.head();
        let moment = Moment::as_authored(playback.time_at(clock, head)?, &playback.arguments);
        let mut state = self.state();
        let State { timelines, value, .. } = state.as_mut()?;
        let tracks = timelines
            .iter()
            .flat_map(|timeline| timeline.flashing_tracks().map(move |track| (timeline, track)));
        let mut brightness = Brightness::default();
        let mut first_number = 0;
        for (timeline, track) in tracks {
            if timeline.shows_at(moment.time, head.duration) {
                timeline.evaluate(track, &moment, value);
                brightness.add(first_number, value);
            }
            first_number += track.accepts.numbers();
        }
        Some(brightness)
    }

    /// What a view makes of a playback. `None` if it is culled, or does not play at this time.
    #[inline]
    pub(crate) fn sight(
        &self,
        playback: &mut Playback,
        painter: &Painter<'_>,
        viewpoint: Option<&Viewpoint>,
    ) -> Option<Sight> {
        playback.time_at(painter.time(), self.head())?;
        Sight::of(&self.extent(playback, painter), &playback.place, self.head(), viewpoint)
    }

    #[inline]
    pub(super) fn extent(&self, playback: &mut Playback, painter: &Painter<'_>) -> Extent {
        *playback.extent.get_or_insert_with(|| self.measure(&playback.arguments, painter))
    }

    #[inline(never)]
    fn measure(&self, arguments: &Arguments, painter: &Painter<'_>) -> Extent {
        let mut extent = Extent::default();
        let mut state = self.state();
        let Some(State { timelines, value, latest_extent, .. }) = state.as_mut() else {
            // It needs a turn, to fail in.
            extent.stages_in_world.add(Stage::Screen);
            extent.stages_elsewhere.add(Stage::Screen);
            return extent;
        };
        if let (Arguments::Parameters(values), Some((known, extent))) = (arguments, &latest_extent)
            && values == known
        {
            return *extent;
        }
        let head = self.head();
        for (number, timeline) in timelines.iter_mut().enumerate().filter(|(_, it)| it.ever_shows())
        {
            let bounds = timeline.bounds(painter, arguments, value);
            // Each playback of a tween brings its own effect, which may be in the world.
            let is_given_3d = !head.is_placed && timeline.instance().needs().camera;
            let space = if is_given_3d { Space::World } else { timeline.space };
            extent.add(space, bounds, head.pixels_per_unit as f32);
            extent.stages_in_world.add(self.stage_of(number, timeline, space, true));
            extent.stages_elsewhere.add(self.stage_of(number, timeline, space, false));
        }
        if let Arguments::Parameters(values) = arguments {
            *latest_extent = Some((*values, extent));
        }
        extent
    }

    /// `is_in_world` is about the playback's place.
    fn stage_of(
        &self,
        number: usize,
        timeline: &Timeline,
        space: Space,
        is_in_world: bool,
    ) -> Stage {
        let is_3d = space == Space::World || (space == Space::Flat && is_in_world);
        match self.0.first_on_top {
            Some(first) if number >= first || !is_3d => Stage::Top,
            _ if !is_3d => Stage::Screen,
            _ if timeline.is_drawn_first => Stage::Opaque,
            _ => Stage::World,
        }
    }

    /// Draws those layers of a playback that are in the stage of `turn`.
    pub(crate) fn draw(
        &self,
        painter: &mut Painter<'_>,
        playback: &Playback,
        turn: &Turn,
    ) -> Result<()> {
        let Script { head, layers, .. } = &*self.0.script;
        let Some(time) = playback.time_at(painter.time(), head) else { return Ok(()) };
        let Turn { id, stage, sight, modes } = *turn;
        let is_in_world = playback.place.position().is_some();
        let mut state = self.state();
        let State { timelines, value, names, .. } = state.as_mut().ok_or(UNLOADED)?;
        let age = (painter.time() - playback.start).max(0.0);
        let mut view = None;
        names.in_clip(painter, |painter| {
            for (number, (timeline, layer)) in timelines.iter_mut().zip(layers).enumerate() {
                // A tween has one layer, and so one turn.
                let is_due = !head.is_placed
                    || self.stage_of(number, timeline, timeline.space, is_in_world) == stage;
                let (strength, opacity) = match timeline.space {
                    Space::Screen if timeline.has_hazard() => {
                        (sight.strength, (sight.strength / LAST_OF_RANGE).min(1.0))
                    }
                    Space::Screen => (1.0, sight.strength),
                    Space::Flat | Space::World => (sight.nearness, 1.0),
                };
                if !is_due || opacity == 0.0 || !timeline.shows_at(time, head.duration) {
                    continue;
                }
                if head.is_placed && view.is_none() {
                    let pixels_per_unit = head.pixels_per_unit as f32;
                    view = Some(PlacedView::new(painter, playback.place, age, pixels_per_unit)?);
                }
                let (arguments, is_flash_refused) =
                    (&playback.arguments, playback.flashes.is_refused);
                let moment = &Moment { time, arguments, modes, is_flash_refused, strength };
                let view = view.as_ref();
                let draw = LayerDraw { layer, head, moment, view, playback: id, number, opacity };
                painter.named(names.layer(number), |it| timeline.draw(it, &draw, value))?;
            }
            Ok(())
        })
    }

    /// Shows `take` the values of a scene's layer at `time`, if they are a `V`.
    #[cfg(feature = "scene")]
    pub(crate) fn with_layer_at<V: crate::effect::Values>(
        &self,
        number: usize,
        time: f64,
        take: impl FnOnce(&V),
    ) -> Result<()> {
        let mut state = self.state();
        let State { timelines, value, .. } = state.as_mut().ok_or(UNLOADED)?;
        let timeline = &mut timelines[number];
        timeline.animate(&Moment::as_authored(time, &self.default_arguments()), value)?;
        if let Some(values) = timeline.instance().values_as() {
            take(values);
        }
        Ok(())
    }

    /// Draws one layer in the host's own view, as a scene does, so that it has a name of its own.
    #[cfg(feature = "scene")]
    pub(crate) fn draw_layer(
        &self,
        painter: &mut Painter<'_>,
        number: usize,
        time: f64,
    ) -> Result<()> {
        let Script { head, layers, .. } = &*self.0.script;
        let arguments = self.default_arguments();
        let moment = &Moment::as_authored(time, &arguments);
        let mut state = self.state();
        let State { timelines, value, .. } = state.as_mut().ok_or(UNLOADED)?;
        let layer = &layers[number];
        // Only borrowing a canvas needs the playback, and a scene's layers have their own.
        let draw = LayerDraw { layer, head, moment, view: None, playback: 0, number, opacity: 1.0 };
        timelines[number].draw(painter, &draw, value)
    }

    fn state(&self) -> MutexGuard<'_, Option<State>> {
        self.0.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

const UNLOADED: Error = Error::InvalidHandle { parameter: "clip" };

impl fmt::Debug for Clip {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Clip").field("duration", &self.duration()).finish_non_exhaustive()
    }
}
