//! The 3D effects inside an engine's frame: lit geometry in an RGBA16F target with reversed Z, tone
//! mapped after the recording. docs/3d.md walks through it.

mod fighter;
mod level;
mod renderer;
mod textures;

use std::process::ExitCode;

use anyhow::Result;
use ashfx::{
    Camera, Cloak, Cull, Easing, GlslEffect, Manga, Parameters, Player, Quad, Shockwave, Tween,
    Whirlpool,
    glam::{Mat4, Quat, Vec2, Vec3, Vec3Swizzles, camera::rh, vec2, vec3},
};
use fighter::Fighter;
use host::{Controls, Example, Frame, Input, Mesh, Setup};
use renderer::{Object, Viewpoint, World, WorldRenderer};

/// The fight repeats after this many seconds.
const ROUND: f64 = 6.0;
const FADE_SECONDS: f32 = 1.2;
const BLAST_INTERVAL: f64 = 1.5;
const BLAST_SECONDS: f64 = 1.1;
/// How far from the funnel's middle the boat tries to stay.
const BOAT_ORBIT: f32 = 4.0;

struct Arena {
    renderer: WorldRenderer,
    stonework: Mesh,
    dummy: Mesh,
    boat: Mesh,
    ember: Mesh,
    fighter: Fighter,
    water: Whirlpool,
    fire: GlslEffect,
    /// Shockwaves, which are drawn in the world before tone mapping.
    blasts: Player,
    /// Manga frames, which are drawn on the window after it.
    hits: Player,
    /// In x and z.
    boat_place: Vec2,
    is_hiding: bool,
    cloak_progress: f32,
    yaw: f32,
}

impl Arena {
    fn new(Setup { gpu, pass, fx }: Setup<'_>) -> Result<Self> {
        let water = Whirlpool::new(-1.0 * Vec3::Y, Vec2::splat(2.0 * level::POOL_RADIUS))
            .scale(level::POOL_RADIUS / 5.0)
            .depth(2.0)
            .water_color(vec3(0.0, 0.6, 0.78))
            .deep_color(vec3(0.0, 0.04, 0.2))
            .foam_speed(0.16)
            .spiral_tiling(2.5)
            .spiral_speed(0.7)
            .wave_speed(0.5)
            .sun(vec3(-0.5, 0.6, -0.6))
            .sun_color(vec3(1.2, 1.0, 0.8))
            .sky_color(vec3(0.75, 0.52, 0.58))
            .shore_foam(0.6);
        Ok(Self {
            renderer: WorldRenderer::new(gpu, pass, fx)?,
            stonework: Mesh::new(gpu, &level::stonework())?,
            dummy: Mesh::new(gpu, &level::dummy())?,
            boat: Mesh::new(gpu, &level::boat())?,
            ember: Mesh::new(gpu, &level::ember())?,
            fighter: Fighter::new(gpu, fx)?,
            water,
            fire: GlslEffect::load(
                fx,
                concat!(env!("CARGO_MANIFEST_DIR"), "/examples/arena/fire.frag"),
            )?,
            blasts: Player::new(),
            hits: Player::new(),
            boat_place: vec2(-3.0, -1.5),
            is_hiding: false,
            cloak_progress: 0.0,
            yaw: 0.0,
        })
    }

    fn steer(&mut self, input: &Input) -> Viewpoint {
        if input.is_touched {
            self.is_hiding ^= input.clicks.len() % 2 == 1;
        } else {
            self.is_hiding = (0.2..2.4).contains(&(input.time % ROUND));
            self.yaw = 0.1 * (0.35 * input.time).sin() as f32;
        }
        if input.is_right_down {
            self.yaw -= 3.0 * input.motion.x / input.size.y;
        }
        let change = if self.is_hiding { input.elapsed } else { -input.elapsed } / FADE_SECONDS;
        self.cloak_progress = (self.cloak_progress + change).clamp(0.0, 1.0);

        let eye = vec3(0.0, 5.4, 14.5).rotate_y(self.yaw);
        let view = rh::view::look_at_mat4(eye, vec3(0.0, 0.9, 0.0), Vec3::Y);
        let projection =
            rh::proj::vulkan::perspective_infinite_reverse(0.85, input.size.x / input.size.y, 0.1);
        Viewpoint { eye, camera: Camera::new(projection * view) }
    }

    /// Lets the current carry the boat, and returns its position and rotation on the surface.
    fn sail(&mut self, input: &Input) -> Result<(Vec3, Quat)> {
        let place = self.boat_place;
        let flow = self.water.flow_at(place, input.time)?;
        // Its sail only keeps it out of the funnel, and pushes it on round.
        let outwards = place.normalize_or(Vec2::X);
        let velocity =
            flow + 2.0 * (BOAT_ORBIT - place.length()) * outwards + 0.4 * outwards.perp();
        self.boat_place += velocity * input.elapsed;

        let afloat = |offset: Vec2| -> ashfx::Result<Vec3> {
            let ground = place + offset;
            Ok(vec3(ground.x, self.water.height_at(ground, input.time)?, ground.y))
        };
        let ahead = velocity.normalize_or(Vec2::X);
        let length = (afloat(ahead)? - afloat(-ahead)?).normalize();
        let beam = afloat(0.5 * ahead.perp())? - afloat(-0.5 * ahead.perp())?;
        let up = beam.cross(length).normalize();
        let rotation = Quat::from_rotation_axes(length, up, length.cross(up));
        Ok((afloat(Vec2::ZERO)?, rotation))
    }

