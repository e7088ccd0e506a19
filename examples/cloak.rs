//! A cloak on a sprite, and on a mesh in the host's own buffers. The host's crystals circle the
//! mesh: those behind it are refracted, and those in front are not.

use std::{f32::consts::TAU, process::ExitCode};

use anyhow::Result;
use ashfx::{
    Camera, Cloak, MeshId, Renderer, TextureDesc, TextureId,
    glam::{Mat4, Quat, UVec2, Vec2, Vec3, vec2, vec3},
};
use host::{Controls, Example, Frame, Mesh, MeshData, Setup, Solids, Vertex};

const KNOT_CENTER: Vec3 = vec3(1.7, 2.3, 0.0);
const KNOT_RADIUS: f32 = 1.6;
const FADE_SECONDS: f32 = 1.8;
const CRYSTALS: u32 = 7;

struct Hideout {
    solids: Solids,
    plinth: Mesh,
    crystal: Mesh,
    /// `ashfx` draws from these buffers, and has no copy of them.
    _knot_buffers: Mesh,
    knot: MeshId,
    knot_texture: TextureId,
    /// As a share of the window.
    figure: Vec2,
    is_hiding: bool,
    progress: f32,
    distortion: f32,
}

impl Hideout {
    fn new(Setup { gpu, pass, fx }: Setup<'_>) -> Result<Self> {
        let buffers = Mesh::new(gpu, &knot())?;
        let corner = Vec3::splat(KNOT_RADIUS);
        // SAFETY: the example keeps the buffers, and is dropped after its last frame has finished.
        let knot = unsafe { buffers.lend_to(fx, -corner, corner) }?;

        let (mut plinth, mut crystal) = (MeshData::default(), MeshData::default());
        let (stone, trim) = (0x7a78a8, 0x58e0f0);
        let steps = [
            (1.5, 0.0, 0),
            (1.5, 0.16, stone),
            (1.15, 0.16, stone),
            (1.05, 0.4, stone),
            (1.15, 0.42, trim),
            (1.15, 0.5, trim),
            (0.0, 0.5, stone),
        ];
        plinth.add_turned(Mat4::from_translation(KNOT_CENTER.with_y(0.0)), 10, &steps);
        crystal.add_turned(
            Mat4::IDENTITY,
            5,
            &[(0.0, -0.36, 0), (0.17, 0.0, 0x30e890), (0.0, 0.36, 0x90ffc8)],
        );
        Ok(Self {
            solids: Solids::new(gpu, pass)?,
            plinth: Mesh::new(gpu, &plinth)?,
            crystal: Mesh::new(gpu, &crystal)?,
            knot,
            knot_texture: add_plating(fx)?,
            _knot_buffers: buffers,
            figure: vec2(0.27, 0.62),
            is_hiding: true,
            progress: 0.0,
            distortion: 0.2,
        })
    }

    fn dress(&self, cloak: Cloak) -> Cloak {
        cloak
            .progress(self.progress)
            .even_pace(true)
            .edge_width(0.1)
            .edge_glow(6.0)
            .shimmer(3.0)
            .tint(vec3(0.01, 0.04, 0.06))
            .distortion_strength(self.distortion)
            .distortion_speed(vec2(0.12, 0.2))
    }
}

impl Example for Hideout {
    const TITLE: &str = "Cloak";
    const CONTROLS: Controls = &[("Click", "cloak or uncloak"), ("Right drag", "move the figure")];

    fn widgets(&mut self, ui: &mut egui::Ui) {
        ui.add(egui::Slider::new(&mut self.distortion, 0.1..=0.4).text("distortion"));
    }

