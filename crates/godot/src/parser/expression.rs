//! Expressions, by precedence.

use super::Parser;
use crate::{
    lexer::Kind,
    limits::MAX_CHAIN,
    source::{Place, Result},
    syntax::{Expression, Form, Name, Scalar},
};

/// From the loosest to the tightest.
const BINARY: [&[&str]; 11] = [
    &["||"],
    &["^^"],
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
const ASSIGNMENTS: [&str; 11] = ["=", "+=", "-=", "*=", "/=", "%=", "<<=", ">>=", "&=", "|=", "^="];

impl Parser {
    /// Expressions with commas between them, or none, up to and including `close`.
    pub(super) fn optional(&mut self, close: &str) -> Result<Option<Expression>> {
        if self.accept(close) {
            return Ok(None);
        }
        let mut all = self.expression()?;
        while self.accept(",") {
            all = node(all.place, Form::Binary(all, ",".into(), self.expression()?))?;
        }
        self.expect(close).map(|()| Some(all))
    }

    pub(super) fn initial_value(&mut self) -> Result<Option<Expression>> {
        if self.accept("=") { self.expression().map(Some) } else { Ok(None) }
    }

    pub(super) fn expression(&mut self) -> Result<Expression> {
        self.nested(|parser| {
            let left = parser.binary()?;
            parser.assignment_or_choice(left)
        })
    }

    fn assignment_or_choice(&mut self, left: Expression) -> Result<Expression> {
        let place = self.peek(0).place;
        if let Some(operator) = self.accept_any(&ASSIGNMENTS) {
            return node(place, Form::Assign(left, operator.into(), self.expression()?));
        }
        if !self.accept("?") {
            return Ok(left);
        }
        let then = self.expression()?;
        self.expect(":")?;
        node(place, Form::Choose { condition: left, then, otherwise: self.expression()? })
    }

    fn binary(&mut self) -> Result<Expression> {
        /// An operator that waits for all of its right side.
        struct Open {
            left: Expression,
            operator: Name,
            level: usize,
        }
        let mut open: Vec<Open> = Vec::new();
        loop {
            let mut right = self.prefixed()?;
            let level = BINARY.iter().position(|it| it.contains(&&*self.peek(0).text));
            while open.last().is_some_and(|it| Some(it.level) >= level) {
                let Some(Open { left, operator, .. }) = open.pop() else { break };
                right = node(operator.place, Form::Binary(left, operator.text, right))?;
            }
            let Some(level) = level else { return Ok(right) };
            open.push(Open { left: right, operator: self.advance(), level });
        }
    }

    fn prefixed(&mut self) -> Result<Expression> {
        let place = self.peek(0).place;
        if let Some(operator) = self.accept_any(&["-", "+", "!", "~", "++", "--"]) {
            return node(place, Form::Prefix(operator.into(), self.nested(Self::prefixed)?));
        }
        let form = self.primary()?;
        self.suffixed(node(place, form)?)
    }

    fn suffixed(&mut self, mut inner: Expression) -> Result<Expression> {
        loop {
            let place = self.peek(0).place;
            let form = match self.accept_any(&["[", ".", "++", "--"]) {
                None => return Ok(inner),
                Some("[") => {
                    let index = self.expression()?;
                    self.expect("]")?;
                    Form::Index(inner, index)
                }
                Some(".") => self.field(inner)?,
                Some(operator) => Form::Postfix(inner, operator.into()),
            };
            inner = node(place, form)?;
        }
    }

    fn field(&mut self, of: Expression) -> Result<Form> {
        let field = self.name("a field")?;
        if &*field.text == "length" && self.accept("(") {
            return self.expect(")").map(|()| Form::Count(of));
        }
        Ok(Form::Field(of, field))
    }

    fn primary(&mut self) -> Result<Form> {
        if self.accept("(") {
            let inside = self.expression()?;
            return self.expect(")").map(|()| Form::Group(inside));
        }
        if self.accept("{") {
            return self.list("}", Self::expression).map(Form::List);
        }
        if self.is_name(0) && self.peek(self.past_type()).is("(") {
            let callee = self.of_type()?;
            self.expect("(")?;
            return Ok(Form::Call(callee, self.list(")", Self::expression)?));
        }
        self.atom()
    }

    fn atom(&mut self) -> Result<Form> {
        if let Some(truth) = self.accept_any(&["true", "false"]) {
            return Ok(Form::Literal(Scalar::Bool, f64::from(truth == "true")));
        }
        match self.peek(0).kind {
            Kind::Number => {
                let Name { text, place } = self.advance();
                let fault = || place.fault(format!("`{text}` is not a number that fits 32 bits"));
                number(&text.to_ascii_lowercase()).ok_or_else(fault)
            }
            Kind::Quoted => {
                self.advance();
                Ok(Form::Quoted)
            }
            _ => self.name("a value").map(Form::Name),
        }
    }
}

fn number(text: &str) -> Option<Form> {
    let (digits, scalar) =
        text.strip_suffix('u').map_or((text, Scalar::Int), |it| (it, Scalar::Uint));
    let whole = match digits.strip_prefix("0x") {
        Some(hex) => u32::from_str_radix(hex, 16),
        None if text.contains(['.', 'e', 'f']) => {
            let value: f64 = text.strip_suffix('f').unwrap_or(text).parse().ok()?;
            return Some(Form::Literal(Scalar::Float, value.min(f32::MAX.into())));
        }
        None => digits.parse(),
    };
    Some(Form::Literal(scalar, whole.ok()?.into()))
}

/// A long chain of operators is as deep as it is long, so its height is limited too.
fn node(place: Place, form: Form) -> Result<Expression> {
    let height = 1 + match &form {
        Form::Literal(..) | Form::Quoted | Form::Name(_) => 0,
        Form::Group(it) | Form::Prefix(_, it) | Form::Postfix(it, _) => it.height,
        Form::Field(it, _) | Form::Count(it) => it.height,
        Form::Binary(a, _, b) | Form::Assign(a, _, b) | Form::Index(a, b) => a.height.max(b.height),
        Form::Choose { condition, then, otherwise } => {
            condition.height.max(then.height).max(otherwise.height)
        }
        Form::Call(callee, all) => {
            all.iter().map(|it| it.height).fold(callee.length.height(), u32::max)
        }
        Form::List(all) => all.iter().map(|it| it.height).fold(0, u32::max),
    };
    if height > MAX_CHAIN {
        return place.refuse(format!("an expression chains over {MAX_CHAIN} operations"));
    }
    Ok(Expression { place, height, form: form.into() })
}
