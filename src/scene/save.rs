//! From a scene or a clip to its TOML.

use std::{
    fmt::Write as _,
    io::{self, Write as _},
    path::Path,
};

use atomic_write_file::AtomicWriteFile;
use toml::{Table, Value};

use super::{
    backdrop::{Backdrop, DEFAULT_SIZE},
    clip_keys,
    document::{Document, VERSION},
    error::SceneError,
    keyframes::write_easing,
    loaded::Scene,
    placement,
    texture_file::Source,
    variation,
};
use crate::{
    clip::{
        Cues, Ending, Head, Input, Keyframes, Layer, Origin, PrimitiveKind, Setting, Solid,
        UnitSolid,
    },
    effect::{BrushPath, BrushPoint, GodotVersion, Parameter, ParameterKind, ShaderRequest},
    error::as_typed,
    handle::TextureId,
    resources::Wrap,
};

impl Scene {
    /// Writes the scene as it is now, with its paths made relative to `path`. Comments are not
    /// kept. After an error a file that was there is as it was.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), SceneError> {
        let path = path.as_ref();
        write(self.document(), path).map_err(|cause| SceneError::new(path, None, cause))
    }
}

fn write(document: &Document, path: &Path) -> io::Result<()> {
    let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    if path.exists() && !path.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    if super::toml_file::is_imported(&path) {
        return Err(io::Error::other("a scene is saved as TOML, and not as a file of Godot's"));
    }
    let folder = &path.with_file_name("").canonicalize()?;
    let mut writer = Writer { text: String::new(), folder, document };
    writer.document(&clip_keys::name_of_file(&path))?;
    let mut file = AtomicWriteFile::open(&path)?;
    file.write_all(writer.text.as_bytes())?;
    file.commit()
}

fn made_in_code(what: &str) -> io::Error {
    io::Error::other(format!("`{what}` was made in code, so no file can name it"))
}

struct Writer<'a> {
    text: String,
    /// What paths are made relative to.
    folder: &'a Path,
    document: &'a Document,
}

