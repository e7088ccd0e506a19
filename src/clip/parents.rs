//! A layer's parents, ready to be asked what they pass on at any time.

use std::{cell::RefCell, sync::Arc};

use glam::{Vec2, Vec3};

use super::{
    arguments::Arguments,
    group::{Group, Inherited},
    layer::Layer,
    place::Space,
    pose::{PosedInstance, Slot, turn_by},
    track::{Curve, Extreme, Moment, Track},
};
use crate::{
    draw::TRIAL_SCALES,
    effect::{EffectInstance, Parameters, fields},
    sphere::Sphere,
};

/// One parent, as the group that would pass on the same.
#[derive(Debug)]
pub(super) struct Joint {
    /// Where it has no track.
    still: Group,
    /// Each with the index of the group's parameter that it drives.
    tracks: Vec<(usize, Track)>,
    /// Tracks are evaluated with one.
    instance: EffectInstance,
    parent: Option<Arc<Joint>>,
}

impl Joint {
    /// `has_own_keys` says that its parameters mean what those of a group do.
    pub fn new(
        layer: &Layer,
        values: &PosedInstance,
        all_tracks: &[Track],
        has_own_keys: bool,
        parent: Option<Arc<Joint>>,
    ) -> Self {
        let placement = values.instance.roles().placement();
        let (mut still, mut tracks) = (Group::DEFAULT, Vec::new());
        for (index, passed) in Group::DEFAULT.parameters().iter().enumerate() {
            let by_role = match passed.name() {
                "center" => placement.center,
                "rotation" => placement.rotation,
                "position" => placement.position,
                _ => None,
            };
            let Ok((slot, own)) = values.find(by_role.unwrap_or(passed.name())) else { continue };
            let is_alike = own.accepts.numbers() == passed.accepts.numbers();
            let is_meant =
                by_role.is_some() || matches!(slot, Slot::Pose(_)) || own.name == "modulate";
            if let Some(value) =
                values.load(slot).filter(|_| has_own_keys || (is_meant && is_alike))
            {
                store(&mut still, index, &value);
                let own_tracks = all_tracks.iter().filter(|track| track.slot == slot);
                tracks.extend(own_tracks.map(|track| (index, track.clone())));
            }
        }
        if !layer.is_enabled() {
            (still.visible, tracks) = (false, Vec::new());
        }
        Self { still, tracks, instance: still.into(), parent }
    }

    fn group(&self, value: &mut Vec<f64>, evaluate: impl Fn(&Track, &mut Vec<f64>)) -> Group {
        let mut group = self.still;
        for (index, track) in &self.tracks {
            evaluate(track, value);
            store(&mut group, *index, value);
        }
        group
    }

    fn at(&self, moment: &Moment<'_>, outer: &Inherited, value: &mut Vec<f64>) -> Inherited {
        let above = self.parent.as_ref().map_or(*outer, |parent| parent.at(moment, outer, value));
        above
            .under(&self.group(value, |track, value| track.evaluate(moment, &self.instance, value)))
    }

    fn track(&self, name: &str) -> Option<&Track> {
        let is_named = |index: usize| self.instance.described()[index].name == name;
        self.tracks.iter().find(|(index, _)| is_named(*index)).map(|(_, track)| track)
    }

    fn variety(&self) -> Variety {
        let is_even = |scale: &[f64]| scale.iter().all(|&along| along == scale[0]);
        let may_stretch = match self.track("scale").map(|track| &track.curve) {
            None => !is_even(&self.still.scale.as_dvec3().to_array()),
            Some(Curve::Keyframes { keyframes, factor }) => {
                keyframes.keys.iter().any(|(_, key)| !is_even(key))
                    || factor.as_ref().is_some_and(|place| place.len() > 1)
            }
            Some(_) => true,
        };
        Variety {
            is_in_world: self.still.position.is_some(),
            may_stretch,
            may_fade: self.still.modulate.w < 1.0 || self.track("modulate").is_some(),
        }
    }
}

/// A clip's `scale` is one number for all three axes.
fn store(group: &mut Group, index: usize, value: &[f64]) {
    match (value, fields::Fields::field(group, index).and_then(|field| field.load(1))) {
        ([], _) => {}
        (&[all], Some(_)) => fields::store(group, index, &[all; 3]),
        _ => fields::store(group, index, value),
    }
}

