//! A band along a playback's path, or through a list of points.
//!
//! The CPU samples the path (`spine`), and lays ribs across it (`outline`, `untangle`). The vertex
//! stage only joins them (`look`).

mod look;
mod outline;
mod spine;
mod untangle;
mod viewer;

use ashfx_shader::Blend;
use glam::{Vec2, Vec3, Vec4};

use self::{look::Shaders, outline::MITER_LIMIT, spine::Spine, viewer::Viewer};
use crate::{
    draw::{Effect, Painter},
    effect::{
        Accepts, Definition, List, Loader, Needs, ParameterKind, ParameterRole, Past, Varied,
        Varies,
    },
    error::Result,
    limits::MAX_COORDINATE,
    sphere::Sphere,
};

/// Of the spans in which it was on, only so many of the latest are drawn.
const MOST_SPANS: usize = 32;
/// The laps of a loop that are looked at for those.
const MOST_LAPS: usize = 4096;

choices! {
    /// How a ribbon ends.
    pub enum RibbonCap {
        /// At its last point.
        Flat = "flat",
        /// Half of its width past that.
        Square = "square",
        /// In a half circle about it.
        Round = "round",
    }
}

choices! {
    /// The outside of a ribbon's sharp turns.
    pub enum RibbonJoint {
        /// An arc.
        Round = "round",
        /// The corner is cut off.
        Bevel = "bevel",
        /// A point, unless that would be more than two widths away.
        Miter = "miter",
    }
}

parameters! {
    /// A band along the path of its playback, or through a list of points.
    pub struct Ribbon {
        /// The seconds of the path that it covers.
        lifetime: f32 = 0.3, Accepts::number(0.001, 3600.0).slider(0.01, 2.0);
        /// The point that it follows, in pixels. Its `points` are about this.
        center: Vec2 = Vec2::ZERO, Accepts::POSITION_2D;
        /// Its colour with opacity, which multiplies its picture.
        color: Varied<Vec4> = Varied::new(Vec4::ONE), Accepts::RGBA.varies(Varies::OverLength);
        /// The share of the way from each edge to the middle over which it fades in.
        feather: f32 = 0.0, Accepts::UNIT;
        /// How it meets what is there, by its alpha. As a number: 0 over, 1 add, 2 subtract, 3 multiply.
        blend: Blend = Blend::Over, Accepts::BLEND;
        /// How many times a second its picture moves past, from its start towards its end.
        scroll: f32 = 0.0, Accepts::any(ParameterKind::Number).slider(-4.0, 4.0);
        /// The outside of its sharp turns.
        joint: RibbonJoint = RibbonJoint::Round, RibbonJoint::ACCEPTS;
        /// The shape of its head, or at the first of its `points`.
        start_cap: RibbonCap = RibbonCap::Flat, RibbonCap::ACCEPTS;
        /// The shape of its other end.
        end_cap: RibbonCap = RibbonCap::Flat, RibbonCap::ACCEPTS;
        /// Whether it grows. When keyframes turn it off, what is there shrinks away.
        emitting: bool = true, Accepts::TOGGLE;
    }
    optional {
        /// Its width. If unset, 12 pixels, or 0.12 units where it has a `position`.
        width: Varied<f32>, Accepts::positive(ParameterKind::Number).slider(0.0, 100.0).varies(Varies::OverLength);
        /// The point of the 3D world that it follows, in place of `center`. Its lengths are then in world units.
        position: Vec3, Accepts::POSITION_3D;
        /// The direction that its width lies along, as a sword's blade does. If unset, it faces the camera.
        sweep: Vec3, Accepts::VECTOR.slider(-1.0, 1.0);
        /// The length after which its picture repeats. If unset, that is stretched over the whole.
        tile_length: f32, Accepts::number(1e-4, MAX_COORDINATE).slider(1.0, 500.0);
        /// It goes through these, and not along a path.
        points: List<Vec3>, Accepts::VECTOR;
        /// In the 3D world, how far in front of geometry it starts to fade. 0 is off. If unset, up to a fifth of its width.
        soft: f32, Accepts::SOFT;
    }
    textures {
        /// The picture, with its left at the start. Without one it is plain.
        sprite;
    }
}

