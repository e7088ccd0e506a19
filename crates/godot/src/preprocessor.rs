//! The `#` lines: conditions, definitions and includes.

use std::{
    collections::HashSet,
    path::{Path, PathBuf},
};

use super::{
    constant,
    lexer::{self, Kind, Token},
    macros::Macros,
    parser,
    source::{Place, Result, Sources},
};
use crate::limits::{MAX_FILES, MAX_NESTING};

/// Godot's own, as its Forward+ renderer sets them.
const PREDEFINED: [(&str, &str); 4] = [
    ("RENDERER_COMPATIBILITY", "0"),
    ("RENDERER_MOBILE", "1"),
    ("RENDERER_FORWARD_PLUS", "2"),
    ("CURRENT_RENDERER", "2"),
];

/// An `#if` whose `#endif` is still to come.
struct Condition {
    place: Place,
    is_kept: bool,
    /// Whether no later branch can be kept.
    is_decided: bool,
    has_else: bool,
}

struct Preprocessor<'a> {
    sources: &'a mut Sources,
    on_read: &'a mut dyn FnMut(&Path, &str),
    macros: Macros,
    /// Godot includes each file once.
    included: HashSet<PathBuf>,
    output: Vec<Token>,
}

/// The tokens that remain of the first of `sources`, which gains the files that it includes.
pub(super) fn run(
    sources: &mut Sources,
    on_read: &mut dyn FnMut(&Path, &str),
) -> Result<Vec<Token>> {
    let included = sources.files[0].path.canonicalize().into_iter().collect();
    let mut preprocessor = Preprocessor {
        sources,
        on_read,
        macros: Macros::new(&PREDEFINED),
        included,
        output: Vec::new(),
    };
    preprocessor.file(0)?;
    Ok(preprocessor.output)
}

