//! A mesh in memory.

use glam::{UVec2, Vec2, Vec3};

use crate::{error::Result, handle::MeshId, renderer::Renderer, resources::MeshDesc};

#[derive(Debug, Default)]
pub(crate) struct Triangles {
    pub positions: Vec<Vec3>,
    pub uvs: Vec<Vec2>,
    pub normals: Vec<Vec3>,
    pub indices: Vec<u32>,
}

/// A point of a surface: its position, its normal and its texture coordinates.
pub(super) type Vertex = (Vec3, Vec3, Vec2);

impl Triangles {
    /// Adds a grid of `squares`. `vertex` is given a share of its width and of its height, which
    /// run to the right and down as its front is seen.
    pub(super) fn add_grid(&mut self, squares: UVec2, vertex: impl Fn(Vec2) -> Vertex) {
        for row in 0..=squares.y {
            for column in 0..=squares.x {
                if row < squares.y && column < squares.x {
                    let corner = self.positions.len() as u32;
                    let below = corner + squares.x + 1;
                    self.indices.extend([corner, below, corner + 1, corner + 1, below, below + 1]);
                }
                let share = UVec2::new(column, row).as_vec2() / squares.as_vec2();
                let (position, normal, uv) = vertex(share);
                self.positions.push(position);
                self.normals.push(normal);
                self.uvs.push(uv);
            }
        }
    }

    pub(super) fn register(&self, renderer: &mut Renderer) -> Result<MeshId> {
        let desc = MeshDesc::new(&self.positions, &self.uvs, &self.indices);
        renderer.add_mesh(&desc.normals(&self.normals))
    }
}
