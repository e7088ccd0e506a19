//! The `#` lines of GLSL text, as the preprocessor finds them.

/// A line that begins with `#`, outside any comment.
#[derive(Clone, Default)]
pub(crate) struct Directive {
    /// Where its `#` is in the text, in bytes.
    #[cfg_attr(not(feature = "compile"), allow(dead_code, reason = "only the compiler needs it"))]
    pub start: usize,
    /// The line of that, from 1.
    pub line: usize,
    /// What follows the `#`, with continued lines joined and comments taken out.
    code: String,
    /// Its closing `//` comment.
    pub comment: String,
}

impl Directive {
    pub fn words(&self) -> Vec<&str> {
        self.code.split_whitespace().collect()
    }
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
        let comment_marks: &[&str] = match within {
            Within::Code => &["/*", "//"],
            Within::BlockComment => &["*/"],
            Within::Quotes | Within::LineComment => &[],
        };
        let mut marks = ["\\\r\n", "\\\n", "\r\n"].iter().chain(comment_marks).copied();
        let mark = marks.find(|mark| rest.starts_with(mark));
        let piece = mark.unwrap_or(&rest[..letter.len_utf8()]);
        rest = &rest[piece.len()..];
        line += usize::from(piece.ends_with(['\n', '\r']));
        match (within, piece) {
            (_, "\\\r\n" | "\\\n") => {}
            (Within::BlockComment, "*/") => within = Within::Code,
            (Within::BlockComment, _) => {}
            (_, "\r\n" | "\n" | "\r") => {
                found.extend(open.take());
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
                open = Some(Directive { start, line, ..Directive::default() });
                is_line_blank = false;
            }
            _ => {
                if letter == '"' {
                    within = if within == Within::Code { Within::Quotes } else { Within::Code };
                }
                is_line_blank &= letter.is_whitespace();
                open.iter_mut().for_each(|it| it.code.push(letter));
            }
        }
    }
    found.extend(open);
    found
}
