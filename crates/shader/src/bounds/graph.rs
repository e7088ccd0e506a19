//! A shader's values as a graph of scalar operations, in which equal expressions are one node.

use std::collections::{HashMap, HashSet};

use super::{
    derivatives::Step,
    operation::Operation::{self, *},
    program::{Input, Line},
    range::Range,
};

/// A place in `Graph::nodes`. Two uses of one are the same number when the shader runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Id(pub u32);

pub(super) const ZERO: Id = Id(0);
pub(super) const ONE: Id = Id(1);
pub(super) const FALSE: Id = ZERO;
pub(super) const TRUE: Id = ONE;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Expression {
    /// The bits of an `f64`.
    Number(u64),
    Input(Input),
    /// Operands that it does not take are `ZERO`.
    Apply(Operation, [Id; 4]),
}

pub(super) struct Node {
    pub expression: Expression,
    /// Its range, where no input has a say in it.
    pub fixed: Option<Range>,
    /// Whether it may differ between the pixels of a draw.
    pub varies: bool,
    pub line: Line,
}

pub(super) struct Graph {
    /// Each comes after its operands.
    pub nodes: Vec<Node>,
    /// Where new nodes come from.
    pub line: Line,
    /// Whether the instruction that is being walked has relaxed precision.
    pub is_relaxed: bool,
    known: HashMap<Expression, Id>,
    /// The components of each node that is a vector's length.
    pub lengths: HashMap<Id, Vec<Id>>,
    /// The varyings that are interpolated at the centre of each pixel.
    pub smooth: HashSet<Id>,
    /// How much a node changes along an axis, where a derivative has asked.
    pub changes: HashMap<(Id, Step), Id>,
}

impl Graph {
    pub fn new() -> Self {
        let mut graph = Self {
            nodes: Vec::new(),
            line: Line::default(),
            is_relaxed: false,
            known: HashMap::new(),
            lengths: HashMap::new(),
            smooth: HashSet::new(),
            changes: HashMap::new(),
        };
        graph.number(0.0);
        graph.number(1.0);
        graph
    }

    pub fn node(&self, id: Id) -> &Node {
        &self.nodes[id.0 as usize]
    }

    pub fn number(&mut self, value: f64) -> Id {
        // Adding zero turns -0 into 0, so that both share a node.
        self.shared(Expression::Number((value + 0.0).to_bits()))
    }

    pub fn input(&mut self, input: Input) -> Id {
        self.shared(Expression::Input(input))
    }

    pub fn unknown(&mut self) -> Id {
        self.push(Expression::Apply(Unknown, [ZERO; 4]))
    }

    /// A value of its own in the range of `id`, such as one sample of a texture.
    pub fn like(&mut self, id: Id) -> Id {
        self.push(Expression::Apply(Like, [id, ZERO, ZERO, ZERO]))
    }

    pub fn between(&mut self, one: Id, other: Id) -> Id {
        self.push(Expression::Apply(Union, [one, other, ZERO, ZERO]))
    }

    pub fn as_number(&self, id: Id) -> Option<f64> {
        self.node(id).fixed?.single()
    }

    /// The operands of `id`, if it is such an operation.
    pub fn operands(&self, id: Id, wanted: Operation) -> Option<[Id; 4]> {
        match self.node(id).expression {
            Expression::Apply(operation, operands) if operation == wanted => Some(operands),
            _ => None,
        }
    }

    pub fn apply<const N: usize>(&mut self, operation: Operation, given: [Id; N]) -> Id {
        let operands = std::array::from_fn(|at| given.get(at).copied().unwrap_or(ZERO));
        if std::mem::take(&mut self.is_relaxed) {
            let id = self.apply_relaxed(operation, operands);
            self.is_relaxed = true;
            return id;
        }
        if let Some(simpler) = self.simplify(operation, operands) {
            return simpler;
        }
        let id = self.shared(Expression::Apply(operation, operands));
        self.as_number(id).map_or(id, |value| self.number(value))
    }

