//! From a scene or a clip to its TOML.

use std::{
    fmt::Write as _,
    io::{self, Write as _},
    path::Path,
};

use atomic_write_file::AtomicWriteFile;
use toml::{Table, Value};

use super::{
    Item, Scene, VERSION,
    body::{Origin, SceneEffect},
    clip_keys::{DEFAULT_PIXELS_PER_UNIT, Declared},
    item::{Entry, Written},
    load::DEFAULT_SIZE,
    texture_file::TextureFile,
};
use crate::{
    builtin::BrushPoint,
    clip::{
        EASINGS, Keyframes, ScriptedBrush, Solid,
        script::{Cues, Ending, Head},
    },
    effect::{Parameter, ParameterKind},
    error::as_typed,
};

pub(super) fn write(scene: &Scene, path: &Path) -> io::Result<()> {
    let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    if path.exists() && !path.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    let folder = &path.with_file_name("").canonicalize()?;
    let mut writer = Writer { text: String::new(), folder, is_clip: scene.clip.is_some() };
    writer.scene(scene)?;
    let mut file = AtomicWriteFile::open(&path)?;
    file.write_all(writer.text.as_bytes())?;
    file.commit()
}

struct Writer<'a> {
    text: String,
    /// What paths are made relative to.
    folder: &'a Path,
    is_clip: bool,
}

