//! What a game does to a playback's place and time while it plays.

use super::{clock::Clock, place::Place, player::Player};
use crate::{
    error::{Result, check_time},
    handle::PlaybackId,
};

/// Each call that takes a playback returns whether there is such a one.
impl Player {
    /// Moves a playing clip. The next frame that is drawn adds the place to the playback's path,
    /// along which particles and ribbons are left behind.
    pub fn move_clip(&mut self, playback: PlaybackId, place: Place) -> Result<bool> {
        place.check()?;
        Ok(self.playlist_mut().move_to(playback, place, false))
    }

    /// As [`move_clip`](Self::move_clip), but the clip jumps there, so it leaves no particles or
    /// ribbon along the way.
    pub fn teleport_clip(&mut self, playback: PlaybackId, place: Place) -> Result<bool> {
        place.check()?;
        Ok(self.playlist_mut().move_to(playback, place, true))
    }

    /// Ends a playback gently at `now`: it plays its [outro](crate::Script::loop_between), if it has
    /// one, and its particles and ribbons live out their lives. Of two stops the earlier counts.
    pub fn stop(&mut self, playback: PlaybackId, now: f64) -> Result<bool> {
        check_time("now", now)?;
        let playlist = self.playlist_mut();
        let now = playlist.own_clock.at(now);
        let Some(playback) = playlist.playback_mut(playback) else { return Ok(false) };
        playback.stop = playback.stop.min((playback.clock.at(now) - playback.start).max(0.0));
        Ok(true)
    }

    /// Sets the seed of a playback's random numbers. By default each firing gets a different seed,
    /// in the same sequence in every run of the game.
    pub fn set_seed(&mut self, playback: PlaybackId, seed: u32) -> bool {
        self.playlist_mut().playback_mut(playback).map(|playback| playback.seed = seed).is_some()
    }

    /// Sets the speed of the whole player from `now` on. It multiplies each playback's own speed,
    /// and 0 pauses them all. Default: 1.
    pub fn set_speed(&mut self, now: f64, speed: f64) -> Result<()> {
        Clock::check_speed(now, speed)?;
        self.playlist_mut().clock_to_change().set_speed(now, speed);
        Ok(())
    }

    /// Sets the speed of one playback from `now` on. 0 pauses it.
    pub fn set_playback_speed(
        &mut self,
        playback: PlaybackId,
        now: f64,
        speed: f64,
    ) -> Result<bool> {
        Clock::check_speed(now, speed)?;
        Ok(self.change_clock(playback, now, |clock, now| clock.set_speed(now, speed)))
    }

    /// All playbacks stand still for `seconds` from `now`, and then go on from where they were.
    pub fn hit_stop(&mut self, now: f64, seconds: f64) -> Result<()> {
        Clock::check_pause(now, seconds)?;
        self.playlist_mut().clock_to_change().pause(now, seconds);
        Ok(())
    }

    /// Freezes one playback for `seconds` from `now`. Those seconds pass at the player's speed.
    pub fn hit_stop_playback(
        &mut self,
        playback: PlaybackId,
        now: f64,
        seconds: f64,
    ) -> Result<bool> {
        Clock::check_pause(now, seconds)?;
        Ok(self.change_clock(playback, now, |clock, now| clock.pause(now, seconds)))
    }

    /// `change` is given the playback's clock, and `now` on the player's.
    fn change_clock(
        &mut self,
        id: PlaybackId,
        now: f64,
        change: impl FnOnce(&mut Clock, f64),
    ) -> bool {
        let playlist = self.playlist_mut();
        let now = playlist.clock_to_change().at(now);
        playlist.playback_mut(id).map(|playback| change(&mut playback.clock, now)).is_some()
    }
}
