//! Meshes and their materials.

use super::{Importer, Layer, Node, Object, Result};

impl Importer {
    pub fn mesh_instance(&mut self, _node: &Node) -> Result<Vec<Layer>> {
        Ok(Vec::new())
    }

    pub fn spatial_look(
        &mut self,
        _node: &Node,
        _mesh: Option<&Object>,
        _material: Option<&Object>,
        _layer: &mut Layer,
    ) -> Result<()> {
        Ok(())
    }
}
