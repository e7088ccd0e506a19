//! What became of each plan of the current frame.
//!
//! A plan does not borrow the renderer, and is recorded or dropped on any thread. It only sets
//! flags in its ticket, and the renderer acts on them the next time that it is called.

use std::{
    ops::Range,
    sync::{
        Arc,
        atomic::{
            AtomicU8,
            Ordering::{AcqRel, Acquire},
        },
    },
};

use crate::{
    draw::DrawList,
    error::{Error, Result},
    resources::{Canvases, Image},
    vulkan::{Backend, Barriers},
};

/// A pass of it was recorded.
const RECORDED: u8 = 1;
const WITH_LIBRARY_BARRIERS: u8 = 1 << 1;
const WITH_HOST_BARRIERS: u8 = 1 << 2;
const DROPPED: u8 = 1 << 3;
/// Its frame has ended.
const EXPIRED: u8 = 1 << 4;

/// What a plan and its renderer share.
#[derive(Default)]
pub(super) struct Ticket {
    flags: AtomicU8,
    /// The earlier plans whose canvas steps it builds on, directly or not.
    needs: Vec<Arc<Ticket>>,
}

impl Ticket {
    fn has(&self, flag: u8) -> bool {
        self.flags.load(Acquire) & flag != 0
    }

    fn set(&self, flags: u8) {
        self.flags.fetch_or(flags, AcqRel);
    }

    fn is_given_up(&self) -> bool {
        self.flags.load(Acquire) & (DROPPED | RECORDED) == DROPPED
    }

    fn lacks_steps(&self) -> bool {
        self.needs.iter().any(|earlier| earlier.is_given_up())
    }

    /// Checks that the plan can still be bound or recorded.
    pub fn check(&self) -> Result<()> {
        if self.has(EXPIRED) {
            Err(Error::PlanExpired)
        } else if self.lacks_steps() {
            Err(Error::EarlierPlanDropped)
        } else {
            Ok(())
        }
    }

    /// Checks that a pass can be recorded, and notes that it is. Only the first such call writes.
    pub fn note_recording(&self, barriers: Option<Barriers>) -> Result<()> {
        self.check()?;
        let (wanted, refused) = match barriers {
            Some(Barriers::Library) => (RECORDED | WITH_LIBRARY_BARRIERS, WITH_HOST_BARRIERS),
            Some(Barriers::Host) => (RECORDED | WITH_HOST_BARRIERS, WITH_LIBRARY_BARRIERS),
            None => (RECORDED, 0),
        };
        let add =
            |flags| (flags & refused == 0 && flags & wanted != wanted).then_some(flags | wanted);
        match self.flags.fetch_update(AcqRel, Acquire, add) {
            Err(flags) if flags & refused != 0 => Err(Error::MixedBarriers),
            _ => Ok(()),
        }
    }

    pub fn note_drop(&self) {
        self.set(DROPPED);
    }
}

/// A plan that the host may still hold.
pub(super) struct Entry {
    pub ticket: Arc<Ticket>,
    /// Never 0, and never used again.
    pub number: u64,
    /// Its part of the canvases' journal.
    changes: Range<usize>,
    /// The numbers of the images that it uploads.
    pub uploads: Vec<u64>,
    /// Its place among the frame's recordings, once it is bound and if it has work.
    pub recording: Option<usize>,
    fate: Fate,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Fate {
    Held,
    /// It was recorded, and needs nothing more.
    Done,
    /// It will never be recorded.
    Void,
}

#[derive(Default)]
pub(super) struct Ledger {
    /// In the order in which they were finished.
    entries: Vec<Entry>,
    /// One that nothing else holds is used again.
    tickets: Vec<Arc<Ticket>>,
    plans_made: u64,
    /// Where the journal stood after the frame's last plan. What follows is a dropped `Frame`'s.
    journal_end: usize,
    has_recording: bool,
}

impl Ledger {
    /// Enters the plan of `list`, which owns the changes to canvases since the last.
    pub fn open(&mut self, list: &DrawList, canvases: &Canvases) -> &mut Entry {
        let changes = self.journal_end..canvases.mark();
        self.journal_end = changes.end;
        let spare = self.tickets.iter_mut().position(|it| Arc::get_mut(it).is_some());
        let mut ticket = spare.map_or_else(Arc::default, |spare| self.tickets.swap_remove(spare));
        if let Some(Ticket { flags, needs }) = Arc::get_mut(&mut ticket) {
            *flags.get_mut() = 0;
            needs.clear();
            let is_touched = |key| {
                canvases.changed_in(changes.clone()).any(|changed| changed == key)
                    || list
                        .canvas_images()
                        .any(|it| matches!(it, Image::Canvas(it, _) if it == key))
            };
            for earlier in &self.entries {
                if canvases.changed_in(earlier.changes.clone()).any(is_touched) {
                    for needed in earlier.ticket.needs.iter().chain([&earlier.ticket]) {
                        if !needs.iter().any(|it| Arc::ptr_eq(it, needed)) {
                            needs.push(needed.clone());
                        }
                    }
                }
            }
        }
        self.tickets.push(ticket.clone());
        self.plans_made += 1;
        let (number, uploads) = (self.plans_made, Vec::new());
        let entry = Entry { ticket, number, changes, uploads, recording: None, fate: Fate::Held };
        self.entries.push_mut(entry)
    }

    pub fn find(&mut self, ticket: &Arc<Ticket>) -> Option<&mut Entry> {
        self.entries.iter_mut().find(|entry| Arc::ptr_eq(&entry.ticket, ticket))
    }

    /// Keeps what recorded plans did, and takes back what dropped plans and frames did.
    pub fn settle(&mut self, canvases: &mut Canvases, mut backend: Option<&mut Backend>) {
        canvases.undo_to(self.journal_end);
        // Earliest first: whatever is dropped meanwhile, a void plan's dependants are void too.
        for entry in &mut self.entries {
            let ticket = &entry.ticket;
            let is_over = ticket.has(DROPPED | EXPIRED);
            if ticket.has(RECORDED) {
                self.has_recording = true;
                if let Some(backend) = &mut backend {
                    backend.keep_recording(entry.recording, &std::mem::take(&mut entry.uploads));
                }
                entry.fate = if is_over { Fate::Done } else { Fate::Held };
            } else if is_over || ticket.lacks_steps() {
                entry.fate = Fate::Void;
            }
        }
        for entry in self.entries.iter().rev().filter(|entry| entry.fate != Fate::Held) {
            if entry.fate == Fate::Void {
                canvases.undo(entry.changes.clone());
            }
            backend.iter_mut().for_each(|backend| backend.release_transients(entry.number));
        }
        self.entries.retain(|entry| entry.fate == Fate::Held);
    }

    /// Ends the frame, and tells whether it recorded anything. The journal then holds only that.
    pub fn end_frame(&mut self, canvases: &mut Canvases, backend: Option<&mut Backend>) -> bool {
        self.expire();
        self.settle(canvases, backend);
        self.journal_end = 0;
        std::mem::take(&mut self.has_recording)
    }

    fn expire(&self) {
        self.entries.iter().for_each(|entry| entry.ticket.set(EXPIRED));
    }
}

impl Drop for Ledger {
    fn drop(&mut self) {
        self.expire();
    }
}
