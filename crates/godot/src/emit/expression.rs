//! Expressions, and the names in them.

use ashfx_shader::Stage;

use super::Writer;
use crate::{
    Version, builtins,
    names::{Meaning, Shape, mangled, mangled_field},
    samplers::Sampler,
    source::{Place, Result},
    syntax::{Expression, Form, Name, Scalar},
};

impl Writer<'_> {
    pub(super) fn expression(&mut self, expression: &Expression) -> Result<()> {
        let place = expression.place;
        self.spend(1, place)?;
        match &*expression.form {
            Form::Literal(scalar, number) => self.literal(*scalar, *number),
            Form::Name(name) => self.variable(name),
            Form::Group(inner) => self.arguments("", [inner], place),
            Form::Prefix(operator, inner) => self.operation(None, operator, Some(inner), place),
            Form::Postfix(inner, operator) => self.operation(Some(inner), operator, None, place),
            Form::Binary(left, operator, right) => {
                self.operation(Some(left), operator, Some(right), place)
            }
            Form::Assign(target, operator, value) => self.assign(target, operator, value, place),
            Form::Choose { condition, then, otherwise } => self
                .operation(Some(condition), "?", Some(then), place)
                .and_then(|()| self.operation(None, ":", Some(otherwise), place)),
            Form::Call(callee, arguments) => self.call(callee, arguments),
            Form::Index(whole, index) => self
                .operation(Some(whole), "[", Some(index), place)
                .and_then(|()| self.operation(None, "]", None, place)),
            Form::Field(whole, field) => self.field(whole, field),
            Form::Count(array) => self.operation(Some(array), ".length()", None, place),
            Form::List(_) => place.refuse("only an array can be given a list in `{}`"),
            Form::Quoted => place.refuse("text in quotes is not a value"),
        }
    }

    /// The value that a variable of this shape is given.
    pub(super) fn value_for(&mut self, shape: &Shape, value: &Expression) -> Result<()> {
        match &*value.form {
            Form::List(elements) if shape.length.is_some() => {
                self.arguments(&shape.glsl(), elements, value.place)
            }
            _ => self.expression(value),
        }
    }

    /// `callee(a, b)`.
    pub(super) fn arguments<'e>(
        &mut self,
        callee: &str,
        arguments: impl IntoIterator<Item = &'e Expression>,
        place: Place,
    ) -> Result<()> {
        self.put(callee);
        self.put("(");
        for (index, argument) in arguments.into_iter().enumerate() {
            self.put(if index > 0 { ", " } else { "" });
            self.expression(argument)?;
        }
        // The GLSL compiler blames the line of the closing parenthesis.
        self.body.go_to(place, self.sources);
        self.put(")");
        Ok(())
    }

    fn operation(
        &mut self,
        left: Option<&Expression>,
        operator: &str,
        right: Option<&Expression>,
        place: Place,
    ) -> Result<()> {
        if let ("++" | "--", Some(target)) = (operator, left.or(right)) {
            self.check_writable(target)?;
        }
        if let Some(left) = left {
            self.expression(left)?;
        }
        self.body.go_to(place, self.sources);
        self.body.text.extend([" ", operator, " "]);
        right.map_or(Ok(()), |right| self.expression(right))
    }

    fn field(&mut self, whole: &Expression, field: &Name) -> Result<()> {
        self.operation(Some(whole), ".", None, field.place)?;
        self.put(&mangled_field(&field.text));
        Ok(())
    }

    fn assign(
        &mut self,
        target: &Expression,
        operator: &str,
        value: &Expression,
        place: Place,
    ) -> Result<()> {
        self.check_writable(target)?;
        self.operation(Some(target), operator, None, place)?;
        let shape = match &*target.form {
            Form::Field(_, field) => self.array_fields.get(&field.text),
            Form::Name(name) => match self.names.find(&name.text) {
                Some(Meaning::Variable(shape)) => Some(shape),
                _ => None,
            },
            _ => None,
        };
        match shape.cloned() {
            Some(shape) => self.value_for(&shape, value),
            None => self.expression(value),
        }
    }

    fn check_writable(&self, mut target: &Expression) -> Result<()> {
        while let Form::Field(whole, _) | Form::Index(whole, _) | Form::Group(whole) = &*target.form
        {
            target = whole;
        }
        let Form::Name(name) = &*target.form else { return Ok(()) };
        let is_writable = match self.names.find(&name.text) {
            Some(meaning) => matches!(meaning, Meaning::Variable(_)),
            None => builtins::find(&name.text, self.shader.kind, self.version, self.stage)
                .is_none_or(|it| it.is_writable),
        };
        if is_writable { Ok(()) } else { name.place.refuse(format!("`{name}` cannot be changed")) }
    }

    fn literal(&mut self, scalar: Scalar, number: f64) -> Result<()> {
        self.put(&match scalar {
            Scalar::Bool => (number != 0.0).to_string(),
            Scalar::Int => number.to_string(),
            Scalar::Uint => format!("{number}u"),
            // Godot 3 hands its driver six digits, and hashes such as `sin(x) * 43758.5453` show it.
            Scalar::Float if self.version == Version::Three => {
                format!("{:.5e}", number as f32)
            }
            Scalar::Float => format!("{:?}", number as f32),
        });
        Ok(())
    }

    /// The sampler that an argument names.
    pub(super) fn sampler(&self, mut argument: &Expression) -> Option<Sampler> {
        while let Form::Group(inner) = &*argument.form {
            argument = inner;
        }
        let Form::Name(name) = &*argument.form else { return None };
        match self.names.find(&name.text) {
            Some(Meaning::Sampler(sampler)) => Some(sampler.clone()),
            Some(_) => None,
            None => Sampler::built_in(&name.text, self.shader.kind, self.version),
        }
    }

    fn variable(&mut self, name: &Name) -> Result<()> {
        let Some(meaning) = self.names.find(&name.text) else { return self.built_in(name) };
        match meaning {
            Meaning::Sampler(_) => return name.place.refuse(only_an_argument(name)),
            Meaning::Struct { .. } => {
                return name.place.refuse(format!("`{name}` is a type, not a value"));
            }
            Meaning::Constant(..) => {}
            Meaning::Variable(_) | Meaning::ReadOnly(_) => self.is_folded = false,
        }
        let mut glsl = mangled(&name.text);
        if self.names.is_global(&name.text) {
            self.used.insert(name.text.clone());
            if self.linear_colors.contains(&name.text) {
                glsl = format!("ashfx_linear_({glsl})");
            }
        }
        self.put(&glsl);
        Ok(())
    }

    fn built_in(&mut self, name: &Name) -> Result<()> {
        if let (Some(number), Version::Four) = (builtins::constant(&name.text), self.version) {
            return self.literal(Scalar::Float, number);
        }
        let is_in_reach =
            self.is_in_entry_point() || (&*name.text == "TIME" && self.function.is_some());
        if !is_in_reach
            || builtins::find(&name.text, self.shader.kind, self.version, self.stage).is_none()
        {
            return name.place.refuse(self.why_unknown(name));
        }
        self.is_folded = false;
        self.used.insert(name.text.clone());
        self.put(&name.text);
        Ok(())
    }

    pub(super) fn why_unknown(&self, name: &Name) -> String {
        let text = &*name.text;
        let is_in =
            |version, stage| builtins::find(text, self.shader.kind, version, stage).is_some();
        let other = if self.version == Version::Three { Version::Four } else { Version::Three };
        if Sampler::built_in(text, self.shader.kind, self.version).is_some() {
            return only_an_argument(name);
        }
        match [Stage::Vertex, Stage::Fragment].map(|stage| is_in(self.version, stage)) {
            [true, true] => format!("`{name}` is only in `vertex()` and `fragment()`"),
            [true, false] => format!("`{name}` is only in `vertex()`"),
            [false, true] => format!("`{name}` is only in `fragment()`"),
            _ if is_in(other, self.stage)
                || builtins::constant(text).is_some()
                || Sampler::built_in(text, self.shader.kind, other).is_some() =>
            {
                builtins::of_other_version(text, self.version)
            }
            _ => format!("unknown name `{name}`"),
        }
    }
}

fn only_an_argument(sampler: &Name) -> String {
    format!("the sampler `{sampler}` can only be passed to a function that takes one")
}
