//! An impact frame: flat tones, speed lines, a flash and a shake.

use std::f32::consts::{FRAC_1_SQRT_2, PI};

use glam::{Vec2, Vec3};

use super::{
    manga_marks::{self, hash},
    manga_meter::{Meter, gain_of},
    support::{add_shader, phase},
};
use crate::{
    draw::{Draw, Effect, Painter, Reads, Shape},
    effect::{Accepts, Definition, Loader, ParameterKind, ParameterRole},
    error::Result,
    geometry::Rect,
    handle::{ShaderId, TextureId},
    resources::ShaderDesc,
    sphere::Sphere,
};

parameters! {
    /// A manga impact frame. It flashes, so fire it through a [`Player`](crate::Player), which
    /// limits how often.
    pub struct Manga {
        /// How much of it shows. At 0 it draws nothing.
        impact: f32 = 1.0, Accepts::UNIT;
        /// The point that it bursts from, as a share of the viewport.
        focus: Vec2 = Vec2::splat(0.5), Accepts::any(ParameterKind::Vec2).slider(0.0, 1.0);
        /// How far it zooms in on the focus.
        zoom_strength: f32 = 0.045, Accepts::number(0.0, 0.2);
        /// How far the picture shakes, as a share of the viewport.
        shake_strength: f32 = 0.012, Accepts::number(0.0, 0.05);
        /// Half the number of speed lines.
        line_density: f32 = 72.0, Accepts::number(10.0, 160.0);
        /// How thin the lines are.
        line_cut: f32 = 0.82, Accepts::UNIT;
        /// How much the lines twist.
        line_distortion: f32 = 24.0, Accepts::number(0.0, 80.0);
        /// The steps of tone from ink to paper.
        posterize_steps: f32 = 3.0, Accepts::number(2.0, 8.0);
        /// The contrast before the tones are picked.
        contrast: f32 = 2.6, Accepts::number(0.5, 4.0);
        /// How white the focus gets.
        flash_strength: f32 = 0.35, Accepts::UNIT;
        /// How dark the edges get.
        vignette_strength: f32 = 0.55, Accepts::UNIT;
        /// The darkest tone, and the lines.
        ink_color: Vec3 = Vec3::new(0.02, 0.018, 0.015), Accepts::RGB;
        /// The lightest tone.
        paper_color: Vec3 = Vec3::new(1.0, 0.96, 0.86), Accepts::RGB;
        /// Measures the burst in viewport heights along both axes, so it is round.
        isotropic: bool = false, Accepts::TOGGLE;
        /// Brightens the picture by this many stops before the tones are picked.
        exposure: f32 = 0.0, Accepts::number(-8.0, 8.0).slider(-2.0, 4.0);
        /// Draws the speed lines as tapered strokes, with no shards, and smooths their edges and the tones'.
        antialias: bool = false, Accepts::TOGGLE;
        /// Above 0 the tones are printed as dots of ink, this many pixels apart, times its clip's scale.
        halftone: f32 = 0.0, Accepts::number(0.0, 256.0).slider(0.0, 16.0);
        /// The width of the ink along the picture's edges, in pixels, times its clip's scale.
        outline: f32 = 0.0, Accepts::number(0.0, 16.0).slider(0.0, 6.0);
    }
    optional {
        /// The panel that it covers, in pixels. Without one it covers the viewport.
        rect: Rect, Accepts::RECT;
        /// Measures the picture, and keeps `exposure` within this many stops of what suits it. At 0 it is fully automatic.
        auto_exposure_within: f32, Accepts::number(0.0, 16.0).slider(0.0, 4.0);
    }
}

impl Manga {
    /// An impact frame over the whole viewport.
    pub fn new(impact: f32) -> Self {
        Self { impact, ..Self::DEFAULT }
    }
}

push_block! {
    "manga.frag" => struct Push {
        ink_color: Vec3,
        impact: f32,
        tone_step: Vec3,
        top_tone: f32,
        corner: Vec2,
        inverse_unit: Vec2,
        source_origin: Vec2,
        source_scale: f32,
        base_share: f32,
        tone_gain: f32,
        tone_bias: f32,
        line_density: f32,
        line_distortion: f32,
        line_phase: f32,
        line_gain: f32,
        flash: f32,
        vignette: f32,
        outline_gain: f32,
        outline: f32,
        halftone: f32,
        dots_per_pixel: f32,
        inverse_lit_paper: f32,
        half_stroke: f32,
        stroke_columns: f32,
        inverse_strokes: f32,
    }
}

/// In pixels, the closest dots and the thinnest outline that a clip's scale can lead to.
const LEAST_HALFTONE: f32 = 2.0;
const LEAST_OUTLINE: f32 = 0.5;

/// Outlines see no difference between encoded values above this.
const OUTLINED_WHITE: f32 = 1.5;

/// The variant with halftone or outlines.
const PEN: u32 = 1;
/// The same, with anti-aliasing.
const ANTIALIAS: u32 = 2;
/// Added to any of those, or to the plain one, where the exposure is measured.
const METERED: u32 = 3;

#[derive(Clone, Copy)]
pub struct Assets {
    shader: ShaderId,
    marks: TextureId,
    meter: Meter,
}

