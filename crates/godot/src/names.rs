//! What each of the user's names stands for, and how it is spelt in GLSL.

use std::{collections::HashMap, rc::Rc};

use super::{
    constant::{self, Value},
    samplers::Sampler,
    source::Result,
    syntax::{Expression, Form, Length, Name, Numeric, Scalar, Type, swizzle},
};
use crate::limits::MAX_NUMBERS;

/// The user's names start with this, a number if they are functions, and `_`. So none is reserved
/// in GLSL or meets one of the library's.
pub(super) const PREFIX: &str = "gd";

pub(super) fn mangled(name: &str) -> String {
    format!("{PREFIX}_{name}")
}

pub(super) fn mangled_function(name: &str, copy: usize) -> String {
    format!("{PREFIX}{copy}_{name}")
}

/// A field that looks like a swizzle stays as it is, so that the two need not be told apart.
pub(super) fn mangled_field(name: &str) -> String {
    if swizzle(name).is_some() { name.into() } else { mangled(name) }
}

/// A type whose name is known and whose length is worked out.
#[derive(Clone, Debug)]
pub(super) struct Shape {
    /// The type, or that of an array's elements.
    pub base: Rc<str>,
    pub length: Option<usize>,
    /// How many numbers it holds in all.
    pub numbers: usize,
}

impl Shape {
    pub fn numeric(&self) -> Option<Numeric> {
        Numeric::named(&self.base)
    }

    pub fn glsl(&self) -> String {
        let base =
            if self.numeric().is_some() { self.base.to_string() } else { mangled(&self.base) };
        self.length.map_or(base.clone(), |length| format!("{base}[{length}]"))
    }

    pub fn zero(&self) -> String {
        let one = match self.numeric() {
            Some(_) => format!("{}(0)", self.base),
            None => zero_of_struct(&self.base),
        };
        let array = |length| format!("{}({})", self.glsl(), vec![one.as_str(); length].join(", "));
        self.length.map_or(one.clone(), array)
    }
}

/// The constant that is declared with each struct.
pub(super) fn zero_of_struct(name: &str) -> String {
    format!("ashfx_zero_{name}")
}

#[derive(Clone)]
pub(super) enum Meaning {
    Variable(Shape),
    /// A uniform, or a constant that the GLSL compiler cannot work out.
    ReadOnly(Shape),
    /// With its value, where that is known here too.
    Constant(Shape, Option<Value>),
    Sampler(Sampler),
    Struct {
        fields: Rc<[Shape]>,
        numbers: usize,
        /// 1, unless it holds other structs.
        depth: u32,
    },
}

/// The scopes that are open, the global one first.
pub(super) struct Names {
    scopes: Vec<HashMap<Rc<str>, Meaning>>,
}

impl Names {
    pub fn new() -> Self {
        Self { scopes: vec![HashMap::new()] }
    }

    pub fn open_scope(&mut self) {
        self.scopes.push(HashMap::new());
    }

    pub fn close_scope(&mut self) {
        self.scopes.pop();
    }

    pub fn find(&self, name: &str) -> Option<&Meaning> {
        self.scopes.iter().rev().find_map(|scope| scope.get(name))
    }

    pub fn is_global(&self, name: &str) -> bool {
        self.scopes.iter().rposition(|scope| scope.contains_key(name)) == Some(0)
    }

    pub fn declare(&mut self, name: &Name, meaning: Meaning) -> Result<()> {
        if Numeric::named(&name.text).is_some() {
            return name.place.refuse(format!("`{name}` is a type, and cannot be a name"));
        }
        match self.scopes.last_mut().and_then(|scope| scope.insert(name.text.clone(), meaning)) {
            Some(_) => name.place.refuse(format!("`{name}` is declared twice")),
            None => Ok(()),
        }
    }

    pub fn evaluate(&self, expression: &Expression) -> Option<Value> {
        constant::evaluate(expression, &|name| match self.find(name) {
            Some(Meaning::Constant(_, value)) => value.clone(),
            Some(_) => None,
            None => super::builtins::constant(name).map(|it| Value::vector(Scalar::Float, &[it])),
        })
    }

    /// The length of an array that `value` makes or names.
    pub fn length_of(&self, value: &Expression) -> Option<usize> {
        match &*value.form {
            Form::List(elements) | Form::Call(_, elements) => Some(elements.len()),
            Form::Name(name) => match self.find(&name.text)? {
                Meaning::Variable(it) | Meaning::ReadOnly(it) | Meaning::Constant(it, _) => {
                    it.length
                }
                _ => None,
            },
            _ => None,
        }
    }

    /// `implied` is the length of the value, for `[]`.
    pub fn shape(&self, of: &Type, implied: Option<usize>) -> Result<Shape> {
        let name = &of.name;
        let each = match (Numeric::named(&name.text), self.find(&name.text)) {
            (Some(numeric), _) => numeric.numbers(),
            (_, Some(Meaning::Struct { numbers, .. })) => *numbers,
            _ if &*name.text == "sampler2D" => {
                return name.place.refuse("a `sampler2D` can only be a uniform or an argument");
            }
            _ if name.text.contains("sampler") => {
                return name.place.refuse(format!("`{name}` is not supported, only `sampler2D`"));
            }
            _ => return name.place.refuse(format!("unknown type `{name}`")),
        };
        let length = match &of.length {
            Length::NoArray => {
                return Ok(Shape { base: name.text.clone(), length: None, numbers: each });
            }
            Length::Implied => implied,
            Length::Given(length) => {
                let value = self.evaluate(length).filter(|it| it.of.scalar != Scalar::Float);
                value.and_then(|it| it.single()).map(|it| it as usize)
            }
        };
        let Some(count) = length.filter(|it| *it > 0) else {
            let cause = format!("an array of `{name}` needs a length that is a constant above 0");
            return name.place.refuse(cause);
        };
        let numbers = check_numbers(name, each.saturating_mul(count))?;
        Ok(Shape { base: name.text.clone(), length, numbers })
    }
}

pub(super) fn check_numbers(name: &Name, numbers: usize) -> Result<usize> {
    if numbers > MAX_NUMBERS as usize {
        let cause = format!("an array or struct may hold at most {MAX_NUMBERS} numbers");
        return name.place.refuse(format!("`{name}`: {cause}"));
    }
    Ok(numbers)
}
