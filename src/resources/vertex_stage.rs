//! The vertex stage of each surface: the library's own, and what a host's is given.

use ashfx_shader::Varying;

use super::Surface;

/// The locations of `ashfx_mesh.glsl`.
pub(crate) mod location {
    pub const TO_CLIP: u32 = 0;
    pub const POSITION: u32 = 4;
    pub const UV: u32 = 5;
    pub const NORMAL: u32 = 6;
    pub const MODEL: u32 = 7;
}

/// The location of `ashfx_world_normal` in `ashfx_surface.glsl`.
pub(super) const WORLD_NORMAL: u32 = 2;

const MESH_INPUTS: &[Varying] = &[
    Varying::mat4(location::TO_CLIP),
    Varying::vector(location::POSITION, 3),
    Varying::vector(location::UV, 2),
    Varying::vector(location::NORMAL, 3),
    Varying::mat4(location::MODEL),
];

/// Those of `ashfx_mesh_vertex.glsl`.
const GENERATED_INPUTS: &[Varying] = &[MESH_INPUTS[1], MESH_INPUTS[2], MESH_INPUTS[3]];

/// Those of `ashfx_quad.glsl`.
const QUAD_INPUTS: &[Varying] =
    &[Varying::vector(0, 4), Varying::vector(1, 4), Varying::vector(2, 4), Varying::vector(3, 4)];

impl Surface {
    /// What a host's vertex stage may take in. `None` where it cannot have one.
    pub(super) fn vertex_inputs(self) -> Option<&'static [Varying]> {
        match self {
            Self::Meshes => Some(MESH_INPUTS),
            Self::Quads => Some(QUAD_INPUTS),
            Self::Generated => Some(GENERATED_INPUTS),
            Self::Strips => Some(&[]),
            _ => None,
        }
    }

    /// The library's vertex stage, for a fragment stage that takes in `varyings`.
    pub(super) fn default_vertex(self, varyings: &[Varying]) -> &'static [u8] {
        match self {
            Self::Meshes if varyings.iter().any(|it| it.location > 0) => {
                spirv!("mesh_surface.vert")
            }
            Self::Meshes => spirv!("mesh.vert"),
            Self::Generated => spirv!("particle_look.vert"),
            _ => spirv!("quad.vert"),
        }
    }
}
