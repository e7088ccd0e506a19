//! Has the vertex stage load a fragment stage's uniforms, and hand them over as flat varyings.
//!
//! Lavapipe in Mesa 22.3 gathers each uniform again for every pixel, which takes longer than most
//! shaders' arithmetic. A flat varying is one load for eight pixels. The bits are the same.

use std::{collections::BTreeMap, sync::Arc};

use spirv::{Decoration, Op, StorageClass};

use crate::module::{Instruction, Module, NUMBER_BYTES, Rewrite, Subject, Values, Writer};

/// After `ashfx_uv`.
const FIRST_LOCATION: u32 = 1;
/// Lavapipe has 32 locations, some of which go to built-ins.
const MAX_ROWS: usize = 24;
/// The numbers in a row, which is one varying.
const ROW: u32 = 4;

/// Four numbers of a block, from a multiple of 16 bytes.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Row {
    /// `None` for the push constants.
    binding: Option<u32>,
    index: u32,
}

/// Which of each row's numbers are loaded. The rows take their locations in this order.
type Rows = BTreeMap<Row, [bool; ROW as usize]>;

/// The load of a scalar or a vector from a fixed place in a block.
struct Load<'a> {
    instruction: Instruction<'a>,
    row: Row,
    columns: std::ops::Range<u32>,
}

/// The linked stages, with the same results. `vertex` has no push constants, and no output but
/// `ashfx_uv`. `None` if they need no change or are no modules.
pub fn with_flat_uniforms(vertex: &[u32], fragment: &[u32]) -> Option<[Vec<u32>; 2]> {
    let parse = |words| Module::parse(bytemuck::cast_slice(words)).map(Arc::new);
    let (vertex, fragment) = (parse(vertex)?, parse(fragment)?);
    let values = Values::of(&fragment);
    let mut loads: Vec<_> =
        fragment.all(Op::Load).filter_map(|it| Load::of(&fragment, &values, it)).collect();
    let mut rows = Rows::new();
    loads.retain(|load| {
        let fits = rows.len() < MAX_ROWS || rows.contains_key(&load.row);
        for column in load.columns.clone().filter(|_| fits) {
            rows.entry(load.row).or_default()[column as usize] = true;
        }
        fits
    });
    if rows.is_empty() {
        return None;
    }
    Some([giving(&vertex, &rows)?, taking(&fragment, &rows, &loads)?])
}

impl<'a> Load<'a> {
    fn of(module: &Module, values: &Values<'_>, instruction: Instruction<'a>) -> Option<Self> {
        let &[loaded_type, _, pointer, ..] = instruction.operands else { return None };
        let chain = values.source(pointer).filter(|it| it.op == Op::AccessChain)?;
        let &[_, _, variable, member, ref within @ ..] = chain.operands else { return None };
        values.source(variable).filter(|it| it.op == Op::Variable)?;
        let (class, block) = values.pointer(variable)?;
        // A storage buffer may have the class of a uniform block, but not its decoration.
        module.annotations.decoration(block, Decoration::Block)?;
        let binding = match StorageClass::from_u32(class)? {
            StorageClass::PushConstant => None,
            StorageClass::Uniform => {
                Some(module.annotations.decoration(variable, Decoration::Binding)?)
            }
            _ => return None,
        };
        let member = values.literal(member)? as usize;
        module.types.numeric(module.types.part(block, member)?.0).filter(|it| it.columns == 1)?;
        let offset =
            module.annotations.decoration(Subject::member(block, member), Decoration::Offset)?;
        let component = within.first().map_or(Some(0), |&id| values.literal(id))?;
        let first = (offset / NUMBER_BYTES).checked_add(component)?;
        let columns = first % ROW..first % ROW + module.types.numeric(loaded_type)?.rows;
        let row = Row { binding, index: first / ROW };
        (columns.end <= ROW).then_some(Self { instruction, row, columns })
    }
}

/// A stage that has been given a varying for each row.
struct WithVaryings {
    /// At the end of the declarations.
    code: Writer,
    /// The index of the instruction that decorations go before.
    decorations: usize,
    uint: u32,
    row_type: u32,
    varyings: BTreeMap<Row, u32>,
}

