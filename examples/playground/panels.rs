//! The layout: files on top, effects on the right, the clock below, and the picture in between.

use std::path::PathBuf;

use ashfx::{Layer, Renderer, glam::Vec2};
use egui::{
    Align, Color32, Key, Layout, Modifiers, Panel, Pos2, Rect, RichText, Sense, Slider,
    SliderClamping, TextEdit, Ui, collapsing_header::CollapsingState, emath::RectTransform,
};
use host::{ACCENT, Controls, Example};

use crate::{
    Playground,
    sliders::{self, Playhead},
    spans,
    stage::Stage,
    times::Recent,
};

const ERROR_FILL: Color32 = Color32::from_rgb(120, 16, 24);
const CLIP_CONTROLS: Controls = &[("Click", "fire"), ("K", "add key"), ("Delete", "remove key")];

impl Playground {
    pub fn files_bar(&mut self, ui: &mut Ui, fx: &mut Renderer) {
        let mut wanted =
            ui.input(|input| input.raw.dropped_files.last().map(|file| file.path().to_owned()));
        Panel::top("files").show(ui, |ui| {
            ui.horizontal(|ui| {
                let field = ui.add(TextEdit::singleline(&mut self.open_path).desired_width(300.0));
                let is_entered = field.lost_focus() && ui.input(|it| it.key_pressed(Key::Enter));
                if ui.button("Open").clicked() || is_entered {
                    wanted = Some(PathBuf::from(&self.open_path));
                }
                ui.separator();
                let hint = self.default_save_path().display().to_string();
                ui.add(
                    TextEdit::singleline(&mut self.save_path).hint_text(hint).desired_width(180.0),
                );
                let is_keyed = ui.input_mut(|it| it.consume_key(Modifiers::COMMAND, Key::S));
                if ui.button("Save").clicked() || is_keyed {
                    self.save(fx);
                }
                ui.add(egui::Label::new(&self.notice).truncate());
            })
        });
        if let Some(path) = wanted {
            self.open_path = path.display().to_string();
            match self.document.open(fx, &path) {
                Ok(()) => self.notify(format!("Opened {}", path.display())),
                Err(error) => self.notify(format!("Not opened: {error:#}")),
            }
        }
    }

