//! Consecutive clips of a scene, which are sorted and culled together as a player's are.

use std::ops::Range;

use super::{
    clip_layer::{ClipLayer, Firing},
    clip_motion::ClipMotion,
};
use crate::{
    clip::{Clip, GentleModes, Layer, Lineup, PlacedView, Playback, Turn, Viewpoint},
    draw::{Owner, Painter},
    error::{Error, Result},
};

/// One `kind = "clip"`, as it is at the scene's time.
#[derive(Debug)]
struct Fired {
    /// Its layer's place in the scene.
    number: usize,
    clip: Clip,
    firing: Firing,
    playback: Playback,
    /// The playback's own.
    clock: f64,
    id: u64,
    owner: Owner,
    has_drawn: bool,
}

/// It is kept from frame to frame only for its memory.
#[derive(Debug)]
pub(super) struct ClipRun {
    fired: Vec<Fired>,
    lineup: Lineup<usize>,
}

/// Why one of a scene's layers could not be drawn.
pub(super) struct LayerError {
    pub number: usize,
    pub cause: Error,
}

impl ClipRun {
    pub fn new() -> Self {
        Self { fired: Vec::new(), lineup: Lineup::with_capacity(0) }
    }

    /// Draws the layers at `numbers` of `scene`. Returns how many of them needed no draw.
    pub fn draw(
        &mut self,
        painter: &mut Painter<'_>,
        scene: &Clip,
        layers: &[Layer],
        numbers: Range<usize>,
        time: f64,
    ) -> Result<u32, LayerError> {
        let Self { fired, lineup } = self;
        let now = painter.time();
        fired.clear();
        for number in numbers.filter(|&number| layers[number].is_enabled()) {
            let owner = painter.list.names.begin_call(layers[number].name());
            let take = |layer: &ClipLayer| {
                let (clip, firing, id) = (layer.clip().clone(), layer.firing, layer.playback_id);
                let motion = ClipMotion::new(firing, Some(&layers[number]), now);
                let (playback, clock) = (layer.playback(&motion, number), motion.clock_at(now));
                fired.push(Fired {
                    number,
                    clip,
                    firing,
                    playback,
                    clock,
                    id,
                    owner,
                    has_drawn: false,
                });
            };
            scene
                .with_layer_at(number, time, take)
                .map_err(|cause| LayerError { number, cause })?;
        }

        let viewpoint = Viewpoint::of(painter);
        lineup.make_room(fired.len());
        lineup.fill(fired.iter_mut().enumerate().filter_map(|(index, it)| {
            Some((index, it.clip.sight(&mut it.playback, it.clock, painter, viewpoint.as_ref())?))
        }));
        let view = &mut PlacedView::new(painter);
        for (cue, stage) in lineup.turns() {
            let Fired { number, clip, firing, playback, id, owner, has_drawn, .. } =
                &mut fired[cue.key];
            let motion =
                playback.wake.map(|_| ClipMotion::new(*firing, Some(&layers[*number]), now));
            let path = motion.as_ref().and_then(ClipMotion::path);
            let turn =
                Turn { id: *id, stage, sight: cue.sight, modes: GentleModes::default(), path };
            let (footprints, shaker) = (painter.list.footprints.len(), painter.list.shakes.owner);
            let drawn =
                painter.on_behalf_of(*owner, |painter| clip.draw(painter, playback, &turn, view));
            drawn.map_err(|cause| LayerError { number: *number, cause })?;
            *has_drawn |=
                painter.list.footprints.len() > footprints || painter.list.shakes.owner != shaker;
        }
        Ok(fired.drain(..).filter(|it| !it.has_drawn).count() as u32)
    }
}
