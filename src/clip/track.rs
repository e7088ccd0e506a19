//! One parameter of a layer, whose value is worked out for each playback that is drawn.

use std::ops::Range;

use super::{
    arguments::Arguments,
    flashes::GentleModes,
    keyframes::{Keyframes, Ramp},
    pose::{PosedInstance, Slot},
};
use crate::effect::{Accepts, EffectInstance};

/// What a track's value follows. Ranges are into the numbers of a playback's parameters.
#[derive(Clone, Debug)]
pub(super) enum Curve {
    Keyframes {
        keyframes: Keyframes,
        factor: Option<Range<usize>>,
    },
    Argument(Range<usize>),
    Ramp(Ramp),
    /// It keeps the value of the playback's own effect, until a gentle mode turns it off.
    AsGiven,
}

/// What a track can do to a sensitive player. They are those of `ParameterRole`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Hazard {
    Flash,
    /// That of a colour with opacity. Distance fades only the opacity, since the rest would turn grey.
    ColorFlash,
    /// With no flashes it swells between these times.
    Hit {
        during: [f64; 2],
    },
    HitBrightness,
    Shake,
}

impl Hazard {
    fn is_off(self, &Moment { modes, is_flash_refused, .. }: &Moment<'_>) -> bool {
        match self {
            Self::Flash | Self::ColorFlash => is_flash_refused || modes.no_flash,
            Self::Hit { .. } => is_flash_refused,
            Self::HitBrightness => modes.no_flash,
            Self::Shake => modes.no_shake,
        }
    }
}

/// The time and the playback that tracks are evaluated for.
#[derive(Clone, Copy)]
pub(super) struct Moment<'a> {
    /// On the clock of the keyframes.
    pub time: f64,
    pub arguments: &'a Arguments,
    pub modes: GentleModes,
    /// Whether the flash limit refused the playback's latest flash.
    pub is_flash_refused: bool,
    /// What distance leaves of flashes and shakes.
    pub strength: f32,
}

impl<'a> Moment<'a> {
    pub fn as_authored(time: f64, arguments: &'a Arguments) -> Self {
        Self {
            time,
            arguments,
            modes: GentleModes::default(),
            is_flash_refused: false,
            strength: 1.0,
        }
    }
}

/// One end of the values that a number takes.
#[derive(Clone, Copy)]
pub(super) enum Extreme {
    Least,
    Greatest,
    FurthestFromZero,
}