    pub fn subtract(&mut self, from: Id, taken: Id) -> Id {
        let negated = self.apply(Negate, [taken]);
        self.apply(Add, [from, negated])
    }

    pub fn scale(&mut self, id: Id, factor: f64) -> Id {
        let factor = self.number(factor);
        self.apply(Multiply, [id, factor])
    }

    /// `id`, give or take a `share` of the size of `scale`.
    pub fn with_error(&mut self, id: Id, scale: Id, share: f64) -> Id {
        let share = self.number(share);
        self.apply(Inexact, [id, scale, share])
    }

    /// The most that any term of a `mix` comes to, whichever way a GPU works it out.
    pub fn size_of_mix(&mut self, operands: [Id; 3]) -> Id {
        let [from, to, share] = operands.map(|it| self.apply(Abs, [it]));
        let factors = [[from, to], [ONE, share]].map(|terms| self.apply(Add, terms));
        self.apply(Multiply, factors)
    }

    pub fn dot(&mut self, one: &[Id], other: &[Id]) -> Id {
        one.iter().zip(other).fold(ZERO, |sum, (&a, &b)| {
            let product = self.apply(Multiply, [a, b]);
            self.apply(Add, [sum, product])
        })
    }

    pub fn length(&mut self, vector: &[Id]) -> Id {
        let square = self.dot(vector, vector);
        let length = self.apply(Sqrt, [square]);
        // A relaxed length may be far shorter than its components.
        if !self.is_relaxed {
            self.lengths.insert(length, vector.to_vec());
        }
        length
    }

    /// Whether `condition` is `other` and perhaps more.
    pub fn implies(&self, condition: Id, other: Id) -> bool {
        let wider = |&id: &Id| self.operands(id, And).map(|[first, ..]| first);
        other == TRUE || std::iter::successors(Some(condition), wider).any(|id| id == other)
    }

    fn simplify(&mut self, operation: Operation, [a, b, c, d]: [Id; 4]) -> Option<Id> {
        Some(match (operation, a, b) {
            (Add | IntegerAdd | Or, ZERO, other) | (Add | IntegerAdd | Or, other, ZERO) => other,
            (Multiply | And, ONE, other) | (Multiply | And, other, ONE) => other,
            (And, FALSE, _) | (And, _, FALSE) => FALSE,
            (Or, TRUE, _) | (Or, _, TRUE) => TRUE,
            (Select, TRUE, _) => b,
            (Select, FALSE, _) => c,
            (Select, ..) if b == c => b,
            (Merge, FALSE, _) => d,
            (Merge, ..) if b == d || c == FALSE => b,
            (Relax, ..) => self.operands(a, Relax).map(|_| a)?,
            (Not | Negate, ..) => self.operands(a, operation)?[0],
            (Multiply, ..) if a == b => self.apply(Square, [a]),
            (Divide, ..) => self.direction(a, b).or_else(|| self.scaled_direction(a, b))?,
            (Or, ..) => self.rejoined(a, b).or_else(|| self.rejoined(b, a))?,
            (Add, ..) => self.known_sum(a, b).or_else(|| self.known_sum(b, a))?,
            (Multiply, ..) => self.hermite(a, b).or_else(|| self.hermite(b, a))?,
            _ => return None,
        })
    }

    /// The condition before a branch, from those of its two sides.
    fn rejoined(&self, taken: Id, other: Id) -> Option<Id> {
        let is_opposite = |one, other| self.operands(other, Not).is_some_and(|it| it[0] == one);
        if is_opposite(taken, other) {
            return Some(TRUE);
        }
        let taken = self.operands(taken, And)?;
        let other = self.operands(other, And)?;
        (taken[0] == other[0] && is_opposite(taken[1], other[1])).then_some(taken[0])
    }

