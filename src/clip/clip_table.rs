//! The clips that a player's playbacks use. A playback names its clip by a key, so that firing and
//! cancelling a tween touch no atomic count.

use std::collections::HashMap;

use slotmap::SlotMap;

use super::loaded::Clip;
use crate::handle::Key;

#[derive(Clone, Debug)]
struct Entry {
    clip: Clip,
    users: usize,
}

#[derive(Clone, Debug)]
pub(super) struct ClipTable {
    entries: SlotMap<Key, Entry>,
    by_address: HashMap<usize, Key>,
}

impl ClipTable {
    pub fn with_capacity(capacity: usize) -> Self {
        Self {
            entries: SlotMap::with_capacity(capacity),
            by_address: HashMap::with_capacity(capacity),
        }
    }

    /// The clip stays until each `hold` and `hold_again` has had its `release`.
    pub fn hold(&mut self, clip: &Clip) -> Key {
        let add = || self.entries.insert(Entry { clip: clip.clone(), users: 0 });
        let key = *self.by_address.entry(clip.address()).or_insert_with(add);
        self.hold_again(key);
        key
    }

    pub fn hold_again(&mut self, key: Key) {
        self.entries[key].users += 1;
    }

    pub fn release(&mut self, key: Key) {
        let entry = &mut self.entries[key];
        entry.users -= 1;
        if entry.users == 0 {
            self.by_address.remove(&entry.clip.address());
            self.entries.remove(key);
        }
    }
}

impl std::ops::Index<Key> for ClipTable {
    type Output = Clip;

    fn index(&self, key: Key) -> &Clip {
        &self.entries[key].clip
    }
}
