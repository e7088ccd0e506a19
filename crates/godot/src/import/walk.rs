//! Walks the nodes.

use super::{Importer, Node, Result};

impl Importer {
    /// Fills the clip from `root`, which is `scene` or a node within it.
    pub fn walk(&mut self, _scene: &Node, root: &Node) -> Result<()> {
        self.clip.keys.set("duration", 3.0);
        for node in root.descendants() {
            let layers = match node.object.class.as_str() {
                class if class.contains("Particles") => self.emitter(node)?,
                "MeshInstance3D" => self.mesh_instance(node)?,
                _ => self.canvas_item(node)?,
            };
            layers.into_iter().for_each(|layer| self.push(layer));
        }
        Ok(())
    }
}
