//! A whirlpool in a lagoon. The host draws all but the water, which is tested against the host's
//! depth buffer, so it foams round what stands in it, and the funnel lays that bare.

use std::{f32::consts::TAU, process::ExitCode};

use anyhow::Result;
use ashfx::{
    Camera, Whirlpool,
    glam::{Mat4, Quat, Vec2, Vec3, Vec3Swizzles, vec2, vec3},
};
use host::{Controls, Example, Frame, Input, Mesh, MeshData, Setup, Solids, Vertex};

const LAGOON_RADIUS: f32 = 30.0;
const FUNNEL_RADIUS: f32 = 7.5;
/// The swell rises from 0 to about twice this.
const SEA_LEVEL: f32 = 0.44;

struct Lagoon {
    solids: Solids,
    land: Mesh,
    boat: Mesh,
    yaw: f32,
    pitch: f32,
    distance: f32,
    /// In x and z.
    funnel: Vec2,
    depth: f32,
}

impl Lagoon {
    fn new(Setup { gpu, pass, .. }: Setup<'_>) -> Result<Self> {
        Ok(Self {
            solids: Solids::new(gpu, pass)?,
            land: Mesh::new(gpu, &land())?,
            boat: Mesh::new(gpu, &boat())?,
            yaw: 0.0,
            pitch: 0.46,
            distance: 17.0,
            funnel: Vec2::ZERO,
            depth: 3.4,
        })
    }

    fn steer(&mut self, input: &Input) -> Camera {
        if !input.is_touched {
            self.yaw += 0.1 * input.elapsed;
            self.funnel =
                2.2 * vec2((0.4 * input.time).sin() as f32, (0.27 * input.time).cos() as f32);
        }
        if input.is_right_down {
            let turn = 3.0 * input.motion / input.size.y;
            (self.yaw, self.pitch) = (self.yaw - turn.x, (self.pitch + turn.y).clamp(0.15, 1.45));
        }
        self.distance = (self.distance * 0.9f32.powf(input.wheel)).clamp(10.0, 24.0);
        let eye = (self.distance * Vec3::Z).rotate_x(-self.pitch).rotate_y(self.yaw);
        let camera = Camera::look_at(eye, Vec3::Y, 0.9, input.size.x / input.size.y);

        if input.is_left_down || !input.clicks.is_empty() {
            let clip = (2.0 * input.pointer / input.size - 1.0).extend(0.9);
            let ray = camera.view_projection().inverse().project_point3(clip) - eye;
            if ray.y < -1e-4 {
                self.funnel = (eye - ray * eye.y / ray.y)
                    .xz()
                    .clamp_length_max(LAGOON_RADIUS - FUNNEL_RADIUS);
            }
        }
        camera
    }

    /// Puts a boat on the funnel's slope, `share` of the way from its middle to its rim.
    fn afloat(&self, share: f32, angle: f32) -> Mat4 {
        let sunk = self.depth * (1.0 - share).powi(2);
        let slope = 2.0 * self.depth * (1.0 - share) / FUNNEL_RADIUS;
        Mat4::from_translation(vec3(self.funnel.x, SEA_LEVEL - sunk, self.funnel.y))
            * Mat4::from_rotation_y(angle)
            * Mat4::from_rotation_translation(
                Quat::from_rotation_z(slope.atan()),
                share * FUNNEL_RADIUS * Vec3::X,
            )
    }
}

impl Example for Lagoon {
    const TITLE: &str = "Whirlpool";
    const CONTROLS: Controls =
        &[("Drag", "move the funnel"), ("Right drag", "orbit"), ("Wheel", "zoom")];

    fn widgets(&mut self, ui: &mut egui::Ui) {
        ui.add(egui::Slider::new(&mut self.depth, 0.0..=6.0).text("depth"));
    }

