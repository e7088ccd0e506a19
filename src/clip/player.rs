//! Effects that are fired and forgotten.

use std::sync::{Mutex, MutexGuard, PoisonError};

use super::{
    Clip, Place, Tween,
    played::{Comfort, Played, PlayedClip, Progress},
    playlist::Playlist,
    script::Ending,
};
use crate::{
    builtin::{Cloak, Manga, Shockwave},
    draw::{Effect, Painter},
    error::{Error, Result, check_range},
    handle::{PlaybackId, TextureId},
};

/// A playback that could not be drawn, from [`Player::failures`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct PlaybackFailure {
    /// Which one.
    pub playback: PlaybackId,
    /// Why.
    pub error: Error,
}

/// Plays [`Clip`]s and single effects by the host's clock. It is an [`Effect`]: draw it once in
/// every frame.
///
/// Playbacks are drawn in the order they were fired, but manga hits and clips that are `on_top` last.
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
    state: Mutex<State>,
    flash_limit: u32,
    comfort: Comfort,
}

/// What drawing changes, though it only borrows the player.
#[derive(Clone, Debug)]
struct State {
    playlist: Playlist,
    failures: Vec<PlaybackFailure>,
}

impl Clone for Player {
    fn clone(&self) -> Self {
        Self { state: Mutex::new(self.state().clone()), ..*self }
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
        let state = State { playlist: Playlist::new(), failures: Vec::new() };
        Self { state: Mutex::new(state), flash_limit: 3, comfort: Comfort::default() }
    }

    /// Fires a clip at `now`, with its parameters at their defaults. One that loops or holds plays
    /// until it is [cancelled](Self::cancel).
    pub fn fire_clip(&mut self, now: f64, clip: &Clip, place: Place) -> Result<PlaybackId> {
        clip.check_loaded().and(place.check())?;
        let tween = Tween::new(clip.duration()).hold(clip.head().ending != Ending::Stop);
        let played = Played::Clip(PlayedClip::new(clip, place));
        self.fire(now, tween, played).map(Option::unwrap_or_default)
    }

    /// Moves a playing clip. Returns whether there is such a playback.
    pub fn move_clip(&mut self, playback: PlaybackId, place: Place) -> Result<bool> {
        place.check()?;
        Ok(self.played_clip(playback).map(|played| played.place = place).is_some())
    }

    /// Sets one of the [parameters](Clip::parameters) of a playing clip, with a value as
    /// [`Parameters`](crate::Parameters) takes it. Returns whether there is such a playback.
    pub fn set_parameter(
        &mut self,
        playback: PlaybackId,
        name: &str,
        value: &[f64],
    ) -> Result<bool> {
        let Some(played) = self.played_clip(playback) else { return Ok(false) };
        let inputs = played.clip.inputs();
        let index = inputs.find(name)?;
        inputs.parameters[index].accepts.check(name, value)?;
        inputs.store(&mut played.arguments, index, value);
        Ok(true)
    }

    /// The same for a parameter that is a texture.
    pub fn set_texture(
        &mut self,
        playback: PlaybackId,
        name: &str,
        texture: TextureId,
    ) -> Result<bool> {
        let Some(played) = self.played_clip(playback) else { return Ok(false) };
        let inputs = played.clip.inputs();
        let index = inputs.find(name)?;
        inputs.parameters[index].accepts.check_texture(name)?;
        inputs.store_texture(&mut played.arguments, index, Some(texture));
        Ok(true)
    }

    /// Fires a shockwave at `now`. It grows from its centre to `shockwave`, while its strength falls to 0.
    pub fn fire_shockwave(
        &mut self,
        now: f64,
        shockwave: Shockwave,
        tween: Tween,
    ) -> Result<PlaybackId> {
        shockwave.check()?;
        self.fire(now, tween, Played::Shockwave(shockwave)).map(Option::unwrap_or_default)
    }

    /// Fires a hit at `now`, whose impact falls from that of `manga` to 0. Past the
    /// [flash limit](Self::set_flash_limit) it is dropped, and there is no handle.
    pub fn fire_manga(
        &mut self,
        now: f64,
        manga: Manga,
        tween: Tween,
    ) -> Result<Option<PlaybackId>> {
        manga.check()?;
        self.fire(now, tween, Played::Manga(manga))
    }

