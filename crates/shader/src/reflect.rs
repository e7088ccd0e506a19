//! The one reflector: what a SPIR-V module takes and gives.

use std::collections::{HashMap, HashSet};

use super::{
    spirv::{self, Instruction, decoration, op, storage},
    varyings::{Form, Varying},
};

pub use crate::Stage;

#[derive(Clone, Debug, Default)]
pub struct Interface {
    /// The stage of the entry point `main`.
    pub main: Option<Stage>,
    pub fits_vulkan_1_1: bool,
    /// The size of its block of parameters, which it declares as push constants.
    pub block_size: u32,
    pub members: Vec<Member>,
    pub resources: Vec<Resource>,
    pub inputs: Vec<Varying>,
    pub outputs: Vec<Varying>,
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
    pub scalar: Scalar,
    /// The numbers in each vector, or in each column of a matrix.
    pub width: u32,
    /// Where each number is in the block: element by element, and column by column.
    pub offsets: Vec<u32>,
}

/// A number of 32 bits. A compiler stores a `bool` as `Unsigned`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scalar {
    Float,
    Signed,
    Unsigned,
}

/// A variable with a descriptor binding.
#[derive(Clone, Debug)]
pub struct Resource {
    pub name: String,
    pub set: u32,
    pub binding: u32,
    pub kind: ResourceKind,
    /// Whether `main`, or a function that it can reach, touches it.
    pub is_used: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ResourceKind {
    /// With its size in bytes.
    UniformBlock(u32),
    /// A plain 2D texture of floats.
    Texture,
    Sampler,
    Other,
}

/// Matrix, Shader, InputAttachment, Sampled1D, Image1D, SampledBuffer, ImageBuffer,
/// StorageImageExtendedFormats, ImageQuery and DerivativeControl. Subgroups are core only in compute.
const CORE_CAPABILITIES: [u32; 10] = [0, 1, 40, 43, 44, 46, 47, 49, 50, 51];
const CORE_EXTENSION: &str = "SPV_KHR_storage_buffer_storage_class";
/// Every number takes 4 bytes. Other widths need a capability that is refused.
const NUMBER_BYTES: u32 = 4;
const MAX_NUMBERS: u32 = crate::limits::MAX_PARAMETER_BYTES / NUMBER_BYTES;

impl Interface {
    /// `None` where `words` is not a whole module.
    pub fn read(words: &[u32]) -> Option<Self> {
        let instructions = spirv::instructions(words)?;
        let fits_vulkan_1_1 = words[1] <= spirv::VERSION_1_3;
        let mut interface = Self { fits_vulkan_1_1, ..Self::default() };
        let mut module = Module { used: used_by_main(&instructions), ..Module::default() };
        for &Instruction { opcode, operands } in &instructions {
            match (opcode, operands) {
                (op::CAPABILITY, [capability]) => {
                    interface.fits_vulkan_1_1 &= CORE_CAPABILITIES.contains(capability);
                }
                (op::EXTENSION, name) => {
                    interface.fits_vulkan_1_1 &= spirv::text(name) == CORE_EXTENSION;
                }
                (op::ENTRY_POINT, [model, _, name @ ..]) if spirv::text(name) == "main" => {
                    interface.main = match model {
                        0 => Some(Stage::Vertex),
                        4 => Some(Stage::Fragment),
                        _ => interface.main,
                    };
                }
                (op::VARIABLE, &[pointer, id, class, ..]) => {
                    interface.add_variable(&module, pointer, id, class);
                }
                _ => module.declare(opcode, operands),
            }
        }
        has_every_function(&instructions).then_some(interface)
    }