impl Writer<'_> {
    fn line(&mut self, key: &str, value: impl Into<Value>) {
        // Writing to a String cannot fail.
        let _ = writeln!(self.text, "{key} = {}", value.into());
    }

    fn relative(&self, key: &str, path: &Path) -> io::Result<String> {
        let name_it = |cause| io::Error::other(format!("`{key}`: {}: {cause}", path.display()));
        let real = path.canonicalize().map_err(name_it)?;
        let relative = pathdiff::diff_paths(&real, self.folder).unwrap_or(real);
        let text =
            relative.to_str().ok_or_else(|| name_it(io::Error::other("its name is not UTF-8")))?;
        Ok(text.replace(std::path::MAIN_SEPARATOR, "/"))
    }

    fn texture(&self, key: &str, file: &TextureFile) -> io::Result<Value> {
        let path = self.relative(key, &file.path)?;
        let mut table = Table::new();
        table.extend(file.is_nearest.then(|| ("filter".to_owned(), "nearest".into())));
        table.extend(file.repeats.map(|repeats| ("repeat".to_owned(), repeats.into())));
        if table.is_empty() {
            return Ok(path.into());
        }
        table.insert("path".into(), path.into());
        Ok(table.into())
    }

    fn written(&self, Entry { parameter, written }: &Entry) -> io::Result<Value> {
        Ok(match written {
            Written::Value(numbers) => value(numbers, parameter),
            Written::Keyframes(keys) => keyframes(keys, parameter).into(),
            Written::Texture(file, _) => self.texture(parameter.name(), file)?,
            Written::Input(name) => table([("param", Some(name.as_str().into()))]).into(),
        })
    }

    fn head(&mut self, head: &Head) {
        self.line("duration", head.duration);
        match head.ending {
            Ending::Stop => {}
            Ending::Loop => self.line("loop", true),
            Ending::Hold => self.line("hold", true),
        }
        if let Some(is_on_top) = head.is_on_top {
            self.line("on_top", is_on_top);
        }
        if head.pixels_per_unit != DEFAULT_PIXELS_PER_UNIT {
            self.line("pixels_per_unit", head.pixels_per_unit);
        }
    }

    fn declared(&mut self, Declared { name, about, default, range }: &Declared) -> io::Result<()> {
        let keys = [
            ("default", default.as_ref().map(|entry| self.written(entry)).transpose()?),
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

    fn scene(&mut self, scene: &Scene) -> io::Result<()> {
        self.line("version", VERSION);
        scene.clip.iter().for_each(|parts| self.head(&parts.head));
        if let Some((file, _)) = &scene.background.image {
            self.line("background", self.texture("background", file)?);
        }
        if scene.clip.is_none() || scene.size != DEFAULT_SIZE || scene.background.image.is_some() {
            self.line("size", scene.size.to_array().to_vec());
        }
        if let Some(ash::vk::Rect2D { offset, extent }) = scene.viewport {
            self.line(
                "viewport",
                vec![offset.x as u32, offset.y as u32, extent.width, extent.height],
            );
        }
        if scene.clip.is_none() {
            self.line("time", scene.time);
        }
        if scene.white_level != 1.0 {
            self.line("white_level", as_typed(scene.white_level.into()));
        }
        if let Some(camera) = &scene.camera {
            self.text.push_str("\n[camera]\n");
            self.parameters(camera)?;
        }
        if let Some(view) = &scene.view {
            self.text.push_str("\n[view]\n");
            self.parameters(view)?;
        }
        let declared = scene.clip.iter().flat_map(|parts| parts.in_use(&scene.effects));
        for (index, declared) in declared.enumerate() {
            self.text.push_str(if index == 0 { "\n[params]\n" } else { "" });
            self.declared(declared)?;
        }
        scene.effects.iter().try_for_each(|item| self.effect(item))
    }

    fn effect(&mut self, item: &Item) -> io::Result<()> {
        self.text.push_str("\n[[effect]]\n");
        self.line("kind", item.kind());
        if !item.name.is_empty() {
            self.line("name", item.name());
        }
        if !item.enabled {
            self.line("enabled", false);
        }
        let Some(effect) = item.body.effect() else { return Ok(()) };
        if let Origin::Clip(path) = &effect.origin {
            self.line("clip", self.relative("clip", path)?);
        }
        if let Origin::Shader(shader) = &effect.origin {
            self.line("shader", self.relative("shader", &shader.path)?);
            if let Some(version) = shader.godot {
                self.line(
                    "godot",
                    if version == crate::effect::GodotVersion::Three { 3 } else { 4 },
                );
            }
            if shader.has_stand_ins {
                self.line("stand_ins", true);
            }
            if let Some(vertex) = &shader.vertex {
                self.line("vertex", self.relative("vertex", vertex)?);
            }
        }
        let solid = effect.layer.mesh.as_ref().map(|mesh| mesh.solid);
        if let Some(&(name, _)) = Solid::NAMES.iter().find(|(_, it)| Some(*it) == solid) {
            self.line("mesh", name);
        }
        self.cues(&effect.cues);
        self.parameters(item)?;
        let is_implied = effect.layer.resolution == effect.natural_resolution()
            && matches!(item.written("rect"), None | Some(Written::Value(_)));
        if let Some(resolution) = effect.layer.resolution.filter(|_| !is_implied) {
            self.line("resolution", resolution.to_array().to_vec());
        }
        self.brushes(effect);
        Ok(())
    }

    fn parameters(&mut self, item: &Item) -> io::Result<()> {
        let has = |name: &str| item.written(name).is_some();
        // As a shader does, it covers a `rect`, a quad or else the viewport.
        let quad_is_optional =
            ["rect", "size"].iter().all(|name| item.parameters().iter().any(|it| it.name == *name));
        let may_face_camera = item.body.effect().is_some_and(SceneEffect::may_face_camera);
        let is_in_world =
            item.body.effect().is_some_and(SceneEffect::may_be_in_world) && has("position");
        for entry in &item.entries {
            let name = entry.parameter.name();
            // Edits can leave values that others override, and that a file may not have with them.
            let is_overridden = match name {
                "progress" => has("threshold"),
                "center" | "rect" if is_in_world => true,
                "size" if is_in_world => item.get("diameter").is_some(),
                "diameter" if may_face_camera => !is_in_world,
                "center" | "size" if quad_is_optional => has("rect") || !has("size"),
                _ => false,
            };
            if !is_overridden {
                self.line(name, self.written(entry)?);
            }
        }
        let is_quad = quad_is_optional && has("size") && !has("rect") && !is_in_world;
        // A scene's quad needs one, and a clip's is at the origin without.
        if is_quad && !has("center") && !self.is_clip {
            self.line("center", vec![0, 0]);
        }
        Ok(())
    }

    fn brushes(&mut self, effect: &SceneEffect) {
        match effect.layer.brushes.as_slice() {
            [] => {}
            [ScriptedBrush { path, radius: None, down: None }] => {
                self.line("brush_path", points(path))
            }
            brushes => self.line("brushes", brushes.iter().map(brush).collect::<Vec<_>>()),
        }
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
    let keys = keyframes
        .keys
        .iter()
        .map(|(time, numbers)| vec![(*time).into(), value(numbers, parameter)]);
    let easing = EASINGS.iter().filter(|(_, easing)| *easing == keyframes.easing);
    let mut table: Table = easing.map(|(name, _)| ("easing".into(), (*name).into())).collect();
    table.insert("keys".into(), keys.collect::<Vec<_>>().into());
    table.extend(keyframes.loops.then(|| ("loop".into(), true.into())));
    table.extend(keyframes.times.clone().map(|name| ("times".into(), name.into())));
    table
}

fn points(path: &[BrushPoint]) -> Value {
    let point = |it: &BrushPoint| {
        vec![it.time, as_typed(it.position.x.into()), as_typed(it.position.y.into())]
    };
    path.iter().map(point).collect::<Vec<_>>().into()
}

fn brush(brush: &ScriptedBrush) -> Table {
    let keys = [
        ("path", Some(points(&brush.path))),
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
