//! The textures that effects use where the host gives none. They are generated, so no asset ships.

use std::any::TypeId;

use glam::{UVec2, Vec2, Vec3, Vec4, vec2, vec3};

use super::Loader;
use crate::{
    draw::Painter,
    easing::ease,
    error::Result,
    handle::TextureId,
    resources::{Resources, TextureDesc},
};

/// A texture that every renderer has, for an effect to fall back on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum StockTexture {
    /// A figure on a clear ground.
    Figure,
    /// Opaque plates, which show the form of a mesh that has no lighting.
    Panels,
    /// Two smooth noises that tile, in red and green.
    Noise,
    /// Grey texels, each independent of its neighbours.
    FineNoise,
}

#[derive(Clone, Copy)]
pub(crate) struct StockTextures {
    figure: TextureId,
    panels: TextureId,
    noise: TextureId,
    fine_noise: TextureId,
}

impl StockTextures {
    pub fn load(loader: &mut Loader<'_>) -> Result<Self> {
        let desc = TextureDesc::rgba8_on_demand;
        let figure = desc(FIGURE_SIZE, || texels(FIGURE_SIZE, figure));
        let panels = desc(TILE_SIZE, || texels(TILE_SIZE, panels));
        let noise = desc(TILE_SIZE, noise_texels).repeat(true);
        let fine_noise = desc(TILE_SIZE, || texels(TILE_SIZE, grain));
        Ok(Self {
            figure: loader.add_texture(&figure.name("default figure"))?,
            panels: loader.add_texture(&panels.name("default panels"))?,
            noise: loader.add_texture(&noise.name("default noise"))?,
            fine_noise: loader.add_texture(&fine_noise.name("default fine noise"))?,
        })
    }

    /// Puts them where painters find them.
    pub fn install(self, resources: &mut Resources) {
        resources.assets.insert(TypeId::of::<Self>(), Box::new(self));
    }
}

impl Painter<'_> {
    /// The handle of a stock texture. Its pixels are generated when a draw first uses it.
    pub fn stock_texture(&self, texture: StockTexture) -> TextureId {
        texture.id(self.resources)
    }
}

impl StockTexture {
    pub(crate) fn id(self, resources: &Resources) -> TextureId {
        let stock = resources.assets.get::<StockTextures>(TypeId::of::<StockTextures>());
        stock.map_or(TextureId::default(), |stock| match self {
            StockTexture::Figure => stock.figure,
            StockTexture::Panels => stock.panels,
            StockTexture::Noise => stock.noise,
            StockTexture::FineNoise => stock.fine_noise,
        })
    }
}

fn texels(size: UVec2, color: impl Fn(Vec2) -> Vec4) -> Vec<u8> {
    let texel = |i| color((UVec2::new(i % size.x, i / size.x).as_vec2() + 0.5) / size.as_vec2());
    let bytes = |i| texel(i).to_array().map(|c| (c * 255.0 + 0.5) as u8);
    (0..size.x * size.y).flat_map(bytes).collect()
}

/// The width and height of [`StockTexture::Noise`].
pub(crate) const NOISE_SIZE: u32 = 128;
const TILE_SIZE: UVec2 = UVec2::splat(NOISE_SIZE);
const FIGURE_SIZE: UVec2 = UVec2::new(128, 192);

/// The texels of [`StockTexture::Noise`], as RGBA.
pub(crate) fn noise_texels() -> Vec<u8> {
    texels(TILE_SIZE, two_clouds)
}

fn grain(uv: Vec2) -> Vec4 {
    Vec3::splat(lattice((uv * TILE_SIZE.as_vec2()).as_uvec2(), 7)).extend(1.0)
}

fn two_clouds(uv: Vec2) -> Vec4 {
    Vec4::new(clouds(uv, 11), clouds(uv, 23), 0.0, 1.0)
}

/// A hash, from 0 to 1. An `f32` holds only its top 24 bits.
fn lattice(point: UVec2, seed: u32) -> f32 {
    let packed = point.x | (point.y << 10) | (seed << 20);
    let mut hash = packed.wrapping_mul(747_796_405);
    for factor in [739_982_445, 695_872_825] {
        hash = (hash ^ (hash >> 15)).wrapping_mul(factor);
    }
    (hash >> 8) as f32 / (1 << 24) as f32
}

