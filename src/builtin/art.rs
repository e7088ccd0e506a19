//! What the sprite and the cloak share: how they show a picture.

use glam::Vec2;

use crate::{
    draw::Art,
    error::{Error, Result},
    geometry::Rect,
    resources::TextureInfo,
};

/// How a shader samples its picture, as `ashfx_sprite.glsl` numbers the ways. Each is a variant.
#[derive(Clone, Copy)]
pub(super) enum Sampled {
    WholeUpload,
    CellOfUpload,
    AnyTexture,
}

impl Sampled {
    pub const COUNT: u32 = 3;

    /// The cheapest way that is right. Only a flat shape mirrors the texture coordinate itself.
    pub fn of(texture: &TextureInfo, art: &Art, is_flat: bool) -> Result<Self> {
        if let Some((cell, size)) = art.cell.zip(texture.size)
            && cell.max().cmpgt(size.as_vec2()).any()
        {
            return Err(Error::invalid(
                "cell",
                format!("inside the texture's {}x{}", size.x, size.y),
            ));
        }
        Ok(if texture.is_linear || !texture.is_premultiplied {
            Self::AnyTexture
        } else if art.cell.is_some() || (!is_flat && art.flips() != Vec2::ZERO) {
            Self::CellOfUpload
        } else {
            Self::WholeUpload
        })
    }
}

/// The part of a quad, `pixels` in size, where the picture may show.
pub(super) fn visible_part(texture: &TextureInfo, art: &Art, pixels: Vec2) -> Rect {
    let Some(size) = texture.size.map(|size| size.as_vec2()) else { return Rect::UNIT };
    let cell = art.cell.unwrap_or(Rect::from_corners(Vec2::ZERO, size));
    if texture.visible_part.is_empty() || cell.is_empty() || art.modulate.w == 0.0 {
        return Rect::default();
    }
    // A mip level's texel is up to two pixels wide, and shows one and a half texels away.
    let texels_per_pixel = (cell.size / pixels).max_element().min(size.max_element());
    let spread = if texels_per_pixel > 1.0 { 4.0 * texels_per_pixel } else { 0.0 };
    let texels =
        Rect::from_corners(texture.visible_part.min() * size, texture.visible_part.max() * size);
    let [one, other] = [texels.min() - spread, texels.max() + spread].map(|texel| {
        let in_cell = (texel - cell.min()) / cell.size;
        in_cell + art.flips() * (1.0 - 2.0 * in_cell)
    });
    Rect::from_corners(one.min(other), one.max(other)).intersection(&Rect::UNIT)
}