impl WithVaryings {
    fn new(module: &Arc<Module>, rows: &Rows, class: StorageClass) -> Option<Self> {
        const UNSIGNED: u32 = 0;
        let main = module.main.as_ref()?.function;
        let entry_point =
            module.all(Op::EntryPoint).find(|it| it.operands.get(1) == Some(&main))?;
        let decorations = module.all(Op::Decorate).next()?.index;
        let before = module.all(Op::Function).next()?.index;
        let mut code = Writer { rewrite: Rewrite::new(module), before };
        let uint = code.type_id(Op::TypeInt, &[u32::BITS, UNSIGNED]);
        let row_type = code.type_id(Op::TypeVector, &[uint, ROW]);
        let pointer = code.declare(Op::TypePointer, &[class as u32, row_type]);
        let mut interface = entry_point.operands.to_vec();
        let mut varyings = BTreeMap::new();
        for (location, &row) in (FIRST_LOCATION..).zip(rows.keys()) {
            let varying = code.add(Op::Variable, pointer, &[class as u32]);
            let at = [varying, Decoration::Location as u32, location];
            for decoration in [&at[..], &[varying, Decoration::Flat as u32]] {
                code.rewrite.insert_before(decorations, Op::Decorate, decoration);
            }
            interface.push(varying);
            varyings.insert(row, varying);
        }
        code.rewrite.remove(entry_point.index);
        code.rewrite.insert_before(entry_point.index, Op::EntryPoint, &interface);
        Some(Self { code, decorations, uint, row_type, varyings })
    }
}

/// The vertex stage. It declares only the numbers that are loaded, since a draw may give no others.
fn giving(module: &Arc<Module>, rows: &Rows) -> Option<Vec<u32>> {
    let WithVaryings { mut code, decorations, uint, row_type, varyings } =
        WithVaryings::new(module, rows, StorageClass::Output)?;
    let mut blocks = BTreeMap::<_, Vec<_>>::new();
    for (row, used) in rows {
        let numbers = (ROW * row.index..).zip(used).filter(|(_, is_used)| **is_used);
        blocks.entry(row.binding).or_default().extend(numbers.map(|(number, _)| number));
    }
    let zero = code.add(Op::Constant, uint, &[0]);
    // For each number, the type and the operands of the pointer to it.
    let mut chains = BTreeMap::new();
    for (binding, numbers) in blocks {
        let members: Vec<_> =
            numbers.iter().map(|number| (uint, (number * NUMBER_BYTES) as usize)).collect();
        let (class, variable) = match binding {
            Some(binding) => {
                (StorageClass::Uniform as u32, code.declare_block(decorations, binding, &members).0)
            }
            None => {
                let class = StorageClass::PushConstant as u32;
                let block = code.declare_block_type(decorations, &members);
                let pointer = code.declare(Op::TypePointer, &[class, block]);
                (class, code.add(Op::Variable, pointer, &[class]))
            }
        };
        let pointer = code.declare(Op::TypePointer, &[class, uint]);
        for (member, number) in (0..).zip(numbers) {
            let member = code.add(Op::Constant, uint, &[member]);
            chains.insert((binding, number), (pointer, [variable, member]));
        }
    }

    let main = module.functions.get(&module.main.as_ref()?.function)?;
    for end in module.body(&main.blocks).filter(|it| it.op == Op::Return) {
        code.before = end.index;
        for (row, &varying) in &varyings {
            let numbers = [0, 1, 2, 3].map(|column| {
                chains.get(&(row.binding, ROW * row.index + column)).map_or(zero, |(to, chain)| {
                    let pointer = code.add(Op::AccessChain, *to, chain);
                    code.add(Op::Load, uint, &[pointer])
                })
            });
            let value = code.add(Op::CompositeConstruct, row_type, &numbers);
            code.store(varying, value);
        }
    }
    Some(code.rewrite.words())
}

/// The fragment stage.
fn taking(module: &Arc<Module>, rows: &Rows, loads: &[Load<'_>]) -> Option<Vec<u32>> {
    let WithVaryings { mut code, uint, row_type, varyings, .. } =
        WithVaryings::new(module, rows, StorageClass::Input)?;
    for Load { instruction, row, columns } in loads {
        let &[loaded_type, result, ..] = instruction.operands else { return None };
        let scalar = module.types.part(loaded_type, 0).map_or(loaded_type, |(part, _)| part);
        code.before = instruction.index;
        let row = code.add(Op::Load, row_type, &[*varyings.get(row)?]);
        let mut operands = vec![loaded_type, result];
        for column in columns.clone() {
            let bits = code.add(Op::CompositeExtract, uint, &[row, column]);
            operands.push(if scalar == uint {
                bits
            } else {
                code.add(Op::Bitcast, scalar, &[bits])
            });
        }
        let op = if scalar == loaded_type { Op::CopyObject } else { Op::CompositeConstruct };
        code.rewrite.insert_before(instruction.index, op, &operands);
        code.rewrite.remove(instruction.index);
    }
    Some(code.rewrite.words())
}