    pub fn effects_panel(&mut self, ui: &mut Ui, fx: &mut Renderer) {
        Panel::right("effects").exact_size(350.0).resizable(false).show(ui, |ui| {
            self.summary(ui);
            ui.separator();
            let added = self.new_layer.menu(ui, fx, &self.document.stage.scene);
            let (mut edit, mut changed_a_trail, mut removed) = (None, false, None);
            egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                let Stage { scene, firing, .. } = &mut self.document.stage;
                if let Some(firing) = firing.as_mut().filter(|it| !it.parameters().is_empty()) {
                    ui.strong("Parameters").on_hover_text("As a game would set them. Not saved");
                    sliders::show_arguments(ui, firing);
                    ui.separator();
                }
                let mut playhead = scene.duration().map(|_| Playhead::default());
                let time = scene.time().min(scene.duration().unwrap_or(f64::INFINITY));
                let count = scene.layers().len();
                let names = scene.layers().iter().map(|layer| layer.name().to_owned());
                let names: Vec<_> = names.filter(|name| !name.is_empty()).collect();
                for (index, layer) in scene.layers_mut().iter_mut().enumerate() {
                    let cost = self.times.effects.get(index).filter(|_| self.times.is_measured);
                    let shown = ui.push_id(index, |ui| {
                        effect(ui, layer, &names, time, playhead.as_mut(), cost, index + 1 == count)
                    });
                    let (result, is_removed) = shown.inner;
                    removed = removed.or(is_removed.then_some(index));
                    if let Some(result) = result {
                        changed_a_trail |= layer.kind() == "trail";
                        edit = Some(result);
                    }
                }
                // Or a drag would leave a key in every frame.
                self.is_paused |= playhead.is_some_and(|it| it.has_set_key);
                if let Some(view) = scene.view_mut() {
                    let shown = ui.collapsing("view", |ui| sliders::show(ui, view, time, None));
                    edit = shown.body_returned.flatten().or(edit.take());
                }
                if let Some(camera) = scene.camera_mut() {
                    let shown = ui.collapsing("camera", |ui| sliders::show(ui, camera, time, None));
                    edit = shown.body_returned.flatten().or(edit.take());
                }
            });
            if let Some(result) = edit {
                self.note_edit(result);
            }
            if let Some(number) = removed {
                self.document.remove_layer(number);
                self.note_edit(Ok(()));
            }
            if let Some(table) = added {
                match self.document.add_layer(fx, &table) {
                    Ok(()) => self.note_edit(Ok(())),
                    Err(error) => self.notify(format!("Not added: {error:#}")),
                }
            }
            // Or the edit would not show until the clock moves.
            if changed_a_trail && self.is_paused {
                self.document.stage.replay_trails(fx);
            }
        });
    }

    fn note_edit(&mut self, result: ashfx::Result<()>) {
        self.notice = result.err().map(|error| error.to_string()).unwrap_or_default();
        self.is_stale = true;
    }

    fn summary(&self, ui: &mut Ui) {
        let (stats, times) = (self.plan.stats, &self.times);
        let pixels = self.document.stage.scene.size().as_dvec2().element_product();
        ui.add_space(4.0);
        ui.heading(match times.is_measured {
            true => format!("{:.2} ms on the GPU", times.total.median()),
            false => "This device has no timestamps".into(),
        });
        ui.weak(&times.device);
        ui.label(format!(
            "Draws: {}   Waves: {}   Barriers: {}",
            stats.draws, stats.waves, stats.barriers
        ));
        let copied =
            format!("{:.0}% of the picture copied", 100.0 * stats.copied_pixels as f64 / pixels);
        ui.label(if times.is_measured {
            format!("{copied}, in {:.2} ms", times.copies.median())
        } else {
            copied
        });
    }

    pub fn time_bar(&mut self, ui: &mut Ui, time: &mut f64) {
        self.horizon = self.horizon.max(10.0 * (*time / 10.0).ceil());
        Panel::bottom("time").show(ui, |ui| {
            ui.add_space(4.0);
            ui.horizontal(|ui| {
                ui.toggle_value(&mut self.is_paused, "Pause");
                if self.document.stage.firing.is_some() {
                    ui.toggle_value(&mut self.repeats, "Loop");
                } else {
                    ui.spacing_mut().slider_width = (ui.available_width() - 380.0).max(40.0);
                    let slider =
                        Slider::new(time, 0.0..=self.horizon).clamping(SliderClamping::Edits);
                    self.is_paused |= ui.add(slider.fixed_decimals(2).suffix(" s")).changed();
                }
                ui.checkbox(&mut self.shows_regions, "Copies by wave");
                ui.checkbox(&mut self.shows_reach, "Show reach")
                    .on_hover_text("A read beyond what an effect declared comes out magenta");
                if ui.button("Capture").clicked() {
                    self.capture();
                }
            });
            ui.horizontal_wrapped(|ui| {
                let of_clip = self.document.stage.firing.iter().flat_map(|_| CLIP_CONTROLS);
                for (key, action) in of_clip.chain(Self::CONTROLS) {
                    ui.colored_label(ACCENT, *key);
                    ui.label(format!("{action} "));
                }
            });
        });
    }

    pub fn timeline_panel(&mut self, ui: &mut Ui, time: &mut f64) {
        let scene = &mut self.document.stage.scene;
        let Some(duration) = scene.duration() else { return };
        let panel = Panel::bottom("timeline").resizable(true).min_size(110.0);
        let panel = panel.default_size(0.3 * ui.available_height());
        let outcome = panel.show(ui, |ui| self.timeline.show(ui, scene, duration)).inner;
        if let Some(result) = outcome.edit {
            self.note_edit(result);
        }
        if let Some(scrubbed) = outcome.scrubbed_to {
            *time = self.jump_to(scrubbed);
        }
    }

    /// A click on the picture fires the clip there, and a right click cancels what clicks fired.
    fn fire_at_click(&mut self, ui: &Ui, to_scene: RectTransform) {
        let Stage { scene, firing: Some(firing), .. } = &mut self.document.stage else { return };
        let picture = ui.interact(*to_scene.from(), ui.id().with("picture"), Sense::CLICK);
        if picture.secondary_clicked() {
            firing.cancel_clicks();
        }
        if let Some(point) = picture.interact_pointer_pos().filter(|_| picture.clicked()) {
            let Pos2 { x, y } = to_scene * point;
            match firing.fire(scene, Vec2::new(x, y)) {
                Ok(()) => self.is_paused = false,
                Err(error) => self.notify(format!("Not fired: {error}")),
            }
        }
    }

    /// Places the scene in what the panels have left, and draws over it.
    pub fn picture_area(&mut self, ui: &mut Ui) {
        let (area, scale) = (ui.available_rect_before_wrap(), ui.pixels_per_point());
        let scene = self.document.stage.scene.size().as_vec2();
        let room = scale * Vec2::new(area.width(), area.height()).max(Vec2::ZERO);
        let fit = (room / scene).min_element();
        // Whole pixels and whole multiples, so that at 1:1 nothing is filtered.
        let size = scene * if fit < 1.0 { fit } else { fit.floor() };
        let corner = (scale * Vec2::new(area.left(), area.top()) + 0.5 * (room - size)).round();
        self.picture = (corner + 0.5 * size, size);

        let rect = |corner: Vec2, size: Vec2| {
            Rect::from_min_size(Pos2::from(corner.to_array()), size.to_array().into())
        };
        let to_window =
            RectTransform::from_to(rect(Vec2::ZERO, scene), rect(corner / scale, size / scale));
        self.fire_at_click(ui, to_window.inverse());
        if self.shows_regions {
            self.plan.paint(ui.painter(), to_window);
        }
        if let Some(error) = self.document.error.as_ref().or(self.draw_error.as_ref()) {
            egui::Frame::new().fill(ERROR_FILL).inner_margin(8).show(ui, |ui| {
                ui.set_width(ui.available_width());
                ui.label(RichText::new(error.trim_end()).monospace().color(Color32::WHITE));
            });
        }
    }
}

