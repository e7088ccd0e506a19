//! The four meshes that need only a name. Each fits a cube of side 1 about the origin.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3, uvec2, vec3};

use super::triangles::Triangles;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum UnitSolid {
    Quad,
    Cube,
    Sphere,
    Torus,
}

impl UnitSolid {
    /// A packed clip numbers them in this order.
    pub const NAMES: [(&str, Self); 4] = [
        ("quad", Self::Quad),
        ("cube", Self::Cube),
        ("sphere", Self::Sphere),
        ("torus", Self::Torus),
    ];

    pub(super) fn triangles(self) -> Triangles {
        let mut mesh = Triangles::default();
        let front = |uv: Vec2, z| vec3(uv.x - 0.5, 0.5 - uv.y, z);
        let around = |uv: Vec2, radius: f32, y| (Vec3::Z * radius).rotate_y(TAU * uv.x).with_y(y);
        match self {
            Self::Quad => add_patch(&mut mesh, 1, 1, |uv| front(uv, 0.0), |_| Vec3::Z),
            Self::Cube => {
                for (pitch, yaw) in [(0, 0), (0, 1), (0, 2), (0, 3), (1, 0), (3, 0)] {
                    let [pitch, yaw] = [pitch, yaw].map(|quarters| quarters as f32 * 0.5 * PI);
                    let turn = |point: Vec3| point.rotate_x(pitch).rotate_y(yaw);
                    add_patch(
                        &mut mesh,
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
                add_patch(&mut mesh, 24, 2, surface, |uv| 2.0 * surface(uv));
            }
            Self::Torus => {
                let tube = |uv: Vec2| Vec2::from_angle(TAU * uv.y);
                let surface = |uv| around(uv, 0.35 + 0.15 * tube(uv).x, 0.15 * tube(uv).y);
                add_patch(&mut mesh, 24, 3, surface, |uv| around(uv, tube(uv).x, tube(uv).y));
            }
        }
        mesh
    }
}

/// Adds a grid of `rows` by `aspect * rows` squares, with the texture across it once.
fn add_patch(
    mesh: &mut Triangles,
    rows: u32,
    aspect: u32,
    surface: impl Fn(Vec2) -> Vec3,
    normal: impl Fn(Vec2) -> Vec3,
) {
    mesh.add_grid(uvec2(rows * aspect, rows), |uv| (surface(uv), normal(uv), uv));
}
