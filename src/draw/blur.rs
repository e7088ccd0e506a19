//! A Gaussian blur whose cost does not grow with its width.
//!
//! The screen is halved until sigma is about two texels, blurred along each axis, and doubled until
//! a bilinear read of it is smooth. Halving and doubling use soft filters, so that a moving picture
//! does not shimmer, and the blur leaves out the variance that they add.
//!
//! It mixes linear light. Where the screen holds other values, the first pass decodes them and the
//! last encodes the result, so shaders read it as they read the screen.

use glam::{UVec2, Vec2};

use super::{
    InputImage,
    filter::{Conversion, Filter, Filters, Kernel, Plane, Tap, centers},
};
use crate::geometry::Area;

/// The variance of weights of 1, 3, 3, 1, of two equal ones, and of a bilinear read, in texels.
const TENT_VARIANCE: f32 = 0.75;
const BOX_VARIANCE: f32 = 0.25;
const BILINEAR_VARIANCE: f32 = 1.0 / 6.0;

/// A blur with a sigma under this needs every pixel.
const NARROW: f32 = 4.0;

/// The texels of the viewport, halved some number of times.
#[derive(Clone, Copy)]
pub(super) struct TexelGrid {
    halvings: u32,
}

impl TexelGrid {
    /// Texels to a pixel.
    pub fn scale(self) -> f32 {
        ((1 << self.halvings) as f32).recip()
    }

    /// Texels beyond each edge. The outermost holds only the screen's edge pixels, so that clamping
    /// here is the same as clamping there.
    pub fn border(self) -> u32 {
        if self.halvings == 0 { 0 } else { 2 }
    }

    fn size(self, viewport: UVec2) -> UVec2 {
        viewport.map(|side| side.div_ceil(1 << self.halvings)) + 2 * self.border()
    }

    fn finer(self) -> Self {
        Self { halvings: self.halvings.saturating_sub(1) }
    }

