//! Plays the open clip as a game would: again and again in the middle, and once for each click.

use std::collections::HashMap;

use anyhow::{Result, bail};
use ashfx::{Clip, Parameter, Place, PlaybackId, Player, glam::Vec2, scene::Scene};

/// A shorter clip rests before it starts again, so that one lap can be told from the next.
const SHORTEST_LAP: f64 = 1.0;
/// These seconds before a lap began, a renderer knows of no flash.
const SETBACK: f64 = 2.0;
/// Those of a clip that loops or holds never end by themselves.
const MOST_CLICKS: usize = 32;

struct Shot {
    start: f64,
    place: Place,
    playback: PlaybackId,
}

pub struct Firing {
    pub player: Player,
    /// What the sliders give the clip's parameters, in place of their defaults.
    pub arguments: HashMap<String, Vec<f64>>,
    clip: Clip,
    /// It starts where the scene's own time is 0.
    middle: Shot,
    clicks: Vec<Shot>,
}

impl Firing {
    pub fn new(scene: &Scene) -> Result<Self> {
        let (clip, mut player) = (scene.clip()?, Player::new());
        let place = Place::at(0.5 * scene.size().as_vec2());
        let middle = Shot { start: 0.0, place, playback: player.fire_clip(0.0, &clip, place)? };
        Ok(Self { player, arguments: HashMap::new(), clip, middle, clicks: Vec::new() })
    }

    pub fn parameters(&self) -> &[Parameter] {
        self.clip.parameters()
    }

    /// The player's clock, which runs on from lap to lap.
    pub fn clock(&self, scene: &Scene) -> f64 {
        self.middle.start + scene.time()
    }

    /// Plays the clip as it is now, from the same starts. It is needed after an edit or a scrub.
    pub fn refresh(&mut self, scene: &Scene) -> Result<()> {
        // A new player, and a clock that has gone back, or the flash limit would count each step of a drag.
        (self.clip, self.player) = (scene.clip()?, Player::new());
        let setback = scene.time() + SETBACK;
        for shot in std::iter::once(&mut self.middle).chain(&mut self.clicks) {
            shot.start -= setback;
            shot.playback = self.player.fire_clip(shot.start, &self.clip, shot.place)?;
        }
        Ok(())
    }

    /// Begins the next lap if `time` is past this one, and returns the time within the lap.
    pub fn repeat(&mut self, time: f64) -> Result<f64> {
        let duration = self.clip.duration();
        // Whole durations, so that a clip that loops by itself does not jump.
        let lap = duration * (SHORTEST_LAP / duration).ceil();
        if time < lap {
            return Ok(time);
        }
        let Shot { start, place, playback } = &mut self.middle;
        *start += time - time % lap;
        self.player.cancel(*playback);
        *playback = self.player.fire_clip(*start, &self.clip, *place)?;
        Ok(time % lap)
    }

    pub fn fire(&mut self, scene: &Scene, center: Vec2) -> Result<()> {
        let (start, place) = (self.clock(scene), Place::at(center));
        self.clicks.retain(|shot| self.player.is_playing(shot.playback, start));
        if self.clicks.len() == MOST_CLICKS {
            self.player.cancel(self.clicks.remove(0).playback);
        }
        let playback = self.player.fire_clip(start, &self.clip, place)?;
        self.clicks.push(Shot { start, place, playback });
        // It may be drawn before the next frame is planned.
        self.pass_arguments();
        Ok(())
    }

    pub fn cancel_clicks(&mut self) {
        self.clicks.drain(..).for_each(|shot| self.player.cancel(shot.playback));
    }

    /// Hands the arguments to every playback. One that the clip refuses goes back to its default.
    pub fn pass_arguments(&mut self) {
        for shot in std::iter::once(&self.middle).chain(&self.clicks) {
            self.arguments.retain(|name, value| {
                self.player.set_parameter(shot.playback, name, value).is_ok()
            });
        }
    }

    /// Fails if the player left a playback out of its last frame.
    pub fn check(&mut self) -> Result<()> {
        match self.player.failures() {
            [] => Ok(()),
            [first, ..] => bail!("{}", first.error),
        }
    }
}