    fn draw(&mut self, frame: &mut Frame<'_>) -> Result<()> {
        let input = frame.input;
        match input.is_touched {
            true => self.is_hiding ^= input.clicks.len() % 2 == 1,
            false => self.is_hiding = input.time % 5.5 < 3.0,
        }
        if input.is_right_down {
            self.figure = input.pointer / input.size;
        }
        let direction = if self.is_hiding { 1.0 } else { -1.0 };
        self.progress = (self.progress + direction * input.elapsed / FADE_SECONDS).clamp(0.0, 1.0);

        let turn = (0.6 * input.time % std::f64::consts::TAU) as f32;
        let camera = Camera::look_at(
            vec3(0.0, 1.6, 8.5),
            vec3(0.0, 2.2, 0.0),
            0.66,
            input.size.x / input.size.y,
        );
        let crystals = (0..CRYSTALS).map(|index| {
            let angle = TAU * index as f32 / CRYSTALS as f32 - turn;
            let place = KNOT_CENTER + (2.1 * Vec3::X).rotate_y(angle).rotate_z(0.25);
            (
                &self.crystal,
                Mat4::from_rotation_translation(Quat::from_rotation_y(3.0 * angle), place),
            )
        });
        let knot_place =
            Mat4::from_rotation_translation(Quat::from_rotation_y(turn - 0.8), KNOT_CENTER);
        let knot = Cloak::on_mesh(self.knot, knot_place).sprite(self.knot_texture).noise_scale(0.5);
        let figure =
            Cloak::new(self.figure * input.size, vec2(0.36, 0.54) * input.size.y).noise_scale(1.2);

        frame.backdrop()?;
        self.solids.draw(frame, camera, crystals.chain([(&self.plinth, Mat4::IDENTITY)]));
        frame.effects_in_3d(camera, |effects| {
            effects.draw_named("knot", &self.dress(knot))?;
            effects.draw_named("figure", &self.dress(figure))
        })
    }
}

/// A tube along a trefoil. The texture goes there and back in each lobe, so that it has no seam.
fn knot() -> MeshData {
    let spine = |along: f32| {
        let (round, lobe) =
            (Vec2::from_angle(2.0 * TAU * along), Vec2::from_angle(3.0 * TAU * along));
        ((2.0 + lobe.x) * round).extend(1.2 * lobe.y) * KNOT_RADIUS / 3.8
    };
    let there_and_back = |share: f32| 1.0 - (2.0 * share.fract() - 1.0).abs();
    let mut mesh = MeshData::default();
    mesh.add_sheet(216, 16, |Vec2 { x: along, y: around }| {
        let (middle, ahead) = (spine(along.fract()), spine(along.fract() + 0.001));
        let forward = (ahead - middle).normalize();
        let outward =
            Quat::from_axis_angle(forward, TAU * around) * forward.cross(Vec3::Z).normalize();
        let uv = vec2(there_and_back(3.0 * along), there_and_back(around + 0.25));
        let position = middle + 0.14 * KNOT_RADIUS * outward;
        Vertex { position, normal: outward, uv, ..Vertex::default() }
    });
    mesh
}

/// Bands of armour. A cloaked mesh is unlit, so its shading is painted on.
fn add_plating(fx: &mut Renderer) -> Result<TextureId> {
    let size = UVec2::new(256, 32);
    let texel = |index: u32| {
        let uv = UVec2::new(index % size.x, index / size.x).as_vec2() / size.as_vec2();
        let band = 5.0 * uv.x + 0.5;
        let paint = [vec3(0.98, 0.45, 0.2), vec3(0.94, 0.95, 1.0)][band as usize % 2];
        let groove = (0.25 + 14.0 * (0.5 - (band.fract() - 0.5).abs())).min(1.0);
        let shade = 0.4 + 0.6 * (TAU * uv.y).cos().mul_add(0.5, 0.5).sqrt();
        (paint * groove * shade).extend(1.0).to_array().map(|channel| (255.0 * channel) as u8)
    };
    let pixels: Vec<_> = (0..size.element_product()).flat_map(texel).collect();
    Ok(fx.add_texture(&TextureDesc::rgba8(size, &pixels).name("plating"))?)
}

fn main() -> ExitCode {
    host::run(clap::Parser::parse(), Hideout::new)
}
