//! Which lines an `#if` keeps, as far as one text can tell with no compiler.

use std::collections::HashMap;

use super::directives::Directive;

/// In this order, `min` is "and" and `max` is "or".
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Truth {
    No,
    /// It takes arithmetic, or a macro that a header or the compiler's options may define.
    Unknown,
    Yes,
}

impl Truth {
    fn not(self) -> Self {
        match self {
            Self::No => Self::Yes,
            Self::Unknown => Self::Unknown,
            Self::Yes => Self::No,
        }
    }
}

/// An `#if` whose `#endif` is yet to come.
struct Open {
    is_itself_kept: Truth,
    has_taken_a_branch: Truth,
}

/// For each directive, whether the lines after it are compiled.
pub(super) fn kept(directives: &[Directive]) -> Vec<Truth> {
    let mut open: Vec<Open> = Vec::new();
    let mut defined: HashMap<&str, Truth> = HashMap::new();
    let mut is_kept = Truth::Yes;
    let mut all = Vec::new();
    for (index, directive) in directives.iter().enumerate() {
        let words = directive.words();
        let is_defined = |name: &str| defined.get(name).copied().unwrap_or(Truth::Unknown);
        let is_guard = |name: &str| {
            index == 0 && directives.get(1).is_some_and(|next| next.words() == ["define", name])
        };
        let condition = match words[..] {
            ["if" | "elif", "0"] => Truth::No,
            ["if" | "elif", "1"] | ["else", ..] => Truth::Yes,
            ["ifdef", name] => is_defined(name),
            ["ifndef", name] if is_guard(name) => Truth::Yes,
            ["ifndef", name] => is_defined(name).not(),
            _ => Truth::Unknown,
        };
        // As in `#if(A)`, the keyword may touch what follows.
        let keyword = words.first().and_then(|it| it.split(|c: char| !c.is_alphabetic()).next());
        match (keyword.unwrap_or_default(), words.get(1)) {
            ("if" | "ifdef" | "ifndef", _) => {
                open.push(Open { is_itself_kept: is_kept, has_taken_a_branch: condition });
                is_kept = is_kept.min(condition);
            }
            ("elif" | "else", _) => {
                if let Some(Open { is_itself_kept, has_taken_a_branch }) = open.last_mut() {
                    is_kept = condition.min(*is_itself_kept).min(has_taken_a_branch.not());
                    *has_taken_a_branch = condition.max(*has_taken_a_branch);
                }
            }
            ("endif", _) => is_kept = open.pop().map_or(Truth::Yes, |it| it.is_itself_kept),
            ("define", Some(name)) => _ = defined.insert(name, is_defined(name).max(is_kept)),
            ("undef", Some(name)) => _ = defined.insert(name, is_defined(name).min(is_kept.not())),
            _ => {}
        }
        all.push(is_kept);
    }
    all
}