/// Three octaves of value noise, spread so that a dissolve takes the whole of its progress.
fn clouds(uv: Vec2, seed: u32) -> f32 {
    let octave = |period: u32| {
        let position = uv * period as f32;
        let cell = position.as_uvec2();
        let weight = position.fract().map(ease);
        let at = |x, y| lattice((cell + UVec2::new(x, y)) % period, seed + period);
        let row = |y| at(0, y) + (at(1, y) - at(0, y)) * weight.x;
        row(0) + (row(1) - row(0)) * weight.y - 0.5
    };
    0.5 + 0.5 * (3.0 * (0.6 * octave(4) + 0.28 * octave(8) + 0.12 * octave(16))).tanh()
}

/// An armoured figure, as capsules from back to front. Its two halves mirror each other.
fn figure(uv: Vec2) -> Vec4 {
    const ARMOUR: Vec3 = vec3(0.93, 0.42, 0.2);
    const SUIT: Vec3 = vec3(0.24, 0.27, 0.38);
    const PLATE: Vec3 = vec3(0.92, 0.93, 0.96);
    const LIGHT: Vec3 = vec3(0.35, 0.95, 1.0);
    const OUTLINE: Vec3 = vec3(0.06, 0.06, 0.1);
    const CAPSULES: [(Vec2, Vec2, f32, Vec3); 12] = [
        (vec2(13.0, 112.0), vec2(18.0, 146.0), 11.0, SUIT),
        (vec2(18.0, 148.0), vec2(20.0, 174.0), 11.0, PLATE),
        (vec2(19.0, 180.0), vec2(28.0, 181.0), 8.0, ARMOUR),
        (vec2(33.0, 64.0), vec2(43.0, 92.0), 8.5, SUIT),
        (vec2(44.0, 94.0), vec2(48.0, 114.0), 9.5, PLATE),
        (vec2(0.0, 80.0), vec2(0.0, 104.0), 19.0, SUIT),
        (vec2(0.0, 108.0), vec2(17.0, 106.0), 6.0, PLATE),
        (vec2(0.0, 74.0), vec2(9.0, 69.0), 20.0, ARMOUR),
        (vec2(28.0, 58.0), vec2(35.0, 62.0), 12.0, PLATE),
        (vec2(0.0, 72.0), vec2(0.0, 72.0), 7.5, LIGHT),
        (vec2(0.0, 24.0), vec2(0.0, 31.0), 20.0, PLATE),
        (vec2(0.0, 30.0), vec2(9.0, 28.0), 7.5, LIGHT),
    ];
    let point = vec2((uv.x - 0.5).abs() * 128.0, uv.y * 192.0);
    let mut color = OUTLINE;
    let mut alpha = 0.0f32;
    for (start, end, radius, paint) in CAPSULES {
        if point.y < start.y.min(end.y) - radius - 1.0
            || point.y > start.y.max(end.y) + radius + 1.0
        {
            continue;
        }
        let axis = end - start;
        let along = ((point - start).dot(axis) / axis.length_squared().max(1e-6)).clamp(0.0, 1.0);
        let offset = point - start - axis * along;
        let inside = radius - offset.length();
        let lit = paint * (0.88 - 0.14 * (offset.y + 0.6 * offset.x) / radius);
        let cover = (inside + 0.5).clamp(0.0, 1.0);
        color = color.lerp(OUTLINE.lerp(lit, (inside - 1.2).clamp(0.0, 1.0)), cover);
        alpha = alpha.max(cover);
    }
    color.extend(alpha)
}

/// Bevelled plates, which show the form of a mesh that has no lighting.
fn panels(uv: Vec2) -> Vec4 {
    let cell = (uv * 4.0).as_uvec2();
    let within = (uv * 4.0).fract();
    let paint = if (cell.x + cell.y).is_multiple_of(2) {
        vec3(0.93, 0.42, 0.2)
    } else {
        vec3(0.9, 0.91, 0.95)
    };
    let from_edge = 0.5 - (within - 0.5).abs().max_element();
    let shade =
        (1.0 - 0.22 * within.y - 0.08 * lattice(cell, 3)) * (0.15 + from_edge * 14.0).min(1.0);
    (paint * shade).extend(1.0)
}
