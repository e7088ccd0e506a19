//! Particles.

use super::{Importer, Layer, Node, Result};

impl Importer {
    pub fn emitter(&mut self, _node: &Node) -> Result<Vec<Layer>> {
        Ok(Vec::new())
    }
}
