//! The effects that a renderer knows by name.

use std::any::{Any, TypeId};

use super::{Definition, EffectInstance, Loader, definition::Loaded};
use crate::error::{Error, Result};

/// One effect, as it was loaded.
pub(crate) struct CatalogEntry {
    /// It has every default. Instances are copies of it.
    pub template: EffectInstance,
    /// The type that defines it, and what that type's `load` gave.
    pub assets: Option<(TypeId, Box<dyn Any + Send>)>,
}

impl CatalogEntry {
    pub fn load<E: Definition>(loader: &mut Loader<'_>) -> Result<Self> {
        let assets = Box::new(E::load(loader)?);
        Ok(Self { template: E::DEFAULTS.into(), assets: Some((TypeId::of::<E>(), assets)) })
    }
}

/// What is left to clean up after an effect.
pub(crate) struct Owned {
    pub definition: Option<TypeId>,
    pub loaded: Loaded,
}

/// A later effect hides an earlier one of its name, so that a new built-in one breaks no host.
#[derive(Default)]
pub(crate) struct Catalog {
    effects: Vec<(EffectInstance, Owned)>,
    /// How many of the first cannot be removed.
    built_in: usize,
}

impl Catalog {
    pub fn add(&mut self, template: EffectInstance, definition: Option<TypeId>, loaded: Loaded) {
        self.effects.push((template, Owned { definition, loaded }));
    }

    pub fn mark_all_as_built_in(&mut self) {
        self.built_in = self.effects.len();
    }

    pub fn has(&self, definition: TypeId) -> bool {
        self.effects.iter().any(|(_, owned)| owned.definition == Some(definition))
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        let names = self.effects.iter().map(|(template, _)| template.kind()).enumerate();
        names.filter(|&(index, name)| self.position(name) == Some(index)).map(|(_, name)| name)
    }

    pub fn instance(&self, name: &str) -> Result<EffectInstance> {
        Ok(self.effects[self.find(name)?].0.clone())
    }

    pub fn built_in_instance(&self, name: &str) -> Option<EffectInstance> {
        let mut templates = self.effects[..self.built_in].iter().map(|(template, _)| template);
        templates.find(|template| template.kind() == name).cloned()
    }

    pub fn remove(&mut self, name: &str) -> Result<Owned> {
        match self.find(name)? {
            index if index < self.built_in => Err(Error::invalid("effect", "one that you added")),
            index => Ok(self.effects.remove(index).1),
        }
    }

    fn position(&self, name: &str) -> Option<usize> {
        self.effects.iter().rposition(|(template, _)| template.kind() == name)
    }

    fn find(&self, name: &str) -> Result<usize> {
        self.position(name).ok_or_else(|| Error::UnknownEffect {
            effect: name.into(),
            known: self.names().map(String::from).collect(),
        })
    }
}