impl Writer<'_> {
    fn line(&mut self, key: &str, value: impl Into<Value>) {
        // Writing to a String cannot fail.
        let _ = writeln!(self.text, "{key} = {}", value.into());
    }

    fn relative(&self, key: &str, path: &Path) -> io::Result<String> {
        let name_it = |cause| io::Error::other(format!("`{key}`: {}: {cause}", path.display()));
        if self.document.files.is_temporary(path) {
            let cause = format!("`{key}` has no file of its own: make a clip with `ashfx import`");
            return Err(io::Error::other(cause));
        }
        let real = path.canonicalize().map_err(name_it)?;
        let relative = pathdiff::diff_paths(&real, self.folder).unwrap_or(real);
        let text =
            relative.to_str().ok_or_else(|| name_it(io::Error::other("its name is not UTF-8")))?;
        Ok(text.replace(std::path::MAIN_SEPARATOR, "/"))
    }

    fn texture(&self, key: &str, texture: TextureId) -> io::Result<Value> {
        let file = self.document.files.file_of(texture).ok_or_else(|| made_in_code(key))?;
        let path = match &file.source {
            Source::Image(path) => self.relative(key, path)?,
            Source::Data(toml) => return toml.parse().map_err(io::Error::other),
        };
        let mut table = Table::new();
        table.extend(file.is_nearest.then(|| ("filter".to_owned(), "nearest".into())));
        let repeat = |wrap| match wrap {
            Wrap::Mirror => "mirror".into(),
            _ => (wrap == Wrap::Repeat).into(),
        };
        table.extend(file.wrap.map(|wrap| ("repeat".to_owned(), repeat(wrap))));
        table.extend(file.bleeds.map(|bleeds| ("bleed".to_owned(), bleeds.into())));
        if table.is_empty() {
            return Ok(path.into());
        }
        table.insert("path".into(), path.into());
        Ok(table.into())
    }

    fn solid(&self, solid: &Solid) -> io::Result<Value> {
        Ok(match solid {
            Solid::Unit(unit) => UnitSolid::NAMES[*unit as usize].0.into(),
            Solid::Primitive(shape) => {
                let mut keys =
                    table([("shape", Some(PrimitiveKind::NAMES[shape.kind as usize].0.into()))]);
                for key in shape.kind.parameters() {
                    keys.extend(
                        shape.given(&key.name).map(|it| (key.name.clone(), value(it, &key))),
                    );
                }
                keys.into()
            }
            Solid::Model(model) => {
                let file = self.document.files.meshes.file_of(model);
                let file = file.ok_or_else(|| made_in_code("mesh"))?;
                let path = self.relative("mesh", &file.path)?.into();
                match &file.name {
                    Some(name) => {
                        table([("path", Some(path)), ("name", Some(name.as_str().into()))]).into()
                    }
                    None => path,
                }
            }
        })
    }

    fn setting(&self, setting: &Setting, parameter: &Parameter) -> io::Result<Value> {
        Ok(match setting {
            Setting::Value(numbers) => value(numbers, parameter),
            Setting::Keyframes(keys) => keyframes(keys, parameter).into(),
            Setting::Texture(texture) => self.texture(parameter.name(), *texture)?,
            Setting::Input(name) => table([("param", Some(name.as_str().into()))]).into(),
            Setting::Ramp(_) => return Err(made_in_code(parameter.name())),
        })
    }

    fn head(&mut self, head: &Head) {
        self.line("duration", head.duration);
        match head.ending {
            Ending::Stop => {}
            Ending::Loop => match head.loop_span {
                Some(span) => self.line("loop", span.to_vec()),
                None => self.line("loop", true),
            },
            Ending::Hold => self.line("hold", true),
        }
        if head.finishes_loop {
            self.line("finish_loop", true);
        }
        if let Some(is_on_top) = head.is_on_top {
            self.line("on_top", is_on_top);
        }
        if head.pixels_per_unit != Head::DEFAULT_PIXELS_PER_UNIT {
            self.line("pixels_per_unit", head.pixels_per_unit);
        }
        if let Some(range) = head.range {
            self.line("range", range);
        }
    }

    fn input(&mut self, Input { name, about, default, range }: &Input) -> io::Result<()> {
        let is_one_number = matches!(default, Some(Setting::Value(value)) if value.len() == 1);
        let form = clip_keys::form_of_default(&self.document.script, name, is_one_number);
        let default = default.as_ref().zip(form).map(|(it, form)| self.setting(it, &form));
        let keys = [
            ("default", default.transpose()?),
            ("about", (!about.is_empty()).then(|| about.as_str().into())),
            ("range", range.map(|range| range.to_vec().into())),
        ];
        let is_bare = |letter: char| letter.is_ascii_alphanumeric() || letter == '_';
        let key = match !name.is_empty() && name.chars().all(is_bare) {
            true => name.clone(),
            false => quoted(name),
        };
        self.line(&key, table(keys));
        Ok(())
    }

    fn cues(&mut self, Cues { during, flashes, shakes }: &Cues) {
        if let Some(during) = during {
            self.line("during", during.to_vec());
        }
        for (key, names) in [("flashes", flashes), ("shakes", shakes)] {
            if !names.is_empty() {
                self.line(key, names.clone());
            }
        }
    }

    /// `file_name` is what a clip with no `name` would be called.
    fn document(&mut self, file_name: &str) -> io::Result<()> {
        let Document { script, backdrop, .. } = self.document;
        self.line("version", VERSION);
        if self.document.is_clip() {
            if script.name != file_name {
                self.line("name", script.name.as_str());
            }
            self.head(&script.head);
        }
        self.backdrop(backdrop)?;
        for (index, input) in script.inputs_in_use().enumerate() {
            self.text.push_str(if index == 0 { "\n[params]\n" } else { "" });
            self.input(input)?;
        }
        script.layers.iter().try_for_each(|layer| self.layer(layer))
    }

    fn backdrop(&mut self, backdrop: &Backdrop) -> io::Result<()> {
        let is_scene = !self.document.is_clip();
        if let Some(image) = backdrop.background.image {
            self.line("background", self.texture("background", image)?);
        }
        if is_scene || backdrop.size != DEFAULT_SIZE || backdrop.background.image.is_some() {
            self.line("size", backdrop.size.to_array().to_vec());
        }
        if let Some(ash::vk::Rect2D { offset, extent }) = backdrop.viewport {
            let (x, y) = (offset.x as u32, offset.y as u32);
            self.line("viewport", vec![x, y, extent.width, extent.height]);
        }
        if is_scene {
            self.line("time", backdrop.time);
        }
        if backdrop.white_level != 1.0 {
            self.line("white_level", as_typed(backdrop.white_level.into()));
        }
        if let Some(camera) = &backdrop.camera {
            self.text.push_str("\n[camera]\n");
            self.parameters(camera)?;
        }
        if let Some(view) = &backdrop.view {
            self.text.push_str("\n[view]\n");
            self.parameters(view)?;
        }
        Ok(())
    }

    fn layer(&mut self, layer: &Layer) -> io::Result<()> {
        self.text.push_str("\n[[effect]]\n");
        self.line("kind", layer.kind());
        if !layer.name().is_empty() {
            self.line("name", layer.name());
        }
        if let Some(parent) = layer.parent() {
            self.line("parent", parent);
        }
        if !layer.is_enabled() {
            self.line("enabled", false);
        }
        match &layer.origin {
            Origin::Code => return Err(made_in_code(layer.kind())),
            Origin::Named => {}
            Origin::Shader(request) => self.shader(request)?,
            Origin::Clip(path) => self.line("clip", self.relative("clip", path)?),
        }
        if let Some(solid) = layer.solid() {
            self.line("mesh", self.solid(solid)?);
        }
        if self.document.is_clip() {
            self.cues(&layer.cues);
        }
        self.parameters(layer)?;
        if let Some(size) = layer.resolution.filter(|_| !placement::implies_resolution(layer)) {
            self.line("resolution", size.to_array().to_vec());
        }
        match layer.brushes.as_slice() {
            [] => {}
            [BrushPath { points, radius: None, down: None }] => {
                self.line("brush_path", path(points))
            }
            brushes => self.line("brushes", brushes.iter().map(brush).collect::<Vec<_>>()),
        }
        Ok(())
    }

    fn shader(&mut self, request: &ShaderRequest) -> io::Result<()> {
        self.line("shader", self.relative("shader", &request.path)?);
        if let Some(version) = request.godot {
            self.line("godot", if version == GodotVersion::Three { 3 } else { 4 });
        }
        if request.has_stand_ins {
            self.line("stand_ins", true);
        }
        if let Some(vertex) = &request.vertex {
            self.line("vertex", self.relative("vertex", vertex)?);
        }
        Ok(())
    }

    /// Its setting, with its range and its curves. `None` if the layer has none of them.
    fn parameter(&self, layer: &Layer, name: &str) -> io::Result<Option<Value>> {
        let parameter = &layer.parameter(name).map_err(io::Error::other)?;
        let written = |setting| match placement::without_z(layer, setting, parameter) {
            Some((setting, parameter)) => self.setting(&setting, &parameter),
            None => self.setting(setting, parameter),
        };
        let setting = layer.setting(name).map(written).transpose()?;
        let varied = layer.variations.iter().filter(|(known, _)| known == name);
        let end = |numbers: &[f64]| value(numbers, parameter);
        let mut table: Table =
            varied.flat_map(|(_, it)| variation::write(it, parameter, end)).collect();
        match setting {
            _ if table.is_empty() => return Ok(setting),
            Some(Value::Table(keys)) => table.extend(keys),
            plain => table.extend(plain.map(|value| ("value".into(), value))),
        }
        Ok(Some(table.into()))
    }

    fn parameters(&mut self, layer: &Layer) -> io::Result<()> {
        let only_varied = layer.variations.iter().map(|(name, _)| name);
        let only_varied = only_varied.filter(|name| layer.setting(name).is_none());
        for name in layer.settings.iter().map(|(name, _)| name).chain(only_varied) {
            if !placement::is_overridden(layer, name)
                && let Some(value) = self.parameter(layer, name)?
            {
                self.line(name, value);
            }
        }
        // A scene's quad needs one, and a clip's is at the origin without.
        if let Some(center) = placement::missing_center(layer).filter(|_| !self.document.is_clip())
        {
            self.line(center, vec![0, 0]);
        }
        Ok(())
    }
}

