//! SPIR-V's instructions on numbers, vectors and matrices, as scalar operations.

use super::{
    codes::op,
    graph::{FALSE, Graph, Id, TRUE, ZERO},
    module::Form,
    operation::Operation::{self, *},
    walker::Walker,
};

impl Walker<'_> {
    /// The `size` numbers of the result, or `None` where they are unknown.
    pub fn arithmetic(
        &mut self,
        opcode: u32,
        type_id: u32,
        operands: &[u32],
        size: usize,
    ) -> Option<Vec<Id>> {
        let operand = |at: usize| self.numbers(*operands.get(at)?);
        let a = operand(0)?;
        Some(match opcode {
            op::COMPOSITE_CONSTRUCT | op::CONSTANT_COMPOSITE | op::SPEC_CONSTANT_COMPOSITE => {
                (0..operands.len()).map(operand).collect::<Option<Vec<_>>>()?.concat()
            }
            op::COMPOSITE_EXTRACT => {
                let first = self.offset_in(operands[0], &operands[1..])?;
                a.get(first..first + size)?.to_vec()
            }
            op::COMPOSITE_INSERT => {
                let mut whole = operand(1)?.to_vec();
                let first = self.offset_in(operands[1], &operands[2..])?;
                whole.get_mut(first..first + a.len())?.copy_from_slice(&a);
                whole
            }
            op::VECTOR_SHUFFLE => {
                let both = [a, operand(1)?].concat();
                operands[2..]
                    .iter()
                    .map(|&at| both.get(at as usize).copied())
                    .collect::<Option<_>>()?
            }
            op::VECTOR_EXTRACT_DYNAMIC => {
                vec![a.iter().copied().reduce(|one, other| self.graph.between(one, other))?]
            }
            op::BITCAST => {
                let types = [type_id, self.type_of(operands[0])?];
                types.iter().all(|&it| self.module.is_integer(it)).then(|| a.to_vec())?
            }
            op::DOT => {
                let b = operand(1)?;
                vec![self.graph.dot(&a, &b)]
            }
            op::ANY => vec![a.iter().fold(FALSE, |any, &it| self.graph.apply(Or, [any, it]))],
            op::ALL => vec![a.iter().fold(TRUE, |all, &it| self.graph.apply(And, [all, it]))],
            op::TRANSPOSE => rows(&a, self.columns(operands[0])?).concat(),
            op::VECTOR_TIMES_MATRIX => {
                let matrix = operand(1)?;
                matrix.chunks(a.len().max(1)).map(|column| self.graph.dot(&a, column)).collect()
            }
            op::MATRIX_TIMES_VECTOR | op::MATRIX_TIMES_MATRIX => {
                let (right, columns) = (operand(1)?, self.columns(operands[0])?);
                let rows = rows(&a, columns);
                let pairs =
                    right.chunks(columns).flat_map(|it| rows.iter().map(move |row| (row, it)));
                pairs.map(|(row, column)| self.graph.dot(row, column)).collect()
            }
            _ => self.each_component(operands, size, |graph, it| component(graph, opcode, it))?,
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
            self.module.part(type_id, index as usize).map(|(part, at)| (part, first + at))
        });
        found.map(|(_, first)| first)
    }

    fn columns(&self, matrix: u32) -> Option<usize> {
        match self.module.form(self.type_of(matrix)?)? {
            Form::Repeated { count, .. } => Some(*count),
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

fn component(graph: &mut Graph, opcode: u32, [a, b, c]: [Id; 3]) -> Option<Id> {
    let mut nested = |outer, inner| {
        let inner = graph.apply(inner, [a, b]);
        Some(graph.apply(outer, [inner]))
    };
    Some(match opcode {
        op::S_NEGATE => nested(Wrap, Negate)?,
        op::S_DIV => nested(Wrap, IntegerDivide)?,
        op::S_REM | op::S_MOD => nested(Wrap, Remainder)?,
        op::CONVERT_S_TO_F => graph.apply(ToFloat, [a]),
        op::CONVERT_U_TO_F => nested(ToFloat, Unsigned)?,
        op::I_NOT_EQUAL | op::F_NOT_EQUAL | op::F_UNORDERED_NOT_EQUAL | op::LOGICAL_NOT_EQUAL => {
            nested(Not, Equal)?
        }
        op::CONVERT_F_TO_S | op::CONVERT_F_TO_U => {
            let limits = match opcode {
                op::CONVERT_F_TO_S => [i32::MIN, i32::MAX].map(f64::from),
                _ => [u32::MIN, u32::MAX].map(f64::from),
            };
            let [min, max] = limits.map(|limit| graph.number(limit));
            graph.apply(ToInteger, [a, min, max])
        }
        op::F_NEGATE => graph.apply(Negate, [a]),
        op::F_ADD => graph.apply(Add, [a, b]),
        op::F_SUB => graph.subtract(a, b),
        op::F_MUL | op::VECTOR_TIMES_SCALAR | op::MATRIX_TIMES_SCALAR => {
            graph.apply(Multiply, [a, b])
        }
        op::F_DIV => graph.apply(Divide, [a, b]),
        op::F_MOD => graph.apply(Modulo, [a, b]),
        op::I_ADD => graph.apply(IntegerAdd, [a, b]),
        op::I_SUB => {
            let negated = component(graph, op::S_NEGATE, [b, ZERO, ZERO])?;
            graph.apply(IntegerAdd, [a, negated])
        }
        op::I_MUL => graph.apply(IntegerMultiply, [a, b]),
        op::U_DIV => unsigned(graph, IntegerDivide, [a, b]),
        op::U_MOD => unsigned(graph, Remainder, [a, b]),
        op::SHIFT_RIGHT_LOGICAL => unsigned(graph, ShiftRight, [a, b]),
        op::SHIFT_RIGHT_ARITHMETIC => graph.apply(ShiftRight, [a, b]),
        op::SHIFT_LEFT => graph.apply(ShiftLeft, [a, b]),
        op::BITWISE_OR => graph.apply(BitOr, [a, b]),
        op::BITWISE_XOR => graph.apply(BitXor, [a, b]),
        op::BITWISE_AND => graph.apply(BitAnd, [a, b]),

        op::SELECT => graph.apply(Select, [a, b, c]),
        op::LOGICAL_OR => graph.apply(Or, [a, b]),
        op::LOGICAL_AND => graph.apply(And, [a, b]),
        op::LOGICAL_NOT => graph.apply(Not, [a]),
        op::IS_NAN | op::IS_INF => graph.between(FALSE, TRUE),
        op::I_EQUAL | op::F_EQUAL | op::LOGICAL_EQUAL => graph.apply(Equal, [a, b]),
        op::S_LESS | op::F_LESS => graph.apply(Less, [a, b]),
        op::S_GREATER | op::F_GREATER => graph.apply(Less, [b, a]),
        op::S_LESS_EQUAL | op::F_LESS_EQUAL => graph.apply(LessOrEqual, [a, b]),
        op::S_GREATER_EQUAL | op::F_GREATER_EQUAL => graph.apply(LessOrEqual, [b, a]),
        op::U_LESS => unsigned(graph, Less, [a, b]),
        op::U_GREATER => unsigned(graph, Less, [b, a]),
        op::U_LESS_EQUAL => unsigned(graph, LessOrEqual, [a, b]),
        op::U_GREATER_EQUAL => unsigned(graph, LessOrEqual, [b, a]),
        _ => return None,
    })
}
