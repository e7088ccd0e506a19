//! The uniforms that a shader declares, and a material's values in their types.

use std::path::Path;

use ashfx_shader::limits::{MAX_COLOR, MAX_PARAMETER_BYTES};

use crate::{
    constant,
    import::{Value, numbers},
    parser, preprocessor,
    source::{File, Sources},
    syntax::{Expression, Global, Length, Uniform},
};

/// Those of `code`, which stands in the file at `path`. An error names the file and the line.
pub(super) fn declared(path: &Path, code: &str) -> Result<Vec<Uniform>, String> {
    let text = code.trim_start_matches('\u{feff}').replace("\r\n", "\n");
    let mut sources = Sources { files: vec![File { path: path.into(), text }] };
    let shader = preprocessor::run(&mut sources, &mut |_, _| {}).and_then(parser::shader);
    let globals = shader.map_err(|fault| sources.describe(&fault))?.globals;
    let uniform = |it| if let Global::Uniform(uniform) = it { Some(uniform) } else { None };
    Ok(globals.into_iter().filter_map(uniform).collect())
}

fn constant(expression: &Expression) -> Option<f64> {
    constant::evaluate(expression, &|_| None)?.single()
}

impl Uniform {
    fn type_name(&self) -> &str {
        &self.variable.of.name.text
    }

    /// The digit that ends a vector's or a matrix's type, or else 1.
    fn side(&self) -> usize {
        self.type_name().chars().last().and_then(|it| it.to_digit(5)).unwrap_or(1).max(1) as usize
    }

    /// The numbers in one value of its type.
    pub(super) fn width(&self) -> usize {
        self.side().pow(if self.type_name().starts_with("mat") { 2 } else { 1 })
    }

    fn is_hinted(&self, hint: &str) -> bool {
        self.hints.iter().any(|it| &*it.name.text == hint)
    }

    pub(super) fn holds_texture(&self) -> bool {
        self.type_name().contains("sampler")
    }

    /// Whether the engine gives it its texture.
    pub(super) fn shows_the_frame(&self) -> bool {
        ["hint_screen_texture", "hint_depth_texture", "hint_normal_roughness_texture"]
            .iter()
            .any(|hint| self.is_hinted(hint))
    }

    /// Whether it is one number or one vector.
    pub(super) fn is_simple(&self) -> bool {
        matches!(self.variable.of.length, Length::NoArray) && !self.type_name().starts_with("mat")
    }

    pub(super) fn slider(&self) -> Option<[f64; 2]> {
        let hint = self.hints.iter().find(|it| &*it.name.text == "hint_range")?;
        let [low, high] = [constant(hint.arguments.first()?)?, constant(hint.arguments.get(1)?)?];
        (low < high).then_some([low, high])
    }

    /// `value` as this uniform takes it. As in Godot, spare numbers are dropped and missing ones are 0.
    pub(super) fn converted(&self, value: &Value) -> toml::Value {
        let name = self.type_name();
        let (side, width) = (self.side(), self.width());
        let flat = |it: &Value| it.number().map_or_else(|| it.numbers().to_vec(), |it| vec![it]);
        let one = |value: &Value| {
            let mut given = flat(value);
            match given[..] {
                _ if name.starts_with("mat") => given = matrix(&given, side),
                [bits] if name.starts_with("bvec") => {
                    given = (0..side).map(|bit| f64::from(bits as u32 >> bit & 1)).collect();
                }
                [_, _, _] if self.is_hinted("source_color") => given.push(1.0),
                _ => {}
            }
            given.resize(width, 0.0);
            given
        };
        let mut all = match (&self.variable.of.length, value) {
            (Length::NoArray, _) => one(value),
            (_, Value::List(items)) => items.iter().flat_map(one).collect(),
            _ => flat(value),
        };
        if let Length::Given(length) = &self.variable.of.length {
            let length = constant(length).map_or(all.len().div_ceil(width), |it| it as usize);
            all.resize(length.min(MAX_PARAMETER_BYTES as usize) * width, 0.0);
        }
        all.iter_mut().enumerate().for_each(|(index, it)| *it = self.limited(*it, index % width));
        match all[..] {
            [truth] if name == "bool" && self.is_simple() => (truth != 0.0).into(),
            [number] if self.is_simple() => number.into(),
            _ => numbers(&all),
        }
    }

    /// One number of a value, within what its type holds.
    fn limited(&self, number: f64, channel: usize) -> f64 {
        match self.type_name().as_bytes() {
            [b'b', ..] => f64::from(number != 0.0),
            [b'i', ..] => f64::from(number as i32),
            [b'u', ..] => f64::from(number as u32),
            b"vec3" | b"vec4" if self.is_hinted("source_color") => {
                number.clamp(0.0, if channel == 3 { 1.0 } else { MAX_COLOR.into() })
            }
            _ => number,
        }
    }
}

/// Column by column. Godot writes a `Basis`, also within a `Transform3D`, row by row.
fn matrix(given: &[f64], side: usize) -> Vec<f64> {
    let entry = |index: usize| match (given.len(), index / side, index % side) {
        (9 | 12, column @ 0..3, row @ 0..3) => given[3 * row + column],
        (12, 3, row @ 0..3) => given[9 + row],
        (4 | 6, column @ 0..2, row @ 0..2) => given[2 * column + row],
        (16, column, row) => given[4 * column + row],
        (_, column, row) => f64::from(column == row),
    };
    (0..side * side).map(entry).collect()
}
