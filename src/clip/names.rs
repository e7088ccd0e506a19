//! What captures, timings and plans call a clip and its layers.

use super::script::Script;
use crate::{
    draw::{Name, Painter},
    error::Result,
};

#[derive(Debug)]
pub(super) struct ClipNames {
    /// A tween has none, and goes by its one layer's.
    clip: Option<Name>,
    layers: Vec<Name>,
}

impl ClipNames {
    pub fn new(script: &Script) -> Self {
        let layers = script.layers.iter().enumerate().map(|(number, layer)| {
            // The kind of a shader's instance is the name of its file.
            let name = if layer.name.is_empty() { layer.instance().kind() } else { &layer.name };
            Name::of_layer(name, number)
        });
        let clip = script.head.is_placed.then(|| name_of_clip(&script.name));
        Self { clip, layers: layers.collect() }
    }

    pub fn rename(&mut self, name: &str) {
        self.clip = Some(name_of_clip(name));
    }

    /// Puts all that `body` draws under the clip's name.
    #[inline(always)]
    pub fn in_clip(
        &self,
        painter: &mut Painter<'_>,
        body: impl FnOnce(&mut Painter<'_>) -> Result<()>,
    ) -> Result<()> {
        match &self.clip {
            Some(name) => painter.named(name, body),
            None => body(painter),
        }
    }

    pub fn layer(&self, number: usize) -> &Name {
        &self.layers[number]
    }
}

fn name_of_clip(name: &str) -> Name {
    Name::new(if name.is_empty() { "clip" } else { name })
}
