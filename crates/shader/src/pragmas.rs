//! The `#pragma ashfx` lines, which say what SPIR-V cannot: defaults, ranges and blending.

use std::path::Path;

use crate::{
    Blend,
    conditions::{self, Truth},
    directives::{self, Directive},
};

/// Each blend with its name in a pragma. A packed clip numbers them in this order.
pub const BLENDS: [(&str, Blend); 8] = [
    ("replace", Blend::Replace),
    ("replace_color", Blend::ReplaceColor),
    ("over", Blend::Over),
    ("over_color", Blend::OverColor),
    ("add", Blend::Add),
    ("subtract", Blend::Subtract),
    ("multiply", Blend::Multiply),
    ("premultiplied", Blend::Premultiplied),
];

/// What a pragma says of one parameter.
#[derive(Default)]
pub struct Hint {
    /// The file and line.
    pub place: String,
    /// The member or the texture, as the SPIR-V names it.
    pub name: String,
    /// What the parameter is called, where `name` is not the one that the user wrote.
    pub shown_as: Option<String>,
    /// Its description.
    pub about: String,
    /// Whether a `vec3` or `vec4` is a colour.
    pub is_color: bool,
    /// Whether an integer is on or off.
    pub is_toggle: bool,
    /// All the numbers of its first value.
    pub default: Option<Vec<f64>>,
    /// Whether the default was written with `true` or `false`.
    pub has_bool_default: bool,
    /// The ends of its slider.
    pub range: Option<[f64; 2]>,
}

/// The faces that are drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Faces {
    /// Those that look at the camera.
    Front,
    /// The others.
    Back,
    /// All of them.
    Both,
}

/// What a material decides in place of its layer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Material {
    /// Which faces it draws.
    pub faces: Faces,
    /// Whether it writes depth.
    pub writes_depth: bool,
}

/// What all the pragmas of a shader say.
#[derive(Default)]
pub struct Pragmas {
    /// How its output meets what is there.
    pub blend: Option<Blend>,
    /// How far its vertex stage may move a vertex out of a mesh's bounds.
    pub displacement: Option<f32>,
    /// In the order that they were written.
    pub hints: Vec<Hint>,
    /// Whether it shades a sprite as a 2D engine would. Its first texture is the sprite, whose cell
    /// its UVs run over, it blends sRGB-encoded values on every target, and it may read any level
    /// of the screen. Its variant 0 counts positions from the middle, and 1 from the corner.
    pub is_sprite_shader: bool,
    /// If it shades a surface as a 3D engine's material would. It may read any level of the screen.
    pub material: Option<Material>,
}

impl Pragmas {
    /// The pragmas of one text, with no compiler. One that may or may not be compiled is refused.
    /// An error begins with `name` and the line.
    pub fn of_text(name: &str, text: &str) -> Result<Self, String> {
        let mut pragmas = Self::default();
        let directives = directives::find(text);
        let all = directives.iter().zip(conditions::kept(&directives));
        for (directive, is_kept) in all.filter(|(directive, _)| is_pragma(directive)) {
            match is_kept {
                Truth::Yes => pragmas.add(name.as_ref(), directive)?,
                Truth::No => {}
                Truth::Unknown => {
                    let cause = "only a compiler can tell whether the `#if` round this pragma \
                        holds; move the pragma out of it";
                    return Err(format!("{name}:{}: {cause}", directive.line));
                }
            }
        }
        Ok(pragmas)
    }

    /// Takes from another stage's pragmas what these do not say.
    #[cfg(feature = "compile")]
    pub(crate) fn fill_from(&mut self, other: Self) {
        self.blend = self.blend.or(other.blend);
        self.displacement = self.displacement.or(other.displacement);
        self.hints.extend(other.hints);
    }

    pub(crate) fn add(&mut self, path: &Path, pragma: &Directive) -> Result<(), String> {
        let place = format!("{}:{}", path.display(), pragma.line);
        let refuse = |form: &str| format!("{place}: expected {form}");
        match pragma.words().as_slice() {
            [_, _, "blend", rest @ ..] => {
                let found = BLENDS.iter().find(|(name, _)| rest == [*name]);
                let choices = BLENDS.map(|(name, _)| name).join(", ");
                self.blend = Some(found.ok_or_else(|| refuse(&format!("one of: {choices}")))?.1);
            }
            [_, _, "displacement", rest @ ..] => {
                let distance =
                    rest.join(" ").parse().ok().filter(|it| (0.0..=f32::MAX).contains(it));
                self.displacement =
                    Some(distance.ok_or_else(|| refuse("a distance of 0 or more"))?);
            }
            [_, _, "param", name, rest @ ..] => {
                let form = "`param NAME [color | toggle] [default VALUE...] [range MIN MAX]`";
                let hint = Hint::parse(rest).ok_or_else(|| refuse(form))?;
                let about = pragma.comment.clone();
                self.hints.push(Hint { place, name: (*name).into(), about, ..hint });
            }
            _ => return Err(refuse("`displacement`, `param` or `blend` after `#pragma ashfx`")),
        }
        Ok(())
    }
}

pub(crate) fn is_pragma(directive: &Directive) -> bool {
    directive.words().starts_with(&["pragma", "ashfx"])
}

impl Hint {
    fn parse(mut words: &[&str]) -> Option<Self> {
        let mut hint = Self::default();
        while let Some((keyword, rest)) = words.split_first() {
            let is_default = *keyword == "default";
            let number = |word: &&str| match word.parse::<bool>() {
                Ok(truth) if is_default => {
                    hint.has_bool_default = true;
                    Some(f64::from(truth))
                }
                _ => word.parse().ok().filter(|number: &f64| number.is_finite()),
            };
            let numbers: Vec<_> = rest.iter().map_while(number).collect();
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
