//! A playback of a clip as a layer of a scene, or of another clip.

use std::hash::{BuildHasher, RandomState};

use glam::{Vec2, Vec3};

use super::{
    arguments::{Arguments, ParameterValues},
    clip_motion::ClipMotion,
    drawing::Turn,
    flashes::GentleModes,
    loaded::Clip,
    place::{Place, PlacedView},
    playback::{Playback, default_seed},
    pose::turn_by,
    script::Ending,
    stage::Stage,
    stance::{FACING, facing_of},
    viewpoint::Viewpoint,
};
use crate::{
    draw::{Effect, Painter},
    effect::{
        Accepts, EffectInstance, Needs, OWN_PREFIX, Parameter, ParameterKind, ParameterRole,
        Values,
        fields::{self, Fields},
    },
    error::Result,
    handle::TextureId,
    limits::{MAX_SCALE, MAX_SPEED, MAX_TIME},
};

parameters! {
    /// Where and when a clip plays.
    pub(crate) struct Firing {
        /// When it is fired, on the clock of the scene's or the outer clip's keyframes.
        start: f64 = 0.0, Accepts::number(-MAX_TIME as f32, MAX_TIME as f32).slider(0.0, 10.0);
        /// In another clip: its `start` counts from when that one is stopped, or ends by itself.
        on_stop: bool = false, Accepts::TOGGLE;
        /// How fast it plays. At 0 it stands still.
        speed: f64 = 1.0, Accepts::number(0.0, MAX_SPEED).slider(0.0, 4.0);
        /// Multiplies all its sizes.
        scale: f32 = 1.0, Accepts::number(0.0, MAX_SCALE).slider(0.0, 4.0);
        /// The clockwise turn about its origin.
        rotation: f32 = 0.0, Accepts::ANGLE;
        /// The turns of its 3D world about x, y and z in degrees, made in the order z, x, y.
        angles: Vec3 = Vec3::ZERO, Accepts::any(ParameterKind::Vec3).slider(-180.0, 180.0);
        /// The axis of its `facing`.
        axis: Vec3 = Vec3::ZERO, Accepts::any(ParameterKind::Vec3).slider(-1.0, 1.0);
    }
    optional {
        /// Where its origin is, in pixels.
        center: Vec2, Accepts::POSITION_2D;
        /// Where its origin is in the 3D world. It takes the place of `center`.
        position: Vec3, Accepts::POSITION_3D;
        /// The facing of its flat layers that have none. As a number: 0 camera, 1 upright, 2 plane.
        facing: u32, FACING;
        /// What its random numbers follow from. If unset, each layer has another.
        seed: u32, Accepts::within(ParameterKind::Whole, 0.0, u32::MAX as f32).slider(0.0, 100.0);
        /// When it is stopped, on the same clock. It then plays its outro, and its particles die out.
        stop: f64, Accepts::number(-MAX_TIME as f32, MAX_TIME as f32).slider(0.0, 10.0);
    }
}

impl Firing {
    /// `place` with its facing, if it has one.
    pub fn facing_or(&self, place: Place) -> Place {
        facing_of(self.facing, self.axis).map_or(place, |facing| place.facing(facing))
    }

    pub(crate) fn place(&self) -> Place {
        let Self { scale, rotation, angles, axis, center, position, facing, .. } = *self;
        let place = position.map(Place::in_world).or(center.map(Place::at)).unwrap_or_default();
        let place = place.scale(scale).rotation(rotation).orientation(turn_by(angles));
        place.facing(facing_of(facing, axis).unwrap_or_default())
    }
}

/// The clip's own parameters come first, and then those of `Firing`.
#[derive(Clone, Debug)]
pub(crate) struct ClipLayer {
    clip: Clip,
    values: ParameterValues,
    pub firing: Firing,
    pub playback_id: u64,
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
    pub fn at(self, center: Vec2) -> Self {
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
