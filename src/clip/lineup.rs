//! The playbacks that a view shows, in the order of drawing. A player and a scene both make one.

use super::{sight::Sight, stage::Stage};

/// A playback that shows. Its owner knows it by `key`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cue<K> {
    pub key: K,
    pub sight: Sight,
    /// Its place among those that were added, which decides ties.
    pub number: usize,
}

#[derive(Clone, Debug)]
pub(crate) struct Lineup<K> {
    cues: Vec<Cue<K>>,
}

impl<K: Copy> Lineup<K> {
    pub fn with_capacity(capacity: usize) -> Self {
        Self { cues: Vec::with_capacity(capacity) }
    }

    /// Makes room for `count`, so that no frame allocates as they come into view.
    pub fn make_room(&mut self, count: usize) {
        self.cues.reserve(count.saturating_sub(self.cues.len()));
    }

    /// Those in the world go first, from far to near. The others keep their order.
    pub fn fill(&mut self, shown: impl Iterator<Item = (K, Sight)>) {
        self.cues.clear();
        self.cues.extend(shown.enumerate().map(|(number, (key, sight))| Cue {
            key,
            sight,
            number,
        }));
        let distance = |cue: &Cue<K>| cue.sight.distance.unwrap_or(f32::NEG_INFINITY);
        self.cues.sort_unstable_by(|one, other| {
            distance(other).total_cmp(&distance(one)).then(one.number.cmp(&other.number))
        });
    }

    pub fn cues(&self) -> &[Cue<K>] {
        &self.cues
    }

    /// Each playback once for each stage that it has layers in.
    pub fn turns(&self) -> impl Iterator<Item = (&Cue<K>, Stage)> {
        Stage::ALL.into_iter().flat_map(|stage| {
            let in_stage = self.cues.iter().filter(move |cue| cue.sight.stages.has(stage));
            in_stage.map(move |cue| (cue, stage))
        })
    }
}
