//! Tells one small shader from all others, by its code.

use std::collections::HashMap;

use spirv::Op;

use crate::module::{Instruction, Module};

/// A hash of `main`, of the functions that it calls and of the globals that they use.
///
/// Names, debug information, the numbers of ids and all that is not used make no difference. Nor do
/// the members of a struct but for the indices and types of those that are read, so a block may grow.
///
/// `None` where `bytes` are not a whole module, or use an instruction that is not in `id_operands`.
/// It tells edits apart, and is no defence against a module that was made to collide.
pub fn fingerprint(bytes: &[u8]) -> Option<u64> {
    let module = Module::parse(bytes)?;
    let mut hasher = Hasher::new(&module);
    hasher.hash_globals();
    let mut state = START;
    for mode in module.all(Op::ExecutionMode) {
        state = mix_all(state, mode.operands.get(1..)?);
    }
    hasher.id(module.main.as_ref()?.function);
    let mut done = 0;
    while let Some(&function) = hasher.functions.get(done) {
        state = hasher.function(state, function)?;
        done += 1;
    }
    Some(state)
}

struct Hasher<'a> {
    module: &'a Module,
    /// What stands for each id: the hash of a global, or the order in which another was first met.
    ids: HashMap<u32, u64>,
    locals: u64,
    /// A sum, so that the order of an id's decorations does not count.
    decorations: HashMap<u32, u64>,
    /// In the order that they were first met.
    functions: Vec<u32>,
}

impl<'a> Hasher<'a> {
    fn new(module: &'a Module) -> Self {
        let mut decorations = HashMap::<u32, u64>::new();
        for (id, decoration) in module.all(Op::Decorate).filter_map(|it| it.operands.split_first())
        {
            let sum = decorations.entry(*id).or_default();
            *sum = sum.wrapping_add(mix_all(START, decoration));
        }
        Self { module, ids: HashMap::new(), locals: 0, decorations, functions: Vec::new() }
    }

    /// One that is not understood gets no hash, so a use of it looks like that of no valid module.
    fn hash_globals(&mut self) {
        let first_function = self.module.all(Op::Function).next().map_or(0, |it| it.index);
        for index in 0..first_function {
            self.hash_global(self.module.instruction(index));
        }
    }

    fn hash_global(&mut self, Instruction { op, operands, .. }: Instruction<'_>) -> Option<()> {
        let result = usize::from(!op.is_type() && op != Op::ExtInstImport);
        let id = *operands.get(result)?;
        let mut hash = self.decorated(op as u64, id);
        if op != Op::TypeStruct {
            let is_id = id_operands(op)?;
            for (at, word) in operands.iter().enumerate().filter(|&(at, _)| at != result) {
                hash = mix(hash, if is_id(at) { *self.ids.get(word)? } else { (*word).into() });
            }
        }
        self.ids.insert(id, hash);
        Some(())
    }

    fn function(&mut self, mut state: u64, id: u32) -> Option<u64> {
        let module = self.module;
        let function = &module.functions[&id];
        state = function.parameters.iter().fold(state, |state, &id| mix(state, self.id(id)));
        for block in &function.blocks {
            state = mix(state, self.id(block.label));
            for instruction in module.body(std::slice::from_ref(block)) {
                state = self.instruction(state, instruction)?;
            }
        }
        Some(state)
    }

    fn instruction(&mut self, state: u64, instruction: Instruction<'_>) -> Option<u64> {
        let Instruction { op, operands, .. } = instruction;
        if matches!(op, Op::Line | Op::NoLine) {
            return Some(state);
        }
        // Compilers differ in whether a vector of constants is a constant itself.
        if op == Op::CompositeConstruct
            && operands.get(2..)?.iter().all(|id| self.module.constants.contains_key(id))
        {
            self.hash_global(Instruction { op: Op::ConstantComposite, ..instruction })?;
            return Some(state);
        }
        let is_id = id_operands(op)?;
        Some(operands.iter().enumerate().fold(mix(state, op as u64), |state, (at, &word)| {
            mix(state, if is_id(at) { self.id(word) } else { word.into() })
        }))
    }

    fn id(&mut self, id: u32) -> u64 {
        if let Some(&known) = self.ids.get(&id) {
            return known;
        }
        if self.module.functions.contains_key(&id) {
            self.functions.push(id);
        }
        self.locals += 1;
        let hash = self.decorated(!self.locals, id);
        self.ids.insert(id, hash);
        hash
    }

    fn decorated(&self, kind: u64, id: u32) -> u64 {
        mix(mix(START, kind), self.decorations.get(&id).copied().unwrap_or(0))
    }
}

/// Tells by its place whether an operand is an id or a literal. Results and their types count.
fn id_operands(op: Op) -> Option<fn(usize) -> bool> {
    Some(match op {
        Op::ExtInstImport | Op::TypeInt | Op::TypeFloat => |at| at == 0,
        Op::TypeVector | Op::TypeMatrix | Op::TypeImage => |at| at < 2,
        Op::TypePointer => |at| at != 1,
        Op::Constant | Op::SpecConstant => |at| at < 2,
        Op::Variable => |at| at != 2,
        Op::ExtInst => |at| at != 3,
        Op::ImageSampleExplicitLod => |at| at != 4,
        Op::SelectionMerge => |at| at == 0,
        Op::Store => |at| at < 2,
        Op::Load | Op::CompositeExtract | Op::BranchConditional => |at| at < 3,
        Op::VectorShuffle => |at| at < 4,
        Op::TypeVoid
        | Op::TypeBool
        | Op::TypeSampler
        | Op::TypeSampledImage
        | Op::ConstantTrue
        | Op::ConstantFalse
        | Op::ConstantComposite
        | Op::SpecConstantTrue
        | Op::SpecConstantFalse
        | Op::AccessChain
        | Op::CompositeConstruct
        | Op::SampledImage
        | Op::FunctionCall
        | Op::Branch
        | Op::Return
        | Op::ReturnValue => |_| true,
        // Conversions, arithmetic, comparisons and bits.
        _ if (Op::ConvertFToU..=Op::BitCount).contains(&op) => |_| true,
        _ => return None,
    })
}

/// The hash is FNV-1a, which unlike `std`'s is the same in every release.
const START: u64 = 0xcbf2_9ce4_8422_2325;

fn mix(state: u64, value: u64) -> u64 {
    let step = |state: u64, byte| (state ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
    value.to_le_bytes().into_iter().fold(state, step)
}

fn mix_all(state: u64, words: &[u32]) -> u64 {
    words.iter().fold(state, |state, &word| mix(state, word.into()))
}
