//! What goes into a stage and comes out of it, and whether one stage feeds the next.

use super::reflect::Scalar;

/// The least `maxVertexOutputComponents` that a device may have, in locations.
const LOCATIONS: u32 = 16;

/// An input or an output of a stage that is not built in.
#[derive(Clone, Copy, Debug)]
pub struct Varying {
    pub location: u32,
    pub component: u32,
    /// `None` for a struct, a block or an array of arrays.
    pub form: Option<Form>,
    /// Whether `main`, or a function that it can reach, reads it.
    pub is_read: bool,
}

/// The type of a varying.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Form {
    pub scalar: Scalar,
    /// The numbers in each vector, or in each column of a matrix.
    pub width: u32,
    pub columns: u32,
    /// `None` where it is no array.
    pub length: Option<u32>,
}

impl Form {
    pub const fn floats(width: u32) -> Self {
        Self { scalar: Scalar::Float, width, columns: 1, length: None }
    }

    pub const MAT4: Self = Self { columns: 4, ..Self::floats(4) };
}

impl Varying {
    pub const fn at(location: u32, form: Form) -> Self {
        Self { location, component: 0, form: Some(form), is_read: false }
    }

    /// A `vec2`, `vec3` or `vec4` at location 0: a fragment's colour, or a vertex's `ashfx_uv`.
    pub fn is_first_vector(&self) -> bool {
        self.location == 0 && (2..=4).any(|width| self.form == Some(Form::floats(width)))
    }

    /// One past its last location.
    pub fn end(&self) -> u32 {
        let locations = |form: Form| form.columns.saturating_mul(form.length.unwrap_or(1));
        self.location.saturating_add(self.form.map_or(1, locations))
    }
}

/// Checks that each of a stage's `inputs` is among those `given`, with the same type.
pub fn check_fed(inputs: &[Varying], given: &[Varying]) -> Result<(), &'static str> {
    for input in inputs {
        if input.form.is_none() {
            return Err("has an input that is a struct or a block; pass its members one by one");
        }
        let is_source =
            |it: &&Varying| (it.location, it.component) == (input.location, input.component);
        let source = given.iter().find(is_source).ok_or("has an input that nothing feeds")?;
        // A vertex stage may write `ashfx_uv` as a wider vector.
        let is_uv = input.form == Some(Form::floats(2)) && source.is_first_vector();
        if source.form != input.form && !is_uv {
            return Err("has an input that nothing feeds with that type");
        }
        if input.end() > LOCATIONS {
            return Err("has an input past location 15, which not every device has");
        }
    }
    Ok(())
}
