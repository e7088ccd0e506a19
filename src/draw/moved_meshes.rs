//! Where a mesh is on screen when a vertex stage of the host's moves it.

use ashfx_shader::bounds::{Component, Input, Projection, Range, Registers};
use glam::{DVec2, Mat4, Vec3};

use super::{ResolvedView, meshes::project};
use crate::{
    geometry::{Area, Rect},
    resources::{Mesh, Shader, location},
};

/// One draw of a mesh.
pub(super) struct MovedMesh<'a> {
    pub mesh: &'a Mesh,
    pub to_clip: Mat4,
    pub model: Mat4,
}

impl MovedMesh<'_> {
    /// The pixels that it may cover: by analysis, or else by the shader's displacement, or else all.
    /// `uniform` gives the inputs that all its vertices share.
    pub fn area(
        &self,
        shader: &Shader,
        view: &ResolvedView,
        registers: &mut Registers,
        uniform: impl Fn(Input) -> Range,
    ) -> Area {
        if let Some(vertex) = &shader.vertex_bounds {
            let registers = vertex.program.run(registers, |input| match input {
                Input::VertexIndex => Range::new(0.0, i32::MAX.into()),
                Input::Varying(component) => self.attribute(component).unwrap_or(Range::ANY),
                _ => uniform(input),
            });
            let position = vertex.position.map(|register| registers[register]);
            // A stated displacement vouches that no vertex is a NaN, as from `normalize(vec3(0))`.
            let is_known = |it: &Range| match shader.displacement {
                Some(_) => !it.is_infinite(),
                None => it.is_bounded(),
            };
            if position.iter().all(is_known) {
                let factors = vertex.projection.as_ref().and_then(|it| factors(it, registers));
                let area = match factors {
                    Some((matrix, bounds)) => project(view, &matrix, bounds),
                    None => area_of_clip_box(position, view),
                };
                return area.unwrap_or(Area::NONE);
            }
        }
        let [min, max] = self.mesh.bounds;
        match shader.displacement {
            Some(by) => project(view, &self.to_clip, [min - by, max + by]).unwrap_or(Area::NONE),
            None => Area::of_size(view.size),
        }
    }

    /// Of all its vertices.
    fn attribute(&self, Component { location: at, index }: Component) -> Option<Range> {
        let index = index as usize;
        let between = |min: &[f32], max: &[f32]| {
            Some(Range::of_float(*min.get(index)?).union(Range::of_float(*max.get(index)?)))
        };
        let of_matrix = |matrix: &Mat4, first: u32| {
            let number = matrix.as_ref().get(4 * (at - first) as usize + index);
            number.copied().map(Range::of_float)
        };
        let Mesh { bounds, uv_bounds, normal_bounds, .. } = self.mesh;
        match at {
            location::POSITION => between(bounds[0].as_ref(), bounds[1].as_ref()),
            location::UV => between(uv_bounds[0].as_ref(), uv_bounds[1].as_ref()),
            location::NORMAL => between(normal_bounds[0].as_ref(), normal_bounds[1].as_ref()),
            location::MODEL.. => of_matrix(&self.model, location::MODEL),
            _ => of_matrix(&self.to_clip, location::TO_CLIP),
        }
    }
}

/// A matrix that all vertices share, and the box of what it multiplies. That box is projected as a
/// plain mesh's is, which is tighter than a box in clip space.
fn factors(projection: &Projection, registers: &[Range]) -> Option<(Mat4, [Vec3; 2])> {
    let mut columns = [0.0; 16];
    for (number, &register) in columns.iter_mut().zip(&projection.matrix) {
        *number = registers[register].single()? as f32;
    }
    let [x, y, z, w] = projection.point.map(|register| registers[register]);
    let mut matrix = Mat4::from_cols_array(&columns);
    matrix.w_axis *= w.single()? as f32;
    let corners = [[x.min, y.min, z.min], [x.max, y.max, z.max]];
    let bounds = corners.map(|corner| Vec3::from(corner.map(|it| it as f32)));
    bounds.iter().all(|it| it.is_finite()).then_some((matrix, bounds))
}

fn area_of_clip_box([x, y, z, w]: [Range; 4], view: &ResolvedView) -> Option<Area> {
    let is_aside = |it: Range| it.min > w.max || it.max < -w.max;
    if is_aside(x) || is_aside(y) || z.max < 0.0 || z.min > w.max {
        return None;
    }
    if w.min <= 0.0 {
        return Some(Area::of_size(view.size));
    }
    let [x, y] = [x, y].map(|it| (it / w).clamped(-2.0, 2.0));
    let in_pixels = |x, y| ((DVec2::new(x, y) + 1.0) * 0.5 * view.size.as_dvec2()).as_vec2();
    let bounds = Rect::from_corners(in_pixels(x.min, y.min), in_pixels(x.max, y.max));
    Some(Area::touched_by(&bounds.grown(1.0), view.size))
}
