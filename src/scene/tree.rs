//! TOML as one flat list of values. The `toml` crate's own tree takes a kilobyte for each table,
//! which is gigabytes for a large scene.

use std::{borrow::Cow, num::NonZeroU32};

use toml_parser::{
    Expected, ParseError, Source,
    decoder::ScalarKind,
    parser::{Event, EventKind, RecursionGuard, ValidateWhitespace, parse_document},
};

const MAX_NESTING: u32 = 80;
/// More than a shader can have parameters. It keeps the search for a key short.
const MAX_KEYS: usize = 512;
const ROOT: usize = 0;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Text,
    Bool(bool),
    Integer {
        radix: u8,
    },
    Float,
    Date,
    List,
    /// A list that `[[name]]` adds to.
    TableList,
    Table(Made),
}

/// What made a table, which decides what may add to it.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Made {
    ByHeader,
    /// As `[a.b]` makes `a`.
    ByLongerHeader,
    ByDottedKey,
    Inline,
}

/// A part of `Tree::strings`.
#[derive(Clone, Copy, Default)]
struct Text {
    start: u32,
    end: u32,
}

pub(super) struct Value {
    pub kind: Kind,
    /// Where it is in the file, in bytes.
    pub start: u32,
    key: Text,
    text: Text,
    /// The root is no one's child, so no link is 0.
    first_child: Option<NonZeroU32>,
    last_child: Option<NonZeroU32>,
    next: Option<NonZeroU32>,
}

impl Value {
    fn new(kind: Kind, start: u32, key: Text) -> Self {
        Self {
            kind,
            start,
            key,
            text: Text::default(),
            first_child: None,
            last_child: None,
            next: None,
        }
    }
}

pub(super) struct Tree {
    values: Vec<Value>,
    /// Every key and scalar, with its escapes resolved.
    strings: String,
}

pub(super) struct Fault {
    /// Where it is in the file, in bytes.
    pub start: Option<usize>,
    pub cause: String,
}

impl Tree {
    /// `text` is within the size limit of a scene, so that 32 bits hold any position.
    pub fn parse(text: &str) -> Result<Self, Fault> {
        let source = Source::new(text);
        let root = Value::new(Kind::Table(Made::ByHeader), 0, Text::default());
        let tree = Self { values: vec![root], strings: String::new() };
        let mut builder = Builder {
            tree,
            source,
            section: ROOT,
            open: Vec::new(),
            keys: Vec::new(),
            header_start: 0,
        };
        let mut built = Ok(());
        let mut receive = |event| {
            if built.is_ok() {
                built = builder.receive(event);
            }
        };
        let mut validated = ValidateWhitespace::new(&mut receive, source);
        let mut guarded = RecursionGuard::new(&mut validated, MAX_NESTING);
        let mut syntax_error: Option<ParseError> = None;
        parse_document(&source.lex().into_vec(), &mut guarded, &mut syntax_error);
        syntax_error.map_or(built, |error| Err(error.into())).map(|()| builder.tree)
    }

    pub fn root(&self) -> &Value {
        &self.values[ROOT]
    }

    pub fn key(&self, value: &Value) -> &str {
        self.string(value.key)
    }

    /// The contents of a text, or the digits of a number.
    pub fn text(&self, value: &Value) -> &str {
        self.string(value.text)
    }

    /// The items of a list or a table, in the file's order.
    pub fn children<'a>(&'a self, parent: &Value) -> impl Iterator<Item = &'a Value> + use<'a> {
        self.child_indices(parent).map(|index| &self.values[index])
    }

    fn child_indices<'a>(&'a self, parent: &Value) -> impl Iterator<Item = usize> + use<'a> {
        let next = |link: &NonZeroU32| self.values[link.get() as usize].next;
        std::iter::successors(parent.first_child, next).map(|link| link.get() as usize)
    }

    fn string(&self, text: Text) -> &str {
        &self.strings[text.start as usize..text.end as usize]
    }

    fn add_string(&mut self, string: &str) -> Text {
        let start = self.strings.len() as u32;
        self.strings += string;
        Text { start, end: self.strings.len() as u32 }
    }

    fn add(&mut self, parent: usize, value: Value) -> usize {
        let index = self.values.len();
        let link = NonZeroU32::new(index as u32);
        self.values.push(value);
        match std::mem::replace(&mut self.values[parent].last_child, link) {
            Some(before) => self.values[before.get() as usize].next = link,
            None => self.values[parent].first_child = link,
        }
        index
    }

    fn find(&self, table: usize, key: Key) -> Result<Option<usize>, Fault> {
        let name = self.string(key.name);
        for (count, index) in (1..).zip(self.child_indices(&self.values[table])) {
            if self.key(&self.values[index]) == name {
                return Ok(Some(index));
            } else if count == MAX_KEYS {
                return Err(key.fault(format!("a table may have at most {MAX_KEYS} keys")));
            }
        }
        Ok(None)
    }
}

/// One part of a dotted key.
#[derive(Clone, Copy)]
struct Key {
    name: Text,
    start: u32,
}

impl Key {
    fn fault(self, cause: impl Into<String>) -> Fault {
        Fault { start: Some(self.start as usize), cause: cause.into() }
    }

    fn duplicate(self) -> Fault {
        self.fault("duplicate key")
    }
}

