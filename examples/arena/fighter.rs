//! A skinned character. Its posed vertices are in buffers that the engine and `ashfx` both draw.
//!
//! They are posed on the CPU here, where an engine would use a compute pass.

use std::{f32::consts::TAU, rc::Rc};

use anyhow::Result;
use ashfx::{
    MeshId, Renderer, bytemuck,
    glam::{Mat4, Quat, Vec3, vec2, vec3},
};
use host::{FRAMES_IN_FLIGHT, Gpu, Mesh, MeshData, Vertex};

use crate::level;

/// When in a round its punch lands.
pub const HIT_TIME: f64 = 4.6;
/// A box round every pose. The fighter faces +x.
const BOUNDS: [Vec3; 2] = [vec3(-1.2, -0.2, -1.2), vec3(1.9, 3.1, 1.2)];
const WAIST: Vec3 = vec3(0.0, 1.35, 0.0);
const ARMOUR: u32 = 0xe83828;
const SUIT: u32 = 0x38405c;
const STEEL: u32 = 0xe8ecf4;

/// The parts that bend. Each has two bones, which meet at its joint.
#[derive(Clone, Copy)]
enum Limb {
    Body,
    /// -1 is the left side, and 1 the right.
    Arm(f32),
    Leg(f32),
}

impl Limb {
    const ALL: [Self; 5] =
        [Self::Body, Self::Arm(-1.0), Self::Arm(1.0), Self::Leg(-1.0), Self::Leg(1.0)];

    /// Where it is attached, at rest.
    fn root(self) -> Vec3 {
        match self {
            Self::Body => WAIST,
            Self::Arm(side) => vec3(0.0, 2.1, 0.5 * side),
            Self::Leg(side) => vec3(0.0, 1.3, 0.2 * side),
        }
    }

    fn joint(self) -> Vec3 {
        match self {
            Self::Body => WAIST,
            Self::Arm(_) | Self::Leg(_) => self.root() - 0.58 * Vec3::Y,
        }
    }

    /// Radii, heights and colours, from the bottom up.
    fn outline(self) -> &'static [(f32, f32, u32)] {
        match self {
            Self::Body => &[
                (0.0, 1.1, 0),
                (0.36, 1.22, ARMOUR),
                (0.29, 1.42, ARMOUR),
                (0.29, 1.52, 0xf0c050),
                (0.3, 1.65, SUIT),
                (0.44, 2.0, ARMOUR),
                (0.36, 2.2, ARMOUR),
                (0.11, 2.28, STEEL),
                (0.11, 2.34, SUIT),
                (0.23, 2.42, STEEL),
                (0.25, 2.53, STEEL),
                (0.25, 2.63, 0x101828),
                (0.19, 2.78, STEEL),
                (0.0, 2.95, ARMOUR),
            ],
            Self::Arm(_) => &[
                (0.0, 0.85, 0),
                (0.16, 0.93, ARMOUR),
                (0.16, 1.1, ARMOUR),
                (0.1, 1.16, ARMOUR),
                (0.13, 1.42, STEEL),
                (0.1, 1.52, SUIT),
                (0.11, 1.64, SUIT),
                (0.13, 1.92, SUIT),
                (0.23, 1.96, STEEL),
                (0.18, 2.2, STEEL),
                (0.0, 2.3, STEEL),
            ],
            Self::Leg(_) => &[
                (0.0, 0.0, 0),
                (0.2, 0.0, SUIT),
                (0.12, 0.2, ARMOUR),
                (0.16, 0.6, STEEL),
                (0.14, 0.72, ARMOUR),
                (0.15, 0.84, SUIT),
                (0.19, 1.25, SUIT),
                (0.0, 1.4, SUIT),
            ],
        }
    }

    /// The matrices of the bone above its joint, and of the one below.
    fn bones(self, stride: f32, punch: f32) -> [Mat4; 2] {
        let about =
            |point: Vec3, turn: Quat| Mat4::from_rotation_translation(turn, point - turn * point);
        let chest = about(
            WAIST,
            Quat::from_rotation_z(-0.08 - 0.22 * punch) * Quat::from_rotation_y(0.9 * punch - 0.45),
        );
        let (parent, swing, bend) = match self {
            Self::Body => return [chest, Mat4::IDENTITY],
            Self::Arm(side) => {
                let thrown = punch * side.max(0.0);
                (chest, 0.45 + 0.25 * side * stride + 1.35 * thrown, 1.75 * (1.0 - thrown))
            }
            Self::Leg(side) => (Mat4::IDENTITY, 0.2 - 0.4 * side * (stride + punch), -0.4),
        };
        let upper = parent * about(self.root(), Quat::from_rotation_z(swing));
        [upper, upper * about(self.joint(), Quat::from_rotation_z(bend))]
    }
}

