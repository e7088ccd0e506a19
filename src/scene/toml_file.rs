//! Typed access to a scene's TOML, where every refusal names its line and key.

use std::{
    fmt::Display,
    fs::File,
    io::Read,
    path::{Path, PathBuf},
};

use super::{
    error::{Result, SceneError},
    tree::{Kind, Tree, Value},
};
use crate::{
    clip::MAGIC,
    effect::{OWN_PREFIX, Parameter, ParameterKind},
    error::{Error, check_finite, check_range},
    limits::MAX_SCENE_BYTES,
};

const BACKSLASH_ADVICE: &str =
    "between double quotes a backslash begins an escape, so put a path in single quotes";

/// It stops one byte past `limit`, which is enough to refuse the file.
pub(super) fn read_bytes(path: &Path, limit: u32) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(u64::from(limit) + 1).read_to_end(&mut bytes))
        .map_err(|cause| SceneError::new(path, None, cause))?;
    Ok(bytes)
}

pub(super) fn read_file(path: &Path) -> Result<Vec<u8>> {
    let bytes = read_bytes(path, MAX_SCENE_BYTES)?;
    check_length(path, bytes.len()).map(|()| bytes)
}

/// By its name or, as a game may rename it, by how it begins.
pub(super) fn is_packed(path: &Path) -> bool {
    let mut start = [0; MAGIC.len()];
    // A pipe would lose what is read from it.
    let has_magic = path.is_file()
        && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && start == *MAGIC;
    has_magic || path.extension().is_some_and(|it| it.eq_ignore_ascii_case("ashfx"))
}

/// Whether it is a scene or a resource of Godot's. The importer refuses the binary ones by name.
pub(super) fn is_imported(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    let is_named = |names: [&str; 2]| names.iter().any(|it| extension.eq_ignore_ascii_case(it));
    // A TOML scene may have been given one of the binary files' extensions too.
    let is_binary = || {
        let mut start = [0; 4];
        let read = File::open(path).and_then(|mut file| file.read_exact(&mut start));
        read.is_ok() && matches!(&start, b"RSRC" | b"RSCC")
    };
    is_named(["tscn", "tres"]) || (is_named(["scn", "res"]) && is_binary())
}

pub(super) fn as_text<'a>(path: &Path, bytes: &'a [u8]) -> Result<&'a str> {
    let not_text = |_| SceneError::new(path, None, "a scene or a clip must be saved as UTF-8 text");
    str::from_utf8(bytes).map_err(not_text)
}

fn check_length(path: &Path, length: usize) -> Result<()> {
    if length <= MAX_SCENE_BYTES as usize {
        return Ok(());
    }
    let cause = format!("the file is over the size limit of {} MiB", MAX_SCENE_BYTES >> 20);
    Err(SceneError::new(path, None, cause))
}

pub(super) struct TomlFile<'a> {
    pub path: &'a Path,
    line_starts: Vec<u32>,
    tree: Tree,
}

impl<'a> TomlFile<'a> {
    pub fn new(path: &'a Path, text: &'a str) -> Result<Self> {
        check_length(path, text.len())?;
        let breaks = text.match_indices('\n').map(|(at, _)| at as u32 + 1);
        let line_starts: Vec<_> = std::iter::once(0).chain(breaks).collect();
        let tree = Tree::parse(text).map_err(|fault| {
            let line =
                fault.start.map(|start| line_starts.partition_point(|&at| at as usize <= start));
            let shown = line.and_then(|line| text.lines().nth(line - 1)).unwrap_or_default();
            let has_backslash = shown.contains('\\');
            let shown: String = shown.trim().chars().take(60).collect();
            let mut cause = format!("not valid TOML: {}, at {shown:?}", fault.cause);
            if has_backslash {
                cause = format!("{cause}; {BACKSLASH_ADVICE}");
            }
            SceneError::new(path, line, cause)
        })?;
        Ok(Self { path, line_starts, tree })
    }

    pub fn root(&self) -> Node<'_> {
        Node { file: self, key: "scene", value: self.tree.root() }
    }
}

/// A value, with the key that it stands under.
#[derive(Clone, Copy)]
pub(super) struct Node<'a> {
    file: &'a TomlFile<'a>,
    pub key: &'a str,
    value: &'a Value,
}

impl<'a> Node<'a> {
    pub fn line(&self) -> usize {
        self.file.line_starts.partition_point(|&start| start <= self.value.start)
    }

    /// The same value, which messages then call `key`.
    pub fn named(self, key: &'a str) -> Self {
        Self { key, ..self }
    }

    pub fn error(&self, cause: impl Display) -> SceneError {
        SceneError::new(self.file.path, Some(self.line()), cause)
    }

    /// Gives the place of this node to an error of the library's.
    pub fn blame<T>(&self, result: crate::error::Result<T>) -> Result<T> {
        result.map_err(|cause| self.error(cause))
    }