    /// Fires what is due in this frame.
    fn trigger(&mut self, input: &Input, camera: Camera) -> Result<()> {
        let before = input.time - f64::from(input.elapsed);
        let is_due = |first: f64, interval: f64| {
            ((input.time - first) / interval).floor() > ((before - first) / interval).floor()
        };
        if is_due(Blast::FIRST, BLAST_INTERVAL) {
            let shockwave = Shockwave::in_world(Blast::at(input.time).position, 26.0)
                .strength(1.0)
                .width(0.13)
                .fringe(0.3)
                .rim(0.8)
                .rim_color(vec3(1.8, 1.3, 0.9));
            self.blasts.fire_shockwave(
                input.time,
                shockwave,
                Tween::new(BLAST_SECONDS).easing(Easing::Out),
            )?;
        }
        if is_due(fighter::HIT_TIME, ROUND) {
            let struck = camera.view_projection().project_point3(level::DUMMY + 2.0 * Vec3::Y);
            let manga = Manga::new(1.0)
                .focus(0.5 + 0.5 * struck.xy())
                .isotropic(true)
                .exposure(1.8)
                .contrast(1.4)
                .posterize_steps(4.0)
                .line_distortion(0.0)
                .vignette_strength(0.25)
                .antialias(true)
                .halftone(5.0)
                .outline(2.0);
            self.hits.fire_manga(input.time, manga, Tween::new(0.45).easing(Easing::In))?;
        }
        Ok(())
    }
}

impl Example for Arena {
    const TITLE: &str = "Arena";
    const CONTROLS: Controls = &[("Click", "cloak or uncloak"), ("Right drag", "orbit")];

    fn draw(&mut self, frame: &mut Frame<'_>) -> Result<()> {
        let input = frame.input;
        let round_time = input.time % ROUND;
        let viewpoint = self.steer(input);
        self.trigger(input, viewpoint.camera)?;
        let stance = self.fighter.pose(round_time)?;
        let (boat_position, boat_rotation) = self.sail(input)?;
        let cloak = Cloak::on_mesh(self.fighter.mesh_id(), Mat4::from_translation(stance))
            .refraction_only(true)
            .dissolve_noise(self.renderer.noise_id())
            .progress(self.cloak_progress)
            .noise_scale(0.5)
            .even_pace(true)
            .edge_width(0.1)
            .edge_glow(8.0)
            .shimmer(3.0)
            .tint(vec3(0.0, 0.05, 0.08))
            .distortion_strength(0.45)
            .distortion_speed(vec2(0.12, 0.2))
            .cull(Cull::Back);

        let blast = Blast::at(input.time);
        self.fire.set_billboard(blast.position, Quad::new(Vec2::ZERO, Vec2::splat(11.0)));
        self.fire.set("age", &[blast.age.into()])?;
        let since_hit = (round_time - fighter::HIT_TIME).rem_euclid(ROUND) as f32;
        let recoil =
            Quat::from_rotation_z(-0.6 * (-2.5 * since_hit).exp() * (9.0 * since_hit).sin());
        let props = [
            Object::new(&self.stonework, Vec3::ZERO),
            Object::new(&self.dummy, level::DUMMY).turned(recoil),
            Object::new(&self.boat, boat_position).turned(boat_rotation),
            Object::new(self.fighter.mesh(), stance).dissolving(cloak.dissolve()),
        ];
        let world = World { viewpoint, flash: blast.position.extend(blast.heat()) };

        // 1. The engine's opaque pass. The fighter's material leaves out what has dissolved.
        self.renderer.draw_opaque(
            frame,
            &world,
            props.into_iter().chain(blast.embers(&self.ember)),
        )?;
        // 2. The effects of the world, in linear light: what is opaque, then from far to near.
        self.renderer.draw_effects(frame, viewpoint.camera, |effects| {
            effects.draw_named("pool", &self.water)?;
            if blast.age < 1.0 {
                effects.draw_named("fire", &self.fire)?;
            }
            effects.draw_named("blasts", &self.blasts)?;
            effects.draw_named("fighter", &cloak)
        })?;
        // 3. From HDR to the window.
        self.renderer.tone_map(frame)?;
        // 4. The manga frame picks its ink and paper from the finished picture.
        frame.effects(|effects| effects.draw_named("hits", &self.hits))
    }
}

/// The latest explosion.
#[derive(Clone, Copy)]
struct Blast {
    position: Vec3,
    /// From 0 to 1, where it is over.
    age: f32,
}

impl Blast {
    const FIRST: f64 = 0.4;

    fn at(time: f64) -> Self {
        let count = ((time - Self::FIRST) / BLAST_INTERVAL).floor();
        let seconds = time - Self::FIRST - count * BLAST_INTERVAL;
        let pillar = [7, 9, 8][count.rem_euclid(3.0) as usize];
        let behind = 1.33 * level::pillar(pillar).rotate_y(-0.015);
        Self { position: behind.with_y(2.4), age: (seconds / BLAST_SECONDS).min(1.0) as f32 }
    }

    fn heat(self) -> f32 {
        (1.0 - self.age).powi(2)
    }

    /// The sparks that it throws.
    fn embers(self, mesh: &Mesh) -> impl Iterator<Item = Object<'_>> {
        let flown = 1.0 - (1.0 - self.age).powi(3);
        (0..40).filter(move |_| self.age < 1.0).map(move |index| {
            let vary = |step: f32| (index as f32 * step).fract();
            let turn = Quat::from_rotation_y(2.4 * index as f32)
                * Quat::from_rotation_x(2.4 * vary(0.755));
            let reach = 2.5 + 3.5 * vary(0.57);
            let position = self.position + turn * Vec3::Y * reach * flown;
            Object::new(mesh, position).turned(turn).scaled(0.18 * (1.0 - self.age))
        })
    }
}

fn main() -> ExitCode {
    host::run(clap::Parser::parse(), Arena::new)
}
