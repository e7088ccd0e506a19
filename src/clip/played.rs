//! The kinds of thing that a player plays, and how each looks on its way.

use super::{
    Clip, Place,
    arguments::Arguments,
    flashes::{Flashes, Flicker},
    loaded::Moment,
    track::swell,
};
use crate::{
    builtin::{Cloak, Manga, Shockwave},
    draw::{Effect, Painter},
    easing::Easing,
    error::Result,
    handle::PlaybackId,
};

#[derive(Clone, Debug)]
pub(super) enum Played {
    Clip(PlayedClip),
    Shockwave(Shockwave),
    Manga(Manga),
    Cloak { cloak: Cloak, from: f32, to: f32 },
}

#[derive(Clone, Debug)]
pub(super) struct PlayedClip {
    pub clip: Clip,
    pub place: Place,
    pub arguments: Arguments,
    flicker: Flicker,
}

impl PlayedClip {
    pub fn new(clip: &Clip, place: Place) -> Self {
        let arguments = clip.inputs().defaults;
        Self { clip: clip.clone(), place, arguments, flicker: Flicker::default() }
    }

    /// Counts its flashes, `age` seconds after it was fired, in the frame at `clock`.
    pub fn follow_flashes(&mut self, [age, clock]: [f64; 2], flashes: &mut Flashes, limit: u32) {
        if let Some(levels) = self.clip.flash_levels(age, &self.arguments) {
            self.flicker.follow(levels, clock, flashes, limit);
        }
    }
}

/// How far a playback has come.
#[derive(Clone, Copy)]
pub(super) struct Progress {
    pub id: PlaybackId,
    /// The seconds since it was fired.
    pub age: f64,
    /// The share of its time that has passed.
    pub share: f64,
    pub easing: Easing,
}

/// The modes that make playbacks gentler.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Comfort {
    pub no_flash: bool,
    pub no_shake: bool,
}

impl Played {
    /// Whether firing it counts towards the flash limit. A clip counts as it is drawn.
    pub fn flashes(&self) -> bool {
        matches!(self, Self::Manga(_))
    }

    /// Whether it is drawn over the other kinds, whenever they were fired.
    pub fn is_on_top(&self) -> bool {
        match self {
            Self::Clip(played) => played.clip.is_on_top(),
            other => matches!(other, Self::Manga(_)),
        }
    }

    pub fn draw(
        &self,
        painter: &mut Painter<'_>,
        progress: Progress,
        comfort: Comfort,
    ) -> Result<()> {
        let eased = progress.easing.apply(progress.share) as f32;
        let share = progress.share as f32;
        match *self {
            Self::Clip(PlayedClip { ref clip, place, ref arguments, flicker }) => {
                let moment = Moment::new(progress.id.0, progress.age, place, arguments);
                clip.draw(painter, &Moment { comfort, is_dark: flicker.is_dark, ..moment })
            }
            Self::Shockwave(ring) => {
                let grown = match ring.mask {
                    Some(_) => ring.size(ring.size * eased).diameter(ring.diameter * eased),
                    None => ring.radius(ring.radius * eased),
                };
                grown.strength(ring.strength * (1.0 - share)).draw(painter)
            }
            Self::Manga(mut manga) => {
                if comfort.no_flash {
                    manga.flash_strength = 0.0;
                    manga.impact *= swell(progress.share) as f32;
                } else {
                    manga.impact *= 1.0 - eased;
                }
                if comfort.no_shake {
                    manga = manga.shake_strength(0.0).zoom_strength(0.0);
                }
                manga.draw(painter)
            }
            Self::Cloak { cloak, from, to } => {
                let progress = (from + (to - from) * eased).clamp(0.0, 1.0);
                Cloak { progress, threshold: None, ..cloak }.draw(painter)
            }
        }
    }
}
