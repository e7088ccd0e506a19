//! The menu that adds a layer, and the table that a new one begins with.

use std::path::Path;

use ashfx::{ParameterKind, Parameters, Renderer, scene::Scene};
use egui::{Key, TextEdit, Ui};
use toml::{Table, Value};

#[derive(Default)]
pub struct NewLayer {
    name: String,
    file: String,
}

impl NewLayer {
    /// Returns the keys of a layer, if one was chosen.
    pub fn menu(&mut self, ui: &mut Ui, fx: &Renderer, scene: &Scene) -> Option<String> {
        let mut chosen = None;
        ui.horizontal(|ui| {
            ui.menu_button("Add layer", |ui| {
                for kind in fx.effects().chain(["group"]) {
                    if ui.button(kind).clicked() {
                        chosen = Some(kind.to_owned());
                    }
                }
            });
            ui.add(TextEdit::singleline(&mut self.name).hint_text("its name").desired_width(80.0));
            let field = TextEdit::singleline(&mut self.file).hint_text("or a shader or clip file");
            let field = ui.add(field).on_hover_text("Its path from the open file. Press Enter");
            if field.lost_focus() && ui.input(|it| it.key_pressed(Key::Enter)) {
                chosen = Some(std::mem::take(&mut self.file)).filter(|file| !file.is_empty());
            }
        });
        Some(table(fx, scene, &chosen?, &std::mem::take(&mut self.name)))
    }
}

/// With all that it needs to show in the middle. `what` is an effect, or the path of a file.
pub fn table(fx: &Renderer, scene: &Scene, what: &str, name: &str) -> String {
    let path = Path::new(what);
    let kind = match path.extension().and_then(|it| it.to_str()) {
        None => what,
        Some("toml" | "ashfx" | "tscn" | "tres") => "clip",
        Some(_) => "shader",
    };
    let stem = if name.is_empty() {
        &path.file_stem().unwrap_or_default().to_string_lossy()
    } else {
        name
    };
    let names = [stem.to_owned()].into_iter().chain((2..).map(|number| format!("{stem} {number}")));
    let name = names.into_iter().find(|name| scene.layers().iter().all(|it| it.name() != name));

    let mut table = Table::new();
    let mut set = |key: &str, value: Value| table.insert(key.into(), value);
    set("kind", kind.into());
    set("name", name.unwrap_or_default().into());
    if kind != what {
        set(kind, what.into());
    }
    let parameters = fx.instance(kind).map(|it| it.parameters()).unwrap_or_default();
    let default = |name: &str, kind| {
        parameters.iter().find(|it| it.name() == name && it.kind() == kind)?.default_value()
    };
    if let Some(size) = default("size", ParameterKind::Vec2) {
        set("size", size.to_vec().into());
    }
    let is_clip = scene.duration().is_some();
    // One whose size is optional covers the screen without it.
    let is_unsized = |it: &ashfx::Parameter| it.name() == "size" && it.default_value().is_none();
    let has_center =
        default("center", ParameterKind::Vec2).is_some() && !parameters.iter().any(is_unsized);
    if !is_clip && (kind == "clip" || has_center) {
        set("center", (scene.size() / 2).to_array().to_vec().into());
    }
    if is_clip && kind == "trail" {
        set("rect", vec![-128, -128, 256, 256].into());
    }
    table.to_string()
}
