//! Which layer is whose parent.

use std::{collections::HashMap, sync::Arc};

use super::{
    clip_layer::ClipLayer,
    layer::Layer,
    parents::{Joint, Parents},
    script::ScriptError,
    timeline::Timeline,
};
use crate::{
    error::{Error, check_count},
    limits::MAX_PARENTS,
};

/// The number of each layer's parent. It is empty if none has one.
#[derive(Default)]
pub(super) struct Family(Vec<Option<usize>>);

impl Family {
    pub fn of(layers: &[Layer]) -> Result<Self, ScriptError> {
        if layers.iter().all(|layer| layer.parent.is_none()) {
            return Ok(Self::default());
        }
        let mut numbers: HashMap<&str, Option<usize>> = HashMap::new();
        for (number, layer) in layers.iter().enumerate().filter(|(_, it)| !it.name.is_empty()) {
            numbers.entry(&layer.name).and_modify(|only| *only = None).or_insert(Some(number));
        }
        let refuse = |number: usize, reason| {
            let parent = layers[number].parent.clone().unwrap_or_default();
            ScriptError { layer: Some(number), cause: Error::InvalidParent { parent, reason } }
        };
        let parents = layers.iter().enumerate().map(|(number, layer)| {
            match layer.parent.as_deref().map(|name| numbers.get(name)) {
                None => Ok(None),
                Some(None) => Err(refuse(number, "no layer has that name")),
                Some(Some(None)) => Err(refuse(number, "more than one layer has that name")),
                Some(Some(&parent)) => Ok(parent),
            }
        });
        let family = Self(parents.collect::<Result<_, _>>()?);
        let ancestors = |number| family.ancestors(number).take(MAX_PARENTS as usize + 1);
        if let Some(number) = (0..layers.len()).find(|&it| ancestors(it).any(|other| other == it)) {
            return Err(refuse(number, "the parents lead back to this layer"));
        }
        for number in 0..layers.len() {
            check_count("parents above a layer", ancestors(number).count(), MAX_PARENTS)
                .map_err(|cause| ScriptError { layer: Some(number), cause })?;
        }
        Ok(family)
    }

    /// Gives each timeline its parents. A layer that plays a clip is the nearest parent of that clip's
    /// layers, except in a scene, where one with no parent is just a playback.
    pub fn give_parents(&self, timelines: &mut [Timeline], layers: &[Layer], is_clip: bool) {
        let mut joints = Joints { layers, family: self, made: HashMap::new() };
        for number in 0..timelines.len() {
            let parent = self.parent(number);
            let plays = timelines[number].instance().values_as::<ClipLayer>().is_some();
            let nearest =
                if plays && (is_clip || parent.is_some()) { Some(number) } else { parent };
            let parents = nearest.map(|nearest| Parents::new(joints.of(nearest, timelines)));
            timelines[number].parents = parents.map(Box::new);
        }
    }

    fn parent(&self, number: usize) -> Option<usize> {
        *self.0.get(number)?
    }

    /// The time that a layer and all its parents have in common. `None` if none has a `during`.
    pub fn during(&self, layers: &[Layer], number: usize) -> Option<[f64; 2]> {
        let line = [number].into_iter().chain(self.ancestors(number));
        let spans = line.filter_map(|number| layers[number].shown_during());
        let [start, end] =
            spans.reduce(|one, other| [one[0].max(other[0]), one[1].min(other[1])])?;
        Some([start, end.max(start)])
    }

    /// From its parent up.
    fn ancestors(&self, number: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.parent(number), |&number| self.parent(number))
    }
}

/// Makes each joint once.
struct Joints<'a> {
    layers: &'a [Layer],
    family: &'a Family,
    made: HashMap<usize, Arc<Joint>>,
}

impl Joints<'_> {
    fn of(&mut self, number: usize, timelines: &[Timeline]) -> Arc<Joint> {
        if let Some(joint) = self.made.get(&number) {
            return joint.clone();
        }
        let parent = self.family.parent(number).map(|parent| self.of(parent, timelines));
        let timeline = &timelines[number];
        let has_own_keys =
            timeline.is_group || timeline.instance().values_as::<ClipLayer>().is_some();
        let joint = Arc::new(Joint::new(
            &self.layers[number],
            &timeline.values,
            timeline.tracks(),
            has_own_keys,
            parent,
        ));
        self.made.insert(number, joint.clone());
        joint
    }
}
