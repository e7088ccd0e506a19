//! The calls that fire one built-in effect, each as a clip of one layer.

use crate::{
    builtin::{Cloak, Manga, Shockwave},
    clip::{Player, Ramp, Tween, TweenRecipe},
    easing::Easing,
    error::{Result, check_range},
    handle::PlaybackId,
};

static RING: TweenRecipe = TweenRecipe {
    effect: || Shockwave::DEFAULT.into(),
    ramps: |easing| vec![("radius", Ramp::Grow(easing)), ("strength", Ramp::Fade(Easing::Linear))],
};

/// A mask has no radius, so its whole quad grows.
static MASKED_RING: TweenRecipe = TweenRecipe {
    effect: || Shockwave::DEFAULT.into(),
    ramps: |easing| {
        vec![
            ("size", Ramp::Grow(easing)),
            ("diameter", Ramp::Grow(easing)),
            ("strength", Ramp::Fade(Easing::Linear)),
        ]
    },
};

static HIT: TweenRecipe = TweenRecipe {
    effect: || Manga::DEFAULT.into(),
    ramps: |easing| vec![("impact", Ramp::Fade(easing))],
};

static FADE: TweenRecipe = TweenRecipe {
    effect: || Cloak::DEFAULT.into(),
    ramps: |easing| vec![("progress", Ramp::Between(easing))],
};

/// For a recipe with no `Ramp::Between`.
const NO_ENDS: [f32; 2] = [0.0; 2];

/// Single effects.
impl Player {
    /// Fires a shockwave at `now`. It grows from its centre to `shockwave`, while its strength falls to 0.
    pub fn fire_shockwave(
        &mut self,
        now: f64,
        shockwave: Shockwave,
        tween: Tween,
    ) -> Result<PlaybackId> {
        shockwave.check()?;
        let recipe = if shockwave.mask.is_some() { &MASKED_RING } else { &RING };
        self.fire_tween(now, recipe, &shockwave, NO_ENDS, tween).map(Option::unwrap_or_default)
    }

    /// Fires a hit at `now`, whose impact falls from that of `manga` to 0. Past the
    /// [flash limit](Self::set_flash_limit) it is dropped, and there is no handle.
    pub fn fire_manga(
        &mut self,
        now: f64,
        manga: Manga,
        tween: Tween,
    ) -> Result<Option<PlaybackId>> {
        manga.check()?;
        self.fire_tween(now, &HIT, &manga, NO_ENDS, tween)
    }

    /// Starts to fade `cloak` at `now`, from its own progress to `progress`.
    pub fn fade_cloak(
        &mut self,
        now: f64,
        cloak: Cloak,
        progress: f32,
        tween: Tween,
    ) -> Result<PlaybackId> {
        cloak.check()?;
        check_range("progress", progress, 0.0, 1.0)?;
        let ends = [cloak.progress, progress];
        self.fire_tween(now, &FADE, &cloak, ends, tween).map(Option::unwrap_or_default)
    }

    /// Replaces all but the progress of a fading cloak, so that it can follow its wearer. Returns
    /// whether there is such a fade.
    pub fn update_cloak(&mut self, playback: PlaybackId, cloak: Cloak) -> Result<bool> {
        cloak.check()?;
        Ok(self.replace_tween_effect(playback, &cloak))
    }
}