/// What a layer may inherit that changes how it is drawn.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Variety {
    pub is_in_world: bool,
    may_stretch: bool,
    may_fade: bool,
}

impl Variety {
    pub fn with(self, other: Self) -> Self {
        Self {
            is_in_world: self.is_in_world || other.is_in_world,
            may_stretch: self.may_stretch || other.may_stretch,
            may_fade: self.may_fade || other.may_fade,
        }
    }

    /// One of each kind, for a warm-up. A clip is tried at several scales as it is.
    pub(super) fn trials(self, is_of_clip: bool) -> Vec<Inherited> {
        let scales = [1.0].into_iter().chain(TRIAL_SCALES.into_iter().filter(|_| !is_of_clip));
        let mut trials = Vec::new();
        for scale in scales {
            for shape in
                [Vec2::ONE].into_iter().chain(self.may_stretch.then(|| Vec2::new(1.0, 0.5)))
            {
                for opacity in [1.0].into_iter().chain(self.may_fade.then_some(0.5)) {
                    let group = Group::DEFAULT.scale(scale * shape.extend(1.0));
                    let trial =
                        Inherited::NOTHING.under(&group.modulate(Vec3::ONE.extend(opacity)));
                    trials.push(Inherited { is_in_world: self.is_in_world, ..trial });
                }
            }
        }
        trials
    }
}

#[derive(Clone, Debug)]
pub(super) struct Parents {
    nearest: Arc<Joint>,
    pub variety: Variety,
    /// Whether any has a track.
    pub may_change: bool,
    /// Only for its memory.
    value: RefCell<Vec<f64>>,
}

impl Parents {
    pub fn new(nearest: Arc<Joint>) -> Self {
        let value = RefCell::new(Vec::with_capacity(4));
        let mut this = Self { nearest, variety: Variety::default(), may_change: false, value };
        this.variety = this.joints().map(Joint::variety).fold(Variety::default(), Variety::with);
        let may_change = this.joints().any(|joint| !joint.tracks.is_empty());
        Self { may_change, ..this }
    }

    fn joints(&self) -> impl Iterator<Item = &Joint> {
        std::iter::successors(Some(&*self.nearest), |joint| joint.parent.as_deref())
    }

    /// `outer` is what their clip inherits.
    pub fn at(&self, moment: &Moment<'_>, outer: &Inherited) -> Inherited {
        self.nearest.at(moment, outer, &mut self.value.borrow_mut())
    }

    /// Bounds that hold all the places which they take a child's `bounds` to, and the space of those.
    pub fn bounds(
        &self,
        (mut space, mut bounds): (Space, Sphere),
        arguments: &Arguments,
        pixels_per_unit: f32,
    ) -> (Space, Sphere) {
        let value = &mut self.value.borrow_mut();
        for joint in self.joints() {
            let extremes = [Extreme::Least, Extreme::Greatest, Extreme::FurthestFromZero];
            let [least, greatest, largest] = extremes.map(|extreme| {
                joint.group(value, |track, value| track.evaluate_extreme(extreme, arguments, value))
            });
            // With a scale of 0, an infinite length is still none.
            let scaled = |length: f32| (length * largest.scale.abs().max_element()).max(0.0);
            if space == Space::Flat && largest.position.is_some() {
                (space, bounds) =
                    (Space::World, Sphere::new(Vec3::ZERO, bounds.reach() / pixels_per_unit));
            }
            let [from, to] = [least, greatest].map(|it| it.position.unwrap_or_default());
            let (middle, drift) = (from.midpoint(to), 0.5 * from.distance(to));
            bounds = match space {
                Space::Screen => bounds,
                Space::Flat => {
                    Sphere::new(Vec3::ZERO, largest.center.length() + scaled(bounds.reach()))
                }
                Space::World
                    if (least.angles, least.scale) == (greatest.angles, greatest.scale) =>
                {
                    let turned = turn_by(least.angles) * (least.scale * bounds.center);
                    Sphere::new(middle + turned, drift + scaled(bounds.radius))
                }
                Space::World => Sphere::new(middle, drift + scaled(bounds.reach())),
            };
        }
        (space, bounds)
    }
}
