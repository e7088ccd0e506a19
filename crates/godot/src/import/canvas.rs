//! Sprites, rectangles and lines.

use super::{Importer, Layer, Node, Result};

impl Importer {
    pub fn canvas_item(&mut self, _node: &Node) -> Result<Vec<Layer>> {
        Ok(Vec::new())
    }

    pub fn canvas_look(&mut self, _node: &Node, _layer: &mut Layer) -> Result<()> {
        Ok(())
    }
}
