//! One player inside an engine's frame: lit geometry and glass in an RGBA16F target with reversed Z,
//! which then has TAA and is tone mapped. docs/3d.md walks through it.

mod fight;
mod fighter;
mod level;
mod renderer;
mod taa;
mod textures;

use std::process::ExitCode;

use anyhow::Result;
use ashfx::{
    Camera, Clip, Cloak, Cull, Dissolve, Ending, Layer, Part, Place, PlaybackId, Player, Script,
    Tween, WarmUpDesc, Whirlpool,
    glam::{Mat4, Quat, Vec2, Vec3, camera::rh, vec2, vec3},
};
use fight::{Clock, Fight};
use fighter::Fighter;
use host::{Controls, Example, Frame, Input, Key, Mesh, Setup};
use renderer::{Object, Turn, Viewpoint, World, WorldRenderer};
use taa::Switches;

/// The fight repeats after this many seconds.
const ROUND: f64 = 6.0;
const FADE_SECONDS: f32 = 1.2;
/// How far from the funnel's middle the boat tries to stay.
const BOAT_ORBIT: f32 = 4.0;

#[derive(clap::Parser)]
struct Arguments {
    /// Start without temporal antialiasing
    #[arg(long)]
    no_taa: bool,
    /// Start without the reactive mask, so that the TAA smears the effects
    #[arg(long)]
    no_mask: bool,
    #[command(flatten)]
    host: host::Options,
}

struct Arena {
    renderer: WorldRenderer,
    stonework: Mesh,
    dummy: Mesh,
    boat: Mesh,
    pane: Mesh,
    fighter: Fighter,
    water: Whirlpool,
    fight: Fight,
    clock: Clock,
    /// It has every effect.
    player: Player,
    cloak: PlaybackId,
    /// In x and z.
    boat_place: Vec2,
    is_hiding: bool,
    is_warm: bool,
    cloak_progress: f32,
    yaw: f32,
    /// In pixels, from the frame before.
    shake: Vec2,
}

impl Arena {
    fn new(Setup { gpu, pass, fx }: Setup<'_>, switches: Switches) -> Result<Self> {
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
        let mut player = Player::new();
        // Fired at 0, so that its clock is the one that `sail` asks about.
        let pool = Clip::new(Script::new(1.0).ending(Ending::Hold).layer(Layer::new(water)))?;
        player.fire_clip(0.0, &pool, Place::default())?;
        Ok(Self {
            renderer: WorldRenderer::new(gpu, pass, fx, switches)?,
            stonework: Mesh::new(gpu, &level::stonework())?,
            dummy: Mesh::new(gpu, &level::dummy())?,
            boat: Mesh::new(gpu, &level::boat())?,
            pane: Mesh::new(gpu, &level::pane())?,
            fighter: Fighter::new(gpu, fx)?,
            water,
            fight: Fight::new(fx, &mut player)?,
            clock: Clock::default(),
            player,
            cloak: PlaybackId::default(),
            boat_place: vec2(-3.0, -1.5),
            is_hiding: false,
            is_warm: false,
            cloak_progress: 0.0,
            yaw: 0.0,
            shake: Vec2::ZERO,
        })
    }

