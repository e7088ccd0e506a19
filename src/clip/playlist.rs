//! Which playbacks there are, in which order, and when each is forgotten.
//!
//! Only the clock that is drawn ends a playback. The stamps on those that are fired can be early,
//! late or out of order, so they say nothing about the others.

use super::{
    clip_table::ClipTable,
    clock::{Clock, RESTART},
    flashes::Flashes,
    loaded::Clip,
    path::{Path, RecordedPath},
    place::Place,
    playback::{Playback, default_seed},
};
use crate::{
    error::{Result, check_count, check_time},
    handle::{Key, PlaybackId, Pool},
    limits::MAX_DRAWS,
    resources::ShownFlashes,
};

/// Room for this many playbacks, and their clips, is made at once.
pub(super) const USUAL_COUNT: usize = 32;

/// What the drawn frames have seen of a playback.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Seen {
    Waiting,
    Shown,
    Over,
}

#[derive(Clone, Debug)]
struct Entry {
    playback: Playback,
    /// In the playlist's `clips`.
    clip: Key,
    seen: Seen,
    /// The time of the flash that it was given room for when it was fired, until it has shown.
    reserved_flash: Option<f64>,
    /// From its first move on, if its clip needs one.
    path: Option<RecordedPath>,
}

impl Entry {
    /// `now` is on the player's clock.
    fn seen_after(&self, now: f64, clip: &Clip) -> Seen {
        let (start, clock) = (self.playback.start, self.playback.clock.at(now));
        match self.seen {
            _ if self.playback.shows_at(clock, clip.head()) => Seen::Shown,
            _ if clock >= start => Seen::Over,
            Seen::Shown if clock < start - RESTART => Seen::Over,
            unchanged => unchanged,
        }
    }

    fn record_place(&mut self, now: f64) {
        let Self { playback, path: Some(path), .. } = self else { return };
        let age = playback.clock.at(now) - playback.start;
        path.record(age, playback.place.waypoint(), playback.lingering.seconds.into());
        playback.wake = Some(path.wake());
    }
}

/// A tween can only flash as it begins, so it is counted, or dropped, when it is fired. Any other
/// clip may loop or be driven by the game, and is counted as it is drawn.
fn flashes_when_fired(clip: &Clip) -> bool {
    clip.has_flashes() && !clip.head().is_placed
}

#[derive(Clone, Debug)]
pub(super) struct Playlist {
    entries: Pool<Entry>,
    pub clips: ClipTable,
    /// In the order of firing. Cancelling leaves a dead key here, to be swept up with others.
    order: Vec<Key>,
    flashes: Flashes,
    /// It follows the host's at the player's speed. Flashes are counted on the host's.
    pub own_clock: Clock,
    /// Whether a speed was ever set, so that flashes may come closer together than they were fired.
    is_retimed: bool,
    /// How many were fired, for their seeds.
    firings: u32,
    /// Those of playbacks that are gone, for their memory.
    spare_paths: Vec<RecordedPath>,
    /// How many paths it has made.
    path_count: usize,
    /// The time of the latest frame that was drawn.
    clock: Option<f64>,
    /// Its number in its renderer.
    frame: u64,
    /// What is over is kept until something is fired, so that an editor can scrub back over it.
    has_fired_since_draw: bool,
}

impl Playlist {
    pub fn new() -> Self {
        let mut entries = Pool::default();
        entries.values.reserve(USUAL_COUNT);
        Self {
            entries,
            clips: ClipTable::with_capacity(USUAL_COUNT),
            order: Vec::with_capacity(2 * USUAL_COUNT),
            flashes: Flashes::new(),
            own_clock: Clock::UNCHANGED,
            is_retimed: false,
            firings: 0,
            spare_paths: Vec::new(),
            path_count: 0,
            clock: None,
            frame: 0,
            has_fired_since_draw: false,
        }
    }

