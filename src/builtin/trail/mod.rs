//! Paint that runs down a canvas and frays at its sides.

mod batch;
mod brush;
mod canvas_rect;
mod packing;
mod steps;
mod water;
mod wetness;

use ash::vk;
use ashfx_shader::Blend;
use glam::{UVec2, Vec2, Vec3, Vec4};

pub use brush::Brush;

use super::support::{add_shader, texture_info};
use crate::{
    draw::{Draw, Effect, Painter, Shape},
    effect::{
        Accepts, Definition, Loader, Needs,
        ParameterKind::{Number, Whole},
        ParameterRole, Past, StockTexture,
    },
    error::{Result, check_count},
    geometry::Rect,
    handle::{CanvasId, ShaderId},
    limits::{MAX_BRUSHES, MAX_CANVAS_SIZE},
    resources::ShaderDesc,
    sphere::Sphere,
};
use {batch::StepShaders, brush::Stroke, packing::Packing, water::WaterShaders, wetness::Wetness};

parameters! {
    /// Paint that runs down a canvas and frays at its sides. Draw it in every frame.
    ///
    /// It advances in fixed steps of the host's clock, so the frame rate does not change the
    /// picture, even while `rect` moves. When the clock goes back, it starts again dry.
    pub struct Trail<'a> {
        /// Where the canvas is drawn, in pixels.
        rect: Rect = Rect::new(0.0, 0.0, 256.0, 256.0), Accepts::RECT;
        /// The paint's colour and opacity. It is applied when shown, so it can change at any time.
        color: Vec4 = Vec4::new(0.75, 0.9, 1.0, 0.85), Accepts::RGBA;
        /// How quickly the sides fray.
        shrink: f32 = 0.3, Accepts::UNIT;
        /// The radius of a brush that has none of its own, in texels.
        brush_radius: f32 = 12.0, Accepts::positive(Number).slider(0.0, 100.0);
        /// The seconds that paint takes to fall one texel.
        fall_interval: f64 = 0.008, Accepts::number(1e-6, 3600.0).slider(0.001, 0.05);
        /// How far its edges fade, in texels.
        softness: f32 = 0.0, Accepts::number(0.0, 64.0).slider(0.0, 12.0);
        /// How much of `core_color` streams down its middle.
        core: f32 = 0.0, Accepts::UNIT;
        /// The colour of the core. It can pass white in HDR.
        core_color: Vec3 = Vec3::new(0.8, 0.97, 1.0), Accepts::RGB;
        /// How much foam gathers at its edges and runs down it.
        foam: f32 = 0.0, Accepts::UNIT;
        /// The colour of the foam.
        foam_color: Vec3 = Vec3::ONE, Accepts::RGB;
        /// How far in from an edge the foam gives way to the core, in texels.
        thickness: f32 = 12.0, Accepts::number(0.0, 256.0).slider(0.0, 48.0);
        /// How far it bends what is behind it at most, in pixels.
        refraction: f32 = 0.0, Accepts::positive(Number).slider(0.0, 32.0);
        /// Fills `rect` with falling water, in which the brushes open gaps.
        inverted: bool = false, Accepts::TOGGLE;
    }
    optional {
        /// The most steps in one frame. Where more are due, the earlier ones are skipped.
        max_steps: u32, Accepts::within(Whole, 1.0, MAX_CANVAS_SIZE as f32).slider(1.0, 60.0);
    }
    textures {
        /// An edge dries where its red is below `shrink`.
        noise;
    }
    other {
        canvas: CanvasId = CanvasId::from_bits(0);
        brushes: &'a [Brush<'a>] = &[];
    }
}

impl<'a> Trail<'a> {
    /// A trail that keeps its paint in `canvas`, which has the default format, and shows it over
    /// `rect`. A canvas with fewer texels than that gives square pixels.
    pub fn new(canvas: CanvasId, rect: Rect) -> Self {
        Self { canvas, rect, ..Self::DEFAULT }
    }

    /// What paints it. Default: nothing.
    pub fn brushes<'b>(self, brushes: &'b [Brush<'b>]) -> Trail<'b> {
        let Self { rect, color, shrink, brush_radius, fall_interval, noise, canvas, .. } = self;
        let Self { softness, core, core_color, foam, foam_color, thickness, .. } = self;
        let Self { refraction, inverted, max_steps, .. } = self;
        Trail {
            rect,
            color,
            shrink,
            brush_radius,
            fall_interval,
            softness,
            core,
            core_color,
            foam,
            foam_color,
            thickness,
            refraction,
            inverted,
            max_steps,
            noise,
            canvas,
            brushes,
        }
    }
}

push_block! {
    "trail.frag" => struct Push {
        color: [f32; 4],
        corner: Vec2,
        scale: Vec2,
        size: Vec2,
        texel_width: f32,
    }
}

impl Push {
    /// For a white copy of a canvas of `size`, texel for pixel.
    fn unpacking(size: UVec2) -> Self {
        let texel_width = (Packing::MOST as f32).recip();
        Self {
            color: [1.0; 4],
            corner: Vec2::ZERO,
            scale: Vec2::ONE,
            size: size.as_vec2(),
            texel_width,
        }
    }
}

#[derive(Clone, Copy)]
pub struct Shaders {
    steps: StepShaders,
    opaque: ShaderId,
    blended: ShaderId,
    water: WaterShaders,
}

impl Definition for Trail<'static> {
    const NAME: &str = "trail";
    const ROLES: &[(&str, ParameterRole)] = &[("rect", ParameterRole::Rect)];
    type Assets = Shaders;

