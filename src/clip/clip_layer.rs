//! A playback of a clip as a layer of a scene, or of another clip.

use std::hash::{BuildHasher, RandomState};

use super::{
    arguments::{Arguments, ParameterValues},
    clip_motion::ClipMotion,
    firing::Firing,
    flashes::GentleModes,
    layer::Layer,
    loaded::Clip,
    place::PlacedView,
    playback::{Playback, default_seed},
    script::Ending,
    stage::Stage,
    turn::Turn,
    viewpoint::Viewpoint,
};
use crate::{
    draw::{Effect, Painter},
    effect::{
        EffectInstance, Needs, OWN_PREFIX, Parameter, ParameterRole, Values,
        fields::{self, Fields},
    },
    error::Result,
    handle::TextureId,
};

/// The clip's own parameters come first, and then those of `Firing`.
#[derive(Clone, Debug)]
pub(crate) struct ClipLayer {
    clip: Clip,
    values: ParameterValues,
    pub firing: Firing,
    pub playback_id: u64,
}

impl Layer {
    /// One that plays another clip, which must stay loaded. Its parameters are those of a file's
    /// `kind = "clip"`, such as `start` and `params.NAME`.
    pub fn clip(clip: &Clip) -> Self {
        Self::new(ClipLayer::instance(clip))
    }
}

/// One that no other playback in a renderer has.
pub(crate) fn new_playback_id() -> u64 {
    RandomState::new().hash_one(0)
}

impl ClipLayer {
    pub fn instance(clip: &Clip) -> EffectInstance {
        let prefixed =
            |it: &Parameter| Parameter { name: format!("{OWN_PREFIX}{}", it.name), ..it.clone() };
        let own = clip.parameters().iter().map(prefixed);
        let parameters = own.chain(fields::parameters::<Firing>()).collect();
        let roles = [("center", ParameterRole::Center), ("position", ParameterRole::Position)];
        EffectInstance::new("clip", parameters, &roles, Self::new(clip, new_playback_id()))
    }

    /// It is fired at time 0, with its parameters at their defaults.
    pub fn new(clip: &Clip, playback_id: u64) -> Self {
        let values = clip.inputs().defaults;
        Self { clip: clip.clone(), values, firing: Firing::DEFAULT, playback_id }
    }

    #[cfg(feature = "scene")]
    pub fn at(self, center: glam::Vec2) -> Self {
        Self { firing: self.firing.center(center), ..self }
    }

    pub fn clip(&self) -> &Clip {
        &self.clip
    }

    pub fn arguments(&self) -> Arguments {
        Arguments::Parameters(self.values)
    }

    /// In another clip it must come to an end, so it never stands quite still.
    pub fn least_speed(&self) -> f64 {
        self.firing.speed.max(1e-3)
    }

    /// `number` is its place in its scene.
    pub fn playback(&self, motion: &ClipMotion<'_>, number: usize) -> Playback {
        let Firing { start, seed, stop, .. } = self.firing;
        let mut playback = Playback::new(start, self.firing.place(), self.arguments());
        playback.seed = seed.unwrap_or(default_seed(number as u32));
        if let Some(stop) = stop.filter(|&stop| stop <= motion.now) {
            playback.stop = (motion.clock_at(stop) - start).max(0.0);
        }
        if self.clip.has_path() {
            playback.wake = motion.wake(self.clip.lingers());
        }
        playback
    }

    /// A parameter's index in `Firing`, unless it is the clip's own.
    fn firing_index(&self, index: usize) -> Option<usize> {
        index.checked_sub(self.clip.parameters().len())
    }
}

impl Values for ClipLayer {
    fn load(&self, index: usize) -> Option<Vec<f64>> {
        match self.firing_index(index) {
            Some(index) => fields::load(&self.firing, index),
            None => self.clip.inputs().load(&self.values, index),
        }
    }

    fn store(&mut self, index: usize, value: &[f64]) {
        match self.firing_index(index) {
            Some(index) => fields::store(&mut self.firing, index, value),
            None => self.clip.inputs().store(&mut self.values, index, value),
        }
    }

    fn store_texture(&mut self, index: usize, texture: TextureId) {
        self.clip.inputs().store_texture(&mut self.values, index, Some(texture));
    }

    fn reset(&mut self, index: usize) {
        match self.firing_index(index) {
            Some(index) => self.firing.reset_field(index),
            None => self.clip.inputs().reset(&mut self.values, index),
        }
    }

    fn needs(&self) -> Needs {
        let camera = self.clip.needs_camera() || self.firing.position.is_some();
        Needs::default().camera(camera).path(self.clip.has_path())
    }

    /// From when it is fired, if it ends by itself, and else from when it is stopped.
    fn lingers(&self) -> f64 {
        let (head, lingering) = (self.clip.head(), self.clip.lingering_with(&self.arguments()));
        let seconds = match head.looped() {
            _ if head.ending == Ending::Stop => head.duration.max(lingering.until.into()),
            Some([start, end]) => {
                let outro = head.duration - if head.finishes_loop { start } else { end };
                outro + f64::from(lingering.seconds)
            }
            None => lingering.seconds.into(),
        };
        let delay = if self.firing.on_stop { self.firing.start.max(0.0) } else { 0.0 };
        delay + seconds / self.least_speed()
    }

    fn boxed_clone(&self) -> Box<dyn Values> {
        Box::new(self.clone())
    }
}

/// By itself, as when a clip's file is shown.
impl Effect for ClipLayer {
    fn draw(&self, painter: &mut Painter<'_>) -> Result<()> {
        let motion = ClipMotion::new(self.firing, None, painter.time());
        let (mut playback, viewpoint) = (self.playback(&motion, 0), Viewpoint::of(painter));
        let clock = motion.clock_at(painter.time());
        let Some(sight) = self.clip.sight(&mut playback, clock, painter, viewpoint.as_ref()) else {
            return Ok(());
        };
        let view = &mut PlacedView::new(painter);
        Stage::ALL.into_iter().try_for_each(|stage| {
            let turn = Turn {
                id: self.playback_id,
                stage,
                sight,
                modes: GentleModes::default(),
                path: None,
                nesting: None,
            };
            self.clip.draw(painter, &playback, &turn, view)
        })
    }
}
