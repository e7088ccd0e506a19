//! Steps of a trail that are gathered into one pass.

use ash::vk;
use bytemuck::Zeroable;
use glam::{UVec2, Vec2};

use super::{Push, State, Trail, packing::Packing};
use crate::{
    builtin::support::add_shader,
    draw::{Draw, Painter, Shape},
    effect::Loader,
    error::Result,
    geometry::Rect,
    handle::{CanvasId, ShaderId, TextureId},
    resources::ShaderDesc,
};

/// As many as the shaders can play on the bits of a word. `trail_steps.glsl` has it too.
const MOST_STEPS: usize = 15;
/// Enough for four brushes in every step. `trail_steps.glsl` has it too.
const MOST_DABS: usize = 64;
/// The seconds after which the noise's drift begins again.
const DRIFT_PERIOD: f64 = 3600.0;

push_block! {
    "trail_fall.frag" => struct FallPush {
        half_texel: UVec2,
        count: u32,
        shrink: f32,
        width: u32,
        drifts: [u32; MOST_STEPS],
    }
}

/// The block of `trail_brush.frag`, which is too large to be pushed.
#[derive(Clone, Copy, bytemuck::NoUninit)]
#[repr(C)]
struct BrushBlock {
    steps: FallPush,
    first_row: u32,
    dab_ends: [u32; MOST_STEPS],
    dabs: [Dab; MOST_DABS],
}

/// The disc that one brush paints after one step, in texels.
#[derive(Clone, Copy, bytemuck::Pod, Zeroable)]
#[repr(C)]
pub(super) struct Dab {
    pub center: Vec2,
    pub radius: f32,
}

impl Dab {
    pub fn bounds(&self) -> Rect {
        Rect::around(self.center, Vec2::splat(self.radius + 0.25))
    }

    /// Strips that hold the disc. With its square, a slanted stream would count as far wider than it is.
    pub fn strips(self) -> impl Iterator<Item = Rect> {
        let count = ((self.radius / 3.0) as u8).clamp(1, 15);
        let half_height = f32::from(count).recip();
        let margin = 0.25 + 1e-5 * self.radius;
        (0..count).map(move |strip| {
            let middle = f32::from(2 * strip + 1) * half_height - 1.0;
            let nearest = (middle.abs() - half_height).max(0.0);
            let half = Vec2::new((1.0 - nearest * nearest).sqrt(), half_height);
            Rect::around(
                self.center + Vec2::Y * (middle * self.radius),
                half * self.radius + margin,
            )
        })
    }
}

#[derive(Clone, Copy)]
pub(super) struct StepShaders {
    unbrushed: ShaderId,
    brushed: ShaderId,
    unpacking: ShaderId,
}

impl StepShaders {
    pub fn load(loader: &mut Loader<'_>) -> Self {
        let mut add = |name, code, size, variants| {
            let desc = ShaderDesc::new(name, code).push_size(size).variants(variants);
            add_shader(loader, desc.for_canvas(vk::Format::R8_UNORM))
        };
        Self {
            unbrushed: add(
                "trail fall",
                spirv!("trail_fall.frag"),
                size_of::<FallPush>(),
                Packing::VARIANTS,
            ),
            brushed: add(
                "trail brush",
                spirv!("trail_brush.frag"),
                size_of::<BrushBlock>(),
                Packing::VARIANTS,
            ),
            unpacking: add("trail unpack", spirv!("trail.frag"), size_of::<Push>(), 1),
        }
    }

    /// Draws `parts` of a canvas of [`Packing::Bits`] in white, which is [`Packing::Pixels`].
    pub(super) fn unpack<'a>(
        self,
        canvas: CanvasId,
        push: &'a Push,
        parts: &'a [Rect],
    ) -> Draw<'a> {
        let whole = Rect::from_corners(Vec2::ZERO, push.size);
        Draw::new(self.unpacking, Shape::Parts(whole.into(), parts)).push(push).canvas(0, canvas)
    }
}

/// Whether a canvas holds any paint.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Paint {
    Dry,
    Wet,
}

pub(super) struct Batch {
    size: UVec2,
    /// A dry canvas is not stepped, so it may still hold old paint, which must not be read.
    starts_dry: bool,
    count: usize,
    drifts: [u32; MOST_STEPS],
    dab_count: usize,
    dab_ends: [u32; MOST_STEPS],
    dabs: [Dab; MOST_DABS],
}

