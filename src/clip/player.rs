//! Effects that are fired and forgotten.

use std::sync::{Mutex, MutexGuard, PoisonError};

use super::{
    arguments::{Arguments, Inputs, ParameterValues},
    given_effect::GivenEffect,
    loaded::Clip,
    part::{Part, Visibility},
    place::Place,
    playback::Playback,
    playing::{PlaybackFailure, Playing, Rules},
    playlist::Playlist,
    tween::{Tween, TweenRecipe, TweenShape},
};
use crate::{
    draw::{Effect, Painter},
    effect::Definition,
    error::{Result, check_range},
    handle::{Key, PlaybackId, TextureId},
    limits::MAX_TIME,
    renderer::Frame,
};

/// Plays [`Clip`]s and single effects by the host's clock. It is an [`Effect`]: draw it once in
/// every frame, or draw each of its [parts](Self::part).
///
/// What is in the 3D world is drawn first, from far to near, and is culled where it is out of view.
/// The rest follows in the order it was fired, but hits and clips that are `on_top` last.
/// Firing never removes a playback: one is forgotten only after a frame was drawn past its end, or
/// more than a second before the start of one that had shown. Firing, updating and cancelling take
/// constant time on average.
///
/// Its limit on flashes makes harm less likely; it is no certification of any kind.
///
/// ```
/// use ashfx::{Easing, Manga, Player, Shockwave, Tween, glam::vec2};
///
/// # let now = 0.0;
/// let mut player = Player::new();
/// let shockwave = Shockwave::new(vec2(400.0, 300.0), 600.0).strength(0.8);
/// player.fire_shockwave(now, shockwave, Tween::new(0.6).easing(Easing::Out))?;
/// player.fire_manga(now, Manga::new(1.0), Tween::new(0.25))?;
/// # fn each_frame(frame: &mut ashfx::Frame, player: &Player) -> ashfx::Result<()> {
/// frame.draw(player)?;
/// # Ok(()) }
/// # Ok::<(), ashfx::Error>(())
/// ```
#[derive(Debug)]
pub struct Player {
    /// Drawing changes it, though it only borrows the player.
    state: Mutex<Playing>,
    rules: Rules,
    tween_clips: Vec<TweenClip>,
}

/// The clip that all tweens of one recipe and shape play. The first of them builds it.
#[derive(Clone, Debug)]
struct TweenClip {
    recipe: &'static TweenRecipe,
    shape: TweenShape,
    /// In the playlist's clips, where it stays.
    key: Key,
}

impl Clone for Player {
    fn clone(&self) -> Self {
        let state = Mutex::new(self.state().clone());
        Self { state, tween_clips: self.tween_clips.clone(), ..*self }
    }
}

impl Default for Player {
    fn default() -> Self {
        Self::new()
    }
}

impl Player {
    /// A player with nothing playing, which allows three flashes a second.
    pub fn new() -> Self {
        Self { state: Mutex::new(Playing::new()), rules: Rules::DEFAULT, tween_clips: Vec::new() }
    }

    /// Fires a clip at `now`, with its parameters at their defaults. One that loops or holds plays
    /// until it is [stopped](Self::stop) or [cancelled](Self::cancel).
    pub fn fire_clip(&mut self, now: f64, clip: &Clip, place: Place) -> Result<PlaybackId> {
        clip.check_loaded().and(place.check())?;
        let flash_limit = self.rules.flash_limit;
        let playlist = &mut self.state_mut().playlist;
        let key = playlist.clips.hold(clip);
        let mut playback = Playback::new(now, place, clip.default_arguments());
        playback.lingering = clip.lingering();
        let fired = playlist.fire(key, playback, flash_limit);
        playlist.clips.release(key);
        fired.map(Option::unwrap_or_default)
    }

    /// Sets one of the [parameters](Clip::parameters) of a playing clip, with a value as
    /// [`Parameters`](crate::Parameters) takes it. Returns whether there is such a playback.
    pub fn set_parameter(
        &mut self,
        playback: PlaybackId,
        name: &str,
        value: &[f64],
    ) -> Result<bool> {
        let Some((inputs, values)) = self.parameter_values(playback) else { return Ok(false) };
        let index = inputs.find(name)?;
        inputs.parameters[index].accepts.check(name, value)?;
        inputs.store(values, index, value);
        Ok(true)
    }

    /// Sets a texture parameter of a playing clip. Returns whether there is such a playback.
    pub fn set_texture(
        &mut self,
        playback: PlaybackId,
        name: &str,
        texture: TextureId,
    ) -> Result<bool> {
        let Some((inputs, values)) = self.parameter_values(playback) else { return Ok(false) };
        let index = inputs.find(name)?;
        inputs.parameters[index].accepts.check_texture(name)?;
        inputs.store_texture(values, index, Some(texture));
        Ok(true)
    }

    /// Whether a playback is drawn at `now`, even if only its last particles are left.
    pub fn is_playing(&self, playback: PlaybackId, now: f64) -> bool {
        let playlist = &self.state().playlist;
        let now = playlist.own_clock.at(now);
        let found = playlist.get(playback);
        found.is_some_and(|(clip, playback)| playback.shows_at(playback.clock.at(now), clip.head()))
    }

