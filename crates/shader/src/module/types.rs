//! A module's types, and how much each holds.
//!
//! A composite is known only if its parts were declared before it, so no type holds itself.

use std::collections::HashMap;

use spirv::{Decoration, Dim, Op};

use super::{
    annotations::{Annotations, Subject},
    instruction::Instruction,
};

/// Every number has this size. Other widths need a capability that is refused.
pub(crate) const NUMBER_BYTES: u32 = 4;
const NUMBER_BITS: u32 = 8 * NUMBER_BYTES;
/// The most numbers in a type that is flattened.
const MAX_FLAT_LENGTH: usize = 4096;

/// A number of 32 bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scalar {
    /// `float`.
    Float,
    /// `int`.
    Signed,
    /// `uint`, which is also how a compiler stores a `bool`.
    Unsigned,
}

/// A scalar, a vector or a matrix.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Numeric {
    pub scalar: Scalar,
    /// The numbers in a vector, or in each column of a matrix.
    pub rows: u32,
    pub columns: u32,
}

pub(crate) enum Form {
    Scalar(Scalar),
    Boolean,
    /// A vector, a matrix or an array.
    Repeated {
        kind: Repetition,
        element: u32,
        count: u32,
    },
    Struct {
        members: Vec<u32>,
        /// Its size in a block. `None` unless it is laid out for one.
        bytes: Option<u32>,
    },
    Pointer(u32),
    /// A plain 2D texture of floats.
    Texture,
    Sampler,
    /// `void`, and any other image.
    Opaque,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Repetition {
    Vector,
    Matrix,
    Array,
}

/// In bytes, how far apart the parts of a block's member are.
#[derive(Clone, Copy)]
pub(crate) struct Strides {
    /// From one column of a matrix to the next.
    pub column: u32,
    /// From one number of a vector or a column to the next.
    pub row: u32,
}

impl Strides {
    pub fn of_member(member: Subject, annotations: &Annotations) -> Self {
        let stride = annotations.decoration(member, Decoration::MatrixStride).unwrap_or(0);
        match annotations.decoration(member, Decoration::RowMajor) {
            Some(_) => Self { column: NUMBER_BYTES, row: stride },
            None => Self { column: stride, row: NUMBER_BYTES },
        }
    }
}

/// A scalar constant, which may give an array its length.
#[derive(Clone, Copy)]
pub(crate) struct Constant {
    pub bits: u32,
    /// Whether a pipeline may give it another value.
    pub is_specializable: bool,
}

struct Type {
    form: Form,
    flat_length: Option<usize>,
}

#[derive(Default)]
pub(crate) struct Types(HashMap<u32, Type>);

impl Types {
    pub fn form(&self, id: u32) -> Option<&Form> {
        Some(&self.0.get(&id)?.form)
    }

    /// How many numbers it holds. `None` if that is not fixed, or too many to follow one by one.
    pub fn flat_length(&self, id: u32) -> Option<usize> {
        self.0.get(&id)?.flat_length
    }

    /// The type that a pointer type points to.
    pub fn pointee(&self, id: u32) -> Option<u32> {
        match self.form(id)? {
            Form::Pointer(pointee) => Some(*pointee),
            _ => None,
        }
    }

    /// The type of an array's elements, and their count.
    pub fn array(&self, id: u32) -> Option<(u32, u32)> {
        self.repeated(id, Repetition::Array)
    }

    pub fn numeric(&self, id: u32) -> Option<Numeric> {
        let elements = |id, kind| match self.repeated(id, kind) {
            Some((element, count)) => (2..=4).contains(&count).then_some((element, count)),
            None => Some((id, 1)),
        };
        let (column, columns) = elements(id, Repetition::Matrix)?;
        let (number, rows) = elements(column, Repetition::Vector)?;
        match self.form(number)? {
            &Form::Scalar(scalar) if columns == 1 || scalar == Scalar::Float => {
                Some(Numeric { scalar, rows, columns })
            }
            _ => None,
        }
    }

    /// Whether it is an integer, or holds nothing else.
    pub fn is_integer(&self, mut id: u32) -> bool {
        while let Some(Form::Repeated { element, .. }) = self.form(id) {
            id = *element;
        }
        matches!(self.form(id), Some(Form::Scalar(Scalar::Signed | Scalar::Unsigned)))
    }

    /// The type of one part of a composite, and where its numbers start in the flattened whole.
    pub fn part(&self, id: u32, index: usize) -> Option<(u32, usize)> {
        self.flat_length(id)?;
        match self.form(id)? {
            &Form::Repeated { element, count, .. } if index < count as usize => {
                Some((element, index * self.flat_length(element)?))
            }
            Form::Struct { members, .. } => {
                Some((*members.get(index)?, self.total_length(members.get(..index)?)?))
            }
            _ => None,
        }
    }

    fn repeated(&self, id: u32, wanted: Repetition) -> Option<(u32, u32)> {
        match self.form(id)? {
            &Form::Repeated { kind, element, count } if kind == wanted => Some((element, count)),
            _ => None,
        }
    }