impl Ribbon {
    /// A flat ribbon along the last `lifetime` seconds of its playback's path. It must be a layer
    /// of a clip.
    pub fn new(lifetime: f32) -> Self {
        Self { lifetime, ..Self::DEFAULT }
    }

    /// A ribbon through `points`, which needs no clip. They are pixels, unless it is given a
    /// `position`.
    pub fn through(points: &[Vec3]) -> Result<Self> {
        Ok(Self { points: Some(List::new(points)?), ..Self::DEFAULT })
    }

    fn origin(&self) -> Vec3 {
        self.position.unwrap_or(self.center.extend(0.0))
    }

    fn default_width(&self) -> f32 {
        if self.position.is_some() { 0.12 } else { 12.0 }
    }

    fn width_at(&self, random: f32, share: f32) -> f32 {
        self.width.as_ref().map_or(self.default_width(), |width| width.at(random, share).abs())
    }

    fn greatest_width(&self) -> f32 {
        let range = self.width.as_ref().map(|width| width.range());
        range.map_or(self.default_width(), |[least, greatest]| greatest.max(-least))
    }

    /// The spans of time in the last lifetime in which it grew, the latest first. Laps are joined.
    fn spans(&self, past: &Past<'_>, now: f64) -> impl Iterator<Item = [f64; 2]> {
        let oldest = now - f64::from(self.lifetime);
        let spans = past.spans(Some("emitting"), now).take(MOST_LAPS);
        let mut spans = spans.take_while(move |&[_, end]| end > oldest).peekable();
        let joined = std::iter::from_fn(move || {
            let [mut start, end] = spans.next()?;
            while let Some([earlier, _]) = spans.next_if(|&[_, end]| end >= start) {
                start = earlier;
            }
            Some([start.max(oldest), end])
        });
        joined.take(MOST_SPANS)
    }
}

impl Definition for Ribbon {
    const NAME: &str = "ribbon";
    const ROLES: &[(&str, ParameterRole)] =
        &[("center", ParameterRole::Center), ("position", ParameterRole::Position)];
    type Assets = Shaders;

    fn load(loader: &mut Loader<'_>) -> Result<Shaders> {
        Ok(Shaders::load(loader))
    }

    fn needs(&self) -> Needs {
        Needs::default().path(true).camera(self.position.is_some())
    }

    fn bounds(&self, _: &Painter<'_>) -> Option<Sphere> {
        let points = self.points.as_deref().unwrap_or_default().iter();
        let furthest = points.map(|point| point.length()).fold(0.0, f32::max);
        Some(Sphere::new(self.origin(), furthest + 0.5 * MITER_LIMIT * self.greatest_width()))
    }

    fn lingers(&self) -> f64 {
        if self.points.is_some() { 0.0 } else { self.lifetime.into() }
    }

    fn draw_with_past(&self, painter: &mut Painter<'_>, past: &Past<'_>) -> Result<()> {
        self.check()?;
        let (now, viewer) = (painter.time(), Viewer::new(painter, self.position.is_some())?);
        let mut spine = Spine::new(self, past, &viewer);
        if let Some(points) = &self.points {
            // Its playback may linger for the sake of other layers.
            let has_ended = past.spans(None, now).next().is_some_and(|[_, end]| end < now - 1e-4);
            if has_ended || !self.emitting {
                return Ok(());
            }
            spine.follow_points(points, now);
            return self.draw_spine(painter, &spine, [0.0, 1.0], past.seed);
        }
        if !spine.may_have_moved() || (!self.emitting && past.keys("emitting").is_none()) {
            return Ok(());
        }
        for span in self.spans(past, now) {
            spine.follow_path(span);
            // Once it has ceased to grow, its head too goes the way of its curves.
            let head = (now - span[1]) as f32 / self.lifetime;
            self.draw_spine(painter, &spine, [1.0, head], past.seed)?;
        }
        Ok(())
    }
}

impl Effect for Ribbon {
    fn draw(&self, painter: &mut Painter<'_>) -> Result<()> {
        self.draw_with_past(painter, &Past::default())
    }
}