    /// Starts to fade `cloak` at `now`, from its own progress to `progress`.
    pub fn fade_cloak(
        &mut self,
        now: f64,
        cloak: Cloak,
        progress: f32,
        tween: Tween,
    ) -> Result<PlaybackId> {
        cloak.check()?;
        check_range("progress", progress, 0.0, 1.0)?;
        let fade = Played::Cloak { cloak, from: cloak.progress, to: progress };
        self.fire(now, tween, fade).map(Option::unwrap_or_default)
    }

    /// Replaces all but the progress of a fading cloak, so that it can follow its wearer. Returns
    /// whether there is such a fade.
    pub fn update_cloak(&mut self, playback: PlaybackId, cloak: Cloak) -> Result<bool> {
        cloak.check()?;
        let found = self.state_mut().playlist.get_mut(playback);
        let Some(Played::Cloak { cloak: old, .. }) = found.map(|it| &mut it.played) else {
            return Ok(false);
        };
        *old = cloak;
        Ok(true)
    }

    /// Whether a playback is drawn at `now`.
    pub fn is_playing(&self, playback: PlaybackId, now: f64) -> bool {
        self.state().playlist.get(playback).is_some_and(|it| it.share(now).is_some())
    }

    /// The playbacks that were left out when the player was last drawn, because a texture was
    /// removed, for instance, or the view had no camera. Each is tried again in every frame until
    /// it ends or is cancelled.
    pub fn failures(&mut self) -> &[PlaybackFailure] {
        &self.state_mut().failures
    }

    /// Stops a playback, unless it has ended.
    pub fn cancel(&mut self, playback: PlaybackId) {
        self.state_mut().playlist.cancel(playback);
    }

    /// Stops all playbacks.
    pub fn cancel_all(&mut self) {
        self.state_mut().playlist.cancel_all();
    }

    /// The most manga hits and flashes of clips that show in any one second, in whatever order
    /// they are fired; 0 drops them all. A clip plays on without a flash that is dropped. Default: 3.
    pub fn set_flash_limit(&mut self, hits_per_second: u32) {
        self.flash_limit = hits_per_second;
    }

    /// With this on, a manga hit has no white flash and does not cut in: it swells to a third of
    /// its impact, and fades. That holds in clips too, whose `flashes` stay at 0. Default: off.
    pub fn set_no_flash(&mut self, no_flash: bool) {
        self.comfort.no_flash = no_flash;
    }

    /// With this on, a manga hit neither shakes nor zooms, and a clip's `shakes` stay at 0.
    /// Default: off.
    pub fn set_no_shake(&mut self, no_shake: bool) {
        self.comfort.no_shake = no_shake;
    }

    /// Only what flashes can be dropped, and so have no handle.
    fn fire(&mut self, now: f64, tween: Tween, played: Played) -> Result<Option<PlaybackId>> {
        let flash_limit = self.flash_limit;
        self.state_mut().playlist.fire(now, tween, played, flash_limit)
    }

    fn played_clip(&mut self, playback: PlaybackId) -> Option<&mut PlayedClip> {
        match &mut self.state_mut().playlist.get_mut(playback)?.played {
            Played::Clip(played) => Some(played),
            _ => None,
        }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn state_mut(&mut self) -> &mut State {
        self.state.get_mut().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Effect for Player {
    fn draw(&self, painter: &mut Painter<'_>) -> Result<()> {
        let State { playlist, failures } = &mut *self.state();
        playlist.advance(painter.time(), self.flash_limit);
        failures.clear();
        let beneath = playlist.iter().filter(|(_, playback)| !playback.played.is_on_top());
        let on_top = playlist.iter().filter(|(_, playback)| playback.played.is_on_top());
        for (id, playback) in beneath.chain(on_top) {
            let Some(share) = playback.share(painter.time()) else { continue };
            let age = playback.age(painter.time());
            let progress = Progress { id, age, share, easing: playback.tween.easing };
            let drawn = painter
                .all_or_nothing(|painter| playback.played.draw(painter, progress, self.comfort));
            if let Err(error) = drawn {
                failures.push(PlaybackFailure { playback: id, error });
            }
        }
        Ok(())
    }
}
