//! Derivatives: how much a value may change from one pixel to the next.
//!
//! Each rule holds for the exact difference between two pixels, given that the ranges of the
//! operands hold both. Where there is no rule, a value changes by at most the width of its range.

use std::collections::BTreeSet;

use spirv::Op;

use super::{
    functions::SINE_ERROR,
    graph::{Expression, Graph, Id, ONE, ZERO},
    operation::Operation::{self, *},
    program::Input,
    range::ROUNDING,
};

/// From one pixel to the next.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Step {
    /// 0 across, and 1 down.
    axis: u8,
    /// It leaves out the GPU's errors, and takes a loop's trips to be in step. That is only for
    /// choosing mip levels, where a shader keeps to the highest that was built.
    is_ideal: bool,
}

impl Graph {
    /// How `value` would change along `axis` on a GPU that made no errors.
    pub fn ideal_derivative(&mut self, value: Id, axis: u8) -> Id {
        let change = self.change(value, Step { axis, is_ideal: true });
        self.like(change)
    }

    /// The result of an instruction from `DPdx` to `FwidthCoarse`.
    pub fn derivative(&mut self, op: Op, value: Id) -> Id {
        let steps = [0, 1].map(|axis| Step { axis, is_ideal: false });
        let derivative = match op {
            Op::DPdx | Op::DPdxFine | Op::DPdxCoarse => self.change(value, steps[0]),
            Op::DPdy | Op::DPdyFine | Op::DPdyCoarse => self.change(value, steps[1]),
            _ => {
                let sizes = steps.map(|step| {
                    let change = self.change(value, step);
                    self.apply(Abs, [change])
                });
                self.apply(Add, sizes)
            }
        };
        // Two derivatives of one value may be taken between different pixels.
        self.like(derivative)
    }

    /// The value at the next pixel after `step`, less that at this one.
    fn change(&mut self, value: Id, step: Step) -> Id {
        if !self.node(value).varies {
            // It is zero, or a NaN where the value is not finite.
            return self.scale(value, 0.0);
        }
        // A chain of operands can be too long for the stack, so they are listed, then done in order.
        let mut missing = BTreeSet::new();
        let mut to_visit = vec![value];
        while let Some(id) = to_visit.pop() {
            if self.known_change(id, step).is_none()
                && missing.insert(id)
                && let Expression::Apply(_, operands) = self.node(id).expression
            {
                to_visit.extend(operands);
            }
        }
        for id in missing {
            let change = self.new_change(id, step);
            self.changes.insert((id, step), change);
        }
        self.known_change(value, step).unwrap_or_else(|| self.unknown())
    }

    fn known_change(&self, id: Id, step: Step) -> Option<Id> {
        if self.node(id).varies { self.changes.get(&(id, step)).copied() } else { Some(ZERO) }
    }

    fn new_change(&mut self, id: Id, step: Step) -> Id {
        let estimate = match self.node(id).expression {
            Expression::Input(Input::FragCoord(along @ (0 | 1))) => {
                return if along == step.axis { ONE } else { ZERO };
            }
            Expression::Input(Input::Varying(component)) if self.smooth.contains(&id) => {
                Some(self.input(Input::Slope { component, axis: step.axis }))
            }
            Expression::Apply(operation, operands) if self.is_steady(operation, operands, step) => {
                return ZERO;
            }
            Expression::Apply(operation, operands) => self.estimate(id, operation, operands, step),
            _ => None,
        };
        let estimate = estimate.unwrap_or_else(|| self.unknown());
        if step.is_ideal {
            return self.apply(IdealChange, [id, estimate]);
        }
        let rounding = match self.node(id).expression {
            Expression::Apply(Negate | Abs | Min | Max | Select | Merge, _) => 0.0,
            // These are correctly rounded, so each of the two values is within one last place.
            Expression::Apply(Add | Multiply | Square, _) => 2.0 * f64::from(f32::EPSILON),
            _ => ROUNDING,
        };
        let rounding = self.number(rounding);
        self.apply(Change, [id, estimate, rounding])
    }

