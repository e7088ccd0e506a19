//! Which playbacks there are, in which order, and when each is forgotten.
//!
//! Only the clock that is drawn ends a playback. The stamps on those that are fired can be early,
//! late or out of order, so they say nothing about the others.

use super::{clip_table::ClipTable, flashes::Flashes, loaded::Clip, playback::Playback};
use crate::{
    error::{Result, check_count, check_time},
    handle::{Key, PlaybackId, Pool},
    limits::MAX_DRAWS,
    resources::ShownFlashes,
};

/// Room for this many playbacks, and their clips, is made at once.
pub(super) const USUAL_COUNT: usize = 32;

/// A clock that goes back to more than these seconds before a playback has restarted. Less is
/// jitter, or a networked game's rollback.
const RESTART: f64 = 1.0;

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
}

impl Entry {
    fn seen_after(&self, clock: f64, clip: &Clip) -> Seen {
        let start = self.playback.start;
        match self.seen {
            _ if self.playback.time_at(clock, clip.head()).is_some() => Seen::Shown,
            _ if clock >= start => Seen::Over,
            Seen::Shown if clock < start - RESTART => Seen::Over,
            unchanged => unchanged,
        }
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
            clock: None,
            frame: 0,
            has_fired_since_draw: false,
        }
    }

    /// Adds a playback of one of `clips`, unless `flash_limit` leaves no room for it.
    #[inline]
    pub fn fire(
        &mut self,
        clip: Key,
        playback: Playback,
        flash_limit: u32,
    ) -> Result<Option<PlaybackId>> {
        check_time("now", playback.start)?;
        self.has_fired_since_draw = true;
        check_count("playbacks", self.entries.values.len() + 1, MAX_DRAWS)?;
        let mut reserved_flash = None;
        if flashes_when_fired(&self.clips[clip]) {
            // One that is already under way cuts in with the next frame, whatever its stamp.
            let is_under_way =
                |&clock: &f64| playback.time_at(clock, self.clips[clip].head()).is_some();
            let time = self.clock.filter(is_under_way).unwrap_or(playback.start);
            if !self.flashes.has_room(time, flash_limit) {
                return Ok(None);
            }
            self.flashes.add(time);
            reserved_flash = Some(time);
        }
        self.clips.hold_again(clip);
        let entry = Entry { playback, clip, seen: Seen::Waiting, reserved_flash };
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
        self.order.retain(|&key| {
            let Some(entry) = self.entries.values.get_mut(key) else { return false };
            let was_over = entry.seen == Seen::Over;
            entry.seen = entry.seen_after(clock, &self.clips[entry.clip]);
            let mut is_forgotten = may_forget && was_over && entry.seen == Seen::Over;
            if entry.seen == Seen::Shown
                && let Some(expected) = entry.reserved_flash.take()
            {
                self.flashes.remove(expected);
                if self.flashes.still_has_room(clock, flash_limit) {
                    self.flashes.add(clock);
                } else {
                    is_forgotten = true;
                }
            }
            if is_forgotten {
                self.clips.release(entry.clip);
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
        for id in felt {
            let Some(key) = self.key(id) else { continue };
            let Entry { playback, clip, .. } = &mut self.entries[key];
            let clip = &self.clips[*clip];
            if clip.has_flashes()
                && !flashes_when_fired(clip)
                && let Some(brightness) = clip.brightness(playback, clock)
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
        let Some(Entry { clip, reserved_flash, .. }) = self.entries.values.remove(key) else {
            return;
        };
        self.clips.release(clip);
        if let Some(time) = reserved_flash
            && self.clock.is_some_and(|clock| clock <= time)
        {
            self.flashes.remove(time);
        }
    }
}
