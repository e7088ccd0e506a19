//! The `#pragma ashfx` lines, which say what SPIR-V cannot: defaults, ranges and blending.

use std::path::Path;

use crate::{
    error::{Error, Result},
    shader::Blend,
};

const BLENDS: [(&str, Blend); 5] = [
    ("replace", Blend::Replace),
    ("replace_color", Blend::ReplaceColor),
    ("over", Blend::Over),
    ("over_color", Blend::OverColor),
    ("add", Blend::Add),
];

/// What a pragma says of one parameter.
#[derive(Default)]
pub(crate) struct Hint {
    /// The file and line.
    pub place: String,
    pub name: String,
    pub about: String,
    pub is_color: bool,
    pub is_toggle: bool,
    pub default: Option<Vec<f64>>,
    pub range: Option<[f64; 2]>,
}

#[derive(Default)]
pub(crate) struct Pragmas {
    pub blend: Option<Blend>,
    pub hints: Vec<Hint>,
}

impl Pragmas {
    pub fn read(&mut self, path: &Path, text: &str) -> Result<()> {
        for (number, line) in (1..).zip(text.lines()) {
            let (code, about) = line.split_once("//").unwrap_or((line, ""));
            let words: Vec<_> = code.split_whitespace().collect();
            let ["#pragma", "ashfx", words @ ..] = words.as_slice() else { continue };
            let place = format!("{}:{number}", path.display());
            let refuse =
                |form: &str| Error::ShaderSource { log: format!("{place}: expected {form}") };
            match words {
                ["blend", rest @ ..] => {
                    let found = BLENDS.iter().find(|(name, _)| rest == [*name]);
                    let choices = BLENDS.map(|(name, _)| name).join(", ");
                    self.blend =
                        Some(found.ok_or_else(|| refuse(&format!("one of: {choices}")))?.1);
                }
                ["param", name, rest @ ..] => {
                    let form = "`param NAME [color | toggle] [default VALUE...] [range MIN MAX]`";
                    let hint = Hint::parse(rest).ok_or_else(|| refuse(form))?;
                    self.hints.push(Hint {
                        place,
                        name: (*name).into(),
                        about: about.into(),
                        ..hint
                    });
                }
                _ => return Err(refuse("`param` or `blend` after `#pragma ashfx`")),
            }
        }
        Ok(())
    }
}

impl Hint {
    fn parse(mut words: &[&str]) -> Option<Self> {
        let mut hint = Self::default();
        while let Some((keyword, rest)) = words.split_first() {
            let finite = |word: &&str| word.parse().ok().filter(|number: &f64| number.is_finite());
            let numbers: Vec<_> = rest.iter().map_while(finite).collect();
            words = &rest[numbers.len()..];
            match (*keyword, numbers.as_slice()) {
                ("color", []) => hint.is_color = true,
                ("toggle", []) => hint.is_toggle = true,
                ("range", &[min, max]) if min <= max => hint.range = Some([min, max]),
                ("default", [_, ..]) => hint.default = Some(numbers),
                _ => return None,
            }
        }
        Some(hint)
    }
}
