//! What the sprite and the cloak share: how they show a picture.

use glam::{Vec2, Vec4};

use crate::{
    draw::{Art, CellFootprint, Painter, aligned_level},
    error::{Error, Result},
    geometry::Rect,
    resources::TextureInfo,
};

/// How a shader samples its picture, as `ashfx_sprite.glsl` numbers the ways. Each is a variant.
#[derive(Clone, Copy)]
pub(super) enum Sampled {
    /// One sample, for a whole picture that is premultiplied and in the values that the target
    /// filters, and that shrinks alike along both axes.
    Even,
    /// A cell of such a picture, in up to four samples that the painter places.
    Cell,
    /// The whole of an uploaded picture that is squashed or in perspective. Each pixel finds its samples.
    Squashed,
    /// The same for any cell, and for a view of the host's, which may lack mip levels.
    Footprint,
    AnyTexture,
}

impl Sampled {
    pub const COUNT: u32 = 5;
}

/// A texture, and the parameters that say how it is shown.
pub(super) struct Picture {
    pub texture: TextureInfo,
    pub cell: Option<Rect>,
    pub flip_x: bool,
    pub flip_y: bool,
    pub modulate: Vec4,
}

impl Picture {
    pub fn art(&self) -> Art {
        let art = Art::default().flip_x(self.flip_x).flip_y(self.flip_y).modulate(self.modulate);
        self.cell.map_or(art, |cell| art.cell(cell))
    }

    pub fn check_cell(&self) -> Result<()> {
        match self.cell.zip(self.texture.size) {
            Some((cell, size)) if cell.max().cmpgt(size.as_vec2()).any() => {
                Err(Error::invalid("cell", format!("inside the texture's {}x{}", size.x, size.y)))
            }
            _ => Ok(()),
        }
    }

    /// The cheapest way that is right on a flat shape of so many `pixels`, or else in perspective.
    pub fn sampled(&self, painter: &Painter<'_>, pixels: Option<Vec2>) -> Sampled {
        /// Up to this ratio, one sample loses no sharpness that shows.
        const NEARLY_EVEN: f32 = 1.02;
        let encoding = painter.view.encoding;
        let is_like_target = self.texture.is_linear_on(encoding) == encoding.mixes_light();
        if !is_like_target || !self.texture.is_premultiplied {
            return Sampled::AnyTexture;
        }
        let Some(texels) = self.texture.size else { return Sampled::Footprint };
        let shrinks_evenly = |pixels: Vec2| {
            let shrink = (texels.as_vec2() / pixels).max(Vec2::ONE);
            shrink.max_element() <= NEARLY_EVEN * shrink.min_element()
        };
        let takes_few_taps =
            |cell| pixels.is_some_and(|it| CellFootprint::new(cell, texels, it).takes_few_taps());
        match self.cell {
            None if pixels.is_some_and(shrinks_evenly) => Sampled::Even,
            None if self.texture.has_color_forms => Sampled::Squashed,
            Some(cell) if self.texture.has_color_forms && takes_few_taps(cell) => Sampled::Cell,
            _ => Sampled::Footprint,
        }
    }

    /// The coarsest mip level whose texels are no longer than `length`, which is a share of each of
    /// the picture's sides, and take in nothing from beyond its cell.
    pub fn level_within(&self, length: Vec2) -> u32 {
        let Some(size) = self.texture.size.filter(|_| self.texture.has_color_forms) else {
            return 0;
        };
        let texels = length * self.cell.map_or(size.as_vec2(), |cell| cell.size());
        let level = (texels.min_element() as u32).max(1).ilog2();
        self.cell.map_or(level, |cell| level.min(aligned_level(cell, size)))
    }

    /// The part of a quad, `pixels` in size, where it may show. In perspective it has no one size.
    pub fn visible_part(&self, pixels: Option<Vec2>) -> Rect {
        // A size of 0 allows for the coarsest mip level.
        let pixels = pixels.unwrap_or(Vec2::ZERO);
        let Some(size) = self.texture.size.map(|size| size.as_vec2()) else { return Rect::UNIT };
        let visible = self.texture.visible_part;
        let cell = self.cell.unwrap_or(Rect::from_corners(Vec2::ZERO, size));
        if visible.is_empty() || cell.is_empty() || self.modulate.w == 0.0 {
            return Rect::default();
        }
        // A mip level's texel is up to two pixels wide, and shows one and a half texels away.
        let texels_per_pixel = (cell.size() / pixels).max_element().min(size.max_element());
        let spread = if texels_per_pixel > 1.0 { 4.0 * texels_per_pixel } else { 0.0 };
        let texels = Rect::from_corners(visible.min() * size, visible.max() * size);
        let flips = Vec2::new(self.flip_x.into(), self.flip_y.into());
        let [one, other] = [texels.min() - spread, texels.max() + spread].map(|texel| {
            let in_cell = (texel - cell.min()) / cell.size();
            in_cell + flips * (1.0 - 2.0 * in_cell)
        });
        Rect::from_corners(one.min(other), one.max(other)).intersection(&Rect::UNIT)
    }
}
