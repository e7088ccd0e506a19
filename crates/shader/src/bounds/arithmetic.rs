//! SPIR-V's instructions on numbers, vectors and matrices, as scalar operations.

use spirv::Op;

use super::{
    graph::{FALSE, Graph, Id, TRUE, ZERO},
    operation::Operation::{self, *},
    walker::Walker,
};
use crate::module::Form;

impl Walker<'_> {
    /// The `size` numbers of the result, or `None` where they are unknown.
    pub fn arithmetic(
        &mut self,
        op: Op,
        type_id: u32,
        operands: &[u32],
        size: usize,
    ) -> Option<Vec<Id>> {
        let operand = |at: usize| self.numbers(*operands.get(at)?);
        let a = operand(0)?;
        Some(match op {
            Op::CompositeConstruct | Op::ConstantComposite | Op::SpecConstantComposite => {
                (0..operands.len()).map(operand).collect::<Option<Vec<_>>>()?.concat()
            }
            Op::CompositeExtract => {
                let first = self.offset_in(operands[0], &operands[1..])?;
                a.get(first..first + size)?.to_vec()
            }
            Op::CompositeInsert => {
                let mut whole = operand(1)?.to_vec();
                let first = self.offset_in(operands[1], &operands[2..])?;
                whole.get_mut(first..first + a.len())?.copy_from_slice(&a);
                whole
            }
            Op::VectorShuffle => {
                let both = [a, operand(1)?].concat();
                operands[2..]
                    .iter()
                    .map(|&at| both.get(at as usize).copied())
                    .collect::<Option<_>>()?
            }
            Op::VectorExtractDynamic => {
                vec![a.iter().copied().reduce(|one, other| self.graph.between(one, other))?]
            }
            Op::Bitcast => {
                let types = [type_id, self.type_of(operands[0])?];
                types.iter().all(|&it| self.module.types.is_integer(it)).then(|| a.to_vec())?
            }
            Op::Dot => {
                let b = operand(1)?;
                vec![self.graph.dot(&a, &b)]
            }
            Op::Any => vec![a.iter().fold(FALSE, |any, &it| self.graph.apply(Or, [any, it]))],
            Op::All => vec![a.iter().fold(TRUE, |all, &it| self.graph.apply(And, [all, it]))],
            Op::Transpose => rows(&a, self.columns(operands[0])?).concat(),
            Op::VectorTimesMatrix => {
                let matrix = operand(1)?;
                matrix.chunks(a.len().max(1)).map(|column| self.graph.dot(&a, column)).collect()
            }
            Op::MatrixTimesVector | Op::MatrixTimesMatrix => {
                let right = operand(1)?;
                let columns = self.columns(operands[0])?;
                let rows = rows(&a, columns);
                let pairs =
                    right.chunks(columns).flat_map(|it| rows.iter().map(move |row| (row, it)));
                let product: Vec<_> =
                    pairs.map(|(row, column)| self.graph.dot(row, column)).collect();
                if let (Ok(result), Ok(matrix), Ok(point)) =
                    (product[..].try_into(), a[..].try_into(), right[..].try_into())
                    && !self.graph.is_relaxed
                {
                    self.products.insert(result, (matrix, point));
                }
                product
            }
            _ => self.each_component(operands, size, |graph, it| component(graph, op, it))?,
        })
    }

    /// Applies `rule` to each component of up to three operands. A scalar serves for all components.
    pub fn each_component(
        &mut self,
        operands: &[u32],
        size: usize,
        rule: impl Fn(&mut Graph, [Id; 3]) -> Option<Id>,
    ) -> Option<Vec<Id>> {
        let operands = operands.iter().map(|&id| self.numbers(id)).collect::<Option<Vec<_>>>()?;
        let of = |operand: usize, at: usize| {
            operands.get(operand).and_then(|it| it.get(at).or(it.first())).map_or(ZERO, |id| *id)
        };
        (0..size).map(|at| rule(&mut self.graph, [0, 1, 2].map(|it| of(it, at)))).collect()
    }

    fn offset_in(&self, composite: u32, indices: &[u32]) -> Option<usize> {
        let start = (self.type_of(composite)?, 0);
        let found = indices.iter().try_fold(start, |(type_id, first), &index| {
            self.module.types.part(type_id, index as usize).map(|(part, at)| (part, first + at))
        });
        found.map(|(_, first)| first)
    }

    fn columns(&self, matrix: u32) -> Option<usize> {
        match self.module.types.form(self.type_of(matrix)?)? {
            Form::Repeated { count, .. } => Some(*count as usize),
            _ => None,
        }
    }
}

fn rows(matrix: &[Id], columns: usize) -> Vec<Vec<Id>> {
    let height = matrix.len() / columns;
    (0..height).map(|row| matrix[row..].iter().step_by(height).copied().collect()).collect()
}

