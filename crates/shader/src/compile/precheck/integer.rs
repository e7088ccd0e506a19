//! The value of an `#if`'s condition, or of an array's length.

use crate::text::lexer::{Kind, Token};

/// From the loosest to the tightest.
const OPERATORS: [&[&str]; 10] = [
    &["||"],
    &["&&"],
    &["|"],
    &["^"],
    &["&"],
    &["==", "!="],
    &["<", ">", "<=", ">="],
    &["<<", ">>"],
    &["+", "-"],
    &["*", "/", "%"],
];

type Names<'a> = &'a dyn Fn(&str) -> Option<i32>;

/// The value of the expression that `tokens` begin with, and what follows it. `None` unless it is
/// made of whole numbers, and of names that `names` knows. Its depth must have been checked.
pub(super) fn evaluate<'a>(tokens: &'a [Token], names: Names<'_>) -> Option<(i32, &'a [Token])> {
    binary(tokens, names, 0)
}

/// It takes only operators that are at `loosest` in [`OPERATORS`], or later.
fn binary<'a>(tokens: &'a [Token], names: Names<'_>, loosest: usize) -> Option<(i32, &'a [Token])> {
    let (mut left, mut rest) = unary(tokens, names)?;
    while let [operator, after @ ..] = rest
        && let Some(rank) = OPERATORS.iter().position(|it| it.contains(&&*operator.text))
        && rank >= loosest
    {
        let (right, after) = binary(after, names, rank + 1)?;
        (left, rest) = (apply(&operator.text, left, right)?, after);
    }
    Some((left, rest))
}

fn unary<'a>(tokens: &'a [Token], names: Names<'_>) -> Option<(i32, &'a [Token])> {
    let (first, rest) = tokens.split_first()?;
    let then = |change: fn(i32) -> i32| unary(rest, names).map(|(it, rest)| (change(it), rest));
    match (first.kind, &*first.text) {
        (Kind::Number, text) => Some((number(text)?, rest)),
        (Kind::Word, "int" | "uint") => match rest {
            [_, float, close, rest @ ..] if close.is(")") && float.kind == Kind::Number => {
                let whole = || float.text.parse::<f64>().ok().map(|it| it as i32);
                Some((number(&float.text).or_else(whole)?, rest))
            }
            [open, ..] if open.is("(") => unary(rest, names),
            _ => None,
        },
        (Kind::Word, name) => Some((names(name)?, rest)),
        (_, "+") => unary(rest, names),
        (_, "-") => then(i32::wrapping_neg),
        (_, "~") => then(|it| !it),
        (_, "!") => then(|it| (it == 0).into()),
        (_, "(") => match binary(rest, names, 0)? {
            (value, [close, rest @ ..]) if close.is(")") => Some((value, rest)),
            _ => None,
        },
        _ => None,
    }
}

fn number(text: &str) -> Option<i32> {
    let text = text.trim_end_matches(['u', 'U']);
    let (digits, radix) = match text.as_bytes() {
        [b'0', b'x' | b'X', ..] => (&text[2..], 16),
        [b'0', ..] => (text, 8),
        _ => (text, 10),
    };
    u32::from_str_radix(digits, radix).ok().map(u32::cast_signed)
}

fn apply(operator: &str, left: i32, right: i32) -> Option<i32> {
    Some(match operator {
        "||" => (left != 0 || right != 0).into(),
        "&&" => (left != 0 && right != 0).into(),
        "|" => left | right,
        "^" => left ^ right,
        "&" => left & right,
        "==" => (left == right).into(),
        "!=" => (left != right).into(),
        "<" => (left < right).into(),
        ">" => (left > right).into(),
        "<=" => (left <= right).into(),
        ">=" => (left >= right).into(),
        "<<" => left.checked_shl(right.cast_unsigned())?,
        ">>" => left.checked_shr(right.cast_unsigned())?,
        "+" => left.wrapping_add(right),
        "-" => left.wrapping_sub(right),
        "*" => left.wrapping_mul(right),
        "/" => left.checked_div(right)?,
        _ => left.checked_rem(right)?,
    })
}
