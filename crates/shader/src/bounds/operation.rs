//! The scalar operations that every shader is reduced to.

use super::{
    functions,
    range::{ROUNDING, Range},
};

const TWO_TO_32: f64 = u32::MAX as f64 + 1.0;

/// Each has up to four operands, in the order of GLSL where it has the same operation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Operation {
    Unknown,
    /// Another value in the range of the first.
    Like,
    /// A value in either range.
    Union,
    /// A condition, the value if it holds, and the value if not.
    Select,
    /// Two pairs of a condition and a value. One of the conditions holds.
    Merge,
    /// The first, or the second in place of a NaN.
    OrIfNan,
    /// A value, with an error of up to the size of the second operand times the third.
    Inexact,
    /// A value at relaxed precision.
    Relax,
    /// How much a value differs at the next pixel, given an estimate of that and its relative error.
    Change,
    /// The same with no error, where neither value is a NaN.
    IdealChange,

    Add,
    Negate,
    Multiply,
    Square,
    Divide,
    Modulo,
    Abs,
    Sign,
    Floor,
    Round,
    Truncate,
    Fract,
    Min,
    Max,
    Mix,
    Hermite,
    Smoothstep,
    Direction,
    Sqrt,
    Pow,
    Exp2,
    Log2,
    Sin,
    Cos,
    Asin,
    Atan2,
    Tanh,

    Less,
    LessOrEqual,
    Equal,
    Not,
    And,
    Or,

    IntegerAdd,
    IntegerMultiply,
    IntegerDivide,
    Remainder,
    BitAnd,
    BitOr,
    BitXor,
    ShiftLeft,
    ShiftRight,
    /// An integer's bits, as a number that is not negative.
    Unsigned,
    /// A whole number as a signed 32-bit integer.
    Wrap,
    /// A float as a whole number between two limits, beyond which it is undefined.
    ToInteger,
    ToFloat,

    /// How often a counter with a start, a step and a limit is below that limit, or at it too if the
    /// fourth operand holds.
    Trips,
    /// A start, after a step is added up to some number of times.
    Accumulate,
}

impl Operation {
    /// `operand` gives each by its number.
    #[inline(always)]
    pub fn apply(self, operand: impl Fn(usize) -> Range) -> Range {
        let (a, b) = (operand(0), operand(1));
        match self {
            Self::Unknown => Range::ANY,
            Self::Like => a,
            Self::Union => a.union(b),
            Self::Select => either(a.may_be_true(), b, a.may_be_false(), operand(2)),
            Self::Merge => either(a.may_be_true(), b, operand(2).may_be_true(), operand(3)),
            Self::OrIfNan if a.may_be_nan => Range { may_be_nan: false, ..a }.union(b),
            Self::OrIfNan => a,
            Self::Inexact => a.grown(b.magnitude() * operand(2).max).or_nan(b.may_be_nan),
            Self::Relax => a.relaxed(),
            Self::IdealChange => functions::ideal_change(a, b),
            Self::Change => functions::change(a, b, operand(2).max),

            Self::Add => a + b,
            Self::Negate => -a,
            Self::Multiply => a * b,
            Self::Square => a.squared(),
            Self::Divide => a / b,
            Self::Modulo => functions::modulo(a, b),
            Self::Abs => a.abs(),
            Self::Sign if a.may_be_nan => Range::new(-1.0, 1.0).or_nan(true),
            Self::Sign => a.map(|end| if end == 0.0 { 0.0 } else { end.signum() }),
            Self::Floor => a.map(f64::floor),
            // A half may go either way.
            Self::Round => Range { min: (a.min - 0.5).ceil(), max: (a.max + 0.5).floor(), ..a },
            Self::Truncate => a.map(f64::trunc),
            Self::Fract => functions::fract(a),
            Self::Min => a.lesser(b),
            Self::Max => a.greater(b),
            Self::Mix => functions::mix(a, b, operand(2)),
            Self::Hermite => functions::hermite(a),
            Self::Smoothstep => functions::smoothstep(a, b, operand(2)),
            Self::Direction => functions::direction(a, b, operand(2)),
            Self::Sqrt => functions::sqrt(a),
            Self::Pow => functions::pow(a, b),
            Self::Exp2 => functions::exp2(a),
            Self::Log2 => functions::log2(a),
            Self::Sin => functions::sin(a),
            Self::Cos => functions::cos(a),
            Self::Asin => functions::asin(a),
            Self::Atan2 => functions::atan2(a, b),
            Self::Tanh => functions::tanh(a),

            Self::Less | Self::LessOrEqual | Self::Equal if a.may_be_nan || b.may_be_nan => {
                Range::UNIT
            }
            Self::Less => truth(a.min < b.max, a.max >= b.min),
            Self::LessOrEqual => truth(a.min <= b.max, a.max > b.min),
            Self::Equal => truth(a.min <= b.max && b.min <= a.max, a.min < b.max || b.min < a.max),
            Self::Not => truth(a.may_be_false(), a.may_be_true()),
            Self::And => {
                truth(a.may_be_true() & b.may_be_true(), a.may_be_false() | b.may_be_false())
            }
            Self::Or => {
                truth(a.may_be_true() | b.may_be_true(), a.may_be_false() & b.may_be_false())
            }

            Self::IntegerAdd => wrap(a.plus(b)),
            Self::IntegerMultiply => {
                of_bits(a, b, i32::wrapping_mul).unwrap_or_else(|| wrap(a.times(b)))
            }
            Self::IntegerDivide | Self::Remainder if b.has_zero() || !b.is_bounded() => Range::ANY,
            Self::IntegerDivide => {
                let by = |end: f64| Range::between(a.min / end, a.max / end);
                by(b.min).union(by(b.max)).map(f64::trunc)
            }
            Self::Remainder => remainder(a, b),
            Self::BitAnd => of_bits(a, b, |a, b| a & b).unwrap_or_else(|| {
                let limit = |it: Range| if it.min < 0.0 { f64::INFINITY } else { it.max };
                wrap(Range::new(0.0, limit(a).min(limit(b))))
            }),
            Self::BitOr => of_bits(a, b, |a, b| a | b).unwrap_or_else(|| some_bits_of(a, b)),
            Self::BitXor => of_bits(a, b, |a, b| a ^ b).unwrap_or_else(|| some_bits_of(a, b)),
            Self::ShiftLeft | Self::ShiftRight if b.min < 0.0 || b.max > 31.0 => Range::INTEGERS,
            Self::ShiftLeft => wrap(a.times(b.map(f64::exp2))),
            Self::ShiftRight => a.times((-b).map(f64::exp2)).map(f64::floor),
            Self::Unsigned => match wrap(a) {
                a if a.min >= 0.0 => a,
                a if a.max < 0.0 => a.map(|end| end + TWO_TO_32),
                _ => Range::new(0.0, TWO_TO_32 - 1.0),
            },
            Self::Wrap => wrap(a),
            Self::ToInteger => match a.map(f64::trunc) {
                a if a.min >= b.min && a.max <= operand(2).max && !a.may_be_nan => wrap(a),
                _ => Range::INTEGERS,
            },
            Self::ToFloat => a + Range::exactly(0),

            Self::Trips => trips(a, b, operand(2), operand(3).may_be_true()),
            Self::Accumulate => {
                let times = operand(2).max.max(0.0);
                let sum = a.plus(b.times(Range::new(0.0, times)));
                sum.grown(times * ROUNDING * sum.magnitude()).with_error(0.0)
            }
        }
    }
}

