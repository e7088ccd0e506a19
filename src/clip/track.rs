//! One parameter of an effect in a clip, whose value is worked out for each playback that is drawn.

use std::ops::Range;

use super::{arguments::Arguments, keyframes::Keyframes, layer::Slot, played::Comfort};
use crate::effect::Accepts;

/// Ranges are into the numbers of a playback's arguments.
#[derive(Clone, Debug)]
pub(super) enum Source {
    Keyframes { keyframes: Keyframes, factor: Option<Range<usize>> },
    Argument(Range<usize>),
}

/// What the modes that make playbacks gentler do to a track.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Role {
    Plain,
    /// Each rise counts as a flash. With no flashes it is 0.
    Flash,
    /// A manga frame's impact. It counts too, but with no flashes it swells between these times.
    Impact([f64; 2]),
    /// A manga frame's white flash, which is counted with its impact.
    Glare,
    Shake,
}

#[derive(Clone, Debug)]
pub(super) struct Track {
    pub slot: Slot,
    pub accepts: Accepts,
    pub source: Source,
    pub role: Role,
}

impl Track {
    pub fn counts_as_flash(&self) -> bool {
        matches!(self.role, Role::Flash | Role::Impact(_))
    }

    /// Puts in `value` what was authored for `time`.
    pub fn evaluate(&self, time: f64, arguments: &Arguments, value: &mut Vec<f64>) {
        value.clear();
        match &self.source {
            Source::Argument(place) => {
                value.extend(arguments.numbers[place.clone()].iter().map(|&it| f64::from(it)));
            }
            Source::Keyframes { keyframes, factor } => {
                value.extend(keyframes.at(time, self.accepts.kind));
                let Some(place) = factor else { return };
                let factors = arguments.numbers[place.clone()].iter().cycle();
                for (index, (number, &factor)) in value.iter_mut().zip(factors).enumerate() {
                    *number = self.accepts.nearest(index, *number * f64::from(factor));
                }
            }
        }
    }

    /// The same as it is to be drawn. `is_dark` says that the flash limit refused its flash.
    pub fn evaluate_gently(
        &self,
        time: f64,
        arguments: &Arguments,
        (comfort, is_dark): (Comfort, bool),
        value: &mut Vec<f64>,
    ) {
        let is_off = match self.role {
            Role::Plain => false,
            Role::Flash => is_dark || comfort.no_flash,
            Role::Impact(_) => is_dark,
            Role::Glare => comfort.no_flash,
            Role::Shake => comfort.no_shake,
        };
        match self.role {
            _ if is_off => {
                value.clear();
                value.resize(self.accepts.numbers(), 0.0);
            }
            Role::Impact([start, end]) if comfort.no_flash => {
                self.evaluate(self.time_of_peak().unwrap_or(time), arguments, value);
                let share = if end > start { (time - start) / (end - start) } else { 0.0 };
                value.iter_mut().for_each(|impact| *impact *= swell(share.clamp(0.0, 1.0)));
            }
            _ => self.evaluate(time, arguments, value),
        }
    }

    fn time_of_peak(&self) -> Option<f64> {
        let Source::Keyframes { keyframes, .. } = &self.source else { return None };
        let highest =
            keyframes.keys.iter().rev().max_by(|one, other| one.1[0].total_cmp(&other.1[0]));
        highest.map(|(time, _)| *time)
    }
}

/// The share of its impact that a manga hit has with no flashes, after `share` of its time.
pub(super) fn swell(share: f64) -> f64 {
    4.0 * share * (1.0 - share) / 3.0
}
