//! The meshes that a scene or a clip can name. Each fits a cube of side 1 about the origin.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3, vec2, vec3};

use crate::{error::Result, handle::MeshId, renderer::Renderer, resources::MeshDesc};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Solid {
    Quad,
    Cube,
    Sphere,
    Torus,
}

impl Solid {
    /// A packed clip numbers them in this order.
    pub const NAMES: [(&str, Self); 4] = [
        ("quad", Self::Quad),
        ("cube", Self::Cube),
        ("sphere", Self::Sphere),
        ("torus", Self::Torus),
    ];

    pub fn register(self, renderer: &mut Renderer) -> Result<MeshId> {
        let mut mesh = Patches::default();
        let front = |uv: Vec2, z| vec3(uv.x - 0.5, 0.5 - uv.y, z);
        let around = |uv: Vec2, radius: f32, y| (Vec3::Z * radius).rotate_y(TAU * uv.x).with_y(y);
        match self {
            Self::Quad => mesh.add(1, 1, |uv| front(uv, 0.0), |_| Vec3::Z),
            Self::Cube => {
                for (pitch, yaw) in [(0, 0), (0, 1), (0, 2), (0, 3), (1, 0), (3, 0)] {
                    let [pitch, yaw] = [pitch, yaw].map(|quarters| quarters as f32 * 0.5 * PI);
                    let turn = |point: Vec3| point.rotate_x(pitch).rotate_y(yaw);
                    mesh.add(
                        1,
                        1,
                        |uv| 0.5 * turn(front(uv, 0.5)).signum(),
                        |_| turn(Vec3::Z).round(),
                    );
                }
            }
            Self::Sphere => {
                let surface =
                    |uv: Vec2| around(uv, 0.5 * (PI * uv.y).sin(), 0.5 * (PI * uv.y).cos());
                mesh.add(24, 2, surface, |uv| 2.0 * surface(uv));
            }
            Self::Torus => {
                let tube = |uv: Vec2| Vec2::from_angle(TAU * uv.y);
                let surface = |uv| around(uv, 0.35 + 0.15 * tube(uv).x, 0.15 * tube(uv).y);
                mesh.add(24, 3, surface, |uv| around(uv, tube(uv).x, tube(uv).y));
            }
        }
        let desc = MeshDesc::new(&mesh.positions, &mesh.uvs, &mesh.indices);
        renderer.add_mesh(&desc.normals(&mesh.normals))
    }
}

#[derive(Default)]
struct Patches {
    positions: Vec<Vec3>,
    uvs: Vec<Vec2>,
    normals: Vec<Vec3>,
    indices: Vec<u32>,
}

impl Patches {
    /// Adds a grid of `rows` by `aspect * rows` squares, with the texture across it once.
    fn add(
        &mut self,
        rows: u32,
        aspect: u32,
        surface: impl Fn(Vec2) -> Vec3,
        normal: impl Fn(Vec2) -> Vec3,
    ) {
        let columns = rows * aspect;
        for (row, column) in
            (0..=rows).flat_map(|row| (0..=columns).map(move |column| (row, column)))
        {
            if row < rows && column < columns {
                let corner = self.positions.len() as u32;
                let below = corner + columns + 1;
                self.indices.extend([corner, below, corner + 1, corner + 1, below, below + 1]);
            }
            let uv = vec2(column as f32 / columns as f32, row as f32 / rows as f32);
            self.positions.push(surface(uv));
            self.uvs.push(uv);
            self.normals.push(normal(uv));
        }
    }
}
