//! A water plane with a funnel.

use ashfx_shader::Blend;
use bytemuck::Zeroable;
use glam::{UVec2, Vec2, Vec3, Vec3Swizzles};

use super::{
    support::{add_shader, phase, texture_info},
    whirlpool_neighbours::{Neighbours, Surface},
    whirlpool_noise, whirlpool_ripples,
};
use crate::{
    color::decode,
    draw::{Cull, Draw, Effect, Painter, Reads, Shape},
    effect::{
        Accepts, Definition, Loader, Needs,
        ParameterKind::{self, Number, Whole},
        StockTexture,
    },
    error::Result,
    handle::{ShaderId, TextureId},
    limits::MAX_CELLS,
    resources::ShaderDesc,
    sphere::Sphere,
};

parameters! {
    /// An opaque, depth-tested water plane in a right-handed world with y up. Its
    /// [`View`](crate::View) needs a camera.
    ///
    /// All its terms are in world space, so neighbouring planes with cells of one size join with no
    /// seam, and a funnel can cross them.
    pub struct Whirlpool {
        /// The middle of the plane.
        origin: Vec3 = Vec3::ZERO, Accepts::any(ParameterKind::Vec3).slider(-20.0, 20.0);
        /// The plane's size in x and z.
        extent: Vec2 = Vec2::splat(10.0), Accepts::positive(ParameterKind::Vec2).slider(0.0, 100.0);
        /// The squares along each side.
        cells: u32 = 64, Accepts::within(Whole, 1.0, MAX_CELLS as f32).slider(1.0, 256.0);
        /// The funnel's x and z in the world. `Whirlpool::new` puts it in the plane's middle.
        center: Vec2 = Vec2::ZERO, Accepts::any(ParameterKind::Vec2).slider(-20.0, 20.0);
        /// The funnel's radius is 5 × `scale`.
        scale: f32 = 1.0, Accepts::positive(Number).slider(0.0, 4.0);
        /// How far the funnel sinks.
        depth: f32 = 4.0, Accepts::any(Number).slider(0.0, 10.0);
        /// The colour of open water.
        water_color: Vec3 = Vec3::new(0.1, 0.55, 0.8), Accepts::RGB;
        /// The colour at the bottom of the funnel.
        deep_color: Vec3 = Vec3::new(0.0, 0.1, 0.3), Accepts::RGB;
        /// How fast the foam is drawn in, in repeats of its noise a second.
        foam_speed: f32 = 1.0, Accepts::any(Number).slider(-4.0, 4.0);
        /// The repeats of that noise in five units of radius.
        foam_tiling: f32 = 1.5, Accepts::any(Number).slider(0.0, 8.0);
        /// The repeats of that noise round the funnel.
        foam_turns: i32 = 1, Accepts::any(Whole).slider(-8.0, 8.0);
        /// The spiral's turns a second.
        spiral_speed: f32 = 3.0, Accepts::any(Number).slider(-6.0, 6.0);
        /// The spiral's windings in five units of radius.
        spiral_tiling: f32 = 5.0, Accepts::any(Number).slider(0.0, 16.0);
        /// How fast the swell travels along x and z, in units a second.
        wave_speed: f32 = 2.0, Accepts::any(Number).slider(-6.0, 6.0);
        /// Whether it writes depth.
        depth_write: bool = true, Accepts::TOGGLE;
        /// Which of its faces are left out. As a number: 0 none, 1 back, 2 front.
        cull: Cull = Cull::None, Accepts::CULL;
        /// The way towards the sun, which shades the water smoothly. At 0 it is unlit, in bands.
        sun: Vec3 = Vec3::ZERO, Accepts::any(ParameterKind::Vec3).slider(-1.0, 1.0);
        /// The colour of the sun's light.
        sun_color: Vec3 = Vec3::new(1.0, 0.95, 0.85), Accepts::RGB;
        /// The colour that sunlit water mirrors at a low angle.
        sky_color: Vec3 = Vec3::new(0.7, 0.85, 1.0), Accepts::RGB;
        /// How brightly the sun glints. Glints pass white in HDR.
        highlights: f32 = 1.0, Accepts::number(0.0, 16.0).slider(0.0, 4.0);
        /// How steep the ripples are. They catch the sun, and do not move the surface.
        ripples: f32 = 1.0, Accepts::number(0.0, 16.0).slider(0.0, 3.0);
        /// How far foam spreads from what stands in the water, in world units.
        shore_foam: f32 = 0.0, Accepts::positive(Number).slider(0.0, 2.0);
        /// The colour of that foam, and of a sunlit funnel's.
        foam_color: Vec3 = Vec3::ONE, Accepts::RGB;
    }
    textures {
        /// There is foam where its red is 0.5 or more.
        noise;
    }
}

