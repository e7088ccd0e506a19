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

impl Graph {
    /// The result of an instruction from `DPdx` to `FwidthCoarse`.
    pub fn derivative(&mut self, op: Op, value: Id) -> Id {
        let derivative = match op {
            Op::DPdx | Op::DPdxFine | Op::DPdxCoarse => self.change(value, 0),
            Op::DPdy | Op::DPdyFine | Op::DPdyCoarse => self.change(value, 1),
            _ => {
                let sizes = [0, 1].map(|axis| {
                    let change = self.change(value, axis);
                    self.apply(Abs, [change])
                });
                self.apply(Add, sizes)
            }
        };
        // Two derivatives of one value may be taken between different pixels.
        self.like(derivative)
    }

    /// The value at the next pixel along `axis`, less that at this one.
    fn change(&mut self, value: Id, axis: u8) -> Id {
        if !self.node(value).varies {
            // It is zero, or a NaN where the value is not finite.
            return self.scale(value, 0.0);
        }
        // A chain of operands can be too long for the stack, so they are listed, then done in order.
        let mut missing = BTreeSet::new();
        let mut to_visit = vec![value];
        while let Some(id) = to_visit.pop() {
            if self.known_change(id, axis).is_none()
                && missing.insert(id)
                && let Expression::Apply(_, operands) = self.node(id).expression
            {
                to_visit.extend(operands);
            }
        }
        for id in missing {
            let change = self.new_change(id, axis);
            self.changes.insert((id, axis), change);
        }
        self.known_change(value, axis).unwrap_or_else(|| self.unknown())
    }

    fn known_change(&self, id: Id, axis: u8) -> Option<Id> {
        if self.node(id).varies { self.changes.get(&(id, axis)).copied() } else { Some(ZERO) }
    }

    fn new_change(&mut self, id: Id, axis: u8) -> Id {
        let estimate = match self.node(id).expression {
            Expression::Input(Input::FragCoord(along @ (0 | 1))) => {
                return if along == axis { ONE } else { ZERO };
            }
            Expression::Input(Input::Varying(component)) if self.smooth.contains(&id) => {
                Some(self.input(Input::Slope { component, axis }))
            }
            Expression::Apply(operation, operands) => self.estimate(id, operation, operands, axis),
            _ => None,
        };
        let estimate = estimate.unwrap_or_else(|| self.unknown());
        let rounding = match self.node(id).expression {
            Expression::Apply(Negate | Abs | Min | Max | Select | Merge, _) => 0.0,
            // These are correctly rounded, so each of the two values is within one last place.
            Expression::Apply(Add | Multiply | Square, _) => 2.0 * f64::from(f32::EPSILON),
            _ => ROUNDING,
        };
        let rounding = self.number(rounding);
        self.apply(Change, [id, estimate, rounding])
    }

    /// The change of `id`, but for the rounding of its last operation.
    fn estimate(
        &mut self,
        id: Id,
        operation: Operation,
        [a, b, c, d]: [Id; 4],
        axis: u8,
    ) -> Option<Id> {
        let [da, db, dc, dd] = [a, b, c, d].map(|it| self.known_change(it, axis));
        let [da, db, dc, dd] = [da?, db?, dc?, dd?];
        let is_uniform = |id| !self.node(id).varies;
        Some(match operation {
            Add => self.apply(Add, [da, db]),
            Negate => self.apply(Negate, [da]),
            Multiply => self.weighted([(da, b), (db, a)]),
            Square => self.weighted([(da, a), (da, a)]),
            Divide => {
                let negated = self.apply(Negate, [id]);
                let top = self.weighted([(da, ONE), (db, negated)]);
                let quotient = self.apply(Divide, [top, b]);
                self.with_error(quotient, id, ROUNDING)
            }
            Min | Max => self.between(da, db),
            Abs => self.either_sign(da),
            Select if is_uniform(a) => self.apply(Select, [a, db, dc]),
            Merge if is_uniform(a) && is_uniform(c) => self.apply(Merge, [a, db, c, dd]),
            Mix => {
                let (rest, way) = (self.subtract(ONE, c), self.subtract(b, a));
                let change = self.weighted([(da, rest), (db, c), (dc, way)]);
                let size = self.size_of_mix([a, b, c]);
                self.with_error(change, size, 2.0 * ROUNDING)
            }
            Smoothstep if is_uniform(a) && is_uniform(b) => {
                let width = self.subtract(b, a);
                let along = self.apply(Divide, [dc, width]);
                let steepest = self.scale(along, 1.5);
                let change = self.between(ZERO, steepest);
                self.with_error(change, ONE, 8.0 * ROUNDING)
            }
            Sin | Cos => {
                let change = self.either_sign(da);
                let change = self.with_error(change, ONE, 2.0 * SINE_ERROR);
                // Beyond half a turn, nothing says that a GPU's sine is smooth.
                let (size, limit) = (self.apply(Abs, [a]), self.number(std::f64::consts::PI));
                let is_promised = self.apply(LessOrEqual, [size, limit]);
                let unknown = self.unknown();
                self.apply(Select, [is_promised, change, unknown])
            }
            Sqrt => {
                let vector = self.lengths.get(&id)?.iter();
                let changes = vector.map(|&it| self.known_change(it, axis));
                let changes = changes.collect::<Option<Vec<_>>>()?;
                let square = self.dot(&changes, &changes);
                let most = self.apply(Sqrt, [square]);
                let change = self.either_sign(most);
                self.with_error(change, id, 4.0 * ROUNDING)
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
