//! A track on a gradient that a shader reads. A clip's textures never change, so the layer is copied
//! for a few moments of the track, and each copy has a size only during its own.

use std::rc::Rc;

use super::flipbook::Reel;
use crate::import::{Importer, Layer, Node, Object, Result, Value, numbers, textures::Sampling};

/// The copies for one smooth change, and the most for a whole track.
const STEPS: usize = 7;
const MAX_COPIES: usize = 24;

const PROPERTIES: [&str; 2] = ["offsets", "colors"];

impl Importer {
    /// `layer`, or its copies. It follows the first of the material's gradients that has a track.
    pub(super) fn with_changing_gradient(
        &mut self,
        node: &Node,
        layer: Layer,
    ) -> Result<Vec<Layer>> {
        let material = self.material_of(node).unwrap_or_default();
        let changing = material.properties.iter().find_map(|(key, value)| {
            let (name, texture) = (key.strip_prefix("shader_parameter/")?, value.resource()?);
            let gradient = texture.resource("gradient")?;
            let changes = PROPERTIES.iter().any(|it| self.is_animated(gradient, it));
            let is_read = layer.get(&format!("params.{name}")).is_some();
            (changes && is_read).then_some((name, texture, gradient))
        });
        let extent = ["rect", "size"]
            .into_iter()
            .find_map(|key| Some((key, layer.get(key)?.as_array()?.clone())));
        let Some(((name, texture, gradient), (key, extent))) = changing.zip(extent) else {
            return Ok(vec![layer]);
        };
        if node.path == self.chosen {
            self.clip.params.remove(name);
        }
        let (moments, loops) = self.moments(gradient);
        let steps = moments.iter().enumerate().map(|(index, it)| (it.0, index)).collect();
        let reel = Reel { steps, loops };
        let mut copies = Vec::new();
        for (index, (_, values)) in moments.into_iter().enumerate() {
            let (mut texture, mut gradient) = (Object::clone(texture), Object::clone(gradient));
            let values = PROPERTIES.map(String::from).into_iter().zip(values);
            gradient.properties.extend(values.filter(|it| it.1 != Value::Null));
            texture.properties.insert("gradient".into(), Value::Resource(Rc::new(gradient)));
            let texture = self.texture(node, &texture, Sampling::default())?;
            let shown = reel.keys(|moment| match moment == index {
                true => Some(extent.clone().into()),
                false => Some(numbers(&vec![0.0; extent.len()])),
            });
            if let Some((texture, shown)) = texture.zip(shown) {
                let mut copy = layer.clone();
                copy.set(&format!("params.{name}"), texture.value).set(key, shown);
                copies.push(copy);
            }
        }
        Ok(copies)
    }

    /// The gradient's `PROPERTIES` from each of a few times on, and whether that repeats.
    fn moments(&self, gradient: &Object) -> (Vec<(f64, Vec<Value>)>, bool) {
        let properties = PROPERTIES.map(|name| (gradient, name, Value::Null));
        let (points, loops) = self.points(&properties, <[Value]>::to_vec);
        let mut moments = Vec::new();
        for ((start, from), (end, to)) in points.iter().zip(&points[1..]) {
            let steps = if from == to { 1 } else { STEPS };
            for step in (0..steps).filter(|_| end > start) {
                let share = |part: f64| (step as f64 + part) / steps as f64;
                let values = from.iter().zip(to).map(|(from, to)| mixed(from, to, share(0.5)));
                moments.push((start + (end - start) * share(0.0), values.collect()));
            }
        }
        let every = moments.len().div_ceil(MAX_COPIES - 1).max(1);
        (moments.into_iter().step_by(every).chain(points.last().cloned()).collect(), loops)
    }
}

fn mixed(from: &Value, to: &Value, share: f64) -> Value {
    match (from, to) {
        (Value::Numbers(from), Value::Numbers(to)) if from.len() == to.len() => {
            Value::Numbers(from.iter().zip(to).map(|(a, b)| a + (b - a) * share).collect())
        }
        _ => from.clone(),
    }
}
