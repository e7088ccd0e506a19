//! What a layer's effect is told of its [past](crate::Past).

use glam::{Affine3A, Mat3A, Quat, Vec3, Vec4};

use super::{
    group::Inherited,
    keyframes::Keyframes,
    layer::Layer,
    nesting::Nesting,
    path::{Path, Waypoint},
    place::{Place, Space},
    pose::Slot,
    schedule::{INSTANT, Schedule},
    script::Head,
    timeline::Timeline,
    track::{Curve, Extreme, Moment},
};
use crate::{
    draw::{Facing, Painter},
    effect::History,
};

/// What its playback adds to a layer's past.
#[derive(Clone, Copy)]
pub(super) struct Run<'a> {
    /// The age at which it was stopped, or infinity.
    pub stop: f64,
    pub place: Option<&'a Place>,
    /// `None` if it has not moved.
    pub path: Option<&'a dyn Path>,
    /// Where another clip plays its clip.
    pub nesting: Option<&'a Nesting<'a>>,
    /// A warm-up must see the layer draw, so there it has just begun to run, whatever the time.
    pub trial: Option<Trial>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Trial {
    Still,
    Moving,
}

impl Run<'_> {
    /// That of a scene's own layers.
    pub const UNPLACED: Self =
        Self { stop: f64::INFINITY, place: None, path: None, nesting: None, trial: None };
}

/// One layer of one playback, as a frame draws it.
pub(super) struct LayerDraw<'a> {
    pub layer: &'a Layer,
    pub head: &'a Head,
    pub moment: &'a Moment<'a>,
    /// Tells its playback from every other, in this frame and the next.
    pub playback: u64,
    /// The layer's place in its script.
    pub number: usize,
    pub opacity: f32,
    pub run: &'a Run<'a>,
}

pub(super) struct LayerHistory<'a> {
    timeline: &'a Timeline,
    draw: &'a LayerDraw<'a>,
    now: f64,
    /// For a flat layer in the 3D world: a pixel to its right, down and away, and its facing.
    flat_axes: Option<(Mat3A, Facing)>,
}

impl<'a> LayerHistory<'a> {
    #[inline]
    pub fn new(timeline: &'a Timeline, draw: &'a LayerDraw<'a>, painter: &Painter<'_>) -> Self {
        let is_in_world = timeline.has_path && painter.is_in_world();
        let flat_axes = if is_in_world { painter.flat_axes() } else { None };
        Self { timeline, draw, now: painter.time(), flat_axes }
    }

