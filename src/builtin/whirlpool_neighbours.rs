//! The water that is in the depth buffer already, which shore foam must not take for a shore.

use bytemuck::{Pod, Zeroable};
use glam::{DMat4, Mat4, Vec2, Vec3, Vec4};

use crate::{draw::Painter, error::Result};

/// As many as a tile of a grid has, and as fit a block of parameters.
const MOST: usize = 8;

/// All that shapes a plane. It is `Surface` in `whirlpool.glsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Surface {
    pub near_corner: Vec2,
    pub far_corner: Vec2,
    pub center: Vec2,
    pub level: f32,
    pub depth: f32,
    pub inverse_radius: f32,
    pub wave_scroll: f32,
    pub cells: f32,
    pub padding: f32,
}

/// The note that a plane leaves. Each clip has a world, and so a camera, of its own.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct DrawnPlane {
    camera: Mat4,
    surface: Surface,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Neighbour {
    /// The rows of the matrix from what `Neighbours::to_local` gives to this plane's world.
    from_local: [Vec4; 3],
    surface: Surface,
}

/// The end of the block of `whirlpool_shaded.frag`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Neighbours {
    /// From clip space to the world about the plane's middle, where an `f32` is precise.
    to_local: Mat4,
    nearest: [Neighbour; MOST],
    /// Above `MOST`, the rest are taken to continue the plane's own surface.
    pub count: u32,
    padding: [u32; 3],
}

impl Surface {
    /// Tells later planes that this one is in the depth buffer.
    pub fn leave_note(self, painter: &mut Painter<'_>) -> Result<()> {
        painter.leave_note(&DrawnPlane { camera: painter.view_projection()?, surface: self });
        Ok(())
    }

    /// The earlier planes that come within `reach` of this one, along the ground.
    pub fn neighbours(&self, painter: &Painter<'_>, reach: f32) -> Result<Neighbours> {
        let camera = painter.view_projection()?;
        let to_world = camera.as_dmat4().inverse();
        let middle = self.middle().as_dvec3();
        let mut found = Neighbours::zeroed();
        found.to_local = (DMat4::from_translation(-middle) * to_world).as_mat4();
        let mut gaps = [f32::INFINITY; MOST];
        for DrawnPlane { camera: its_camera, surface } in painter.notes() {
            let from_its_world = match its_camera == camera {
                true => DMat4::IDENTITY,
                false => to_world * its_camera.as_dmat4(),
            };
            let gap = self.gap_to(&surface, from_its_world.as_mat4());
            if gap > reach || gap.is_nan() {
                continue;
            }
            found.count += 1;
            let farthest = (0..MOST).rev().max_by(|&a, &b| gaps[a].total_cmp(&gaps[b]));
            if let Some(slot) = farthest.filter(|&slot| gap < gaps[slot]) {
                let matrix = (from_its_world.inverse() * DMat4::from_translation(middle)).as_mat4();
                let from_local = [0, 1, 2].map(|row| matrix.row(row));
                (gaps[slot], found.nearest[slot]) = (gap, Neighbour { from_local, surface });
            }
        }
        Ok(found)
    }

    fn middle(&self) -> Vec3 {
        let ground = self.near_corner.midpoint(self.far_corner);
        Vec3::new(ground.x, self.level, ground.y)
    }

    fn half_extent(&self) -> Vec3 {
        let half = 0.5 * (self.far_corner - self.near_corner);
        Vec3::new(half.x, 0.0, half.y)
    }

    /// How far apart the two are along x or z. It is negative where they overlap.
    fn gap_to(&self, other: &Self, from_its_world: Mat4) -> f32 {
        let apart = (from_its_world.transform_point3(other.middle()) - self.middle()).abs();
        let its_half_extent = from_its_world.abs().transform_vector3(other.half_extent());
        let gaps = apart - its_half_extent - self.half_extent();
        gaps.x.max(gaps.z)
    }
}
