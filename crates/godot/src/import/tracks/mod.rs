//! An `AnimationPlayer`'s value tracks, as keyframes.

mod emitters;
mod players;
mod track;

use std::{cell::Cell, collections::BTreeMap};

use toml::Value as Toml;

use self::track::Track;
use super::{Importer, Node, Object, Value, table};

/// The tracks that play.
#[derive(Default)]
pub(super) struct Tracks {
    /// By the address of a node's object or of a resource, and its property. So a track on a shared
    /// material moves every node that has it, as in Godot.
    drivers: BTreeMap<(usize, String), Vec<Driver>>,
}

struct Driver {
    track: Track,
    /// The one axis or channel that it sets.
    component: Option<usize>,
    /// The address of the node that its path names, and that path.
    node: usize,
    path: String,
    is_used: Cell<bool>,
}

/// An object, the name of one of its properties, and the value if it is not saved.
pub(crate) type Property<'a> = (&'a Object, &'a str, Value);

fn address(object: &Object) -> usize {
    std::ptr::from_ref(object).addr()
}

/// Follows a path such as `material:shader_parameter/glow` through resources.
fn owner_of<'a, 'p>(mut object: &'a Object, mut path: &'p str) -> (&'a Object, &'p str) {
    while let Some((name, rest)) = path.split_once(':')
        && let Some(resource) = object.resource(name)
    {
        (object, path) = (resource, rest);
    }
    (object, path)
}

impl Importer {
    /// The value of the property at `path`, or keyframes where a track drives it.
    pub fn animated(
        &self,
        node: &Node,
        path: &str,
        default: Value,
        convert: impl Fn(&Value) -> Toml,
    ) -> Toml {
        self.animated_in(&node.object, path, default, convert)
    }

    /// The same for a resource.
    pub fn animated_in(
        &self,
        object: &Object,
        path: &str,
        default: Value,
        convert: impl Fn(&Value) -> Toml,
    ) -> Toml {
        self.animated_together(&[(object, path, default)], |values| convert(&values[0]))
    }

    /// The same for a value that is made of several properties.
    pub fn animated_together(
        &self,
        properties: &[Property],
        convert: impl Fn(&[Value]) -> Toml,
    ) -> Toml {
        let (points, loops) = self.points(properties, |values| convert(values));
        keyframes(points, loops)
    }

    pub fn is_animated(&self, object: &Object, path: &str) -> bool {
        !self.drivers(object, path).is_empty()
    }

    /// When a property stops changing, and its value from then on. `None` if its track loops.
    pub(super) fn settled(&self, property: Property) -> Option<(f64, Value)> {
        let (mut points, loops) = self.points(&[property], |values| values[0].clone());
        points.dedup_by(|next, last| next.1 == last.1);
        let is_moving = loops && points.len() > 1;
        points.pop().filter(|_| !is_moving)
    }

    /// Notes the tracks on `node` that no converter has asked for.
    pub(super) fn leave_out_unused_tracks(&mut self, node: &Node) {
        let is_left = |it: &&Driver| it.node == address(&node.object) && !it.is_used.get();
        let left = self.tracks.drivers.values().flatten().filter(is_left);
        let mut paths: Vec<_> = left.map(|driver| driver.path.clone()).collect();
        paths.sort();
        for path in paths {
            self.leave_out(node, format!("the track {path:?}"));
        }
    }

    fn drivers(&self, object: &Object, path: &str) -> &[Driver] {
        let (owner, name) = owner_of(object, path);
        self.tracks.drivers.get(&(address(owner), name.into())).map_or(&[], Vec::as_slice)
    }

    /// The converted value from time 0, with straight lines between, and whether that repeats. It is
    /// never empty.
    pub(in crate::import) fn points<T: PartialEq>(
        &self,
        properties: &[Property],
        convert: impl Fn(&[Value]) -> T,
    ) -> (Vec<(f64, T)>, bool) {
        let sources = properties.iter().map(|(object, path, default)| {
            let (owner, name) = owner_of(object, path);
            (owner.get(name).unwrap_or(default), self.drivers(owner, name))
        });
        let sources: Vec<_> = sources.collect();
        let (mut times, mut loops) = (vec![0.0], false);
        for driver in sources.iter().flat_map(|&(_, drivers)| drivers) {
            driver.is_used.set(true);
            times.extend(driver.track.points.iter().map(|&(time, _)| time));
            loops |= driver.track.period.is_some();
        }
        times.sort_by(f64::total_cmp);
        times.dedup();

        let mut points = Vec::new();
        for time in times {
            for just_before in [true, false].into_iter().skip(usize::from(time == 0.0)) {
                let value = |&(own, drivers): &_| driven(own, drivers, time, just_before);
                points.push((time, convert(&sources.iter().map(value).collect::<Vec<_>>())));
            }
        }
        points.dedup();
        (points, loops)
    }
}

fn driven(own: &Value, drivers: &[Driver], time: f64, just_before: bool) -> Value {
    let mut value = own.clone();
    for driver in drivers {
        let Some(set) = driver.track.value_at(time, just_before) else { continue };
        match (driver.component, &mut value) {
            (None, _) => value = set,
            (Some(index), Value::Numbers(numbers)) if index < numbers.len() => {
                numbers[index] = set.number().unwrap_or(numbers[index]);
            }
            _ => {}
        }
    }
    value
}

/// As few keys as say the same as `points`, or a plain value. There must be a point.
fn keyframes(mut points: Vec<(f64, Toml)>, loops: bool) -> Toml {
    if points.iter().all(|(_, value)| *value == points[0].1) {
        return points.swap_remove(0).1;
    }
    // Each is a time, a value, and whether that holds until the next key.
    let mut keys: Vec<(f64, Toml, bool)> = Vec::new();
    for (time, value) in points {
        match &mut keys[..] {
            [.., a, b] if a.1 == b.1 && (b.0 == time || b.1 == value) => {
                a.2 = b.1 != value;
                *b = (time, value, false);
            }
            _ => keys.push((time, value, false)),
        }
    }
    let all_step = keys.windows(2).all(|pair| pair[0].2 || pair[0].1 == pair[1].1);
    let key = |(time, value, steps): (f64, Toml, bool)| {
        let easing = (steps && !all_step).then(|| "step".into());
        Toml::Array([time.into(), value].into_iter().chain(easing).collect())
    };
    let keys = ("keys", Toml::Array(keys.into_iter().map(key).collect()));
    let easing = all_step.then(|| ("easing", "step".into()));
    table([keys].into_iter().chain(easing).chain(loops.then(|| ("loop", true.into()))))
}
