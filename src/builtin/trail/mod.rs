//! Paint that runs down a canvas and frays at its sides.

mod brush;
mod placement;
mod water;
mod wetness;

use ash::vk;
use glam::{UVec2, Vec2, Vec3, Vec4};

pub use brush::{Brush, BrushPoint};

use super::support::{add_shader, texture_info};
use crate::{
    draw::{Draw, Effect, Painter, Shape},
    effect::{Accepts, Definition, Loader, Needs, ParameterKind::Number, StockTexture},
    error::{Result, check_count},
    geometry::{Quad, Rect},
    handle::{CanvasId, ShaderId, TextureId},
    limits::MAX_BRUSHES,
    resources::ShaderDesc,
    shader::Blend,
};
use {
    brush::{Stroke, share_between},
    placement::Placement,
    water::WaterShaders,
    wetness::Wetness,
};

const RADIUS: Accepts = Accepts::positive(Number).slider(0.0, 100.0);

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
        brush_radius: f32 = 12.0, RADIUS;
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
    textures {
        /// An edge dries where its red is below `shrink`.
        noise;
    }
    other {
        canvas: CanvasId = CanvasId(0);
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
        let Self { refraction, inverted, .. } = self;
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
            noise,
            canvas,
            brushes,
        }
    }
}

push_block! {
    "trail_fall.frag" => struct FallPush {
        drift: f32,
        shrink: f32,
    }
}

push_block! {
    "trail_brush.frag" => struct BrushPush {
        center: Vec2,
        radius_squared: f32,
    }
}

push_block! {
    "trail.frag" => struct Push {
        color: [f32; 4],
        corner: Vec2,
        scale: Vec2,
    }
}

#[derive(Clone, Copy)]
pub struct Shaders {
    fall: ShaderId,
    brush: ShaderId,
    opaque: ShaderId,
    blended: ShaderId,
    water: WaterShaders,
}

impl Definition for Trail<'static> {
    const NAME: &str = "trail";
    type Assets = Shaders;

    fn load(loader: &mut Loader<'_>) -> Result<Shaders> {
        let step = |name, code, size| {
            ShaderDesc::new(name, code).push_size(size).for_canvas(vk::Format::R8_UNORM)
        };
        let shown = ShaderDesc::new("trail", spirv!("trail.frag")).push_size(size_of::<Push>());
        Ok(Shaders {
            fall: add_shader(
                loader,
                step("trail fall", spirv!("trail_fall.frag"), size_of::<FallPush>()),
            )?,
            brush: add_shader(
                loader,
                step("trail brush", spirv!("trail_brush.frag"), size_of::<BrushPush>()),
            )?,
            opaque: add_shader(loader, shown.blend(Blend::Replace))?,
            blended: add_shader(loader, shown.blend(Blend::Over))?,
            water: WaterShaders::load(loader)?,
        })
    }

    fn needs(&self) -> Needs {
        Needs::default().canvas(vk::Format::R8_UNORM)
    }

    fn set_canvas(&mut self, canvas: CanvasId) -> Result<()> {
        self.canvas = canvas;
        Ok(())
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
    /// Only for its memory.
    parts: Vec<Rect>,
}

impl Clone for State {
    fn clone(&self) -> Self {
        Self { wetness: self.wetness.clone(), parts: Vec::new(), ..*self }
    }

