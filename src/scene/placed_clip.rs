//! A clip as an effect of a scene: its own parameters, and those that say where and when it plays.

use std::hash::{BuildHasher, RandomState};

use glam::{Mat4, Vec2, Vec3};

use crate::{
    clip::{Arguments, Clip, Moment, Place},
    draw::{Effect, Painter},
    effect::{
        Accepts, EffectInstance, Needs, OWN_PREFIX, Parameter, Values,
        fields::{self, Fields},
        takes_no,
    },
    error::Result,
    handle::{CanvasId, MeshId, TextureId},
    limits::{MAX_SCALE, MAX_TIME},
};

parameters! {
    /// Where and when a clip plays.
    struct Placement {
        /// When it is fired, on the scene's clock.
        start: f64 = 0.0, Accepts::number(-MAX_TIME as f32, MAX_TIME as f32).slider(0.0, 10.0);
        /// Multiplies all its sizes.
        scale: f32 = 1.0, Accepts::number(0.0, MAX_SCALE).slider(0.0, 4.0);
        /// The clockwise turn about its origin.
        rotation: f32 = 0.0, Accepts::ANGLE;
    }
    optional {
        /// Where its origin is, in pixels.
        center: Vec2, Accepts::POSITION_2D;
        /// Where its origin is in the 3D world. It takes the place of `center`.
        position: Vec3, Accepts::POSITION_3D;
    }
}

/// The clip's own parameters come first.
#[derive(Clone, Debug)]
pub(super) struct PlacedClip {
    clip: Clip,
    arguments: Arguments,
    placement: Placement,
    pub playback: u64,
}

impl PlacedClip {
    pub fn instance(clip: &Clip) -> EffectInstance {
        let prefixed =
            |it: &Parameter| Parameter { name: format!("{OWN_PREFIX}{}", it.name), ..it.clone() };
        let own = clip.parameters().iter().map(prefixed);
        let values = Self::new(clip.clone(), RandomState::new().hash_one(0));
        EffectInstance::new("clip", own.chain(fields::parameters::<Placement>()).collect(), values)
    }

    /// `playback` tells it from all others in its renderer.
    pub fn new(clip: Clip, playback: u64) -> Self {
        Self { arguments: clip.inputs().defaults, clip, placement: Placement::DEFAULT, playback }
    }

    pub fn at(self, center: Vec2) -> Self {
        Self { placement: self.placement.center(center), ..self }
    }

    /// A parameter's index in `Placement`, unless it is the clip's own.
    fn in_placement(&self, index: usize) -> Option<usize> {
        index.checked_sub(self.clip.parameters().len())
    }
}

impl Values for PlacedClip {
    fn load(&self, index: usize) -> Option<Vec<f64>> {
        match self.in_placement(index) {
            Some(index) => fields::load(&self.placement, index),
            None => self.clip.inputs().load(&self.arguments, index),
        }
    }

    fn store(&mut self, index: usize, value: &[f64]) {
        match self.in_placement(index) {
            Some(index) => fields::store(&mut self.placement, index, value),
            None => self.clip.inputs().store(&mut self.arguments, index, value),
        }
    }

    fn store_texture(&mut self, index: usize, texture: TextureId) {
        self.clip.inputs().store_texture(&mut self.arguments, index, Some(texture));
    }

    fn reset(&mut self, index: usize) {
        match self.in_placement(index) {
            Some(index) => self.placement.reset_field(index),
            None => self.clip.inputs().reset(&mut self.arguments, index),
        }
    }

    fn needs(&self) -> Needs {
        let camera = self.clip.needs_camera() || self.placement.position.is_some();
        Needs::default().camera(camera)
    }

    fn set_mesh(&mut self, _: MeshId, _: Mat4) -> Result<()> {
        Err(takes_no("mesh"))
    }

    fn set_canvas(&mut self, _: CanvasId) -> Result<()> {
        Err(takes_no("canvas"))
    }

    fn boxed_clone(&self) -> Box<dyn Values> {
        Box::new(self.clone())
    }
}

impl Effect for PlacedClip {
    fn draw(&self, painter: &mut Painter<'_>) -> Result<()> {
        let Placement { start, scale, rotation, center, position } = self.placement;
        let place = position.map(Place::in_world).or(center.map(Place::at)).unwrap_or_default();
        let place = place.scale(scale).rotation(rotation);
        let moment = Moment::new(self.playback, painter.time() - start, place, &self.arguments);
        self.clip.draw(painter, &moment)
    }
}
