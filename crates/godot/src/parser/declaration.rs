//! What stands at the top of a shader, and variables anywhere.

use super::Parser;
use crate::{
    lexer::Kind,
    source::Result,
    syntax::{
        self, Function, Global, Length, Name, Parameter, Shader, Type, Uniform, UniformHint,
        Variable,
    },
};

pub(super) const PRECISIONS: [&str; 3] = ["lowp", "mediump", "highp"];

impl Parser {
    pub(super) fn shader(&mut self) -> Result<Shader> {
        if !self.peek(0).is("shader_type") {
            return self.expected("`shader_type canvas_item;` first");
        }
        let mentions = |word| self.tokens.iter().any(|it| it.is(word));
        let mut shader = Shader {
            mentions_color: mentions("COLOR"),
            mentions_modulate: mentions("MODULATE"),
            ..Shader::default()
        };
        while self.peek(0).kind != Kind::End {
            self.global(&mut shader)?;
        }
        Ok(shader)
    }

    fn global(&mut self, shader: &mut Shader) -> Result<()> {
        let about = self.peek(0).comment.as_deref().unwrap_or_default().to_owned();
        if self.peek(1).is("uniform") {
            self.accept_any(&["instance", "global"]);
        }
        if self.accept("shader_type") {
            let name = self.name("`canvas_item` or `spatial`")?;
            let mut kinds = [syntax::Kind::CanvasItem, syntax::Kind::Spatial].into_iter();
            let cause = format!("only `canvas_item` and `spatial` shaders can run, not `{name}`");
            let kind = kinds.find(|it| it.name() == &*name.text);
            shader.kind = kind.ok_or_else(|| name.place.fault(cause))?;
            shader.kind_place = Some(name.place);
        } else if self.accept("render_mode") {
            shader.render_modes.extend(self.list(";", |it| it.name("a render mode"))?);
            return Ok(());
        } else if self.accept("group_uniforms") {
            while self.is_name(0) || self.peek(0).is(".") {
                self.advance();
            }
        } else if self.accept("uniform") {
            shader.globals.push(Global::Uniform(self.uniform(about)?));
        } else if self.accept("varying") {
            let is_flat = self.accept_any(&["flat", "smooth"]) == Some("flat");
            shader.globals.push(Global::Varying { variable: self.variable()?, is_flat });
        } else if self.accept("struct") {
            shader.globals.push(self.structure()?);
        } else if self.peek(0).is("const") {
            shader.globals.extend(self.variables()?.into_iter().map(Global::Constant));
        } else if !self.peek(0).is(";") {
            shader.functions.push(self.function()?);
            return Ok(());
        }
        self.expect(";")
    }

    fn uniform(&mut self, about: String) -> Result<Uniform> {
        let mut variable = self.variable()?;
        let mut hints = Vec::new();
        while self.accept(if hints.is_empty() { ":" } else { "," }) {
            let name = self.name("a hint")?;
            let arguments =
                if self.accept("(") { self.list(")", Self::expression)? } else { Vec::new() };
            hints.push(UniformHint { name, arguments });
        }
        variable.value = self.initial_value()?;
        Ok(Uniform { variable, hints, about })
    }

    fn structure(&mut self) -> Result<Global> {
        let name = self.name("the struct's name")?;
        self.expect("{")?;
        let mut fields = Vec::new();
        while !self.accept("}") {
            fields.extend(self.variables()?);
            self.expect(";")?;
        }
        Ok(Global::Struct { name, fields })
    }

    fn function(&mut self) -> Result<Function> {
        let result = self.of_type()?;
        let name = self.name("a name")?;
        if !self.accept("(") {
            let cause =
                format!("`{name}` must be a function, a `const`, a `uniform` or a `varying`");
            return name.place.refuse(cause);
        }
        if self.peek(1).is(")") {
            self.accept("void");
        }
        let parameters = self.list(")", Self::parameter)?;
        Ok(Function { result, name, parameters, body: self.block()? })
    }

    fn parameter(&mut self) -> Result<Parameter> {
        let is_constant = self.accept("const");
        let direction = self.accept_any(&["in", "out", "inout"]).unwrap_or("in");
        Ok(Parameter { direction, variable: Variable { is_constant, ..self.variable()? } })
    }

    /// One type and several names, each with its value.
    pub(super) fn variables(&mut self) -> Result<Vec<Variable>> {
        let is_constant = self.accept("const");
        let of = self.of_type()?;
        let mut variables = Vec::new();
        while variables.is_empty() || self.accept(",") {
            let variable = self.named(of.clone())?;
            let value = self.initial_value()?;
            if is_constant && value.is_none() {
                let Name { text, place } = variable.name;
                return place.refuse(format!("the constant `{text}` needs a value"));
            }
            variables.push(Variable { value, is_constant, ..variable });
        }
        Ok(variables)
    }

    fn variable(&mut self) -> Result<Variable> {
        let of = self.of_type()?;
        self.named(of)
    }

    fn named(&mut self, mut of: Type) -> Result<Variable> {
        let name = self.name("a name")?;
        if let Length::NoArray = of.length {
            of.length = self.length()?;
        }
        Ok(Variable { of, name, value: None, is_constant: false })
    }

    pub(super) fn of_type(&mut self) -> Result<Type> {
        self.accept_any(&PRECISIONS);
        Ok(Type { name: self.name("a type")?, length: self.length()? })
    }

    fn length(&mut self) -> Result<Length> {
        if !self.accept("[") {
            return Ok(Length::NoArray);
        }
        let length = self.optional("]")?;
        Ok(length.map_or(Length::Implied, |it| Length::Given(it.into())))
    }

    /// How many tokens the next name takes, with the brackets after it.
    pub(super) fn past_type(&self) -> usize {
        let mut ahead = 1;
        let mut open = 0;
        loop {
            let token = self.peek(ahead);
            if token.kind == Kind::End || (open == 0 && (ahead > 1 || !token.is("["))) {
                return ahead;
            }
            open += i32::from(token.is("[")) - i32::from(token.is("]"));
            ahead += 1;
        }
    }
}
