//! A layer's row of the timeline: its name, and a bar for when it is drawn.

use ashfx::{Layer, Parameters};
use egui::{Color32, CursorIcon, Rect, Sense, Ui, pos2, vec2};

use crate::timeline::{Axis, row};

const HEIGHT: f32 = 16.0;
const BAR: Color32 = Color32::from_rgb(70, 110, 90);

/// Its name, or else its kind.
pub fn title(layer: &Layer) -> &str {
    if layer.name().is_empty() { layer.kind() } else { layer.name() }
}

/// Returns the new span, if an end of the bar was dragged.
pub fn show(ui: &mut Ui, axis: Axis, layers: &[Layer], number: usize) -> Option<[f64; 2]> {
    let layer = &layers[number];
    let parent = |layer: &Layer| layers.iter().find(|it| Some(it.name()) == layer.parent());
    // An edit may have made a circle.
    let depth = std::iter::successors(parent(layer), |it| parent(it)).take(8).count();
    let (rect, _) =
        row(ui, axis, HEIGHT, &format!("{}{}", "   ".repeat(depth), title(layer)), true);
    let old = layer.during().unwrap_or([0.0, axis.duration.into()]);
    // A clip's layer shows nothing before it is fired.
    let fired = layer.get("start").filter(|_| layer.kind() == "clip").map_or(0.0, |it| it[0]);
    let columns = axis.x(old[0].max(fired).min(old[1]))..=axis.x(old[1]);
    let color = if layer.is_enabled() { BAR } else { Color32::from_gray(60) };
    ui.painter().rect_filled(Rect::from_x_y_ranges(columns, rect.y_range().shrink(3.0)), 3, color);

    let mut span = old;
    for end in 0..2 {
        let grip =
            Rect::from_center_size(pos2(axis.x(span[end]), rect.center().y), vec2(10.0, HEIGHT));
        ui.painter().rect_filled(grip.shrink2(vec2(3.5, 2.0)), 1, Color32::from_gray(170));
        let grip = ui.interact(grip, ui.id().with(("span", number, end)), Sense::DRAG);
        let grip = grip.on_hover_cursor(CursorIcon::ResizeHorizontal);
        if let Some(time) = axis.pointed(&grip).filter(|_| grip.drag_delta().x != 0.0) {
            span[end] = if end == 0 { time.min(span[1]) } else { time.max(span[0]) };
        }
    }
    (span != old).then_some(span)
}
