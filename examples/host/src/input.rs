//! The clock, and what the user does to the picture.

use ashfx::glam::Vec2;
use egui::{Event, Key, MouseWheelUnit, PointerButton, Pos2};

/// One frame's input. Positions are in pixels from the window's top left, as effects take them.
#[derive(Default)]
pub struct Input {
    /// Seconds that have been drawn.
    pub time: f64,
    /// Those since the frame before.
    pub elapsed: f32,
    /// Of the window.
    pub size: Vec2,
    /// Where the pointer last was.
    pub pointer: Vec2,
    /// How far it moved since the frame before.
    pub motion: Vec2,
    /// Where the left button went down since then.
    pub clicks: Vec<Vec2>,
    /// The keys that went down since then.
    pub keys: Vec<Key>,
    pub is_left_down: bool,
    pub is_right_down: bool,
    /// Notches of the wheel since then, away from the user.
    pub wheel: f32,
    /// Whether the picture was ever clicked or scrolled. Until then an example plays by itself.
    pub is_touched: bool,
}

impl Input {
    pub(crate) fn advance(&mut self, seconds: f64, size: Vec2) {
        self.time += seconds;
        self.elapsed = seconds as f32;
        self.size = size;
    }

    /// Takes this frame's events, but for those that are meant for the interface.
    pub(crate) fn read(
        &mut self,
        events: &[Event],
        context: &egui::Context,
        pixels_per_point: f32,
    ) {
        let in_pixels = |point: Pos2| Vec2::new(point.x, point.y) * pixels_per_point;
        let is_free = |pixel: Vec2| {
            let layer = context.layer_id_at((pixel / pixels_per_point).to_array().into());
            layer.is_none_or(|layer| layer.order == egui::Order::Background)
        };
        self.motion = Vec2::ZERO;
        self.wheel = 0.0;
        self.clicks.clear();
        self.keys.clear();
        for event in events {
            match *event {
                Event::PointerMoved(point) => {
                    self.motion += in_pixels(point) - self.pointer;
                    self.pointer = in_pixels(point);
                }
                Event::PointerButton { pos, button, pressed, .. } => {
                    let is_down = pressed && is_free(in_pixels(pos));
                    if is_down {
                        self.is_touched = true;
                        // Motion before the press is not part of the drag.
                        self.motion = Vec2::ZERO;
                    }
                    if button == PointerButton::Primary {
                        self.is_left_down = is_down;
                        self.clicks.extend(is_down.then(|| in_pixels(pos)));
                    } else {
                        self.is_right_down = is_down;
                    }
                }
                Event::MouseWheel { unit, delta, .. } if is_free(self.pointer) => {
                    self.wheel += delta.y / if unit == MouseWheelUnit::Point { 40.0 } else { 1.0 };
                    self.is_touched = true;
                }
                Event::Key { key, pressed: true, repeat: false, .. } => self.keys.push(key),
                _ => {}
            }
        }
    }
}
