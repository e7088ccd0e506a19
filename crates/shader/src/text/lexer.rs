//! From text to tokens.

use std::rc::Rc;

use super::{Place, Result};
use crate::{directives::is_space, limits::MAX_NAME};

/// The longest come first.
const OPERATORS: [&str; 35] = [
    "<<=", ">>=", "==", "!=", "<=", ">=", "&&", "||", "^^", "<<", ">>", "++", "--", "+=", "-=",
    "*=", "/=", "%=", "&=", "|=", "^=", "##", "+", "-", "*", "/", "%", "<", ">", "=", "!", "&",
    "|", "^", "#",
];

/// What a token is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A name or a keyword.
    Word,
    /// What begins as a number, whether it is one or not.
    Number,
    /// An operator, a bracket or other punctuation.
    Symbol,
    /// With its quotes.
    Quoted,
    /// A character that the language lacks. It is an error only where an `#if` keeps it.
    Stray,
    /// What a parser puts after the last.
    End,
}

/// A word, a number or a symbol.
#[derive(Clone, Debug)]
pub struct Token {
    /// What it is.
    pub kind: Kind,
    /// As it is written.
    pub text: Rc<str>,
    /// Where it is, or where the macro that made it is used.
    pub place: Place,
    /// Whether it is the first of its line.
    pub starts_line: bool,
    /// Whether a space or a comment comes before it.
    pub follows_space: bool,
    /// The comment that describes the line which this token starts.
    pub comment: Option<Rc<str>>,
}

impl Token {
    /// One in the middle of a line.
    pub fn new(kind: Kind, text: &str, place: Place) -> Self {
        let text = text.into();
        Self { kind, text, place, starts_line: false, follows_space: true, comment: None }
    }

    /// Whether it is written so.
    pub fn is(&self, text: &str) -> bool {
        &*self.text == text
    }
}

/// Refuses the first character that the language lacks.
pub fn refuse_strays(tokens: &[Token]) -> Result<()> {
    let Some(stray) = tokens.iter().find(|it| it.kind == Kind::Stray) else { return Ok(()) };
    let code = stray.text.chars().next().map_or(0, u32::from);
    let shown = stray.text.escape_debug();
    stray.place.refuse(format!("unexpected character `{shown}` (U+{code:04X})"))
}

/// The tokens of a text that begins at `place`.
pub fn tokens(mut rest: &str, mut place: Place) -> Result<Vec<Token>> {
    let mut tokens: Vec<Token> = Vec::new();
    let mut comments = Comments::default();
    let mut starts_line = true;
    let mut follows_space = true;
    let mut first_of_line = 0;
    while let Some(first) = rest.chars().next() {
        let length = if first == ' ' {
            rest.len() - rest.trim_start_matches(' ').len()
        } else if is_space(first) {
            starts_line |= first == '\n';
            first.len_utf8()
        } else if first == '\\'
            && let Some(length) = continuation(rest)
        {
            length
        } else if first == '/'
            && let Some(length) = comment_length(rest, place)?
        {
            let before = tokens.get_mut(first_of_line).filter(|_| !starts_line);
            comments.add(&rest[..length], place.line, before);
            length
        } else {
            let (kind, length) = measure(rest, first);
            if kind != Kind::Quoted && length > MAX_NAME as usize {
                let cause = format!("a name or number has over {MAX_NAME} characters");
                return place.refuse(cause);
            }
            let mut token = Token::new(kind, &rest[..length], place);
            if starts_line {
                first_of_line = tokens.len();
                token.comment = comments.take(place.line);
            }
            tokens.push(Token { starts_line, follows_space, ..token });
            starts_line = false;
            follows_space = false;
            rest = &rest[length..];
            continue;
        };
        follows_space = true;
        if first != ' ' {
            place.line += rest[..length].matches('\n').count() as u32;
        }
        rest = &rest[length..];
    }
    Ok(tokens)
}

/// The length of a backslash that joins two lines.
fn continuation(text: &str) -> Option<usize> {
    let after = text.strip_prefix('\\')?.trim_start_matches([' ', '\t']).strip_prefix('\n')?;
    Some(text.len() - after.len())
}

fn comment_length(text: &str, place: Place) -> Result<Option<usize>> {
    if text.starts_with("//") {
        return Ok(Some(text.find('\n').unwrap_or(text.len())));
    }
    let Some(inside) = text.strip_prefix("/*") else { return Ok(None) };
    let end = inside.find("*/").ok_or_else(|| place.fault("this `/*` has no `*/`"))?;
    Ok(Some(end + "/**/".len()))
}

fn measure(text: &str, first: char) -> (Kind, usize) {
    let bytes = text.as_bytes();
    let is_in_word = |it: u8| it.is_ascii_alphanumeric() || it == b'_';
    if first.is_ascii_digit() || (first == '.' && bytes.get(1).is_some_and(u8::is_ascii_digit)) {
        let is_hex = text.starts_with("0x") || text.starts_with("0X");
        let goes_on = |pair: &&[u8]| match pair {
            [b'e' | b'E', b'+' | b'-'] => !is_hex,
            _ => is_in_word(pair[1]) || pair[1] == b'.',
        };
        return (Kind::Number, 1 + bytes.windows(2).take_while(goes_on).count());
    }
    if is_in_word(bytes[0]) {
        return (Kind::Word, bytes.iter().take_while(|it| is_in_word(**it)).count());
    }
    if first == '"' {
        let end = text[1..].find(['"', '\n']).filter(|end| bytes[end + 1] == b'"');
        return end.map_or((Kind::Stray, 1), |end| (Kind::Quoted, end + 2));
    }
    if matches!(first, '(' | ')' | '[' | ']' | '{' | '}' | ';' | ',' | '.' | '?' | ':' | '~') {
        return (Kind::Symbol, 1);
    }
    match OPERATORS.iter().find(|it| it.as_bytes()[0] == bytes[0] && text.starts_with(**it)) {
        Some(symbol) => (Kind::Symbol, symbol.len()),
        None => (Kind::Stray, first.len_utf8()),
    }
}

/// Picks the comment for a line: a `/** */` above it, else one beside it, else those right above.
#[derive(Default)]
struct Comments {
    above: String,
    last_line: u32,
    is_doc: bool,
    /// Whether the line that is being read has the best comment that it can get.
    is_settled: bool,
}

impl Comments {
    fn add(&mut self, comment: &str, line: u32, first_of_line: Option<&mut Token>) {
        let lines = comment.lines().map(|it| it.trim().trim_matches(['/', '*']));
        // What ends like a statement is code that was switched off.
        let words = lines.filter(|it| !it.ends_with(';')).flat_map(str::split_whitespace);
        let text = words.collect::<Vec<_>>().join(" ");
        if let Some(token) = first_of_line {
            if !self.is_settled && !text.is_empty() {
                token.comment = Some(text.into());
                self.is_settled = true;
            }
            return;
        }
        let is_doc = comment.starts_with("/**");
        if is_doc || line > self.last_line + 1 {
            self.above.clear();
        }
        self.above += " ";
        self.above += &text;
        self.is_doc = is_doc;
        self.last_line = line + comment.matches('\n').count() as u32;
    }

    fn take(&mut self, line: u32) -> Option<Rc<str>> {
        let above = std::mem::take(&mut self.above);
        let applies = !above.trim().is_empty() && (self.is_doc || line <= self.last_line + 1);
        self.is_settled = applies && self.is_doc;
        applies.then(|| above.trim().into())
    }
}
