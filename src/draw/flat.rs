//! Turns flat shapes into instances, and finds their bounds.

use glam::{UVec2, Vec2};

use super::{Draw, DrawList, Geometry, Shape, instance::QuadInstance, tilt_matrix::TiltAt};
use crate::{
    error::{Result, check_count, check_finite, check_range},
    geometry::{Area, Quad, Rect},
    limits::{MAX_COORDINATE, MAX_DRAWS},
    transform::ViewTransform,
};

/// How far a ring polygon's corners lie beyond the circle that its sides touch: 1 / cos(π / sides).
const RING_SLACK: f32 = 1.019_591_2;

/// A shape that shows, with the pixels that it may cover.
#[derive(Clone, Copy)]
pub(super) struct Placed {
    pub geometry: Geometry,
    pub area: Area,
    /// In pixels. Zero for a shape that is not flat.
    pub quad_size: Vec2,
    pub tilt: Option<TiltAt>,
}

impl Placed {
    pub fn in_3d(geometry: Geometry, area: Area) -> Self {
        Self { geometry, area, quad_size: Vec2::ZERO, tilt: None }
    }
}

/// Adds the instances of a flat draw that show on a surface of `size`, and gives their bounds.
#[inline(always)]
pub(super) fn place(
    list: &mut DrawList,
    draw: &Draw<'_>,
    transform: Option<&ViewTransform>,
    size: UVec2,
    depth: f32,
) -> Result<Option<Placed>> {
    let uv = &mirrored_uv(draw);
    let in_pixels = |quad: Quad| transform.map_or(quad, |transform| transform.quad(quad));
    let (quad, parts) = match draw.shape {
        Shape::Quad(quad) => (in_pixels(quad), [Rect::UNIT].as_slice()),
        Shape::Parts(quad, parts) => (in_pixels(quad), parts),
        Shape::Ring(quad, [inner, outer]) => {
            let quad = in_pixels(quad);
            check_radii(inner, outer)?;
            if outer <= 1.0 {
                check_quad(&quad)?;
                return Ok(place_ring(list, &quad, [inner, outer], uv, size, depth));
            }
            // The quad cuts the ring.
            (quad, [Rect::UNIT].as_slice())
        }
        _ => (Rect::from_corners(Vec2::ZERO, size.as_vec2()).into(), [Rect::UNIT].as_slice()),
    };
    check_quad(&quad)?;
    check_count("parts", list.instances.len() + parts.len(), 4 * MAX_DRAWS)?;
    let first = list.instances.len();
    let mut covered = Area::NONE;
    for part in parts {
        check_finite("parts", part.is_finite())?;
        let part = part.intersection(&Rect::UNIT);
        let area = Area::touched_by(&quad.part_bounds(&part), size);
        if !area.is_empty() && !part.is_empty() && quad.size.min_element() > 0.0 {
            covered = covered.union(&area);
            let extent = [part.min(), part.max()];
            list.instances.push(QuadInstance { extent, ..instance(&quad, uv, size, depth) }.into());
        }
    }
    let count = (list.instances.len() - first) as u32;
    let geometry = Geometry::Rectangles { first: first as u32, count };
    Ok((count > 0).then_some(Placed { geometry, area: covered, quad_size: quad.size, tilt: None }))
}

/// The same for a shader whose own vertex stage may move the shape anywhere. It gets the whole quad.
#[cold]
pub(super) fn place_movable(
    list: &mut DrawList,
    draw: &Draw<'_>,
    transform: Option<&ViewTransform>,
    size: UVec2,
    depth: f32,
) -> Result<Option<Placed>> {
    let quad = match draw.shape {
        Shape::Quad(quad) | Shape::Parts(quad, _) | Shape::Ring(quad, _) => {
            transform.map_or(quad, |transform| transform.quad(quad))
        }
        _ => Rect::from_corners(Vec2::ZERO, size.as_vec2()).into(),
    };
    check_quad(&quad)?;
    if quad.size.min_element() == 0.0 || size.min_element() == 0 {
        return Ok(None);
    }
    let geometry = Geometry::Rectangles { first: list.instances.len() as u32, count: 1 };
    list.instances.push(instance(&quad, &mirrored_uv(draw), size, depth).into());
    Ok(Some(Placed { geometry, area: Area::of_size(size), quad_size: quad.size, tilt: None }))
}

#[inline(always)]
pub(super) fn mirrored_uv(draw: &Draw<'_>) -> Rect {
    draw.art.map_or(draw.uv, |art| Rect {
        position: draw.uv.position + art.flips() * draw.uv.size,
        size: draw.uv.size * (1.0 - 2.0 * art.flips()),
    })
}

#[inline(always)]
fn place_ring(
    list: &mut DrawList,
    quad: &Quad,
    [inner, outer]: [f32; 2],
    uv: &Rect,
    size: UVec2,
    depth: f32,
) -> Option<Placed> {
    let area = Area::touched_by(&quad.ellipse_bounds(outer), size);
    if area.is_empty() || inner == outer || quad.size.min_element() == 0.0 {
        return None;
    }
    list.instances.push(ring(instance(quad, uv, size, depth), [inner, outer]).into());
    let geometry = Geometry::Ring { instance: list.instances.len() as u32 - 1 };
    Some(Placed { geometry, area, quad_size: quad.size, tilt: None })
}

#[inline(always)]
pub(super) fn check_quad(quad: &Quad) -> Result<()> {
    check_finite("quad", quad.is_finite())?;
    check_range("size", quad.size.min_element(), 0.0, MAX_COORDINATE)?;
    check_range("size", quad.size.max_element(), 0.0, MAX_COORDINATE)
}

#[inline(always)]
pub(super) fn instance(quad: &Quad, uv: &Rect, size: UVec2, depth: f32) -> QuadInstance {
    let to_clip = 2.0 / size.as_vec2();
    let axes = quad.axes();
    QuadInstance {
        corner: (quad.center - axes * Vec2::splat(0.5)) * to_clip - 1.0,
        axis_x: axes.x_axis * to_clip,
        axis_y: axes.y_axis * to_clip,
        depth,
        uv_corner: uv.position,
        uv_size: uv.size,
        ..QuadInstance::WHOLE_VIEWPORT
    }
}

#[inline(always)]
pub(super) fn ring(quad: QuadInstance, [inner, outer]: [f32; 2]) -> QuadInstance {
    let extent = [Vec2::new(0.5 * inner, 0.5 * outer * RING_SLACK), Vec2::ZERO];
    QuadInstance { is_ring: 1.0, extent, ..quad }
}

#[inline(always)]
pub(super) fn check_radii(inner: f32, outer: f32) -> Result<()> {
    check_range("inner radius", inner, 0.0, f32::MAX)?;
    check_range("outer radius", outer, inner, f32::MAX)
}