    /// Adds a playback of one of `clips`, unless `flash_limit` leaves no room for it. Its start is
    /// on the host's clock.
    #[inline]
    pub fn fire(
        &mut self,
        clip: Key,
        mut playback: Playback,
        flash_limit: u32,
    ) -> Result<Option<PlaybackId>> {
        let now = playback.start;
        check_time("now", now)?;
        playback.start = self.own_clock.at(now);
        playback.seed = default_seed(self.firings);
        self.firings = self.firings.wrapping_add(1);
        self.has_fired_since_draw = true;
        check_count("playbacks", self.entries.values.len() + 1, MAX_DRAWS)?;
        let mut reserved_flash = None;
        if flashes_when_fired(&self.clips[clip]) {
            // One that is already under way cuts in with the next frame, whatever its stamp.
            let is_under_way = |&clock: &f64| {
                playback.time_at(self.own_clock.at(clock), self.clips[clip].head()).is_some()
            };
            let time = self.clock.filter(is_under_way).unwrap_or(now);
            if !self.flashes.has_room(time, flash_limit) {
                return Ok(None);
            }
            self.flashes.add(time);
            reserved_flash = Some(time);
        }
        self.clips.hold_again(clip);
        let entry = Entry { playback, clip, seen: Seen::Waiting, reserved_flash, path: None };
        let key = self.entries.values.insert(entry);
        self.order.push(key);
        Ok(Some(PlaybackId(self.entries.bits(key))))
    }

    pub fn get(&self, id: PlaybackId) -> Option<(&Clip, &Playback)> {
        let entry = &self.entries[self.key(id)?];
        Some((&self.clips[entry.clip], &entry.playback))
    }

    #[inline]
    pub fn playback_mut(&mut self, id: PlaybackId) -> Option<&mut Playback> {
        self.key(id).map(|key| &mut self.entries[key].playback)
    }

    pub fn get_mut(&mut self, id: PlaybackId) -> Option<(&Clip, &mut Playback)> {
        let key = self.key(id)?;
        let entry = &mut self.entries[key];
        Some((&self.clips[entry.clip], &mut entry.playback))
    }

    pub fn get_with_path(
        &mut self,
        id: PlaybackId,
    ) -> Option<(&Clip, &mut Playback, Option<&dyn Path>)> {
        let key = self.key(id)?;
        let Entry { playback, clip, path, .. } = &mut self.entries[key];
        Some((&self.clips[*clip], playback, path.as_ref().map(|path| path as _)))
    }

    /// Returns whether there is such a playback of a clip.
    pub fn move_to(&mut self, id: PlaybackId, place: Place, is_teleport: bool) -> bool {
        let Some(key) = self.key(id) else { return false };
        let Entry { playback, clip, path, seen, .. } = &mut self.entries[key];
        let clip = &self.clips[*clip];
        if !clip.head().is_placed {
            return false;
        }
        let before = std::mem::replace(&mut playback.place, place);
        if !clip.has_path() || (path.is_none() && before == place) {
            return true;
        }
        // Pixels and the 3D world have no way between them.
        let is_same_space = before.position().is_some() == place.position().is_some();
        let must_restart = path.is_none() || !is_same_space;
        let path = path.get_or_insert_with(|| {
            self.spare_paths.pop().unwrap_or_else(|| {
                // Room for all to come back, which they do as a frame is drawn.
                self.path_count += 1;
                self.spare_paths.reserve(self.path_count);
                RecordedPath::new()
            })
        });
        if must_restart {
            let drawn = self.clock.filter(|_| *seen == Seen::Shown);
            let age =
                drawn.map_or(0.0, |it| playback.clock.at(self.own_clock.at(it)) - playback.start);
            path.restart(age, if is_same_space { before } else { place }.waypoint());
            playback.wake = Some(path.wake());
        }
        if is_teleport {
            path.teleport();
        }
        true
    }

    /// The player's, before its own speed or a playback's is changed.
    pub fn clock_to_change(&mut self) -> &mut Clock {
        self.is_retimed = true;
        &mut self.own_clock
    }

    pub fn count(&self) -> usize {
        self.entries.values.len()
    }

