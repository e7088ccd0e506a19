//! Many quads, strips or copies of a mesh, whose vertices a shader works out.

use bytemuck::NoUninit;
use glam::Vec3;

use crate::{
    error::{Error, Result, check_count, check_range},
    handle::MeshId,
    limits::{MAX_GENERATED_BYTES, MAX_PIECES, MAX_SEGMENTS},
};

/// Many *pieces* in one draw, as a [`Shape::Generated`](crate::Shape::Generated). The shader is
/// [`for_generated`](crate::ShaderDesc::for_generated), and its vertex stage places each piece.
///
/// ```
/// use ashfx::{Draw, Generated, Painter, ShaderId, Shape, glam::Vec3};
///
/// fn draw_rain(painter: &mut Painter<'_>, shader: ShaderId, wind: [f32; 4]) -> ashfx::Result<()> {
///     let drops = Generated::quads(5000).in_world([Vec3::splat(-10.0), Vec3::splat(10.0)]);
///     painter.draw(Draw::new(shader, Shape::Generated(&drops.data(&wind))))
/// }
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Generated<'a> {
    pub(super) piece: Piece,
    pub(super) count: u32,
    pub(super) is_flat: bool,
    pub(super) bounds: [Vec3; 2],
    pub(super) piece_size: f32,
    pub(super) hides_inner_faces: bool,
    pub(super) point_diagonal: Option<f32>,
    pub(super) data: &'a [u8],
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Piece {
    Strip { segments: u32 },
    Mesh(MeshId),
}

impl<'a> Generated<'a> {
    /// `count` quads. They are flat and unbounded until [`flat`](Self::flat) or
    /// [`in_world`](Self::in_world) is called.
    pub fn quads(count: u32) -> Self {
        Self::strips(count, 1)
    }

    /// As [`quads`](Self::quads), but each piece is a row of `segments` quads. With a power of two,
    /// no vertex is wasted.
    pub fn strips(count: u32, segments: u32) -> Self {
        Self {
            piece: Piece::Strip { segments },
            count,
            is_flat: true,
            bounds: [Vec3::NEG_INFINITY, Vec3::INFINITY],
            piece_size: 0.0,
            hides_inner_faces: false,
            point_diagonal: None,
            data: &[],
        }
    }

    /// As [`quads`](Self::quads), but each piece is a copy of `mesh`.
    pub fn meshes(count: u32, mesh: MeshId) -> Self {
        Self { piece: Piece::Mesh(mesh), ..Self::quads(count) }
    }

    /// Puts it in the space of flat shapes: x is right, y is down and z is away, which counts only in
    /// a clip [in the world](crate::Painter::is_in_world).
    ///
    /// `bounds` are the least and greatest corner of a box that holds every vertex. They may be infinite.
    pub fn flat(self, bounds: [Vec3; 2]) -> Self {
        Self { is_flat: true, bounds, ..self }
    }

    /// Puts the pieces in the 3D world. `bounds` are the minimum and maximum corner of a box that
    /// holds every vertex.
    pub fn in_world(self, bounds: [Vec3; 2]) -> Self {
        Self { is_flat: false, bounds, ..self }
    }

    /// How wide a piece is, in its own space. In the world, the defaults of [`soft`](crate::Draw::soft)
    /// and [`near_fade`](crate::Draw::near_fade) follow from it as a quad's do. Default: 0, for neither.
    pub fn piece_size(self, piece_size: f32) -> Self {
        Self { piece_size, ..self }
    }

    /// Culls the faces of a closed mesh that its other faces hide, unless the draw has a
    /// [`cull`](crate::Draw::cull). The vertex shader must not mirror the mesh.
    pub fn hide_inner_faces(self) -> Self {
        Self { hides_inner_faces: true, ..self }
    }

    /// Says that the shader can also draw each quad as a point, where `ashfx_is_point` is true, and
    /// that no quad has a longer `diagonal` than this, in its own space.
    ///
    /// A point has one vertex for a quad's four. The library chooses it for small flat quads on a
    /// target with one sample, if the device has `largePoints`
    /// [enabled](crate::RendererDesc::enabled_features).
    pub fn allow_points(self, diagonal: f32) -> Self {
        Self { point_diagonal: Some(diagonal), ..self }
    }

    /// What the vertex stage has in its `ASHFX_GENERATED_DATA` block, which is laid out as `std140`.
    pub fn data(self, block: &'a impl NoUninit) -> Self {
        self.data_bytes(bytemuck::bytes_of(block))
    }

    /// As [`data`](Self::data), from bytes. If they are shorter than the block, the rest of it is
    /// undefined.
    pub fn data_bytes(self, data: &'a [u8]) -> Self {
        Self { data, ..self }
    }

    pub(super) fn check(&self) -> Result<()> {
        check_count("pieces", self.count as usize, MAX_PIECES)?;
        check_count("bytes of data", self.data.len(), MAX_GENERATED_BYTES)?;
        check_range("piece_size", self.piece_size, 0.0, f32::MAX)?;
        if !self.bounds[0].cmple(self.bounds[1]).all() {
            return Err(Error::invalid("bounds", "a least and a greatest corner, with no NaN"));
        }
        match self.piece {
            Piece::Strip { segments } => check_range("segments", segments, 1, MAX_SEGMENTS),
            Piece::Mesh(_) => Ok(()),
        }
    }
}
