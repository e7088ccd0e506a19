//! The `#` lines of GLSL text, as the preprocessor finds them.

use std::ops::Range;

/// A line that begins with `#`, outside any comment.
#[derive(Clone, Default)]
pub(crate) struct Directive {
    /// Where it is in the text, in bytes: from its `#` to the end of its last line.
    pub span: Range<usize>,
    /// The line of its `#`, from 1.
    pub line: usize,
    /// What follows the `#`, with continued lines joined and comments taken out.
    code: String,
    /// Its closing `//` comment.
    pub comment: String,
}

impl Directive {
    fn ending_at(self, end: usize) -> Self {
        Self { span: self.span.start..end, ..self }
    }

    pub fn words(&self) -> Vec<&str> {
        self.code.split(is_space).filter(|word| !word.is_empty()).collect()
    }
}

/// Web pages bring non-breaking and zero-width spaces with them.
pub(crate) fn is_space(it: char) -> bool {
    it.is_whitespace() || matches!(it, '\u{feff}' | '\u{200b}'..='\u{200f}' | '\u{2060}')
}

#[derive(Clone, Copy, PartialEq)]
enum Within {
    Code,
    Quotes,
    LineComment,
    BlockComment,
}

pub(crate) fn find(text: &str) -> Vec<Directive> {
    let mut found = Vec::new();
    let mut open: Option<Directive> = None;
    let mut within = Within::Code;
    let mut is_line_blank = true;
    let mut line = 1;
    let mut rest = text.trim_start_matches('\u{feff}');
    while let Some(letter) = rest.chars().next() {
        let start = text.len() - rest.len();
        let length = match (within, rest.as_bytes()) {
            (_, [b'\\', b'\r', b'\n', ..]) => 3,
            (_, [b'\\', b'\n' | b'\r', ..] | [b'\r', b'\n', ..])
            | (Within::Code, [b'/', b'*' | b'/', ..])
            | (Within::BlockComment, [b'*', b'/', ..]) => 2,
            _ => letter.len_utf8(),
        };
        let piece = &rest[..length];
        rest = &rest[piece.len()..];
        line += usize::from(matches!(piece.as_bytes(), [.., b'\n' | b'\r']));
        match (within, piece) {
            (_, "\\\r\n" | "\\\n" | "\\\r") => {}
            (Within::BlockComment, "*/") => within = Within::Code,
            (Within::BlockComment, _) => {}
            (_, "\r\n" | "\n" | "\r") => {
                found.extend(open.take().map(|it| it.ending_at(start)));
                within = Within::Code;
                is_line_blank = true;
            }
            (Within::LineComment, _) => open.iter_mut().for_each(|it| it.comment.push(letter)),
            (_, "//") => within = Within::LineComment,
            (_, "/*") => {
                within = Within::BlockComment;
                open.iter_mut().for_each(|it| it.code.push(' '));
            }
            (_, "#") if is_line_blank => {
                open = Some(Directive { span: start..start, line, ..Directive::default() });
                is_line_blank = false;
            }
            _ => {
                if letter == '"' {
                    within = if within == Within::Code { Within::Quotes } else { Within::Code };
                }
                is_line_blank &= is_space(letter);
                open.iter_mut().for_each(|it| it.code.push(letter));
            }
        }
    }
    found.extend(open.map(|it| it.ending_at(text.len())));
    found
}
