//! Makes changes in a TOML text and leaves the rest as it was typed, with all its comments.

use std::ops::Range;

use anyhow::{Context, Result};
use toml::{
    Spanned, Value,
    de::{DeTable, DeValue},
};
use toml_parser::{Source, lexer::TokenKind};

type Node<'a> = Spanned<DeValue<'a>>;

#[derive(Clone, Copy)]
enum Step<'a> {
    Key(&'a str),
    Index(usize),
}

/// Changes in `text` what differs from `before` to `after`. `before` says the same as `text`, but
/// may spell it otherwise. An unusual layout can defeat it, so check the result.
pub fn apply(text: &str, before: &Value, after: &Value) -> Result<String> {
    let mut patch = Patch { text: text.into() };
    patch.value(&[], &Value::Table(text.parse()?), before, after)?;
    Ok(patch.text)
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

/// It parses the text again for each change, so that no position is ever stale.
struct Patch {
    text: String,
}

impl Patch {
    fn value(&mut self, at: &[Step<'_>], typed: &Value, old: &Value, new: &Value) -> Result<()> {
        // A texture may stand for the table that has it as its `default`.
        let is_shorthand = typed.get("path").is_some() && old.get("path").is_none();
        match (typed, old, new) {
            _ if is_same(old, new) || is_same(typed, new) => Ok(()),
            (Value::Table(_), Value::Table(old), Value::Table(new)) if !is_shorthand => {
                self.table(at, typed, old, new)
            }
            (Value::Array(typed), Value::Array(old), Value::Array(new))
                if typed.len() == old.len() =>
            {
                self.list(at, typed, old, new)
            }
            _ => self.edit(at, |_, node| Some((node.span(), spell(new)))),
        }
    }

    fn table(
        &mut self,
        at: &[Step<'_>],
        typed: &Value,
        old: &toml::Table,
        new: &toml::Table,
    ) -> Result<()> {
        let empty = Value::Table(toml::Table::new());
        for key in new.keys().chain(old.keys().filter(|key| !new.contains_key(*key))) {
            let inside = [at, &[Step::Key(key)]].concat();
            // With no entries left, it may still have a header.
            let new = new.get(key).or((key == "params").then_some(&empty));
            match (typed.get(key), old.get(key), new) {
                (_, Some(old), Some(new)) if is_same(old, new) => {}
                (Some(typed), old, Some(new)) => {
                    self.value(&inside, typed, old.unwrap_or(typed), new)?
                }
                (None, _, Some(Value::Table(own))) if key == "params" => {
                    for (name, value) in own {
                        self.add_entry(at, &format!("params.{name}"), value)?;
                    }
                }
                (None, _, Some(new)) => self.add_entry(at, key, new)?,
                (Some(_), _, None) => self.remove_entry(at, key)?,
                (None, _, None) => {}
            }
        }
        Ok(())
    }

    fn list(
        &mut self,
        at: &[Step<'_>],
        typed: &[Value],
        old: &[Value],
        new: &[Value],
    ) -> Result<()> {
        let (mut from, mut to) = (0, 0);
        while from < old.len() || to < new.len() {
            let inside = [at, &[Step::Index(to)]].concat();
            let (had, wanted) = (&old[from..], &new[to..]);
            // A keyframe is known by its time.
            let time = |rest: &[Value]| rest.first()?.get(0)?.as_float();
            if had.len() == wanted.len() || (time(had).is_some() && time(had) == time(wanted)) {
                self.value(&inside, &typed[from], &had[0], &wanted[0])?;
                (from, to) = (from + 1, to + 1);
            } else if had.len() < wanted.len() {
                self.add_item(at, to, &wanted[0])?;
                to += 1;
            } else {
                self.edit(&inside, |text, node| Some(removal(text, node.span())))?;
                from += 1;
            }
        }
        Ok(())
    }

    /// It goes after the table's last value.
    fn add_entry(&mut self, at: &[Step<'_>], key: &str, value: &Value) -> Result<()> {
        let entry = format!("{key} = {}", spell(value));
        self.edit(at, |text, table| {
            let entries = table.get_ref().as_table()?.iter();
            let values = entries.filter(|(_, it)| is_after_equals(text, it));
            let last = values.max_by_key(|(_, it)| it.span().end);
            if is_after_equals(text, table) {
                let end = last.map_or(table.span().start + 1, |(_, it)| it.span().end);
                return Some((end..end, format!("{} {entry}", last.map_or("", |_| ","))));
            }
            let (key, value) = last.map(|(key, it)| (key.span().start, it.span().end))?;
            // The indent, and the first parts of a dotted key.
            let lead = &text[line_start(text, key)..key];
            let end = line_end(text, value);
            Some((end..end, format!("{}{lead}{entry}", newline(text))))
        })
    }

    fn remove_entry(&mut self, at: &[Step<'_>], key: &str) -> Result<()> {
        self.edit(at, |text, table| {
            let mut entries = table.get_ref().as_table()?.iter();
            let (name, value) = entries.find(|(name, _)| name.get_ref() == key)?;
            let start = match is_after_equals(text, table) {
                true => name.span().start,
                false => line_start(text, name.span().start),
            };
            Some(removal(text, start..value.span().end))
        })
    }

    /// It gets a line of its own if its neighbour has one.
    fn add_item(&mut self, at: &[Step<'_>], index: usize, value: &Value) -> Result<()> {
        let item = spell(value);
        self.edit(at, |text, list| {
            let items = list.get_ref().as_array()?;
            let Range { start, end } = items.get(index).or(items.last())?.span();
            let lead = &text[line_start(text, start)..start];
            let has_line = lead.trim().is_empty();
            let gap = if has_line { format!("{}{lead}", newline(text)) } else { " ".into() };
            let rest = &text[end..line_end(text, end)];
            Some(if index < items.len() {
                (start..start, format!("{item},{gap}"))
            } else if has_line && rest.starts_with(',') {
                (end + rest.len()..end + rest.len(), format!("{gap}{item},"))
            } else {
                (end..end, format!(",{gap}{item}"))
            })
        })
    }

    /// `choose` says what to replace, and with what. Comments in that part move above it.
    fn edit(
        &mut self,
        at: &[Step<'_>],
        choose: impl FnOnce(&str, &Node<'_>) -> Option<(Range<usize>, String)>,
    ) -> Result<()> {
        let root = Spanned::new(0..0, DeValue::Table(DeTable::parse(&self.text)?.into_inner()));
        let node = at.iter().try_fold(&root, |node, step| match *step {
            Step::Key(key) => node.get_ref().get(key),
            Step::Index(index) => node.get_ref().get(index),
        });
        let (span, new) =
            node.and_then(|it| choose(&self.text, it)).context("a change has no place in it")?;
        let old = &self.text[span.clone()];
        let comments: String = Source::new(old)
            .lex()
            .filter(|token| token.kind() == TokenKind::Comment)
            .map(|it| format!("{}{}", &old[it.span().start()..it.span().end()], newline(old)))
            .collect();
        let line = line_start(&self.text, span.start);
        self.text.replace_range(span, &new);
        self.text.insert_str(line, &comments);
        Ok(())
    }
}

/// Not so for a table that a header or a dotted key made.
fn is_after_equals(text: &str, node: &Node<'_>) -> bool {
    text[..node.span().start].trim_end().ends_with('=') || text[node.span()].starts_with('{')
}

/// Takes a comma with it, and its line if that is left blank.
fn removal(text: &str, Range { mut start, mut end }: Range<usize>) -> (Range<usize>, String) {
    let (first, last) = (line_start(text, start), line_end(text, end));
    if let Some(rest) = text[end..].trim_start().strip_prefix(',') {
        end = text.len() - rest.trim_start_matches(' ').len();
    } else if let Some(lead) = text[first..start].trim_end().strip_suffix(',') {
        start = first + lead.len();
    }
    if end <= last && text[first..start].trim().is_empty() && text[end..last].trim().is_empty() {
        (start, end) = (first, text[last..].find('\n').map_or(last, |it| last + it + 1));
    }
    (start..end, String::new())
}

fn line_start(text: &str, at: usize) -> usize {
    text[..at].rfind('\n').map_or(0, |it| it + 1)
}

fn line_end(text: &str, at: usize) -> usize {
    text[at..].find(['\r', '\n']).map_or(text.len(), |it| at + it)
}

fn newline(text: &str) -> &'static str {
    if text.contains("\r\n") { "\r\n" } else { "\n" }
}

/// As a person would type it: 1 for 1.0, `keys` first, and no easing that is the default.
fn spell(value: &Value) -> String {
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
