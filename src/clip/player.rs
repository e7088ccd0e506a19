//! Effects that are fired and forgotten.

use std::hash::{BuildHasher, RandomState};

use crate::{
    builtin::{Cloak, Manga, Shockwave},
    draw::{Effect, Painter},
    easing::Easing,
    error::{Result, check_count, check_range, check_time},
    handle::PlaybackId,
    limits::{MAX_DRAWS, MAX_TIME},
};

/// How long a playback takes, and how it moves.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Tween {
    duration: f64,
    easing: Easing,
    hold: bool,
}

impl Tween {
    /// One that takes `duration` seconds.
    pub const fn new(duration: f64) -> Self {
        Self { duration, easing: Easing::Linear, hold: false }
    }

    /// Default: [`Easing::Linear`].
    pub const fn easing(self, easing: Easing) -> Self {
        Self { easing, ..self }
    }

    /// Whether it stays at its end until it is cancelled, as a cloak may. Default: false.
    pub const fn hold(self, hold: bool) -> Self {
        Self { hold, ..self }
    }
}

#[derive(Clone, Copy, Debug)]
enum Clip {
    Shockwave(Shockwave),
    Manga(Manga),
    Cloak { cloak: Cloak, from: f32, to: f32 },
}

#[derive(Clone, Copy, Debug)]
struct Playback {
    id: PlaybackId,
    start: f64,
    tween: Tween,
    clip: Clip,
}

impl Playback {
    /// The share of its time that has passed, while it plays.
    fn share(&self, time: f64) -> Option<f64> {
        match time - self.start {
            ..0.0 => None,
            age if age < self.tween.duration => Some(age / self.tween.duration),
            _ => self.tween.hold.then_some(1.0),
        }
    }
}

/// Plays effects by the host's clock. It is an [`Effect`]: draw it once in every frame.
///
/// Manga hits are drawn last, over the other playbacks, which are drawn in the order they were fired.
/// Its limit on flashes makes harm less likely; it is no certification of any kind.
///
/// ```
/// use ashfx::{Easing, Manga, Player, Shockwave, Tween, glam::vec2};
///
/// # let now = 0.0;
/// let mut player = Player::new();
/// let wave = Shockwave::new(vec2(400.0, 300.0), 600.0).strength(0.8);
/// player.fire_shockwave(now, wave, Tween::new(0.6).easing(Easing::Out))?;
/// player.fire_manga(now, Manga::new(1.0), Tween::new(0.25))?;
/// # fn each_frame(frame: &mut ashfx::Frame, player: &Player) -> ashfx::Result<()> {
/// frame.draw(player)?;
/// # Ok(()) }
/// # Ok::<(), ashfx::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Player {
    playbacks: Vec<Playback>,
    /// When the manga hits of the last second began.
    flashes: Vec<f64>,
    flash_limit: u32,
    no_flash: bool,
    no_shake: bool,
    next_id: u64,
}

impl Default for Player {
    fn default() -> Self {
        Self::new()
    }
}

impl Player {
    /// A player with nothing playing, which allows three manga hits a second.
    pub fn new() -> Self {
        Self {
            playbacks: Vec::with_capacity(32),
            flashes: Vec::with_capacity(4),
            flash_limit: 3,
            no_flash: false,
            no_shake: false,
            // A random start tells players' handles apart, and is too low to wrap to 0.
            next_id: RandomState::new().hash_one(0) >> 1,
        }
    }

    /// Fires a wave at `now`. It grows from its centre to `wave`, while its strength falls to 0.
    pub fn fire_shockwave(
        &mut self,
        now: f64,
        wave: Shockwave,
        tween: Tween,
    ) -> Result<PlaybackId> {
        wave.check()?;
        self.make_room(now, tween)?;
        Ok(self.add(now, tween, Clip::Shockwave(wave)))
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
        self.make_room(now, tween)?;
        self.flashes.retain(|start| (now - start).abs() <= 1.0);
        if self.flashes.len() >= self.flash_limit as usize {
            return Ok(None);
        }
        self.flashes.push(now);
        Ok(Some(self.add(now, tween, Clip::Manga(manga))))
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
        self.make_room(now, tween)?;
        Ok(self.add(now, tween, Clip::Cloak { cloak, from: cloak.progress, to: progress }))
    }