    pub fn must_be(&self, expected: &str) -> SceneError {
        self.error(Error::invalid(self.key, expected))
    }

    pub fn is_table(&self) -> bool {
        matches!(self.value.kind, Kind::Table(_))
    }

    /// A table's entries, in the file's order.
    pub fn entries(&self) -> Result<Vec<Self>> {
        if !self.is_table() {
            return Err(self.must_be("a table"));
        }
        let tree = &self.file.tree;
        Ok(tree
            .children(self.value)
            .map(|value| Self { key: tree.key(value), value, ..*self })
            .collect())
    }

    /// Refuses a table that has any key but these.
    pub fn allow(&self, known: &[&str]) -> Result<()> {
        let Some(unknown) = self.entries()?.into_iter().find(|it| !known.contains(&it.key)) else {
            return Ok(());
        };
        let (key, known) = (unknown.key.escape_debug(), known.join(", "));
        Err(unknown.error(format!("unknown key `{key}`; choose from: {known}")))
    }

    pub fn get(&self, key: &'a str) -> Option<Self> {
        let tree = self.is_table().then_some(&self.file.tree)?;
        let value = tree.children(self.value).find(|value| tree.key(value) == key)?;
        Some(Self { key, value, ..*self })
    }

    pub fn require(&self, key: &'a str) -> Result<Self> {
        self.get(key).ok_or_else(|| self.error(format!("this {} needs `{key}`", self.key)))
    }

