//! The texture from which vertex stages read curves and gradients. `ashfx_curves.glsl` reads it.
//!
//! Its image is never written twice. A change makes a new texture, so no frame in flight and no
//! plan that the host holds can see a row change.

use std::{
    collections::HashMap,
    hash::{BuildHasherDefault, Hasher},
};

use glam::{UVec2, Vec4};

use super::{LazyPool, TextureInfo};
use crate::{
    curve::{Curve, Gradient},
    error::{Result, check_count},
    handle::Key,
    limits::MAX_CURVES,
};

/// Texels in a row.
const WIDTH: usize = 512;
/// Up to this many rows, none is reused, so that what a warm-up added stays.
const KEPT_ROWS: usize = 512;
/// After that, a row is reused once no draw has asked for it in this many frames.
const IDLE_FRAMES: u64 = 120;

/// The hash of a curve needs no more mixing.
#[derive(Default)]
struct AsItIs(u64);

impl Hasher for AsItIs {
    fn write(&mut self, bytes: &[u8]) {
        self.0 = bytes.iter().fold(self.0, |word, &byte| word << 8 | u64::from(byte));
    }

    #[inline]
    fn write_u64(&mut self, hash: u64) {
        self.0 = hash;
    }

    #[inline]
    fn finish(&self) -> u64 {
        self.0
    }
}

struct Row {
    hash: u64,
    last_frame: u64,
}

#[derive(Default)]
pub(crate) struct CurveTable {
    by_hash: HashMap<u64, u32, BuildHasherDefault<AsItIs>>,
    /// Row 0 is not among them. It is the constant 1, which shaders know without reading it.
    rows: Vec<Row>,
    texels: Vec<Vec4>,
    frame: u64,
    /// What draws read from now on, and whether its image has been made.
    texture: Option<(Key, bool)>,
    /// Those that it was before, which this frame's plans may still name.
    replaced: Vec<Key>,
}

impl CurveTable {
    /// Each texel stands for an equal part of the curve: its value at the start and at the end of
    /// that part, and its first and second integral up to the start.
    #[inline]
    pub fn curve_row(&mut self, curve: &Curve) -> Result<u32> {
        self.row(curve.content_hash(), |texels| {
            let width = 1.0 / WIDTH as f64;
            let (mut once, mut twice) = (0.0, 0.0);
            for (texel, [start, end]) in texels.iter_mut().zip(parts(WIDTH)) {
                let [from, to] = curve.line_over(start, end);
                *texel = Vec4::new(from, to, once as f32, twice as f32);
                twice += width * (once + width * f64::from(2.0 * from + to) / 6.0);
                once += width * f64::from(from.midpoint(to));
            }
        })
    }

    /// Each pair of texels stands for an equal part of the gradient: its start and its end.
    #[inline]
    pub fn gradient_row(&mut self, gradient: &Gradient) -> Result<u32> {
        self.row(gradient.content_hash(), |texels| {
            for (pair, [start, end]) in texels.as_chunks_mut().0.iter_mut().zip(parts(WIDTH / 2)) {
                *pair = gradient.line_over(start, end);
            }
        })
    }

    #[inline]
    fn row(&mut self, hash: u64, fill: impl FnOnce(&mut [Vec4])) -> Result<u32> {
        if hash == 0 {
            return Ok(0);
        }
        let index = match self.by_hash.get(&hash) {
            Some(&index) => index as usize,
            None => self.add(hash, fill)?,
        };
        self.rows[index].last_frame = self.frame;
        Ok(index as u32 + 1)
    }

    #[cold]
    fn add(&mut self, hash: u64, fill: impl FnOnce(&mut [Vec4])) -> Result<usize> {
        let index = self.free_row()?;
        self.rows[index].hash = hash;
        self.by_hash.insert(hash, index as u32);
        fill(&mut self.texels[index * WIDTH..][..WIDTH]);
        let outdated = self.texture.take_if(|(_, has_image)| *has_image);
        self.replaced.extend(outdated.map(|(key, _)| key));
        Ok(index)
    }

    fn free_row(&mut self) -> Result<usize> {
        let count = self.rows.len();
        let idle_frames = if count < MAX_CURVES as usize { IDLE_FRAMES } else { 1 };
        let oldest = self.rows.iter().enumerate().min_by_key(|(_, row)| row.last_frame);
        if let Some((index, row)) = oldest
            && count >= KEPT_ROWS
            && row.last_frame + idle_frames <= self.frame
        {
            self.by_hash.remove(&row.hash);
            return Ok(index);
        }
        check_count("curves and gradients in one frame", count + 1, MAX_CURVES)?;
        self.rows.push(Row { hash: 0, last_frame: self.frame });
        self.texels.resize((count + 1) * WIDTH, Vec4::ZERO);
        Ok(count)
    }

    /// The texture that has every row which was asked for so far.
    #[inline]
    pub fn texture(&mut self, textures: &mut LazyPool<TextureInfo>) -> Key {
        let info = || Ok(TextureInfo { is_nearest: true, ..TextureInfo::UNKNOWN });
        self.texture.get_or_insert_with(|| (textures.add_on_demand(info), false)).0
    }

    pub fn owns(&self, texture: Key) -> bool {
        self.texture.is_some_and(|(key, _)| key == texture) || self.replaced.contains(&texture)
    }

    /// Has `make` create its texture's image, if that has none.
    pub fn make_image(
        &mut self,
        make: impl FnOnce(Key, UVec2, &[Vec4]) -> Result<()>,
    ) -> Result<()> {
        if let Some((key, has_image @ false)) = &mut self.texture {
            let texels = if self.rows.is_empty() { &[Vec4::ONE; WIDTH][..] } else { &self.texels };
            make(*key, UVec2::new(WIDTH as u32, (texels.len() / WIDTH) as u32), texels)?;
            *has_image = true;
        }
        Ok(())
    }

    /// Gives up the textures that only the plans of earlier frames named.
    pub fn next_frame(&mut self) -> Vec<Key> {
        self.frame += 1;
        std::mem::take(&mut self.replaced)
    }
}

/// The start and the end of each of `count` equal parts of 0 to 1.
fn parts(count: usize) -> impl Iterator<Item = [f32; 2]> {
    (0..count).map(move |part| [part, part + 1].map(|end| end as f32 / count as f32))
}
