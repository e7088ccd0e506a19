//! A texture of noise, from its table to its texels.

use fastnoise_lite::{
    CellularDistanceFunction as Distance, CellularReturnType as Returns, DomainWarpType as Warp,
    FastNoiseLite, FractalType as Fractal, NoiseType,
};
use glam::{UVec2, Vec3};

use super::{error::Result, toml_file::Node, variation::read_gradient};
use crate::{
    curve::Gradient,
    easing::ease,
    error::{Error, check_range},
    limits::MAX_COORDINATE,
};

const KEYS: [&str; 12] = [
    "noise",
    "seed",
    "offset",
    "weighting",
    "ping_pong",
    "cells",
    "warp",
    "seamless",
    "invert",
    "normalize",
    "colors",
    "normal_map",
];
/// Those of a noise and of its warp alike.
const OCTAVE_KEYS: [&str; 5] = ["frequency", "fractal", "octaves", "lacunarity", "gain"];

const KINDS: [(&str, NoiseType); 6] = [
    ("simplex", NoiseType::OpenSimplex2),
    ("simplex_smooth", NoiseType::OpenSimplex2S),
    ("cellular", NoiseType::Cellular),
    ("perlin", NoiseType::Perlin),
    ("value", NoiseType::Value),
    ("value_cubic", NoiseType::ValueCubic),
];
const FRACTALS: [(&str, Fractal); 4] = [
    ("fbm", Fractal::FBm),
    ("ridged", Fractal::Ridged),
    ("ping_pong", Fractal::PingPong),
    ("none", Fractal::None),
];
const DISTANCES: [(&str, Distance); 4] = [
    ("euclidean", Distance::Euclidean),
    ("squared", Distance::EuclideanSq),
    ("manhattan", Distance::Manhattan),
    ("hybrid", Distance::Hybrid),
];
const CELL_VALUES: [(&str, Returns); 7] = [
    ("nearest", Returns::Distance),
    ("second", Returns::Distance2),
    ("sum", Returns::Distance2Add),
    ("difference", Returns::Distance2Sub),
    ("product", Returns::Distance2Mul),
    ("ratio", Returns::Distance2Div),
    ("cell", Returns::CellValue),
];
const WARPS: [(&str, Warp); 3] = [
    ("simplex", Warp::OpenSimplex2),
    ("simplex_reduced", Warp::OpenSimplex2Reduced),
    ("grid", Warp::BasicGrid),
];
const WARP_FRACTALS: [(&str, Fractal); 3] = [
    ("progressive", Fractal::DomainWarpProgressive),
    ("independent", Fractal::DomainWarpIndependent),
    ("none", Fractal::None),
];

pub(super) struct Noise {
    generator: FastNoiseLite,
    warp: Option<FastNoiseLite>,
    offset: Vec3,
    /// Whether it is a slice of a noise in 3D.
    is_slice: bool,
    /// The share of each side over which its edges are blended, if it is seamless.
    overlap: Option<f32>,
    is_inverted: bool,
    is_normalized: bool,
    colors: Option<Gradient>,
    /// How high its bumps are, if it is a normal map.
    bumps: Option<f32>,
}

fn number(table: Node<'_>, key: &'static str, usual: f32, [min, max]: [f32; 2]) -> Result<f32> {
    let Some(node) = table.get(key) else { return Ok(usual) };
    let number = node.number("a number")? as f32;
    node.blame(check_range(key, number, min, max)).map(|()| number)
}

fn whole(table: Node<'_>, key: &'static str, usual: i32, [min, max]: [i32; 2]) -> Result<i32> {
    let Some(node) = table.get(key) else { return Ok(usual) };
    let number = node.number("a whole number")?;
    node.blame(check_range(key, number, min.into(), max.into()))?;
    if number.fract() == 0.0 { Ok(number as i32) } else { Err(node.must_be("a whole number")) }
}

/// From the `OCTAVE_KEYS` of a table.
fn generator(table: Node<'_>, seed: i32, fractals: &[(&str, Fractal)]) -> Result<FastNoiseLite> {
    let mut generator = FastNoiseLite::with_seed(seed);
    generator.set_frequency(Some(number(table, "frequency", 0.02, [0.0, 16.0])?));
    generator.set_fractal_type(Some(table.choice_at("fractal", fractals)?));
    generator.set_fractal_octaves(Some(whole(table, "octaves", 4, [1, 16])?));
    generator.set_fractal_lacunarity(Some(number(table, "lacunarity", 2.0, [-16.0, 16.0])?));
    generator.set_fractal_gain(Some(number(table, "gain", 0.5, [-16.0, 16.0])?));
    Ok(generator)
}