/// An operation on the bits of two integers as unsigned numbers.
pub(super) fn unsigned(graph: &mut Graph, operation: Operation, operands: [Id; 2]) -> Id {
    let operands = operands.map(|id| graph.apply(Unsigned, [id]));
    let result = graph.apply(operation, operands);
    if matches!(operation, Less | LessOrEqual) { result } else { graph.apply(Wrap, [result]) }
}

fn component(graph: &mut Graph, op: Op, [a, b, c]: [Id; 3]) -> Option<Id> {
    let mut nested = |outer, inner| {
        let inner = graph.apply(inner, [a, b]);
        Some(graph.apply(outer, [inner]))
    };
    Some(match op {
        Op::SNegate => nested(Wrap, Negate)?,
        Op::SDiv => nested(Wrap, IntegerDivide)?,
        Op::SRem | Op::SMod => nested(Wrap, Remainder)?,
        Op::ConvertSToF => graph.apply(ToFloat, [a]),
        Op::ConvertUToF => nested(ToFloat, Unsigned)?,
        Op::INotEqual | Op::FOrdNotEqual | Op::FUnordNotEqual | Op::LogicalNotEqual => {
            nested(Not, Equal)?
        }
        Op::ConvertFToS | Op::ConvertFToU => {
            let limits = match op {
                Op::ConvertFToS => [i32::MIN, i32::MAX].map(f64::from),
                _ => [u32::MIN, u32::MAX].map(f64::from),
            };
            let [min, max] = limits.map(|limit| graph.number(limit));
            graph.apply(ToInteger, [a, min, max])
        }
        Op::FNegate => graph.apply(Negate, [a]),
        Op::FAdd => graph.apply(Add, [a, b]),
        Op::FSub => graph.subtract(a, b),
        Op::FMul | Op::VectorTimesScalar | Op::MatrixTimesScalar => graph.apply(Multiply, [a, b]),
        Op::FDiv => graph.apply(Divide, [a, b]),
        Op::FMod => graph.apply(Modulo, [a, b]),
        Op::IAdd => graph.apply(IntegerAdd, [a, b]),
        Op::ISub => {
            let negated = component(graph, Op::SNegate, [b, ZERO, ZERO])?;
            graph.apply(IntegerAdd, [a, negated])
        }
        Op::IMul => graph.apply(IntegerMultiply, [a, b]),
        Op::UDiv => unsigned(graph, IntegerDivide, [a, b]),
        Op::UMod => unsigned(graph, Remainder, [a, b]),
        Op::ShiftRightLogical => unsigned(graph, ShiftRight, [a, b]),
        Op::ShiftRightArithmetic => graph.apply(ShiftRight, [a, b]),
        Op::ShiftLeftLogical => graph.apply(ShiftLeft, [a, b]),
        Op::BitwiseOr => graph.apply(BitOr, [a, b]),
        Op::BitwiseXor => graph.apply(BitXor, [a, b]),
        Op::BitwiseAnd => graph.apply(BitAnd, [a, b]),

        _ if (Op::DPdx..=Op::FwidthCoarse).contains(&op) => {
            // Its operand and its result are relaxed, but not the steps that bound it.
            let is_relaxed = std::mem::take(&mut graph.is_relaxed);
            let value = if is_relaxed { graph.apply(Relax, [a]) } else { a };
            let derivative = graph.derivative(op, value);
            graph.is_relaxed = is_relaxed;
            derivative
        }

        Op::Select => graph.apply(Select, [a, b, c]),
        Op::LogicalOr => graph.apply(Or, [a, b]),
        Op::LogicalAnd => graph.apply(And, [a, b]),
        Op::LogicalNot => graph.apply(Not, [a]),
        Op::IsNan | Op::IsInf => graph.between(FALSE, TRUE),
        Op::IEqual | Op::FOrdEqual | Op::LogicalEqual => graph.apply(Equal, [a, b]),
        Op::SLessThan | Op::FOrdLessThan => graph.apply(Less, [a, b]),
        Op::SGreaterThan | Op::FOrdGreaterThan => graph.apply(Less, [b, a]),
        Op::SLessThanEqual | Op::FOrdLessThanEqual => graph.apply(LessOrEqual, [a, b]),
        Op::SGreaterThanEqual | Op::FOrdGreaterThanEqual => graph.apply(LessOrEqual, [b, a]),
        Op::ULessThan => unsigned(graph, Less, [a, b]),
        Op::UGreaterThan => unsigned(graph, Less, [b, a]),
        Op::ULessThanEqual => unsigned(graph, LessOrEqual, [a, b]),
        Op::UGreaterThanEqual => unsigned(graph, LessOrEqual, [b, a]),
        _ => return None,
    })
}
