//! How a draw meets the depth buffer, and which faces it shows.

/// Which faces of a mesh are left out. A triangle's front is where its corners run anticlockwise.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cull {
    /// Neither.
    #[default]
    None,
    /// Those that face away.
    Back,
    /// Those that face the camera.
    Front,
}

impl Cull {
    /// In the order of their numbers as a parameter.
    pub(crate) const ALL: [Self; 3] = [Self::None, Self::Back, Self::Front];

    /// For a mesh whose model matrix mirrors it, which turns its triangles over.
    pub(super) fn mirrored(self) -> Self {
        match self {
            Self::None => Self::None,
            Self::Back => Self::Front,
            Self::Front => Self::Back,
        }
    }
}

/// How a pipeline fades.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Fading {
    #[default]
    Off,
    /// The hardware blends. A draw that replaces is blended "over", as if it were opaque.
    Blended,
    /// After that, it takes from alpha what such a draw lacks of being opaque.
    MissingAlpha,
    /// It reads its own pixel of the screen, and replaces it with a mix.
    Mixed,
}

/// How a pipeline draws on a reactive mask, where the greatest value stays.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Marking {
    /// It does not.
    #[default]
    Off,
    /// It gives how much its draw covers.
    Covering,
    /// Its draw has the screen. Where it reads that, it gives how much it changes or displaces it.
    Changing,
    /// Its own output is a mark.
    Resolving,
}

/// The part of a pipeline that differs between draws of one shader.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Raster {
    pub tests_depth: bool,
    pub writes_depth: bool,
    pub cull: Cull,
    /// It writes the screen's alpha, where its blend would leave alpha alone.
    pub carries_alpha: bool,
    /// It is a flat shape in perspective, whose vertex stage ends by applying its tilt.
    pub is_tilted: bool,
    /// Each of its generated quads is one point.
    pub is_point: bool,
    pub fading: Fading,
    pub marking: Marking,
}

impl Raster {
    pub const FLAT: Self = Self {
        tests_depth: false,
        writes_depth: false,
        cull: Cull::None,
        carries_alpha: false,
        is_tilted: false,
        is_point: false,
        fading: Fading::Off,
        marking: Marking::Off,
    };
    pub const BILLBOARD: Self = Self { tests_depth: true, ..Self::FLAT };

    pub const CARRYING_ALPHA: Self = Self { carries_alpha: true, ..Self::FLAT };

    pub fn tilted(self) -> Self {
        Self { is_tilted: true, ..self }
    }

    /// For the same draw on a reactive mask.
    pub fn marking(self, has_screen: bool) -> Self {
        Self {
            marking: if has_screen { Marking::Changing } else { Marking::Covering },
            fading: if self.fading == Fading::Off { Fading::Off } else { Fading::Blended },
            writes_depth: false,
            carries_alpha: false,
            ..self
        }
    }

    /// Every one that a mesh or strips can have.
    pub fn all_3d() -> impl Iterator<Item = Self> {
        let with =
            |writes_depth| Cull::ALL.map(|cull| Self { writes_depth, cull, ..Self::BILLBOARD });
        [true, false].into_iter().flat_map(with)
    }
}