impl Extreme {
    fn of(self, one: f64, other: f64) -> f64 {
        match self {
            Self::Least => one.min(other),
            Self::Greatest => one.max(other),
            Self::FurthestFromZero if other.abs() > one.abs() => other,
            Self::FurthestFromZero => one,
        }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Track {
    pub slot: Slot,
    pub accepts: Accepts,
    pub curve: Curve,
    pub hazard: Option<Hazard>,
}

impl Track {
    pub fn counts_as_flash(&self) -> bool {
        matches!(self.hazard, Some(Hazard::Flash | Hazard::ColorFlash | Hazard::Hit { .. }))
    }

    /// Whether it is a tween's, and goes beyond the numbers that the tween was given.
    pub fn is_overshooting_tween(&self) -> bool {
        use Ramp::{Between, Fade, Grow};
        let Curve::Ramp(Grow(easing) | Fade(easing) | Between(easing)) = self.curve else {
            return false;
        };
        easing.range() != [0.0, 1.0]
    }

    /// Puts in `value` what is to be drawn, or nothing if the value in `instance` stays or its argument is unset.
    #[inline]
    pub fn evaluate(&self, moment: &Moment<'_>, instance: &EffectInstance, value: &mut Vec<f64>) {
        value.clear();
        match self.hazard {
            None => self.add_numbers(moment.time, moment.arguments, instance, value),
            Some(hazard) => self.add_gentle_numbers(hazard, moment, instance, value),
        }
    }

    /// Gives `values` what was evaluated.
    #[inline(always)]
    pub fn apply(&self, value: &[f64], values: &mut PosedInstance) {
        if !value.is_empty() {
            values.store(self.slot, value);
        } else if let (Curve::Argument(_), Slot::Instance(index)) = (&self.curve, self.slot) {
            // The index is of a parameter that was found.
            values.instance.reset_at(index).ok();
        }
    }

    /// Adds to `value` what the gentle modes, the flash limit and distance leave of it.
    #[inline(never)]
    fn add_gentle_numbers(
        &self,
        hazard: Hazard,
        moment: &Moment<'_>,
        instance: &EffectInstance,
        value: &mut Vec<f64>,
    ) {
        let Moment { time, arguments, modes, .. } = *moment;
        match hazard {
            _ if hazard.is_off(moment) => value.resize(self.accepts.numbers(), 0.0),
            Hazard::Hit { during: [start, end] } if modes.no_flash => {
                self.add_numbers(self.time_of_peak().unwrap_or(time), arguments, instance, value);
                let share = if end > start { (time - start) / (end - start) } else { 0.0 };
                value.iter_mut().for_each(|peak| *peak *= swell(share.clamp(0.0, 1.0)));
            }
            _ => self.add_numbers(time, arguments, instance, value),
        }
        if moment.strength < 1.0 {
            for (index, number) in value.iter_mut().enumerate() {
                *number = self.accepts.nearest(index, *number * self.share_left(index, moment));
            }
        }
    }

    /// What the gentle modes, the flash limit and distance multiply the number at `index` by.
    pub fn share_left(&self, index: usize, moment: &Moment<'_>) -> f64 {
        match self.hazard {
            Some(hazard) if hazard.is_off(moment) => 0.0,
            // A hit's brightness already fades with the hit.
            None | Some(Hazard::HitBrightness) => 1.0,
            Some(Hazard::ColorFlash) if index < 3 => 1.0,
            Some(_) => moment.strength.into(),
        }
    }

    /// Puts in `value` one extreme of each number over all time, or nothing for a tween, whose
    /// numbers follow from those that it was given.
    pub fn evaluate_extreme(&self, extreme: Extreme, arguments: &Arguments, value: &mut Vec<f64>) {
        let extreme = match extreme {
            Extreme::FurthestFromZero if self.accepts.restrains => Extreme::Least,
            _ => extreme,
        };
        value.clear();
        value.extend(
            (0..self.accepts.numbers()).filter_map(|it| self.extreme(extreme, it, arguments)),
        );
    }

    /// The same for the number at `index`.
    pub fn extreme(&self, extreme: Extreme, index: usize, arguments: &Arguments) -> Option<f64> {
        let authored = match &self.curve {
            Curve::Argument(place) => {
                f64::from(arguments.parameters().numbers_at(place)?[index % place.len()])
            }
            Curve::Keyframes { keyframes, .. } => {
                let factor = self.factor(index, arguments);
                let ends = keyframes.range(index).map(|end| self.accepts.nearest(index, end));
                let [one, other] = ends.map(|end| self.accepts.nearest(index, end * factor));
                extreme.of(one, other)
            }
            Curve::Ramp(_) | Curve::AsGiven => return None,
        };
        Some(if self.hazard.is_some() { extreme.of(authored, 0.0) } else { authored })
    }

    /// What the game multiplies the number at `index` of its keyframes by.
    pub fn factor(&self, index: usize, arguments: &Arguments) -> f64 {
        let Curve::Keyframes { factor: Some(place), .. } = &self.curve else { return 1.0 };
        arguments.parameters().numbers[place.start + index % place.len()].into()
    }

    /// Adds to `value` what was authored for `time`.
    #[inline(always)]
    fn add_numbers(
        &self,
        time: f64,
        arguments: &Arguments,
        instance: &EffectInstance,
        value: &mut Vec<f64>,
    ) {
        let numbers_in = |place: &Range<usize>| {
            arguments.parameters().numbers[place.clone()].iter().map(|&number| f64::from(number))
        };
        match &self.curve {
            Curve::Argument(place) => {
                let numbers = arguments.parameters().numbers_at(place).unwrap_or_default();
                value.extend(numbers.iter().map(|&number| f64::from(number)));
            }
            Curve::Keyframes { keyframes, factor } => {
                // `extend` is too large to be inlined, and there are seldom over four numbers.
                for number in keyframes.at(time, &self.accepts) {
                    value.push(number);
                }
                let Some(place) = factor else { return };
                let factors = numbers_in(place).cycle();
                for (index, (number, factor)) in value.iter_mut().zip(factors).enumerate() {
                    *number = self.accepts.nearest(index, *number * factor);
                }
            }
            Curve::Ramp(ramp) => {
                let (Arguments::Effect(effect), Slot::Instance(index)) = (arguments, self.slot)
                else {
                    return;
                };
                let field = instance.values().field(index);
                value.extend((0..self.accepts.numbers()).filter_map(|number| {
                    let ramped = ramp.at(time, field?.load(number)? as f32, effect.ends);
                    Some(self.accepts.nearest(number, ramped.into()))
                }));
            }
            Curve::AsGiven => {}
        }
    }

    fn time_of_peak(&self) -> Option<f64> {
        match &self.curve {
            Curve::Keyframes { keyframes, .. } => {
                let keys = keyframes.keys.iter().rev();
                let highest = keys.max_by(|(_, one), (_, other)| one[0].total_cmp(&other[0]));
                highest.map(|(time, _)| *time)
            }
            Curve::Ramp(Ramp::Fade(_)) => Some(0.0),
            _ => None,
        }
    }
}

/// The share of its peak that a hit has with no flashes, after `share` of its time.
fn swell(share: f64) -> f64 {
    4.0 * share * (1.0 - share) / 3.0
}
