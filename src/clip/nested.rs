//! A clip that another clip plays. Each firing is a playback of its own, which is worked out from
//! the outer one whenever it is needed.

use super::{
    arguments::Arguments,
    clip_layer::ClipLayer,
    extent::Extent,
    group::Inherited,
    loaded::Clip,
    nesting::Nesting,
    path::{Path, Waypoint},
    place::PlacedView,
    playback::Playback,
    schedule::INSTANT,
    script::{Ending, Head},
    sight::Sight,
    timeline::Timeline,
    track::{Extreme, Moment},
    turn::Turn,
};
use crate::{
    draw::{Painter, mix_seed},
    error::Result,
    limits::MAX_CLIP_EFFECTS,
};

/// The latest firings of one layer that are drawn at once, where a loop fires it in each lap.
const MOST_FIRINGS: usize = 16;

/// The playback of the outer clip, as a frame finds it.
pub(super) struct Outer<'a> {
    pub playback: &'a Playback,
    pub head: &'a Head,
    pub moment: &'a Moment<'a>,
    pub age: f64,
}

/// One firing. Its playback starts at 0 on its own clock.
pub(super) struct Fired {
    pub playback: Playback,
    pub age: f64,
    /// Tells it from the other firings of the outer playback.
    pub key: u32,
    /// On the outer playback's clock.
    start: f64,
    speed: f64,
}

impl Fired {
    fn outer_age(&self, age: f64) -> f64 {
        self.start + age / self.speed
    }
}

struct InnerPath<'a>(&'a dyn Path, &'a Fired);

impl Path for InnerPath<'_> {
    fn at(&self, age: f64) -> Waypoint {
        self.0.at(self.1.outer_age(age))
    }
}

impl Timeline {
    /// The layer, if it plays a clip. It has the values that it was last given.
    pub fn played(&self) -> Option<&ClipLayer> {
        self.plays_clip.then(|| self.instance().values_as()).flatten()
    }

    /// When its clip is fired and stopped, on the clock of the keyframes.
    pub fn firing_times(&self, head: &Head) -> Option<[f64; 2]> {
        let firing = self.played()?.firing;
        let start = firing.start.max(self.during[0]);
        // One that is fired in the outro runs to the end of that.
        let is_in_outro =
            head.looped().is_some_and(|[_, end]| start >= end && self.during[1] == end);
        let end = if is_in_outro { head.duration } else { self.during[1] };
        Some([start, firing.stop.map_or(end, |stop| stop.min(end))])
    }

    /// The ages of the outer playback at which it was fired and stopped, with the latest first.
    fn runs(&self, outer: &Outer<'_>) -> impl Iterator<Item = [f64; 2]> {
        let (head, schedule) = (outer.head, outer.playback.schedule(outer.head));
        let mut before = Some(outer.age);
        std::iter::from_fn(move || {
            let (played, [start, end]) = self.played().zip(self.firing_times(head))?;
            let age = before.take()?;
            if played.firing.on_stop {
                let ends = if head.ending == Ending::Stop { schedule.end() } else { schedule.stop };
                return Some([ends + played.firing.start.max(0.0), f64::INFINITY]);
            }
            let on_before = |time| (start <= time && start < end).then_some([start, end]);
            let [fired, left] = schedule.span_before(age, &on_before)?;
            let ends_by_itself = played.clip().head().ending == Ending::Stop;
            // One that loops too runs on through the laps that it fills.
            if !ends_by_itself && head.looped().is_some_and(|[from, to]| start <= from && to <= end)
            {
                return Some([start, if left > age { f64::INFINITY } else { left }]);
            }
            before = Some(fired - INSTANT);
            let last =
                head.looped().filter(|[_, to]| start < *to).map_or(head.duration, |it| it[1]);
            // One that was fired before its outer clip began has that much of a start.
            let early = if fired == 0.0 { played.firing.start.min(0.0) } else { 0.0 };
            Some([fired + early, if ends_by_itself && end >= last { f64::INFINITY } else { left }])
        })
    }