fn truth(may_be_true: bool, may_be_false: bool) -> Range {
    Range::new(f64::from(!may_be_false), f64::from(may_be_true))
}

fn either(may_be_first: bool, first: Range, may_be_second: bool, second: Range) -> Range {
    match (may_be_first, may_be_second) {
        (true, true) => first.union(second),
        (true, false) => first,
        (false, _) => second,
    }
}

fn wrap(whole: Range) -> Range {
    let Range { min, max, .. } = whole;
    if min >= Range::INTEGERS.min && max <= Range::INTEGERS.max {
        Range::new(min, max)
    } else if min == max && min.abs() < 2.0 * TWO_TO_32 {
        Range::exactly(min as i64 as i32)
    } else {
        Range::INTEGERS
    }
}

fn of_bits(a: Range, b: Range, exact: impl Fn(i32, i32) -> i32) -> Option<Range> {
    Some(Range::exactly(exact(a.single()? as i32, b.single()? as i32)))
}

fn some_bits_of(a: Range, b: Range) -> Range {
    match a.min >= 0.0 && b.min >= 0.0 {
        true => wrap(Range::new(0.0, a.max + b.max)),
        false => Range::INTEGERS,
    }
}

/// With a negative operand, it may have either sign.
fn remainder(a: Range, b: Range) -> Range {
    let limit = b.magnitude() - 1.0;
    match (a.single(), b.single()) {
        _ if a.min < 0.0 || b.min < 0.0 => Range::new(-limit, limit),
        (Some(a), Some(b)) => Range::exactly(a % b),
        _ => Range::new(0.0, limit.min(a.max)),
    }
}

fn trips(start: Range, step: Range, limit: Range, is_inclusive: bool) -> Range {
    let is_whole = |end: f64| end == f64::from(end as i16);
    let is_exact = [start.min, step.min, limit.max].into_iter().all(is_whole);
    let lost = if is_exact { 0.0 } else { ROUNDING * (start.magnitude() + limit.magnitude()) };
    if step.min <= lost || !limit.is_bounded() || !start.is_bounded() || step.may_be_nan {
        return Range::new(0.0, f64::INFINITY);
    }
    let steps = (limit.max - start.min) / (step.min - lost);
    Range::new(0.0, if is_inclusive { steps.floor() + 1.0 } else { steps.ceil() }.max(0.0))
}
