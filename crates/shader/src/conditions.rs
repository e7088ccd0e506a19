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
    pub fn not(self) -> Self {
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

/// The `#if`s round a line, the outermost first, each with whether its present branch is compiled.
#[derive(Default)]
pub(super) struct Branches(Vec<(Open, Truth)>);

impl Branches {
    pub fn is_kept(&self) -> Truth {
        self.0.last().map_or(Truth::Yes, |(_, is_kept)| *is_kept)
    }

    /// At an `#if`.
    pub fn open(&mut self, condition: Truth) {
        let open = Open { is_itself_kept: self.is_kept(), has_taken_a_branch: Truth::No };
        self.0.push((open, Truth::No));
        self.take_next(condition);
    }

    /// At an `#elif` or an `#else`.
    pub fn take_next(&mut self, condition: Truth) {
        if let Some((open, is_kept)) = self.0.last_mut() {
            *is_kept = condition.min(open.is_itself_kept).min(open.has_taken_a_branch.not());
            open.has_taken_a_branch = condition.max(open.has_taken_a_branch);
        }
    }

    /// At an `#endif`.
    pub fn close(&mut self) {
        self.0.pop();
    }

    #[cfg(feature = "compile")]
    pub fn depth(&self) -> usize {
        self.0.len()
    }

    /// Whether no later branch of the innermost can be compiled.
    #[cfg(feature = "compile")]
    pub fn is_decided(&self) -> bool {
        let is_decided =
            |it: &Open| it.is_itself_kept.min(it.has_taken_a_branch.not()) == Truth::No;
        self.0.last().is_none_or(|(open, _)| is_decided(open))
    }
}

/// For each directive, whether the lines after it are compiled.
pub(super) fn kept(directives: &[Directive]) -> Vec<Truth> {
    let mut branches = Branches::default();
    let mut defined: HashMap<&str, Truth> = HashMap::new();
    let mut all = Vec::new();
    for (index, directive) in directives.iter().enumerate() {
        let words = directive.words();
        let is_kept = branches.is_kept();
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
            ("if" | "ifdef" | "ifndef", _) => branches.open(condition),
            ("elif" | "else", _) => branches.take_next(condition),
            ("endif", _) => branches.close(),
            ("define", Some(name)) => _ = defined.insert(name, is_defined(name).max(is_kept)),
            ("undef", Some(name)) => _ = defined.insert(name, is_defined(name).min(is_kept.not())),
            _ => {}
        }
        all.push(branches.is_kept());
    }
    all
}