fn octaves(generator: &FastNoiseLite) -> i32 {
    if generator.fractal_type == Fractal::None { 1 } else { generator.octaves }
}

impl Noise {
    /// The table may have `other_keys` too.
    pub fn read(table: Node<'_>, other_keys: &[&str]) -> Result<Self> {
        table.allow(&[&KEYS[..], &OCTAVE_KEYS, other_keys].concat())?;
        let toggle = |key, usual| table.get(key).map_or(Ok(usual), |node| node.toggle());
        // The generator adds each octave's number to it.
        let seed = whole(table, "seed", 0, [i32::MIN, i32::MAX - (1 << 21)])?;
        let mut noise = generator(table, seed, &FRACTALS)?;
        noise.set_noise_type(Some(table.choice_at("noise", &KINDS)?));
        noise.set_fractal_weighted_strength(Some(number(table, "weighting", 0.0, [0.0, 1.0])?));
        noise.set_fractal_ping_pong_strength(Some(number(table, "ping_pong", 2.0, [0.0, 64.0])?));
        noise.set_cellular_distance_function(Some(DISTANCES[0].1));
        if let Some(cells) = table.get("cells") {
            cells.allow(&["distance", "value", "jitter"])?;
            noise.set_cellular_distance_function(Some(cells.choice_at("distance", &DISTANCES)?));
            noise.set_cellular_return_type(Some(cells.choice_at("value", &CELL_VALUES)?));
            noise.set_cellular_jitter(Some(number(cells, "jitter", 1.0, [-16.0, 16.0])?));
        }
        let read_warp = |table: Node<'_>| {
            table.allow(&[&["kind", "amplitude"][..], &OCTAVE_KEYS].concat())?;
            let mut warp = generator(table, seed, &WARP_FRACTALS)?;
            warp.set_domain_warp_type(Some(table.choice_at("kind", &WARPS)?));
            warp.set_domain_warp_amp(Some(number(table, "amplitude", 30.0, [-1e4, 1e4])?));
            Ok(warp)
        };
        let (offset, is_slice) =
            table.get("offset").map_or(Ok((Vec3::ZERO, false)), read_offset)?;
        let overlap = match toggle("seamless", true) {
            Ok(is_seamless) => is_seamless.then_some(0.1),
            Err(_) => Some(number(table, "seamless", 0.0, [0.0, 1.0])?),
        };
        let bumps = table.get("normal_map").map(|_| number(table, "normal_map", 0.0, [-1e4, 1e4]));
        Ok(Self {
            generator: noise,
            warp: table.get("warp").map(read_warp).transpose()?,
            offset,
            is_slice,
            overlap,
            is_inverted: toggle("invert", false)?,
            is_normalized: toggle("normalize", true)?,
            colors: table.get("colors").map(read_gradient).transpose()?,
            bumps: bumps.transpose()?,
        })
    }

    /// Refuses a noise whose finest octave has more cells than the generator can number.
    pub fn check_reach(&self, size: UVec2) -> crate::error::Result<()> {
        let warped = self.warp.as_ref().map_or(0.0, |warp| 4.0 * warp.domain_warp_amp.abs());
        let reach = 2.0 * size.max_element() as f32 + self.offset.abs().max_element() + warped;
        let finest =
            |it: &FastNoiseLite| it.frequency * it.lacunarity.abs().max(1.0).powi(octaves(it) - 1);
        match self.warp.iter().chain([&self.generator]).all(|it| reach * finest(it) < 2e8) {
            true => Ok(()),
            false => Err(Error::invalid(
                "frequency",
                "lower, for so many `octaves` at this `lacunarity`",
            )),
        }
    }

    pub fn samples(&self, size: UVec2) -> u64 {
        let octaves = octaves(&self.generator) + self.warp.as_ref().map_or(0, octaves);
        u64::from((size + self.skirt(size)).element_product()) * octaves as u64
    }

    /// The texels beyond its right and bottom edge that are blended into it.
    fn skirt(&self, size: UVec2) -> UVec2 {
        self.overlap
            .map_or(UVec2::ZERO, |share| (size.as_vec2() * share).as_uvec2().max(UVec2::ONE))
    }

    pub fn texels(&self, size: UVec2) -> Vec<[u8; 4]> {
        let skirt = self.skirt(size);
        let greys = self.greys(size + skirt);
        let greys = if self.overlap.is_some() { seamless(&greys, size, skirt) } else { greys };
        let palette: [[u8; 4]; 256] = std::array::from_fn(|grey| match &self.colors {
            Some(colors) => colors.at(grey as f32 / 255.0).to_array().map(|it| (it * 255.0) as u8),
            None => [grey as u8, grey as u8, grey as u8, 255],
        });
        let texels: Vec<_> = greys.into_iter().map(|grey| palette[usize::from(grey)]).collect();
        self.bumps.map(|height| normals(&texels, size, height)).unwrap_or(texels)
    }

    fn greys(&self, size: UVec2) -> Vec<u8> {
        let values: Vec<f32> = each_texel(size).map(|(x, y)| self.at(x, y)).collect();
        let [least, most] =
            [f32::min, f32::max].map(|of| values.iter().copied().fold(f32::NAN, of));
        let grey = |value: f32| match self.is_normalized {
            true => ((value - least) / (most - least) * 255.0) as u8,
            false => (value * 127.5 + 127.5) as u8,
        };
        let inverse = if self.is_inverted { 255 } else { 0 };
        values.into_iter().map(|value| grey(value) ^ inverse).collect()
    }

    fn at(&self, x: u32, y: u32) -> f32 {
        let Vec3 { x, y, z } = self.offset + Vec3::new(x as f32, y as f32, 0.0);
        if self.is_slice {
            let (x, y, z) = self.warp.as_ref().map_or((x, y, z), |it| it.domain_warp_3d(x, y, z));
            return self.generator.get_noise_3d(x, y, z);
        }
        let (x, y) = self.warp.as_ref().map_or((x, y), |warp| warp.domain_warp_2d(x, y));
        self.generator.get_noise_2d(x, y)
    }
}