impl Batch {
    /// One with no steps yet, for a canvas of `size` that is as wet as `before`.
    pub fn new(size: UVec2, before: Paint) -> Self {
        Self {
            size,
            starts_dry: before == Paint::Dry,
            count: 0,
            drifts: [0; _],
            dab_count: 0,
            dab_ends: [0; _],
            dabs: [Dab::zeroed(); _],
        }
    }

    pub fn has_room_for(&self, dabs: &[Dab]) -> bool {
        self.count < MOST_STEPS && self.dab_count + dabs.len() <= MOST_DABS
    }

    /// Adds the step at `time`, for which it has room.
    pub fn add(&mut self, time: f64, dabs: &[Dab]) {
        self.dabs[self.dab_count..][..dabs.len()].copy_from_slice(dabs);
        self.dab_count += dabs.len();
        self.dab_ends[self.count] = self.dab_count as u32;
        self.drifts[self.count] = half_in_noise(time.rem_euclid(DRIFT_PERIOD), self.size.y);
        self.count += 1;
    }

    /// Steps the canvas of `trail`. The wetness of `state` is that after the last step.
    pub fn draw(
        &self,
        painter: &mut Painter<'_>,
        trail: &Trail<'_>,
        state: &mut State,
        noise: TextureId,
    ) -> Result<()> {
        if self.count == 0 {
            return Ok(());
        }
        let count = self.count as u32;
        let steps = FallPush {
            half_texel: self.size.map(|texels| half_in_noise(1.0, texels)),
            count,
            shrink: trail.shrink,
            width: self.size.x,
            drifts: self.drifts,
        };
        let block = BrushBlock {
            steps,
            first_row: if self.starts_dry { self.size.y } else { count },
            dab_ends: self.dab_ends,
            dabs: self.dabs,
        };

        state.brushed.dry(self.size);
        self.reaches_of_dabs().for_each(|reach| state.brushed.wet(&reach));
        state.brushed.parts(&mut state.brushed_parts);
        state.wetness.parts_outside(&state.brushed, &mut state.parts);
        let whole = state.packing.place(self.size, [&mut state.parts, &mut state.brushed_parts]);
        // Only a brush can have wetted the rows above these.
        let top = Vec2::new(0.0, block.first_row as f32 / self.size.y as f32);
        let fallen = Rect::from_corners(top, Vec2::ONE.max(top));
        state.parts.iter_mut().for_each(|part| *part = part.intersection(&fallen));

        let shaders = painter.assets::<Trail<'static>>()?.steps;
        let draws = [
            Draw::new(shaders.unbrushed, Shape::Parts(whole, &state.parts)).push(&steps),
            Draw::new(shaders.brushed, Shape::Parts(whole, &state.brushed_parts)).push(&block),
        ];
        let draws = draws.map(|draw| draw.variant(state.packing as u32).texture(1, noise));
        let with_inputs = draws.map(|draw| match self.starts_dry {
            true => draw,
            false => draw.canvas(0, trail.canvas),
        });
        // This covers nothing. It shows a warm-up what plain paint needs when it turns into water.
        let push = Push::unpacking(self.size);
        let unpack = trail.is_water().then(|| shaders.unpack(trail.canvas, &push, &[]));
        painter.step(trail.canvas, with_inputs.into_iter().chain(unpack))
    }

    /// What each dab may have changed after the last step. Paint keeps its neighbour from being an
    /// edge, so a dab affects one more texel to each side in every step.
    fn reaches_of_dabs(&self) -> impl Iterator<Item = Rect> {
        (0..).zip(&self.dabs[..self.dab_count]).map(|(index, dab)| {
            let step = self.dab_ends[..self.count].partition_point(|&end| end <= index);
            let later = (self.count - 1 - step) as f32;
            let bounds = dab.bounds();
            Rect::from_corners(bounds.min() + Vec2::new(-later, later), bounds.max() + later)
        })
    }
}

/// Half of `length / texels` as a coordinate in the noise. The shaders take those in fixed point,
/// with 2³² to one repeat, so that they wrap for free.
fn half_in_noise(length: f64, texels: u32) -> u32 {
    (length / f64::from(texels) * f64::from(1u32 << 31)).round() as u64 as u32
}
