//! What the fight fires, and when. All of it is stock clips.

use anyhow::Result;
use ashfx::{
    Clip, Facing, Place, PlaybackId, Player, Renderer,
    glam::{Vec3, Vec4, vec3},
};

use crate::{ROUND, fighter::HIT_TIME, level};

/// When in a round each explosion goes off, where, and its scale.
const BLASTS: [(f64, Vec3, f32); 5] = [
    (0.45, vec3(4.9, 2.0, -12.1), 1.4),
    (0.5, vec3(-6.6, 1.5, 3.0), 0.9),
    (0.55, vec3(-2.5, 1.0, 7.6), 0.55),
    (2.9, vec3(-3.3, 1.6, 8.0), 0.5),
    (3.0, vec3(-5.2, 1.0, 4.0), 0.9),
];
/// When the portal opens, its bolt sets out, the shield goes up, and the bolt breaks it.
const PORTAL_TIME: f64 = 2.2;
const BOLT_TIME: f64 = 2.8;
const SHIELD_TIME: f64 = 2.7;
const BURST_TIME: f64 = 3.7;
const PORTAL: Vec3 = vec3(7.4, 2.6, -1.5);
/// From the fighter's feet.
const CHEST: Vec3 = vec3(0.0, 1.5, 0.0);
const HIT_STOP_SECONDS: f64 = 0.12;

/// The game's own clock, which stands still in a hit-stop as the player's does.
#[derive(Default)]
pub struct Clock {
    pub time: f64,
    /// Since the frame before.
    pub elapsed: f64,
    /// The host's time, and when on that the latest hit-stop ends.
    now: f64,
    resumes_at: f64,
}

impl Clock {
    pub fn advance(&mut self, now: f64) {
        self.elapsed = (now - self.now.max(self.resumes_at)).max(0.0);
        self.time += self.elapsed;
        self.now = now;
    }

    /// Whether this frame is the first at or after `at` in a round.
    fn is_due(&self, at: f64) -> bool {
        let round = |time: f64| ((time - at) / ROUND).floor();
        round(self.time) > round(self.time - self.elapsed)
    }
}

pub struct Fight {
    explosion: Clip,
    portal: Clip,
    projectile: Clip,
    shield: Clip,
    slash: Clip,
    pub heavy_hit: Clip,
    waterfall: Clip,
    open_portal: PlaybackId,
    bolt: PlaybackId,
    bubble: PlaybackId,
}

impl Fight {
    pub fn new(fx: &mut Renderer, player: &mut Player) -> Result<Self> {
        let mut load = |name: &str| {
            Clip::load(fx, format!("{}/clips/{name}.toml", env!("CARGO_MANIFEST_DIR")))
        };
        let fight = Self {
            explosion: load("explosion")?,
            portal: load("portal")?,
            projectile: load("projectile")?,
            shield: load("shield")?,
            slash: load("sword-slash")?,
            heavy_hit: load("heavy-hit")?,
            waterfall: load("waterfall")?,
            open_portal: PlaybackId::default(),
            bolt: PlaybackId::default(),
            bubble: PlaybackId::default(),
        };
        // Fired in the past, so that it is in full flow in the first frame.
        let foot = level::SPOUT - 4.7 * 0.8 * Vec3::Y;
        let place = Place::in_world(foot).scale(0.8).facing(Facing::Plane(Vec3::Z));
        player.fire_clip(-4.0, &fight.waterfall, place)?;
        Ok(fight)
    }

    pub fn clips(&self) -> [&Clip; 7] {
        let Self { explosion, portal, projectile, shield, slash, heavy_hit, waterfall, .. } = self;
        [explosion, portal, projectile, shield, slash, heavy_hit, waterfall]
    }

    /// Fires, moves and stops what is due in this frame. The fighter's feet are at `stance`.
    pub fn play(&mut self, player: &mut Player, clock: &mut Clock, stance: Vec3) -> Result<()> {
        let now = clock.now;
        for (_, position, scale) in BLASTS.into_iter().filter(|&(at, ..)| clock.is_due(at)) {
            player.fire_clip(now, &self.explosion, Place::in_world(position).scale(scale))?;
        }
        self.shoot(player, clock, stance + CHEST)?;
        if clock.is_due(HIT_TIME - 0.2) {
            let place = Place::in_world(stance + CHEST + 0.3 * Vec3::ONE).scale(0.8);
            player.fire_clip(now, &self.slash, place)?;
        }
        if clock.is_due(HIT_TIME) {
            // It starts a little way in, so that the hit-stop holds it with its sparks out.
            let struck = Place::in_world(level::DUMMY + vec3(-0.3, 2.0, 0.4)).scale(0.6);
            player.fire_clip(now - 0.04, &self.heavy_hit, struck)?;
            player.hit_stop(now, HIT_STOP_SECONDS)?;
            clock.resumes_at = now + HIT_STOP_SECONDS;
        }
        Ok(())
    }

    /// A bolt arcs from a portal to the fighter's shield. A playback that is over ignores these calls.
    fn shoot(&mut self, player: &mut Player, clock: &Clock, chest: Vec3) -> Result<()> {
        let now = clock.now;
        let flown = ((clock.time % ROUND - BOLT_TIME) / (BURST_TIME - BOLT_TIME)).clamp(0.0, 1.0);
        let flown = flown as f32;
        let arc = 4.0 * flown * (1.0 - flown) * vec3(-1.0, 1.6, 0.0);
        let bolt = Place::in_world(PORTAL.lerp(chest + vec3(0.9, 1.2, 0.0), flown) + arc);
        let bubble = Place::in_world(chest).scale(0.95);

        if clock.is_due(PORTAL_TIME) {
            self.open_portal = player.fire_clip(now, &self.portal, Place::in_world(PORTAL))?;
        }
        if clock.is_due(SHIELD_TIME) {
            self.bubble = player.fire_clip(now, &self.shield, bubble)?;
        }
        if clock.is_due(BOLT_TIME) {
            self.bolt = player.fire_clip(now, &self.projectile, bolt)?;
        }
        if flown < 1.0 || clock.is_due(BURST_TIME) {
            player.move_clip(self.bolt, bolt)?;
            player.move_clip(self.bubble, bubble)?;
        }
        if clock.is_due(BURST_TIME) {
            // Each goes on to its outro: the bolt bursts, the shield shatters and the portal closes.
            for playback in [self.bolt, self.bubble, self.open_portal] {
                player.stop(playback, now)?;
            }
        }
        Ok(())
    }
}

/// The engine's one point light, which goes to the latest explosion.
pub fn flash(round_time: f64) -> Vec4 {
    let latest = BLASTS.into_iter().rfind(|&(at, ..)| at <= round_time);
    latest.map_or(Vec4::ZERO, |(at, position, scale)| {
        let heat = (1.0 - (round_time - at) as f32).max(0.0);
        position.extend((heat * scale).powi(2))
    })
}
