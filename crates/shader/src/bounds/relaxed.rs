//! `mediump` and `lowp`, which SPIR-V calls `RelaxedPrecision`.
//!
//! A GPU may keep such a number in 16 bits. Its functions are given the errors that Vulkan allows at
//! half precision, with some to spare.

use spirv::Decoration;

use super::{
    graph::{Graph, Id, ONE, ZERO},
    operation::Operation::{self, *},
    range::RELAXED_ROUNDING as LAST_PLACE,
    walker::Walker,
};
use crate::module::{Form, Scalar, Subject};

impl Walker<'_> {
    pub fn is_relaxed(&self, subject: impl Into<Subject>) -> bool {
        self.module.annotations.decoration(subject, Decoration::RelaxedPrecision).is_some()
    }

    /// Runs what one instruction does.
    pub fn at_precision<T>(&mut self, is_relaxed: bool, body: impl FnOnce(&mut Self) -> T) -> T {
        self.graph.is_relaxed = is_relaxed;
        let result = body(self);
        self.graph.is_relaxed = false;
        result
    }

    /// Widens the numbers of a value to what they may be in 16 bits.
    pub fn relax(&mut self, numbers: &mut [Id], mut type_id: u32) {
        while let Some(Form::Repeated { element, .. }) = self.module.types.form(type_id) {
            type_id = *element;
        }
        let steps: &[Operation] = match self.module.types.form(type_id) {
            Some(Form::Scalar(Scalar::Unsigned)) => &[Unsigned, Relax, Wrap],
            Some(Form::Scalar(Scalar::Signed)) => &[Relax, Wrap],
            _ => &[Relax],
        };
        for number in numbers {
            *number = steps.iter().fold(*number, |id, &step| self.graph.apply(step, [id]));
        }
    }
}

impl Graph {
    /// What [`apply`](Self::apply) does within a relaxed instruction. The operations that this is
    /// made of are applied at full precision.
    pub fn apply_relaxed(&mut self, operation: Operation, operands: [Id; 4]) -> Id {
        // The limits of a conversion are not numbers of the shader's.
        let count = if operation == ToInteger { 1 } else { operands.len() };
        let mut operands = operands;
        operands[..count].iter_mut().for_each(|id| *id = self.apply(Relax, [*id]));
        let [a, b, c, _] = operands;
        let ideal = self.apply(operation, operands);
        let result = match operation {
            Divide | Sqrt | Hermite => self.with_error(ideal, ideal, 8.0 * LAST_PLACE),
            Exp2 => self.with_error(ideal, ideal, 32.0 * LAST_PLACE),
            Sin | Cos => self.with_error(ideal, ONE, 8.0 * LAST_PLACE),
            Asin | Atan2 => self.with_error(ideal, ONE, 64.0 * LAST_PLACE),
            Log2 => {
                let inexact = self.with_error(ideal, ideal, 4.0 * LAST_PLACE);
                self.with_error(inexact, ONE, 8.0 * LAST_PLACE)
            }
            Tanh => {
                // It is a quotient of powers, which may overflow.
                let size = self.apply(Abs, [a]);
                let exponent = self.scale(size, std::f64::consts::LOG2_E);
                let power = self.apply_relaxed(Exp2, [exponent, ZERO, ZERO, ZERO]);
                let inexact = self.with_error(ideal, power, 0.0);
                self.with_error(inexact, ONE, 64.0 * LAST_PLACE)
            }
            Pow => {
                let logarithm = self.apply_relaxed(Log2, [a, ZERO, ZERO, ZERO]);
                let exponent = self.apply_relaxed(Multiply, [logarithm, b, ZERO, ZERO]);
                self.apply_relaxed(Exp2, [exponent, ZERO, ZERO, ZERO])
            }
            Mix => {
                let size = self.size_of_mix([a, b, c]);
                let size = self.apply(Relax, [size]);
                self.with_error(ideal, size, 4.0 * LAST_PLACE)
            }
            Modulo => {
                let periods = self.apply_relaxed(Divide, [a, b, ZERO, ZERO]);
                let taken = self.apply(Multiply, [periods, b]);
                let sizes = [taken, b].map(|it| self.apply(Abs, [it]));
                let size = self.apply(Add, sizes);
                let in_any_period = self.between(ZERO, b);
                self.with_error(in_any_period, size, 8.0 * LAST_PLACE)
            }
            Smoothstep => {
                let start = self.apply(Negate, [a]);
                let [along, width] =
                    [c, b].map(|it| self.apply_relaxed(Add, [it, start, ZERO, ZERO]));
                let share = self.apply_relaxed(Divide, [along, width, ZERO, ZERO]);
                let share = self.apply(Max, [share, ZERO]);
                let share = self.apply(Min, [share, ONE]);
                let smooth = self.apply(Hermite, [share]);
                self.with_error(smooth, smooth, 8.0 * LAST_PLACE)
            }
            // The square of a vector under 1/128 long may be lost, so its direction may be infinite.
            Direction => self.apply_relaxed(Divide, [a, b, ZERO, ZERO]),
            _ => ideal,
        };
        self.apply(Relax, [result])
    }
}
