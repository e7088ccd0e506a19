//! The clip that is being written, and its text.

use std::fmt::Write;

use toml::{Table, Value};

/// One `[[effect]]`, or the clip's own keys. Its keys are written in the order in which they are set.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Layer {
    entries: Vec<(String, Value)>,
}

impl Layer {
    pub fn new(kind: &str) -> Self {
        Self { entries: vec![("kind".into(), kind.into())] }
    }

    /// A key such as `params.glow` sets an entry of the table `params`.
    pub fn set(&mut self, key: &str, value: impl Into<Value>) -> &mut Self {
        let mut value = value.into();
        let (key, inner) = split(key);
        if let Some(inner) = inner {
            let mut table = self.get(key).and_then(Value::as_table).cloned().unwrap_or_default();
            table.insert(inner.into(), value);
            value = table.into();
        }
        match self.entries.iter_mut().find(|(it, _)| it == key) {
            Some(entry) => entry.1 = value,
            None => self.entries.push((key.into(), value)),
        }
        self
    }

    pub fn get(&self, key: &str) -> Option<&Value> {
        let (key, inner) = split(key);
        let (_, value) = self.entries.iter().find(|(it, _)| it == key)?;
        inner.map_or(Some(value), |inner| value.get(inner))
    }

    pub fn values(&self) -> impl Iterator<Item = &Value> {
        self.entries.iter().map(|(_, value)| value)
    }

    pub fn remove(&mut self, key: &str) -> Option<Value> {
        let (key, inner) = split(key);
        let index = self.entries.iter().position(|(it, _)| it == key)?;
        match inner {
            Some(inner) => self.entries[index].1.as_table_mut()?.remove(inner),
            None => Some(self.entries.remove(index).1),
        }
    }

    fn write(&self, text: &mut String) {
        let mut entries: Vec<_> = self.entries.iter().collect();
        entries.sort_by_key(|(key, _)| match key.as_str() {
            "name" => 0,
            "kind" | "shader" => 1,
            "parent" => 2,
            _ => 3,
        });
        for (name, value) in entries {
            match value {
                Value::Table(table) if name == "params" => write_lines(text, "params.", table),
                _ => write_line(text, &key(name), value),
            }
        }
    }
}

fn split(key: &str) -> (&str, Option<&str>) {
    key.split_once('.').map_or((key, None), |(key, inner)| (key, Some(inner)))
}

#[derive(Default)]
pub(crate) struct Clip {
    /// Such as `duration` and `loop`.
    pub keys: Layer,
    pub params: Table,
    pub layers: Vec<Layer>,
}

impl Clip {
    /// `comments` must be single lines.
    pub fn text(&self, comments: &[String]) -> String {
        let mut text: String = comments.iter().map(|line| format!("# {line}\n")).collect();
        text += "\nversion = 1\n";
        self.keys.write(&mut text);
        if !self.params.is_empty() {
            text += "\n[params]\n";
            write_lines(&mut text, "", &self.params);
        }
        for layer in &self.layers {
            text += "\n[[effect]]\n";
            layer.write(&mut text);
        }
        text
    }
}

/// A list of numbers.
pub(crate) fn numbers(numbers: &[f64]) -> Value {
    numbers.to_vec().into()
}

/// An inline table.
pub(crate) fn table<'a>(entries: impl IntoIterator<Item = (&'a str, Value)>) -> Value {
    Value::Table(entries.into_iter().map(|(key, value)| (key.into(), value)).collect())
}

const LINE_WIDTH: usize = 100;

fn write_lines(text: &mut String, prefix: &str, table: &Table) {
    for (name, value) in table {
        write_line(text, &format!("{prefix}{}", key(name)), value);
    }
}

/// A table that is too long for a line gets one for each key, and a list is wrapped.
fn write_line(text: &mut String, name: &str, value: &Value) {
    let short = inline(value);
    match value {
        _ if name.len() + short.len() + 3 <= LINE_WIDTH => _ = writeln!(text, "{name} = {short}"),
        Value::Table(table) if !table.is_empty() => write_lines(text, &format!("{name}."), table),
        Value::Array(items) => {
            _ = write!(text, "{name} = [");
            let mut column = LINE_WIDTH;
            for item in items.iter().map(inline) {
                if column + item.len() + 2 > LINE_WIDTH {
                    *text += "\n   ";
                    column = 3;
                }
                _ = write!(text, " {item},");
                column += item.len() + 2;
            }
            *text += "\n]\n";
        }
        _ => _ = writeln!(text, "{name} = {short}"),
    }
}

fn inline(value: &Value) -> String {
    match value {
        Value::Float(number) => short(*number),
        Value::Array(items) => {
            format!("[{}]", items.iter().map(inline).collect::<Vec<_>>().join(", "))
        }
        Value::Table(table) => {
            let entry = |(name, value): (&String, _)| format!("{} = {}", key(name), inline(value));
            format!("{{ {} }}", table.iter().map(entry).collect::<Vec<_>>().join(", "))
        }
        other => other.to_string(),
    }
}

fn key(name: &str) -> String {
    let is_bare = |it: char| it.is_ascii_alphanumeric() || matches!(it, '_' | '-');
    if !name.is_empty() && name.chars().all(is_bare) {
        return name.into();
    }
    // A key cannot be a multi-line string, which is how the library writes some values.
    let escape = |it: char| match it {
        '"' | '\\' => format!("\\{it}"),
        _ if it.is_control() => format!("\\u{:04x}", u32::from(it)),
        _ => it.into(),
    };
    format!("\"{}\"", name.chars().map(escape).collect::<String>())
}

/// With six digits, as Godot's editor saves them. Whole numbers stay exact.
fn short(number: f64) -> String {
    match number.abs() {
        size if size.is_nan() || size < 1e-12 => "0".into(),
        size if size >= 1e15 => format!("{:.5e}", number.clamp(-1e38, 1e38)),
        _ if number.fract() == 0.0 => number.to_string(),
        _ => format!("{number:.5e}").parse().unwrap_or(number).to_string(),
    }
}
