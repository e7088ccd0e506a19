//! A shader as it was written, after the preprocessor.

use std::rc::Rc;

use super::source::Place;

#[derive(Clone, Debug)]
pub(super) struct Name {
    pub text: Rc<str>,
    pub place: Place,
}

impl std::fmt::Display for Name {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(&self.text)
    }
}

/// A `shader_type`.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Kind {
    #[default]
    CanvasItem,
    Spatial,
}

impl Kind {
    pub fn name(self) -> &'static str {
        match self {
            Self::CanvasItem => "canvas_item",
            Self::Spatial => "spatial",
        }
    }
}

#[derive(Default)]
pub(super) struct Shader {
    pub kind: Kind,
    /// Where it names that.
    pub kind_place: Option<Place>,
    pub render_modes: Vec<Name>,
    pub globals: Vec<Global>,
    pub functions: Vec<Function>,
    /// Godot 3 applies the texture itself unless `COLOR` appears somewhere.
    pub mentions_color: bool,
    /// And the modulate, unless `MODULATE` does.
    pub mentions_modulate: bool,
}

impl Shader {
    pub fn has_mode(&self, mode: &str) -> bool {
        self.render_modes.iter().any(|it| &*it.text == mode)
    }
}

pub(super) enum Global {
    Struct { name: Name, fields: Vec<Variable> },
    Constant(Variable),
    Uniform(Uniform),
    Varying { variable: Variable, is_flat: bool },
}

pub(super) struct Uniform {
    pub variable: Variable,
    pub hints: Vec<UniformHint>,
    pub about: String,
}

pub(super) struct UniformHint {
    pub name: Name,
    pub arguments: Vec<Expression>,
}

#[derive(Clone, Debug)]
pub(super) struct Type {
    pub name: Name,
    pub length: Length,
}

#[derive(Clone, Debug)]
pub(super) enum Length {
    NoArray,
    /// `[]`, which takes the length of its value.
    Implied,
    Given(Rc<Expression>),
}

impl Length {
    pub fn height(&self) -> u32 {
        if let Self::Given(length) = self { length.height } else { 0 }
    }
}

pub(super) struct Variable {
    pub of: Type,
    pub name: Name,
    pub value: Option<Expression>,
    pub is_constant: bool,
}

pub(super) struct Function {
    pub result: Type,
    pub name: Name,
    pub parameters: Vec<Parameter>,
    pub body: Vec<Statement>,
}

pub(super) struct Parameter {
    /// `in`, `out` or `inout`.
    pub direction: &'static str,
    pub variable: Variable,
}

pub(super) struct Statement {
    pub place: Place,
    pub action: Box<Action>,
}

pub(super) enum Action {
    Block(Vec<Statement>),
    Declare(Vec<Variable>),
    Evaluate(Option<Expression>),
    If {
        condition: Expression,
        then: Statement,
        otherwise: Option<Statement>,
    },
    For {
        start: Statement,
        condition: Option<Expression>,
        step: Option<Expression>,
        body: Statement,
    },
    While {
        condition: Expression,
        body: Statement,
    },
    DoWhile {
        body: Statement,
        condition: Expression,
    },
    Switch {
        value: Expression,
        body: Vec<Statement>,
    },
    /// `None` is `default`.
    Case(Option<Expression>),
    Return(Option<Expression>),
    /// `break`, `continue` or `discard`.
    Jump(Rc<str>),
}

#[derive(Debug)]
pub(super) struct Expression {
    pub place: Place,
    /// The levels of expressions in it, counting itself.
    pub height: u32,
    pub form: Box<Form>,
}

#[derive(Debug)]
pub(super) enum Form {
    Literal(Scalar, f64),
    Quoted,
    Name(Name),
    /// Parentheses are kept, since GLSL has the same precedence.
    Group(Expression),
    Prefix(Rc<str>, Expression),
    Postfix(Expression, Rc<str>),
    Binary(Expression, Rc<str>, Expression),
    Assign(Expression, Rc<str>, Expression),
    Choose {
        condition: Expression,
        then: Expression,
        otherwise: Expression,
    },
    /// Of a function or a constructor.
    Call(Type, Vec<Expression>),
    /// `{a, b}`.
    List(Vec<Expression>),
    Index(Expression, Expression),
    Field(Expression, Name),
    /// `array.length()`.
    Count(Expression),
}

/// In the order in which one is converted to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Scalar {
    Bool,
    Int,
    Uint,
    Float,
}

/// A scalar, vector or matrix type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Numeric {
    pub scalar: Scalar,
    pub rows: usize,
    pub columns: usize,
}

impl Numeric {
    pub fn named(name: &str) -> Option<Self> {
        let stem = name.trim_end_matches(['2', '3', '4']);
        let rows = name[stem.len()..].parse().unwrap_or(1);
        let scalar = match (stem, name.len() - stem.len()) {
            ("bool", 0) | ("bvec", 1) => Scalar::Bool,
            ("int", 0) | ("ivec", 1) => Scalar::Int,
            ("uint", 0) | ("uvec", 1) => Scalar::Uint,
            ("float", 0) | ("vec" | "mat", 1) => Scalar::Float,
            _ => return None,
        };
        Some(Self { scalar, rows, columns: if stem == "mat" { rows } else { 1 } })
    }

    pub fn numbers(self) -> usize {
        self.rows * self.columns
    }
}

/// The components that a field such as `xy` or `bgr` picks.
pub(super) fn swizzle(field: &str) -> Option<Vec<usize>> {
    let within = |letters: &&str| field.chars().map(|it| letters.find(it)).collect();
    ["xyzw", "rgba", "stpq"].iter().find_map(within).filter(|_| field.len() <= 4)
}
