//! A scene's clip at any time, from the keyframes on its place and its speed. So any frame can be
//! drawn with none before it.

use glam::{Vec2, Vec3};

use super::{
    firing::Firing,
    keyframes::Keyframes,
    layer::Layer,
    path::{Path, Wake, Waypoint},
};
use crate::{
    effect::{Accepts, ParameterKind},
    sphere::Sphere,
};

const ANY_NUMBER: Accepts = Accepts::any(ParameterKind::Number);

const PLACING: [&str; 5] = ["center", "position", "scale", "rotation", "angles"];

pub(crate) struct ClipMotion<'a> {
    /// At the scene's time.
    firing: Firing,
    /// Those of each of `PLACING`.
    place_keys: [Option<&'a Keyframes>; 5],
    speed_keys: Option<&'a Keyframes>,
    pub now: f64,
}

impl<'a> ClipMotion<'a> {
    /// Without its `layer` it has no keyframes.
    pub fn new(firing: Firing, layer: Option<&'a Layer>, now: f64) -> Self {
        let keys = |name| layer?.keyframes(name);
        Self { firing, place_keys: PLACING.map(keys), speed_keys: keys("speed"), now }
    }

    /// The playback's own clock at a time of the scene's. They agree until it starts.
    pub fn clock_at(&self, time: f64) -> f64 {
        let Firing { start, speed, .. } = self.firing;
        match self.speed_keys {
            _ if time <= start => time,
            Some(keys) => start + (integral(keys, time) - integral(keys, start)),
            None if speed == 1.0 => time,
            None => start + (time - start) * speed,
        }
    }

    /// `None` if it stays in one place.
    pub fn path(&self) -> Option<&dyn Path> {
        self.place_keys.iter().any(Option::is_some).then_some(self)
    }

    /// Keyframes can go anywhere between any two times, so it is for sorting, and culls nothing.
    pub fn wake(&self, seconds: f64) -> Option<Wake> {
        let age = self.clock_at(self.now) - self.firing.start;
        let middle = self.path()?.at(age - 0.5 * seconds).position;
        Some(Wake { bounds: Sphere::new(middle, f32::INFINITY), largest_scale: 1.0 })
    }

    /// The scene's time when the playback had this age.
    pub fn time_at(&self, age: f64) -> f64 {
        let Firing { start, speed, .. } = self.firing;
        if self.speed_keys.is_none() {
            return if speed > 0.0 { start + age.max(0.0) / speed } else { self.now };
        }
        let (mut earlier, mut later) = (start, self.now);
        while later - earlier > 1e-5 {
            let middle = earlier.midpoint(later);
            if self.clock_at(middle) - start < age { earlier = middle } else { later = middle }
        }
        later
    }
}

impl Path for ClipMotion<'_> {
    fn at(&self, age: f64) -> Waypoint {
        let time = self.time_at(age);
        let [center, position, scale, rotation, angles] = self.place_keys.map(|keys| {
            let mut numbers = keys?.at(time, &ANY_NUMBER);
            Some(Vec3::from([(); 3].map(|()| numbers.next().unwrap_or(0.0) as f32)))
        });
        let mut firing = self.firing;
        firing.center = center.map(|it| Vec2::new(it.x, it.y)).or(firing.center);
        firing.position = position.or(firing.position);
        firing.scale = scale.map_or(firing.scale, |it| it.x.max(0.0));
        firing.rotation = rotation.map_or(firing.rotation, |it| it.x.to_radians());
        firing.angles = angles.unwrap_or(firing.angles);
        firing.place().waypoint()
    }
}

/// Of a speed, from its first key to `time`.
fn integral(keyframes: &Keyframes, time: f64) -> f64 {
    // Gauss's rule with two points in each quarter, which is exact for the easings that are cubics.
    let between = |from: f64, to: f64| {
        const OFFSET: f64 = 0.288_675_134_594_812_9;
        let shares =
            (0..4).flat_map(|it| [0.5 - OFFSET, 0.5 + OFFSET].map(|at| f64::from(it) + at));
        let speeds = shares.flat_map(|it| keyframes.at(from + (to - from) * it / 4.0, &ANY_NUMBER));
        speeds.map(|speed| speed.max(0.0)).sum::<f64>() * (to - from) / 8.0
    };
    let times = || keyframes.keys.iter().map(|(at, _)| *at);
    let (first, last) = (keyframes.keys[0].0, times().next_back().unwrap_or(0.0));
    let once = |time: f64| {
        let edges = || times().take_while(|&at| at < time).chain([time]);
        let sum: f64 = edges().zip(edges().skip(1)).map(|(from, to)| between(from, to)).sum();
        if time < first { between(first, time) } else { sum }
    };
    if !keyframes.loops || last <= first {
        return once(time);
    }
    let laps = ((time - first) / (last - first)).floor();
    laps * once(last) + once(time - laps * (last - first))
}