    /// Whether an operation gives the same at both ends of an ideal `step`. What is `Like` such a
    /// value is the counter of a loop.
    fn is_steady(&self, operation: Operation, operands: [Id; 4], step: Step) -> bool {
        step.is_ideal
            && !matches!(operation, Unknown | Union)
            && operands.iter().all(|&it| self.known_change(it, step) == Some(ZERO))
    }

    fn with_error_of(&mut self, step: Step, change: Id, scale: Id, share: f64) -> Id {
        if step.is_ideal { change } else { self.with_error(change, scale, share) }
    }

    /// The change of `id`, but for the rounding of its last operation.
    fn estimate(
        &mut self,
        id: Id,
        operation: Operation,
        [a, b, c, d]: [Id; 4],
        step: Step,
    ) -> Option<Id> {
        let [da, db, dc, dd] = [a, b, c, d].map(|it| self.known_change(it, step));
        let [da, db, dc, dd] = [da?, db?, dc?, dd?];
        let is_uniform = |id| !self.node(id).varies;
        Some(match operation {
            Add => self.apply(Add, [da, db]),
            Negate => self.apply(Negate, [da]),
            Multiply => self.weighted([(da, b), (db, a)]),
            Square => self.weighted([(da, a), (da, a)]),
            Divide | Direction if operation == Divide || step.is_ideal => {
                let negated = self.apply(Negate, [id]);
                let top = self.weighted([(da, ONE), (db, negated)]);
                let quotient = self.apply(Divide, [top, b]);
                self.with_error_of(step, quotient, id, ROUNDING)
            }
            Min | Max => self.between(da, db),
            Abs => self.either_sign(da),
            Select if is_uniform(a) => self.apply(Select, [a, db, dc]),
            Merge if is_uniform(a) && is_uniform(c) => self.apply(Merge, [a, db, c, dd]),
            Mix => {
                let (rest, way) = (self.subtract(ONE, c), self.subtract(b, a));
                let change = self.weighted([(da, rest), (db, c), (dc, way)]);
                let size = self.size_of_mix([a, b, c]);
                self.with_error_of(step, change, size, 2.0 * ROUNDING)
            }
            Smoothstep if is_uniform(a) && is_uniform(b) => {
                let width = self.subtract(b, a);
                let along = self.apply(Divide, [dc, width]);
                let steepest = self.scale(along, 1.5);
                let change = self.between(ZERO, steepest);
                self.with_error_of(step, change, ONE, 8.0 * ROUNDING)
            }
            Like if step.is_ideal && self.operands(a, Accumulate).is_some() => da,
            Accumulate if step.is_ideal && dc == ZERO => self.apply(Accumulate, [da, db, c]),
            Sin | Cos if step.is_ideal => self.either_sign(da),
            Sin | Cos => {
                let change = self.either_sign(da);
                let change = self.with_error_of(step, change, ONE, 2.0 * SINE_ERROR);
                // Beyond half a turn, nothing says that a GPU's sine is smooth.
                let (size, limit) = (self.apply(Abs, [a]), self.number(std::f64::consts::PI));
                let is_promised = self.apply(LessOrEqual, [size, limit]);
                let unknown = self.unknown();
                self.apply(Select, [is_promised, change, unknown])
            }
            Sqrt => {
                let vector = self.lengths.get(&id)?.iter();
                let changes = vector.map(|&it| self.known_change(it, step));
                let changes = changes.collect::<Option<Vec<_>>>()?;
                let square = self.dot(&changes, &changes);
                let most = self.apply(Sqrt, [square]);
                let change = self.either_sign(most);
                self.with_error_of(step, change, id, 4.0 * ROUNDING)
            }
            _ => return None,
        })
    }

    /// The sum of some changes, each times a factor.
    fn weighted<const N: usize>(&mut self, terms: [(Id, Id); N]) -> Id {
        terms.into_iter().filter(|&(change, _)| change != ZERO).fold(ZERO, |sum, term| {
            let product = self.apply(Multiply, term.into());
            self.apply(Add, [sum, product])
        })
    }

    fn either_sign(&mut self, id: Id) -> Id {
        let negated = self.apply(Negate, [id]);
        self.between(id, negated)
    }
}