    fn clone_from(&mut self, source: &Self) {
        self.time = source.time;
        self.rect = source.rect;
        self.strokes = source.strokes;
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
    pub(crate) fn draw_along(
        &self,
        painter: &mut Painter<'_>,
        path: Option<RectPath<'_>>,
    ) -> Result<()> {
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
            if painter.transform().is_turned() {
                // Slanted bands of different widths would not meet exactly, and leave pinholes.
                let all = state.parts.drain(..).reduce(|all, part| all.union(&part));
                state.parts.extend(all);
            }
            let color = painter.target_color(self.color.truncate()).extend(self.color.w).to_array();
            let push = Push { color, corner: self.rect.min(), scale: self.rect.size.recip() };
            let shader = if self.color.w == 1.0 { shaders.opaque } else { shaders.blended };
            let shape = Shape::Parts(self.rect.into(), &state.parts);
            painter.draw(Draw::new(shader, shape).push(&push).canvas(0, self.canvas))
        })
    }

    /// Runs the steps that are due.
    fn advance(
        &self,
        painter: &mut Painter<'_>,
        state: &mut State,
        size: UVec2,
        noise: TextureId,
        path: Option<RectPath<'_>>,
    ) -> Result<()> {
        // The nudge keeps a time that is a whole number of steps from rounding down to one fewer.
        let steps_until = |time: f64| (time / self.fall_interval + 1e-6).floor() as i64;
        let now = painter.time();
        let last = steps_until(now);
        let done = state.time.map(steps_until).filter(|&done| done <= last);
        if done.is_none() {
            state.strokes = Default::default();
            state.rect = self.rect;
            // Room for every band in a few pieces, so that a steady frame does not allocate.
            state.parts.reserve(1024);
        }
        // Paint from more steps ago than the canvas has rows has fallen off it.
        let horizon = last - i64::from(size.y);
        if done.is_none_or(|done| done < horizon) {
            state.wetness.dry(size);
        }
        // A blank canvas catches up from time 0 or, on a negative clock, from as far back as shows.
        let origin = if last < 0 { horizon } else { 0 };
        for step in done.unwrap_or(origin).max(horizon) + 1..=last {
            let time = step as f64 * self.fall_interval;
            let placement = match path {
                Some(rect_at) => rect_at(time).into(),
                None => {
                    let share = share_between(state.time.unwrap_or(now), now, time);
                    Placement::from(state.rect).towards(self.rect.into(), share)
                }
            };
            self.step(painter, state, size, noise, time, placement)?;
        }
        for (stroke, brush) in state.strokes.iter_mut().zip(self.all_brushes()) {
            stroke.remember(brush, now);
        }
        state.time = Some(now);
        state.rect = self.rect;
        Ok(())
    }

    fn step(
        &self,
        painter: &mut Painter<'_>,
        state: &mut State,
        size: UVec2,
        noise: TextureId,
        time: f64,
        placement: Placement,
    ) -> Result<()> {
        state.wetness.fall();
        state.wetness.parts(&mut state.parts);
        let mut dabs = [None; MAX_BRUSHES as usize];
        for ((dab, stroke), brush) in
            dabs.iter_mut().zip(&mut state.strokes).zip(self.all_brushes())
        {
            let Some((position, radius)) = stroke.dab(brush, painter.time(), time) else {
                continue;
            };
            let Some(center) = placement.texel_at(position, size) else { continue };
            let radius = radius.unwrap_or(self.brush_radius);
            let bounds = Rect::around(center, Vec2::splat(radius + 0.25));
            if radius > 0.0 && state.wetness.wet(&bounds) {
                let on_canvas =
                    bounds.intersection(&Rect::from_corners(Vec2::ZERO, size.as_vec2()));
                *dab = Some((on_canvas, BrushPush { center, radius_squared: radius * radius }));
            }
        }
        if state.wetness.is_dry() {
            return Ok(());
        }

        let shaders = painter.assets::<Trail<'static>>()?;
        let drift = (time.rem_euclid(3600.0) / f64::from(size.y)) as f32;
        let push = FallPush { drift, shrink: self.shrink };
        let whole = Quad::from(Rect::from_corners(Vec2::ZERO, size.as_vec2()));
        let fall = Draw::new(shaders.fall, Shape::Parts(whole, &state.parts));
        let fall = fall.push(&push).canvas(0, self.canvas).texture(1, noise);
        let dabs = dabs.iter().flatten().map(|(bounds, push)| {
            Draw::new(shaders.brush, Shape::Quad((*bounds).into())).push(push)
        });
        painter.step(self.canvas, std::iter::once(fall).chain(dabs))
    }

    /// A brush that is no longer listed is lifted.
    fn all_brushes(&self) -> impl Iterator<Item = &Brush<'_>> {
        self.brushes.iter().chain(std::iter::repeat(&const { Brush::lifted() }))
    }
}