    pub fn list(&self, expected: &str) -> Result<impl Iterator<Item = Self> + use<'a>> {
        if !matches!(self.value.kind, Kind::List | Kind::TableList) {
            return Err(self.must_be(expected));
        }
        let this = *self;
        Ok(self.file.tree.children(self.value).map(move |value| Self { value, ..this }))
    }

    pub fn text(&self) -> Result<&'a str> {
        match self.value.kind {
            Kind::Text => Ok(self.file.tree.text(self.value)),
            _ => Err(self.must_be("text in quotes")),
        }
    }

    pub fn choice<T: Copy>(&self, choices: &[(&str, T)]) -> Result<T> {
        let given = self.text()?;
        choices.iter().find(|(name, _)| *name == given).map(|(_, value)| *value).ok_or_else(|| {
            let names: Vec<_> = choices.iter().map(|(name, _)| *name).collect();
            let (key, given, names) = (self.key, given.escape_debug(), names.join(", "));
            self.error(format!("unknown {key} `{given}`; choose from: {names}"))
        })
    }

    /// That of a table's `key`. The first is the default.
    pub fn choice_at<T: Copy>(&self, key: &'a str, choices: &[(&str, T)]) -> Result<T> {
        self.get(key).map_or(Ok(choices[0].1), |node| node.choice(choices))
    }

    /// Its folders may be parted as on Windows, unless a file has backslashes in its very name.
    pub fn path(&self) -> Result<PathBuf> {
        let (folder, text) = (self.file.path.parent().unwrap_or(Path::new("")), self.text()?);
        let as_typed = folder.join(text);
        if as_typed.exists() {
            Ok(as_typed)
        } else if text.contains(char::is_control) {
            Err(self.error(format!("`{}` is {text:?}: {BACKSLASH_ADVICE}", self.key)))
        } else {
            Ok(folder.join(text.replace('\\', "/")))
        }
    }

    pub fn toggle(&self) -> Result<bool> {
        match self.value.kind {
            Kind::Bool(truth) => Ok(truth),
            _ => Err(self.must_be(ParameterKind::Toggle.form())),
        }
    }

    /// A finite number, as part of something `expected`.
    pub fn number(&self, expected: &str) -> Result<f64> {
        let digits = self.file.tree.text(self.value);
        let number = match self.value.kind {
            Kind::Integer { radix } => {
                i128::from_str_radix(digits, radix.into()).ok().map(|it| it as f64)
            }
            Kind::Float => digits.parse().ok(),
            _ => None,
        };
        let number: f64 = number.ok_or_else(|| self.must_be(expected))?;
        self.blame(check_finite(self.key, number.is_finite()))?;
        Ok(number)
    }

    /// The same, or `inf`.
    pub fn number_or_infinity(&self, expected: &str) -> Result<f64> {
        let digits = self.file.tree.text(self.value);
        let is_infinity = self.value.kind == Kind::Float && matches!(digits, "inf" | "+inf");
        if is_infinity { Ok(f64::INFINITY) } else { self.number(expected) }
    }

    fn number_list(&self, expected: &str) -> Result<Vec<f64>> {
        self.list(expected)?.map(|item| item.number(expected)).collect()
    }

    pub fn numbers<const N: usize>(&self, expected: &str) -> Result<[f64; N]> {
        self.number_list(expected)?.try_into().map_err(|_| self.must_be(expected))
    }

    pub fn whole_numbers<const N: usize>(
        &self,
        expected: &str,
        min: u32,
        max: u32,
    ) -> Result<[u32; N]> {
        let numbers = self.numbers::<N>(expected)?;
        for number in numbers {
            self.blame(check_range(self.key, number, min.into(), max.into()))?;
            if number.fract() != 0.0 {
                return Err(self.must_be(&format!("{expected} in whole numbers")));
            }
        }
        Ok(numbers.map(|number| number as u32))
    }

    /// It and all that is in it, to write again. It has no date.
    pub fn to_toml(self) -> Result<toml::Value> {
        Ok(match self.value.kind {
            Kind::Text => self.text()?.into(),
            Kind::Bool(truth) => truth.into(),
            Kind::Integer { .. } if self.number("")?.abs() < 1e15 => {
                (self.number("")? as i64).into()
            }
            Kind::Integer { .. } | Kind::Float | Kind::Date => self.number("a number")?.into(),
            Kind::List | Kind::TableList => {
                self.list("")?.map(Self::to_toml).collect::<Result<Vec<_>>>()?.into()
            }
            Kind::Table(_) => {
                let entry = |it: Self| Ok((it.key.to_owned(), it.to_toml()?));
                self.entries()?.into_iter().map(entry).collect::<Result<toml::Table>>()?.into()
            }
        })
    }

    /// The numbers of a parameter. Their count and range are the parameter's to check.
    pub fn value(&self, parameter: &Parameter) -> Result<Vec<f64>> {
        match parameter.count() {
            _ if parameter.is_list() => {
                let items =
                    self.list("a list")?.map(|it| it.single_value(parameter, parameter.kind()));
                Ok(items.collect::<Result<Vec<_>>>()?.concat())
            }
            1 => self.single_value(parameter, parameter.kind()),
            _ => self.list("a list").and_then(|_| self.many_values(parameter)),
        }
    }

    /// An array or a matrix, whose lists may be nested or flat.
    fn many_values(&self, parameter: &Parameter) -> Result<Vec<f64>> {
        let Ok(items) = self.list("a list") else {
            let kind = parameter.kind();
            let is_one_of_many = kind.components() > 1 && self.text().is_err();
            return self.single_value(
                parameter,
                if is_one_of_many { ParameterKind::Number } else { kind },
            );
        };
        let mut numbers = Vec::new();
        for item in items {
            numbers.extend(item.many_values(parameter)?);
        }
        Ok(numbers)
    }

    fn single_value(&self, parameter: &Parameter, kind: ParameterKind) -> Result<Vec<f64>> {
        if let Kind::Bool(truth) = self.value.kind
            && parameter.name.starts_with(OWN_PREFIX)
            && parameter.accepts.may_be_bool()
        {
            return Ok(vec![truth.into()]);
        }
        match kind {
            _ if !parameter.accepts.choices.is_empty() => {
                let numbered: Vec<_> =
                    parameter.accepts.choices.iter().copied().zip(0u8..).collect();
                Ok(vec![self.choice(&numbered)?.into()])
            }
            ParameterKind::Toggle => Ok(vec![self.toggle()?.into()]),
            ParameterKind::Rgb | ParameterKind::Rgba => {
                let mut color = self.color()?;
                color.resize(kind.components(), 1.0);
                Ok(color)
            }
            _ if parameter.accepts.is_per_axis && self.list("").is_err() => {
                Ok(vec![self.number("a number, or one for each axis")?])
            }
            _ if kind.components() == 1 => Ok(vec![self.number(kind.form())?]),
            _ if parameter.accepts.may_lack_z => {
                const FORM: &str = "a list of 2 or 3 numbers";
                match self.number_list(FORM)?[..] {
                    [x, y] => Ok(vec![x, y, 0.0]),
                    [x, y, z] => Ok(vec![x, y, z]),
                    _ => Err(self.must_be(FORM)),
                }
            }
            _ => self.number_list(kind.form()),
        }
    }

    pub fn color(&self) -> Result<Vec<f64>> {
        const FORM: &str = "a colour: [r, g, b] or [r, g, b, a] from 0 to 1, or \"#rrggbb\"";
        let channel = |pair: &[u8]| {
            let digit = |index| char::from(*pair.get(index)?).to_digit(16);
            Some(f64::from(digit(0)? * 16 + digit(1)?) / 255.0)
        };
        let color = match self.text().ok() {
            Some(text) => text
                .strip_prefix('#')
                .and_then(|hex| hex.as_bytes().chunks(2).map(channel).collect()),
            None => Some(self.number_list(FORM)?),
        };
        color.filter(|color| matches!(color.len(), 3 | 4)).ok_or_else(|| self.must_be(FORM))
    }
}
