//! Makes a flat shape's vertex stage draw in perspective, whichever release it was compiled for.

use std::sync::Arc;

use spirv::{BuiltIn, Decoration, Op, StorageClass};

use crate::{
    bindings::{DRAW_BLOCK, TiltedDrawBlock},
    module::{Module, Rewrite, Subject, Writer},
};

/// The linked vertex stage `words`, with its `gl_Position` multiplied by the matrix of a
/// [`TiltedDrawBlock`]. `None` if it has no position or is no module.
pub fn with_tilt(words: &[u32]) -> Option<Vec<u32>> {
    const COLUMNS: u32 = 4;
    const COLUMN_BYTES: u32 = 16;
    const SIGNED: u32 = 1;
    const UNIFORM: u32 = StorageClass::Uniform as u32;
    let module = Arc::new(Module::parse(bytemuck::cast_slice(words))?);
    let main = module.functions.get(&module.main.as_ref()?.function)?;
    let position = Position::find(&module)?;
    let vector = position.vector;
    let decorations = module.all(Op::Decorate).next()?.index;
    let declarations_end = module.all(Op::Function).next()?.index;

    let mut code = Writer { rewrite: Rewrite::new(&module), before: declarations_end };
    let int = code.type_id(Op::TypeInt, &[i32::BITS, SIGNED]);
    let matrix = code.type_id(Op::TypeMatrix, &[vector, COLUMNS]);
    // A variable of its own, beside any shorter `ashfx_draw` that the stage has at that binding.
    let (variable, block) =
        code.declare_block(decorations, DRAW_BLOCK, &[(matrix, TiltedDrawBlock::TILT as usize)]);
    let to_matrix = code.declare(Op::TypePointer, &[UNIFORM, matrix]);
    let to_position = code.declare(Op::TypePointer, &[StorageClass::Output as u32, vector]);
    let first = code.add(Op::Constant, int, &[0]);
    let member = position.member.map(|member| code.add(Op::Constant, int, &[member]));
    for layout in [
        &[block, 0, Decoration::ColMajor as u32][..],
        &[block, 0, Decoration::MatrixStride as u32, COLUMN_BYTES],
    ] {
        code.rewrite.insert_before(decorations, Op::MemberDecorate, layout);
    }

    for end in module.body(&main.blocks).filter(|it| it.op == Op::Return) {
        code.before = end.index;
        let output = match member {
            Some(member) => code.add(Op::AccessChain, to_position, &[position.variable, member]),
            None => position.variable,
        };
        let flat = code.add(Op::Load, vector, &[output]);
        let tilt = code.add(Op::AccessChain, to_matrix, &[variable, first]);
        let tilt = code.add(Op::Load, matrix, &[tilt]);
        let tilted = code.add(Op::MatrixTimesVector, vector, &[tilt, flat]);
        code.rewrite.insert_before(end.index, Op::Store, &[output, tilted]);
    }
    Some(code.rewrite.words())
}

/// The output `gl_Position`: a variable, or a member of one.
struct Position {
    variable: u32,
    member: Option<u32>,
    /// Its type.
    vector: u32,
}

impl Position {
    fn find(module: &Module) -> Option<Self> {
        /// The most members that `gl_PerVertex` has.
        const MEMBERS: usize = 4;
        let is_position = |it: Subject| module.annotations.built_in(it) == Some(BuiltIn::Position);
        module.variables_in(StorageClass::Output).find_map(|output| {
            let (variable, held) = (output.id, module.types.pointee(output.pointer_type)?);
            if is_position(variable.into()) {
                return Some(Self { variable, member: None, vector: held });
            }
            let member = (0..MEMBERS).find(|&member| is_position(Subject::member(held, member)))?;
            let (vector, _) = module.types.part(held, member)?;
            Some(Self { variable, member: Some(member as u32), vector })
        })
    }
}
