//! Explosions that are fired and forgotten. Where their shockwaves cross, each bends what the last bent.

use std::process::ExitCode;

use anyhow::Result;
use ashfx::{
    Easing, GlslEffect, Parameters, Player, Quad, Shockwave, Tween,
    glam::{Vec2, vec2, vec3},
};
use host::{Controls, Example, Frame, Setup};

const SECONDS: f64 = 1.4;
const SECONDS_BETWEEN_SHOTS: f64 = 0.55;

struct Explosion {
    start: f64,
    center: Vec2,
    size: f32,
}

struct Barrage {
    player: Player,
    /// The game's own art, for the shockwaves to bend.
    fireball: GlslEffect,
    explosions: Vec<Explosion>,
    shots: u32,
    strength: f32,
    width: f32,
}

impl Barrage {
    fn new(setup: Setup<'_>) -> Result<Self> {
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/fireball.frag");
        let fireball = GlslEffect::load(setup.fx, path)?;
        Ok(Self {
            player: Player::new(),
            fireball,
            explosions: Vec::new(),
            shots: 0,
            strength: 1.0,
            width: 0.15,
        })
    }

    fn explode(&mut self, start: f64, center: Vec2, size: f32) -> Result<()> {
        let ring =
            Shockwave::new(center, size).width(self.width).strength(self.strength).isotropic(true);
        let front = ring.radius(0.8).fringe(0.3).rim(1.0).rim_color(vec3(1.5, 1.15, 0.8));
        // Rings stack, so three close together make one deep front. The last leaves its rim unbent.
        for ring in [ring.radius(0.74), ring.radius(0.77), front] {
            self.player.fire_shockwave(start, ring, Tween::new(SECONDS).easing(Easing::Out))?;
        }
        self.explosions.push(Explosion { start, center, size });
        Ok(())
    }
}

impl Example for Barrage {
    const TITLE: &str = "Shockwave";
    const CONTROLS: Controls = &[("Click", "set off an explosion")];

    fn widgets(&mut self, ui: &mut egui::Ui) {
        ui.add(egui::Slider::new(&mut self.strength, 0.0..=1.0).text("strength"));
        ui.add(egui::Slider::new(&mut self.width, 0.02..=0.2).text("width"));
    }

    fn draw(&mut self, frame: &mut Frame<'_>) -> Result<()> {
        let input = frame.input;
        for &click in &input.clicks {
            self.explode(input.time, click, input.size.y)?;
        }
        if !input.is_touched && input.time >= f64::from(self.shots) * SECONDS_BETWEEN_SHOTS {
            // Steps of irrational length never land in the same place twice.
            let scatter = (vec2(0.3, 0.6) + self.shots as f32 * vec2(0.382, 0.755)).fract();
            let center = (vec2(0.2, 0.42) + scatter * vec2(0.6, 0.28)) * input.size;
            self.explode(input.time, center, input.size.y)?;
            self.shots += 1;
        }
        self.explosions.retain(|it| input.time - it.start < SECONDS);

        frame.backdrop()?;
        frame.effects(|effects| {
            for Explosion { start, center, size } in &self.explosions {
                self.fireball.set_quad(Some(Quad::new(*center, Vec2::splat(*size))));
                self.fireball.set("age", &[(input.time - start) / SECONDS])?;
                self.fireball.set("seed", &[start.fract()])?;
                effects.draw_named("fireball", &self.fireball)?;
            }
            effects.draw(&self.player)
        })
    }
}

fn main() -> ExitCode {
    host::run(clap::Parser::parse(), Barrage::new)
}