/// With whether it has three numbers.
fn read_offset(node: Node<'_>) -> Result<(Vec3, bool)> {
    const FORM: &str = "[x, y], or [x, y, z] for a slice of a noise in 3D";
    let (numbers, is_slice) = match node.numbers(FORM) {
        Ok([x, y]) => ([x, y, 0.0], false),
        Err(_) => (node.numbers(FORM)?, true),
    };
    let offset = Vec3::from(numbers.map(|number| number as f32));
    node.blame(check_range("offset", offset.abs().max_element(), 0.0, MAX_COORDINATE))?;
    Ok((offset, is_slice))
}

fn each_texel(size: UVec2) -> impl Iterator<Item = (u32, u32)> {
    (0..size.y).flat_map(move |y| (0..size.x).map(move |x| (x, y)))
}

/// Moves the picture by half its size, so that its seams are in the middle. There the `skirt`,
/// which goes on from one side of a seam, fades out over the other.
fn seamless(greys: &[u8], size: UVec2, skirt: UVec2) -> Vec<u8> {
    // For each place along a side: the texel below, the skirt's, and the weight of the second.
    let [columns, rows] = [(size.x, skirt.x), (size.y, skirt.y)].map(|(side, skirt)| {
        let half = side / 2;
        let blend = |place: u32| {
            let past_seam = (place + side - half) % side;
            let faded = ease(((past_seam as f32 / skirt as f32 - 0.1) / 0.8).clamp(0.0, 1.0));
            (
                (place + half) % side,
                (2 * half + past_seam) % (side + skirt),
                (255.0 * (1.0 - faded)) as u32,
            )
        };
        (0..side).map(blend).collect::<Vec<_>>()
    });
    let mix =
        |below: u32, above: u32, weight: u32| ((weight + 1) * above + (256 - weight) * below) >> 8;
    let grey = |x: u32, y: u32| u32::from(greys[(y * (size.x + skirt.x) + x) as usize]);
    let blended = |(x, y): (u32, u32)| {
        let ((left, right, across), (top, bottom, down)) = (columns[x as usize], rows[y as usize]);
        let [below, above] =
            [top, bottom].map(|row| mix(grey(left, row), grey(right, row), across));
        mix(below, above, down) as u8
    };
    each_texel(size).map(blended).collect()
}

/// Those of a surface whose height is the red of `texels`, times `height`. Green points up.
fn normals(texels: &[[u8; 4]], size: UVec2, height: f32) -> Vec<[u8; 4]> {
    let red =
        |x: u32, y: u32| f32::from(texels[(y % size.y * size.x + x % size.x) as usize][0]) / 255.0;
    let normal = |(x, y)| {
        let [right, down] = [red(x + 1, y), red(x, y + 1)].map(|next| (next - red(x, y)) * height);
        let normal = 127.5 + 127.5 * Vec3::new(-right, down, 1.0).normalize();
        [normal.x as u8, normal.y as u8, normal.z as u8, 255]
    };
    each_texel(size).map(normal).collect()
}
