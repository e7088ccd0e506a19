//! Pixels in 8-bit sRGB, and comparisons of them.

use std::path::Path;

use ashfx::glam::UVec2;

pub const RED: [u8; 4] = [255, 0, 0, 255];
pub const BLUE: [u8; 4] = [0, 0, 255, 255];
pub const MAGENTA: [u8; 4] = [255, 0, 255, 255];

#[derive(Clone)]
pub struct Picture {
    pub size: UVec2,
    pub pixels: Vec<[u8; 4]>,
}

impl Picture {
    pub fn new(size: UVec2, color: impl Fn(u32, u32) -> [u8; 4]) -> Self {
        Self { size, pixels: (0..size.x * size.y).map(|i| color(i % size.x, i / size.x)).collect() }
    }

    pub fn plain(size: UVec2, color: [u8; 4]) -> Self {
        Self::new(size, |_, _| color)
    }

    /// Every pixel differs from its neighbours, so any move shows. None is near magenta or red.
    pub fn busy(size: UVec2) -> Self {
        Self::new(size, |x, y| {
            [(x * 37 % 128) as u8, (100 + y * 53 % 156) as u8, (x * y * 7 % 256) as u8, 255]
        })
    }

    pub fn open(path: &Path) -> Self {
        let image = image::open(path).unwrap().into_rgba8();
        Self { size: image.dimensions().into(), pixels: image.as_chunks().0.to_vec() }
    }

    pub fn mean(pictures: &[Self]) -> Self {
        let count = pictures.len() as u32;
        let mut sums = vec![count / 2; 4 * pictures[0].pixels.len()];
        for picture in pictures {
            for (sum, &byte) in sums.iter_mut().zip(picture.pixels.as_flattened()) {
                *sum += u32::from(byte);
            }
        }
        let bytes: Vec<_> = sums.iter().map(|sum| (sum / count) as u8).collect();
        Self { size: pictures[0].size, pixels: bytes.as_chunks().0.to_vec() }
    }

    pub fn at(&self, x: u32, y: u32) -> [u8; 4] {
        self.pixels[(y * self.size.x + x) as usize]
    }

    pub fn crop(&self, x: u32, y: u32, width: u32, height: u32) -> Self {
        Self::new(UVec2::new(width, height), |column, row| self.at(x + column, y + row))
    }

    pub fn count(&self, test: impl Fn([u8; 4]) -> bool) -> usize {
        self.pixels.iter().filter(|pixel| test(**pixel)).count()
    }

    /// Each pixel's largest channel difference.
    pub fn errors(&self, other: &Self) -> impl Iterator<Item = u8> {
        assert_eq!(self.size, other.size);
        ashfx_host::pixel_errors(&self.pixels, &other.pixels)
    }

    /// How many pixels differ by more than `tolerance`.
    pub fn differences(&self, other: &Self, tolerance: u8) -> usize {
        self.errors(other).filter(|&error| error > tolerance).count()
    }

    /// How far apart the two are in all their colours, under a Gaussian. Only ratios of it mean anything.
    pub fn blurred_distance(&self, other: &Self, sigma: f32) -> f64 {
        assert_eq!(self.size, other.size);
        let of_channel = |channel: usize| {
            let both = self.pixels.iter().zip(&other.pixels);
            let apart: Vec<_> =
                both.map(|(a, b)| f32::from(a[channel]) - f32::from(b[channel])).collect();
            let columns = blur_and_transpose(&apart, self.size.x as usize, sigma);
            let blurred = blur_and_transpose(&columns, self.size.y as usize, sigma);
            blurred.iter().map(|it| f64::from(it.abs())).sum::<f64>()
        };
        (0..3).map(of_channel).sum()
    }

    /// Whether no channel spans more than `span` within `radius` of the pixel at `index`.
    pub fn is_flat_at(&self, index: usize, radius: u32, span: u8) -> bool {
        let (x, y) = (index as u32 % self.size.x, index as u32 / self.size.x);
        let near = |at: u32, size: u32| at.saturating_sub(radius)..(at + radius + 1).min(size);
        let around = near(y, self.size.y)
            .flat_map(|row| near(x, self.size.x).map(move |column| self.at(column, row)));
        (0..4).all(|i| {
            let values = around.clone().map(|pixel| pixel[i]);
            values.clone().max().unwrap() - values.min().unwrap() <= span
        })
    }
}

/// Blurs rows of `length` numbers. The result is smooth, so it keeps only two numbers in each `sigma`.
fn blur_and_transpose(rows: &[f32], length: usize, sigma: f32) -> Vec<f32> {
    let (reach, mut blurred) = ((4.0 * sigma) as usize, Vec::new());
    for middle in (0..length).step_by((sigma as usize / 2).max(1)) {
        let near = middle.saturating_sub(reach)..(middle + reach + 1).min(length);
        let weight = |at: usize| (-0.5 * (at.abs_diff(middle) as f32 / sigma).powi(2)).exp();
        let weights: Vec<_> = near.clone().map(weight).collect();
        for row in rows.chunks(length) {
            blurred.push(row[near.clone()].iter().zip(&weights).map(|(a, b)| a * b).sum());
        }
    }
    blurred
}

impl PartialEq for Picture {
    fn eq(&self, other: &Self) -> bool {
        self.size == other.size && self.pixels == other.pixels
    }
}

/// A digest, since a failed comparison would otherwise print every pixel.
impl std::fmt::Debug for Picture {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let sum: u64 = self.pixels.as_flattened().iter().map(|&byte| u64::from(byte)).sum();
        write!(f, "{} pixels whose bytes sum to {sum}", self.size)
    }
}
