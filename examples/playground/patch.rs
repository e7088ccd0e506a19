//! Makes changes in a TOML text and leaves the rest as it was typed, with all its comments.
//!
//! `toml_edit` finds the places, but does not print the result: it would gather dotted keys that
//! were typed apart, and change the ends of lines.

use std::ops::Range;

use anyhow::{Context, Result};
use toml::{Table, Value};
use toml_edit::{Array, ArrayOfTables, Document, Item};
use toml_parser::{Source, lexer::TokenKind};

const BYTE_ORDER_MARK: &str = "\u{feff}";

/// Changes in `text` what differs from `before` to `after`. `before` says the same as `text`, but
/// may spell it otherwise. An unusual layout can defeat it, so check the result.
pub fn apply(text: &str, before: &Value, after: &Value) -> Result<String> {
    let newline = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let mut patch = Patch { text, newline, edits: Vec::new() };
    patch.item(Document::parse(text)?.as_item(), before, after).context("a change has no place")?;

    // From the end, so that no edit moves the places of those still to come.
    patch.edits.sort_by_key(|edit| (edit.span.start, edit.span.end));
    let mut patched = text.to_owned();
    for Edit { span, new } in patch.edits.into_iter().rev() {
        match new {
            Some(new) => patched.replace_range(span, &new),
            None => patched.replace_range(with_separator(&patched, span), ""),
        }
    }
    Ok(patched)
}

/// As `==`, but 1 is 1.0.
pub fn is_same(one: &Value, other: &Value) -> bool {
    match (one, other) {
        (Value::Array(one), Value::Array(other)) => {
            one.len() == other.len() && one.iter().zip(other).all(|(a, b)| is_same(a, b))
        }
        (Value::Table(one), Value::Table(other)) => {
            one.keys().eq(other.keys()) && one.iter().all(|(key, it)| is_same(it, &other[key]))
        }
        (&Value::Integer(whole), &Value::Float(number))
        | (&Value::Float(number), &Value::Integer(whole)) => whole as f64 == number,
        _ => one == other,
    }
}

struct Edit {
    span: Range<usize>,
    /// `None` removes an item or an entry.
    new: Option<String>,
}

/// Collects edits. Its methods give `None` for a change that has no place in the text.
struct Patch<'a> {
    text: &'a str,
    newline: &'static str,
    edits: Vec<Edit>,
}