    /// Shows `visit` each firing of its clip that still shows, with the earliest first.
    pub fn for_each_firing(
        &self,
        outer: &Outer<'_>,
        number: usize,
        mut visit: impl FnMut(&Clip, &Fired) -> Result<()>,
    ) -> Result<()> {
        let Some(played) = self.played().filter(|_| self.ever_shows()) else { return Ok(()) };
        let (clip, speed) = (played.clip(), played.least_speed());
        let lingering = clip.lingering_with(&played.arguments());
        let firing = |[start, stop]: [f64; 2]| {
            let place = played.firing.facing_or(outer.playback.place);
            let mut playback = Playback::new(0.0, place, played.arguments());
            let lap = if played.firing.on_stop { 0 } else { (start as f32).to_bits() };
            let key = mix_seed(number as u32, lap);
            let derived = mix_seed(outer.playback.seed, key);
            playback.seed = played.firing.seed.unwrap_or(derived);
            (playback.stop, playback.lingering) = ((stop - start) * speed, lingering);
            playback.flashes = outer.playback.flashes;
            let age = (outer.age - start) * speed;
            (age >= 0.0 && playback.shows_at(age, clip.head())).then_some(Fired {
                playback,
                age,
                key,
                start,
                speed,
            })
        };
        let (mut runs, mut count) = ([[0.0; 2]; MOST_FIRINGS], 0);
        for run in self.runs(outer).take(MOST_FIRINGS).take_while(|&run| firing(run).is_some()) {
            runs[count] = run;
            count += 1;
        }
        runs[..count]
            .iter()
            .rev()
            .filter_map(|&run| firing(run))
            .try_for_each(|it| visit(clip, &it))
    }

    /// Draws those layers of its clip that are in the stage of `turn`.
    pub fn draw_played(
        &self,
        painter: &mut Painter<'_>,
        outer: &Outer<'_>,
        turn: &Turn<'_>,
        number: usize,
        first_on_top: Option<usize>,
    ) -> Result<()> {
        let (Some(parents), Some(played)) = (&self.parents, self.played()) else { return Ok(()) };
        let around = turn.nesting.copied().unwrap_or(Nesting::still(Inherited::NOTHING));
        // In the world, each clip has its own pixels.
        let in_own_pixels = |inherited: Inherited| {
            let is_in_world = inherited.is_in_world || outer.playback.place.position().is_some();
            let ratio = played.clip().head().pixels_per_unit / outer.head.pixels_per_unit;
            inherited.in_other_pixels(if is_in_world { ratio } else { 1.0 })
        };
        let now = in_own_pixels(parents.at(outer.moment, &around.now));
        self.for_each_firing(outer, number, |clip, fired| {
            let earlier = |age| {
                let age = fired.outer_age(age);
                let time = outer.playback.schedule(outer.head).held_time_at(age);
                in_own_pixels(parents.at(&Moment { time, ..*outer.moment }, &around.at(age)))
            };
            let may_change = parents.may_change || around.earlier.is_some();
            let firing = mix_seed(around.first_canvas as u32, fired.key);
            let nesting = Nesting {
                now,
                earlier: may_change.then_some(&earlier),
                first_on_top,
                first_canvas: (firing as usize).wrapping_mul(MAX_CLIP_EFFECTS as usize),
            };
            let path = turn.path.map(|path| InnerPath(path, fired));
            let turn = Turn {
                sight: Sight { clock: fired.age, ..turn.sight },
                path: path.as_ref().map(|path| path as &dyn Path),
                nesting: Some(&nesting),
                ..*turn
            };
            painter.with_soft(self.values.stance.soft_distance(), |painter| {
                let view = &mut PlacedView::new(painter);
                clip.draw(painter, &fired.playback, &turn, view)
            })
        })
    }

    /// What holds its clip with any of the arguments that it is given.
    pub fn played_extent(
        &mut self,
        painter: &Painter<'_>,
        arguments: &Arguments,
        value: &mut Vec<f64>,
    ) -> Extent {
        let extremes = [Extreme::Least, Extreme::Greatest, Extreme::FurthestFromZero];
        let [least, greatest, largest] = extremes.map(|extreme| {
            self.take_extreme(extreme, arguments, value);
            self.played().map(|it| it.clip().measure(&it.arguments(), painter)).unwrap_or_default()
        });
        least.joined(&greatest).joined(&largest)
    }
}