    fn schedule(&self) -> Schedule<'a> {
        Schedule { head: self.draw.head, stop: self.draw.run.stop }
    }

    fn inherited_at(&self, age: f64) -> Option<Inherited> {
        let outer = self.draw.run.nesting.map(|nesting| nesting.at(age));
        if self.timeline.parents.is_none() {
            return outer;
        }
        let moment = Moment { time: self.schedule().held_time_at(age), ..*self.draw.moment };
        self.timeline.inherited(&moment, outer.as_ref())
    }

    /// From the clip's space when it was at `then` to the space that the layer is drawn in.
    /// `is_3d` asks for that of its 3D world, whatever the layer is.
    fn clip_at(&self, place: &Place, [now, then]: &[Waypoint; 2], is_3d: bool) -> Affine3A {
        let (way, scale) = ((then.position - now.position) / now.scale, then.scale / now.scale);
        let from_host = now.orientation.inverse();
        let turn = match then.orientation == now.orientation {
            true => Quat::IDENTITY,
            false => from_host * then.orientation,
        };
        let own = (self.flat_axes, self.timeline.space);
        let (matrix3, way) = match if is_3d { (None, Space::World) } else { own } {
            (Some((axes, facing)), _) => {
                let is_in_plane = matches!(facing, Facing::Plane(_));
                let axes = if is_in_plane { Mat3A::from_quat(turn) * axes } else { axes };
                (axes * Mat3A::from_rotation_z(then.rotation) * scale, from_host * way)
            }
            (None, Space::World) if place.position().is_some() => {
                (Mat3A::from_quat(turn) * scale, from_host * way)
            }
            (None, Space::World) => (Mat3A::from_quat(turn), Vec3::ZERO),
            (None, _) => {
                let scale = Mat3A::from_diagonal(Vec3::new(scale, scale, 1.0));
                (
                    Mat3A::from_rotation_z(then.rotation - now.rotation) * scale,
                    way.rotate_z(-now.rotation),
                )
            }
        };
        Affine3A { matrix3, translation: way.into() }
    }

    /// The same from the space that its parents leave it.
    fn parents_at(
        &self,
        place: &Place,
        waypoints: &[Waypoint; 2],
        inherited: &Inherited,
    ) -> Affine3A {
        let clip = self.clip_at(place, waypoints, false);
        let [x, y, offset] =
            inherited.flat.to_cols_array_2d().map(|[x, y]| Vec3::new(x, y, 0.0).into());
        let flat = Affine3A::from_cols(x, y, Vec3::Z.into(), offset);
        let Some((axes, facing)) = self.flat_axes else {
            return clip
                * if self.timeline.space == Space::World { inherited.solid.matrix } else { flat };
        };
        let anchor = self.clip_at(place, waypoints, true) * inherited.anchor.matrix;
        let matrix3 = match facing {
            Facing::Plane(_) => {
                anchor.matrix3 * axes * Mat3A::from_rotation_z(waypoints[1].rotation)
            }
            _ => clip.matrix3 * Mat3A::from_diagonal(inherited.anchor.scale()),
        };
        Affine3A { matrix3, ..anchor } * flat
    }

    fn place_under(&self, inherited: impl FnOnce() -> Option<Inherited>, time: f64) -> Affine3A {
        if !self.timeline.has_path {
            return Affine3A::IDENTITY;
        }
        let run = self.draw.run;
        let place = run.place.copied().unwrap_or_default();
        let now = place.waypoint();
        let then = run.path.filter(|_| time < self.now).map_or(now, |path| path.at(time));
        match inherited() {
            Some(inherited) => self.parents_at(&place, &[now, then], &inherited),
            None => self.clip_at(&place, &[now, then], false),
        }
    }
}

