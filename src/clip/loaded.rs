//! A clip that is ready to play.

use std::{
    fmt,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use super::{
    Place,
    arguments::{Arguments, Inputs},
    flashes::Levels,
    layer::Layer,
    place::Stage,
    played::Comfort,
    script::{Head, Script},
    timeline::{Footing, Timeline},
};
use crate::{
    draw::Painter,
    effect::Parameter,
    error::{Error, Result, check_count},
    handle::TextureId,
    limits::MAX_CLIP_EFFECTS,
    renderer::Renderer,
};

/// Effects on a timeline, about an origin of their own, for a [`Player`](crate::Player) to fire.
///
/// It belongs to the renderer that it was loaded with. Its clones are the same clip, and cost
/// nothing. `docs/clips.md` has the format.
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
    head: Head,
    inputs: Inputs,
    is_on_top: bool,
    needs_camera: bool,
    has_flashes: bool,
    /// `None` once it is unloaded.
    body: Mutex<Option<Body>>,
}

/// Takes out of a renderer what was registered for a clip.
type Release = Box<dyn FnOnce(&mut Renderer) + Send>;

struct Body {
    timelines: Vec<Timeline>,
    /// Only for its memory.
    value: Vec<f64>,
    release: Option<Release>,
}

/// One playback, as it is to be drawn.
#[derive(Clone, Copy)]
pub(crate) struct Moment<'a> {
    /// Tells it from every other, in this frame and the next.
    pub playback: u64,
    /// The seconds since it was fired.
    pub age: f64,
    pub place: Place,
    pub arguments: &'a Arguments,
    pub(super) comfort: Comfort,
    /// Whether the flash limit refused its latest flash.
    pub(super) is_dark: bool,
}

impl<'a> Moment<'a> {
    /// One that is drawn as it was authored.
    pub fn new(playback: u64, age: f64, place: Place, arguments: &'a Arguments) -> Self {
        Self { playback, age, place, arguments, comfort: Comfort::default(), is_dark: false }
    }
}

impl Clip {
    /// There is a layer for each effect of `script`. An error comes with the number of its effect.
    pub(crate) fn assemble(
        script: &Script,
        layers: Vec<Layer>,
        textures: &[TextureId],
    ) -> Result<Self, (Option<usize>, Error)> {
        let head = script.head;
        check_count("effects", layers.len(), MAX_CLIP_EFFECTS)
            .and(Head::check_duration(head.duration))
            .and(Head::check_pixels_per_unit(head.pixels_per_unit))
            .map_err(|error| (None, error))?;
        let mut inputs = Inputs::default();
        let mut timelines = Vec::new();
        for (number, (layer, effect)) in layers.into_iter().zip(&script.effects).enumerate() {
            let timeline = Timeline::new(layer, effect, script, &mut inputs, textures);
            timelines.push(timeline.map_err(|error| (Some(number), error))?);
        }
        inputs.sort_as(&script.inputs);
        let shown = || timelines.iter().filter(|timeline| timeline.ever_shows());
        Ok(Self(Arc::new(Shared {
            head,
            inputs,
            is_on_top: head.is_on_top.unwrap_or(shown().any(|it| it.is_manga)),
            needs_camera: shown().any(|it| it.footing == Footing::World),
            has_flashes: shown().flat_map(|it| &it.tracks).any(|it| it.counts_as_flash()),
            body: Mutex::new(Some(Body { timelines, value: Vec::new(), release: None })),
        })))
    }

    /// Has `unload` call `release`.
    pub(crate) fn on_unload(&self, release: impl FnOnce(&mut Renderer) + Send + 'static) {
        if let Some(body) = &mut *self.body() {
            body.release = Some(Box::new(release));
        }
    }

    /// Removes all that it registered. It can no longer be fired, and a playback of it that has not
    /// ended is one of its player's [failures](crate::Player::failures).
    pub fn unload(self, renderer: &mut Renderer) {
        let release = self.body().take().and_then(|body| body.release);
        release.into_iter().for_each(|release| release(renderer));
    }

    /// The seconds until it ends, loops or holds.
    pub fn duration(&self) -> f64 {
        self.0.head.duration
    }

    /// The parameters that it exposes, for [`Player::set_parameter`](crate::Player::set_parameter).
    pub fn parameters(&self) -> &[Parameter] {
        &self.0.inputs.parameters
    }

    /// Whether it has 3D effects, so that its view needs a camera wherever it is fired.
    pub fn needs_camera(&self) -> bool {
        self.0.needs_camera
    }

    pub(crate) fn head(&self) -> &Head {
        &self.0.head
    }

    pub(crate) fn inputs(&self) -> &Inputs {
        &self.0.inputs
    }

    pub(super) fn is_on_top(&self) -> bool {
        self.0.is_on_top
    }

    pub(super) fn check_loaded(&self) -> Result<()> {
        self.body().as_ref().map(drop).ok_or(UNLOADED)
    }

    /// How bright its flashes are, as they were authored. `None` if it has none.
    pub(super) fn flash_levels(&self, age: f64, arguments: &Arguments) -> Option<Levels> {
        let head = self.head();
        let time = head.time_at(age).filter(|_| self.0.has_flashes)?;
        let mut body = self.body();
        let Body { timelines, value, .. } = body.as_mut()?;
        let tracks = timelines.iter().flat_map(|it| it.tracks.iter().map(move |track| (it, track)));
        let mut levels = Levels::default();
        for (number, (timeline, track)) in tracks.filter(|it| it.1.counts_as_flash()).enumerate() {
            if timeline.shows_at(time, head.duration) {
                track.evaluate(time, arguments, value);
                levels.add(number, value.iter().map(|it| it.abs() as f32).sum());
            }
        }
        Some(levels)
    }

    pub(crate) fn draw(&self, painter: &mut Painter<'_>, moment: &Moment<'_>) -> Result<()> {
        let head = self.head();
        let Some(time) = head.time_at(moment.age) else { return Ok(()) };
        let mut body = self.body();
        let Body { timelines, value, .. } = body.as_mut().ok_or(UNLOADED)?;
        let times = [moment.age, time];
        let stage = Stage::new(painter, moment.place, times, head.pixels_per_unit as f32)?;
        for (number, timeline) in timelines.iter_mut().enumerate() {
            if timeline.shows_at(time, head.duration) {
                timeline.draw(painter, (head, number), moment, &stage, value)?;
            }
        }
        Ok(())
    }

    fn body(&self) -> MutexGuard<'_, Option<Body>> {
        self.0.body.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

const UNLOADED: Error = Error::InvalidHandle { parameter: "clip" };

impl fmt::Debug for Clip {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Clip").field("duration", &self.duration()).finish_non_exhaustive()
    }
}
