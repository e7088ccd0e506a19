//! When flashes have shown and will show, so that no second holds too many.

use std::{collections::VecDeque, ops::Range};

use crate::{
    limits::MAX_DRAWS,
    resources::{FLASH_WINDOW as WINDOW, ShownFlashes},
};

/// The modes of a player that make its playbacks gentler.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct GentleModes {
    pub no_flash: bool,
    pub no_shake: bool,
}

#[derive(Clone, Copy, Debug)]
struct Flash {
    time: f64,
    /// Whether the drawn clock has reached it.
    is_past: bool,
    /// Whether another player showed it.
    is_foreign: bool,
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

    /// The same for a flash that was given room earlier, which only another player can have taken.
    pub fn still_has_room(&self, time: f64, limit: u32) -> bool {
        !self.times.iter().any(|flash| flash.is_foreign) || self.has_room(time, limit)
    }

    pub fn add(&mut self, time: f64) {
        self.insert(Flash { time, is_past: false, is_foreign: false });
    }

    /// Takes back one that was added.
    pub fn remove(&mut self, time: f64) {
        let own = self.indices_at(time).filter(|&index| !self.times[index].is_foreign);
        if let Some(index) = own.min_by_key(|&index| self.times[index].is_past) {
            self.times.remove(index);
        }
    }

    /// Learns of the flashes that other players have shown.
    pub fn learn_from(&mut self, screen: &ShownFlashes) {
        for at_once in screen.times.chunk_by(|one, next| one == next) {
            let time = at_once[0];
            let known = self.indices_at(time).filter(|&index| self.times[index].is_past).count();
            for _ in known..at_once.len() {
                self.insert(Flash { time, is_past: true, is_foreign: true });
            }
        }
    }

    /// Adds its own to those that it has learnt of, for the other players.
    pub fn report_to(&self, screen: &mut ShownFlashes) {
        screen.times.clear();
        screen.times.extend(self.times.iter().filter(|it| it.is_past).map(|it| it.time));
    }

    /// Forgets the past flashes that are over a second from `clock`, which may have gone back.
    pub fn advance(&mut self, clock: f64) {
        self.times.retain_mut(|flash| {
            flash.is_past |= flash.time <= clock;
            !flash.is_past || (clock - flash.time).abs() <= WINDOW
        });
    }

    fn insert(&mut self, flash: Flash) {
        // Only drawing forgets flashes, and a host may never draw.
        if self.times.len() == MAX_DRAWS as usize {
            self.times.pop_front();
        }
        self.times.insert(self.count_until(flash.time), flash);
    }

    fn indices_at(&self, time: f64) -> Range<usize> {
        self.times.partition_point(|flash| flash.time < time)..self.count_until(time)
    }

    fn count_until(&self, time: f64) -> usize {
        self.times.partition_point(|flash| flash.time <= time)
    }
}

/// The numbers of a playback's flashing parameters that are followed apart. More share these places.
const FOLLOWED: usize = 16;

/// Each number of a clip's flashing parameters. They are not summed, as red is then as bright as blue.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Brightness([f32; FOLLOWED]);

impl Brightness {
    /// `first` counts the numbers of the parameters before this one.
    pub fn add(&mut self, first: usize, numbers: &[f64]) {
        for (index, &number) in (first..).zip(numbers) {
            // Those that share a place weigh differently, so that one's rise cannot hide another's fall.
            let weight = (1.0 + (index / FOLLOWED) as f32).sqrt();
            self.0[index % FOLLOWED] += weight * number as f32;
        }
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
    /// Takes the frame at `clock`. A number that begins to grow, or changes its sign, is a flash,
    /// which needs room.
    pub fn follow(&mut self, now: Brightness, clock: f64, flashes: &mut Flashes, limit: u32) {
        let mut is_onset = false;
        for ((before, now), is_rising) in self.before.0.iter().zip(&now.0).zip(&mut self.is_rising)
        {
            if now != before {
                let has_crossed_zero = now * before < 0.0;
                let rises = now.abs() > before.abs() || has_crossed_zero;
                is_onset |= has_crossed_zero || (rises && !*is_rising);
                *is_rising = rises;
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
