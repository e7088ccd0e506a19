//! A shape with sizes, and the keys that each kind of shape takes.

use glam::{UVec2, UVec3, Vec2, Vec3};

use super::{surfaces, triangles::Triangles};
use crate::{
    effect::{Accepts, Parameter, ParameterKind, unknown_parameter},
    error::{Error, Result},
    limits::MAX_MESH_SEGMENTS,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PrimitiveKind {
    Quad,
    Cube,
    Sphere,
    Torus,
    Cylinder,
    Cone,
    Capsule,
    Prism,
}

const LENGTH: Accepts = Accepts::positive(ParameterKind::Number);
const SIZE_3D: Accepts = Accepts::positive(ParameterKind::Vec3);
const TWO_COUNTS: Accepts =
    Accepts { count: 2, ..Accepts::within(ParameterKind::Whole, 1.0, MAX_MESH_SEGMENTS as f32) };
const THREE_COUNTS: Accepts = Accepts { count: 3, ..TWO_COUNTS };
const AXIS: Accepts =
    Accepts { choices: &["x", "y", "z"], ..Accepts::within(ParameterKind::Whole, 0.0, 2.0) };

/// A name, what it accepts, and its default. An empty default follows from other keys.
type Key = (&'static str, Accepts, &'static [f64]);

const ATLAS: Key = ("atlas", Accepts::TOGGLE, &[0.0]);
const RADIUS: Key = ("radius", LENGTH, &[0.5]);
const HEIGHT: Key = ("height", LENGTH, &[1.0]);
const OF_BOX: [Key; 3] =
    [("size", SIZE_3D, &[1.0; 3]), ("segments", THREE_COUNTS, &[1.0; 3]), ATLAS];
const OF_ALL: [Key; 2] = [
    ("offset", Accepts::any(ParameterKind::Vec3), &[0.0; 3]),
    ("flip_faces", Accepts::TOGGLE, &[0.0]),
];

impl PrimitiveKind {
    /// A packed clip numbers them in this order.
    pub const NAMES: [(&str, Self); 8] = [
        ("quad", Self::Quad),
        ("cube", Self::Cube),
        ("sphere", Self::Sphere),
        ("torus", Self::Torus),
        ("cylinder", Self::Cylinder),
        ("cone", Self::Cone),
        ("capsule", Self::Capsule),
        ("prism", Self::Prism),
    ];

    pub fn parameters(self) -> Vec<Parameter> {
        let own: &[Key] = match self {
            Self::Quad => &[
                ("size", Accepts::SIZE, &[1.0; 2]),
                ("normal", AXIS, &[2.0]),
                ("segments", TWO_COUNTS, &[1.0; 2]),
            ],
            Self::Cube => &OF_BOX,
            Self::Prism => &[
                OF_BOX[0],
                OF_BOX[1],
                ("apex", Accepts::any(ParameterKind::Number), &[0.5]),
                ATLAS,
            ],
            Self::Sphere => &[
                RADIUS,
                ("height", LENGTH, &[]),
                ("hemisphere", Accepts::TOGGLE, &[0.0]),
                ("segments", TWO_COUNTS, &[48.0, 24.0]),
            ],
            Self::Torus => {
                &[RADIUS, ("inner_radius", LENGTH, &[]), ("segments", TWO_COUNTS, &[48.0, 16.0])]
            }
            Self::Cylinder | Self::Cone => &[
                RADIUS,
                ("top_radius", LENGTH, &[]),
                HEIGHT,
                ("top_cap", Accepts::TOGGLE, &[1.0]),
                ("bottom_cap", Accepts::TOGGLE, &[1.0]),
                ("segments", TWO_COUNTS, &[48.0, 1.0]),
                ATLAS,
            ],
            Self::Capsule => {
                &[("radius", LENGTH, &[0.25]), HEIGHT, ("segments", TWO_COUNTS, &[32.0, 8.0])]
            }
        };
        let described = |&(name, accepts, default): &Key| Parameter {
            name: name.into(),
            about: String::new(),
            accepts,
            default: (!default.is_empty()).then(|| default.into()),
        };
        own.iter().chain(&OF_ALL).map(described).collect()
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Primitive {
    pub kind: PrimitiveKind,
    /// Those that were given. They have been checked.
    settings: Vec<(String, Vec<f64>)>,
}

impl Primitive {
    pub fn new(kind: PrimitiveKind) -> Self {
        Self { kind, settings: Vec::new() }
    }

    pub fn set(&mut self, name: &str, value: Vec<f64>) -> Result<()> {
        let known = self.kind.parameters();
        let parameter = known.iter().find(|it| it.name == name);
        parameter.ok_or_else(|| unknown_parameter(name, &known))?.accepts.check(name, &value)?;
        self.settings.push((name.into(), value));
        Ok(())
    }

    pub fn given(&self, name: &str) -> Option<&Vec<f64>> {
        self.settings.iter().find(|(known, _)| known == name).map(|(_, value)| value)
    }

    pub fn settings(&self) -> &Vec<(String, Vec<f64>)> {
        &self.settings
    }

    /// With 0 for each that is neither given nor has a default.
    fn numbers<const N: usize>(&self, name: &str) -> [f32; N] {
        let default = || self.kind.parameters().into_iter().find(|it| it.name == name)?.default;
        let value = self.given(name).cloned().or_else(default).unwrap_or_default();
        std::array::from_fn(|index| value.get(index).map_or(0.0, |&number| number as f32))
    }

    pub(super) fn triangles(&self) -> Result<Triangles> {
        let number = |name| self.numbers::<1>(name)[0];
        let number_or = |name, default| self.given(name).map_or(default, |_| number(name));
        let is_on = |name| number(name) != 0.0;
        let (radius, height) = (number("radius"), number("height"));
        let size = Vec3::from(self.numbers("size"));
        let counts: UVec3 = Vec3::from(self.numbers("segments")).as_uvec3();
        let segments: UVec2 = counts.truncate();
        let mut mesh = match self.kind {
            PrimitiveKind::Quad => {
                surfaces::quad(size.truncate(), number("normal") as usize, segments)
            }
            PrimitiveKind::Cube => surfaces::cube(size, counts, None, is_on("atlas")),
            PrimitiveKind::Prism => {
                surfaces::cube(size, counts, Some(number("apex")), is_on("atlas"))
            }
            _ if segments.x < 3 => return Err(Error::invalid("segments", "at least 3 around")),
            PrimitiveKind::Sphere => {
                let is_half = is_on("hemisphere");
                let radii_high = if is_half { 1.0 } else { 2.0 };
                let height = number_or("height", radii_high * radius);
                surfaces::sphere(Vec2::new(radius, height / radii_high), is_half, segments)
            }
            PrimitiveKind::Torus => match number_or("inner_radius", 0.4 * radius) {
                inner if inner < radius => surfaces::torus([inner, radius], segments),
                _ => return Err(Error::invalid("inner_radius", "less than `radius`")),
            },
            PrimitiveKind::Cylinder | PrimitiveKind::Cone => {
                let is_cone = self.kind == PrimitiveKind::Cone;
                let radii = [number_or("top_radius", if is_cone { 0.0 } else { radius }), radius];
                let caps = ["top_cap", "bottom_cap"].map(is_on);
                surfaces::cylinder(radii, height, caps, segments, is_on("atlas"))
            }
            PrimitiveKind::Capsule if height < 2.0 * radius => {
                return Err(Error::invalid("height", "at least twice `radius`"));
            }
            PrimitiveKind::Capsule => surfaces::capsule(radius, height, segments),
        };
        let offset = Vec3::from(self.numbers("offset"));
        mesh.positions.iter_mut().for_each(|position| *position += offset);
        if is_on("flip_faces") {
            mesh.normals.iter_mut().for_each(|normal| *normal = -*normal);
            mesh.indices.chunks_mut(3).for_each(<[u32]>::reverse);
        }
        Ok(mesh)
    }
}
