//! What effects tell later ones of the depth that they wrote.

use std::any::TypeId;

use ash::vk;
use bytemuck::Pod;

use super::{Painter, ResolvedView};
use crate::geometry::Area;

const CAPACITY: usize = 128;

pub(crate) struct Note {
    of_type: TypeId,
    subject: Subject,
    bytes: [u8; CAPACITY],
}

/// The part of a depth buffer that a note is about.
#[derive(PartialEq)]
struct Subject {
    /// `None` for the library's own.
    depth: Option<vk::Image>,
    viewport: Area,
}

impl Subject {
    fn of(view: &ResolvedView) -> Self {
        Self { depth: view.target.depth.map(|depth| depth.image), viewport: view.viewport() }
    }
}

impl Note {
    pub(super) fn outlasts_recording(&self) -> bool {
        self.subject.depth.is_some()
    }
}

impl Painter<'_> {
    /// Leaves up to 128 bytes for the later effects of this frame that have the same depth buffer
    /// and viewport. That is how water tells water from a shore.
    pub fn leave_note<T: Pod>(&mut self, note: &T) {
        const { assert!(size_of::<T>() <= CAPACITY) };
        let mut bytes = [0; CAPACITY];
        bytes[..size_of::<T>()].copy_from_slice(bytemuck::bytes_of(note));
        let subject = Subject::of(self.view);
        self.list.notes.push(Note { of_type: TypeId::of::<T>(), subject, bytes });
    }

    /// The notes of this type that earlier effects [left](Self::leave_note), in their order.
    pub fn notes<T: Pod>(&self) -> impl Iterator<Item = T> {
        let subject = Subject::of(self.view);
        let notes = self.list.notes.iter();
        notes
            .filter(move |note| note.of_type == TypeId::of::<T>() && note.subject == subject)
            .map(|note| bytemuck::pod_read_unaligned(&note.bytes[..size_of::<T>()]))
    }
}
