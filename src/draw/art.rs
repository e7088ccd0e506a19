//! How a draw shows the textures that it samples as colour.

use glam::{Vec2, Vec4};

use crate::{
    error::{Result, check_finite, check_range},
    geometry::Rect,
};

/// Which cell of a sprite sheet `ashfx_sprite` samples, and how it is mirrored and tinted.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Art {
    pub(crate) cell: Option<Rect>,
    pub(crate) flip_x: bool,
    pub(crate) flip_y: bool,
    pub(crate) modulate: Vec4,
    /// What is added to a Godot shader's `VERTEX`.
    pub(crate) vertex_offset: Vec2,
}

impl Default for Art {
    fn default() -> Self {
        Self::PLAIN
    }
}

impl Art {
    pub(crate) const PLAIN: Self = Self {
        cell: None,
        flip_x: false,
        flip_y: false,
        modulate: Vec4::ONE,
        vertex_offset: Vec2::ZERO,
    };

    /// The part of a sheet to show, in texels. Nothing beyond it bleeds in. Default: all of it.
    pub fn cell(self, cell: Rect) -> Self {
        Self { cell: Some(cell), ..self }
    }

    /// Mirrors left and right. On a flat shape it mirrors `ashfx_uv`. Default: false.
    pub fn flip_x(self, flip_x: bool) -> Self {
        Self { flip_x, ..self }
    }

    /// Mirrors top and bottom. On a flat shape it mirrors `ashfx_uv`. Default: false.
    pub fn flip_y(self, flip_y: bool) -> Self {
        Self { flip_y, ..self }
    }

    /// An sRGB-encoded colour with opacity, to multiply by. Default: opaque white.
    pub fn modulate(self, modulate: Vec4) -> Self {
        Self { modulate, ..self }
    }

    /// 1 along each axis that is mirrored, else 0.
    pub(super) fn flips(&self) -> Vec2 {
        Vec2::new(self.flip_x.into(), self.flip_y.into())
    }

    #[inline(always)]
    pub(super) fn check(&self) -> Result<()> {
        check_finite("modulate", self.modulate.is_finite())?;
        let Some(cell) = self.cell else { return Ok(()) };
        check_finite("cell", cell.is_finite())?;
        check_range("cell", cell.size.min_element(), 0.0, f32::MAX)
    }
}