    fn total_length(&self, types: &[u32]) -> Option<usize> {
        types.iter().map(|&id| self.flat_length(id)).sum()
    }

    /// Adds the type that `instruction` declares, if it is one that a shader here may use.
    pub(super) fn declare(
        &mut self,
        instruction: Instruction<'_>,
        annotations: &Annotations,
        constants: &HashMap<u32, Constant>,
    ) {
        if let Some(&id) = instruction.operands.first()
            && !self.0.contains_key(&id)
            && let Some(mut declared) = self.declared(instruction, annotations, constants)
        {
            declared.flat_length.take_if(|length| *length > MAX_FLAT_LENGTH);
            self.0.insert(id, declared);
        }
    }

    fn declared(
        &self,
        instruction: Instruction<'_>,
        annotations: &Annotations,
        constants: &HashMap<u32, Constant>,
    ) -> Option<Type> {
        let number = |scalar, bits: u32| Type {
            form: Form::Scalar(scalar),
            flat_length: (bits == NUMBER_BITS).then_some(1),
        };
        let without_numbers = |form| Type { form, flat_length: Some(0) };
        let (&id, operands) = instruction.operands.split_first()?;
        Some(match (instruction.op, operands) {
            (Op::TypeFloat, &[bits, ..]) => number(Scalar::Float, bits),
            (Op::TypeInt, &[bits, 0]) => number(Scalar::Unsigned, bits),
            (Op::TypeInt, &[bits, ..]) => number(Scalar::Signed, bits),
            (Op::TypeBool, _) => Type { form: Form::Boolean, flat_length: Some(1) },
            (Op::TypeVector, &[element, count]) => {
                self.repeat(Repetition::Vector, element, count)?
            }
            (Op::TypeMatrix, &[column, count]) => self.repeat(Repetition::Matrix, column, count)?,
            (Op::TypeArray, &[element, length]) => {
                let length = constants.get(&length)?;
                let array = self.repeat(Repetition::Array, element, length.bits)?;
                let flat_length = array.flat_length.filter(|_| !length.is_specializable);
                Type { flat_length, ..array }
            }
            (Op::TypeStruct, members) if members.iter().all(|it| self.0.contains_key(it)) => {
                let bytes = self.struct_bytes(id, members, annotations);
                let form = Form::Struct { members: members.to_vec(), bytes };
                Type { form, flat_length: self.total_length(members) }
            }
            (Op::TypePointer, &[_, pointee]) => without_numbers(Form::Pointer(pointee)),
            (Op::TypeImage, _) if self.is_plain_texture(operands) => without_numbers(Form::Texture),
            (Op::TypeSampler, _) => without_numbers(Form::Sampler),
            (Op::TypeVoid | Op::TypeImage | Op::TypeSampledImage, _) => {
                without_numbers(Form::Opaque)
            }
            _ => return None,
        })
    }

    fn repeat(&self, kind: Repetition, element: u32, count: u32) -> Option<Type> {
        let each = self.0.get(&element)?.flat_length;
        let all = each.and_then(|each| each.checked_mul(count as usize));
        let flat_length = all.filter(|&length| length > 0);
        Some(Type { form: Form::Repeated { kind, element, count }, flat_length })
    }

    fn is_plain_texture(&self, operands: &[u32]) -> bool {
        let &[texel, dimensions, _, arrayed, multisampled, sampled, ..] = operands else {
            return false;
        };
        matches!(self.form(texel), Some(Form::Scalar(Scalar::Float)))
            && dimensions == Dim::Dim2D as u32
            && arrayed == 0
            && multisampled == 0
            && sampled == 1
    }

    fn struct_bytes(&self, id: u32, members: &[u32], annotations: &Annotations) -> Option<u32> {
        let mut end = 0;
        for (index, &member_type) in members.iter().enumerate() {
            let member = Subject::member(id, index);
            let offset = annotations.decoration(member, Decoration::Offset)?;
            let bytes = self.member_bytes(member, member_type, annotations)?;
            end = offset.saturating_add(bytes).max(end);
        }
        Some(end)
    }

    fn member_bytes(&self, member: Subject, id: u32, annotations: &Annotations) -> Option<u32> {
        if let Form::Struct { bytes, .. } = self.form(id)? {
            return *bytes;
        }
        if let Some((_, length)) = self.array(id) {
            let stride = annotations.decoration(id, Decoration::ArrayStride).unwrap_or(0);
            return Some(stride.saturating_mul(length));
        }
        let Numeric { rows, columns, .. } = self.numeric(id)?;
        if columns == 1 {
            return Some(NUMBER_BYTES * rows);
        }
        let stride = annotations.decoration(member, Decoration::MatrixStride).unwrap_or(0);
        let is_row_major = annotations.decoration(member, Decoration::RowMajor).is_some();
        Some(stride.saturating_mul(if is_row_major { rows } else { columns }))
    }
}
