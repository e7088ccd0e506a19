//! The tokens that GLSL's preprocessor would give.

use std::{collections::HashMap, rc::Rc};

use super::{depth, integer};
use crate::{
    compile::includes::{Included, Includes},
    conditions::{Branches, Truth},
    limits::MAX_GLSL_CONDITIONS,
    text::{
        Place, Result,
        lexer::{self, Kind, Token},
        macros::Macros,
    },
};

const PREDEFINED: [(&str, &str); 1] = [("VULKAN", "100")];
/// How the names of the compiler's other macros begin. Both sides of a test of one are measured.
const COMPILERS_MACROS: [&str; 2] = ["GL_", "__"];

struct Expander<'a, 'i, 'f> {
    includes: &'a mut Includes<'i, 'f>,
    names: &'a mut Vec<String>,
    /// By the name of the file, as one with a guard may be included many times.
    lexed: HashMap<String, Rc<[Token]>>,
    macros: Macros,
    branches: Branches,
    output: Vec<Token>,
}

/// It adds to `names` each file that a [`Place`] may mean.
pub(super) fn tokens(
    includes: &mut Includes<'_, '_>,
    own: Included,
    names: &mut Vec<String>,
) -> Result<Vec<Token>> {
    let (lexed, branches, output) = Default::default();
    let macros = Macros::new(&PREDEFINED);
    let mut expander = Expander { includes, names, lexed, macros, branches, output };
    expander.file(&own, 0)?;
    Ok(expander.output)
}

impl Expander<'_, '_, '_> {
    fn file(&mut self, included: &Included, depth: usize) -> Result<()> {
        let tokens = self.lex(included)?;
        let mut code = Vec::new();
        for line in tokens.chunk_by(|_, next| !next.starts_line) {
            match line {
                [hash, keyword, rest @ ..] if hash.is("#") => {
                    self.output.extend(self.macros.expand(std::mem::take(&mut code))?);
                    self.directive(keyword, rest, depth)?;
                }
                _ if self.branches.is_kept() != Truth::No => code.extend_from_slice(line),
                _ => {}
            }
        }
        self.output.extend(self.macros.expand(code)?);
        Ok(())
    }

    fn lex(&mut self, Included { name, file }: &Included) -> Result<Rc<[Token]>> {
        // A file that is left out this time has an empty text under the same name.
        if file.text.trim_start().is_empty() {
            return Ok(Rc::new([]));
        }
        if let Some(tokens) = self.lexed.get(name) {
            return Ok(Rc::clone(tokens));
        }
        self.names.push(name.clone());
        let start = Place { file: self.names.len() - 1, line: 1 };
        let tokens: Rc<[Token]> = lexer::tokens(&with_lines_joined(&file.text), start)?.into();
        self.lexed.insert(name.clone(), Rc::clone(&tokens));
        Ok(tokens)
    }

    fn directive(&mut self, keyword: &Token, rest: &[Token], depth: usize) -> Result<()> {
        let is_kept = self.branches.is_kept() != Truth::No;
        match (&*keyword.text, rest) {
            ("if" | "ifdef" | "ifndef", _) => {
                if self.branches.depth() >= MAX_GLSL_CONDITIONS as usize {
                    let cause = format!("`#if`s nest over {MAX_GLSL_CONDITIONS} deep");
                    return keyword.place.refuse(cause);
                }
                let condition = if is_kept { self.condition(keyword, rest)? } else { Truth::No };
                self.branches.open(condition);
            }
            ("elif", _) if self.branches.is_decided() => self.branches.take_next(Truth::No),
            ("elif", _) => {
                let condition = self.condition(keyword, rest)?;
                self.branches.take_next(condition);
            }
            ("else", _) => self.branches.take_next(Truth::Yes),
            ("endif", _) => self.branches.close(),
            _ if !is_kept => {}
            ("define", [name, body @ ..]) => self.macros.define(name, body)?,
            ("undef", [name, ..]) => self.macros.remove(&name.text),
            ("include", _) => self.include(keyword.place, rest, depth + 1)?,
            ("line", _) => depth::check(&self.macros.expand(rest.to_vec())?)?,
            _ => {}
        }
        Ok(())
    }

    fn include(&mut self, place: Place, path: &[Token], depth: usize) -> Result<()> {
        let spaced = path.iter().flat_map(|it| [if it.follows_space { " " } else { "" }, &it.text]);
        let written: String = spaced.collect();
        let Some(name) = written.trim().strip_prefix(['"', '<']) else { return Ok(()) };
        let name = name.split(['"', '>']).next().unwrap_or_default();
        let included = self.includes.resolve(name, &self.names[place.file], depth);
        if let Some(cause) = &self.includes.runaway {
            return place.refuse(cause);
        }
        match included {
            Ok(included) => self.file(&included, depth),
            Err(_) if self.branches.is_kept() == Truth::Unknown => Ok(()),
            Err(cause) => place.refuse(cause),
        }
    }

    fn condition(&mut self, keyword: &Token, mut rest: &[Token]) -> Result<Truth> {
        match (&*keyword.text, rest) {
            ("ifdef", [name, ..]) => return Ok(self.is_defined(name)),
            ("ifndef", [name, ..]) => return Ok(self.is_defined(name).not()),
            _ => {}
        }
        let mut tokens = Vec::new();
        while let [first, after @ ..] = rest {
            let (name, after) = match after {
                [open, name, _, after @ ..] if first.is("defined") && open.is("(") => (name, after),
                [name, after @ ..] if first.is("defined") => (name, after),
                _ => {
                    tokens.push(first.clone());
                    rest = after;
                    continue;
                }
            };
            tokens.push(match self.is_defined(name) {
                Truth::Yes => Token::new(Kind::Number, "1", name.place),
                Truth::No => Token::new(Kind::Number, "0", name.place),
                Truth::Unknown => name.clone(),
            });
            rest = after;
        }
        let tokens = self.macros.expand(tokens)?;
        depth::check(&tokens)?;
        Ok(match integer::evaluate(&tokens, &|name| (!is_compilers(name)).then_some(0)) {
            Some((0, [])) => Truth::No,
            Some((_, [])) => Truth::Yes,
            _ => Truth::Unknown,
        })
    }

    fn is_defined(&self, name: &Token) -> Truth {
        match &*name.text {
            name if self.macros.has(name) => Truth::Yes,
            // Shaders from the web test it, and Vulkan's GLSL with a desktop version never has it.
            "GL_ES" => Truth::No,
            name if is_compilers(name) => Truth::Unknown,
            _ => Truth::No,
        }
    }
}

fn is_compilers(name: &str) -> bool {
    COMPILERS_MACROS.iter().any(|start| name.starts_with(start))
}

/// In GLSL a backslash joins two lines even within a name or a comment. Later lines keep their numbers.
fn with_lines_joined(text: &str) -> String {
    let mut joined = String::new();
    let mut line_ends = 0;
    for line in text.split('\n') {
        line_ends += 1;
        joined += line.strip_suffix('\\').unwrap_or(line);
        if !line.ends_with('\\') {
            joined.extend(std::iter::repeat_n('\n', std::mem::take(&mut line_ends)));
        }
    }
    joined
}
