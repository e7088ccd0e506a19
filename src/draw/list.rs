//! The draws of one recording, as plain data. Its memory is kept from frame to frame.

use std::{fmt, ops::Range};

use glam::{IVec2, Mat4, UVec2};

use crate::{
    draw::{Footprint, ImageState},
    handle::Key,
    limits::MAX_TEXTURES,
    resources::{Resources, TargetDesc},
};

/// What the vertex stage gets per instance: the inputs of `quad.vert`, or the matrix of `mesh.vert`.
pub(crate) type Instance = [f32; 16];

/// What holds for a whole recording.
#[derive(Clone, Copy)]
pub(crate) struct Setting {
    pub target_key: Key,
    pub target: TargetDesc,
    pub is_linear: bool,
    pub origin: IVec2,
    pub size: UVec2,
    pub camera: Option<Mat4>,
    pub depth_states: Option<[ImageState; 2]>,
    pub time: f64,
}

#[derive(Clone, Copy)]
pub(crate) enum Geometry {
    Rectangles { first: u32, count: u32 },
    Ring { instance: u32 },
    Mesh { mesh: Key, instance: u32 },
    Strips { vertices: u32, count: u32 },
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Binding {
    Texture(Key),
    /// One image of a canvas.
    Side(Key, u8),
    /// Whichever image of a canvas is the latest when recording.
    Front(Key),
}

pub(crate) struct DrawRecord {
    pub shader: Key,
    pub variant: u32,
    pub geometry: Geometry,
    pub bindings: [Binding; MAX_TEXTURES as usize],
    /// Where its push constants start in `DrawList::push_bytes`.
    pub push_start: u32,
    pub effect: u32,
}

/// One pass that redraws a canvas.
pub(crate) struct Step {
    pub canvas: Key,
    pub side: u8,
    /// Into `DrawList::step_draws`.
    pub draws: Range<usize>,
    /// Into `DrawList::canvas_sizes`.
    pub size: usize,
    pub effect: u32,
}

#[derive(Default)]
pub(crate) struct DrawList {
    pub draws: Vec<DrawRecord>,
    /// One for each of `draws`.
    pub footprints: Vec<Footprint>,
    pub steps: Vec<Step>,
    pub step_draws: Vec<DrawRecord>,
    /// The sizes of the steps' canvases, once for each run of steps of one size.
    pub canvas_sizes: Vec<UVec2>,
    pub instances: Vec<Instance>,
    pub push_bytes: Vec<u8>,
    /// The host's names, one after another, and where each effect's ends.
    names: String,
    name_ends: Vec<usize>,
    /// The first of `draws` that writes depth.
    pub first_depth_draw: Option<usize>,
}

/// The lengths of a list, to go back to.
#[derive(Clone, Copy, Default)]
pub(crate) struct Mark {
    pub draws: usize,
    steps: usize,
    step_draws: usize,
    canvas_sizes: usize,
    instances: usize,
    push_bytes: usize,
}

impl DrawList {
    /// The instance that covers the whole viewport, which every list starts with.
    pub const WHOLE_VIEWPORT: u32 = 0;

    pub fn clear(&mut self) {
        self.truncate(Mark::default());
        self.names.clear();
        self.name_ends.clear();
        self.instances.push([-1., -1., 2., 0., 0., 2., 0., 0., 0., 0., 1., 1., 0., 0., 1., 1.]);
    }

    pub fn is_empty(&self) -> bool {
        self.draws.is_empty() && self.steps.is_empty()
    }

    pub fn mark(&self) -> Mark {
        Mark {
            draws: self.draws.len(),
            steps: self.steps.len(),
            step_draws: self.step_draws.len(),
            canvas_sizes: self.canvas_sizes.len(),
            instances: self.instances.len(),
            push_bytes: self.push_bytes.len(),
        }
    }

    pub fn truncate(&mut self, mark: Mark) {
        self.draws.truncate(mark.draws);
        self.footprints.truncate(mark.draws);
        self.steps.truncate(mark.steps);
        self.step_draws.truncate(mark.step_draws);
        self.canvas_sizes.truncate(mark.canvas_sizes);
        self.instances.truncate(mark.instances);
        self.push_bytes.truncate(mark.push_bytes);
        self.first_depth_draw = self.first_depth_draw.filter(|&first| first < mark.draws);
    }

    pub fn effects(&self) -> u32 {
        self.name_ends.len() as u32
    }

    /// Closes the effect whose draws were just added.
    pub fn end_effect(&mut self, name: &str) {
        self.names.push_str(name);
        self.name_ends.push(self.names.len());
    }

    /// The host's name for an effect, or `""`.
    pub fn name(&self, effect: u32) -> &str {
        let start = effect.checked_sub(1).map_or(0, |before| self.name_ends[before as usize]);
        &self.names[start..self.name_ends[effect as usize]]
    }

    /// What captures and timings call a draw.
    pub fn draw_label<'a>(&'a self, draw: &DrawRecord, resources: &'a Resources) -> Label<'a> {
        let shader = resources.shaders.values.get(draw.shader);
        self.label(shader.map_or("removed shader", |shader| &shader.name), draw.effect)
    }

    pub fn label<'a>(&'a self, what: &'a str, effect: u32) -> Label<'a> {
        Label { what, name: self.name(effect) }
    }
}

pub(crate) struct Label<'a> {
    what: &'a str,
    name: &'a str,
}

impl fmt::Display for Label<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.name.is_empty() {
            f.write_str(self.what)
        } else {
            write!(f, "{}: {}", self.what, self.name)
        }
    }
}
