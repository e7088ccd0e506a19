//! Editors of a curve and of a gradient. Drag a point, double-click to add one, and right-click to remove one.

use ashfx::{
    Curve, Gradient,
    glam::{DVec4, Vec4},
    limits::MAX_CURVE_POINTS,
};
use egui::{Color32, DragValue, Pos2, Rect, Sense, Stroke, Ui, pos2, remap, remap_clamp, vec2};

use crate::{sliders, timeline::CURVE};

const WIDTH: f32 = 170.0;
const GRIP: f32 = 4.5;
const HELP: &str = "Drag a point. Double-click to add one, and right-click one to remove it.";

/// Returns the new curve, if it was edited.
pub fn curve(ui: &mut Ui, curve: &Curve) -> Option<Curve> {
    let mut points: Vec<_> = curve.points().collect();
    let [low, high] = curve.range();
    // Or it would slide from under a point that is being dragged.
    let held = ui.data(|it| it.get_temp(ui.id())).filter(|_| ui.ctx().dragged_id().is_some());
    let [low, high]: [f32; 2] = held.unwrap_or([low.min(0.0), high.max(1.0)]);
    let id = ui.id();
    ui.data_mut(|it| it.insert_temp(id, [low, high]));

    let rect = plot_area(ui, 56.0);
    let y = |value| remap(value, low..=high, rect.bottom()..=rect.top());
    let line = (0..=96u8).map(|step| f32::from(step) / 96.0);
    let line = line.map(|place| pos2(rect.left() + place * rect.width(), y(curve.at(place))));
    ui.painter().line(line.collect(), Stroke::new(1.5, CURVE));
    let value_at = |_, y| hundredths(remap_clamp(y, rect.bottom()..=rect.top(), low..=high));
    let chosen = grips(ui, rect, &mut points, y, value_at, |place| hundredths(curve.at(place)));

    let mut is_stepped = curve.is_stepped();
    ui.horizontal(|ui| {
        ui.checkbox(&mut is_stepped, "stepped");
        ui.add(DragValue::new(&mut points[chosen].1).speed(0.01).max_decimals(3));
    });
    let edited = Curve::new(points).ok()?;
    Some(if is_stepped { edited.stepped() } else { edited }).filter(|it| it != curve)
}

/// Returns the new gradient, if it was edited.
pub fn gradient(ui: &mut Ui, gradient: &Gradient) -> Option<Gradient> {
    const STRIPES: u8 = 64;
    let mut points: Vec<_> = gradient.points().collect();
    let rect = plot_area(ui, 26.0);
    for stripe in 0..STRIPES {
        let [from, to] = [stripe, stripe + 1].map(|it| f32::from(it) / f32::from(STRIPES));
        let columns = rect.left() + from * rect.width()..=rect.left() + to * rect.width();
        let [r, g, b, a] = gradient.at(from.midpoint(to)).to_array().map(|it| (255.0 * it) as u8);
        let color = Color32::from_rgba_unmultiplied(r, g, b, a);
        ui.painter().rect_filled(Rect::from_x_y_ranges(columns, rect.y_range()), 0, color);
    }
    let color_at = |place| gradient.at(place).map(hundredths);
    let chosen = grips(ui, rect, &mut points, |_| rect.bottom(), |color, _| color, color_at);

    let mut channels = points[chosen].1.as_dvec4().to_array();
    if ui.horizontal(|ui| sliders::color(ui, &mut channels)).inner {
        let color = DVec4::from_slice(&sliders::rounded(channels.into())).as_vec4();
        points[chosen].1 = color.max(Vec4::ZERO).with_w(color.w.clamp(0.0, 1.0));
    }
    let mut is_stepped = gradient.is_stepped();
    ui.checkbox(&mut is_stepped, "stepped");
    let edited = Gradient::new(points).ok()?;
    Some(if is_stepped { edited.stepped() } else { edited }).filter(|it| it != gradient)
}

/// So that the file stays readable.
fn hundredths(number: f32) -> f32 {
    (100.0 * number).round() / 100.0
}

fn plot_area(ui: &mut Ui, height: f32) -> Rect {
    let (_, rect) = ui.allocate_space(vec2(WIDTH, height));
    ui.painter().rect_filled(rect, 2, Color32::from_gray(16));
    rect.shrink(GRIP)
}

/// Shows and edits `points`, and returns the number of the chosen one. `dragged` gives the value of
/// one that is dragged to a y, and `added` that of a new one.
fn grips<T: Copy>(
    ui: &Ui,
    rect: Rect,
    points: &mut Vec<(f32, T)>,
    y: impl Fn(T) -> f32,
    dragged: impl Fn(T, f32) -> T,
    added: impl Fn(f32) -> T,
) -> usize {
    let id = ui.id().with("points");
    let mut chosen: usize = ui.data(|it| it.get_temp(id)).unwrap_or(0);
    let place_of = |pointer: Pos2| hundredths(remap_clamp(pointer.x, rect.x_range(), 0.0..=1.0));
    let area = ui.interact(rect, id, Sense::CLICK).on_hover_text(HELP);
    let mut removed = None;
    for index in 0..points.len() {
        let (place, value) = points[index];
        let center = pos2(rect.left() + place * rect.width(), y(value));
        let reach = Rect::from_center_size(center, vec2(3.0 * GRIP, 3.0 * GRIP));
        let grip = ui.interact(reach, id.with(index), Sense::CLICK | Sense::DRAG);
        if let Some(pointer) = grip.interact_pointer_pos() {
            chosen = index;
            if grip.dragged() {
                let earliest = index.checked_sub(1).map_or(0.0, |before| points[before].0);
                let latest = points.get(index + 1).map_or(1.0, |after| after.0);
                points[index] =
                    (place_of(pointer).clamp(earliest, latest), dragged(value, pointer.y));
            }
        }
        removed = removed.or(grip.secondary_clicked().then_some(index));
        let fill = if index == chosen { Color32::WHITE } else { CURVE };
        ui.painter().circle(center, GRIP, fill, Stroke::new(1.0, Color32::BLACK));
    }
    if let Some(index) = removed.filter(|_| points.len() > 1) {
        points.remove(index);
    }
    let has_room = points.len() < MAX_CURVE_POINTS as usize;
    if let Some(pointer) = area.interact_pointer_pos().filter(|_| area.double_clicked() && has_room)
    {
        let place = place_of(pointer);
        chosen = points.partition_point(|point| point.0 <= place);
        points.insert(chosen, (place, added(place)));
    }
    chosen = chosen.min(points.len() - 1);
    ui.data_mut(|it| it.insert_temp(id, chosen));
    chosen
}
