//! The GLSL compiler's messages, in the terms of the user's own file.

use super::{names::PREFIX, source::Sources};

/// The most characters of the user's line that a message shows.
const QUOTED_CHARACTERS: usize = 120;
/// What the compiler says of a type that the user did not write.
const QUALIFIERS: [&str; 8] =
    ["temp", "global", "highp", "mediump", "lowp", "uniform", "const", "in"];

/// The first error, with the line that it is in. Later ones mostly follow from it.
pub(super) fn explain(log: &str, sources: &Sources) -> String {
    let in_users_file = |message: &str| {
        sources.files.iter().find_map(|file| {
            let (_, rest) = message.split_once(&format!("{}:", file.label()))?;
            let (line, cause) = rest.split_once(": error: ")?;
            let text = file.text.lines().nth(line.parse::<usize>().ok()?.checked_sub(1)?)?;
            let quoted: String = text.trim().chars().take(QUOTED_CHARACTERS).collect();
            Some(format!("{}:{line}: {}\n    {quoted}", file.path.display(), reworded(cause)))
        })
    };
    log.lines().find_map(in_users_file).unwrap_or_else(|| {
        let cause =
            log.lines().find_map(|it| it.split_once("error: ")).map_or(log, |(_, cause)| cause);
        format!("{}: {}", sources.files[0].path.display(), reworded(cause))
    })
}

fn reworded(cause: &str) -> String {
    let mut cause = cause.trim_start_matches("'' :").to_owned();
    while let Some(start) = cause.find("layout(") {
        let end = cause[start..].find(')').map_or(cause.len(), |end| start + end + 1);
        cause.replace_range(start..end, "");
    }
    let is_in_word = |it: char| it.is_ascii_alphanumeric() || it == '_';
    let mut text = String::new();
    let mut is_in_type = false;
    for piece in cause.split_inclusive(|it| !is_in_word(it)) {
        // A type is quoted with a space before its qualifiers.
        is_in_type |= text.ends_with("' ") && text.matches('\'').count() % 2 == 1;
        is_in_type &= !text.ends_with('\'');
        if !(is_in_type
            && piece.strip_suffix(' ').is_some_and(|it| it.is_empty() || QUALIFIERS.contains(&it)))
        {
            text += unmangled(piece);
        }
    }
    let mut text = text.split_whitespace().collect::<Vec<_>>().join(" ");
    for size in 2..=4 {
        for (scalar, letter) in [("float", ""), ("int", "i"), ("uint", "u"), ("bool", "b")] {
            text = text.replace(
                &format!("{size}-component vector of {scalar}"),
                &format!("{letter}vec{size}"),
            );
        }
        text = text.replace(&format!("{size}X{size} matrix of float"), &format!("mat{size}"));
    }
    // Of each pair of quotes, the first has lost what stood between it and the type.
    let parts = text
        .split('\'')
        .enumerate()
        .map(|(index, part)| if index % 2 == 1 { part.trim() } else { part });
    parts.collect::<Vec<_>>().join("`").replace("` :", "`:")
}

fn unmangled(word: &str) -> &str {
    let numbered =
        word.strip_prefix(PREFIX).map(|it| it.trim_start_matches(|it: char| it.is_ascii_digit()));
    numbered.and_then(|it| it.strip_prefix('_')).unwrap_or(word)
}
