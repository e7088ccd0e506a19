//! The layout: files on top, effects on the right, the clock below, and the picture in between.

use std::path::PathBuf;

use ashfx::{Renderer, glam::Vec2, scene::Item};
use egui::{
    Align, Color32, Key, Layout, Modifiers, Panel, Pos2, Rect, RichText, Slider, SliderClamping,
    TextEdit, Ui, collapsing_header::CollapsingState, emath::RectTransform,
};

use crate::{
    Playground,
    host::{ACCENT, Example},
    sliders,
    times::Recent,
};

const ERROR_FILL: Color32 = Color32::from_rgb(120, 16, 24);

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
                ui.add(TextEdit::singleline(&mut self.save_path).desired_width(180.0));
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
            let (mut edit, mut changed_a_trail) = (None, false);
            egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                let scene = &mut self.document.stage.scene;
                let count = scene.effects().len();
                for (index, item) in scene.effects_mut().iter_mut().enumerate() {
                    let time = self.times.effects.get(index).filter(|_| self.times.is_measured);
                    if let Some(result) =
                        ui.push_id(index, |ui| effect(ui, item, time, index + 1 == count)).inner
                    {
                        changed_a_trail |= item.kind() == "trail";
                        edit = Some(result);
                    }
                }
                if let Some(view) = scene.view_mut() {
                    let shown = ui.collapsing("view", |ui| sliders::show(ui, view));
                    edit = shown.body_returned.flatten().or(edit.take());
                }
                if let Some(camera) = scene.camera_mut() {
                    let shown = ui.collapsing("camera", |ui| sliders::show(ui, camera));
                    edit = shown.body_returned.flatten().or(edit.take());
                }
            });
            if let Some(result) = edit {
                self.notice = result.err().map(|error| error.to_string()).unwrap_or_default();
            }
            // Or the edit would not show until the clock moves.
            if changed_a_trail && self.is_paused {
                self.document.stage.replay_trails(fx);
            }
        });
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
                ui.spacing_mut().slider_width = (ui.available_width() - 380.0).max(40.0);
                let slider = Slider::new(time, 0.0..=self.horizon).clamping(SliderClamping::Edits);
                self.is_paused |= ui.add(slider.fixed_decimals(2).suffix(" s")).changed();
                ui.checkbox(&mut self.shows_regions, "Copies by wave");
                ui.checkbox(&mut self.shows_reach, "Show reach")
                    .on_hover_text("A read beyond what an effect declared comes out magenta");
                if ui.button("Capture").clicked() {
                    self.capture();
                }
            });
            ui.horizontal_wrapped(|ui| {
                for (key, action) in Self::CONTROLS {
                    ui.colored_label(ACCENT, *key);
                    ui.label(format!("{action} "));
                }
            });
        });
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

        if self.shows_regions {
            let rect = |corner: Vec2, size: Vec2| {
                Rect::from_min_size(Pos2::from(corner.to_array()), size.to_array().into())
            };
            let to_window =
                RectTransform::from_to(rect(Vec2::ZERO, scene), rect(corner / scale, size / scale));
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

/// One effect's switch and time, over its sliders.
fn effect(
    ui: &mut Ui,
    item: &mut Item,
    milliseconds: Option<&Recent>,
    starts_open: bool,
) -> Option<ashfx::Result<()>> {
    let state =
        CollapsingState::load_with_default_open(ui.ctx(), ui.id().with("open"), starts_open);
    let header = state.show_header(ui, |ui| {
        let mut is_enabled = item.is_enabled();
        ui.checkbox(&mut is_enabled, RichText::new(item.kind()).strong());
        item.set_enabled(is_enabled);
        ui.label(item.name());
        if let Some(milliseconds) = milliseconds {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                ui.monospace(format!("{:.3} ms ", milliseconds.median()));
            });
        }
    });
    header.body(|ui| sliders::show(ui, item)).2?.inner
}
