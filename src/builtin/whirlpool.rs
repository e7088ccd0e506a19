//! A water plane with a funnel.

use glam::{UVec2, Vec2, Vec3, Vec3Swizzles};

use super::support::{add_shader, phase, texture_info};
use crate::{
    color::decode,
    draw::{Cull, Draw, Effect, Painter, Shape},
    effect::{
        Accepts, Definition, Loader, Needs,
        ParameterKind::{self, Number, Whole},
        StockTexture,
    },
    error::Result,
    handle::ShaderId,
    limits::MAX_CELLS,
    resources::ShaderDesc,
    shader::Blend,
};

parameters! {
    /// An opaque, unlit, depth-tested water plane in a right-handed world with y up. Its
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
        /// How fast the waves travel along x and z, in units a second.
        wave_speed: f32 = 2.0, Accepts::any(Number).slider(-6.0, 6.0);
        /// Whether it writes depth.
        depth_write: bool = true, Accepts::TOGGLE;
        /// Which of its faces are left out. As a number: 0 none, 1 back, 2 front.
        cull: Cull = Cull::None, Accepts::CULL;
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

const OPEN_WATER: u32 = 0;
const FUNNEL: u32 = 1;
/// The sum of the weights of the waves' three octaves.
const WAVE_HEIGHT: f32 = 0.875;

impl Definition for Whirlpool {
    const NAME: &str = "whirlpool";
    type Assets = ShaderId;

    fn load(loader: &mut Loader<'_>) -> Result<ShaderId> {
        add_shader(
            loader,
            ShaderDesc::new("whirlpool", spirv!("whirlpool.frag"))
                .for_strips(spirv!("whirlpool.vert"))
                .push_size(size_of::<Push>())
                .blend(Blend::Replace)
                .variants(2),
        )
    }

    fn needs(&self) -> Needs {
        Needs { camera: true, ..Needs::default() }
    }
}

/// Cells of the plane that one draw covers.
struct Block {
    first: UVec2,
    end: UVec2,
    variant: u32,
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
    // Open water first, since it can hide part of the funnel and save its dearer pixels.
    open.map(block(OPEN_WATER)).chain(bands.map(block(FUNNEL)))
}

impl Effect for Whirlpool {
    fn draw(&self, painter: &mut Painter<'_>) -> Result<()> {
        self.check()?;
        let shader = painter.assets::<Self>()?;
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
        let blocks = blocks(self.cells, (self.center - push.near_corner) / cell, radius / cell);
        for Block { first, end, variant } in blocks {
            let sunk = if variant == FUNNEL { self.depth } else { 0.0 };
            let corner = |node: UVec2, y: f32| {
                let ground = push.near_corner + node.as_vec2() * cell;
                Vec3::new(ground.x, self.origin.y + y, ground.y)
            };
            let bounds = [corner(first, -sunk.max(0.0)), corner(end, WAVE_HEIGHT - sunk.min(0.0))];
            let cells = end - first;
            let shape = Shape::Strips { count: cells.y, vertices: 2 * (cells.x + 1), bounds };
            let push = Push { first_cell: first.as_vec2(), ..push };
            painter.draw(
                Draw::new(shader, shape)
                    .depth_write(self.depth_write)
                    .cull(self.cull)
                    .push(&push)
                    .variant(variant)
                    .texture(0, noise),
            )?;
        }
        Ok(())
    }
}
