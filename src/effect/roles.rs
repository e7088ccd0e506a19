//! What an effect's parameters mean to the scenes, clips and players that drive it.

use super::Parameter;

/// What a parameter does, as an effect [declares](crate::Definition::ROLES) it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ParameterRole {
    /// The centre of its quad.
    Center,
    /// The size of its quad. While this or a [`Rect`](Self::Rect) is set, the effect is flat and
    /// goes where its clip does. Otherwise it covers the viewport.
    Size,
    /// The turn of its quad.
    Rotation,
    /// A rectangle that it covers in place of a quad.
    Rect,
    /// A place in the 3D world, which takes the place of its centre.
    Position,
    /// Its size in the 3D world, which takes the place of its size.
    Diameter,
    /// A point as a share of the viewport. It follows a clip's origin, unless the clip sets it.
    Focus,
    /// Each time that one of its numbers begins to grow is a flash. With no flashes it is 0.
    Flash,
    /// How much of a hit shows, which is drawn over other playbacks. It counts as a
    /// [`Flash`](Self::Flash) does, but with no flashes it swells gently and fades.
    Hit,
    /// The brightness of a hit, which is not counted again. With no flashes it is 0.
    HitBrightness,
    /// It shakes the picture. With no shakes it is 0.
    Shake,
    /// While it is set, the parameter of this name is ignored, so a file cannot give both.
    Overrides(&'static str),
}

/// The name of a parameter, and its role.
pub(crate) type DeclaredRole = (&'static str, ParameterRole);

const FLAT_BY_DEFAULT: [DeclaredRole; 4] = [
    ("center", ParameterRole::Center),
    ("size", ParameterRole::Size),
    ("rotation", ParameterRole::Rotation),
    ("rect", ParameterRole::Rect),
];
const IN_WORLD_BY_DEFAULT: [DeclaredRole; 2] =
    [("position", ParameterRole::Position), ("diameter", ParameterRole::Diameter)];

/// The roles of one effect's parameters.
#[derive(Debug)]
pub(crate) struct Roles(Vec<DeclaredRole>);

impl Roles {
    /// An effect that declares no placement gets the default that `Definition::ROLES` documents.
    pub fn new(declared: &[DeclaredRole], parameters: &[Parameter]) -> Self {
        let mut roles = Self(declared.to_vec());
        if roles.placement() == Placement::default() {
            let has = |name: &str| parameters.iter().any(|parameter| parameter.name == name);
            roles.0.extend(FLAT_BY_DEFAULT.into_iter().filter(|(name, _)| has(name)));
            if ["center", "size", "position", "diameter"].into_iter().all(has) {
                roles.0.extend(IN_WORLD_BY_DEFAULT);
            }
        }
        roles
    }

    pub fn iter(&self) -> impl Iterator<Item = DeclaredRole> {
        self.0.iter().copied()
    }

    /// The name of the parameter that has `role`.
    pub fn find(&self, role: ParameterRole) -> Option<&'static str> {
        self.iter().find(|&(_, declared)| declared == role).map(|(name, _)| name)
    }

    pub fn placement(&self) -> Placement {
        Placement {
            center: self.find(ParameterRole::Center),
            size: self.find(ParameterRole::Size),
            rotation: self.find(ParameterRole::Rotation),
            rect: self.find(ParameterRole::Rect),
            position: self.find(ParameterRole::Position),
            diameter: self.find(ParameterRole::Diameter),
        }
    }
}

/// The names of the parameters that say where an effect is drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Placement {
    pub center: Option<&'static str>,
    pub size: Option<&'static str>,
    pub rotation: Option<&'static str>,
    pub rect: Option<&'static str>,
    pub position: Option<&'static str>,
    pub diameter: Option<&'static str>,
}