    fn draw(&mut self, frame: &mut Frame<'_>) -> Result<()> {
        let camera = self.steer(frame.input);
        let boats = [(0.5, 0.9, 0.6), (0.8, 0.45, 4.3)].map(|(share, rate, start)| {
            (
                &self.boat,
                self.afloat(
                    share,
                    ((start - rate * frame.input.time) % std::f64::consts::TAU) as f32,
                ),
            )
        });
        let water = Whirlpool::new(Vec3::ZERO, Vec2::splat(2.2 * LAGOON_RADIUS))
            .cells(160)
            .center(self.funnel)
            .scale(FUNNEL_RADIUS / 5.0)
            .depth(self.depth)
            .water_color(vec3(0.0, 0.56, 0.74))
            .deep_color(vec3(0.0, 0.03, 0.2))
            .spiral_tiling(3.0)
            .spiral_speed(1.2)
            .foam_speed(0.4)
            .wave_speed(0.8)
            .sun(vec3(0.55, 0.45, -0.8))
            .sun_color(vec3(1.0, 0.88, 0.7))
            .sky_color(vec3(0.95, 0.76, 0.68))
            .shore_foam(0.9);

        self.solids.draw(frame, camera, boats.into_iter().chain([(&self.land, Mat4::IDENTITY)]));
        frame.effects_in_3d(camera, |effects| effects.draw(&water))
    }
}

/// The sky, a ring of cliffs, a lighthouse and the columns of a sunken temple.
fn land() -> MeshData {
    let (rock, grass, weed, marble, red, lamp) =
        (0xa8806c, 0x6cb058, 0x2c6858, 0xfff4e4, 0xf04838, 0xffee70);
    let mut mesh = MeshData::default();
    mesh.add_sheet(24, 24, |uv| {
        let position = (70.0 * Vec3::Y).rotate_x(0.5 * TAU * uv.y).rotate_y(TAU * uv.x.fract());
        let color = vec3(255.0, 196.0, 150.0)
            .lerp(vec3(96.0, 110.0, 200.0), (position.y / 28.0).clamp(0.0, 1.0));
        let paint = color.extend(0.0).to_array().map(|channel| channel as u8);
        Vertex { position, uv, paint, ..Vertex::default() }
    });

    let crag = [
        (1.5, -2.0, 0),
        (1.05, 0.15, weed),
        (0.85, 0.7, rock),
        (0.7, 0.92, rock),
        (0.0, 1.1, grass),
    ];
    let place = |size: Vec3, turn: f32, at: Vec3| {
        Mat4::from_scale_rotation_translation(size, Quat::from_rotation_y(turn), at)
    };
    for index in 0..44 {
        let vary = |step: f32| (index as f32 * step).fract();
        let at = ((LAGOON_RADIUS + 3.0 * vary(0.57)) * Vec3::X).rotate_y(TAU * index as f32 / 44.0);
        mesh.add_turned(
            place(vec3(4.2, 1.6 + 3.6 * vary(0.382), 4.2), 9.0 * vary(0.13), at),
            6,
            &crag,
        );
    }

    let island = vec3(7.0, 0.0, -5.5);
    mesh.add_turned(place(vec3(2.0, 1.6, 2.0), 0.3, island), 7, &crag);
    let tower = [
        (0.95, 1.2, 0),
        (0.87, 2.3, marble),
        (0.79, 3.2, red),
        (0.71, 4.1, marble),
        (0.63, 5.0, red),
        (0.95, 5.15, marble),
        (0.45, 5.2, marble),
        (0.45, 5.9, lamp),
        (0.75, 5.9, red),
        (0.0, 6.6, red),
    ];
    mesh.add_turned(Mat4::from_translation(island), 12, &tower);

    for (index, top) in (0..).zip([3.4, 2.0, 3.4, 3.4, 1.5]) {
        let at = (5.2 * Vec3::X).rotate_y(1.75 + 0.42 * index as f32);
        let column = [
            (0.45, -7.0, 0),
            (0.45, SEA_LEVEL + 0.2, weed),
            (0.38, top - 0.45, marble),
            (0.62, top - 0.2, marble),
            (0.62, top, marble),
            (0.0, top, marble),
        ];
        mesh.add_turned(Mat4::from_translation(at), 9, &column);
    }
    mesh
}

fn boat() -> MeshData {
    let (hull, deck, sail) = (0xe85030, 0xe8b878, 0xffffff);
    let mut mesh = MeshData::default();
    mesh.add_turned(
        Mat4::from_scale(vec3(0.42, 1.0, 1.0)),
        8,
        &[(0.5, -0.5, 0), (1.05, 0.42, hull), (0.85, 0.42, sail), (0.0, 0.36, deck)],
    );
    mesh.add_turned(
        Mat4::from_scale(vec3(0.2, 1.0, 1.0)),
        4,
        &[(0.1, 0.3, 0), (0.1, 0.6, deck), (0.8, 0.62, sail), (0.14, 2.0, sail), (0.0, 2.3, hull)],
    );
    mesh
}

fn main() -> ExitCode {
    host::run(clap::Parser::parse(), Lagoon::new)
}
