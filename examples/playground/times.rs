//! The GPU time of each effect, steadied so that it can be read.

use std::collections::VecDeque;

use ashfx::{Renderer, TimingKind, scene::Scene};
use host::Gpu;

/// The scene's effects come between its background and the window's own recording.
const EFFECTS_RECORDING: u32 = 1;
const FRAMES_KEPT: usize = 31;

#[derive(Default)]
pub struct Times {
    pub device: String,
    /// False on a queue with no timestamps.
    pub is_measured: bool,
    /// For each of the effects of the scene or the clip.
    pub effects: Vec<Recent>,
    pub copies: Recent,
    pub total: Recent,
}

impl Times {
    pub fn new(gpu: &Gpu, fx: &mut Renderer) -> Self {
        let is_measured = fx.enable_timing(gpu.queue_family).is_ok();
        Self { device: gpu.physical.name.clone(), is_measured, ..Self::default() }
    }

    pub fn read(&mut self, fx: &Renderer, scene: &Scene) {
        let layers = scene.layers();
        let drawn: Vec<_> = (0..layers.len()).filter(|&index| layers[index].is_enabled()).collect();
        let (mut effects, mut copies, mut total) = (vec![0.0; layers.len()], 0.0, 0.0);
        // A recording that draws nothing has no number, and the window's would be taken for it.
        let has_effects = fx.timings().any(|timing| timing.recording > EFFECTS_RECORDING);
        for timing in fx.timings().filter(|it| has_effects && it.recording == EFFECTS_RECORDING) {
            let milliseconds = 1e3 * timing.duration.as_secs_f64();
            match timing.kind {
                TimingKind::Wave | TimingKind::Steps => total += milliseconds,
                TimingKind::Copy => copies += milliseconds,
                _ => {}
            }
            // A clip's file is drawn by one call, and a scene by one for each effect that is on.
            let index = match scene.duration() {
                Some(_) => timing.layer.map(|layer| layer as usize),
                None => timing.effect.and_then(|effect| drawn.get(effect as usize).copied()),
            };
            if let Some(sum) = index.and_then(|index| effects.get_mut(index)) {
                *sum += milliseconds;
            }
        }

        self.effects.resize_with(layers.len(), Recent::default);
        let sums = [(&mut self.copies, copies), (&mut self.total, total)];
        for (recent, latest) in self.effects.iter_mut().zip(effects).chain(sums) {
            recent.0.push_front(latest);
            recent.0.truncate(FRAMES_KEPT);
        }
    }
}

/// One time in the latest frames, in milliseconds.
#[derive(Default)]
pub struct Recent(VecDeque<f64>);

impl Recent {
    /// Not the mean, which one frame that replays a trail would swamp.
    pub fn median(&self) -> f64 {
        let mut sorted = Vec::from(self.0.clone());
        sorted.sort_by(f64::total_cmp);
        sorted.get(sorted.len() / 2).copied().unwrap_or_default()
    }
}