    fn add_variable(&mut self, module: &Module, pointer: u32, id: u32, class: u32) {
        let pointee = module.types.get(&pointer);
        match (class, pointee) {
            (storage::PUSH_CONSTANT, Some(Type::Struct { size, members, .. })) => {
                self.block_size = *size;
                self.members.clone_from(members);
            }
            (storage::PUSH_CONSTANT, ..) => self.block_size = u32::MAX,
            (storage::INPUT, _) => self.inputs.extend(module.varying(pointer, id)),
            (storage::OUTPUT, _) => self.outputs.extend(module.varying(pointer, id)),
            _ => {}
        }
        if let Some(binding) = module.decorated(id, decoration::BINDING) {
            let kind = match (class, pointee) {
                (_, Some(Type::Opaque(kind))) => *kind,
                (storage::UNIFORM, Some(Type::Struct { size, is_block: true, .. })) => {
                    ResourceKind::UniformBlock(*size)
                }
                _ => ResourceKind::Other,
            };
            let set = module.decorated(id, decoration::DESCRIPTOR_SET).unwrap_or(0);
            let is_used = module.used.contains(&id);
            self.resources.push(Resource {
                name: module.name(id, None),
                set,
                binding,
                kind,
                is_used,
            });
        }
    }
}

/// The functions that `main` can reach, and the variables that those read or pass on.
fn used_by_main(instructions: &[Instruction<'_>]) -> HashSet<u32> {
    let mut uses: HashMap<u32, Vec<u32>> = HashMap::new();
    let mut to_visit = Vec::new();
    let mut function = 0;
    for instruction in instructions {
        match (instruction.opcode, instruction.operands) {
            (op::ENTRY_POINT, [_, id, name @ ..]) if spirv::text(name) == "main" => {
                to_visit.push(*id)
            }
            (op::FUNCTION, [_, id, ..]) => function = *id,
            (op::FUNCTION_CALL, [_, _, ids @ ..]) => uses.entry(function).or_default().extend(ids),
            (op::LOAD | op::ACCESS_CHAIN | op::COPY_OBJECT, [_, _, id, ..]) => {
                uses.entry(function).or_default().push(*id)
            }
            _ => {}
        }
    }
    let mut used = HashSet::new();
    while let Some(id) = to_visit.pop() {
        used.insert(id);
        to_visit.extend(uses.remove(&id).unwrap_or_default());
    }
    used
}

/// A module that was cut off between two functions still parses, but lacks one that it names.
fn has_every_function(instructions: &[Instruction<'_>]) -> bool {
    let operand = |opcode: u32, index: usize| {
        let found = instructions.iter().filter(move |it| it.opcode == opcode);
        found.filter_map(move |it| it.operands.get(index))
    };
    let defined: HashSet<_> = operand(op::FUNCTION, 1).collect();
    let mut used = operand(op::ENTRY_POINT, 1).chain(operand(op::FUNCTION_CALL, 2));
    // A function that nothing calls is still known by its name or its decorations.
    let is_declared_somewhere = {
        let declarations = instructions.iter().filter(|it| {
            ![op::NAME, op::MEMBER_NAME, op::DECORATE, op::MEMBER_DECORATE].contains(&it.opcode)
        });
        let ids: HashSet<_> = declarations.flat_map(|it| it.operands.iter().take(2)).collect();
        move |id| ids.contains(id)
    };
    instructions.last().is_some_and(|last| last.opcode == op::FUNCTION_END)
        && used.all(|id| defined.contains(id))
        && operand(op::NAME, 0).chain(operand(op::DECORATE, 0)).all(is_declared_somewhere)
}

#[derive(Clone)]
enum Type {
    /// With its width. A scalar has a width of 1.
    Vector(Scalar, u32),
    Matrix {
        columns: u32,
        rows: u32,
    },
    Array {
        element: u32,
        length: u32,
        stride: u32,
    },
    Struct {
        size: u32,
        members: Vec<Member>,
        is_block: bool,
    },
    Opaque(ResourceKind),
}

/// How a struct lays out the matrices of one member.
#[derive(Clone, Copy)]
struct MatrixLayout {
    stride: u32,
    is_row_major: bool,
}

/// Names and decorations are found by id and member, which is `None` for the id itself.
#[derive(Default)]
struct Module {
    names: HashMap<(u32, Option<u32>), String>,
    decorations: HashMap<(u32, Option<u32>, u32), u32>,
    /// A pointer stands for what it points to.
    types: HashMap<u32, Type>,
    constants: HashMap<u32, u32>,
    /// The id of the type that each pointer type points to.
    pointees: HashMap<u32, u32>,
    used: HashSet<u32>,
}

impl Module {
    fn name(&self, id: u32, member: Option<u32>) -> String {
        self.names.get(&(id, member)).cloned().unwrap_or_default()
    }

    fn decorated(&self, id: u32, decoration: u32) -> Option<u32> {
        self.decorations.get(&(id, None, decoration)).copied()
    }

    /// `None` for a built-in variable, which has no location.
    fn varying(&self, pointer: u32, id: u32) -> Option<Varying> {
        // A block may have its locations on its members.
        let of_first_member = || {
            let block = *self.pointees.get(&pointer)?;
            self.decorations.get(&(block, Some(0), decoration::LOCATION)).copied()
        };
        Some(Varying {
            location: self.decorated(id, decoration::LOCATION).or_else(of_first_member)?,
            component: self.decorated(id, decoration::COMPONENT).unwrap_or(0),
            form: self.form(pointer),
            is_read: self.used.contains(&id),
        })
    }

    fn form(&self, of: u32) -> Option<Form> {
        let (element, length) = match self.types.get(&of)? {
            Type::Array { element, length, .. } => (self.types.get(element)?, Some(*length)),
            other => (other, None),
        };
        match *element {
            Type::Vector(scalar, width) => Some(Form { scalar, length, ..Form::floats(width) }),
            Type::Matrix { columns, rows } => Some(Form { columns, length, ..Form::floats(rows) }),
            _ => None,
        }
    }

    fn declare(&mut self, opcode: u32, operands: &[u32]) {
        if let (op::TYPE_POINTER, &[id, _, pointee]) = (opcode, operands) {
            self.pointees.insert(id, pointee);
        }
        let literal = |rest: &[u32]| rest.first().copied().unwrap_or(0);
        match (opcode, operands) {
            (op::NAME, [id, name @ ..]) => {
                self.names.insert((*id, None), spirv::text(name));
            }
            (op::MEMBER_NAME, [id, member, name @ ..]) => {
                self.names.insert((*id, Some(*member)), spirv::text(name));
            }
            (op::DECORATE, [id, kind, rest @ ..]) => {
                self.decorations.insert((*id, None, *kind), literal(rest));
            }
            (op::MEMBER_DECORATE, [id, member, kind, rest @ ..]) => {
                self.decorations.insert((*id, Some(*member), *kind), literal(rest));
            }
            (op::CONSTANT | op::SPEC_CONSTANT, &[_, id, value, ..]) => {
                self.constants.insert(id, value);
            }
            // An id is declared once, so no type can hold itself.
            (_, [id, rest @ ..]) if !self.types.contains_key(id) => {
                self.types.extend(self.declared_type(opcode, *id, rest).map(|found| (*id, found)));
            }
            _ => {}
        }
    }

    fn declared_type(&self, opcode: u32, id: u32, operands: &[u32]) -> Option<Type> {
        let known = |id: &u32| self.types.get(id);
        Some(match (opcode, operands) {
            (op::TYPE_FLOAT, _) => Type::Vector(Scalar::Float, 1),
            (op::TYPE_INT, [_, 0]) => Type::Vector(Scalar::Unsigned, 1),
            (op::TYPE_INT, _) => Type::Vector(Scalar::Signed, 1),
            (op::TYPE_VECTOR, [element, width @ 2..=4]) => match known(element)? {
                Type::Vector(scalar, 1) => Type::Vector(*scalar, *width),
                _ => return None,
            },
            (op::TYPE_MATRIX, [column, columns @ 2..=4]) => match known(column)? {
                Type::Vector(Scalar::Float, rows) => {
                    Type::Matrix { columns: *columns, rows: *rows }
                }
                _ => return None,
            },
            (op::TYPE_ARRAY, [element, length]) => Type::Array {
                element: known(element).map(|_| *element)?,
                length: *self.constants.get(length)?,
                // An array between two stages has none.
                stride: self.decorated(id, decoration::ARRAY_STRIDE).unwrap_or(0),
            },
            (op::TYPE_STRUCT, members) => self.declared_struct(id, members)?,
            // 2D, not arrayed, not multisampled, sampled.
            (op::TYPE_IMAGE, [texel, 1, _, 0, 0, 1, ..]) => match known(texel)? {
                Type::Vector(Scalar::Float, 1) => Type::Opaque(ResourceKind::Texture),
                _ => return None,
            },
            (op::TYPE_SAMPLER, _) => Type::Opaque(ResourceKind::Sampler),
            (op::TYPE_POINTER, [_, pointee]) => known(pointee)?.clone(),
            _ => return None,
        })
    }

    fn declared_struct(&self, id: u32, member_types: &[u32]) -> Option<Type> {
        let mut size = 0;
        let mut members = Vec::new();
        for (index, member_type) in (0..).zip(member_types) {
            let decorated = |kind| self.decorations.get(&(id, Some(index), kind)).copied();
            let member_type = self.types.get(member_type)?;
            let offset = decorated(decoration::OFFSET)?;
            let matrices = MatrixLayout {
                stride: decorated(decoration::MATRIX_STRIDE).unwrap_or(0),
                is_row_major: decorated(decoration::ROW_MAJOR).is_some(),
            };
            size = offset.saturating_add(size_of_type(member_type, matrices)?).max(size);
            let numbers = self.numbers(member_type, offset, matrices);
            members.push(Member { name: self.name(id, Some(index)), numbers });
        }
        let is_block = self.decorated(id, decoration::BLOCK).is_some();
        Some(Type::Struct { size, members, is_block })
    }

    fn numbers(&self, of: &Type, offset: u32, matrices: MatrixLayout) -> Option<Numbers> {
        let mut offsets = vec![offset];
        let mut repeat = |count: u32, stride: u32| {
            let fits = (1..=MAX_NUMBERS).contains(&count.checked_mul(offsets.len() as u32)?);
            let spread = |&start: &u32| {
                (0..count).map(move |index| start.saturating_add(index.saturating_mul(stride)))
            };
            offsets = fits.then(|| offsets.iter().flat_map(spread).collect())?;
            Some(())
        };
        let mut inner = of;
        while let Type::Array { element, length, stride } = inner {
            repeat(*length, *stride)?;
            inner = self.types.get(element)?;
        }
        let (scalar, width) = match *inner {
            Type::Vector(scalar, width) => repeat(width, NUMBER_BYTES).map(|()| (scalar, width))?,
            Type::Matrix { columns, rows } => {
                let (column_stride, row_stride) = match matrices.is_row_major {
                    true => (NUMBER_BYTES, matrices.stride),
                    false => (matrices.stride, NUMBER_BYTES),
                };
                repeat(columns, column_stride)?;
                repeat(rows, row_stride).map(|()| (Scalar::Float, rows))?
            }
            _ => return None,
        };
        Some(Numbers { scalar, width, offsets })
    }
}

fn size_of_type(of: &Type, matrices: MatrixLayout) -> Option<u32> {
    match *of {
        Type::Vector(_, width) => Some(NUMBER_BYTES * width),
        Type::Matrix { columns, rows } => {
            Some(matrices.stride.saturating_mul(if matrices.is_row_major { rows } else { columns }))
        }
        Type::Array { length, stride, .. } => Some(stride.saturating_mul(length)),
        Type::Struct { size, .. } => Some(size),
        Type::Opaque(_) => None,
    }
}