    fn steer(&mut self, input: &Input) -> Viewpoint {
        self.renderer.switches.has_taa ^= input.keys.contains(&Key::T);
        self.renderer.switches.has_mask ^= input.keys.contains(&Key::M);
        if input.is_touched {
            self.is_hiding ^= input.clicks.len() % 2 == 1;
        } else {
            self.is_hiding = (0.2..2.4).contains(&(self.clock.time % ROUND));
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
        let shake = Mat4::from_translation((2.0 * self.shake / input.size).extend(0.0));
        Viewpoint { eye, camera: Camera::new(shake * projection * view) }
    }

    /// Lets the current carry the boat, and returns its position and rotation on the surface.
    fn sail(&mut self) -> Result<(Vec3, Quat)> {
        let (place, time) = (self.boat_place, self.clock.time);
        let flow = self.water.flow_at(place, time)?;
        // Its sail only keeps it out of the funnel, and pushes it on round.
        let outwards = place.normalize_or(Vec2::X);
        let velocity =
            flow + 2.0 * (BOAT_ORBIT - place.length()) * outwards + 0.4 * outwards.perp();
        self.boat_place += velocity * self.clock.elapsed as f32;

        let afloat = |offset: Vec2| -> ashfx::Result<Vec3> {
            let ground = place + offset;
            Ok(vec3(ground.x, self.water.height_at(ground, time)?, ground.y))
        };
        let ahead = velocity.normalize_or(Vec2::X);
        let length = (afloat(ahead)? - afloat(-ahead)?).normalize();
        let beam = afloat(0.5 * ahead.perp())? - afloat(-0.5 * ahead.perp())?;
        let up = beam.cross(length).normalize();
        let rotation = Quat::from_rotation_axes(length, up, length.cross(up));
        Ok((afloat(Vec2::ZERO)?, rotation))
    }

    fn cloak_at(&self, stance: Vec3) -> Cloak {
        Cloak::on_mesh(self.fighter.mesh_id(), Mat4::from_translation(stance))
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
            .cull(Cull::Back)
    }

    /// Builds the pipelines of both views before the fight, so that no effect's first frame hitches.
    fn warm_up(&self, frame: &mut Frame<'_>, camera: Camera) -> Result<()> {
        let world = WarmUpDesc::new(self.renderer.effects_view(camera, Turn::First)?.0)
            .instance(self.water)
            .instance(self.cloak_at(Vec3::ZERO));
        let world = self.fight.clips().into_iter().fold(world, WarmUpDesc::clip);
        let screen =
            WarmUpDesc::new(frame.view_in_3d(window_camera(camera))).clip(&self.fight.heavy_hit);
        for desc in [world, screen] {
            frame.fx.warm_up(&desc)?.build(usize::MAX)?;
        }
        Ok(())
    }

    /// Puts the cloak on this frame's pose, and returns what the fighter's material must leave out.
    fn wear_cloak(&mut self, now: f64, stance: Vec3) -> Result<Dissolve> {
        let cloak = self.cloak_at(stance);
        // The material needs the very same progress, so the game keeps it and the player holds it.
        let held = Tween::new(0.0).hold(true);
        self.player.cancel(self.cloak);
        self.cloak = self.player.fade_cloak(now, cloak, self.cloak_progress, held)?;
        Ok(cloak.dissolve())
    }
}

impl Example for Arena {
    const TITLE: &str = "Arena";
    const CONTROLS: Controls =
        &[("Click", "cloak or uncloak"), ("Right drag", "orbit"), ("T, M", "TAA, its mask")];

    fn draw(&mut self, frame: &mut Frame<'_>) -> Result<()> {
        let input = frame.input;
        self.clock.advance(input.time);
        let round_time = self.clock.time % ROUND;
        let viewpoint = self.steer(input);
        let stance = self.fighter.pose(round_time)?;
        self.fight.play(&mut self.player, &mut self.clock, stance)?;
        let (boat_position, boat_rotation) = self.sail()?;
        let dissolve = self.wear_cloak(input.time, stance)?;
        let since_hit = (round_time - fighter::HIT_TIME).rem_euclid(ROUND) as f32;
        let recoil =
            Quat::from_rotation_z(-0.6 * (-2.5 * since_hit).exp() * (9.0 * since_hit).sin());
        let props = [
            Object::new(&self.stonework, Vec3::ZERO),
            Object::new(&self.dummy, level::DUMMY).turned(recoil),
            Object::new(&self.boat, boat_position).turned(boat_rotation),
            Object::new(self.fighter.mesh(), stance).dissolving(dissolve),
        ];
        let world = World {
            viewpoint: self.renderer.begin(frame, viewpoint)?,
            flash: fight::flash(round_time),
        };

        if !std::mem::replace(&mut self.is_warm, true) {
            self.warm_up(frame, viewpoint.camera)?;
        }

        let (renderer, player, camera) = (&mut self.renderer, &self.player, viewpoint.camera);
        let glass = viewpoint.eye.distance(level::PANE);
        let behind = player.part(Part::Distances { near: glass, far: f32::INFINITY });
        let in_front = player.part(Part::Distances { near: 0.0, far: glass });

        renderer.draw_opaque(frame, &world, &props)?;
        renderer.draw_effects(frame, world.viewpoint.camera, &behind, Turn::First)?;
        renderer.draw_glass(frame, &world, &Object::new(&self.pane, level::PANE))?;
        renderer.draw_effects(frame, world.viewpoint.camera, &in_front, Turn::Last)?;
        renderer.present(frame, camera)?;
        // The tone mapper's triangle filled the window's depth, which would hide the hit's sparks.
        frame.pass(|_| ());
        // The manga frame picks its ink and paper from the finished picture.
        frame.effects_in_3d(window_camera(camera), |effects| {
            effects.draw(&player.part(Part::Screen))?;
            // The next frame's camera shakes, so no pass has to.
            self.shake = effects.take_shake();
            Ok(())
        })
    }
}

/// The same camera for the window, whose Z is not reversed.
fn window_camera(camera: Camera) -> Camera {
    let unreverse = Mat4::from_translation(Vec3::Z) * Mat4::from_scale(vec3(1.0, 1.0, -1.0));
    Camera::new(unreverse * camera.view_projection())
}

fn main() -> ExitCode {
    let Arguments { no_taa, no_mask, host } = clap::Parser::parse();
    host::run(host, |setup| Arena::new(setup, Switches { has_taa: !no_taa, has_mask: !no_mask }))
}
