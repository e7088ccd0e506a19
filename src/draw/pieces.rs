//! Where a generated shape lands, how it meets depth, and the blocks that its vertex stage gets.

use ashfx_shader::{bindings::GeneratedBlock, link::Delivery};
use glam::{Vec3, Vec4Swizzles};

use super::{
    Cull, Draw, Generated, Geometry, Painter, Raster, batches, flat::Placed, generated::Piece,
    meshes::project, own_space::OwnSpace,
};
use crate::{camera::near_plane, error::Result, geometry::Area, handle::Key, resources::Outside};

/// It leaves no bit of an index for the piece, which is then the instance.
const MESH_SHIFT: u32 = u32::BITS - 1;

/// In pixels. A point is the square round its quad, which for a larger one that is turned wastes
/// more in pixels than it saves in vertices. `largePoints` promises a width of 63.
const LONGEST_POINT_DIAGONAL: f32 = 24.0;

impl Painter<'_> {
    /// Gives the draw its place in the world, if it has one, and returns how it meets depth.
    pub(super) fn raster_of_pieces(
        &self,
        draw: &mut Draw<'_>,
        shape: &Generated<'_>,
    ) -> Result<Raster> {
        shape.check()?;
        if shape.is_flat && self.view.is_in_world {
            draw.position.get_or_insert(Vec3::ZERO);
        }
        let writes_depth = draw.is_in_3d() && draw.depth_write;
        let tests_depth = writes_depth || (draw.is_in_3d() && self.has_depth_buffer());
        let cull = match draw.cull {
            Cull::None if shape.hides_inner_faces => self.inner_faces(shape)?,
            cull => cull,
        };
        Ok(Raster { tests_depth, writes_depth, cull, ..Raster::FLAT })
    }

    /// Whether the draw's quads become points when they are small enough.
    pub(super) fn may_be_points(&self, draw: &Draw<'_>, shape: &Generated<'_>) -> bool {
        shape.point_diagonal.is_some()
            && shape.piece == Piece::Strip { segments: 1 }
            && self.resources.features.has_large_points
            && !draw.is_in_3d()
            && draw.cull == Cull::None
            // Each sample would be covered or not by the pixel's centre.
            && !self.view.target.is_multisampled()
    }

    fn fits_points(&self, shape: &Generated<'_>, space: &OwnSpace) -> bool {
        let [x, y] =
            [space.to_clip.x_axis, space.to_clip.y_axis].map(|axis| 0.5 * self.size() * axis.xy());
        // No direction is lengthened by more than this, and under an even scale each is.
        let most_pixels = (x.length_squared().max(y.length_squared()) + x.dot(y).abs()).sqrt();
        shape.point_diagonal.is_some_and(|it| it * most_pixels <= LONGEST_POINT_DIAGONAL)
    }

    fn inner_faces(&self, shape: &Generated<'_>) -> Result<Cull> {
        let mesh = self.mesh_of_pieces(shape)?;
        let Some(outside) = mesh.and_then(|mesh| self.resources.meshes[mesh].outside) else {
            return Ok(Cull::None);
        };
        let is_right_handed = shape.is_flat || self.is_right_handed()?;
        let shows_fronts = (outside == Outside::Anticlockwise) == is_right_handed;
        Ok(if shows_fronts { Cull::Back } else { Cull::Front })
    }

    pub(super) fn mesh_of_pieces(&self, shape: &Generated<'_>) -> Result<Option<Key>> {
        match shape.piece {
            Piece::Mesh(mesh) => self.resources.meshes.key(mesh.0, "mesh").map(Some),
            Piece::Strip { .. } => Ok(None),
        }
    }

    /// Adds the blocks of a shape that shows. It settles the draw's fades in the world, and
    /// elsewhere whether `raster` draws points.
    #[inline(never)]
    pub(super) fn place_pieces(
        &mut self,
        draw: &mut Draw<'_>,
        shape: &Generated<'_>,
        raster: &mut Raster,
    ) -> Result<Option<Placed>> {
        let mesh = self.mesh_of_pieces(shape)?;
        let Some(space) = self.own_space(draw, shape)? else { return Ok(None) };
        let area = match shape.bounds.iter().all(|&it| (space.to_clip * it.extend(1.0)).is_finite())
        {
            true => project(self.view, &space.to_clip, shape.bounds),
            false => Some(Area::of_size(self.view.size)).filter(|area| !area.is_empty()),
        };
        let Some(area) = area.filter(|_| shape.count > 0) else { return Ok(None) };
        if let Some(unit) = space.unit {
            self.settle_fades(draw, shape, &space, unit)?;
        }

        raster.is_point = self.may_be_points(draw, shape) && self.fits_points(shape, &space);

        let count = shape.count;
        let (segments, batch, piece_shift) = match shape.piece {
            Piece::Mesh(_) => (1, 1, MESH_SHIFT),
            Piece::Strip { segments } => (
                segments,
                batches::strips_in_batch(count, segments),
                if raster.is_point { 0 } else { batches::strip_shift(segments) },
            ),
        };
        let OwnSpace { to_clip, inverse_view, eye, right, down, .. } = space;
        let block = GeneratedBlock {
            to_clip,
            inverse_view,
            eye,
            right,
            is_flat: shape.is_flat.into(),
            down,
            is_mesh: mesh.is_some().into(),
            count,
            batch,
            piece_shift,
            segments,
        };
        let blocks = self.list.add_parameters(bytemuck::bytes_of(&block), Delivery::Spilled);
        self.list.add_parameters(shape.data, Delivery::Spilled);
        let geometry = match mesh {
            Some(mesh) => Geometry::Copies { mesh, count, blocks },
            None => Geometry::Pieces { segments, count, blocks },
        };
        Ok(Some(Placed::in_3d(geometry, area)))
    }

    /// Gives the draw both its distances, in the world's units. Each pixel fades by its own depth.
    fn settle_fades(
        &self,
        draw: &mut Draw<'_>,
        shape: &Generated<'_>,
        space: &OwnSpace,
        unit: f32,
    ) -> Result<()> {
        let size = shape.piece_size * unit;
        let facing = draw.facing.unwrap_or(self.view.facing);
        draw.soft = draw.soft.or(self.view.soft).or(Some(self.default_soft(facing, size)));

        // A shape that keeps clear of the near plane needs no pipeline that fades.
        let radius = draw.near_radius.unwrap_or(0.5 * size);
        let reversed_z = self.view.target.reversed_z;
        let per_unit = near_plane(&self.camera()?, reversed_z).xyz().length();
        let plane = near_plane(&space.to_clip, reversed_z);
        let [min, max] = shape.bounds;
        let nearest = Vec3::select(plane.xyz().cmplt(Vec3::ZERO), max, min);
        let is_clear = plane.dot(nearest.extend(1.0)) >= radius * per_unit;
        draw.near_radius = Some(if is_clear { 0.0 } else { radius });
        Ok(())
    }
}
