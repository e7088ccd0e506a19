//! Removes and adds whole `[[effect]]` tables in a TOML text, and leaves the rest as it was typed.

use std::ops::Range;

use anyhow::{Context, Result};
use toml::Value;
use toml_edit::{Document, Table};

use crate::patch::{line_end, line_start, spell};

/// Removes the effects at `removed`, which is in order, and adds those that `after` has beyond the
/// rest, as `written` spells them. `before` says the same as `text`, and then as the result.
pub fn update(
    text: &str,
    before: &mut Value,
    removed: &[usize],
    after: &Value,
    written: &Value,
) -> Result<String> {
    let effects_of =
        |it: &Value| it.get("effect").and_then(Value::as_array).cloned().unwrap_or_default();
    let (mut effects, mut result) = (effects_of(before), text.to_owned());
    let document = Document::parse(text)?;
    // Any others were added, and removed again.
    let count = effects.len();
    for &number in removed.iter().rev().filter(|&&number| number < count) {
        let table = document["effect"].as_array_of_tables().and_then(|it| it.get(number));
        let lines = table.and_then(|table| lines_of(text, table));
        result.replace_range(lines.context("an effect has no header of its own")?, "");
        effects.remove(number);
    }

    let newline = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let added = effects_of(after).into_iter().zip(effects_of(written)).skip(effects.len());
    for (effect, written) in added {
        let mut entries: Vec<_> = written.as_table().into_iter().flatten().collect();
        entries.sort_by_key(|(key, _)| (*key != "kind", *key != "name"));
        let gap = if result.ends_with('\n') { "" } else { newline };
        result += &format!("{gap}{newline}[[effect]]{newline}");
        for (key, value) in entries {
            result += &format!("{key} = {}{newline}", spell(value));
        }
        effects.push(effect);
    }
    if let Some(root) = before.as_table_mut() {
        root.remove("effect");
        root.extend((!effects.is_empty()).then(|| ("effect".into(), effects.into())));
    }
    Ok(result)
}

/// With the comments just above its header, and the blank line above those.
fn lines_of(text: &str, table: &Table) -> Option<Range<usize>> {
    let mut start = line_start(text, table.span()?.start);
    while let Some(above) =
        text[..start].strip_suffix('\n').map(|rest| line_start(text, rest.len()))
    {
        let line = text[above..start].trim();
        if line.is_empty() || line.starts_with('#') {
            start = above;
        }
        if !line.starts_with('#') {
            break;
        }
    }
    let end = line_end(text, end_of(table)?);
    Some(start..text[end..].find('\n').map_or(text.len(), |it| end + it + 1))
}

/// Of its last value, in any table within it.
fn end_of(table: &Table) -> Option<usize> {
    let ends = table.iter().filter_map(|(_, item)| match item.as_array_of_tables() {
        Some(tables) => tables.iter().filter_map(end_of).max(),
        None => item.as_table().map_or_else(|| Some(item.span()?.end), end_of),
    });
    ends.chain(table.span().map(|span| span.end)).max()
}
