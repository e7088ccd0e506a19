//! Holds a module against the [limits](crate::limits) on what a driver has to compile.

use std::collections::HashMap;

use spirv::Op;

use crate::{
    limits::{MAX_NESTING, MAX_NUMBERS, MAX_OPERATIONS},
    module::{Instruction, Module},
};

/// Of a type, in numbers, or of a function with all that it calls, in operations.
#[derive(Clone, Copy, Default)]
struct Size {
    amount: u32,
    depth: u32,
}

/// Checks the types, the calls and the operations of a compiler's output. An error says which limit
/// it is past.
pub fn check_size(spirv: &[u8]) -> Result<(), String> {
    let module = &Module::parse(spirv).ok_or("the compiler's output is not SPIR-V")?;
    let mut sizes = Sizes { module, known: types(module)? };
    module.main.as_ref().map_or(Ok(()), |main| sizes.function(main.function, 0).map(drop))
}

/// A pointer has the size of what it points to.
fn types(module: &Module) -> Result<HashMap<u32, Size>, String> {
    let ops = [Op::TypeVector, Op::TypeMatrix, Op::TypeArray, Op::TypeStruct, Op::TypePointer];
    let mut declarations: Vec<_> = ops.into_iter().flat_map(|op| module.all(op)).collect();
    declarations.sort_by_key(|it| it.index);
    let mut sizes = HashMap::new();
    for Instruction { op, operands, .. } in declarations {
        let Some((&id, parts)) = operands.split_first() else { continue };
        let of = |part: &u32| sizes.get(part).copied().unwrap_or(Size { amount: 1, depth: 0 });
        let times = |part, count: u32| of(part).amount.saturating_mul(count);
        let size = match (op, parts) {
            (Op::TypeStruct, _) => Size {
                amount: parts.iter().fold(0, |sum: u32, it| sum.saturating_add(of(it).amount)),
                depth: 1 + parts.iter().map(|it| of(it).depth).max().unwrap_or(0),
            },
            (Op::TypeArray, [element, length]) => {
                let count = module.constants.get(length).map_or(1, |it| it.bits);
                Size { amount: times(element, count), depth: 1 + of(element).depth }
            }
            (Op::TypePointer, [_, pointee]) => of(pointee),
            (_, [element, count]) => Size { amount: times(element, *count), depth: 0 },
            _ => continue,
        };
        if size.depth > MAX_NESTING {
            return Err(format!("structs and arrays nest over {MAX_NESTING} deep"));
        }
        if size.amount > MAX_NUMBERS {
            return Err(format!("an array or struct may hold at most {MAX_NUMBERS} numbers"));
        }
        sizes.insert(id, size);
    }
    Ok(sizes)
}

struct Sizes<'a> {
    module: &'a Module,
    /// By the id of a type or a function.
    known: HashMap<u32, Size>,
}

impl Sizes<'_> {
    /// `callers` is how many calls lead to it, which also ends a recursion.
    fn function(&mut self, id: u32, callers: u32) -> Result<Size, String> {
        let known = self.known.get(&id).copied();
        if callers + known.unwrap_or_default().depth > MAX_NESTING {
            return Err(format!("calls nest over {MAX_NESTING} deep"));
        }
        let module = self.module;
        let (None, Some(function)) = (known, module.functions.get(&id)) else {
            return Ok(known.unwrap_or_default());
        };
        let mut size = Size::default();
        for instruction in module.body(&function.blocks) {
            size.amount += match (instruction.op, instruction.operands) {
                (Op::FunctionCall, &[_, _, callee, ..]) => {
                    let callee = self.function(callee, callers + 1)?;
                    size.depth = size.depth.max(callee.depth + 1);
                    callee.amount + 1
                }
                // An array or a struct takes room in each copy of its function.
                (Op::Variable, [pointer, ..]) => {
                    self.known.get(pointer).filter(|it| it.depth > 0).map_or(0, |it| it.amount)
                }
                (op, _) => u32::from(is_operation(op)),
            };
            if size.amount > MAX_OPERATIONS {
                return Err(format!("`main` and its calls have over {MAX_OPERATIONS} operations"));
            }
        }
        self.known.insert(id, size);
        Ok(size)
    }
}

/// What only moves a value, or marks a place, is none.
fn is_operation(op: Op) -> bool {
    let moves = [Op::Load, Op::AccessChain, Op::CompositeExtract];
    let marks = [Op::Line, Op::NoLine, Op::Branch, Op::SelectionMerge, Op::LoopMerge];
    !moves.contains(&op) && !marks.contains(&op)
}