impl Whirlpool {
    /// A plane of `extent` about `origin`, with the funnel in its middle.
    pub fn new(origin: Vec3, extent: Vec2) -> Self {
        Self { origin, extent, center: origin.xz(), ..Self::DEFAULT }
    }
}

push_block! {
    "whirlpool.vert", "whirlpool.frag" => struct Push {
        water_color: Vec3,
        level: f32,
        deep_color: Vec3,
        depth: f32,
        near_corner: Vec2,
        far_corner: Vec2,
        center: Vec2,
        first_cell: Vec2,
        inverse_radius: f32,
        wave_scroll: f32,
        foam_scroll: f32,
        spiral_scroll: f32,
        foam_tiling: f32,
        spiral_tiling: f32,
        foam_turns: f32,
        cells: f32,
    }
}

/// The block of `whirlpool_shaded.frag`.
#[derive(Clone, Copy, bytemuck::NoUninit)]
#[repr(C)]
struct ShadedPush {
    water: Push,
    sun: Vec3,
    highlights: f32,
    sun_color: Vec3,
    ripples: f32,
    sky_color: Vec3,
    shore_foam: f32,
    foam_color: Vec3,
    reach: f32,
    neighbours: Neighbours,
}

impl Push {
    fn surface(&self) -> Surface {
        let Self { near_corner, far_corner, center, level, depth, .. } = *self;
        let Self { inverse_radius, wave_scroll, cells, .. } = *self;
        let padding = 0.0;
        Surface {
            near_corner,
            far_corner,
            center,
            level,
            depth,
            inverse_radius,
            wave_scroll,
            cells,
            padding,
        }
    }
}

/// How far away shore foam looks for a shore at most, as a share of the viewport's height.
const SHORE_REACH: f32 = 0.125;
/// The same in the world, in widths of the foam: one to a probe, and 2.5 on along its ray.
const SHORE_WIDTHS: f32 = 3.5;

// The parts of the variant, as in the fragment shaders.
const OPEN_WATER: u32 = 0;
const FUNNEL: u32 = 1;
const NEIGHBOURS: u32 = 1;
const COARSE: u32 = 2;

/// The longest side of a cell across which the swell can be interpolated, in world units.
const LONGEST_FINE_CELL: f32 = 0.4;
/// The sum of the weights of the waves' three octaves.
const WAVE_HEIGHT: f32 = 0.875;

#[derive(Clone, Copy)]
pub struct Assets {
    banded: ShaderId,
    shaded: ShaderId,
    lattice: TextureId,
    ripples: TextureId,
}

impl Definition for Whirlpool {
    const NAME: &str = "whirlpool";
    type Assets = Assets;

    fn load(loader: &mut Loader<'_>) -> Result<Assets> {
        let desc = |code, size| {
            let desc = ShaderDesc::new("whirlpool", code).for_strips(spirv!("whirlpool.vert"));
            desc.push_size(size).blend(Blend::Replace)
        };
        let banded = desc(spirv!("whirlpool.frag"), size_of::<Push>()).variants(4);
        let shaded = desc(spirv!("whirlpool_shaded.frag"), size_of::<ShadedPush>()).variants(4);
        Ok(Assets {
            banded: add_shader(loader, banded),
            shaded: add_shader(loader, shaded),
            lattice: whirlpool_noise::add_table(loader)?,
            ripples: whirlpool_ripples::add_tile(loader)?,
        })
    }

    fn needs(&self) -> Needs {
        Needs::default().camera(true).opaque(self.depth_write)
    }

    fn bounds(&self, _: &Painter<'_>) -> Option<Sphere> {
        let half = (0.5 * self.extent).extend(self.depth.abs() + WAVE_HEIGHT);
        Some(Sphere::new(self.origin, half.length()))
    }
}

/// Cells of the plane that one draw covers.
struct Block {
    first: UVec2,
    end: UVec2,
    variant: u32,
}

impl Block {
    /// It draws nothing, but shows a warm-up the variant for cells of the other size: its `COARSE`
    /// turns the plane's over.
    fn empty_twin(variant: u32) -> Self {
        Self { first: UVec2::ZERO, end: UVec2::ZERO, variant: variant | COARSE }
    }
}

/// Splits the plane so that the cheaper open water gets all that the funnel does not reach.
/// `center` and `radius` are in cells.
fn blocks(cells: u32, center: Vec2, radius: Vec2) -> impl Iterator<Item = Block> {
    const BANDS: u32 = 8;
    let span = move |middle: f32, reach: f32| {
        [middle - reach, (middle + reach).ceil()].map(|node| (node as u32).min(cells))
    };
    let [top, bottom] = span(center.y, radius.y);
    let bands = (0..BANDS).map(move |band| {
        let rows = [band, band + 1].map(|edge| top + (bottom - top) * edge / BANDS);
        let nearest = (center.y.clamp(rows[0] as f32, rows[1] as f32) - center.y) / radius.y;
        (rows, span(center.x, radius.x * (1.0 - nearest * nearest).max(0.0).sqrt()))
    });
    let beside = bands
        .clone()
        .flat_map(move |(rows, [left, right])| [(rows, [0, left]), (rows, [right, cells])]);
    let open = [([0, top], [0, cells]), ([bottom, cells], [0, cells])].into_iter().chain(beside);
    let block = |variant| {
        move |([top, bottom], [left, right]): ([u32; 2], [u32; 2])| Block {
            first: UVec2::new(left, top),
            end: UVec2::new(right, bottom),
            variant,
        }
    };
    // Open water first, since it can hide part of the funnel and save shading its costlier pixels.
    open.map(block(OPEN_WATER)).chain(bands.map(block(FUNNEL)))
}

