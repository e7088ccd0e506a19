//! What `#define` defines, and its expansion.

use std::{collections::HashMap, rc::Rc};

use super::{
    Place, Result,
    lexer::{self, Kind, Token},
};
use crate::limits::{MAX_NESTING, MAX_TOKENS};

struct Macro {
    /// `None` where it is used without parentheses.
    parameters: Option<Vec<Rc<str>>>,
    body: Vec<Token>,
}

/// What is still to be read.
enum Pending {
    Token(Token),
    /// The innermost macro ends here, and may be expanded again.
    EndOfMacro,
}

/// The macros that are defined so far.
pub struct Macros {
    defined: HashMap<Rc<str>, Rc<Macro>>,
    /// Those that are being expanded, the outermost first.
    active: Vec<Rc<str>>,
    tokens_handled: usize,
}

impl Macros {
    /// Each of `predefined` is a name and a number.
    pub fn new(predefined: &[(&str, &str)]) -> Self {
        let define = |&(name, value): &(&str, &str)| {
            let body = vec![Token::new(Kind::Number, value, Place::default())];
            (name.into(), Rc::new(Macro { parameters: None, body }))
        };
        Self {
            defined: predefined.iter().map(define).collect(),
            active: Vec::new(),
            tokens_handled: 0,
        }
    }

    /// Whether one has that name.
    pub fn has(&self, name: &str) -> bool {
        self.defined.contains_key(name)
    }

    /// As `#undef` does.
    pub fn remove(&mut self, name: &str) {
        self.defined.remove(name);
    }

    /// `rest` is what follows the name on its line.
    pub fn define(&mut self, name: &Token, mut rest: &[Token]) -> Result<()> {
        let mut parameters = None;
        if rest.first().is_some_and(|it| it.is("(") && !it.follows_space) {
            let fault =
                || name.place.fault(format!("expected names and `)` after `{}(`", name.text));
            let end = rest.iter().position(|it| it.is(")")).ok_or_else(fault)?;
            let parameter = |tokens: &[Token]| match tokens {
                [word] if word.kind == Kind::Word => Ok(word.text.clone()),
                _ => Err(fault()),
            };
            let names = rest[1..end].split(|it| it.is(",")).filter(|_| end > 1);
            parameters = Some(names.map(parameter).collect::<Result<_>>()?);
            rest = &rest[end + 1..];
        }
        self.defined.insert(name.text.clone(), Rc::new(Macro { parameters, body: rest.to_vec() }));
        Ok(())
    }

    /// All calls share one limit on the tokens that they handle.
    pub fn expand(&mut self, tokens: Vec<Token>) -> Result<Vec<Token>> {
        self.expand_at(tokens, 0)
    }

    fn expand_at(&mut self, tokens: Vec<Token>, depth: usize) -> Result<Vec<Token>> {
        let mut pending: Vec<_> = tokens.into_iter().rev().map(Pending::Token).collect();
        let mut output = Vec::new();
        while let Some(token) = self.next(&mut pending) {
            self.count(1, &token)?;
            let found =
                self.defined.get(&token.text).filter(|_| !self.active.contains(&token.text));
            let is_called = |it: &Rc<Macro>| it.parameters.is_none() || opens_call(&pending);
            let Some(found) = found.cloned().filter(is_called) else {
                output.push(token);
                continue;
            };
            if depth + self.active.len() >= MAX_NESTING as usize {
                let cause = format!("macros nest over {MAX_NESTING} deep at `{}`", token.text);
                return token.place.refuse(cause);
            }
            let arguments = match &found.parameters {
                Some(parameters) => self.arguments(&token, parameters.len(), &mut pending)?,
                None => Vec::new(),
            };
            let body = self.substitute(&found, &token, &arguments, depth)?;
            self.active.push(token.text);
            pending.push(Pending::EndOfMacro);
            pending.extend(body.into_iter().rev().map(Pending::Token));
        }
        Ok(output)
    }

    fn next(&mut self, pending: &mut Vec<Pending>) -> Option<Token> {
        loop {
            match pending.pop()? {
                Pending::Token(token) => return Some(token),
                Pending::EndOfMacro => self.active.pop(),
            };
        }
    }

    fn count(&mut self, tokens: usize, at: &Token) -> Result<()> {
        self.tokens_handled += tokens;
        if self.tokens_handled <= MAX_TOKENS as usize {
            return Ok(());
        }
        let name = self.active.first().unwrap_or(&at.text);
        at.place.refuse(format!("the shader expands to over {MAX_TOKENS} tokens at `{name}`"))
    }

    fn arguments(
        &mut self,
        name: &Token,
        expected: usize,
        pending: &mut Vec<Pending>,
    ) -> Result<Vec<Vec<Token>>> {
        self.next(pending);
        let mut arguments = Vec::new();
        let mut argument = Vec::new();
        let mut open = 0;
        loop {
            let Some(token) = self.next(pending) else {
                return name.place.refuse(format!("`{}(` has no `)`", name.text));
            };
            self.count(1, name)?;
            match &*token.text {
                ")" if open == 0 => break,
                "," if open == 0 => {
                    arguments.push(std::mem::take(&mut argument));
                    continue;
                }
                "(" => open += 1,
                ")" => open -= 1,
                _ => {}
            }
            argument.push(token);
        }
        if expected > 0 || !argument.is_empty() {
            arguments.push(argument);
        }
        if arguments.len() != expected {
            let text = &name.text;
            let given = arguments.len();
            return name.place.refuse(format!("`{text}` takes {expected} arguments, not {given}"));
        }
        Ok(arguments)
    }

    /// The body with the arguments in it, at the place where it is used.
    fn substitute(
        &mut self,
        found: &Macro,
        name: &Token,
        arguments: &[Vec<Token>],
        depth: usize,
    ) -> Result<Vec<Token>> {
        let mut output: Vec<Token> = Vec::new();
        let is_paste = |index: usize| found.body.get(index).is_some_and(|it| it.is("##"));
        for (index, token) in found.body.iter().enumerate() {
            self.count(1 + arguments.len() / 8, name)?;
            if is_paste(index) {
                continue;
            }
            let joins_last = index > 0 && is_paste(index - 1);
            let parameter = found.parameters.iter().flatten().position(|it| *it == token.text);
            let mut tokens = match parameter.map(|it| arguments[it].clone()) {
                Some(argument) if joins_last || is_paste(index + 1) => argument,
                Some(argument) => self.expand_at(argument, depth + 1)?,
                None => vec![Token { place: name.place, ..token.clone() }],
            };
            self.count(tokens.len(), name)?;
            if joins_last && !tokens.is_empty() {
                let left = output.pop().map(|it| it.text).unwrap_or_default();
                let joined = format!("{left}{}", tokens.remove(0).text);
                output.extend(lexer::tokens(&joined, name.place)?);
            }
            output.append(&mut tokens);
        }
        Ok(output)
    }
}

fn opens_call(pending: &[Pending]) -> bool {
    let next = pending.iter().rev().find(|it| matches!(it, Pending::Token(_)));
    matches!(next, Some(Pending::Token(token)) if token.is("("))
}
