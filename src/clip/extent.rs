//! Where a playback draws over all its time. It is worked out once, so that one which is out of
//! sight costs a few multiplications in a frame.

use super::{
    arguments::Arguments,
    parents::Parents,
    path::Wake,
    place::{Place, Space},
    schedule::Lingering,
    stage::{Stage, Stages},
};
use crate::sphere::Sphere;

/// It holds for any place, and for one set of arguments.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Extent {
    /// Of its 3D layers, in its own world.
    solid: Option<Sphere>,
    /// How far from its origin its flat and 3D layers reach, in the units of its own world.
    reach: Option<f32>,
    /// Whether it has layers that show with no camera, unless it is placed in the world.
    has_flat_or_screen: bool,
    /// Those of its layers where it is placed in the world, and where it is not.
    pub stages_in_world: Stages,
    pub stages_elsewhere: Stages,
    pub lingering: Lingering,
}

impl Extent {
    /// Takes in a layer. The `bounds` of a flat one are in pixels.
    pub fn add(&mut self, space: Space, bounds: Sphere, pixels_per_unit: f32) {
        self.has_flat_or_screen |= space != Space::World;
        let reach = match space {
            Space::Screen => return,
            Space::Flat => bounds.reach() / pixels_per_unit,
            Space::World => {
                self.solid = Some(self.solid.map_or(bounds, |solid| solid.union(bounds)));
                bounds.reach()
            }
        };
        self.reach = Some(self.reach.map_or(reach, |others| others.max(reach)));
    }

    /// Takes in a clip that a layer plays. `parents` are that clip's, and `stage` moves its stages.
    pub fn add_played(
        &mut self,
        inner: &Self,
        parents: &Parents,
        arguments: &Arguments,
        pixels_per_unit: f32,
        stage: impl Fn(Stage) -> Stage,
    ) {
        let flat = inner.reach.filter(|_| inner.has_flat_or_screen);
        let flat =
            flat.map(|reach| (Space::Flat, Sphere::new(glam::Vec3::ZERO, reach * pixels_per_unit)));
        for part in flat.into_iter().chain(inner.solid.map(|solid| (Space::World, solid))) {
            let (space, bounds) = parents.bounds(part, arguments, pixels_per_unit);
            self.add(space, bounds, pixels_per_unit);
        }
        self.has_flat_or_screen |= inner.has_flat_or_screen;
        let elsewhere = if parents.variety.is_in_world {
            inner.stages_in_world
        } else {
            inner.stages_elsewhere
        };
        inner.stages_in_world.iter().for_each(|it| self.stages_in_world.add(stage(it)));
        elsewhere.iter().for_each(|it| self.stages_elsewhere.add(stage(it)));
    }

    /// One that holds a clip with the arguments of either, and with any between.
    pub fn joined(self, other: &Self) -> Self {
        let solid = self.solid.zip(other.solid).map(|(one, other)| {
            let drift = 0.5 * one.center.distance(other.center);
            Sphere::new(one.center.midpoint(other.center), one.radius.max(other.radius) + drift)
        });
        Self {
            solid,
            reach: self.reach.zip(other.reach).map(|(one, other)| one.max(other)),
            ..self
        }
    }

    /// Where it is in the host's world, if it is there.
    #[inline]
    pub fn at(&self, place: &Place, wake: Option<&Wake>) -> Option<Whereabouts> {
        let Some(position) = place.position() else {
            let can_be_culled = !self.has_flat_or_screen;
            let turned = |solid: Sphere| match wake {
                Some(_) => Sphere::new(glam::Vec3::ZERO, solid.reach()),
                None => Sphere::new(place.turn() * solid.center, solid.radius),
            };
            return self.solid.map(turned).map(|bounds| Whereabouts { bounds, can_be_culled });
        };
        let origin = Sphere::new(position, 0.0);
        let (origins, scale) = match wake {
            Some(wake) if wake.bounds.radius.is_infinite() => (wake.bounds, place.size()),
            Some(wake) => (wake.bounds.union(origin), wake.largest_scale.max(place.size())),
            None => (origin, place.size()),
        };
        // With a scale of 0, an infinite reach is still none.
        let radius = (self.reach.unwrap_or(0.0) * scale).max(0.0);
        Some(Whereabouts {
            bounds: Sphere::new(origins.center, origins.radius + radius),
            can_be_culled: self.reach.is_some(),
        })
    }
}

#[derive(Clone, Copy)]
pub(super) struct Whereabouts {
    pub bounds: Sphere,
    /// Whether all of it is gone when its bounds are out of view.
    pub can_be_culled: bool,
}