    /// Makes `filter`, which draws on this grid, read from the grid `from`.
    fn reading(self, from: Self, filter: Filter<'_>) -> Filter<'_> {
        let scale = from.scale() / self.scale();
        let offset = from.border() as f32 - self.border() as f32 * scale;
        Filter { scale: Vec2::splat(scale), offset: Vec2::splat(offset), ..filter }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Gaussian {
    pub sigma: f32,
}

impl Gaussian {
    /// The grid that shaders read the result on.
    pub fn result_grid(self) -> TexelGrid {
        // Finer is smoother, and costs little once a texel is 4 pixels across.
        self.grid_with(if self.sigma < 16.0 { 2.0 } else { 4.0 })
    }

    /// The grid that is blurred.
    fn coarsest(self) -> TexelGrid {
        self.grid_with(1.25)
    }

    /// The coarsest on which sigma is at least this many texels.
    fn grid_with(self, texels: f32) -> TexelGrid {
        TexelGrid {
            halvings: if self.sigma < NARROW { 0 } else { ((self.sigma / texels) as u32).ilog2() },
        }
    }

    /// Those that a doubling draws on, from the finest.
    fn doubled_grids(self) -> impl Iterator<Item = TexelGrid> {
        (self.result_grid().halvings..self.coarsest().halvings)
            .map(|halvings| TexelGrid { halvings })
    }

    /// The first halving has the most texels, and a wide blur hides its being a plain average.
    fn averages_into(self, grid: TexelGrid) -> bool {
        grid.halvings == 1 && self.sigma >= 16.0
    }

    /// What is left to blur on the coarsest grid, in its texels.
    fn remaining_sigma(self) -> f32 {
        let coarsest = self.coarsest();
        if coarsest.halvings == 0 {
            return self.sigma;
        }
        let in_pixels = |variance: f32, grid: TexelGrid| variance / grid.scale().powi(2);
        let halving = |halvings| {
            let grid = TexelGrid { halvings };
            let variance = if self.averages_into(grid) { BOX_VARIANCE } else { TENT_VARIANCE };
            in_pixels(variance, grid.finer())
        };
        let doubling = |grid| in_pixels(TENT_VARIANCE, grid);
        let added = (1..=coarsest.halvings).map(halving).sum::<f32>()
            + self.doubled_grids().map(doubling).sum::<f32>()
            + in_pixels(BILINEAR_VARIANCE, self.result_grid());
        (self.sigma.powi(2) - added).sqrt() * coarsest.scale()
    }

    /// Lists the passes that let `result` be read over `sampled`, and returns what they read of the
    /// screen.
    pub fn add_passes(self, filters: &mut Filters<'_>, result: InputImage, sampled: Area) -> Area {
        let viewport = filters.screen.size;
        let coarsest = self.coarsest();
        let fine = self.result_grid();
        let (to_light, mut from_light) = match filters.blur_decodes {
            true => (Conversion::ToLight, Conversion::FromLight),
            false => (Conversion::None, Conversion::None),
        };
        // Only the pass that is listed first, and runs last, converts from light.
        let mut take_from_light = || std::mem::replace(&mut from_light, Conversion::None);
        let first_pass = filters.list.scratch.passes.len();
        // The passes take turns with two images.
        let (screen, other) = (filters.screen, filters.list.scratch.new_image());
        let before = |to: Plane, grid: TexelGrid| {
            Plane::whole(if to.image == result { other } else { result }, grid.size(viewport))
        };
        let screen_or_before =
            |to: Plane, grid: TexelGrid| if grid.halvings == 0 { screen } else { before(to, grid) };
        let mut to = Plane::whole(result, fine.size(viewport));
        let [first, last] = centers(sampled).map(|it| it * fine.scale() + fine.border() as f32);
        let mut area = Area::sampled_by(first, last, to.size);

        for grid in self.doubled_grids() {
            let coarser = TexelGrid { halvings: grid.halvings + 1 };
            let from = before(to, coarser);
            let doubling = grid.reading(coarser, Filter::new(from, to, Kernel::Bilinear));
            area = filters.add(&Filter { conversion: take_from_light(), ..doubling }, area);
            to = from;
        }

        let sigma = self.remaining_sigma();
        // The tails must be long: a thousandth of white is 3 of 255 once it is encoded.
        let count = if sigma < 1.8 { 3 } else { 6 };
        let sides = &taps(sigma, count)[..count];
        let rows = before(to, coarsest);
        // With no halving to decode the screen, a pass of its own does so once for each pixel.
        let decodes_apart = coarsest.halvings == 0 && filters.blur_decodes;
        let sharp =
            if decodes_apart { before(rows, coarsest) } else { screen_or_before(rows, coarsest) };
        for (from, direction) in [(rows, Vec2::Y), (sharp, Vec2::X)] {
            let line = Filter::new(from, to, Kernel::Line { direction, sides });
            area = filters.add(&Filter { conversion: take_from_light(), ..line }, area);
            to = from;
        }
        if decodes_apart {
            let copy = Filter::new(screen, to, Kernel::Texel);
            area = filters.add(&Filter { conversion: to_light, ..copy }, area);
        }

        for grid in (1..=coarsest.halvings).rev().map(|halvings| TexelGrid { halvings }) {
            let from = screen_or_before(to, grid.finer());
            let kernel = if self.averages_into(grid) { Kernel::Bilinear } else { Kernel::Tent };
            let halving = grid.reading(grid.finer(), Filter::new(from, to, kernel));
            let conversion = if grid.halvings == 1 { to_light } else { Conversion::None };
            area = filters.add(&Filter { conversion, ..halving }, area);
            to = from;
        }
        let room = self.room(viewport);
        filters.list.scratch.passes[first_pass..].iter_mut().for_each(|pass| pass.room = room);
        area
    }

    /// The size of image that serves this blur at any lower resolution too. Sigma falls with the
    /// resolution, and from `NARROW` down the images are as large as the viewport then is.
    fn room(self, viewport: UVec2) -> UVec2 {
        if self.sigma < NARROW {
            return viewport;
        }
        let once_narrow = (viewport.as_vec2() * (NARROW / self.sigma)).ceil().as_uvec2();
        once_narrow.max(TexelGrid { halvings: 1 }.size(viewport))
    }
}

/// One side of a Gaussian of up to 4 texels, of which the first `count` taps are used. Each
/// bilinear tap stands for two texels.
fn taps(sigma: f32, count: usize) -> [Tap; 6] {
    let height = |distance: f32| (-0.5 * (distance / sigma).powi(2)).exp();
    let taps = [1.0, 3.0, 5.0, 7.0, 9.0, 11.0].map(|near| {
        let weight = height(near) + height(near + 1.0);
        Tap { distance: near + height(near + 1.0) / weight.max(f32::MIN_POSITIVE), weight }
    });
    let total = 1.0 + 2.0 * taps[..count].iter().map(|tap| tap.weight).sum::<f32>();
    taps.map(|tap| Tap { weight: tap.weight / total, ..tap })
}
