//! What the vertex stage gets for each instance.

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Vec2, Vec4};

/// Four attributes: a [`QuadInstance`] for `quad.vert`, or the columns of a matrix for `mesh.vert`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Instance([Vec4; 4]);

/// The inputs of `quad.vert`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct QuadInstance {
    /// The quad's top left corner and its two sides, in clip space.
    pub corner: Vec2,
    pub axis_x: Vec2,
    pub axis_y: Vec2,
    pub depth: f32,
    /// 1 or 0.
    pub is_ring: f32,
    /// Where the quad runs from 0 to 1: two corners of the rectangle to draw, or first of all the
    /// ring's inner and outer radius.
    pub extent: [Vec2; 2],
    pub uv_corner: Vec2,
    pub uv_size: Vec2,
}

impl QuadInstance {
    pub const WHOLE_VIEWPORT: Self = Self {
        corner: Vec2::NEG_ONE,
        axis_x: Vec2::new(2.0, 0.0),
        axis_y: Vec2::new(0.0, 2.0),
        depth: 0.0,
        is_ring: 0.0,
        extent: [Vec2::ZERO, Vec2::ONE],
        uv_corner: Vec2::ZERO,
        uv_size: Vec2::ONE,
    };
}

impl Instance {
    /// Whether, as a rectangle of a quad, it is upright and holds every pixel of the viewport.
    pub(super) fn holds_viewport(self) -> bool {
        // In clip space. Both keep rounding under a quarter of a pixel, in the largest viewport.
        const SLACK: f32 = 1e-5;
        const LONGEST_SIDE: f32 = 64.0;
        let quad: QuadInstance = bytemuck::cast(self);
        let sides = Vec2::new(quad.axis_x.x, quad.axis_y.y);
        let [min, max] = quad.extent.map(|place| quad.corner + place * sides);
        (quad.axis_x.y, quad.axis_y.x) == (0.0, 0.0)
            && sides.max_element() <= LONGEST_SIDE
            && min.max_element() <= SLACK - 1.0
            && max.min_element() >= 1.0 - SLACK
    }
}

impl From<QuadInstance> for Instance {
    fn from(quad: QuadInstance) -> Self {
        bytemuck::cast(quad)
    }
}

impl From<Mat4> for Instance {
    fn from(to_clip: Mat4) -> Self {
        bytemuck::cast(to_clip)
    }
}
