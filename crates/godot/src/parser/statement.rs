//! The statements of a function.

use super::{Parser, declaration::PRECISIONS};
use crate::{
    lexer::Kind,
    source::Result,
    syntax::{Action, Expression, Statement},
};

impl Parser {
    pub(super) fn block(&mut self) -> Result<Vec<Statement>> {
        let start = self.peek(0).place;
        self.expect("{")?;
        let mut statements = Vec::new();
        while !self.accept("}") {
            if self.peek(0).kind == Kind::End {
                return start.refuse("this `{` has no `}`");
            }
            statements.push(self.statement()?);
        }
        Ok(statements)
    }

    fn statement(&mut self) -> Result<Statement> {
        let first = self.peek(0);
        let place = first.place;
        let parse = match &*first.text {
            "{" => |it: &mut Self| it.block().map(Action::Block),
            "if" => Self::if_else,
            "for" => Self::for_loop,
            "while" | "do" => Self::while_loop,
            "switch" => Self::switch,
            _ => Self::simple,
        };
        Ok(Statement { place, action: self.nested(parse)?.into() })
    }

    fn if_else(&mut self) -> Result<Action> {
        let condition = self.after_keyword("if")?;
        let then = self.statement()?;
        let otherwise = if self.accept("else") { Some(self.statement()?) } else { None };
        Ok(Action::If { condition, then, otherwise })
    }

    fn for_loop(&mut self) -> Result<Action> {
        let place = self.advance().place;
        self.expect("(")?;
        let start = Statement { place, action: self.declare_or_evaluate()?.into() };
        let condition = self.optional(";")?;
        let step = self.optional(")")?;
        Ok(Action::For { start, condition, step, body: self.statement()? })
    }

    fn while_loop(&mut self) -> Result<Action> {
        if self.accept("do") {
            let body = self.statement()?;
            let condition = self.after_keyword("while")?;
            self.accept(";");
            return Ok(Action::DoWhile { body, condition });
        }
        Ok(Action::While { condition: self.after_keyword("while")?, body: self.statement()? })
    }

    fn switch(&mut self) -> Result<Action> {
        Ok(Action::Switch { value: self.after_keyword("switch")?, body: self.block()? })
    }

    fn simple(&mut self) -> Result<Action> {
        if self.accept_any(&["case", "default"]).is_some() {
            return self.optional(":").map(Action::Case);
        }
        if self.accept("return") {
            return self.optional(";").map(Action::Return);
        }
        if let Some(word) = self.accept_any(&["break", "continue", "discard"]) {
            return self.expect(";").map(|()| Action::Jump(word.into()));
        }
        self.declare_or_evaluate()
    }

    fn declare_or_evaluate(&mut self) -> Result<Action> {
        let first = self.peek(0);
        let is_qualified = first.is("const") || PRECISIONS.contains(&&*first.text);
        let after_type = self.peek(self.past_type());
        if is_qualified || (self.is_name(0) && after_type.kind == Kind::Word) {
            let variables = self.variables()?;
            return self.expect(";").map(|()| Action::Declare(variables));
        }
        self.optional(";").map(Action::Evaluate)
    }

    /// What `keyword` has in parentheses.
    fn after_keyword(&mut self, keyword: &str) -> Result<Expression> {
        self.expect(keyword)?;
        self.expect("(")?;
        let inside = self.expression()?;
        self.expect(")").map(|()| inside)
    }
}
