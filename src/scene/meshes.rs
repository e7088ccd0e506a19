//! The key `mesh`, and the files that it has named.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    sync::Arc,
};

use super::{
    error::Result,
    gltf_file::{self, ModelFile},
    toml_file::Node,
};
use crate::clip::{Model, Primitive, PrimitiveKind, Solid, UnitSolid};

#[derive(Debug, Default)]
pub(super) struct Meshes {
    /// Each with the files of its buffers.
    models: BTreeMap<ModelFile, (Model, Vec<PathBuf>)>,
}

impl Meshes {
    pub fn read(&mut self, node: Node<'_>) -> Result<Solid> {
        if let Some(path) = node.get("path") {
            node.allow(&["path", "name"])?;
            let name = node.get("name").map(|name| name.text()).transpose()?.map(String::from);
            return self.model(node, ModelFile { path: path.path()?, name });
        }
        if node.is_table() {
            return primitive(node);
        }
        if node.text()?.contains('.') {
            return self.model(node, ModelFile { path: node.path()?, name: None });
        }
        let kind = node.choice(&PrimitiveKind::NAMES)?;
        Ok(node
            .choice(&UnitSolid::NAMES)
            .map_or_else(|_| Solid::Primitive(Arc::new(Primitive::new(kind))), Solid::Unit))
    }

    fn model(&mut self, node: Node<'_>, file: ModelFile) -> Result<Solid> {
        if !self.models.contains_key(&file) {
            let (triangles, buffers) = gltf_file::read(&file).map_err(|cause| {
                node.error(format!("`mesh`: cannot load {}: {cause}", file.path.display()))
            })?;
            self.models.insert(file.clone(), (Model(Arc::new(triangles)), buffers));
        }
        Ok(Solid::Model(self.models[&file].0.clone()))
    }

    pub fn file_of(&self, model: &Model) -> Option<&ModelFile> {
        self.models.iter().find(|(_, (known, _))| known == model).map(|(file, _)| file)
    }

    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        let models = self.models.iter();
        let paths = models.flat_map(|(file, (_, buffers))| [&file.path].into_iter().chain(buffers));
        paths.map(PathBuf::as_path)
    }
}

fn primitive(table: Node<'_>) -> Result<Solid> {
    let shape = table.get("shape").ok_or_else(|| table.error("this mesh needs `shape` or `path`"));
    let mut primitive = Primitive::new(shape?.choice(&PrimitiveKind::NAMES)?);
    let parameters = primitive.kind.parameters();
    let keys: Vec<_> = ["shape"].into_iter().chain(parameters.iter().map(|it| it.name())).collect();
    table.allow(&keys)?;
    for parameter in &parameters {
        if let Some(node) = table.get(parameter.name()) {
            node.blame(primitive.set(parameter.name(), node.value(parameter)?))?;
        }
    }
    Ok(Solid::Primitive(Arc::new(primitive)))
}
