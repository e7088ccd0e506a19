//! The values that a flat shape's varyings have at its pixels, and at those just outside it.

use ashfx_shader::bounds::{Component, Range};
use glam::{UVec2, Vec2};

use super::instance::QuadInstance;

/// In pixels, how far the rasteriser may move a vertex.
pub(super) const SNAPPING: f32 = 1.0 / 16.0;

/// The x and y in pixels of each corner of a strip of two triangles.
pub(super) type Corners = [[Range; 2]; 4];

/// One number that the fragment stage is given.
#[derive(Clone, Copy)]
pub(super) struct Varying {
    pub component: Component,
    /// Of the strip that is being added.
    pub at_corners: [Range; 4],
    pub values: Range,
    /// How much it rises in a pixel across, and in one down.
    pub slopes: [Range; 2],
}

impl Varying {
    /// It has no values yet.
    pub fn new(component: Component) -> Self {
        let none = Range::NONE;
        Self { component, at_corners: [none; 4], values: none, slopes: [none; 2] }
    }

    /// Takes in the pixels whose centres lie in the strip.
    pub fn add_inside(&mut self) {
        self.values = self.values.union(self.inside());
        self.slopes = [Range::ANY; 2];
    }

    /// Takes in those up to `beyond` pixels outside it too, to which its planes are extended.
    pub fn add_around(&mut self, corners: &Corners, beyond: f64) {
        let inside = self.inside();
        for triangle in [[0, 1, 2], [3, 2, 1]] {
            let slopes =
                slopes(triangle.map(|at| corners[at]), triangle.map(|at| self.at_corners[at]));
            let rise = beyond * (slopes[0].magnitude() + slopes[1].magnitude());
            self.values = self.values.union(inside.grown(rise));
            self.slopes = [0, 1].map(|at| self.slopes[at].union(slopes[at].as_slope_of(inside)));
        }
    }

    fn inside(&self) -> Range {
        self.at_corners.into_iter().fold(Range::NONE, Range::union).interpolated()
    }
}

/// Of the plane through three values. A sliver of a triangle gives no bound.
fn slopes([from, one, other]: [[Range; 2]; 3], values: [Range; 3]) -> [Range; 2] {
    let [[x1, y1], [x2, y2]] = [one, other].map(|to| [to[0] - from[0], to[1] - from[1]]);
    let [rise1, rise2] = [values[1] - values[0], values[2] - values[0]];
    let area = x1 * y2 - y1 * x2;
    [(rise1 * y2 - rise2 * y1) / area, (rise2 * x1 - rise1 * x2) / area]
}

/// Where the rasteriser may put a corner that is at `clip`.
pub(super) fn in_pixels(clip: [Range; 2], size: UVec2) -> [Range; 2] {
    [0, 1].map(|axis| {
        let half = Range::exactly(0.5 * f64::from(size[axis]));
        (clip[axis] * half + half).grown(SNAPPING.into())
    })
}

/// What `quad.vert` makes of `ashfx_uv` in a quad of `size` pixels, where no derivative needs it.
pub(super) fn plain_uv(quad: &QuadInstance, size: Vec2, is_multisampled: bool) -> [Varying; 2] {
    // With several samples, a pixel is shaded at its centre even if that is outside the quad.
    let beyond = if is_multisampled { 1.0 } else { SNAPPING } / size;
    let ring = if quad.is_ring > 0.0 { (quad.extent[0].y - 0.5).max(0.0) } else { 0.0 };
    [0, 1].map(|axis| {
        let start = f64::from(quad.uv_corner[axis]);
        let length = f64::from(quad.uv_size[axis]);
        let range = Range::between(start, start + length);
        let margin = length.abs() * f64::from(beyond[axis] + ring) + 1e-5 * range.magnitude();
        Varying { values: range.grown(margin), slopes: [Range::ANY; 2], ..uv(axis) }
    })
}

/// The same in some rectangles of a quad, and up to `beyond` pixels outside them.
pub(super) fn extended_uv(
    rectangles: impl Iterator<Item = QuadInstance>,
    viewport: UVec2,
    beyond: f64,
) -> [Varying; 2] {
    let mut both = [0, 1].map(uv);
    for quad in rectangles {
        let places = [0, 1, 2, 3].map(|corner: usize| {
            [quad.extent[corner & 1].x, quad.extent[corner >> 1].y].map(Range::of_float)
        });
        let corners = places.map(|[across, down]| {
            let along = |axis: usize| {
                let [corner, x, y] =
                    [quad.corner, quad.axis_x, quad.axis_y].map(|it| Range::of_float(it[axis]));
                corner + across * x + down * y
            };
            in_pixels([0, 1].map(along), viewport)
        });
        for (axis, varying) in both.iter_mut().enumerate() {
            let [start, length] =
                [quad.uv_corner, quad.uv_size].map(|it| Range::of_float(it[axis]));
            varying.at_corners = places.map(|place| start + place[axis] * length);
            varying.add_around(&corners, beyond);
        }
    }
    both
}

fn uv(axis: usize) -> Varying {
    Varying::new(Component { location: 0, index: axis as u32 })
}
