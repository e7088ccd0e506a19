//! Functions and their calls, which the compiler compares each with each.
//!
//! Overloads count as one function here. `check_size` has the exact depth, from the SPIR-V.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use crate::{
    limits::{MAX_CALL_PAIRS, MAX_NESTING, MAX_OVERLOADS},
    text::{
        Place, Result,
        lexer::{Kind, Token},
    },
};

#[derive(Default)]
struct Function<'a> {
    place: Place,
    /// Prototypes and definitions.
    declarations: u32,
    definitions: u32,
    callees: BTreeSet<&'a str>,
}

type Functions<'a> = BTreeMap<&'a str, Function<'a>>;

pub(super) fn check(tokens: &[Token]) -> Result<()> {
    let functions = functions(tokens)?;
    let mut depths = HashMap::new();
    for (name, function) in &functions {
        if depth(name, 0, &functions, &mut depths).is_none() {
            let cause = format!("calls nest over {MAX_NESTING} deep from `{name}`");
            return function.place.refuse(cause);
        }
    }
    Ok(())
}

fn functions(tokens: &[Token]) -> Result<Functions<'_>> {
    let mut functions = Functions::new();
    let mut open_brackets = 0_u32;
    let mut pairs = 0;
    let mut present = "";
    for (before, token, next) in tokens.windows(3).map(|it| (&it[0], &it[1], &it[2])) {
        let text = &*token.text;
        let is_called = token.kind == Kind::Word && next.is("(");
        let declared = if open_brackets > 0 {
            if is_called && functions.contains_key(text) {
                let caller = functions.entry(present).or_default();
                pairs += u32::from(caller.callees.insert(text));
            }
            None
        } else if is_called && (before.kind == Kind::Word || before.is("]")) {
            present = text;
            let function = functions.entry(text).or_default();
            function.place = token.place;
            function.declarations += 1;
            Some(function.declarations.div_ceil(2))
        } else if text == "{" && before.is(")") {
            let function = functions.entry(present).or_default();
            function.definitions += 1;
            Some(function.definitions)
        } else {
            None
        };
        if declared.is_some_and(|overloads| overloads > MAX_OVERLOADS) {
            return token
                .place
                .refuse(format!("over {MAX_OVERLOADS} functions are called `{present}`"));
        }
        if pairs > MAX_CALL_PAIRS {
            let cause = format!("over {MAX_CALL_PAIRS} pairs of functions call one another");
            return token.place.refuse(cause);
        }
        match text {
            "(" | "{" => open_brackets += 1,
            ")" | "}" => open_brackets = open_brackets.saturating_sub(1),
            _ => {}
        }
    }
    Ok(functions)
}

/// How deep the calls from a function nest. `None` if that and its `callers` are past the limit.
fn depth<'a>(
    name: &'a str,
    callers: u32,
    functions: &Functions<'a>,
    known: &mut HashMap<&'a str, u32>,
) -> Option<u32> {
    let found = known.get(name).copied();
    (callers + found.unwrap_or(0) <= MAX_NESTING).then_some(())?;
    if found.is_some() {
        return found;
    }
    // One overload may call another, which looks like a circle.
    known.insert(name, 0);
    let mut deepest = 0;
    for callee in &functions[name].callees {
        deepest = deepest.max(1 + depth(callee, callers + 1, functions, known)?);
    }
    known.insert(name, deepest);
    Some(deepest)
}
