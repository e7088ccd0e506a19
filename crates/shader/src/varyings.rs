//! What goes into a stage and comes out of it, and whether one stage feeds the next.

use spirv::Decoration;

use crate::module::{Module, Numeric, Scalar, Subject, Variable};

/// The least `maxVertexOutputComponents` that a device may have, in locations.
const LOCATIONS: u32 = 16;

/// An input or an output of a stage that is not built in.
#[derive(Clone, Copy, Debug)]
pub struct Varying {
    /// The first that it takes.
    pub location: u32,
    /// Whether `main`, or a function that it can reach, reads it.
    pub is_read: bool,
    component: u32,
    /// The type of its value, or of its elements. `None` for a struct, a block or an array of arrays.
    numeric: Option<Numeric>,
    /// `None` where it is no array.
    length: Option<u32>,
}

impl Varying {
    /// A vector of `width` floats.
    pub const fn vector(location: u32, width: u32) -> Self {
        Self::of_floats(location, Numeric { scalar: Scalar::Float, rows: width, columns: 1 })
    }

    /// A `mat4`, which takes four locations.
    pub const fn mat4(location: u32) -> Self {
        Self::of_floats(location, Numeric { scalar: Scalar::Float, rows: 4, columns: 4 })
    }

    const fn of_floats(location: u32, numeric: Numeric) -> Self {
        Self { location, is_read: false, component: 0, numeric: Some(numeric), length: None }
    }

    /// `None` for a built-in variable, which has no location.
    pub(crate) fn of(module: &Module, variable: &Variable, is_read: bool) -> Option<Self> {
        let Module { annotations, types, .. } = module;
        let type_id = types.pointee(variable.pointer_type);
        // A block may have its locations on its members.
        let of_first_member =
            || annotations.decoration(Subject::member(type_id?, 0), Decoration::Location);
        let location = annotations.decoration(variable.id, Decoration::Location);
        let array = type_id.and_then(|id| types.array(id));
        let element_type = array.map(|(element, _)| element).or(type_id);
        let numeric = element_type.and_then(|id| types.numeric(id));
        Some(Self {
            location: location.or_else(of_first_member)?,
            is_read,
            component: annotations.decoration(variable.id, Decoration::Component).unwrap_or(0),
            numeric,
            length: numeric.and(array).map(|(_, length)| length),
        })
    }

    /// A `vec2`, `vec3` or `vec4` at location 0: a fragment's colour, or a vertex's `ashfx_uv`.
    pub fn is_first_vector(&self) -> bool {
        self.location == 0 && (2..=4).any(|width| self.has_type_of(&Self::vector(0, width)))
    }

    /// One past its last location.
    pub fn end(&self) -> u32 {
        let columns = self.numeric.map_or(1, |numeric| numeric.columns);
        self.location.saturating_add(columns.saturating_mul(self.length.unwrap_or(1)))
    }

    fn has_type_of(&self, other: &Self) -> bool {
        self.numeric == other.numeric && self.length == other.length
    }
}

/// Checks that each of a stage's `inputs` is among those `given`, with the same type. An error
/// ends a sentence that begins with the shader's name.
pub fn check_fed(inputs: &[Varying], given: &[Varying]) -> Result<(), &'static str> {
    for input in inputs {
        if input.numeric.is_none() {
            return Err("has an input that is a struct or a block; pass its members one by one");
        }
        let feeds =
            |it: &&Varying| it.location == input.location && it.component == input.component;
        let output = given.iter().find(feeds).ok_or("has an input that nothing feeds")?;
        // A vertex stage may write `ashfx_uv` as a wider vector.
        let is_uv = input.has_type_of(&Varying::vector(0, 2)) && output.is_first_vector();
        if !output.has_type_of(input) && !is_uv {
            return Err("has an input that nothing feeds with that type");
        }
        if input.end() > LOCATIONS {
            return Err("has an input past location 15, which not every device has");
        }
    }
    Ok(())
}
