//! For how long a clip shows after its end, with the clips that it plays.

use super::{
    arguments::Arguments,
    loaded::{Clip, State},
    schedule::Lingering,
    script::{Ending, Head},
    timeline::Timeline,
};

impl Clip {
    pub(super) fn lingering_with(&self, arguments: &Arguments) -> Lingering {
        if self.lingering().seconds == 0.0 || *arguments.parameters() == self.inputs().defaults {
            return self.lingering();
        }
        let mut state = self.state();
        let Some(State { timelines, value, .. }) = state.as_mut() else { return self.lingering() };
        lingering_of(timelines, self.head(), arguments, value)
    }
}

/// How long a clip's layers outlive it. `value` is only for its memory.
pub(super) fn lingering_of(
    timelines: &mut [Timeline],
    head: &Head,
    arguments: &Arguments,
    value: &mut Vec<f64>,
) -> Lingering {
    let mut lingering = Lingering::default();
    for timeline in timelines.iter_mut().filter(|it| it.can_linger && it.ever_shows()) {
        let seconds = timeline.lingers(arguments, value);
        let from = match timeline.played().zip(timeline.firing_times(head)) {
            Some((played, _)) if played.firing.on_stop => head.duration,
            Some((played, [start, _])) if played.clip().head().ending == Ending::Stop => start,
            _ => timeline.during[1],
        };
        lingering.add(seconds, from.min(head.duration));
    }
    lingering
}