    fn load(loader: &mut Loader<'_>) -> Result<Shaders> {
        let shown = ShaderDesc::new("trail", spirv!("trail.frag")).push_size(size_of::<Push>());
        Ok(Shaders {
            steps: StepShaders::load(loader),
            opaque: add_shader(loader, shown.blend(Blend::Replace)),
            blended: add_shader(loader, shown.blend(Blend::Over)),
            water: WaterShaders::load(loader),
        })
    }

    fn needs(&self) -> Needs {
        Needs::default().canvas(vk::Format::R8_UNORM).brushes(true)
    }

    fn set_canvas(&mut self, canvas: CanvasId) -> Result<()> {
        self.canvas = canvas;
        Ok(())
    }

    fn draw_with_past(&self, painter: &mut Painter<'_>, past: &Past<'_>) -> Result<()> {
        let mut brushes = [Brush::lifted(); MAX_BRUSHES as usize];
        for (brush, path) in brushes.iter_mut().zip(past.brushes) {
            *brush = Brush::following(path, past.period);
        }
        let count = past.brushes.len().min(brushes.len());
        self.brushes(&brushes[..count]).draw_along(painter, past.rect_at)
    }

    fn bounds(&self, _: &Painter<'_>) -> Option<Sphere> {
        Some(Sphere::of_rect(self.rect))
    }
}

#[derive(Default)]
struct State {
    /// Of the frame before; `None` on a blank canvas.
    time: Option<f64>,
    /// Of the frame before.
    rect: Rect,
    strokes: [Stroke; MAX_BRUSHES as usize],
    wetness: Wetness,
    packing: Packing,
    /// This and the rest are working space, kept so that a steady frame does not allocate.
    parts: Vec<Rect>,
    /// What the dabs of a batch may change.
    brushed: Wetness,
    brushed_parts: Vec<Rect>,
}

impl Clone for State {
    fn clone(&self) -> Self {
        let mut copy = Self::default();
        copy.clone_from(self);
        copy
    }

    fn clone_from(&mut self, source: &Self) {
        self.time = source.time;
        self.rect = source.rect;
        self.strokes = source.strokes;
        self.packing = source.packing;
        self.wetness.clone_from(&source.wetness);
    }
}

impl Effect for Trail<'_> {
    fn draw(&self, painter: &mut Painter<'_>) -> Result<()> {
        self.draw_along(painter, None)
    }
}

/// A trail's `rect` at any time.
type RectPath<'a> = &'a dyn Fn(f64) -> Rect;

impl Trail<'_> {
    /// Without a `path`, its `rect` came in a straight line from where it was in the frame before.
    fn draw_along(&self, painter: &mut Painter<'_>, path: Option<RectPath<'_>>) -> Result<()> {
        self.check()?;
        check_count("brushes", self.brushes.len(), MAX_BRUSHES)?;
        self.brushes.iter().try_for_each(Brush::check)?;
        let shaders = painter.assets::<Trail<'static>>()?;
        let size = painter.canvas_size(self.canvas)?;
        let noise = self.noise.unwrap_or(painter.stock_texture(StockTexture::FineNoise));
        texture_info(painter, noise, "noise")?;
        let scale = size.as_vec2() / self.rect.size;
        if !scale.is_finite() {
            return Ok(());
        }
        painter.with_state(self.canvas, |painter, state: &mut State| {
            self.advance(painter, state, size, noise, path)?;
            if self.is_water() {
                return self.show_water(painter, state, size.as_vec2());
            }
            if state.wetness.is_dry() || self.color.w == 0.0 {
                return Ok(());
            }
            state.wetness.parts(&mut state.parts);
            let transform = painter.transform();
            if transform.is_turned() || painter.is_tilted(None) {
                // Slanted bands of different widths would not meet exactly, and leave pinholes.
                let all = state.parts.drain(..).reduce(|all, part| all.union(&part));
                state.parts.extend(all);
            }
            let color = painter.target_color(self.color.truncate()).extend(self.color.w).to_array();
            let corner = transform.to_pixel(self.rect.min());
            let texel_width = (state.packing.texels() as f32).recip();
            let push = Push { color, corner, scale, size: size.as_vec2(), texel_width };
            let shader = if self.color.w == 1.0 { shaders.opaque } else { shaders.blended };
            let shape = Shape::Parts(transform.rect(self.rect), &state.parts);
            painter.draw(Draw::new(shader, shape).push(&push).canvas(0, self.canvas).in_pixels())
        })
    }
}
