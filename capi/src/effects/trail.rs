//! The waterfall trail and its brushes.

use std::ffi::c_char;

use ashfx::{
    Brush, BrushPoint, CanvasId, Rect, Trail,
    limits::{MAX_BRUSHES, MAX_TIME},
};
use bytemuck::CheckedBitPattern;

use crate::{
    boundary::{array, choice, shared},
    error::{AshfxResult, Failure, Outcome},
    frame::draw,
    growable::{init, read, read_array},
    instances::AshfxInstance,
    renderer::{AshfxRenderer, enter},
    values::{AshfxCanvasId, AshfxRect, AshfxTextureId, AshfxVec2, AshfxVec4, Bool32},
};

/// How a brush moves.
#[derive(Clone, Copy, CheckedBitPattern)]
#[repr(u32)]
pub enum AshfxMotion {
    /// It is at `position` now, and came in a straight line from where it was in the frame before,
    /// unless it was lifted.
    At = 0,
    /// It follows `path`, and rests at its two ends. On a blank canvas it has been painting since
    /// time 0, or for ever if the clock is negative.
    Along = 1,
    /// It paints nothing, and keeps its place in the array.
    Lifted = 2,
}

/// `AshfxMotion` in the header, before it is checked.
pub type RawMotion = u32;

/// Where a brush is at one time.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct AshfxBrushPoint {
    /// On your clock.
    time: f64,
    /// In viewport pixels.
    position: AshfxVec2,
}

/// What paints a trail.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct AshfxBrush {
    struct_size: u32,
    /// Says whether `position` or `path` is used.
    motion: RawMotion,
    /// In viewport pixels.
    position: AshfxVec2,
    /// Whether `radius` takes the place of the trail's `brush_radius`.
    has_radius: Bool32,
    /// In texels.
    radius: f32,
    /// The length of `path`.
    path_count: u32,
    /// In order of time.
    path: *const AshfxBrushPoint,
    /// It is lifted before the first of these times and after the second. By default it never is.
    down: [f64; 2],
}

growable!(AshfxBrush ends with down);

impl Default for AshfxBrush {
    fn default() -> Self {
        // SAFETY: a growable struct is valid whatever its bytes are.
        Self { down: [-MAX_TIME, MAX_TIME], ..unsafe { std::mem::zeroed() } }
    }
}

impl AshfxBrush {
    fn to_brush(self, path: &[BrushPoint]) -> Outcome<Brush<'_>> {
        let brush = match choice(self.motion, "motion")? {
            AshfxMotion::At => Brush::at(self.position.into()),
            AshfxMotion::Along => Brush::along(path),
            AshfxMotion::Lifted => Brush::lifted(),
        };
        let brush = brush.down(self.down[0], self.down[1]);
        Ok(if self.has_radius.get() { brush.radius(self.radius) } else { brush })
    }
}

/// The brushes of one call, and all their paths one after another.
#[derive(Default)]
pub(crate) struct BrushScratch {
    brushes: Vec<AshfxBrush>,
    points: Vec<BrushPoint>,
}

impl BrushScratch {
    /// The first `count` of the result are the host's.
    ///
    /// # Safety
    ///
    /// `brushes` and their paths follow the pointer rules.
    unsafe fn read(
        &mut self,
        brushes: *const AshfxBrush,
        count: u32,
    ) -> Outcome<[Brush<'_>; MAX_BRUSHES as usize]> {
        if count > MAX_BRUSHES {
            let message = format!("`brush_count` is {count}, but must be from 0 to {MAX_BRUSHES}");
            return Err(Failure::new(AshfxResult::OutOfRange, message));
        }
        // SAFETY: the caller's promise.
        unsafe { read_array(brushes, count, "brushes", &mut self.brushes) }?;
        self.points.clear();
        for brush in &self.brushes {
            // SAFETY: the caller's promise.
            let path = unsafe { array(brush.path, brush.path_count as usize, "path") }?;
            self.points.extend(path.iter().map(|it| BrushPoint::new(it.time, it.position.into())));
        }

        let mut converted = [Brush::lifted(); MAX_BRUSHES as usize];
        let mut rest = self.points.as_slice();
        for (slot, brush) in converted.iter_mut().zip(&self.brushes) {
            *slot =
                brush.to_brush(rest.split_off(..brush.path_count as usize).unwrap_or_default())?;
        }
        Ok(converted)
    }
}