fn value(numbers: &[f64], parameter: &Parameter) -> Value {
    if let Some(name) = numbers.first().and_then(|&it| parameter.accepts.choices.get(it as usize)) {
        return (*name).into();
    }
    let kind = parameter.kind();
    match parameter.count() {
        1 => single_value(numbers, kind),
        _ => numbers
            .chunks(kind.components())
            .map(|it| single_value(it, kind))
            .collect::<Vec<_>>()
            .into(),
    }
}

fn single_value(numbers: &[f64], kind: ParameterKind) -> Value {
    match (kind, numbers) {
        (ParameterKind::Toggle, [number]) => (*number != 0.0).into(),
        (ParameterKind::Whole, [number]) => (*number as i64).into(),
        (_, [number]) => (*number).into(),
        _ => numbers.to_vec().into(),
    }
}

fn keyframes(keyframes: &Keyframes, parameter: &Parameter) -> Table {
    let keys = keyframes.keys.iter().enumerate().map(|(index, (time, numbers))| {
        let easing = keyframes.easings.get(index).copied().flatten().map(write_easing);
        [(*time).into(), value(numbers, parameter)].into_iter().chain(easing).collect::<Vec<_>>()
    });
    let mut table = table([("easing", Some(write_easing(keyframes.easing)))]);
    table.insert("keys".into(), keys.collect::<Vec<_>>().into());
    table.extend(keyframes.loops.then(|| ("loop".into(), true.into())));
    table.extend(keyframes.times.clone().map(|name| ("times".into(), name.into())));
    table
}

fn path(points: &[BrushPoint]) -> Value {
    let point = |it: &BrushPoint| {
        vec![it.time, as_typed(it.position.x.into()), as_typed(it.position.y.into())]
    };
    points.iter().map(point).collect::<Vec<_>>().into()
}

fn brush(brush: &BrushPath) -> Table {
    let keys = [
        ("path", Some(path(&brush.points))),
        ("radius", brush.radius.map(Value::from)),
        ("down", brush.down.map(|down| down.to_vec().into())),
    ];
    table(keys)
}

/// As a key, which cannot be one of TOML's strings of many lines.
fn quoted(name: &str) -> String {
    let escaped = name.chars().map(|letter| match letter {
        '"' | '\\' | '\0'..' ' | '\x7f' => format!("\\u{:04x}", u32::from(letter)),
        _ => letter.into(),
    });
    format!("\"{}\"", escaped.collect::<String>())
}

/// Of the keys that have a value.
fn table<const N: usize>(keys: [(&str, Option<Value>); N]) -> Table {
    keys.into_iter().filter_map(|(key, value)| Some((key.into(), value?))).collect()
}
