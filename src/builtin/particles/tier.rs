//! Which variant of the vertex stage an emitter needs. All draw alike what they can draw.

use glam::Vec3;

use super::{
    Orient, Particles,
    defaults::{has_curve, is_used},
};

/// `ashfx_particle_emitter.glsl` takes it from the variant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Tier {
    /// One run of an emitter that stands still, with gravity, drag, and curves only of size and colour.
    Plain,
    /// All whose motion has a closed form.
    Full,
    /// Those before and after them, where keyframes act on births.
    FullWithKeys,
    SteppedWithKeys,
    /// All whose motion has none.
    Stepped,
}

impl Tier {
    pub const COUNT: u32 = 5;

    pub fn with_keys(self) -> Self {
        if self == Self::Stepped { Self::SteppedWithKeys } else { Self::FullWithKeys }
    }
}

impl Particles {
    /// `has_lists` says whether it has a path, points or several runs.
    pub(super) fn tier(&self, has_lists: bool) -> Tier {
        if self.needs_steps() {
            Tier::Stepped
        } else if has_lists || self.needs_full_tier() {
            Tier::Full
        } else {
            Tier::Plain
        }
    }

    fn changes_speed_steadily(&self) -> bool {
        is_used(&self.damping) || is_used(&self.acceleration)
    }

    pub(super) fn needs_steps(&self) -> bool {
        let by_place = [
            &self.radial_acceleration,
            &self.tangential_acceleration,
            &self.orbit,
            &self.radial_speed,
            &self.turbulence,
        ];
        let has_drag = is_used(&self.drag);
        let has_curves = has_curve(&self.speed) || has_curve(&self.gravity_scale);
        by_place.into_iter().any(is_used)
            || self.speed_limit.is_some()
            || self.scale_by_speed.is_some()
            || is_used(&self.quadratic_drag)
            || [&self.drag, &self.damping, &self.acceleration].into_iter().any(has_curve)
            || (has_drag && has_curves)
            || (self.changes_speed_steadily()
                && (has_drag || has_curves || self.gravity != Vec3::ZERO))
    }

    fn needs_full_tier(&self) -> bool {
        let curved =
            [&self.speed, &self.angle, &self.spin, &self.stretch, &self.alpha, &self.brightness];
        let given = [&self.gravity_scale, &self.hue, &self.frame, &self.frame_rate, &self.cycles];
        curved.into_iter().any(has_curve)
            || given.into_iter().any(Option::is_some)
            || self.changes_speed_steadily()
            || self.grid.is_some()
            || self.color.palette_gradient().is_some()
            || self.proportions.as_ref().is_some_and(|it| it.is_random() || it.curve(0).is_some())
            || matches!(
                self.orient,
                Some(Orient::Upright | Orient::Heading | Orient::Tumble | Orient::Fixed)
            )
            || self.may_need_squash()
    }
}
