//! What a scene or a clip knows of the time before a frame, for effects that leave something behind.

use glam::{Affine3A, Mat3A, Vec2, Vec4};

use crate::{
    error::{Error, Result, check_range, check_time},
    geometry::Rect,
    limits::MAX_COORDINATE,
};

/// Where a brush is at one time.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct BrushPoint {
    /// On the clock that the effect is drawn with.
    pub time: f64,
    /// In the same units as the effect's rectangle.
    pub position: Vec2,
}

impl BrushPoint {
    /// At `position` at `time`.
    pub const fn new(time: f64, position: Vec2) -> Self {
        Self { time, position }
    }
}

/// A brush of a scene or a clip, whose whole path is known in advance.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct BrushPath {
    /// In order of time.
    pub points: Vec<BrushPoint>,
    /// In texels. Without one it has the effect's.
    pub radius: Option<f64>,
    /// It paints from the first time until the second. Without them it always does.
    pub down: Option<[f64; 2]>,
}

impl BrushPath {
    /// One that follows `points`, and always paints.
    pub fn new(points: impl Into<Vec<BrushPoint>>) -> Self {
        Self { points: points.into(), ..Self::default() }
    }

    pub(crate) fn check(&self) -> Result<()> {
        let radius = self.radius.map(|radius| radius as f32);
        check_brush(&self.points, radius, self.down.unwrap_or_default())
    }
}

/// Refuses what no brush may have.
pub(crate) fn check_brush(path: &[BrushPoint], radius: Option<f32>, down: [f64; 2]) -> Result<()> {
    down.into_iter().try_for_each(|time| check_time("down", time))?;
    if let Some(radius) = radius {
        check_range("radius", radius, 0.0, MAX_COORDINATE)?;
    }
    for point in path {
        check_time("brush_path", point.time)?;
        check_position("brush_path", point.position)?;
    }
    if !path.is_sorted_by(|one, next| one.time <= next.time) {
        return Err(Error::invalid("brush_path", "in order of time"));
    }
    Ok(())
}

pub(crate) fn check_position(name: &str, position: Vec2) -> Result<()> {
    check_range(name, position.x, -MAX_COORDINATE, MAX_COORDINATE)?;
    check_range(name, position.y, -MAX_COORDINATE, MAX_COORDINATE)
}

/// The history of a layer, for [`Definition::draw_with_past`](crate::Definition::draw_with_past).
/// Its times are on the [painter's clock](crate::Painter::time), which keeps running through a
/// clip's loops. The default is for an effect that the host draws itself: it has not moved, and has
/// run since time 0.
#[derive(Clone, Copy, Default)]
#[non_exhaustive]
pub struct Past<'a> {
    /// Its brushes, if it [needs](crate::Needs::brushes) some.
    pub brushes: &'a [BrushPath],
    /// The seconds after which the brushes begin again, in a clip that loops.
    pub period: Option<f64>,
    /// Its [rectangle](crate::ParameterRole::Rect) at any time, where that has keyframes.
    pub rect_at: Option<&'a dyn Fn(f64) -> Rect>,
    /// Its playback's seed, mixed with its layer's number.
    pub seed: u32,
    pub(crate) history: Option<&'a dyn History>,
}

/// What a clip knows of one layer. A track is a parameter that has keyframes.
pub(crate) trait History {
    fn place_at(&self, time: f64) -> Affine3A;
    fn clip_axes_at(&self, time: f64) -> Mat3A;
    fn has_moved(&self) -> bool;
    fn host_axes(&self) -> Mat3A;
    fn track_of(&self, name: &str) -> Option<usize>;
    /// The first from that number on, with its parameter's name.
    fn track_from(&self, first: usize) -> Option<(usize, &str)>;
    fn value_at(&self, track: usize, time: f64) -> Vec4;
    fn range_of(&self, track: usize, number: usize) -> [f64; 2];
    fn key_after(&self, track: usize, time: f64) -> f64;
    /// The latest that began by `time`.
    fn span_before(&self, toggle: Option<usize>, time: f64) -> Option<[f64; 2]>;
}