impl Definition for Manga {
    const NAME: &str = "manga";
    const ROLES: &[(&str, ParameterRole)] = &[
        ("rect", ParameterRole::Rect),
        ("focus", ParameterRole::Focus),
        ("impact", ParameterRole::Hit),
        ("flash_strength", ParameterRole::HitBrightness),
        ("shake_strength", ParameterRole::Shake),
        ("zoom_strength", ParameterRole::Shake),
    ];
    type Assets = Assets;

    fn load(loader: &mut Loader<'_>) -> Result<Assets> {
        let desc = ShaderDesc::new("manga", spirv!("manga.frag")).push_size(size_of::<Push>());
        Ok(Assets {
            shader: add_shader(loader, desc.variants(2 * METERED)),
            marks: manga_marks::add_table(loader)?,
            meter: Meter::load(loader),
        })
    }

    fn bounds(&self, _: &Painter<'_>) -> Option<Sphere> {
        self.rect.map(Sphere::of_rect)
    }
}

impl Effect for Manga {
    fn draw(&self, painter: &mut Painter<'_>) -> Result<()> {
        self.check()?;
        let impact = self.impact;
        let size = painter.size();
        let time = painter.time();
        if impact == 0.0
            || size.min_element() == 0.0
            || self.rect.is_some_and(|rect| rect.is_empty())
        {
            return Ok(());
        }
        // The hash runs out of bits for a large argument, and the shake would freeze.
        let beat = time.rem_euclid(8.0) as f32;
        let shake = Vec2::new(hash(48.0 * beat, 1.7), hash(2.3, 51.0 * beat)) - 0.5;
        let focus = self.focus * size;
        let unit = if self.isotropic { Vec2::splat(size.y) } else { size };
        // The pen follows its clip's scale, but not its distance, which would leave nothing to read.
        let scaled =
            |pixels: f32, least: f32| (pixels * painter.clip_scale()).max(pixels.min(least));
        let (halftone, outline) =
            (scaled(self.halftone, LEAST_HALFTONE), scaled(self.outline, LEAST_OUTLINE));
        let halftone = if self.halftone > 0.0 { halftone.max(1.0) } else { 0.0 };
        let exposure = gain_of(self.exposure);
        let line_share = (1.0 - self.line_cut).max(1e-6);
        let zoom = self.zoom_strength * impact;
        let printed_steps = if halftone > 0.0 { 1.0 } else { self.posterize_steps };
        let strokes = (2.0 * self.line_density).round();
        let push = Push {
            ink_color: self.ink_color,
            impact,
            tone_step: (self.paper_color - self.ink_color) / printed_steps,
            top_tone: self.posterize_steps.floor(),
            corner: -focus / unit,
            inverse_unit: unit.recip(),
            source_origin: focus * zoom + shake * self.shake_strength * impact * size,
            source_scale: 1.0 - zoom,
            base_share: 1.0 - impact,
            tone_gain: exposure * self.contrast * self.posterize_steps,
            tone_bias: 0.5 * (1.0 - self.contrast) * self.posterize_steps,
            line_density: self.line_density / PI,
            line_distortion: self.line_distortion / PI,
            line_phase: phase(time, 18.0 / std::f64::consts::PI),
            line_gain: line_share.recip(),
            flash: self.flash_strength * impact,
            vignette: self.vignette_strength * impact * impact,
            outline_gain: exposure / OUTLINED_WHITE,
            outline,
            halftone,
            dots_per_pixel: FRAC_1_SQRT_2 / halftone.max(1.0),
            inverse_lit_paper: (self.posterize_steps * impact.max(1e-9)).recip(),
            // The soft lines are about this wide where they are half as dark.
            half_stroke: line_share.sqrt() / PI * manga_marks::WIDEST_STROKE,
            stroke_columns: strokes / manga_marks::WIDTH as f32,
            inverse_strokes: strokes.recip(),
        };

        let viewport = Rect::from_corners(Vec2::ZERO, size);
        let transform = painter.transform();
        let drawn =
            self.rect.map_or(viewport, |rect| transform.bounds(rect).intersection(&viewport));
        let source = |pixel: Vec2| pixel * push.source_scale + push.source_origin;
        // With several samples, a panel shades pixels whose centres are just outside it.
        let overhang = if self.rect.is_some() { 0.5 } else { 0.0 };
        let reach = overhang + 0.5 * outline.max(self.antialias.into());
        // The margin is for rounding, which grows with a focus far off the screen.
        let margin = 1e-6 * focus.length();
        let reads =
            Rect::from_corners(source(drawn.min()), source(drawn.max())).grown(reach + margin);
        let Assets { shader, marks, meter } = painter.assets::<Self>()?;
        let quad = match self.rect.filter(|_| transform.is_turned() || painter.is_tilted(None)) {
            Some(rect) => transform.rect(rect),
            None => drawn.into(),
        };
        let variant = match self.antialias {
            true => ANTIALIAS,
            false if self.halftone > 0.0 || self.outline > 0.0 => PEN,
            false => 0,
        };
        let draw = Draw::new(shader, Shape::Quad(quad)).texture(0, marks).push(&push).in_pixels();
        match self.auto_exposure_within {
            Some(stops) => meter.draw(
                painter,
                draw.variant(METERED + variant),
                self.focus,
                self.exposure,
                stops,
            ),
            None => painter.draw(draw.variant(variant).reads(Reads::Rect(reads))),
        }
    }
}