    // Ranges forget that two operands are one value, and so grow. These idioms are known by sight.

    /// `x - floor(x)` and `x + (y - x) * t`.
    fn known_sum(&mut self, x: Id, other: Id) -> Option<Id> {
        if let Some([negated, ..]) = self.operands(other, Negate) {
            return (self.operands(negated, Floor)?[0] == x).then(|| self.apply(Fract, [x]));
        }
        let [a, b, ..] = self.operands(other, Multiply)?;
        let (y, share) = [(a, b), (b, a)].into_iter().find_map(|(difference, share)| {
            let [y, negated, ..] = self.operands(difference, Add)?;
            (self.operands(negated, Negate)?[0] == x).then_some((y, share))
        })?;
        Some(self.apply(Mix, [x, y, share]))
    }

    /// `t * t * (3 - 2 * t)`.
    fn hermite(&mut self, square: Id, rest: Id) -> Option<Id> {
        let [t, ..] = self.operands(square, Square)?;
        let [three, negated, ..] = self.operands(rest, Add)?;
        let [a, b, ..] = self.operands(self.operands(negated, Negate)?[0], Multiply)?;
        let two = if a == t { b } else { Some(a).filter(|_| b == t)? };
        (self.as_number(three)? == 3.0 && self.as_number(two)? == 2.0)
            .then(|| self.apply(Hermite, [t]))
    }

    /// `v / length(v)`, `v / (length(v) + e)` and `v / max(length(v), e)`.
    fn direction(&mut self, component: Id, divisor: Id) -> Option<Id> {
        let guarded = self.operands(divisor, Add).or(self.operands(divisor, Max));
        let [a, b, ..] = guarded.unwrap_or([divisor, ZERO, ZERO, ZERO]);
        let is_length = |id| self.lengths.get(&id).is_some_and(|it| it.contains(&component));
        let extra = if is_length(a) { b } else { Some(a).filter(|_| is_length(b))? };
        Some(self.apply(Direction, [component, divisor, extra]))
    }

    /// The same with a factor before the division.
    fn scaled_direction(&mut self, product: Id, divisor: Id) -> Option<Id> {
        let [a, b, ..] = self.operands(product, Multiply)?;
        let factors = [(a, b), (b, a)]
            .into_iter()
            .find_map(|(component, factor)| Some([self.direction(component, divisor)?, factor]))?;
        Some(self.apply(Multiply, factors))
    }

    fn shared(&mut self, expression: Expression) -> Id {
        self.known.get(&expression).copied().unwrap_or_else(|| {
            let id = self.push(expression);
            self.known.insert(expression, id);
            id
        })
    }

    fn push(&mut self, expression: Expression) -> Id {
        let mut line = self.line;
        let fixed = match expression {
            Expression::Number(bits) => Some(Range::exactly(f64::from_bits(bits))),
            Expression::Input(_) => None,
            Expression::Apply(operation, operands) => {
                match operands.map(|id| self.node(id).fixed) {
                    [Some(a), Some(b), Some(c), Some(d)] => {
                        let ranges = [a, b, c, d];
                        // A program keeps only the result, which must still name the line at fault.
                        let unbounded = ranges.iter().position(|range| !range.is_bounded());
                        line = unbounded.map_or(line, |at| self.node(operands[at]).line);
                        Some(operation.apply(|at| ranges[at]))
                    }
                    _ => None,
                }
            }
        };
        let varies = match expression {
            Expression::Number(_) => false,
            Expression::Input(input) => {
                !matches!(input, Input::Float(..) | Input::Integer(..) | Input::TextureSize { .. })
            }
            Expression::Apply(Unknown | Like | Union, _) => true,
            Expression::Apply(_, operands) => operands.iter().any(|&id| self.node(id).varies),
        };
        self.nodes.push(Node { expression, fixed, varies, line });
        Id(self.nodes.len() as u32 - 1)
    }
}