impl Patch<'_> {
    fn item(&mut self, typed: &Item, old: &Value, new: &Value) -> Option<()> {
        // A texture may stand for the table that has it as its `default`.
        let is_shorthand = typed.get("path").is_some() && old.get("path").is_none();
        let length = typed.as_array().map(Array::len);
        let length = length.or(typed.as_array_of_tables().map(ArrayOfTables::len));
        match (old, new) {
            _ if is_same(old, new) => {}
            (Value::Table(old), Value::Table(new)) if typed.is_table_like() && !is_shorthand => {
                self.table(typed, old, new)?
            }
            (Value::Array(old), Value::Array(new)) if length == Some(old.len()) => {
                self.list(typed, old, new)?
            }
            _ => self.edit(typed.as_value()?.span()?, Some(spell(new))),
        }
        Some(())
    }

    fn table(&mut self, typed: &Item, old: &Table, new: &Table) -> Option<()> {
        let no_params = Value::Table(Table::new());
        for key in new.keys().chain(old.keys().filter(|key| !new.contains_key(*key))) {
            // With no entries, `params` may still have a header.
            let absent = (key == "params").then_some(&no_params);
            let entry = typed.as_table_like()?.get_key_value(key);
            match (entry, old.get(key).or(absent), new.get(key).or(absent)) {
                (_, Some(old), Some(new)) if is_same(old, new) => {}
                (Some((_, item)), Some(old), Some(new)) => self.item(item, old, new)?,
                (Some((_, item)), None, Some(new)) => self.edit(item.span()?, Some(spell(new))),
                (Some((name, item)), _, None) => {
                    let start = key_start(self.text, name.span()?.start);
                    self.edit(start..item.as_value()?.span()?.end, None);
                }
                (None, _, Some(Value::Table(params))) if key == "params" => {
                    for (name, value) in params {
                        self.add_entry(typed, &format!("params.{name}"), value)?;
                    }
                }
                (None, _, Some(new)) => self.add_entry(typed, key, new)?,
                (None, _, None) => {}
            }
        }
        Some(())
    }

    fn list(&mut self, typed: &Item, old: &[Value], new: &[Value]) -> Option<()> {
        // A keyframe is known by its time.
        let time = |rest: &[Value]| rest.first()?.get(0)?.as_float();
        let (mut from, mut to) = (0, 0);
        while from < old.len() || to < new.len() {
            let (had, wanted) = (&old[from..], &new[to..]);
            let is_kept =
                had.first().zip(wanted.first()).is_some_and(|(old, new)| is_same(old, new));
            if is_kept
                || had.len() == wanted.len()
                || (time(had).is_some() && time(had) == time(wanted))
            {
                self.item(&typed[from], &had[0], &wanted[0])?;
                from += 1;
                to += 1;
            } else if had.len() < wanted.len() {
                self.add_item(typed.as_array()?, from, &wanted[0])?;
                to += 1;
            } else {
                self.edit(typed[from].as_value()?.span()?, None);
                from += 1;
            }
        }
        Some(())
    }

    /// It goes after the table's last value.
    fn add_entry(&mut self, table: &Item, key: &str, value: &Value) -> Option<()> {
        let Self { text, newline, .. } = *self;
        let entry = format!("{key} = {}", spell(value));
        let Some((keys, last)) = table.as_table_like()?.get_values().pop() else {
            let header = table.as_table()?.span()?;
            self.insert(line_end(text, header.end), format!("{newline}{entry}"));
            return Some(());
        };
        let name = keys[0].span()?.start;
        let end = last.span()?.end;
        // Both keep the first parts of a dotted key, and a line keeps its indent.
        if table.is_inline_table() {
            self.insert(end, format!(", {}{entry}", &text[key_start(text, name)..name]));
        } else {
            let lead = &text[line_start(text, name)..name];
            self.insert(line_end(text, end), format!("{newline}{lead}{entry}"));
        }
        Some(())
    }

    /// It gets a line of its own if its neighbour has one.
    fn add_item(&mut self, list: &Array, index: usize, value: &Value) -> Option<()> {
        let item = spell(value);
        let Range { start, end } = list.get(index).or(list.iter().last())?.span()?;
        let lead = &self.text[line_start(self.text, start)..start];
        let has_line = lead.trim().is_empty();
        let gap = if has_line { format!("{}{lead}", self.newline) } else { " ".into() };
        let line_end = line_end(self.text, end);
        if index < list.len() {
            self.insert(start, format!("{item},{gap}"));
        } else if has_line && list.trailing_comma() && line_end < list.span()?.end {
            self.insert(line_end, format!("{gap}{item},"));
        } else {
            self.insert(end, format!(",{gap}{item}"));
        }
        Some(())
    }

    /// Comments in `span` move above its first line.
    fn edit(&mut self, span: Range<usize>, new: Option<String>) {
        let old = &self.text[span.clone()];
        for token in Source::new(old).lex().filter(|token| token.kind() == TokenKind::Comment) {
            let comment = &old[token.span().start()..token.span().end()];
            self.insert(line_start(self.text, span.start), format!("{comment}{}", self.newline));
        }
        self.edits.push(Edit { span, new });
    }

    fn insert(&mut self, at: usize, new: String) {
        self.edits.push(Edit { span: at..at, new: Some(new) });
    }
}

/// What goes with a removed item or entry: a comma, and its line if that is left blank.
fn with_separator(text: &str, Range { mut start, mut end }: Range<usize>) -> Range<usize> {
    let first = line_start(text, start);
    let last = line_end(text, end);
    if let Some(rest) = text[end..].trim_start().strip_prefix(',') {
        end = text.len() - rest.trim_start_matches(' ').len();
    } else if let Some(lead) = text[first..start].trim_end().strip_suffix(',') {
        start = first + lead.len();
    }
    if end <= last && text[first..start].trim().is_empty() && text[end..last].trim().is_empty() {
        return first..text[last..].find('\n').map_or(last, |it| last + it + 1);
    }
    start..end
}

pub fn line_start(text: &str, at: usize) -> usize {
    let first_line = if text.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK.len() } else { 0 };
    text[..at].rfind('\n').map_or(first_line, |it| it + 1)
}

pub fn line_end(text: &str, at: usize) -> usize {
    text[at..].find(['\r', '\n']).map_or(text.len(), |it| at + it)
}

/// Where the whole of a dotted key starts, given one of its parts.
fn key_start(text: &str, part: usize) -> usize {
    let line = &text[line_start(text, part)..part];
    part - line.rsplit(['{', ',']).next().unwrap_or(line).trim_start().len()
}

/// As a person would type it: 1 for 1.0, `keys` first, and no easing that is the default.
pub fn spell(value: &Value) -> String {
    match value {
        Value::Array(items) => {
            format!("[{}]", items.iter().map(spell).collect::<Vec<_>>().join(", "))
        }
        Value::Table(table) => {
            let mut entries: Vec<_> =
                table.iter().map(|(key, it)| format!("{key} = {}", spell(it))).collect();
            entries.retain(|entry| entry != "easing = \"linear\"");
            entries.sort_by_key(|entry| !entry.starts_with("keys"));
            format!("{{ {} }}", entries.join(", "))
        }
        Value::Float(number) if number.abs() < 1e15 => number.to_string(),
        other => other.to_string(),
    }
}