/// One frame's vertices.
struct Posed {
    mesh: Mesh,
    id: MeshId,
}

pub struct Fighter {
    /// The vertices of each limb at rest, in the order of the mesh's.
    rest: Vec<(Limb, Vec<Vertex>)>,
    /// One for each frame in flight, with the newest first.
    posed: Vec<Posed>,
}

impl Fighter {
    pub fn new(gpu: &Rc<Gpu>, fx: &mut Renderer) -> Result<Self> {
        let (mut data, mut rest) = (MeshData::default(), Vec::new());
        for limb in Limb::ALL {
            let first = data.vertices.len();
            data.add_turned(Mat4::from_translation(limb.root().with_y(0.0)), 10, limb.outline());
            for Vertex { position, uv, .. } in &mut data.vertices[first..] {
                // Projected from one side, so that the dissolve crosses from limb to limb.
                *uv = 0.7 * vec2(position.x + position.z, position.y);
            }
            rest.push((limb, data.vertices[first..].to_vec()));
        }
        let posed = (0..FRAMES_IN_FLIGHT).map(|_| {
            let mesh = Mesh::new(gpu, &data)?;
            // SAFETY: the fighter keeps the mesh, and is dropped after the last frame has finished.
            let id = unsafe { mesh.lend_to(fx, BOUNDS[0], BOUNDS[1]) }?;
            Ok(Posed { mesh, id })
        });
        Ok(Self { rest, posed: posed.collect::<Result<_>>()? })
    }

    /// Poses it as it is `round_time` into a round, and returns where it stands. Call it once a frame.
    pub fn pose(&mut self, round_time: f64) -> Result<Vec3> {
        let from_hit = (round_time - HIT_TIME) as f32;
        let round = TAU * from_hit / crate::ROUND as f32;
        let retreat = 0.7 * (1.0 - round.cos());
        let stride = (7.0 * retreat).sin();
        let punch = (-(from_hit / 0.25).powi(2)).exp();

        self.posed.rotate_right(1);
        let mut slots = self.posed[0].mesh.vertices.bytes()?.chunks_mut(size_of::<Vertex>());
        for (limb, vertices) in &self.rest {
            let [upper, lower] = limb.bones(stride, punch);
            for (vertex, slot) in vertices.iter().zip(&mut slots) {
                let weight = (0.5 + 4.0 * (vertex.position.y - limb.joint().y)).clamp(0.0, 1.0);
                let position = lower
                    .transform_point3(vertex.position)
                    .lerp(upper.transform_point3(vertex.position), weight);
                debug_assert_eq!(position, position.clamp(BOUNDS[0], BOUNDS[1]));
                let normal = lower
                    .transform_vector3(vertex.normal)
                    .lerp(upper.transform_vector3(vertex.normal), weight);
                slot.copy_from_slice(bytemuck::bytes_of(&Vertex { position, normal, ..*vertex }));
            }
        }
        Ok(level::DUMMY - (1.85 + retreat) * Vec3::X)
    }

    pub fn mesh(&self) -> &Mesh {
        &self.posed[0].mesh
    }

    pub fn mesh_id(&self) -> MeshId {
        self.posed[0].id
    }
}
