//! Which playbacks there are, in which order, and when each is forgotten.
//!
//! Only the clock that is drawn ends a playback. The stamps on those that are fired can be early,
//! late or out of order, so they say nothing about the others.

use super::{Tween, flashes::Flashes, played::Played};
use crate::{
    error::{Result, check_count, check_range, check_time},
    handle::{Key, PlaybackId, Pool},
    limits::{MAX_DRAWS, MAX_TIME},
};

/// Room for this many playbacks is made at once.
const USUAL_COUNT: usize = 32;

/// A clock that goes back to more than these seconds before a playback has restarted. Less is
/// jitter, or a networked game's rollback.
const RESTART: f64 = 1.0;

/// What the drawn frames have seen of a playback.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Stage {
    Waiting,
    Shown,
    Over,
}

#[derive(Clone, Debug)]
pub(super) struct Playback {
    pub played: Played,
    pub tween: Tween,
    start: f64,
    stage: Stage,
    /// When its flash is expected, until it has shown.
    flash: Option<f64>,
}

impl Playback {
    /// The share of its time that has passed, while it plays.
    pub fn share(&self, time: f64) -> Option<f64> {
        self.tween.share(time - self.start)
    }

    /// The seconds since it was fired.
    pub fn age(&self, time: f64) -> f64 {
        time - self.start
    }

    fn stage_at(&self, clock: f64) -> Stage {
        match self.stage {
            _ if self.share(clock).is_some() => Stage::Shown,
            _ if clock >= self.start => Stage::Over,
            Stage::Shown if clock < self.start - RESTART => Stage::Over,
            unchanged => unchanged,
        }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Playlist {
    playbacks: Pool<Playback>,
    /// In the order of firing. Cancelling leaves a dead key here, to be swept up with others.
    order: Vec<Key>,
    flashes: Flashes,
    /// The time of the latest frame that was drawn.
    clock: Option<f64>,
    /// What is over is kept until something is fired, so that an editor can scrub back over it.
    has_fired_since_draw: bool,
}

impl Playlist {
    pub fn new() -> Self {
        let mut playbacks = Pool::default();
        playbacks.values.reserve(USUAL_COUNT);
        Self {
            playbacks,
            order: Vec::with_capacity(2 * USUAL_COUNT),
            flashes: Flashes::new(),
            clock: None,
            has_fired_since_draw: false,
        }
    }

    /// Adds a playback, unless it flashes and `flash_limit` leaves no room for it.
    pub fn fire(
        &mut self,
        start: f64,
        tween: Tween,
        played: Played,
        flash_limit: u32,
    ) -> Result<Option<PlaybackId>> {
        check_time("now", start)?;
        check_range("duration", tween.duration, 0.0, MAX_TIME)?;
        self.has_fired_since_draw = true;
        check_count("playbacks", self.playbacks.values.len() + 1, MAX_DRAWS)?;
        // One that is already under way cuts in with the next frame, whatever its stamp.
        let shows_at = self.clock.filter(|clock| tween.share(clock - start).is_some());
        let flash = played.flashes().then_some(shows_at.unwrap_or(start));
        if let Some(time) = flash {
            if !self.flashes.has_room(time, flash_limit) {
                return Ok(None);
            }
            self.flashes.add(time);
        }
        let playback = Playback { played, tween, start, stage: Stage::Waiting, flash };
        let key = self.playbacks.values.insert(playback);
        self.order.push(key);
        Ok(Some(PlaybackId(self.playbacks.bits(key))))
    }

    pub fn get(&self, id: PlaybackId) -> Option<&Playback> {
        self.key(id).map(|key| &self.playbacks[key])
    }

    pub fn get_mut(&mut self, id: PlaybackId) -> Option<&mut Playback> {
        self.key(id).map(|key| &mut self.playbacks[key])
    }

    /// In the order of firing.
    pub fn iter(&self) -> impl Iterator<Item = (PlaybackId, &Playback)> {
        self.order.iter().filter_map(|&key| {
            Some((PlaybackId(self.playbacks.bits(key)), self.playbacks.values.get(key)?))
        })
    }

    pub fn cancel(&mut self, id: PlaybackId) {
        let Some(key) = self.key(id) else { return };
        self.remove(key);
        // Half of the keys go in each sweep, so a cancel pays for a constant share of it.
        if self.order.len() > 2 * self.playbacks.values.len() {
            self.order.retain(|&key| self.playbacks.values.contains_key(key));
        }
    }

    pub fn cancel_all(&mut self) {
        while let Some(key) = self.order.pop() {
            self.remove(key);
        }
    }

    /// Takes note that a frame is drawn at `clock`, and forgets what earlier frames saw end.
    pub fn advance(&mut self, clock: f64, flash_limit: u32) {
        let may_forget = std::mem::take(&mut self.has_fired_since_draw);
        self.order.retain(|&key| {
            let Some(playback) = self.playbacks.values.get_mut(key) else { return false };
            let was_over = playback.stage == Stage::Over;
            playback.stage = playback.stage_at(clock);
            if playback.stage == Stage::Shown
                && let Some(expected) = playback.flash.take()
            {
                self.flashes.remove(expected);
                self.flashes.add(clock);
            }
            let is_forgotten = may_forget && was_over && playback.stage == Stage::Over;
            if is_forgotten {
                self.playbacks.values.remove(key);
            }
            !is_forgotten
        });
        // Only now, as the hits that were given room when they were fired come first.
        for &key in &self.order {
            let playback = &mut self.playbacks[key];
            let age = playback.age(clock);
            if let Played::Clip(clip) = &mut playback.played {
                clip.follow_flashes([age, clock], &mut self.flashes, flash_limit);
            }
        }
        self.flashes.advance(clock);
        self.clock = Some(clock);
    }

    fn key(&self, id: PlaybackId) -> Option<Key> {
        self.playbacks.key(id.0, "playback").ok()
    }

    /// A flash that the drawn clock has not come to gives its place back.
    fn remove(&mut self, key: Key) {
        if let Some(Playback { flash: Some(time), .. }) = self.playbacks.values.remove(key)
            && self.clock.is_some_and(|clock| clock <= time)
        {
            self.flashes.remove(time);
        }
    }
}