    /// The playbacks that were left out of the latest frame that drew the player, because a texture was
    /// removed, for instance, or the view had no camera. Each is tried again in every frame until
    /// it ends or is cancelled.
    pub fn failures(&mut self) -> &[PlaybackFailure] {
        &self.state_mut().failures
    }

    /// A part of what it plays, to draw between the host's own passes. Draw each layer once in a
    /// frame: [`Part::World`] and [`Part::Screen`], for instance.
    pub fn part(&self, part: Part) -> impl Effect + '_ {
        PlayerPart { player: self, part }
    }

    /// A playback's distance and bounds for the camera of `frame`. `None` if it is not playing, has
    /// nothing in the 3D world, or the view has no camera.
    pub fn visibility(&self, frame: &mut Frame<'_>, playback: PlaybackId) -> Option<Visibility> {
        self.state().visibility(&frame.painter(), playback)
    }

    /// Replaces the contents of `list` with the world's playbacks that are in view, from far to near.
    pub fn visible_playbacks(&self, frame: &mut Frame<'_>, list: &mut Vec<Visibility>) {
        self.state().list_in_view(&frame.painter(), list);
    }

    /// Removes a playback at once, with its particles and ribbons.
    pub fn cancel(&mut self, playback: PlaybackId) {
        self.state_mut().playlist.cancel(playback);
    }

    /// Removes all playbacks at once.
    pub fn cancel_all(&mut self) {
        self.state_mut().playlist.cancel_all();
    }

    /// The most manga hits and flashes of clips that show in any one second, in whatever order
    /// they are fired; 0 drops them all. Those of the renderer's other players count too. A clip
    /// plays on without a flash that is dropped. Default: 3.
    pub fn set_flash_limit(&mut self, hits_per_second: u32) {
        self.rules.flash_limit = hits_per_second;
    }

    /// With this on, a manga hit has no white flash and does not cut in: it swells to a third of
    /// its impact, and fades. That holds in clips too, whose `flashes` stay at 0. Default: off.
    pub fn set_no_flash(&mut self, no_flash: bool) {
        self.rules.modes.no_flash = no_flash;
    }

    /// With this on, a manga hit neither shakes nor zooms, and a clip's `shakes` stay at 0.
    /// Default: off.
    pub fn set_no_shake(&mut self, no_shake: bool) {
        self.rules.modes.no_shake = no_shake;
    }

    /// `effect` has been checked, and is that of `recipe`. A tween that flashes may be dropped, and
    /// then has no handle.
    #[inline]
    pub(crate) fn fire_tween(
        &mut self,
        now: f64,
        recipe: &'static TweenRecipe,
        effect: &impl Definition,
        ends: [f32; 2],
        tween: Tween,
    ) -> Result<Option<PlaybackId>> {
        check_range("duration", tween.duration, 0.0, MAX_TIME)?;
        let is_wanted =
            |it: &&TweenClip| std::ptr::eq(it.recipe, recipe) && it.shape == tween.shape;
        let clip = match self.tween_clips.iter().find(is_wanted) {
            Some(known) => known.key,
            None => self.add_tween_clip(recipe, tween.shape)?,
        };
        let arguments = Arguments::Effect(GivenEffect::new(effect, ends));
        let mut playback = Playback::new(now, Place::default(), arguments);
        // Negative zero would turn time round.
        playback.stretch = tween.duration.abs();
        let flash_limit = self.rules.flash_limit;
        self.state_mut().playlist.fire(clip, playback, flash_limit)
    }

    /// Returns whether the playback is a tween of such an effect.
    #[inline]
    pub(crate) fn replace_tween_effect(
        &mut self,
        id: PlaybackId,
        effect: &impl Definition,
    ) -> bool {
        match self.state_mut().playlist.playback_mut(id).map(Playback::arguments_mut) {
            Some(Arguments::Effect(old)) => old.replace(effect),
            _ => false,
        }
    }

    #[cold]
    fn add_tween_clip(&mut self, recipe: &'static TweenRecipe, shape: TweenShape) -> Result<Key> {
        let key = self.state_mut().playlist.clips.hold(&recipe.clip(shape)?);
        self.tween_clips.push(TweenClip { recipe, shape, key });
        Ok(key)
    }

    fn parameter_values(&mut self, id: PlaybackId) -> Option<(&Inputs, &mut ParameterValues)> {
        let (clip, playback) = self.state_mut().playlist.get_mut(id)?;
        Some((clip.inputs(), playback.arguments_mut().parameters_mut()?))
    }

    pub(super) fn playlist_mut(&mut self) -> &mut Playlist {
        &mut self.state_mut().playlist
    }

    fn state(&self) -> MutexGuard<'_, Playing> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn state_mut(&mut self) -> &mut Playing {
        self.state.get_mut().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Effect for Player {
    fn draw(&self, painter: &mut Painter<'_>) -> Result<()> {
        self.part(Part::All).draw(painter)
    }
}

struct PlayerPart<'a> {
    player: &'a Player,
    part: Part,
}

impl Effect for PlayerPart<'_> {
    fn draw(&self, painter: &mut Painter<'_>) -> Result<()> {
        self.part.check()?;
        self.player.state().draw(painter, self.part, self.player.rules);
        Ok(())
    }
}
