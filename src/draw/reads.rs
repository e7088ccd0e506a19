//! From what a draw says that it reads to the pixels that are copied for it.

use glam::{UVec2, Vec2};

use crate::{
    error::{Result, check_finite, check_range},
    geometry::{Area, Rect},
    resources::Shader,
    transform::ViewTransform,
};

/// Where a draw may read the screen. The library adds the texels that filtering touches, and what
/// a derivative of the result reads for the pixels just outside the shape.
///
/// Only this much is copied. [`CopyMode::ShowReach`](crate::CopyMode) shows reads beyond it.
///
/// Under a [`View::transform`](crate::View::transform), a reach or an offset may be in pixels or in
/// the world's units: both are copied. A rectangle is in the world. A shader that never asks where
/// the 2D camera is cannot keep to one, so it is given the whole viewport.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Reads {
    /// Nowhere.
    Nothing,
    /// Up to this many pixels from the pixel being drawn, along each axis.
    Within(f32),
    /// At the pixel being drawn plus an offset between these two, in pixels.
    Offsets(Vec2, Vec2),
    /// Inside this rectangle, in pixels.
    Rect(Rect),
    /// Anywhere in the viewport.
    Everything,
    /// Wherever the library finds that it can, from the shader's code and the draw's values. Where
    /// it can prove no bound, and in a draw with scratch images, that is the whole viewport.
    Inferred,
}

#[inline(always)]
pub(super) fn check_reads(reads: Reads) -> Result<()> {
    match reads {
        Reads::Nothing | Reads::Everything | Reads::Inferred => Ok(()),
        Reads::Within(reach) => check_range("reach", reach, 0.0, f32::MAX),
        Reads::Offsets(one, other) => check_finite("reads", one.is_finite() && other.is_finite()),
        Reads::Rect(rect) => {
            check_finite("reads", rect.is_finite())?;
            check_range("reads", rect.size.min_element(), 0.0, f32::MAX)
        }
    }
}

#[inline(always)]
pub(super) fn read_area(reads: Reads, writes: Area, size: UVec2) -> Area {
    match (reads, span(reads, writes)) {
        (_, Some([min, max])) => Area::sampled_by(min, max, size),
        (Reads::Nothing, None) => Area::NONE,
        (_, None) => Area::of_size(size),
    }
}

/// The least and the greatest place that a draw over `writes` samples, if `reads` names any.
#[inline(always)]
pub(super) fn span(reads: Reads, writes: Area) -> Option<[Vec2; 2]> {
    let offset = |min: Vec2, max: Vec2| {
        Some([writes.min.as_vec2() + 0.5 + min, writes.max.as_vec2() - 0.5 + max])
    };
    match reads {
        Reads::Within(reach) => offset(Vec2::splat(-reach), Vec2::splat(reach)),
        Reads::Offsets(one, other) => offset(one.min(other), one.max(other)),
        Reads::Rect(rect) => Some([rect.min(), rect.max()]),
        Reads::Nothing | Reads::Everything | Reads::Inferred => None,
    }
}

/// `reads` with those of the helper pixels, which lie up to a pixel outside the shape.
#[cold]
pub(super) fn with_helpers(reads: Reads) -> Reads {
    match reads {
        Reads::Within(reach) => Reads::Within(reach + 1.0),
        Reads::Offsets(one, other) => Reads::Offsets(one.min(other) - 1.0, one.max(other) + 1.0),
        // A helper's varyings go past their ends, and nothing tells how far that takes it.
        Reads::Rect(_) => Reads::Inferred,
        Reads::Nothing | Reads::Everything | Reads::Inferred => reads,
    }
}

/// What `reads`, which are in the world, may come to in pixels.
pub(super) fn in_pixels(reads: Reads, transform: &ViewTransform, shader: &Shader) -> Reads {
    // So far that it is off every target, and still cannot overflow when it is mapped.
    const FAR: Vec2 = Vec2::splat(1e30);
    let offsets = |one: Vec2, other: Vec2| {
        let [one, other] = [one, other].map(|offset| offset.clamp(-FAR, FAR));
        let corners = [one, other, one.with_x(other.x), other.with_x(one.x)];
        let mapped = corners.map(|corner| transform.x_axis().rotate(corner));
        // Nothing tells which of its offsets a shader maps, so those in raw pixels stay covered.
        let min = mapped.into_iter().fold(one.min(other), Vec2::min);
        Reads::Offsets(min, mapped.into_iter().fold(one.max(other), Vec2::max))
    };
    match reads {
        Reads::Within(reach) => offsets(Vec2::splat(-reach), Vec2::splat(reach)),
        Reads::Offsets(one, other) => offsets(one, other),
        Reads::Rect(rect) if shader.reads_transform => {
            let bounds = transform.bounds(rect);
            if bounds.is_finite() { Reads::Rect(bounds) } else { Reads::Everything }
        }
        Reads::Rect(_) | Reads::Everything => Reads::Everything,
        Reads::Nothing | Reads::Inferred => reads,
    }
}