/// One effect's switch and time, over its sliders. `names` are those that can be its parent.
/// It also returns whether it is to be removed.
fn effect(
    ui: &mut Ui,
    layer: &mut Layer,
    names: &[String],
    time: f64,
    playhead: Option<&mut Playhead>,
    milliseconds: Option<&Recent>,
    starts_open: bool,
) -> (Option<ashfx::Result<()>>, bool) {
    let state =
        CollapsingState::load_with_default_open(ui.ctx(), ui.id().with("open"), starts_open);
    let (mut is_edited, mut is_removed) = (false, false);
    let header = state.show_header(ui, |ui| {
        let mut is_enabled = layer.is_enabled();
        is_edited =
            ui.checkbox(&mut is_enabled, RichText::new(spans::title(layer)).strong()).changed();
        layer.set_enabled(is_enabled);
        if spans::title(layer) != layer.kind() {
            ui.weak(layer.kind());
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.add_space(12.0);
            is_removed = ui.small_button("×").on_hover_text("Remove this layer").clicked();
            if let Some(milliseconds) = milliseconds {
                ui.monospace(format!("{:.3} ms", milliseconds.median()));
            }
        });
    });
    let body = header.body(|ui| {
        is_edited |= parent_menu(ui, layer, names);
        sliders::show(ui, layer, time, playhead)
    });
    (body.2.and_then(|body| body.inner).or(is_edited.then_some(Ok(()))), is_removed)
}

/// Returns whether another was chosen.
fn parent_menu(ui: &mut Ui, layer: &mut Layer, names: &[String]) -> bool {
    let mut others = names.iter().filter(|&name| name != layer.name()).peekable();
    let mut parent = layer.parent().map(String::from);
    if others.peek().is_some() {
        let menu =
            egui::ComboBox::from_label("parent").selected_text(layer.parent().unwrap_or("none"));
        menu.show_ui(ui, |ui| {
            ui.selectable_value(&mut parent, None, "none");
            for name in others {
                ui.selectable_value(&mut parent, Some(name.clone()), name);
            }
        });
    }
    let is_edited = parent.as_deref() != layer.parent();
    layer.set_parent(parent.as_deref());
    is_edited
}
