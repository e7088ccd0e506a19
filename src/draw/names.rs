//! Whose each draw is: which call of the host's, and within that which clip's and which layer's.
//! Listing only refers to names. They become text when a capture, a timing or a plan asks.

use std::{fmt, ops::Range, sync::Arc};

/// A name that outlives frames, so that using it costs the same however long it is.
#[derive(Clone, Debug)]
pub(crate) struct Name {
    text: Arc<str>,
    /// For a layer, its place in its clip.
    layer: Option<u32>,
}

impl Name {
    pub fn new(text: &str) -> Self {
        Self { text: text.into(), layer: None }
    }

    pub fn of_layer(text: &str, number: usize) -> Self {
        Self { layer: Some(number as u32), ..Self::new(text) }
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }
}

/// A call of the host's, or a named part of one. It is greater than the owner that it is within.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Owner(u32);

impl Owner {
    /// That of the planner's own draws. Every call is within it.
    pub const NOBODY: Self = Self(0);
}

#[derive(Clone, Copy)]
enum Entry {
    /// Into `Names::calls`, which makes it the number of the effect.
    Call(u32),
    /// `name` is into `Names::shared`.
    Part { within: Owner, name: u32 },
}

const RECENT_NAMES: usize = 64;

pub(crate) struct Names {
    /// One for each owner but `NOBODY`.
    entries: Vec<Entry>,
    /// Where the name of each call is in `text`.
    calls: Vec<Range<usize>>,
    text: String,
    shared: Vec<Name>,
    /// Places in `shared`, by a hash of the name's address. Many playbacks of a clip then hold its
    /// names once, and touch no atomic count.
    recent: [u32; RECENT_NAMES],
    /// The owner of what is being listed.
    pub current: Owner,
}

impl Default for Names {
    fn default() -> Self {
        Self {
            entries: Vec::new(),
            calls: Vec::new(),
            text: String::new(),
            shared: Vec::new(),
            recent: [0; _],
            current: Owner::NOBODY,
        }
    }
}

impl Names {
    pub fn clear(&mut self) {
        self.entries.clear();
        self.calls.clear();
        self.text.clear();
        self.shared.clear();
        self.current = Owner::NOBODY;
    }

    pub fn owners(&self) -> usize {
        self.entries.len()
    }

    pub fn calls(&self) -> usize {
        self.calls.len()
    }

    #[cfg(feature = "scene")]
    pub fn next_owner(&self) -> Owner {
        Owner(self.entries.len() as u32 + 1)
    }

    /// Adds a call of the host's, which owns what is listed next.
    #[inline]
    pub fn begin_call(&mut self, name: &str) -> Owner {
        let start = self.text.len();
        if !name.is_empty() {
            self.text.push_str(name);
        }
        self.current = self.add(Entry::Call(self.calls.len() as u32));
        self.calls.push(start..self.text.len());
        self.current
    }

    /// Forgets a call that failed, and all that came after it.
    #[cold]
    pub fn take_back(&mut self, call: Owner) {
        if let Some(Entry::Call(number)) = self.entry(call) {
            self.text.truncate(self.calls[number as usize].start);
            self.calls.truncate(number as usize);
            self.entries.truncate(call.0 as usize - 1);
        }
    }

    /// Adds a part of the current owner.
    #[inline(always)]
    pub(super) fn add_part(&mut self, name: &Name) -> Owner {
        let name = self.share(name);
        self.add(Entry::Part { within: self.current, name })
    }

    #[inline]
    fn add(&mut self, entry: Entry) -> Owner {
        self.entries.push(entry);
        Owner(self.entries.len() as u32)
    }

    #[inline]
    fn share(&mut self, name: &Name) -> u32 {
        let hash = (name.text.as_ptr().addr() as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32;
        let place = &mut self.recent[hash as usize % RECENT_NAMES];
        if !self.shared.get(*place as usize).is_some_and(|it| Arc::ptr_eq(&it.text, &name.text)) {
            std::hint::cold_path();
            *place = self.shared.len() as u32;
            self.shared.push(name.clone());
        }
        *place
    }

    fn entry(&self, owner: Owner) -> Option<Entry> {
        self.entries.get(owner.0.checked_sub(1)? as usize).copied()
    }

    /// The owner that it is a part of.
    pub fn outer(&self, owner: Owner) -> Owner {
        match self.entry(owner) {
            Some(Entry::Part { within, .. }) => within,
            _ => Owner::NOBODY,
        }
    }

    pub fn is_part(&self, owner: Owner) -> bool {
        self.outer(owner) != Owner::NOBODY
    }

    /// Its own name, or `""`.
    pub fn name(&self, owner: Owner) -> &str {
        match self.entry(owner) {
            Some(Entry::Call(number)) => &self.text[self.calls[number as usize].clone()],
            Some(Entry::Part { name, .. }) => self.shared[name as usize].as_str(),
            None => "",
        }
    }

    /// The number of its call in the recording.
    pub fn effect(&self, owner: Owner) -> Option<u32> {
        match self.entry(owner)? {
            Entry::Call(number) => Some(number),
            Entry::Part { within, .. } => self.effect(within),
        }
    }

    /// If it is a layer, its place in its clip.
    pub fn layer(&self, owner: Owner) -> Option<u32> {
        match self.entry(owner)? {
            Entry::Call(_) => None,
            Entry::Part { name, .. } => self.shared[name as usize].layer,
        }
    }

    /// Its names from the outermost in, without those that are empty.
    pub fn path(&self, owner: Owner) -> impl Iterator<Item = &str> {
        let outwards = move || {
            let outer = |&it: &Owner| Some(self.outer(it)).filter(|&it| it != Owner::NOBODY);
            std::iter::successors(Some(owner), outer)
        };
        let inwards = (0..outwards().count()).rev().filter_map(move |steps| outwards().nth(steps));
        inwards.map(|it| self.name(it)).filter(|name| !name.is_empty())
    }

    /// As in `steps: world / wake / foam`.
    pub fn label<'a>(&'a self, what: &'a str, owner: Owner) -> Label<'a> {
        Label { what: Some(what), names: self, owner }
    }

    /// A layer goes by its names alone, and any other draw by its shader's too.
    pub fn draw_label<'a>(&'a self, shader: &'a str, owner: Owner) -> Label<'a> {
        Label { what: Some(shader).filter(|_| !self.is_part(owner)), names: self, owner }
    }
}

/// What a command is, and whose.
#[derive(Clone, Copy)]
pub(crate) struct Label<'a> {
    what: Option<&'a str>,
    names: &'a Names,
    owner: Owner,
}

impl fmt::Display for Label<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.what.unwrap_or_default())?;
        let mut separator = self.what.map_or("", |_| ": ");
        for name in self.names.path(self.owner) {
            write!(f, "{separator}{name}")?;
            separator = " / ";
        }
        Ok(())
    }
}
