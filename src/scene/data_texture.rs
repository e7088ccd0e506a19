//! Gradients, curves and noise as textures, which a file writes as data.

use glam::{UVec2, Vec2, Vec3, Vec4};

use super::{
    error::Result,
    images::Decoded,
    noise::Noise,
    toml_file::Node,
    variation::{read_curves, read_gradient},
};
use crate::{
    clip::Channels,
    curve::{Curve, Gradient},
    error::check_range,
    limits::{MAX_COORDINATE, MAX_IMAGE_SIZE},
};

/// The keys of which one makes a table such a texture.
pub(super) const KINDS: [&str; 3] = ["gradient", "curve", "noise"];
/// The keys that all of them may have.
const SHARED_KEYS: [&str; 3] = ["size", "filter", "repeat"];

const STRIP: UVec2 = UVec2::new(256, 1);
const SQUARE: UVec2 = UVec2::splat(256);

pub(super) struct DataTexture {
    size: UVec2,
    picture: Picture,
}

enum Picture {
    Gradient(Box<Fill>),
    /// One for grey, or one for each of red, green and blue.
    Curves(Vec<Curve>),
    Noise(Box<Noise>),
}

/// A gradient that is laid over a square.
struct Fill {
    gradient: Gradient,
    shape: FillShape,
    from: Vec2,
    to: Vec2,
    extend: Extend,
}

#[derive(Clone, Copy, PartialEq)]
enum FillShape {
    Linear,
    Radial,
    Square,
}

/// What lies beyond a gradient's ends.
#[derive(Clone, Copy)]
enum Extend {
    Clamp,
    Repeat,
    Mirror,
}

impl DataTexture {
    /// `table` has one of `KINDS`.
    pub fn read(table: Node<'_>) -> Result<Self> {
        let (picture, usual_size) = if let Some(gradient) = table.get("gradient") {
            let fill = Fill::read(table, gradient)?;
            let is_strip = fill.shape == FillShape::Linear && fill.from.y == fill.to.y;
            (Picture::Gradient(Box::new(fill)), if is_strip { STRIP } else { SQUARE })
        } else if let Some(curves) = table.get("curve") {
            table.allow(&[&["curve"][..], &SHARED_KEYS].concat())?;
            (Picture::Curves(read_curves(curves, 3)?), STRIP)
        } else {
            (Picture::Noise(Box::new(Noise::read(table, &SHARED_KEYS)?)), SQUARE)
        };
        let size =
            table.get("size").map(|it| it.whole_numbers("[width, height]", 1, MAX_IMAGE_SIZE));
        let size = size.transpose()?.map_or(usual_size, UVec2::from);
        if let Picture::Noise(noise) = &picture {
            table.blame(noise.check_reach(size))?;
        }
        Ok(Self { size, picture })
    }

    /// How much work it is, as `MAX_DATA_TEXTURE_SAMPLES` counts it.
    pub fn samples(&self) -> u64 {
        let noise =
            if let Picture::Noise(noise) = &self.picture { noise.samples(self.size) } else { 0 };
        noise + 4 * u64::from(self.size.element_product())
    }

    pub fn pixels(&self) -> Decoded {
        match &self.picture {
            Picture::Gradient(fill) => self.painted(fill.gradient.range(), |at| fill.color_at(at)),
            Picture::Curves(curves) => {
                let color = |of: &dyn Fn(&Curve) -> f32| {
                    Vec3::from([0, 1, 2].map(|channel| of(&curves[channel % curves.len()])))
                        .extend(1.0)
                };
                let range = [0, 1].map(|end| color(&|curve| curve.range()[end]));
                self.painted(range, |at| color(&|curve| curve.at(at.x)))
            }
            Picture::Noise(noise) => {
                let pixels = noise.texels(self.size).into_flattened();
                Decoded { size: self.size, channels: Channels::Bytes, pixels }
            }
        }
    }

    /// The first texel along each side is at 0, and the last at 1. All colours are within `range`.
    fn painted(&self, [least, greatest]: [Vec4; 2], color_at: impl Fn(Vec2) -> Vec4) -> Decoded {
        let is_normalized = least.min_element() >= 0.0 && greatest.max_element() <= 1.0;
        let word = |channel: f32| match is_normalized {
            true => (channel * 65_535.0).round() as u16,
            false => half::f16::from_f32(channel.clamp(-65_504.0, 65_504.0)).to_bits(),
        };
        let size = self.size;
        let last = (size - 1).max(UVec2::ONE).as_vec2();
        let mut pixels = Vec::with_capacity(8 * size.element_product() as usize);
        for y in 0..size.y {
            for x in 0..size.x {
                let color = color_at(UVec2::new(x, y).as_vec2() / last).to_array();
                pixels.extend_from_slice(color.map(|it| word(it).to_le_bytes()).as_flattened());
            }
        }
        let channels = if is_normalized { Channels::Words } else { Channels::Floats };
        Decoded { size, channels, pixels }
    }
}

impl Fill {
    fn read(table: Node<'_>, gradient: Node<'_>) -> Result<Self> {
        use FillShape::{Linear, Radial, Square};
        table.allow(&[&["gradient", "fill", "from", "to", "extend"][..], &SHARED_KEYS].concat())?;
        let shapes = [("linear", Linear), ("radial", Radial), ("square", Square)];
        let shape = table.choice_at("fill", &shapes)?;
        let point = |key, usual: Vec2| {
            let Some(node) = table.get(key) else { return Ok(usual) };
            let point = Vec2::from(node.numbers("[x, y]")?.map(|number| number as f32));
            node.blame(check_range(key, point.abs().max_element(), 0.0, MAX_COORDINATE))
                .map(|()| point)
        };
        let middle = if shape == Linear { 0.0 } else { 0.5 };
        let extends =
            [("clamp", Extend::Clamp), ("repeat", Extend::Repeat), ("mirror", Extend::Mirror)];
        Ok(Self {
            gradient: read_gradient(gradient)?,
            shape,
            from: point("from", Vec2::splat(middle))?,
            to: point("to", Vec2::new(1.0, middle))?,
            extend: table.choice_at("extend", &extends)?,
        })
    }

    fn color_at(&self, point: Vec2) -> Vec4 {
        let (way, whole) = (point - self.from, self.to - self.from);
        let place = match self.shape {
            FillShape::Linear => way.dot(whole) / whole.length_squared(),
            FillShape::Radial => way.length() / whole.length(),
            FillShape::Square => way.abs().max_element() / whole.abs().max_element(),
        };
        self.gradient.at(match self.extend {
            // `from` is `to`.
            _ if !place.is_finite() => 0.0,
            Extend::Clamp => place.clamp(0.0, 1.0),
            Extend::Repeat => place.rem_euclid(1.0),
            Extend::Mirror => 1.0 - (place.rem_euclid(2.0) - 1.0).abs(),
        })
    }
}
