//! What a draw covers.

use glam::{Mat4, Vec3};

use super::Generated;
use crate::{
    geometry::{Quad, Rect},
    handle::MeshId,
    resources::Surface,
};

/// `SIDES` in `quad.vert`.
pub(crate) const RING_SIDES: u32 = 16;

/// What a draw covers. On the target, quads follow the [view's transform](crate::View::transform).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Shape<'a> {
    /// The whole viewport, or the whole canvas in a step.
    Full,
    /// A quad.
    Quad(Quad),
    /// Only these rectangles of a quad, in its own coordinates.
    Parts(Quad, &'a [Rect]),
    /// At least the part of a quad between an inner and an outer radius, in half-sizes.
    Ring(Quad, [f32; 2]),
    /// A quad that faces the camera, in world units about a position, with x right and y down.
    /// It is hidden by what is nearer, and writes no depth. Its draw's reads are in pixels.
    Billboard(Vec3, Quad),
    /// A mesh with its model matrix. By default it is two-sided, and tests and writes depth.
    Mesh(MeshId, Mat4),
    /// Triangle strips from the shader's own vertex stage, which gets each strip's number as
    /// `gl_InstanceIndex`. They meet depth as a mesh does.
    Strips {
        /// How many strips.
        count: u32,
        /// The vertices of each.
        vertices: u32,
        /// The least and greatest corner of a box in the world that holds them all.
        bounds: [Vec3; 2],
    },
    /// Many quads, strips or copies of a mesh, flat or in the world. By default they write no depth.
    Generated(&'a Generated<'a>),
}

impl Shape<'_> {
    /// What its shader must be for, on the target.
    #[inline(always)]
    pub(super) fn surface(&self) -> Surface {
        match self {
            Self::Mesh(..) => Surface::Meshes,
            Self::Strips { .. } => Surface::Strips,
            Self::Generated(_) => Surface::Generated,
            _ => Surface::Quads,
        }
    }
}
