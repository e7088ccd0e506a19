//! Impact frames, fired through a `Player`, which limits how often the screen flashes.

use std::process::ExitCode;

use anyhow::Result;
use ashfx::{
    Easing, Manga, Player, Shockwave, Sprite, Tween,
    glam::{Vec2, vec2, vec3},
};
use host::{Controls, Example, Frame};

const FIRST_HIT: f64 = 0.8;
const SECONDS_BETWEEN_HITS: f64 = 2.0;

#[derive(Default)]
struct Duel {
    player: Player,
    /// When the last hit landed, and where, as a share of the window.
    last_hit: Option<(f64, Vec2)>,
    own_hits: u32,
    dropped_flashes: u32,
    no_flash: bool,
    no_shake: bool,
}

impl Duel {
    fn hit(&mut self, now: f64, focus: Vec2, window: Vec2) -> Result<()> {
        let shockwave =
            Shockwave::new(focus * window, window.y).strength(1.0).isotropic(true).fringe(0.3);
        self.player.fire_shockwave(now, shockwave, Tween::new(1.1).easing(Easing::Out))?;
        // The city is dark, so the exposure lifts its tones.
        let manga = Manga::new(1.0)
            .focus(focus)
            .isotropic(true)
            .exposure(2.0)
            .antialias(true)
            .halftone((window.y / 144.0).min(32.0))
            .outline((window.y / 360.0).min(8.0))
            .contrast(1.3)
            .posterize_steps(4.0)
            .line_distortion(0.0)
            .flash_strength(0.2)
            .vignette_strength(0.25)
            .ink_color(vec3(0.05, 0.03, 0.1));
        let flash = self.player.fire_manga(now, manga, Tween::new(0.55).easing(Easing::In))?;
        self.dropped_flashes += u32::from(flash.is_none());
        self.last_hit = Some((now, focus));
        Ok(())
    }

    /// The attacker and the defender: at the hit, then drifting back to their corners.
    fn fighters(&self, now: f64, window: Vec2) -> [Sprite; 2] {
        let (start, focus) = self.last_hit.unwrap_or((f64::MIN, Vec2::ZERO));
        let closeness = 1.0 - Easing::InOut.apply((now - start - 0.5) / 0.9) as f32;
        let thrown = Easing::Out.apply((now - start) / 0.6) as f32;
        let sway = 0.006 * (5.0 * now).sin() as f32;
        let fighter = |corner: Vec2, from_focus: Vec2, turn: f32| {
            let center = (corner * window).lerp(focus * window + from_focus * window.y, closeness);
            Sprite::new(center, vec2(0.32, 0.48) * window.y).rotation(turn * closeness)
        };
        [
            fighter(vec2(0.25, 0.66 + sway), vec2(-0.17, 0.07), 0.45),
            fighter(
                vec2(0.75, 0.66 - sway),
                vec2(0.15 + 0.2 * thrown, 0.03 - 0.06 * thrown),
                0.3 + 0.6 * thrown,
            ),
        ]
    }
}

impl Example for Duel {
    const TITLE: &str = "Manga impact frame";
    const CONTROLS: Controls = &[("Click", "land a hit")];

    fn widgets(&mut self, ui: &mut egui::Ui) {
        ui.horizontal(|ui| {
            ui.checkbox(&mut self.no_flash, "no flash");
            ui.checkbox(&mut self.no_shake, "no shake");
        });
        ui.label(format!("Dropped past three flashes a second: {}", self.dropped_flashes));
        self.player.set_no_flash(self.no_flash);
        self.player.set_no_shake(self.no_shake);
    }

    fn draw(&mut self, frame: &mut Frame<'_>) -> Result<()> {
        let input = frame.input;
        for &click in &input.clicks {
            self.hit(input.time, click / input.size, input.size)?;
        }
        if !input.is_touched
            && input.time >= FIRST_HIT + f64::from(self.own_hits) * SECONDS_BETWEEN_HITS
        {
            let across = [0.56, 0.4, 0.65][self.own_hits as usize % 3];
            self.hit(input.time, vec2(across, 0.45), input.size)?;
            self.own_hits += 1;
        }

        frame.backdrop()?;
        frame.effects(|effects| {
            for fighter in self.fighters(input.time, input.size) {
                effects.draw(&fighter)?;
            }
            effects.draw(&self.player)
        })
    }
}

fn main() -> ExitCode {
    host::run(clap::Parser::parse(), |_| Ok(Duel::default()))
}