    /// Those that `sight` finds, in the order of firing. With `only`, it is given no other.
    pub fn sights<'a, S>(
        &'a mut self,
        only: Option<PlaybackId>,
        mut sight: impl FnMut(&Clip, &mut Playback) -> Option<S> + 'a,
    ) -> impl Iterator<Item = (PlaybackId, S)> + 'a {
        let only = only.map(|id| self.key(id));
        let Self { entries, clips, order, .. } = self;
        let all = if only.is_none() { &order[..] } else { &[] };
        all.iter().copied().chain(only.flatten()).filter_map(move |key| {
            let entry = entries.values.get_mut(key)?;
            let found = sight(&clips[entry.clip], &mut entry.playback)?;
            Some((PlaybackId(entries.bits(key)), found))
        })
    }

    pub fn cancel(&mut self, id: PlaybackId) {
        let Some(key) = self.key(id) else { return };
        self.remove(key);
        // Half of the keys go in each sweep, so a cancel pays for a constant share of it.
        if self.order.len() > 2 * self.entries.values.len() {
            self.order.retain(|&key| self.entries.values.contains_key(key));
        }
    }

    pub fn cancel_all(&mut self) {
        while let Some(key) = self.order.pop() {
            self.remove(key);
        }
    }

    /// Takes note that `frame` is drawn at `clock`, and forgets what earlier frames saw end. A frame
    /// that is drawn in parts counts once.
    pub fn advance(&mut self, frame: u64, clock: f64, flash_limit: u32, screen: &ShownFlashes) {
        self.flashes.learn_from(screen);
        let may_forget = std::mem::take(&mut self.has_fired_since_draw);
        if !may_forget && (self.frame, self.clock) == (frame, Some(clock)) {
            return;
        }
        (self.frame, self.clock) = (frame, Some(clock));
        let now = self.own_clock.at(clock);
        self.order.retain(|&key| {
            let Some(entry) = self.entries.values.get_mut(key) else { return false };
            let was_over = entry.seen == Seen::Over;
            entry.seen = entry.seen_after(now, &self.clips[entry.clip]);
            if entry.seen != Seen::Over {
                entry.record_place(now);
            }
            let mut is_forgotten = may_forget && was_over && entry.seen == Seen::Over;
            if entry.seen == Seen::Shown
                && let Some(expected) = entry.reserved_flash.take()
            {
                self.flashes.remove(expected);
                let has_room = match self.is_retimed {
                    true => self.flashes.has_room(clock, flash_limit),
                    false => self.flashes.still_has_room(clock, flash_limit),
                };
                if has_room {
                    self.flashes.add(clock);
                } else {
                    is_forgotten = true;
                }
            }
            if is_forgotten {
                self.clips.release(entry.clip);
                self.spare_paths.extend(entry.path.take());
                self.entries.values.remove(key);
            }
            !is_forgotten
        });
    }

    /// Counts the flashes of the playbacks that are `felt`, and reports all to the screen. It follows
    /// `advance`, as the hits that were given room when they were fired come first.
    pub fn count_flashes(
        &mut self,
        felt: impl Iterator<Item = PlaybackId>,
        clock: f64,
        flash_limit: u32,
        screen: &mut ShownFlashes,
    ) {
        let now = self.own_clock.at(clock);
        for id in felt {
            let Some(key) = self.key(id) else { continue };
            let Entry { playback, clip, .. } = &mut self.entries[key];
            let clip = &self.clips[*clip];
            if clip.has_flashes()
                && !flashes_when_fired(clip)
                && let Some(brightness) = clip.brightness(playback, playback.clock.at(now))
            {
                playback.flashes.follow(brightness, clock, &mut self.flashes, flash_limit);
            }
        }
        self.flashes.advance(clock);
        self.flashes.report_to(screen);
    }

    fn key(&self, id: PlaybackId) -> Option<Key> {
        self.entries.key(id.0, "playback").ok()
    }

    /// A flash that the drawn clock has not come to gives its place back.
    fn remove(&mut self, key: Key) {
        let Some(Entry { clip, reserved_flash, path, .. }) = self.entries.values.remove(key) else {
            return;
        };
        self.clips.release(clip);
        self.spare_paths.extend(path);
        if let Some(time) = reserved_flash
            && self.clock.is_some_and(|clock| clock <= time)
        {
            self.flashes.remove(time);
        }
    }
}
