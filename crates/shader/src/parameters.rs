//! The members of a shader's block of parameters, and where their numbers are.

use spirv::Decoration;

use crate::{
    limits::MAX_PARAMETER_BYTES,
    module::{Form, Module, NUMBER_BYTES, Numeric, Scalar, Strides, Subject},
};

const MAX_NUMBERS: usize = (MAX_PARAMETER_BYTES / NUMBER_BYTES) as usize;

/// A stage's parameters, which it declares as push constants.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ParameterBlock {
    /// In bytes. It is `u32::MAX` for a block whose size cannot be told.
    pub size: u32,
    /// In the order that they are declared.
    pub members: Vec<Member>,
}

/// A member of the block of parameters.
#[derive(Clone, Debug, PartialEq)]
pub struct Member {
    /// Empty in a module that was stripped of its names.
    pub name: String,
    /// `None` for a struct, and for more numbers than a block may hold.
    pub numbers: Option<Numbers>,
}

/// A scalar, a vector or a matrix, or an array of them.
#[derive(Clone, Debug, PartialEq)]
pub struct Numbers {
    /// The type of each number.
    pub scalar: Scalar,
    /// The numbers in each vector, or in each column of a matrix.
    pub width: u32,
    /// Where each number is in the block: element by element, and column by column.
    pub offsets: Vec<u32>,
}

impl ParameterBlock {
    /// The block that a variable of `pointer_type` holds.
    pub(crate) fn of(module: &Module, pointer_type: u32) -> Self {
        let Some(block) = module.types.pointee(pointer_type) else { return Self::unknown() };
        let Some(Form::Struct { members, bytes: Some(size) }) = module.types.form(block) else {
            return Self::unknown();
        };
        let members = members.iter().enumerate().map(|(index, &member_type)| {
            let member = Subject::member(block, index);
            let name = module.annotations.name(member).into();
            Member { name, numbers: Numbers::of(module, member, member_type) }
        });
        Self { size: *size, members: members.collect() }
    }

    fn unknown() -> Self {
        Self { size: u32::MAX, members: Vec::new() }
    }
}

impl Numbers {
    fn of(module: &Module, member: Subject, mut type_id: u32) -> Option<Self> {
        let annotations = &module.annotations;
        let mut offsets = vec![annotations.decoration(member, Decoration::Offset)?];
        while let Some((element, length)) = module.types.array(type_id) {
            let stride = annotations.decoration(type_id, Decoration::ArrayStride).unwrap_or(0);
            offsets = repeated(&offsets, length, stride)?;
            type_id = element;
        }
        let Numeric { scalar, rows, columns } = module.types.numeric(type_id)?;
        let strides = Strides::of_member(member, annotations);
        let row_stride = if columns > 1 { strides.row } else { NUMBER_BYTES };
        let column_starts = repeated(&offsets, columns, strides.column)?;
        Some(Self { scalar, width: rows, offsets: repeated(&column_starts, rows, row_stride)? })
    }
}

/// Each of `starts` becomes `count` offsets, `stride` apart. `None` if no block has that many.
fn repeated(starts: &[u32], count: u32, stride: u32) -> Option<Vec<u32>> {
    let fits = (1..=MAX_NUMBERS).contains(&starts.len().checked_mul(count as usize)?);
    let run = |&start: &u32| {
        (0..count).map(move |index| start.saturating_add(index.saturating_mul(stride)))
    };
    fits.then(|| starts.iter().flat_map(run).collect())
}
