//! Values, and the nodes and resources that have them as properties.

use std::{collections::BTreeMap, fmt, path::PathBuf, rc::Rc};

use super::Error;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Value {
    Null,
    Bool(bool),
    Number(f64),
    /// A `String`, a `StringName` or a `NodePath`.
    Text(String),
    /// A vector, a colour, a transform, a rectangle or a packed array, flattened.
    Numbers(Vec<f64>),
    List(Vec<Value>),
    Map(Vec<(Value, Value)>),
    Resource(Rc<Object>),
}

impl Value {
    /// A flag counts as 0 or 1.
    pub fn number(&self) -> Option<f64> {
        match *self {
            Self::Number(number) => Some(number),
            Self::Bool(flag) => Some(f64::from(flag)),
            _ => None,
        }
    }

    pub fn flag(&self) -> Option<bool> {
        self.number().map(|number| number != 0.0)
    }

    pub fn text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    /// Empty unless it is one number or several.
    pub fn numbers(&self) -> &[f64] {
        match self {
            Self::Numbers(numbers) => numbers,
            Self::Number(number) => std::slice::from_ref(number),
            _ => &[],
        }
    }

    /// What it lacks comes from `default`, such as the alpha of a colour with three numbers.
    pub fn vector<const N: usize>(&self, default: [f64; N]) -> [f64; N] {
        std::array::from_fn(|index| self.numbers().get(index).copied().unwrap_or(default[index]))
    }

    /// Empty unless it is a list.
    pub fn list(&self) -> &[Value] {
        if let Self::List(items) = self { items } else { &[] }
    }

    /// An entry of a map.
    pub fn get(&self, key: &str) -> Option<&Value> {
        let Self::Map(entries) = self else { return None };
        entries.iter().find(|(it, _)| it.text() == Some(key)).map(|(_, value)| value)
    }

    /// A material or a mesh that cannot be had counts as none, as it does in Godot.
    pub fn resource(&self) -> Option<&Rc<Object>> {
        let Self::Resource(object) = self else { return None };
        let is_usable = object.problem.is_none() || object.is_read_at_use();
        is_usable.then_some(object)
    }

    /// All the resources that it names, also within lists and maps, and also those with a `problem`.
    pub fn resources(&self) -> Vec<&Rc<Object>> {
        match self {
            Self::Resource(object) => vec![object],
            Self::List(items) => items.iter().flat_map(Self::resources).collect(),
            Self::Map(entries) => {
                entries.iter().flat_map(|(a, b)| [a, b]).flat_map(Self::resources).collect()
            }
            _ => Vec::new(),
        }
    }
}

/// Why an external resource has no properties. It matters only if the effect uses the resource.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Problem {
    Missing,
    /// It is not text, such as a `.res` file or a model.
    Binary,
    Invalid(Error),
}

/// A node or a resource. Godot saves only the properties that differ from their defaults.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct Object {
    pub class: String,
    /// The file that declares it, with `line`.
    pub file: PathBuf,
    pub line: usize,
    pub properties: BTreeMap<String, Value>,
    /// The file of a resource that is not in the text format, such as a picture or a shader.
    pub path: Option<PathBuf>,
    /// The `[params]` of a picture's `.import` file.
    pub import: Option<Box<Object>>,
    pub problem: Option<Problem>,
    /// The length of the longest chain of resources below it.
    pub depth: usize,
}

impl Object {
    pub fn get(&self, name: &str) -> Option<&Value> {
        self.properties.get(name)
    }

    pub fn number(&self, name: &str, default: f64) -> f64 {
        self.get(name).and_then(Value::number).unwrap_or(default)
    }

    pub fn flag(&self, name: &str, default: bool) -> bool {
        self.get(name).and_then(Value::flag).unwrap_or(default)
    }

    /// Within 32 bits, as Godot's counts and choices are, so that sums and products cannot overflow.
    pub fn whole(&self, name: &str, default: i64) -> i64 {
        self.get(name).and_then(Value::number).map_or(default, |number| i64::from(number as i32))
    }

    pub fn text(&self, name: &str) -> Option<&str> {
        self.get(name)?.text()
    }

    pub fn vector<const N: usize>(&self, name: &str, default: [f64; N]) -> [f64; N] {
        self.get(name).map_or(default, |value| value.vector(default))
    }

    pub fn numbers(&self, name: &str) -> &[f64] {
        self.get(name).map_or(&[], Value::numbers)
    }

    pub fn list(&self, name: &str) -> &[Value] {
        self.get(name).map_or(&[], Value::list)
    }

    pub fn resource(&self, name: &str) -> Option<&Rc<Object>> {
        self.get(name)?.resource()
    }

    pub fn resources(&self) -> Vec<&Rc<Object>> {
        self.properties.values().flat_map(Value::resources).collect()
    }

    /// Whether it is a picture's or a shader's file, whose `problem` is an error once it is used.
    pub fn is_read_at_use(&self) -> bool {
        (self.path.is_some() || self.problem.is_some())
            && (self.class.contains("Texture") || self.class == "Shader")
    }

    /// Whether it is a script or a sound, whose file is never opened.
    pub fn draws_nothing(&self) -> bool {
        self.class.ends_with("Script") || self.class.starts_with("Audio")
    }

    pub fn error(&self, why: impl fmt::Display) -> Error {
        Error::new(&self.file, self.line, why)
    }
}

/// Without the properties, since shared resources would be printed once for each way to them.
impl fmt::Debug for Object {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{} at {}:{}", self.class, self.file.display(), self.line)
    }
}