impl Preprocessor<'_> {
    fn file(&mut self, file: usize) -> Result<()> {
        let tokens = lexer::tokens(&self.sources.files[file].text, Place { file, line: 1 })?;
        let mut conditions: Vec<Condition> = Vec::new();
        let mut code = Vec::new();
        for line in tokens.chunk_by(|_, next| !next.starts_line) {
            let is_kept = conditions.last().is_none_or(|it| it.is_kept);
            match line {
                [hash, name, rest @ ..] if hash.is("#") => {
                    self.output.extend(self.macros.expand(std::mem::take(&mut code))?);
                    match &*name.text {
                        "if" | "ifdef" | "ifndef" => self.open(name, rest, &mut conditions)?,
                        "elif" | "else" | "endif" => self.branch(name, rest, &mut conditions)?,
                        _ if is_kept => self.directive(name, rest)?,
                        _ => {}
                    }
                }
                _ if is_kept => code.extend_from_slice(line),
                _ => {}
            }
        }
        self.output.extend(self.macros.expand(code)?);
        conditions.last().map_or(Ok(()), |open| open.place.refuse("this `#if` has no `#endif`"))
    }

    fn open(&mut self, name: &Token, rest: &[Token], open: &mut Vec<Condition>) -> Result<()> {
        if open.len() >= MAX_NESTING as usize {
            return name.place.refuse(format!("`#if`s nest over {MAX_NESTING} deep"));
        }
        let is_skipped = open.last().is_some_and(|it| !it.is_kept);
        let is_kept = !is_skipped && self.holds(name, rest)?;
        let is_decided = is_kept || is_skipped;
        open.push(Condition { place: name.place, is_kept, is_decided, has_else: false });
        Ok(())
    }

    fn branch(&mut self, name: &Token, rest: &[Token], open: &mut Vec<Condition>) -> Result<()> {
        let Some(last) = open.pop().filter(|it| !it.has_else || name.is("endif")) else {
            return name.place.refuse(format!("this `#{}` belongs to no `#if`", name.text));
        };
        if !name.is("endif") {
            let has_else = name.is("else");
            let is_kept = !last.is_decided && (has_else || self.holds(name, rest)?);
            open.push(Condition {
                is_kept,
                is_decided: last.is_decided || is_kept,
                has_else,
                ..last
            });
        }
        Ok(())
    }

    fn holds(&mut self, name: &Token, mut rest: &[Token]) -> Result<bool> {
        if name.is("ifdef") || name.is("ifndef") {
            return Ok(self.macros.has(&macro_name(name, rest)?.text) == name.is("ifdef"));
        }
        let number = |truth| Token::new(Kind::Number, if truth { "1" } else { "0" }, name.place);
        let mut tokens = Vec::new();
        while let [first, after @ ..] = rest {
            let (token, after) = match after {
                [open, word, close, after @ ..]
                    if first.is("defined") && open.is("(") && close.is(")") =>
                {
                    (number(self.macros.has(&word.text)), after)
                }
                [word, after @ ..] if first.is("defined") => {
                    (number(self.macros.has(&word.text)), after)
                }
                _ => (first.clone(), after),
            };
            tokens.push(token);
            rest = after;
        }
        let condition = parser::condition(self.macros.expand(tokens)?, name.place)?;
        // As in C, a name that is no macro counts as 0.
        let value = constant::evaluate(&condition, &|_| Some(constant::Value::whole(0.0)));
        let fault = || name.place.fault(format!("cannot work out this `#{}`", name.text));
        Ok(value.and_then(|it| it.single()).ok_or_else(fault)? != 0.0)
    }

    fn directive(&mut self, name: &Token, rest: &[Token]) -> Result<()> {
        match &*name.text {
            "define" => self.macros.define(macro_name(name, rest)?, &rest[1..])?,
            "undef" => self.macros.remove(&macro_name(name, rest)?.text),
            "include" => self.include(name.place, rest)?,
            "pragma" => {}
            "error" => {
                let spaced =
                    |it: &Token| [if it.follows_space { " " } else { "" }, &it.text].concat();
                let message: String = rest.iter().map(spaced).collect();
                return name.place.refuse(format!("#error{message}"));
            }
            other => return name.place.refuse(format!("Godot has no directive `#{other}`")),
        }
        Ok(())
    }

    fn include(&mut self, place: Place, rest: &[Token]) -> Result<()> {
        let Some(quoted) = rest.first().filter(|it| it.kind == Kind::Quoted) else {
            return place.refuse("expected a path in quotes after `#include`");
        };
        // Godot takes either slash on every system.
        let name = &quoted.text.trim_matches('"').replace('\\', "/");
        let path = match name.split_once("://") {
            Some(("res", inside)) => project_folder(&self.sources.files[0].path).join(inside),
            Some(_) => {
                return place.refuse(format!("include `{name}` by its `res://` path instead"));
            }
            None => self.sources.files[place.file].path.with_file_name(name),
        };
        if path.canonicalize().is_ok_and(|real| !self.included.insert(real)) {
            return Ok(());
        }
        if self.sources.files.len() >= MAX_FILES as usize {
            return place.refuse(format!("`{name}` makes over {MAX_FILES} files"));
        }
        let file = self.sources.read(&path, self.on_read);
        self.file(file.map_err(|cause| place.fault(format!("cannot include `{name}`: {cause}")))?)
    }
}

fn macro_name<'a>(directive: &Token, rest: &'a [Token]) -> Result<&'a Token> {
    let fault = || directive.place.fault(format!("expected a name after `#{}`", directive.text));
    rest.first().filter(|it| it.kind == Kind::Word).ok_or_else(fault)
}

/// What `res://` stands for: the nearest folder up with a `project.godot`, else the shader's own.
fn project_folder(shader: &Path) -> PathBuf {
    let real = shader.canonicalize().unwrap_or_else(|_| shader.into());
    let project = real.ancestors().skip(1).find(|it| it.join("project.godot").is_file());
    project.or(shader.parent()).unwrap_or(shader).into()
}