/// Paint that runs down a canvas and frays at its sides. It advances in fixed steps of your clock,
/// so the frame rate does not change the picture. When the clock goes back, it starts again dry.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct AshfxTrail {
    struct_size: u32,
    /// Where the canvas is drawn, in pixels.
    rect: AshfxRect,
    /// The paint's colour, with straight alpha.
    color: AshfxVec4,
    /// How quickly the sides fray, from 0 to 1.
    shrink: f32,
    /// The brushes' radius, in texels.
    brush_radius: f32,
    /// The seconds that paint takes to fall one texel.
    fall_interval: f64,
    /// The length of `brushes`.
    brush_count: u32,
    /// What paints it. From frame to frame a brush is known by its place in this array.
    brushes: *const AshfxBrush,
    /// Where it keeps its paint, in the default format. Required.
    canvas: AshfxCanvasId,
    /// An edge dries where its red is below `shrink`. With 0 it is a built-in noise.
    noise: AshfxTextureId,
}

growable!(AshfxTrail ends with noise);

// SAFETY: the only one that threads share is the default, whose pointer is null.
unsafe impl Send for AshfxTrail {}
// SAFETY: as above.
unsafe impl Sync for AshfxTrail {}

parameters! {
    AshfxTrail => Trail<'static> = Trail::new(CanvasId::default(), Rect::default());
    rect, color, shrink, brush_radius, fall_interval;
    textures: noise;
}

impl AshfxTrail {
    fn to_effect(self) -> Trail<'static> {
        self.with_parameters(Trail::new(CanvasId::from_bits(self.canvas), Rect::default()))
    }
}

/// Fills in the defaults.
#[doc = pointer_rules!()]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_brush_init(out: *mut AshfxBrush, struct_size: usize) -> AshfxResult {
    // SAFETY: the caller's promises.
    unsafe { init("ashfx_brush_init", out, struct_size) }
}

/// Fills in the defaults.
#[doc = pointer_rules!()]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_trail_init(out: *mut AshfxTrail, struct_size: usize) -> AshfxResult {
    // SAFETY: the caller's promises.
    unsafe { init("ashfx_trail_init", out, struct_size) }
}

/// Adds a trail to the open recording, after running the steps that are due. Call it in every
/// frame.
#[doc = pointer_rules!()]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_draw_trail(
    renderer: *mut AshfxRenderer,
    trail: *const AshfxTrail,
    name: *const c_char,
) -> AshfxResult {
    // SAFETY: the caller's promises.
    unsafe {
        enter("ashfx_draw_trail", renderer, |state| {
            let trail = read(trail, "trail")?;
            let brushes = state.brushes.read(trail.brushes, trail.brush_count)?;
            let trail = trail.to_effect().brushes(&brushes[..trail.brush_count as usize]);
            draw(&mut state.engine, &trail, name)
        })
    }
}

/// The same for an instance of "trail" that has its canvas, painted by `count` brushes.
#[doc = pointer_rules!()]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_draw_trail_instance(
    renderer: *mut AshfxRenderer,
    instance: *const AshfxInstance,
    brushes: *const AshfxBrush,
    count: u32,
    name: *const c_char,
) -> AshfxResult {
    // SAFETY: the caller's promises.
    unsafe {
        enter("ashfx_draw_trail_instance", renderer, |state| {
            let trail = shared(instance, "instance")?.typed::<Trail>()?;
            let brushes = state.brushes.read(brushes, count)?;
            draw(&mut state.engine, &trail.brushes(&brushes[..count as usize]), name)
        })
    }
}
