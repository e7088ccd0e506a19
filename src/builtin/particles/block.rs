//! What the vertex stage is told, as `ashfx_particle_emitter.glsl` lays it out: a [`Block`], the runs,
//! and then lists of any length.

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Mat4, UVec3, UVec4, Vec2, Vec3, Vec4};

use super::{key_times::MOST_SAMPLES, path::SEGMENTS_IN_LIFE};
use crate::limits::{MAX_EMITTER_RUNS, MAX_GENERATED_BYTES, MAX_LIST};

/// A number of each particle: `low`, plus a random share of `span`, times the curve in `row`.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct VariedBlock {
    pub low: f32,
    pub span: f32,
    pub row: u32,
    pub unused: u32,
}

/// The same for a vector, with a curve for each axis. The fourth numbers are unused.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct VariedVectorBlock {
    pub low: Vec4,
    pub span: Vec4,
    pub rows: UVec4,
}

/// Births that follow one another, from the oldest that may be alive.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Stream {
    pub count: u32,
    pub first_id: u32,
    /// How many came before the first in its burst, and how long ago that burst began. All ages count
    /// from here, so they are as exact after a day as after a second.
    pub first_place: f32,
    pub cycle_age: f32,
}

/// One time that the emitter ran.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct RunBlock {
    pub burst: Stream,
    pub flow: Stream,
    /// The index after its last particle.
    pub end: u32,
    /// The seed of its random numbers.
    pub key: u32,
    /// A particle that is younger would be born after the run has ended.
    pub least_age: f32,
    /// Where its places begin in the lists, and the age of the first.
    pub path: u32,
    pub path_age: f32,
    /// The seconds between two places, which is 0 with no path, and between the last two.
    pub path_step: f32,
    pub last_path_step: f32,
    pub last_segment: f32,
}

/// What the births of one time are given, where that has keyframes. Most is as in the [`Block`]. A
/// number that may be random has only its `low`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct BirthSample {
    pub shape_place: [Vec4; 3],
    pub direction: Vec3,
    pub spread: f32,
    pub radial_powers: [f32; 2],
    pub shape: f32,
    pub flatness: f32,
    pub lifetime: f32,
    pub speed: f32,
    pub inherit_velocity: f32,
    pub density: f32,
    /// The share of the block's flow that is born, and how many of its burst.
    pub flow_share: f32,
    pub burst_count: f32,
    pub unused: f32,
    /// That of those births.
    pub age: f32,
}

/// What has no comment is the parameter of that name.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Block {
    /// For the vertex stage of its look.
    pub look: [Vec4; 4],
    /// From the emitter's space to the draw's, where there is no path.
    pub place: [Vec4; 3],
    /// From the shape's space to the emitter's.
    pub shape_place: [Vec4; 3],
    /// The uneven part of a local emitter's scale, which `place` then lacks. The plain tier has none.
    pub squash: [Vec4; 3],
    /// Where there is no path: what turns the axes of `place` into those of a picture, and the length
    /// of the unit of sizes and forces.
    pub axis_scales: Vec3,
    pub unit: f32,
    pub orbit_axis: VariedVectorBlock,
    pub scale_by_speed: VariedVectorBlock,
    pub inverse_full_speed: f32,
    pub inherits_scale: u32,
    /// Of the [`BirthSample`]s that the lists begin with.
    pub sample_count: u32,
    pub unused: u32,
    pub direction: Vec3,
    pub spread: f32,
    /// Along the draw's axes, in the emitter's units.
    pub gravity: Vec3,
    pub flatness: f32,
    /// Along the draw's axes. It is zero where it is the orbit's.
    pub tangential_axis: Vec3,
    /// 0 where motion keeps to a plane, and else 1.
    pub depth: f32,
    /// With `down`, the axes of a flat emitter's pictures.
    pub right: Vec3,
    /// 1 for a flat emitter, and else -1.
    pub y_down: f32,
    pub down: Vec3,
    /// The time of the eddies.
    pub clock: f32,
    pub color_low: Vec4,
    pub color_span: Vec4,
    pub proportions_low: Vec3,
    pub inverse_turbulence_size: f32,
    pub proportions_span: Vec3,
    pub density: f32,
    pub proportions_rows: UVec3,
    pub gradient_row: u32,
    pub grid: Vec2,
    pub pivot: Vec2,
    pub first_frame: f32,
    pub frame_count: f32,
    pub frame_loop: u32,
    pub palette_row: u32,
    pub shape: u32,
    /// As `Particles::radial_powers` gives them.
    pub radial_powers: [f32; 2],
    pub is_square: u32,
    pub orient: u32,
    pub in_front: u32,
    /// Of all the runs' particles, and of the runs.
    pub count: u32,
    pub run_count: u32,
    pub burst_count: f32,
    pub period: f32,
    /// The seconds between two births of a burst, and of the rate.
    pub burst_gap: f32,
    pub flow_gap: f32,
    pub jitter: f32,
    pub point_count: u32,
    /// Where these begin in the lists.
    pub points: u32,
    pub point_directions: u32,
    pub lifetime: VariedBlock,
    /// In the order of `Particles::optional_numbers`.
    pub numbers: [VariedBlock; NUMBERS],
}

pub(super) const NUMBERS: usize = 23;

/// A word is 16 bytes.
pub(super) const BLOCK_WORDS: usize = size_of::<Block>() / size_of::<Vec4>();
pub(super) const RUN_WORDS: usize = size_of::<RunBlock>() / size_of::<Vec4>();
pub(super) const ALL_RUN_WORDS: usize = RUN_WORDS * MAX_EMITTER_RUNS as usize;
/// The runs share one life of the path, and each may need three more places. A place is four words.
pub(super) const LIST_WORDS: usize =
    4 * (SEGMENTS_IN_LIFE + 3 * MAX_EMITTER_RUNS as usize) + 3 * MAX_LIST as usize / 2;
const SAMPLE_WORDS: usize = MOST_SAMPLES * size_of::<BirthSample>() / size_of::<Vec4>();
pub(super) const MOST_WORDS: usize = BLOCK_WORDS + ALL_RUN_WORDS + LIST_WORDS + SAMPLE_WORDS;
const _: () = assert!(MOST_WORDS * size_of::<Vec4>() <= MAX_GENERATED_BYTES as usize);
const _: () =
    assert!(MAX_EMITTER_RUNS == 16 && LIST_WORDS + SAMPLE_WORDS == 865, "the GLSL has these sizes");

/// The words after the runs, as they are filled.
pub(super) struct Lists<'a> {
    pub words: &'a mut [UVec4],
    pub used: usize,
}

impl Lists<'_> {
    /// Where the next word will go.
    pub fn next(&self) -> u32 {
        self.used as u32
    }

    pub fn extend(&mut self, words: impl IntoIterator<Item = UVec4>) {
        for (place, word) in self.words[self.used..].iter_mut().zip(words) {
            *place = word;
            self.used += 1;
        }
    }
}

/// As GLSL's `mat3x4`, which maps a point on its left.
pub(super) fn rows_of(map: &Affine3A) -> [Vec4; 3] {
    let rows = Mat4::from(*map).transpose();
    [rows.x_axis, rows.y_axis, rows.z_axis]
}
