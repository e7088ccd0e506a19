//! Statements.

use std::slice;

use super::Writer;
use crate::{
    source::Result,
    syntax::{Action, Expression, Statement},
};

impl Writer<'_> {
    pub(super) fn block(&mut self, statements: &[Statement]) -> Result<()> {
        self.put("{ ");
        self.names.open_scope();
        for statement in statements {
            self.statement(statement)?;
        }
        self.names.close_scope();
        self.put("} ");
        Ok(())
    }

    /// In Godot, each case is a scope of its own.
    fn cases(&mut self, body: &[Statement]) -> Result<()> {
        for case in body.chunk_by(|_, next| !matches!(*next.action, Action::Case(_))) {
            self.statement(&case[0])?;
            self.block(&case[1..])?;
        }
        Ok(())
    }

    fn branch(&mut self, statement: &Statement) -> Result<()> {
        self.block(slice::from_ref(statement))
    }

    /// An expression, if there is one, between two texts.
    fn between(&mut self, before: &str, inside: Option<&Expression>, after: &str) -> Result<()> {
        self.put(before);
        inside.map_or(Ok(()), |inside| self.expression(inside))?;
        self.put(after);
        Ok(())
    }

    /// A function that returns an array may return a list.
    fn give_back(&mut self, value: Option<&Expression>) -> Result<()> {
        let (Some(value), Some(result)) = (value, self.result.clone()) else {
            return self.between("return ", value, "; ");
        };
        self.put("return ");
        self.value_for(&result, value)?;
        self.between("; ", None, "")
    }

    fn statement(&mut self, statement: &Statement) -> Result<()> {
        self.spend(1, statement.place)?;
        match &*statement.action {
            Action::Block(statements) => self.block(statements),
            Action::Declare(variables) => variables.iter().try_for_each(|it| self.declare(it)),
            Action::Evaluate(expression) => self.between("", expression.as_ref(), "; "),
            Action::If { condition, then, otherwise } => {
                self.between("if (", Some(condition), ") ")?;
                self.branch(then)?;
                otherwise.iter().try_for_each(|otherwise| {
                    self.put("else ");
                    self.branch(otherwise)
                })
            }
            Action::For { start, condition, step, body } => {
                // The start stands before the loop, as each of its variables is a statement.
                self.put("{ ");
                self.names.open_scope();
                self.statement(start)?;
                self.between("for (; ", condition.as_ref(), "; ")?;
                self.between("", step.as_ref(), ") ")?;
                self.branch(body)?;
                self.names.close_scope();
                self.between("} ", None, "")
            }
            Action::While { condition, body } => {
                self.between("while (", Some(condition), ") ")?;
                self.branch(body)
            }
            Action::DoWhile { body, condition } => {
                self.put("do ");
                self.branch(body)?;
                self.between("while (", Some(condition), "); ")
            }
            Action::Switch { value, body } => {
                self.between("switch (", Some(value), ") { ")?;
                self.cases(body)?;
                self.between("} ", None, "")
            }
            Action::Case(Some(value)) => self.between("case ", Some(value), ": "),
            Action::Case(None) => self.between("default", None, ": "),
            Action::Return(value) => self.give_back(value.as_ref()),
            Action::Jump(word) => self.between(word, None, "; "),
        }
    }
}
