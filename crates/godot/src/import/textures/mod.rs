//! Pictures, curves and gradients, and the shader materials that use them.

mod curves;
mod gradients;
mod material;
mod noise;
mod pictures;
mod simplify;
#[cfg(test)]
mod tests;
mod uniforms;

use std::{collections::HashMap, path::PathBuf};

pub(crate) use self::{
    curves::{Curve, curve, curves_xyz},
    gradients::{Gradient, color, gradient},
    pictures::needs_shader,
};
use super::{Importer, Node, Object, Result, numbers, table};

/// The most texels along a side of a clip's texture.
const MAX_SIDE: i64 = 16_384;
/// The side of the largest square that is generated. A larger noise is more work than a clip may ask for.
const MAX_SQUARE: f64 = 2048.0;

/// How a texture is read. The default leaves that to the shader's hints, or to the effect.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Sampling {
    pub is_nearest: bool,
    pub wrap: Wrap,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Wrap {
    #[default]
    Clamp,
    Repeat,
    Mirror,
}

impl Wrap {
    /// By its number in the project's settings.
    pub fn numbered(number: i64) -> Self {
        match number {
            1 => Self::Repeat,
            2 => Self::Mirror,
            _ => Self::Clamp,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Texture {
    /// What a layer's key takes.
    pub value: toml::Value,
    /// The texels that show.
    pub size: [f64; 2],
    /// Where those are, if they are a part of an atlas.
    pub region: Option<[f64; 4]>,
    /// The clear border of a trimmed part of an atlas: its left and top, then both sides' sums.
    pub margin: [f64; 4],
    /// The size of the whole atlas, or else `size`.
    pub sheet: [f64; 2],
}

impl Texture {
    fn whole(value: toml::Value, size: [f64; 2]) -> Self {
        Self { value, size, region: None, margin: [0.0; 4], sheet: size }
    }

    /// One white texel.
    pub fn white() -> Self {
        let points = vec![toml::Value::from(vec![0.into(), toml::Value::from("#ffffff")])];
        Self::whole(table([("gradient", points.into()), ("size", numbers(&[1.0; 2]))]), [1.0; 2])
    }

    /// The part at `[x, y, width, height]` of what shows.
    pub fn part(&self, [x, y, width, height]: [f64; 4]) -> [f64; 4] {
        let [left, top, ..] = self.region.unwrap_or_default();
        [left + x, top + y, width, height]
    }

    pub fn repeating(self) -> Self {
        self.sampled(Sampling { wrap: Wrap::Repeat, ..Sampling::default() })
    }

    fn sampled(mut self, sampling: Sampling) -> Self {
        if self.value.is_str() && sampling != Sampling::default() {
            self.value = table([("path", self.value)]);
        }
        if let Some(keys) = self.value.as_table_mut() {
            keys.extend(sampling.is_nearest.then(|| ("filter".into(), "nearest".into())));
            match sampling.wrap {
                Wrap::Clamp => {}
                Wrap::Repeat => _ = keys.insert("repeat".into(), true.into()),
                Wrap::Mirror => _ = keys.insert("repeat".into(), "mirror".into()),
            }
        }
        self
    }
}

/// The pictures that are already beside the clip.
pub(crate) type Pictures = HashMap<PathBuf, Texture>;

impl Importer {
    /// Any kind of 2D texture. `None` if it is empty, or is left out with a note about `node`.
    pub fn texture(
        &mut self,
        node: &Node,
        texture: &Object,
        sampling: Sampling,
    ) -> Result<Option<Texture>> {
        let found = match texture.class.as_str() {
            _ if texture.path.is_some() || texture.problem.is_some() => {
                self.picture(node, texture)?
            }
            "AtlasTexture" => return self.part_of_atlas(node, texture, sampling),
            "CanvasTexture" => {
                let sampling = sampling.overridden_by(texture);
                match texture.resource("diffuse_texture") {
                    Some(diffuse) => return self.texture(node, diffuse, sampling),
                    None => Some(Texture::white()),
                }
            }
            "GradientTexture1D" => gradients::texture(texture, self.size(node, texture, [256, 1])),
            "GradientTexture2D" => gradients::texture(texture, self.size(node, texture, [64; 2])),
            "CurveTexture" | "CurveXYZTexture" => {
                Some(curves::texture(texture, self.size(node, texture, [256, 1])))
            }
            "NoiseTexture2D" => noise::texture(texture, self.size(node, texture, [512; 2])),
            class => {
                self.leave_out(node, format!("a {class}"));
                None
            }
        };
        Ok(found.map(|it| it.sampled(sampling)))
    }

    /// That of a generated texture. One with too many texels is cut down, with a note.
    fn size(&mut self, node: &Node, texture: &Object, [width, height]: [i64; 2]) -> [f64; 2] {
        let wanted = [texture.whole("width", width), texture.whole("height", height)];
        let mut size = wanted.map(|side| side.clamp(1, MAX_SIDE) as f64);
        if size[0] * size[1] > MAX_SQUARE * MAX_SQUARE {
            size = size.map(|side| side.min(MAX_SQUARE));
        }
        if (0..2).any(|axis| size[axis] < wanted[axis] as f64) {
            let ([width, height], class) = (size, &texture.class);
            self.leave_out(node, format!("all but {width}x{height} texels of a {class}"));
        }
        size
    }

    fn part_of_atlas(
        &mut self,
        node: &Node,
        part: &Object,
        sampling: Sampling,
    ) -> Result<Option<Texture>> {
        let Some(atlas) = part.resource("atlas") else { return Ok(None) };
        let Some(atlas) = self.texture(node, atlas, sampling)? else { return Ok(None) };
        let [x, y, width, height] = part.vector("region", [0.0; 4]).map(|it| it.max(0.0));
        let or_whole = |side: f64, axis: usize| if side > 0.0 { side } else { atlas.size[axis] };
        let [x, y] = [x.min(atlas.size[0] - 1.0), y.min(atlas.size[1] - 1.0)];
        let size =
            [or_whole(width, 0).min(atlas.size[0] - x), or_whole(height, 1).min(atlas.size[1] - y)];
        let region = Some(atlas.part([x, y, size[0], size[1]]));
        Ok(Some(Texture { size, region, margin: part.vector("margin", [0.0; 4]), ..atlas }))
    }
}

impl Sampling {
    /// With the `texture_filter` and `texture_repeat` of a node or a `CanvasTexture`. 0 inherits.
    pub fn overridden_by(self, object: &Object) -> Self {
        let (filter, repeat) =
            (object.whole("texture_filter", 0), object.whole("texture_repeat", 0));
        Self {
            is_nearest: if filter == 0 { self.is_nearest } else { filter % 2 == 1 },
            wrap: if repeat == 0 { self.wrap } else { Wrap::numbered(repeat.saturating_sub(1)) },
        }
    }
}

/// The name at the index that a property holds. Godot's default is at `default`.
pub(crate) fn choice<'a>(object: &Object, name: &str, default: usize, of: &[&'a str]) -> &'a str {
    let index = usize::try_from(object.whole(name, default as i64)).unwrap_or(default);
    of.get(index).unwrap_or(&of[default])
}
