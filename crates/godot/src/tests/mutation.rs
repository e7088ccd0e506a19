//! No edit of a shader makes the translator panic or hang, or blame anything but that file.

use std::fs;

use super::{FOUR, THREE, build_file};
use crate::{
    Version::{Four, Three},
    translate,
};

const ROUNDS: usize = 1_000;
/// The GLSL compiler is slow, so it sees only some of the shaders that are translated.
const COMPILE_ONE_IN: usize = 8;
const INSERTS: [&str; 16] = [
    "(",
    "}",
    "[",
    "\"",
    "/*",
    "\\\n",
    "\n#define x x(",
    "\n#if ",
    "##",
    "\u{a0}",
    "\u{1f600}",
    "\0",
    "99999999999",
    "[-1]",
    "/ 0",
    "1e999",
];

pub(super) struct Random(pub u64);

impl Random {
    pub fn below(&mut self, end: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (self.0 >> 33) as usize % end
    }
}

pub(super) fn mutated(text: &str, random: &mut Random) -> String {
    let is_in_word = |it: &u8| it.is_ascii_alphanumeric() || *it == b'_';
    let pieces = text.as_bytes().chunk_by(|a, b| is_in_word(a) && is_in_word(b));
    let mut pieces: Vec<_> = pieces.map(|it| str::from_utf8(it).unwrap()).collect();
    for _ in 0..=random.below(3) {
        let (at, other) = (random.below(pieces.len()), random.below(pieces.len()));
        match random.below(5) {
            0 => pieces[at] = "",
            1 => pieces[at] = pieces[other],
            2 => pieces.swap(at, other),
            3 => pieces.insert(at, INSERTS[other % INSERTS.len()]),
            _ => pieces[at.min(other)..at.max(other)].fill(""),
        }
    }
    pieces.concat()
}

#[test]
fn mutated_shaders_are_translated_or_refused() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.gdshader");
    let mut random = Random(1);
    let mut translated = 0;
    for round in 0..ROUNDS {
        let (text, version) = if round % 4 == 0 { (THREE, Three) } else { (FOUR, Four) };
        let text = mutated(text, &mut random);
        fs::write(&path, &text).unwrap();
        let mut result = translate(&path, version, crate::Surface::Usual, &mut |_, _| {});
        translated += usize::from(result.is_ok());
        if result.is_ok() && translated % COMPILE_ONE_IN == 0 {
            result = build_file(&path, version);
        }
        let Err(error) = result else { continue };
        let rest = error.strip_prefix(&format!("{}:", path.display())).unwrap_or_default();
        let has_line = rest.starts_with(|it: char| it.is_ascii_digit());
        assert!(has_line && !rest.contains("gd_") && !rest.contains("ashfx"), "{error}\n{text}");
    }
    assert!((ROUNDS / 20..ROUNDS / 2).contains(&translated), "{translated} were translated");
}
