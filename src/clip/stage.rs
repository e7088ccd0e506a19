//! The stages of a frame. Each layer of a playback is drawn in one of them.

/// In the order of drawing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stage {
    /// What hides all behind it by its depth, such as water.
    Opaque,
    /// The rest of the 3D world.
    World,
    /// What covers the screen, and what is flat and not in the world.
    Screen,
    Top,
}

impl Stage {
    pub const ALL: [Self; 4] = [Self::Opaque, Self::World, Self::Screen, Self::Top];

    pub fn is_of_world(self) -> bool {
        matches!(self, Self::Opaque | Self::World)
    }
}

/// A set of stages.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Stages([bool; Stage::ALL.len()]);

impl Stages {
    pub fn add(&mut self, stage: Stage) {
        self.0[stage as usize] = true;
    }

    pub fn iter(self) -> impl Iterator<Item = Stage> {
        Stage::ALL.into_iter().filter(move |&stage| self.has(stage))
    }

    pub fn has(self, stage: Stage) -> bool {
        self.0[stage as usize]
    }
}
