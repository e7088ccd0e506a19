//! `Polygon2D`, as a sprite with a picture of its outline.

use std::io::Cursor;

use image::{GrayAlphaImage, ImageFormat, LumaA};

use super::rectangles::cover;
use crate::import::{Importer, Layer, Node, Result};

/// The texels along the picture's longer side.
const SIDE: f64 = 512.0;
/// The most corners of a polygon.
const MAX_CORNERS: usize = 4096;

impl Importer {
    pub(super) fn polygon(&mut self, node: &Node) -> Result<Option<Layer>> {
        let object = &node.object;
        let corners = object.numbers("polygon").as_chunks::<2>().0;
        let inner = usize::try_from(object.whole("internal_vertex_count", 0)).unwrap_or(0);
        let corners = &corners[..corners.len().saturating_sub(inner)];
        if corners.len() > MAX_CORNERS || object.flag("invert_enabled", false) {
            self.leave_out(
                node,
                format!("a polygon that is inverted or has over {MAX_CORNERS} corners"),
            );
            return Ok(None);
        }
        if object.resource("texture").is_some() || !object.numbers("vertex_colors").is_empty() {
            self.leave_out(node, "a polygon's texture and vertex colours");
        }
        let [least, most] = [f64::min, f64::max]
            .map(|of| [0, 1].map(|axis| corners.iter().map(|it| it[axis]).fold(f64::NAN, of)));
        let size = [most[0] - least[0], most[1] - least[1]];
        if !size.iter().all(|side| side.is_normal()) {
            return Ok(None);
        }
        let texels = size.map(|side| (SIDE * (side / size[0].max(size[1]))).ceil().max(1.0));
        let in_texels = |it: &[f64; 2]| [0, 1].map(|a| (it[a] - least[a]) / size[a] * texels[a]);
        let mask = filled(&corners.iter().map(in_texels).collect::<Vec<_>>(), texels);
        let mut png = Cursor::new(Vec::new());
        mask.write_to(&mut png, ImageFormat::Png).map_err(|why| object.error(why))?;

        let mut layer = self.flat_layer(node, Some("color"));
        layer.set("sprite", self.add_file(&format!("{}.png", node.name), png.into_inner()));
        let offset = object.vector("offset", [0.0; 2]);
        cover(&mut layer, [least[0] + offset[0], least[1] + offset[1]], size);
        Ok(Some(layer))
    }
}

/// White, and opaque between each odd crossing of the outline and the next.
fn filled(corners: &[[f64; 2]], [width, height]: [f64; 2]) -> GrayAlphaImage {
    let mut mask = GrayAlphaImage::from_pixel(width as u32, height as u32, LumaA([255, 0]));
    for row in 0..mask.height() {
        let y = f64::from(row) + 0.5;
        let edges = corners.iter().zip(corners.iter().cycle().skip(1));
        let mut crossings: Vec<_> = edges
            .filter(|(from, to)| (from[1] <= y) != (to[1] <= y))
            .map(|(from, to)| from[0] + (to[0] - from[0]) * (y - from[1]) / (to[1] - from[1]))
            .map(|x| (x.round() as u32).min(mask.width()))
            .collect();
        crossings.sort_unstable();
        for &[start, end] in crossings.as_chunks().0 {
            (start..end).for_each(|column| mask.put_pixel(column, row, LumaA([255; 2])));
        }
    }
    mask
}