impl History for LayerHistory<'_> {
    fn clip_axes_at(&self, time: f64) -> Mat3A {
        self.place_under(|| self.draw.run.nesting.map(|nesting| nesting.at(time)), time).matrix3
    }

    fn place_at(&self, time: f64) -> Affine3A {
        let run = self.draw.run;
        let mut placed = self.place_under(|| self.inherited_at(time), time);
        if run.trial == Some(Trial::Moving) {
            placed.translation.x += 1000.0 * (time - self.now) as f32;
        }
        placed
    }

    fn has_moved(&self) -> bool {
        let run = self.draw.run;
        run.path.is_some()
            || self.timeline.parents.as_ref().is_some_and(|it| it.may_change)
            || run.nesting.is_some_and(|it| it.earlier.is_some())
            || run.trial == Some(Trial::Moving)
    }

    fn host_axes(&self) -> Mat3A {
        let now = self.draw.run.place.copied().unwrap_or_default().waypoint();
        match (self.flat_axes, self.timeline.space) {
            (Some((axes, _)), _) => axes,
            (None, Space::World) => Mat3A::from_quat(now.orientation.inverse()),
            (None, _) => Mat3A::from_rotation_z(-now.rotation),
        }
    }

    fn track_of(&self, name: &str) -> Option<usize> {
        let described = self.timeline.instance().described();
        self.timeline.tracks().iter().position(|track| {
            matches!(track.curve, Curve::Keyframes { .. })
                && matches!(track.slot, Slot::Instance(index) if described[index].name == name)
        })
    }

    fn track_from(&self, first: usize) -> Option<(usize, &str)> {
        self.timeline.tracks().iter().enumerate().skip(first).find_map(|(number, track)| {
            let (Curve::Keyframes { .. }, Slot::Instance(index)) = (&track.curve, track.slot)
            else {
                return None;
            };
            Some((number, self.timeline.instance().described()[index].name()))
        })
    }

    fn value_at(&self, track: usize, time: f64) -> Vec4 {
        let track = &self.timeline.tracks()[track];
        let mut value = Vec4::ZERO;
        let Curve::Keyframes { keyframes, .. } = &track.curve else { return value };
        let numbers = keyframes.at(self.schedule().held_time_at(time), &track.accepts);
        for (index, number) in numbers.take(4).enumerate() {
            let factor = track.factor(index, self.draw.moment.arguments)
                * track.share_left(index, self.draw.moment);
            value[index] = track.accepts.nearest(index, number * factor) as f32;
        }
        value
    }

    fn range_of(&self, track: usize, number: usize) -> [f64; 2] {
        let track = &self.timeline.tracks()[track];
        let arguments = self.draw.moment.arguments;
        [Extreme::Least, Extreme::Greatest].map(|extreme| {
            let has_it = number < track.accepts.numbers();
            has_it.then(|| track.extreme(extreme, number, arguments)).flatten().unwrap_or(0.0)
        })
    }

    fn key_after(&self, track: usize, time: f64) -> f64 {
        let Some(keyframes) = self.timeline.keyframes(track) else { return f64::INFINITY };
        self.schedule().key_after(time, |time| keyframes.key_after(time))
    }

    fn span_before(&self, toggle: Option<usize>, time: f64) -> Option<[f64; 2]> {
        if let Some(trial) = self.draw.run.trial {
            let [long_ago, just_now] = [10.0, 1e-3].map(|seconds| self.now - seconds);
            return [[just_now, self.now], [long_ago, just_now]]
                .into_iter()
                .take(if trial == Trial::Still { 1 } else { 2 })
                .find(|it| it[0] <= time);
        }
        let toggle = toggle.and_then(|track| match &self.timeline.tracks()[track].curve {
            Curve::Keyframes { keyframes, .. } => Some(keyframes),
            _ => None,
        });
        let [start, end] = self.timeline.during;
        self.schedule().span_before(time, &|time| {
            let always = Some([f64::NEG_INFINITY, f64::INFINITY]);
            let [on, off] =
                toggle.map_or(always, |keys| on_before(keys, time.min(end - INSTANT)))?;
            (start <= time && start < off.min(end)).then_some([on.max(start), off.min(end)])
        })
    }
}

/// The latest span that began by `time` in which a toggle is on.
fn on_before(keyframes: &Keyframes, time: f64) -> Option<[f64; 2]> {
    let keys = &keyframes.keys[..];
    let is_on = |(_, value): &(f64, Vec<f64>)| value[0] != 0.0;
    let once = |time: f64| {
        let reached = keys.partition_point(|(at, _)| *at <= time).max(1);
        let last_on = keys[..reached].iter().rposition(is_on)?;
        let last_off = keys[..last_on].iter().rposition(|key| !is_on(key));
        let next_off = keys[last_on..].iter().find(|key| !is_on(key));
        let on = last_off.map_or(f64::NEG_INFINITY, |index| keys[index + 1].0);
        Some([on, next_off.map_or(f64::INFINITY, |(at, _)| *at)])
    };
    let (first, last) = (keys[0].0, keys[keys.len() - 1].0);
    if !keyframes.loops || last <= first || keys.iter().all(is_on) {
        return once(time);
    }
    let lap_start = ((time - first) / (last - first)).floor() * (last - first);
    let in_lap = |shift: f64, time: f64| {
        Some(once(time.min(last - INSTANT))?.map(|edge| edge.clamp(first, last) + shift))
    };
    in_lap(lap_start, time - lap_start).or_else(|| in_lap(lap_start - (last - first), last))
}
