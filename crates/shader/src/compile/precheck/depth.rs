//! How deep the compiler's tree of the code can get, told with no parser.

use crate::{
    limits::{MAX_GLSL_CHAIN, MAX_NESTING},
    text::{
        Result,
        lexer::{Kind, Token},
    },
};

const STATEMENTS: [&str; 5] = ["if", "for", "while", "do", "switch"];

/// What is within one pair of brackets.
#[derive(Default)]
struct Group {
    /// Whether its commas part arguments or elements. Any other is an operator.
    is_list: bool,
    /// The statements that hold the present one, as each `if` holds its `else`.
    statements: u32,
    /// Those of them that are a `do`, whose `while` is still to come.
    open_dos: u32,
    /// In the present expression. At worst, each takes the result of the one before.
    operators: u32,
    /// The height of the highest group in the present expression.
    inner: u32,
    /// The most that the three have added up to.
    height: u32,
}

pub(super) fn check(tokens: &[Token]) -> Result<()> {
    let mut outer: Vec<Group> = Vec::new();
    let mut group = Group::default();
    for (at, token) in tokens.iter().enumerate() {
        let before = at.checked_sub(1).map(|at| &tokens[at]);
        let next = tokens.get(at + 1);
        match (token.kind, &*token.text) {
            (Kind::Symbol, "(" | "[" | "{") => {
                if outer.len() >= MAX_NESTING as usize {
                    return token.place.refuse(format!("the code nests over {MAX_NESTING} deep"));
                }
                group.operators += u32::from(token.is("["));
                let is_list = before.is_some_and(|before| opens_list(before, token, &group));
                outer.push(std::mem::replace(&mut group, Group { is_list, ..Group::default() }));
            }
            (Kind::Symbol, ")" | "]" | "}") => {
                let closed = std::mem::replace(&mut group, outer.pop().unwrap_or_default());
                group.inner = group.inner.max(closed.height + 1);
                if token.is("}") && !closed.is_list {
                    group.end_statement(next);
                }
            }
            (Kind::Symbol, ";") => group.end_statement(next),
            (Kind::Symbol, ",") if group.is_list => group.end_expression(),
            (Kind::Symbol, ":") => {}
            (Kind::Symbol, _) => group.operators += 1,
            (Kind::Word, "while") if group.open_dos > 0 => group.open_dos -= 1,
            (Kind::Word, word) if STATEMENTS.contains(&word) => {
                group.statements += 1;
                group.open_dos += u32::from(word == "do");
            }
            _ => continue,
        }
        group.measure();
        if group.height > MAX_GLSL_CHAIN {
            let cause = format!("the code chains over {MAX_GLSL_CHAIN} operators and statements");
            return token.place.refuse(cause);
        }
    }
    Ok(())
}

fn opens_list(before: &Token, bracket: &Token, around: &Group) -> bool {
    let is_keyword =
        |word| STATEMENTS.contains(&word) || ["else", "return", "case"].contains(&word);
    match &*bracket.text {
        "(" => before.is("]") || (before.kind == Kind::Word && !is_keyword(&before.text)),
        "{" => before.is("=") || around.is_list,
        _ => false,
    }
}

impl Group {
    fn measure(&mut self) {
        self.height = self.height.max(self.statements + self.operators + self.inner);
    }

    fn end_expression(&mut self) {
        self.measure();
        (self.operators, self.inner) = (0, 0);
    }

    fn end_statement(&mut self, next: Option<&Token>) {
        self.end_expression();
        if self.open_dos == 0 && !next.is_some_and(|it| it.is("else")) {
            self.statements = 0;
        }
    }
}