struct Builder<'a> {
    tree: Tree,
    source: Source<'a>,
    /// The table of the latest header.
    section: usize,
    /// The lists and inline tables that are not closed yet.
    open: Vec<usize>,
    /// The key of the value or header that is being read.
    keys: Vec<Key>,
    header_start: u32,
}

impl Builder<'_> {
    fn receive(&mut self, event: Event) -> Result<(), Fault> {
        let start = event.span().start() as u32;
        let Some(raw) = self.source.get(event) else { return Ok(()) };
        let mut decoded = Cow::Borrowed("");
        let mut error: Option<ParseError> = None;
        match event.kind() {
            EventKind::SimpleKey => {
                raw.decode_key(&mut decoded, &mut error);
                let key = Key { name: self.tree.add_string(&decoded), start };
                if self.keys.len() > MAX_NESTING as usize {
                    return Err(key.fault("a key has too many parts"));
                }
                self.keys.push(key);
            }
            EventKind::Scalar => {
                let kind = match raw.decode_scalar(&mut decoded, &mut error) {
                    ScalarKind::String => Kind::Text,
                    ScalarKind::Boolean(truth) => Kind::Bool(truth),
                    ScalarKind::DateTime => Kind::Date,
                    ScalarKind::Float => Kind::Float,
                    ScalarKind::Integer(radix) => Kind::Integer { radix: radix.value() as u8 },
                };
                let index = self.add_value(kind, start)?;
                self.tree.values[index].text = self.tree.add_string(&decoded);
            }
            EventKind::ArrayOpen => self.open_value(Kind::List, start)?,
            EventKind::InlineTableOpen => self.open_value(Kind::Table(Made::Inline), start)?,
            EventKind::ArrayClose | EventKind::InlineTableClose => _ = self.open.pop(),
            EventKind::StdTableOpen | EventKind::ArrayTableOpen => self.header_start = start,
            EventKind::StdTableClose => self.begin_section(Kind::Table(Made::ByHeader))?,
            EventKind::ArrayTableClose => self.begin_section(Kind::TableList)?,
            _ => {}
        }
        error.map_or(Ok(()), |error| Err(error.into()))
    }

    fn open_value(&mut self, kind: Kind, start: u32) -> Result<(), Fault> {
        let index = self.add_value(kind, start)?;
        self.open.push(index);
        Ok(())
    }

    fn add_value(&mut self, kind: Kind, start: u32) -> Result<usize, Fault> {
        let parent = self.open.last().copied().unwrap_or(self.section);
        let Some(key) = self.keys.pop() else {
            return Ok(self.tree.add(parent, Value::new(kind, start, Text::default())));
        };
        let table = self.follow_keys(parent, Made::ByDottedKey)?;
        match self.tree.find(table, key)? {
            Some(_) => Err(key.duplicate()),
            None => Ok(self.tree.add(table, Value::new(kind, start, key.name))),
        }
    }

    fn begin_section(&mut self, kind: Kind) -> Result<(), Fault> {
        let Some(key) = self.keys.pop() else { return Ok(()) };
        let parent = self.follow_keys(ROOT, Made::ByLongerHeader)?;
        self.section = match self.tree.find(parent, key)? {
            None => self.tree.add(parent, Value::new(kind, self.header_start, key.name)),
            Some(index) => {
                let value = &mut self.tree.values[index];
                match (value.kind, kind) {
                    (Kind::TableList, Kind::TableList) => {}
                    (Kind::Table(Made::ByLongerHeader), Kind::Table(_)) => {
                        value.kind = kind;
                        value.start = self.header_start;
                    }
                    _ => return Err(key.duplicate()),
                }
                index
            }
        };
        if kind == Kind::TableList {
            let table = Value::new(Kind::Table(Made::ByHeader), self.header_start, Text::default());
            self.section = self.tree.add(self.section, table);
        }
        Ok(())
    }

    /// The table that `keys` lead to from `table`. It makes those that are missing.
    fn follow_keys(&mut self, mut table: usize, made: Made) -> Result<usize, Fault> {
        let is_header = made == Made::ByLongerHeader;
        for key in self.keys.drain(..) {
            let Some(index) = self.tree.find(table, key)? else {
                table = self.tree.add(table, Value::new(Kind::Table(made), key.start, key.name));
                continue;
            };
            let value = &self.tree.values[index];
            table = match (value.kind, value.last_child) {
                (Kind::Table(Made::ByDottedKey | Made::ByLongerHeader), _) => index,
                (Kind::Table(Made::ByHeader), _) if is_header => index,
                (Kind::TableList, Some(last)) if is_header => last.get() as usize,
                _ => return Err(key.duplicate()),
            };
        }
        Ok(table)
    }
}

impl From<ParseError> for Fault {
    fn from(error: ParseError) -> Self {
        let describe = |expected: &Expected| match expected {
            Expected::Literal("\n") => Some("newline".into()),
            Expected::Literal(text) => Some(format!("`{text}`")),
            Expected::Description(text) => Some((*text).into()),
            _ => None,
        };
        let expected: Vec<String> =
            error.expected().unwrap_or_default().iter().filter_map(describe).collect();
        let mut cause = error.description().to_owned();
        if !expected.is_empty() {
            cause += &format!(", expected {}", expected.join(", "));
        }
        Self { start: error.unexpected().or(error.context()).map(|span| span.start()), cause }
    }
}