impl<'a> Past<'a> {
    /// Where the effect was at `time`, for one that [needs its path](crate::Needs::path). This is
    /// the transform that its parents and its clip then gave it, from the space of its own
    /// parameters to the space that it is drawn in now.
    ///
    /// A flat effect's pixels stay pixels, unless it [is in the world](crate::Painter::is_in_world).
    /// They then become points of the 3D world, with its facing. A teleport is a step in time.
    pub fn place_at(&self, time: f64) -> Affine3A {
        self.history.map_or(Affine3A::IDENTITY, |history| history.place_at(time))
    }

    /// The axes that [`place_at`](Self::place_at) would have, if the effect had no parents in its clip.
    pub fn clip_axes_at(&self, time: f64) -> Mat3A {
        self.history.map_or(Mat3A::IDENTITY, |history| history.clip_axes_at(time))
    }

    /// Whether [`place_at`](Self::place_at) changes with time.
    pub fn has_moved(&self) -> bool {
        self.history.is_some_and(History::has_moved)
    }

    /// The present axes of [`place_at`](Self::place_at), without the rotation of the clip or the
    /// parents. Gravity is measured along these.
    pub fn host_axes(&self) -> Mat3A {
        self.history.map_or(Mat3A::IDENTITY, History::host_axes)
    }

    /// The keyframes of one of its parameters, if that has any.
    pub fn keys(&self, parameter: &str) -> Option<PastKeys<'a>> {
        let history = self.history?;
        Some(PastKeys { history, track: history.track_of(parameter)? })
    }

    /// All its parameters that have keyframes, with their names.
    pub fn all_keys(&self) -> impl Iterator<Item = (&'a str, PastKeys<'a>)> + use<'a> {
        let (history, mut first) = (self.history, 0);
        std::iter::from_fn(move || {
            let history = history?;
            let (track, name) = history.track_from(first)?;
            first = track + 1;
            Some((name, PastKeys { history, track }))
        })
    }

    /// The spans of time until `now` in which it ran, with the latest first: within its `during`, before
    /// its playback was stopped, and while the keyframes of the parameter `toggle` were on.
    ///
    /// A layer that fills a loop has a span for each lap, which begins just where the one before ends.
    pub fn spans(
        &self,
        toggle: Option<&str>,
        now: f64,
    ) -> impl Iterator<Item = [f64; 2]> + use<'a> {
        /// Spans that begin closer together than this are taken as one.
        const APART: f64 = 1e-6;
        let history = self.history;
        let toggle = history.zip(toggle).and_then(|(history, name)| history.track_of(name));
        let mut before = now;
        std::iter::from_fn(move || {
            let [start, end] = match history {
                Some(history) => history.span_before(toggle, before)?,
                None => (before >= 0.0).then_some([0.0, now])?,
            };
            // On a clock that has run for years, a microsecond is lost in rounding.
            before = (start.min(before) - APART).next_down();
            Some([start.min(now), end.min(now)])
        })
    }
}

/// A parameter's keyframes, from [`Past::keys`].
#[derive(Clone, Copy)]
pub struct PastKeys<'a> {
    history: &'a dyn History,
    track: usize,
}

impl PastKeys<'_> {
    /// The first four numbers of its value at `time`, in the units of files. Those that it lacks are 0.
    pub fn at(&self, time: f64) -> Vec4 {
        self.history.value_at(self.track, time)
    }

    /// The minimum and maximum, over all time, of the component `number` of its value. Both are 0
    /// for a component that it lacks.
    pub fn range(&self, number: usize) -> [f64; 2] {
        self.history.range_of(self.track, number)
    }

    /// The next time at which the value may jump or change direction: a key, the end of a loop, or
    /// a stop. Infinity if there is none.
    pub fn key_after(&self, time: f64) -> f64 {
        self.history.key_after(self.track, time)
    }
}

impl std::fmt::Debug for PastKeys<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("PastKeys").finish_non_exhaustive()
    }
}

impl std::fmt::Debug for Past<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Past").field("brushes", &self.brushes).finish_non_exhaustive()
    }
}
