//! Where a playback draws over all its time. It is worked out once, so that one which is out of
//! sight costs a few multiplications in a frame.

use super::{
    arguments::Arguments,
    path::Wake,
    place::{Place, Space},
    schedule::Lingering,
    script::Head,
    stage::Stages,
    timeline::Timeline,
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

/// How long a clip's layers outlive it. `value` is only for its memory.
pub(super) fn lingering_of(
    timelines: &mut [Timeline],
    head: &Head,
    arguments: &Arguments,
    value: &mut Vec<f64>,
) -> Lingering {
    let mut lingering = Lingering::default();
    for timeline in timelines.iter_mut().filter(|it| it.can_linger && it.ever_shows()) {
        lingering.add(timeline.lingers(arguments, value), timeline.during[1].min(head.duration));
    }
    lingering
}

#[derive(Clone, Copy)]
pub(super) struct Whereabouts {
    pub bounds: Sphere,
    /// Whether all of it is gone when its bounds are out of view.
    pub can_be_culled: bool,
}
