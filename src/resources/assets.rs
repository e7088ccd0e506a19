//! The handles that each type of effect draws with.

use std::any::{Any, TypeId};

/// There are few, so a list is the fastest to search.
#[derive(Default)]
pub(crate) struct Assets(Vec<(TypeId, Box<dyn Any + Send>)>);

impl Assets {
    #[inline]
    pub fn get<T: Copy + 'static>(&self, owner: TypeId) -> Option<T> {
        self.0.iter().find(|(known, _)| *known == owner)?.1.downcast_ref().copied()
    }

    pub fn insert(&mut self, owner: TypeId, assets: Box<dyn Any + Send>) {
        self.0.push((owner, assets));
    }

    pub fn remove(&mut self, owner: TypeId) {
        self.0.retain(|(known, _)| *known != owner);
    }
}
