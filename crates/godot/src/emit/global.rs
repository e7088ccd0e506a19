//! Structs, constants, uniforms and varyings.

use std::collections::HashSet;

use super::{Code, Varying, Writer};
use crate::{
    limits::MAX_NESTING,
    names::{Meaning, check_numbers, mangled, mangled_field, zero_of_struct},
    source::Result,
    syntax::{Global, Name, Variable},
    uniforms::Uniforms,
};

impl<'a> Writer<'a> {
    /// The code of a stage that has no functions yet.
    pub(super) fn globals(&mut self) -> Result<Code<'a>> {
        let mut uniforms = Uniforms::new(self.shader.kind, self.version, self.sources);
        let mut varyings = Vec::new();
        for global in &self.shader.globals {
            match global {
                Global::Struct { name, fields } => self.structure(name, fields)?,
                Global::Constant(constant) => self.declare(constant)?,
                Global::Uniform(uniform) => {
                    let meaning = uniforms.add(uniform, &self.names)?;
                    if uniforms.is_linear_color(uniform, &meaning) {
                        self.linear_colors.insert(uniform.variable.name.text.clone());
                    }
                    self.names.declare(&uniform.variable.name, meaning)?;
                }
                // A plain variable, which `stages` copies from one stage to the next.
                Global::Varying { variable, is_flat } => {
                    self.declare(variable)?;
                    let shape = self.names.shape(&variable.of, None)?;
                    varyings.push(Varying {
                        name: variable.name.clone(),
                        shape,
                        is_flat: *is_flat,
                    });
                }
            }
        }
        let text = std::mem::take(&mut self.body).text;
        Ok(Code {
            text,
            call: String::new(),
            uniforms,
            varyings,
            used: HashSet::new(),
            reads_picture: false,
        })
    }

    fn structure(&mut self, name: &Name, fields: &[Variable]) -> Result<()> {
        let glsl_name = mangled(&name.text);
        self.spend(1, name.place)?;
        self.put(&format!("struct {glsl_name} {{ "));
        let mut shapes = Vec::new();
        for field in fields {
            if field.value.is_some() {
                return field
                    .name
                    .place
                    .refuse(format!("the field `{}` cannot have a value", field.name));
            }
            let shape = self.names.shape(&field.of, None)?;
            self.spend(1, field.name.place)?;
            self.put(&format!("{} {}; ", shape.glsl(), mangled_field(&field.name.text)));
            if shape.length.is_some() {
                self.array_fields.insert(field.name.text.clone(), shape.clone());
            }
            shapes.push(shape);
        }
        if shapes.is_empty() {
            return name.place.refuse(format!("the struct `{name}` has no fields"));
        }
        let numbers = check_numbers(name, shapes.iter().map(|it| it.numbers).sum())?;
        let depths = shapes.iter().filter_map(|it| match self.names.find(&it.base)? {
            Meaning::Struct { depth, .. } => Some(*depth),
            _ => None,
        });
        let depth = 1 + depths.max().unwrap_or(0);
        if depth > MAX_NESTING {
            return name.place.refuse(format!("structs nest over {MAX_NESTING} deep at `{name}`"));
        }
        self.spend(numbers, name.place)?;
        let zeros = shapes.iter().map(|it| it.zero()).collect::<Vec<_>>().join(", ");
        let zero = zero_of_struct(&name.text);
        self.put(&format!("}}; const {glsl_name} {zero} = {glsl_name}({zeros}); "));
        self.names.declare(name, Meaning::Struct { fields: shapes.into(), numbers, depth })
    }

    /// A global or local variable. One with no value starts at zero.
    pub(super) fn declare(&mut self, variable: &Variable) -> Result<()> {
        let Variable { of, name, value, is_constant } = variable;
        let shape = self.names.shape(of, value.as_ref().and_then(|it| self.length_of(it)))?;
        self.spend(1, name.place)?;
        let start = self.body.text.len();
        self.put(&format!("{} {} = ", shape.glsl(), mangled(&name.text)));
        self.is_folded = true;
        match value {
            Some(value) => self.value_for(&shape, value)?,
            None => self.zero(&shape, name.place)?,
        }
        self.put("; ");
        let meaning = match value.as_ref().filter(|_| *is_constant) {
            Some(value) if self.is_folded => {
                self.body.text.insert_str(start, "const ");
                let known =
                    shape.numeric().and_then(|of| self.names.evaluate(value)?.stored_as(of));
                Meaning::Constant(shape, known)
            }
            Some(_) => Meaning::ReadOnly(shape),
            None => Meaning::Variable(shape),
        };
        self.names.declare(name, meaning)
    }
}
