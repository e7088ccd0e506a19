//! The meshes that a scene or a clip can name.

mod primitive;
mod surfaces;
mod triangles;
mod unit;

use std::sync::Arc;

pub(crate) use self::{
    primitive::{Primitive, PrimitiveKind},
    triangles::Triangles,
    unit::UnitSolid,
};
use crate::{error::Result, handle::MeshId, renderer::Renderer};

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Solid {
    Unit(UnitSolid),
    Primitive(Arc<Primitive>),
    Model(Model),
}

/// The triangles of a file. Its clones are equal, and no others.
#[derive(Clone, Debug)]
pub(crate) struct Model(pub Arc<Triangles>);

impl PartialEq for Model {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Solid {
    pub fn register(&self, renderer: &mut Renderer) -> Result<MeshId> {
        match self {
            Self::Unit(unit) => unit.triangles().register(renderer),
            Self::Primitive(primitive) => primitive.triangles()?.register(renderer),
            Self::Model(model) => model.0.register(renderer),
        }
    }
}