impl Effect for Whirlpool {
    fn draw(&self, painter: &mut Painter<'_>) -> Result<()> {
        self.check()?;
        let assets = painter.assets::<Self>()?;
        let noise = self.noise.unwrap_or(painter.stock_texture(StockTexture::Noise));
        texture_info(painter, noise, "noise")?;
        if self.extent.min_element() == 0.0 {
            return Ok(());
        }
        let time = painter.time();
        let radius = self.radius();
        let push = Push {
            water_color: decode(self.water_color),
            level: self.origin.y,
            deep_color: decode(self.deep_color),
            depth: self.depth,
            near_corner: self.origin.xz() - 0.5 * self.extent,
            far_corner: self.origin.xz() + 0.5 * self.extent,
            center: self.center,
            first_cell: Vec2::ZERO,
            inverse_radius: radius.recip(),
            wave_scroll: self.wave_scroll(time),
            foam_scroll: phase(time, self.foam_speed),
            spiral_scroll: phase(time, self.spiral_speed),
            foam_tiling: self.foam_tiling * self.scale,
            spiral_tiling: self.spiral_tiling * self.scale,
            foam_turns: self.foam_turns as f32,
            cells: self.cells as f32,
        };

        let cell = self.extent / push.cells;
        let coarse = if cell.max_element() > LONGEST_FINE_CELL { COARSE } else { 0 };
        let draw = |shader, Block { first, end, variant }| {
            let sunk = if variant & FUNNEL != 0 { self.depth } else { 0.0 };
            let corner = |node: UVec2, y: f32| {
                let ground = push.near_corner + node.as_vec2() * cell;
                Vec3::new(ground.x, self.origin.y + y, ground.y)
            };
            let bounds = [corner(first, -sunk.max(0.0)), corner(end, WAVE_HEIGHT - sunk.min(0.0))];
            let cells = end - first;
            let shape = Shape::Strips { count: cells.y, vertices: 2 * (cells.x + 1), bounds };
            let draw = Draw::new(shader, shape).texture(0, noise).texture(1, assets.lattice);
            draw.depth_write(self.depth_write).cull(self.cull)
        };

        let has_shore = self.shore_foam > 0.0 && painter.has_readable_depth();
        let neighbours = match has_shore {
            true => Some(push.surface().neighbours(painter, SHORE_WIDTHS * self.shore_foam)?),
            false => None,
        };
        if self.depth_write {
            push.surface().leave_note(painter)?;
        }
        if has_shore || self.sun != Vec3::ZERO {
            let push = ShadedPush {
                water: push,
                sun: self.sun.normalize_or_zero(),
                highlights: self.highlights,
                sun_color: decode(self.sun_color),
                ripples: self.ripples,
                sky_color: decode(self.sky_color),
                shore_foam: if has_shore { self.shore_foam } else { 0.0 },
                foam_color: decode(self.foam_color),
                reach: SHORE_REACH * painter.size().y,
                neighbours: neighbours.unwrap_or_else(Neighbours::zeroed),
            };
            let reads = if has_shore { Reads::Within(push.reach) } else { Reads::Nothing };
            // In one draw, or each block would take the one before it for a shore.
            let all = Block { first: UVec2::ZERO, end: UVec2::splat(self.cells), variant: FUNNEL };
            let neighbours = if push.neighbours.count > 0 { NEIGHBOURS } else { 0 };
            return [all, Block::empty_twin(FUNNEL)].into_iter().try_for_each(|block| {
                let variant = neighbours | ((coarse ^ block.variant) & COARSE);
                let draw = draw(assets.shaded, block).texture(2, assets.ripples).push(&push);
                painter.draw(draw.variant(variant).in_pixels().reads(reads).reads_depth(has_shore))
            });
        }
        let blocks = blocks(self.cells, (self.center - push.near_corner) / cell, radius / cell);
        for block in blocks.chain([OPEN_WATER, FUNNEL].map(Block::empty_twin)) {
            let push = Push { first_cell: block.first.as_vec2(), ..push };
            let variant = coarse ^ block.variant;
            painter.draw(draw(assets.banded, block).push(&push).variant(variant))?;
        }
        Ok(())
    }
}
