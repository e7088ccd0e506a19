//! Consecutive clips of a scene, which are sorted and culled together as a player's are.

use std::ops::Range;

use crate::{
    clip::{
        Clip, ClipLayer, ClipMotion, Firing, GentleModes, Head, Inherited, Layer, Lineup, Nesting,
        Place, PlacedView, Playback, Sight, Turn, Viewpoint, Wake,
    },
    draw::{Owner, Painter},
    error::{Error, Result},
    sphere::Sphere,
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
    /// With its own place in it, if it has a parent.
    inherited: Option<Inherited>,
    id: u64,
    owner: Owner,
    has_drawn: bool,
}

impl Fired {
    /// One that has a parent is sorted by where its origin is, and is never culled. It is left unplaced.
    fn sight(&mut self, painter: &Painter<'_>, viewpoint: Option<&Viewpoint>) -> Option<Sight> {
        let Self { clip, playback, clock, .. } = self;
        let Some(Inherited { anchor, is_in_world, .. }) = self.inherited else {
            return clip.sight(playback, *clock, painter, viewpoint);
        };
        let (origin, scale) =
            (anchor.matrix.translation.into(), anchor.scale().abs().max_element());
        playback.place =
            if is_in_world { Place::in_world(origin).scale(scale) } else { Place::default() };
        playback.wake =
            Some(Wake { bounds: Sphere::new(origin, f32::INFINITY), largest_scale: scale });
        let sight = clip.sight(playback, *clock, painter, viewpoint.filter(|_| is_in_world));
        playback.place = self.firing.facing_or(Place::default());
        sight
    }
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
            let inherited = layers[number].parent().and_then(|_| scene.inherited_by(number, time));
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
                    inherited,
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
        lineup.fill(
            fired
                .iter_mut()
                .enumerate()
                .filter_map(|(index, it)| Some((index, it.sight(painter, viewpoint.as_ref())?))),
        );
        let view = &mut PlacedView::new(painter);
        for (cue, stage) in lineup.turns() {
            let Fired { number, clip, firing, playback, inherited, id, owner, has_drawn, .. } =
                &mut fired[cue.key];
            let is_moved = playback.wake.is_some() || inherited.is_some();
            let motion = is_moved.then(|| ClipMotion::new(*firing, Some(&layers[*number]), now));
            let path = motion.as_ref().filter(|_| inherited.is_none()).and_then(ClipMotion::path);
            let in_own_pixels = |it: Inherited| match it.is_in_world {
                true => it.in_other_pixels(clip.pixels_per_unit() / Head::DEFAULT_PIXELS_PER_UNIT),
                false => it,
            };
            let earlier = |age| {
                let then =
                    motion.as_ref().and_then(|it| scene.inherited_by(*number, it.time_at(age)));
                in_own_pixels(then.unwrap_or(Inherited::NOTHING))
            };
            let nesting = inherited.map(|now| Nesting {
                earlier: Some(&earlier),
                ..Nesting::still(in_own_pixels(now))
            });
            let (modes, nesting) = (GentleModes::default(), nesting.as_ref());
            let turn = Turn { id: *id, stage, sight: cue.sight, modes, path, nesting };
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
