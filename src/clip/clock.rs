//! A clock that follows another at a speed which can change.

use crate::{
    error::{Result, check_range, check_time},
    limits::{MAX_SPEED, MAX_TIME},
};

/// A clock that goes back to more than these seconds before a playback has restarted. Less is
/// jitter, or a networked game's rollback.
pub(super) const RESTART: f64 = 1.0;

/// A player's follows the host's, and a playback's follows its player's. No change makes it jump.
#[derive(Clone, Copy, Debug)]
pub(super) struct Clock {
    /// The outer clock at the latest change.
    changed_at: f64,
    /// What this one read then.
    reading: f64,
    /// It stands still from the change until this time.
    resumes_at: f64,
    speed: f64,
    /// A change may be stamped a little later than the next frame, which then has this speed.
    speed_before: f64,
}

impl Clock {
    /// It reads exactly as the outer one does.
    pub const UNCHANGED: Self = Self {
        changed_at: f64::NEG_INFINITY,
        reading: 0.0,
        resumes_at: 0.0,
        speed: 1.0,
        speed_before: 1.0,
    };

    #[inline]
    pub fn at(&self, outer: f64) -> f64 {
        if self.changed_at == f64::NEG_INFINITY {
            return outer;
        }
        let early = self.changed_at - outer;
        if early > 0.0 {
            // It goes back with a clock that has restarted, even if it stood still.
            return self.reading
                - early.min(RESTART) * self.speed_before
                - (early - RESTART).max(0.0);
        }
        self.reading + (outer - self.resumes_at).max(0.0) * self.speed
    }

    pub fn set_speed(&mut self, now: f64, speed: f64) {
        self.change_at(now);
        self.speed = speed;
    }

    /// Pauses that overlap end with the later of them.
    pub fn pause(&mut self, now: f64, seconds: f64) {
        self.change_at(now);
        self.resumes_at = self.resumes_at.max(now + seconds);
    }

    pub fn check_speed(now: f64, speed: f64) -> Result<()> {
        check_time("now", now).and(check_range("speed", speed, 0.0, MAX_SPEED.into()))
    }

    pub fn check_pause(now: f64, seconds: f64) -> Result<()> {
        check_time("now", now).and(check_range("seconds", seconds, 0.0, MAX_TIME))
    }

    fn change_at(&mut self, now: f64) {
        let is_recent = self.changed_at.is_finite() && now >= self.changed_at - RESTART;
        let resumes_at = if is_recent { self.resumes_at.max(now) } else { now };
        let speed_before = match now {
            _ if now <= self.changed_at => self.speed_before,
            _ if is_recent && now <= self.resumes_at => 0.0,
            _ => self.speed,
        };
        *self = Self { changed_at: now, reading: self.at(now), resumes_at, speed_before, ..*self };
    }
}