    /// Replaces all but the progress of a fading cloak, so that it can follow its wearer. Returns
    /// whether there is such a fade.
    pub fn update_cloak(&mut self, playback: PlaybackId, cloak: Cloak) -> Result<bool> {
        cloak.check()?;
        let found = self.playbacks.iter_mut().find(|it| it.id == playback);
        let Some(Clip::Cloak { cloak: old, .. }) = found.map(|it| &mut it.clip) else {
            return Ok(false);
        };
        *old = cloak;
        Ok(true)
    }

    /// Whether a playback is drawn at `now`.
    pub fn is_playing(&self, playback: PlaybackId, now: f64) -> bool {
        self.playbacks.iter().any(|it| it.id == playback && it.share(now).is_some())
    }

    /// Stops a playback, unless it has ended.
    pub fn cancel(&mut self, playback: PlaybackId) {
        self.playbacks.retain(|it| it.id != playback);
    }

    /// Stops all playbacks.
    pub fn cancel_all(&mut self) {
        self.playbacks.clear();
    }

    /// The most manga hits that start in any one second; 0 drops them all. Default: 3.
    pub fn set_flash_limit(&mut self, hits_per_second: u32) {
        self.flash_limit = hits_per_second;
    }

    /// With this on, a manga hit has no white flash and does not cut in: it swells to a third of
    /// its impact, and fades. Default: off.
    pub fn set_no_flash(&mut self, no_flash: bool) {
        self.no_flash = no_flash;
    }

    /// With this on, a manga hit neither shakes nor zooms. Default: off.
    pub fn set_no_shake(&mut self, no_shake: bool) {
        self.no_shake = no_shake;
    }

    /// Forgets what has ended, and what the clock has gone back past.
    fn make_room(&mut self, now: f64, tween: Tween) -> Result<()> {
        check_time("now", now)?;
        check_range("duration", tween.duration, 0.0, MAX_TIME)?;
        self.playbacks.retain(|it| it.share(now).is_some());
        check_count("playbacks", self.playbacks.len() + 1, MAX_DRAWS)
    }

    fn add(&mut self, start: f64, tween: Tween, clip: Clip) -> PlaybackId {
        self.next_id += 1;
        self.playbacks.push_mut(Playback { id: PlaybackId(self.next_id), start, tween, clip }).id
    }

    fn manga_at(&self, mut manga: Manga, share: f32, eased: f32) -> Manga {
        if self.no_flash {
            manga.flash_strength = 0.0;
            manga.impact *= 4.0 * share * (1.0 - share) / 3.0;
        } else {
            manga.impact *= 1.0 - eased;
        }
        if self.no_shake { manga.shake_strength(0.0).zoom_strength(0.0) } else { manga }
    }
}

impl Effect for Player {
    fn draw(&self, painter: &mut Painter<'_>) -> Result<()> {
        let is_manga = |it: &&Playback| matches!(it.clip, Clip::Manga(_));
        let beneath = self.playbacks.iter().filter(|it| !is_manga(it));
        for playback in beneath.chain(self.playbacks.iter().filter(is_manga)) {
            let Some(share) = playback.share(painter.time()) else { continue };
            let (share, eased) = (share as f32, playback.tween.easing.apply(share) as f32);
            match playback.clip {
                Clip::Shockwave(wave) => {
                    let grown = match wave.mask {
                        Some(_) => wave.size(wave.size * eased),
                        None => wave.radius(wave.radius * eased),
                    };
                    grown.strength(wave.strength * (1.0 - share)).draw(painter)?;
                }
                Clip::Manga(manga) => self.manga_at(manga, share, eased).draw(painter)?,
                Clip::Cloak { cloak, from, to } => {
                    let progress = (from + (to - from) * eased).clamp(0.0, 1.0);
                    Cloak { progress, threshold: None, ..cloak }.draw(painter)?;
                }
            }
        }
        Ok(())
    }
}
