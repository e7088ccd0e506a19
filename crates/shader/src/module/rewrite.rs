//! Changes to a module, kept beside it so that it need not be read again after each.

use std::{collections::BTreeMap, sync::Arc};

use spirv::Op;

use super::{
    GLSL_FUNCTIONS, HEADER_WORDS, ID_BOUND_WORD, Module, VERSION_WORD, instruction::encode,
    text_operands,
};

/// Instructions are named by their indices in the unchanged module.
#[derive(Clone)]
pub(crate) struct Rewrite {
    module: Arc<Module>,
    pub version: u32,
    /// The first id that is not used yet.
    pub id_bound: u32,
    /// The words that go before an instruction.
    insertions: BTreeMap<usize, Vec<u32>>,
    /// The words that go in place of one.
    replacements: BTreeMap<usize, Vec<u32>>,
}

impl Rewrite {
    pub fn new(module: &Arc<Module>) -> Self {
        Self {
            module: Arc::clone(module),
            version: module.version(),
            id_bound: module.words[ID_BOUND_WORD],
            insertions: BTreeMap::new(),
            replacements: BTreeMap::new(),
        }
    }

    pub fn module(&self) -> &Module {
        &self.module
    }

    pub fn new_id(&mut self) -> u32 {
        let id = self.id_bound;
        // A damaged header may hold any bound.
        self.id_bound = id.wrapping_add(1);
        id
    }

    /// It follows what was inserted there earlier.
    pub fn insert_before(&mut self, index: usize, op: Op, operands: &[u32]) {
        self.insertions.entry(index).or_default().extend(encode(op, operands));
    }

    /// The same for an instruction that has a result, whose id it returns.
    pub fn add_before(&mut self, index: usize, op: Op, result_type: u32, operands: &[u32]) -> u32 {
        let id = self.new_id();
        self.insert_before(index, op, &[&[result_type, id], operands].concat());
        id
    }

    /// The id of [`GLSL_FUNCTIONS`]: the module's own, or else one that is imported before `imports_end`.
    pub fn glsl_functions(&mut self, imports_end: usize) -> u32 {
        self.module.glsl_functions.unwrap_or_else(|| {
            let id = self.new_id();
            let import = [vec![id], text_operands(GLSL_FUNCTIONS)].concat();
            self.insert_before(imports_end, Op::ExtInstImport, &import);
            id
        })
    }

    pub fn insert_after(&mut self, index: usize, op: Op, operands: &[u32]) {
        self.insert_before(index + 1, op, operands);
    }

    /// Gives one operand of an instruction another value.
    pub fn set_operand(&mut self, index: usize, operand: usize, value: u32) {
        let original = &self.module.words[self.module.spans[index].words.clone()];
        self.replacements.entry(index).or_insert_with(|| original.to_vec())[1 + operand] = value;
    }

    pub fn remove(&mut self, index: usize) {
        self.replacements.insert(index, Vec::new());
    }

    /// The changed module.
    pub fn words(&self) -> Vec<u32> {
        let original = &self.module.words;
        let mut words = original[..HEADER_WORDS].to_vec();
        words[VERSION_WORD] = self.version;
        words[ID_BOUND_WORD] = self.id_bound;
        for (index, span) in self.module.spans.iter().enumerate() {
            words.extend(self.insertions.get(&index).into_iter().flatten());
            let replacement = self.replacements.get(&index).map(Vec::as_slice);
            words.extend_from_slice(replacement.unwrap_or(&original[span.words.clone()]));
        }
        words.extend(self.insertions.get(&self.module.end()).into_iter().flatten());
        words
    }
}
