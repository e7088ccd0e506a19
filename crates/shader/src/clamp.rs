//! Keeps every index within what it indexes. With no robustness feature on, one that is out of
//! range may read or write anywhere in the driver's memory.

use spirv::{Capability, GlslStd450Op, ImageOperands, Op};

use crate::{
    ParsedStage,
    indices::{DynamicIndex, Length},
    module::{Instruction, Module, Rewrite, Values},
};

/// Clamps the indices of arrays, matrices and vectors, and the texels and levels that are fetched.
pub(crate) fn clamp(stage: &ParsedStage, rewrite: &mut Rewrite) {
    let module = &*stage.module;
    let fetches: Vec<_> = module.all(Op::ImageFetch).collect();
    if stage.dynamic_indices.is_empty() && fetches.is_empty() {
        return;
    }
    let Some(mut clamper) = Clamper::new(module, rewrite) else { return };
    // Only a damaged module lacks what these look for.
    for &index in &stage.dynamic_indices {
        clamper.index(index);
    }
    for &fetch in &fetches {
        clamper.fetch(fetch);
    }
    const QUERY: u32 = Capability::ImageQuery as u32;
    if !fetches.is_empty() && module.all(Op::Capability).all(|it| it.operands != [QUERY]) {
        rewrite.insert_before(0, Op::Capability, &[QUERY]);
    }
}

/// It adds no type, since SPIR-V forbids a second of one and a later rewrite may add its own.
struct Clamper<'a> {
    rewrite: &'a mut Rewrite,
    values: Values<'a>,
    /// The id of GLSL's functions.
    glsl: u32,
    /// The index of the instruction that constants go before.
    declarations_end: usize,
    /// The same for code.
    before: usize,
}

impl<'a> Clamper<'a> {
    fn new(module: &'a Module, rewrite: &'a mut Rewrite) -> Option<Self> {
        let imports_end = module.all(Op::MemoryModel).next()?.index;
        let declarations_end = module.all(Op::Function).next()?.index;
        let glsl = rewrite.glsl_functions(imports_end);
        Some(Self { rewrite, values: Values::of(module), glsl, declarations_end, before: 0 })
    }

    fn index(&mut self, index: DynamicIndex) -> Option<()> {
        self.before = index.instruction;
        let &[integer, _, signedness] = self.values.type_of(index.id)?.operands else {
            return None;
        };
        let last = match index.length {
            Length::Fixed(count) => self.constant(Op::Constant, integer, &[count.max(1) - 1]),
            Length::Specialized(count) => {
                let one = self.constant(Op::Constant, integer, &[1]);
                self.add(Op::ISub, integer, &[count, one])
            }
        };
        let clamped = match signedness {
            0 => self.call(GlslStd450Op::UMin, integer, &[index.id, last]),
            _ => self.clamp_signed(integer, index.id, last),
        };
        self.rewrite.set_operand(index.instruction, index.operand, clamped);
        Some(())
    }

    fn fetch(&mut self, fetch: Instruction<'_>) -> Option<()> {
        const TEXEL: usize = 3;
        const LEVEL: usize = 5;
        self.before = fetch.index;
        let &[_, _, image, mut texel, ref rest @ ..] = fetch.operands else { return None };
        let &[pair, integer, _] = self.values.type_of(texel)?.operands else { return None };
        let mut rest = rest.iter().copied();
        let options = ImageOperands::from_bits_retain(rest.next().unwrap_or(0));
        let mut option = |flag| options.contains(flag).then(|| rest.next()).flatten();
        let (level, offset) = (option(ImageOperands::LOD), option(ImageOperands::CONST_OFFSET));

        let one = self.constant(Op::Constant, integer, &[1]);
        let level = match level.filter(|&id| self.values.literal(id) != Some(0)) {
            None => self.constant(Op::Constant, integer, &[0]),
            Some(level) => {
                let count = self.add(Op::ImageQueryLevels, integer, &[image]);
                let last = self.add(Op::ISub, integer, &[count, one]);
                let level = self.clamp_signed(integer, level, last);
                self.rewrite.set_operand(fetch.index, LEVEL, level);
                level
            }
        };
        let size = self.add(Op::ImageQuerySizeLod, pair, &[image, level]);
        let ones = self.constant(Op::ConstantComposite, pair, &[one, one]);
        let last = self.add(Op::ISub, pair, &[size, ones]);
        if let Some(offset) = offset {
            texel = self.add(Op::IAdd, pair, &[texel, offset]);
        }
        texel = self.clamp_signed(pair, texel, last);
        if let Some(offset) = offset {
            texel = self.add(Op::ISub, pair, &[texel, offset]);
        }
        self.rewrite.set_operand(fetch.index, TEXEL, texel);
        Some(())
    }

    fn clamp_signed(&mut self, of_type: u32, value: u32, last: u32) -> u32 {
        let zero = self.constant(Op::ConstantNull, of_type, &[]);
        self.call(GlslStd450Op::SClamp, of_type, &[value, zero, last])
    }

    fn call(&mut self, function: GlslStd450Op, result_type: u32, arguments: &[u32]) -> u32 {
        self.add(Op::ExtInst, result_type, &[&[self.glsl, function as u32], arguments].concat())
    }

    fn add(&mut self, op: Op, result_type: u32, operands: &[u32]) -> u32 {
        self.rewrite.add_before(self.before, op, result_type, operands)
    }

    fn constant(&mut self, op: Op, result_type: u32, operands: &[u32]) -> u32 {
        self.rewrite.add_before(self.declarations_end, op, result_type, operands)
    }
}
