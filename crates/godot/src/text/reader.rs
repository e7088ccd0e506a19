//! Reads a file one section at a time.

use std::{fmt, path::Path, rc::Rc};

use super::{Error, Object, Result, Value};

/// How a value names a resource that an earlier section declared.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Reference {
    External(String),
    Embedded(String),
}

/// Finds the resource of a reference, if there is one.
pub(super) type Resolve<'a> = &'a mut dyn FnMut(&Reference) -> Result<Option<Rc<Object>>>;

pub(crate) struct Section {
    /// Its `class` is the heading's first word. Lines before the first heading have an empty one.
    pub heading: Object,
    /// The lines below the heading. Its `class` is the heading's `type`.
    pub body: Object,
    pub bytes: usize,
}

pub(crate) struct Reader<'a> {
    file: &'a Path,
    pub(super) rest: &'a str,
    pub(super) line: usize,
}

impl<'a> Reader<'a> {
    pub fn new(file: &'a Path, text: &'a str) -> Self {
        Self { file, rest: text, line: 1 }
    }

    pub fn section(&mut self, resolve: Resolve) -> Result<Option<Section>> {
        if self.peek().is_none() {
            return Ok(None);
        }
        let before = self.rest.len();
        let mut heading = Object { file: self.file.into(), line: self.line, ..Object::default() };
        let mut body = heading.clone();
        if self.eat('[') {
            heading.class = self.take_while(|it| !it.is_whitespace() && it != ']').into();
            while !self.eat(']') {
                let (name, value) = self.property(resolve)?;
                heading.properties.insert(name, value);
            }
        }
        body.class = heading.text("type").unwrap_or_default().into();
        while self.peek().is_some_and(|it| it != '[') {
            let (name, value) = self.property(resolve)?;
            body.properties.insert(name, value);
        }
        Ok(Some(Section { heading, body, bytes: before - self.rest.len() }))
    }

    fn property(&mut self, resolve: Resolve) -> Result<(String, Value)> {
        let name = match self.peek() {
            Some('"') => self.string()?,
            _ => self.take_while(|it| !matches!(it, '=' | '\n')).trim_end().into(),
        };
        if name.is_empty() || !self.rest.trim_start_matches([' ', '\t']).starts_with('=') {
            return Err(self.error("expected `name = value`"));
        }
        self.expect('=')?;
        Ok((name, self.value(resolve, 0)?))
    }

    /// The next letter after any spaces and comments, which it skips.
    pub(super) fn peek(&mut self) -> Option<char> {
        loop {
            self.take_while(char::is_whitespace);
            if !self.rest.starts_with(';') {
                return self.rest.chars().next();
            }
            self.take_while(|it| it != '\n');
        }
    }

    pub(super) fn eat(&mut self, letter: char) -> bool {
        let found = self.peek() == Some(letter);
        if found {
            self.rest = &self.rest[letter.len_utf8()..];
        }
        found
    }

    pub(super) fn expect(&mut self, letter: char) -> Result<()> {
        if self.eat(letter) { Ok(()) } else { Err(self.unexpected(&format!("`{letter}`"))) }
    }

    pub(super) fn take_while(&mut self, keep: impl Fn(char) -> bool) -> &'a str {
        let end = self.rest.find(|it| !keep(it)).unwrap_or(self.rest.len());
        let (taken, rest) = self.rest.split_at(end);
        self.line += taken.bytes().filter(|&it| it == b'\n').count();
        self.rest = rest;
        taken
    }

    pub(super) fn unexpected(&mut self, wanted: &str) -> Error {
        match self.peek() {
            Some(letter) => self.error(format!("expected {wanted}, but found `{letter}`")),
            None => self.error(format!("expected {wanted}, but the file ends")),
        }
    }

    pub(super) fn error(&self, why: impl fmt::Display) -> Error {
        Error::new(self.file, self.line, why)
    }
}
