//! The kinds of thing that a player plays, and how each looks on its way.

use crate::{
    builtin::{Cloak, Manga, Shockwave},
    draw::{Effect, Painter},
    easing::Easing,
    error::Result,
};

#[derive(Clone, Copy, Debug)]
pub(super) enum Played {
    Shockwave(Shockwave),
    Manga(Manga),
    Cloak { cloak: Cloak, from: f32, to: f32 },
}

/// The modes that make playbacks gentler.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Comfort {
    pub no_flash: bool,
    pub no_shake: bool,
}

impl Played {
    /// Whether it counts towards the flash limit.
    pub fn flashes(&self) -> bool {
        matches!(self, Self::Manga(_))
    }

    /// Whether it is drawn over the other kinds, whenever they were fired.
    pub fn is_on_top(&self) -> bool {
        matches!(self, Self::Manga(_))
    }

    /// Draws it as it is after `share` of its time.
    pub fn draw(
        &self,
        painter: &mut Painter<'_>,
        share: f64,
        easing: Easing,
        comfort: Comfort,
    ) -> Result<()> {
        let eased = easing.apply(share) as f32;
        let share = share as f32;
        match *self {
            Self::Shockwave(wave) => {
                let grown = match wave.mask {
                    Some(_) => wave.size(wave.size * eased).diameter(wave.diameter * eased),
                    None => wave.radius(wave.radius * eased),
                };
                grown.strength(wave.strength * (1.0 - share)).draw(painter)
            }
            Self::Manga(mut manga) => {
                if comfort.no_flash {
                    manga.flash_strength = 0.0;
                    manga.impact *= 4.0 * share * (1.0 - share) / 3.0;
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
