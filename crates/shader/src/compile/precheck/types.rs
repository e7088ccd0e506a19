//! Arrays and structs that the compiler would take too long over.
//!
//! Each size here is a lower bound. `check_size` has the exact ones, from the SPIR-V.

use std::collections::HashMap;

use super::integer;
use crate::{
    limits::{MAX_NESTING, MAX_NUMBERS},
    text::{
        Result,
        lexer::{Kind, Token},
    },
};

#[derive(Clone, Copy)]
struct Size {
    numbers: u32,
    depth: u32,
}

const BUILT_IN: Size = Size { numbers: 1, depth: 0 };

#[derive(Default)]
struct Declared<'a> {
    integers: HashMap<&'a str, i32>,
    structs: HashMap<&'a str, Size>,
}

pub(super) fn check(tokens: &[Token]) -> Result<()> {
    let mut declared = Declared::default();
    for (at, token) in tokens.iter().enumerate() {
        let before = &tokens[at.saturating_sub(2)..at];
        match (&*token.text, &tokens[at + 1..]) {
            ("int" | "uint", [name, rest @ ..]) if name.kind == Kind::Word => {
                let is_constant = before.iter().any(|it| it.is("const"));
                match declared.initial_value(rest).filter(|_| is_constant) {
                    Some(value) => declared.integers.insert(&name.text, value),
                    None => declared.integers.remove(&*name.text),
                };
            }
            ("struct", [name, open, rest @ ..]) if open.is("{") => {
                let end = rest.iter().position(|it| it.is("}") || it.is("{")).unwrap_or(rest.len());
                let size = within_limits(name, declared.struct_size(&rest[..end]))?;
                declared.structs.insert(&name.text, size);
            }
            // Indices that are within an array multiply to less than its lengths do.
            ("[", _) if !before.last().is_some_and(|it| it.is("]")) => {
                let size = declared.repeated(declared.element(before), &tokens[at..]);
                within_limits(before.last().unwrap_or(token), size)?;
            }
            _ => {}
        }
    }
    Ok(())
}

fn within_limits(name: &Token, size: Size) -> Result<Size> {
    if size.numbers > MAX_NUMBERS {
        let cause = format!("an array or struct may hold at most {MAX_NUMBERS} numbers");
        return name.place.refuse(format!("`{}`: {cause}", name.text));
    }
    if size.depth > MAX_NESTING {
        return name
            .place
            .refuse(format!("structs nest over {MAX_NESTING} deep at `{}`", name.text));
    }
    Ok(size)
}

impl Declared<'_> {
    fn evaluate<'t>(&self, tokens: &'t [Token]) -> Option<(i32, &'t [Token])> {
        integer::evaluate(tokens, &|name| self.integers.get(name).copied())
    }

    /// From what follows a variable's name.
    fn initial_value(&self, tokens: &[Token]) -> Option<i32> {
        let (_, expression) = tokens.split_first().filter(|(first, _)| first.is("="))?;
        let (value, rest) = self.evaluate(expression)?;
        rest.first().is_some_and(|it| it.is(";") || it.is(",")).then_some(value)
    }

    /// The size of the type that a declaration names.
    fn element(&self, tokens: &[Token]) -> Size {
        tokens.iter().find_map(|it| self.structs.get(&*it.text).copied()).unwrap_or(BUILT_IN)
    }

    /// `element` times the lengths in the brackets that `tokens` begin with.
    fn repeated(&self, mut element: Size, mut tokens: &[Token]) -> Size {
        while let [open, inside @ ..] = tokens
            && open.is("[")
        {
            // The length of `[]` comes from a value, so values that hold one another can double.
            let is_implied = inside.first().is_some_and(|it| it.is("]"));
            let length = if is_implied { Some((2, inside)) } else { self.evaluate(inside) };
            let Some((length, [close, rest @ ..])) = length else { break };
            if !close.is("]") {
                break;
            }
            element.numbers = element.numbers.saturating_mul(length.max(1).cast_unsigned());
            tokens = rest;
        }
        element
    }

    fn struct_size(&self, fields: &[Token]) -> Size {
        let mut whole = Size { numbers: 0, depth: 1 };
        for declaration in fields.split(|it| it.is(";")).filter(|it| !it.is_empty()) {
            let element = self.element(&declaration[..declaration.len() - 1]);
            whole.depth = whole.depth.max(element.depth + 1);
            for field in declaration.split(|it| it.is(",")) {
                let brackets = field.iter().position(|it| it.is("[")).unwrap_or(field.len());
                let size = self.repeated(element, &field[brackets..]);
                whole.numbers = whole.numbers.saturating_add(size.numbers);
            }
        }
        whole
    }
}
