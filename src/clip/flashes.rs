//! When flashes have shown and will show, so that no second holds too many.

use std::collections::VecDeque;

use crate::limits::MAX_DRAWS;

/// The modes of a player that make its playbacks gentler.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct GentleModes {
    pub no_flash: bool,
    pub no_shake: bool,
}

/// The seconds that the limit applies to.
const WINDOW: f64 = 1.0;

#[derive(Clone, Copy, Debug)]
struct Flash {
    time: f64,
    /// Whether the drawn clock has reached it.
    is_past: bool,
}

#[derive(Clone, Debug)]
pub(super) struct Flashes {
    /// In order of time.
    times: VecDeque<Flash>,
}

impl Flashes {
    pub fn new() -> Self {
        Self { times: VecDeque::with_capacity(32) }
    }

    /// Whether every second that holds `time` has fewer than `limit` flashes.
    pub fn has_room(&self, time: f64, limit: u32) -> bool {
        let Some(last_of_run) = (limit as usize).checked_sub(1) else { return false };
        let first_near = self.times.partition_point(|flash| time - flash.time > WINDOW);
        let end_of_near = self.times.partition_point(|flash| flash.time - time <= WINDOW);
        // A run of `limit` near flashes that fits in one second fits in one with `time` too.
        (first_near..end_of_near.saturating_sub(last_of_run))
            .all(|first| self.times[first + last_of_run].time - self.times[first].time > WINDOW)
    }

    pub fn add(&mut self, time: f64) {
        // Only drawing forgets flashes, and a host may never draw.
        if self.times.len() == MAX_DRAWS as usize {
            self.times.pop_front();
        }
        self.times.insert(self.count_until(time), Flash { time, is_past: false });
    }

    pub fn remove(&mut self, time: f64) {
        if let Some(last) = self.count_until(time).checked_sub(1)
            && self.times[last].time == time
        {
            self.times.remove(last);
        }
    }

    /// Forgets the past flashes that are over a second from `clock`, which may have gone back.
    pub fn advance(&mut self, clock: f64) {
        self.times.retain_mut(|flash| {
            flash.is_past |= flash.time <= clock;
            !flash.is_past || (clock - flash.time).abs() <= WINDOW
        });
    }

    fn count_until(&self, time: f64) -> usize {
        self.times.partition_point(|flash| flash.time <= time)
    }
}

/// The flashing parameters of a playback that are followed apart. More share these places.
const FOLLOWED: usize = 8;

/// How bright each flashing parameter of a clip is.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Brightness([f32; FOLLOWED]);

impl Brightness {
    pub fn add(&mut self, parameter: usize, level: f32) {
        self.0[parameter % FOLLOWED] += level;
    }
}

/// Finds a playback's flashes in what is drawn, since it may loop and the game may drive it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct FlashDetector {
    before: Brightness,
    is_rising: [bool; FOLLOWED],
    /// Whether the limit refused its latest flash.
    pub is_refused: bool,
}

impl FlashDetector {
    /// Takes the frame at `clock`. A parameter that begins to rise is a flash, which needs room.
    pub fn follow(&mut self, now: Brightness, clock: f64, flashes: &mut Flashes, limit: u32) {
        let mut is_onset = false;
        for ((before, now), is_rising) in self.before.0.iter().zip(&now.0).zip(&mut self.is_rising)
        {
            if now != before {
                is_onset |= now > before && !*is_rising;
                *is_rising = now > before;
            }
        }
        self.before = now;
        if is_onset {
            self.is_refused = !flashes.has_room(clock, limit);
            if !self.is_refused {
                flashes.add(clock);
            }
        }
    }
}
