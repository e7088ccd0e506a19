//! What effects tell later ones of the depth that they wrote.

use std::any::TypeId;

use ash::vk;
use bytemuck::Pod;

use crate::geometry::Area;

const CAPACITY: usize = 128;

pub(crate) struct Note {
    of_type: TypeId,
    subject: Subject,
    bytes: [u8; CAPACITY],
}

/// The part of a depth buffer that a note is about.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Subject {
    /// `None` for the library's own.
    pub depth: Option<vk::Image>,
    pub viewport: Area,
}

impl Note {
    pub(super) fn new<T: Pod>(content: &T, subject: Subject) -> Self {
        const { assert!(size_of::<T>() <= CAPACITY) };
        let mut bytes = [0; CAPACITY];
        bytes[..size_of::<T>()].copy_from_slice(bytemuck::bytes_of(content));
        Self { of_type: TypeId::of::<T>(), subject, bytes }
    }

    /// `None` if it is of another type, or about another depth buffer or viewport.
    pub(super) fn read<T: Pod>(&self, subject: Subject) -> Option<T> {
        let is_wanted = self.of_type == TypeId::of::<T>() && self.subject == subject;
        is_wanted.then(|| bytemuck::pod_read_unaligned(&self.bytes[..size_of::<T>()]))
    }

    pub(super) fn outlasts_recording(&self) -> bool {
        self.subject.depth.is_some()
    }
}
