//! From tokens to syntax.

mod declaration;
mod expression;
mod statement;

use super::{
    lexer::{Kind, Token, refuse_strays},
    source::{Place, Result},
    syntax::{Expression, Name, Shader},
};
use crate::limits::MAX_NESTING;

const KEYWORDS: [&str; 25] = [
    "if",
    "else",
    "for",
    "while",
    "do",
    "switch",
    "case",
    "default",
    "break",
    "continue",
    "return",
    "discard",
    "const",
    "uniform",
    "varying",
    "struct",
    "in",
    "out",
    "inout",
    "lowp",
    "mediump",
    "highp",
    "true",
    "false",
    "render_mode",
];

struct Parser {
    /// The last is of the kind `End`.
    tokens: Vec<Token>,
    next: usize,
    depth: u32,
}

pub(super) fn shader(tokens: Vec<Token>) -> Result<Shader> {
    Parser::new(tokens, Place { file: 0, line: 1 })?.shader()
}

/// What follows an `#if`.
pub(super) fn condition(tokens: Vec<Token>, place: Place) -> Result<Expression> {
    let mut parser = Parser::new(tokens, place)?;
    let condition = parser.expression()?;
    if parser.peek(0).kind == Kind::End { Ok(condition) } else { parser.expected("an operator") }
}

impl Parser {
    fn new(mut tokens: Vec<Token>, start: Place) -> Result<Self> {
        refuse_strays(&tokens)?;
        tokens.push(Token::new(Kind::End, "", tokens.last().map_or(start, |it| it.place)));
        Ok(Self { tokens, next: 0, depth: 0 })
    }

    fn peek(&self, ahead: usize) -> &Token {
        &self.tokens[(self.next + ahead).min(self.tokens.len() - 1)]
    }

    fn advance(&mut self) -> Name {
        let Token { text, place, .. } = self.peek(0);
        let name = Name { text: text.clone(), place: *place };
        self.next += 1;
        name
    }

    fn accept(&mut self, text: &str) -> bool {
        let is_next = self.peek(0).is(text);
        self.next += usize::from(is_next);
        is_next
    }

    fn accept_any(&mut self, texts: &[&'static str]) -> Option<&'static str> {
        texts.iter().copied().find(|text| self.accept(text))
    }

    fn expect(&mut self, text: &str) -> Result<()> {
        if self.accept(text) {
            return Ok(());
        }
        let mut fault = self.expected(&format!("`{text}`"));
        // What is missing belongs at the end of the line before.
        if let (Err(fault), Some(last)) = (&mut fault, self.tokens.get(self.next.wrapping_sub(1))) {
            fault.place = last.place;
        }
        fault
    }

    fn expected<T>(&self, what: &str) -> Result<T> {
        let found = self.peek(0);
        found.place.refuse(match found.kind {
            Kind::End => format!("expected {what}, but the text ends"),
            _ => format!("expected {what}, not `{}`", found.text),
        })
    }

    fn is_name(&self, ahead: usize) -> bool {
        let token = self.peek(ahead);
        token.kind == Kind::Word && !KEYWORDS.contains(&&*token.text)
    }

    fn name(&mut self, what: &str) -> Result<Name> {
        if self.is_name(0) { Ok(self.advance()) } else { self.expected(what) }
    }

    /// Items with commas between them, up to and including `close`.
    fn list<T>(&mut self, close: &str, item: fn(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = Vec::new();
        while !self.accept(close) {
            items.push(item(self)?);
            if !self.accept(",") {
                self.expect(close)?;
                break;
            }
        }
        Ok(items)
    }

    /// Every recursion goes through here, so that none overflows the stack.
    fn nested<T>(&mut self, parse: fn(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth >= MAX_NESTING {
            return self.peek(0).place.refuse(format!("the code nests over {MAX_NESTING} deep"));
        }
        self.depth += 1;
        let parsed = parse(self);
        self.depth -= 1;
        parsed
    }
}
