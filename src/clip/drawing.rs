//! How a clip measures and draws one of its playbacks.

use super::{
    arguments::Arguments,
    extent::Extent,
    flashes::Brightness,
    history::{LayerDraw, Run},
    lingering::lingering_of,
    loaded::{Clip, State, UNLOADED},
    nested::Outer,
    place::{PlacedView, Space},
    playback::Playback,
    script::Script,
    sight::Sight,
    stage::Stage,
    timeline::Timeline,
    track::Moment,
    turn::Turn,
    viewpoint::Viewpoint,
};
use crate::{draw::Painter, error::Result};

/// A screen layer that fades by its own flashes or shakes also becomes clear, below this strength.
const LAST_OF_RANGE: f32 = 0.25;

fn stage_of(
    number: usize,
    timeline: &Timeline,
    space: Space,
    first_on_top: Option<usize>,
) -> Stage {
    let is_3d = space == Space::World;
    match first_on_top {
        Some(first) if number >= first || !is_3d => Stage::Top,
        _ if !is_3d => Stage::Screen,
        _ if timeline.is_opaque => Stage::Opaque,
        _ => Stage::World,
    }
}

impl Clip {
    /// How bright a playback's flashes are at `clock`, as they were authored.
    pub(super) fn brightness(&self, playback: &Playback, clock: f64) -> Option<Brightness> {
        playback.shows_at(clock, self.head()).then_some(())?;
        let mut brightness = Brightness::default();
        self.add_brightness(playback, clock, 0, &mut brightness).ok()?;
        Some(brightness)
    }

    /// Its numbers are counted from `first_number`.
    fn add_brightness(
        &self,
        playback: &Playback,
        clock: f64,
        mut first_number: usize,
        brightness: &mut Brightness,
    ) -> Result<()> {
        let (head, age) = (self.head(), (clock - playback.start).max(0.0));
        let playing_time = playback.time_at(clock, head);
        let time = playing_time.unwrap_or_else(|| playback.schedule(head).held_time_at(age));
        let moment = &Moment::as_authored(time, &playback.arguments);
        let mut state = self.state();
        let State { timelines, value, .. } = state.as_mut().ok_or(UNLOADED)?;
        for (number, timeline) in timelines.iter_mut().enumerate() {
            // A parent that blinks makes its children flash.
            let is_hidden =
                |it: &Timeline| it.inherited(moment, None).is_some_and(|it| !it.shows());
            for track in timeline.flashing_tracks() {
                if playing_time.is_some()
                    && timeline.shows_at(time, head.duration)
                    && !is_hidden(timeline)
                {
                    timeline.evaluate(track, moment, value);
                    brightness.add(first_number, value);
                }
                first_number += track.accepts.numbers();
            }
            if timeline.played().is_some_and(|it| it.clip().has_flashes()) && !is_hidden(timeline) {
                timeline.animate(moment, value)?;
                let outer = Outer { playback, head, moment, age };
                timeline.for_each_firing(&outer, number, |clip, fired| {
                    // Each firing weighs differently, so that one's fall cannot hide another's rise.
                    let first = first_number + usize::from(fired.key as u8);
                    clip.add_brightness(&fired.playback, fired.age, first, brightness)
                })?;
            }
        }
        Ok(())
    }

    /// What a view makes of a playback. `None` if it is culled, or does not show at its `clock`.
    #[inline]
    pub(crate) fn sight(
        &self,
        playback: &mut Playback,
        clock: f64,
        painter: &Painter<'_>,
        viewpoint: Option<&Viewpoint>,
    ) -> Option<Sight> {
        // For how long it lingers is a part of its extent.
        if playback.extent.is_none() && clock >= playback.start && self.lingering().seconds > 0.0 {
            self.extent(playback, painter);
        }
        playback.shows_at(clock, self.head()).then_some(())?;
        Sight::of(&self.extent(playback, painter), playback, clock, self.head(), viewpoint)
    }

    #[inline]
    pub(super) fn extent(&self, playback: &mut Playback, painter: &Painter<'_>) -> Extent {
        *playback.extent.get_or_insert_with(|| {
            let extent = self.measure(&playback.arguments, painter);
            playback.lingering = extent.lingering;
            extent
        })
    }

    #[inline(never)]
    pub(super) fn measure(&self, arguments: &Arguments, painter: &Painter<'_>) -> Extent {
        let mut extent = Extent::default();
        let mut state = self.state();
        let Some(State { timelines, value, latest_extent, .. }) = state.as_mut() else {
            // It needs a turn, to fail in.
            extent.stages_in_world.add(Stage::Screen);
            extent.stages_elsewhere.add(Stage::Screen);
            return extent;
        };
        if let (Arguments::Parameters(values), Some((known, extent))) = (arguments, &latest_extent)
            && values == known
        {
            return *extent;
        }
        let head = self.head();
        let pixels_per_unit = head.pixels_per_unit as f32;
        for (number, timeline) in timelines.iter_mut().enumerate() {
            if timeline.is_group || !timeline.ever_shows() {
                continue;
            }
            if timeline.plays_clip {
                let inner = timeline.played_extent(painter, arguments, value);
                let first = self.first_on_top_within(number, timeline, self.first_on_top());
                let stage = |stage| match (first, stage) {
                    (Some(0), _) | (Some(_), Stage::Screen) => Stage::Top,
                    _ => stage,
                };
                if let Some(parents) = &timeline.parents {
                    extent.add_played(&inner, parents, arguments, pixels_per_unit, stage);
                }
                continue;
            }
            let bounds = timeline.bounds(painter, arguments, value);
            // Each playback of a tween brings its own effect, which may be in the world.
            let is_given_3d = !head.is_placed && timeline.instance().needs().camera;
            let own = (if is_given_3d { Space::World } else { timeline.space }, bounds);
            let parents = timeline.parents.as_ref();
            let (space, bounds) =
                parents.map_or(own, |it| it.bounds(own, arguments, pixels_per_unit));
            extent.add(space, bounds, pixels_per_unit);
            let stage = |space| stage_of(number, timeline, space, self.first_on_top());
            extent.stages_in_world.add(stage(space.placed_in_world()));
            extent.stages_elsewhere.add(stage(space));
        }
        if let Arguments::Parameters(values) = arguments {
            extent.lingering = lingering_of(timelines, head, arguments, value);
            *latest_extent = Some((*values, extent));
        }
        extent
    }

    /// The first layer that is on top in the clip which layer `number` plays, if `first` is this one's.
    fn first_on_top_within(
        &self,
        number: usize,
        timeline: &Timeline,
        first: Option<usize>,
    ) -> Option<usize> {
        // The clip whose hit puts this one on top keeps its earlier layers in the world.
        let is_cause = self.head().is_on_top.is_none()
            && self.first_on_top() == Some(number)
            && timeline.played().is_some();
        first.map(
            |first| if number < first || (number == first && is_cause) { usize::MAX } else { 0 },
        )
    }

    /// Draws those layers of a playback that are in the stage of `turn`. It moves `view` there.
    pub(crate) fn draw(
        &self,
        painter: &mut Painter<'_>,
        playback: &Playback,
        turn: &Turn<'_>,
        view: &mut PlacedView,
    ) -> Result<()> {
        // A tween is drawn in the host's view, whose clock its speed may have left.
        if !self.head().is_placed && turn.sight.clock != painter.time() {
            return painter
                .at_time(turn.sight.clock, |it| self.draw_stage(it, playback, turn, view));
        }
        self.draw_stage(painter, playback, turn, view)
    }

    fn draw_stage(
        &self,
        painter: &mut Painter<'_>,
        playback: &Playback,
        turn: &Turn<'_>,
        view: &mut PlacedView,
    ) -> Result<()> {
        let Script { head, layers, .. } = self.script();
        let Turn { id, stage, sight, modes, path, nesting } = *turn;
        let age = (sight.clock - playback.start).max(0.0);
        let playing_time = playback.time_at(sight.clock, head);
        let time = playing_time.unwrap_or_else(|| playback.schedule(head).held_time_at(age));
        let run =
            &Run { stop: playback.stop, place: Some(&playback.place), path, nesting, trial: None };
        let is_in_world =
            playback.place.position().is_some() || nesting.is_some_and(|it| it.now.is_in_world);
        let first_on_top = match nesting.and_then(|it| it.first_on_top) {
            Some(outer) => Some(self.first_on_top().map_or(outer, |own| own.min(outer))),
            None => self.first_on_top(),
        };
        let (arguments, is_flash_refused) = (&playback.arguments, playback.flashes.is_refused);
        let mut state = self.state();
        let State { timelines, value, names, .. } = state.as_mut().ok_or(UNLOADED)?;
        let mut has_moved = false;
        names.in_clip(painter, |painter| {
            for (number, (timeline, layer)) in timelines.iter_mut().zip(layers).enumerate() {
                if timeline.is_group {
                    continue;
                }
                if timeline.plays_clip {
                    let strength = sight.nearness;
                    let moment = &Moment { time, arguments, modes, is_flash_refused, strength };
                    timeline.animate(moment, value).and(timeline.set_textures(arguments))?;
                    // An outer clip may have put all of this one on top.
                    let first = match nesting.and_then(|it| it.first_on_top) {
                        Some(0) => Some(0),
                        _ => self.first_on_top_within(number, timeline, first_on_top),
                    };
                    let outer = Outer { playback, head, moment, age };
                    painter.named(names.layer(number), |it| {
                        timeline.draw_played(it, &outer, turn, number, first)
                    })?;
                    continue;
                }
                let space = if is_in_world || timeline.has_parent_in_world() {
                    timeline.space.placed_in_world()
                } else {
                    timeline.space
                };
                // A tween has one layer, and so one turn.
                let is_due =
                    !head.is_placed || stage_of(number, timeline, space, first_on_top) == stage;
                let (strength, opacity) = match timeline.space {
                    Space::Screen if timeline.has_hazard() => {
                        (sight.strength, (sight.strength / LAST_OF_RANGE).min(1.0))
                    }
                    Space::Screen => (1.0, sight.strength),
                    Space::Flat | Space::World => (sight.nearness, 1.0),
                };
                if !is_due || opacity == 0.0 {
                    continue;
                }
                let is_running = playing_time.is_some() && timeline.shows_at(time, head.duration);
                let lingers =
                    || timeline.can_linger && playback.has_lately_run(timeline.during, age, head);
                if !is_running && !lingers() {
                    continue;
                }
                if head.is_placed && !has_moved {
                    let pixels_per_unit = head.pixels_per_unit as f32;
                    view.move_to(painter, &playback.place, age, pixels_per_unit)?;
                    view.set_seed(playback.seed);
                    has_moved = true;
                }
                let moment = &Moment { time, arguments, modes, is_flash_refused, strength };
                let view = has_moved.then_some(&mut *view);
                let draw = LayerDraw { layer, head, moment, playback: id, number, opacity, run };
                painter.named(names.layer(number), |it| timeline.draw(it, &draw, view, value))?;
            }
            Ok(())
        })
    }

    /// Shows `take` the values of a scene's layer at `time`, if they are a `V`.
    #[cfg(feature = "scene")]
    pub(crate) fn with_layer_at<V: crate::effect::Values>(
        &self,
        number: usize,
        time: f64,
        take: impl FnOnce(&V),
    ) -> Result<()> {
        let mut state = self.state();
        let State { timelines, value, .. } = state.as_mut().ok_or(UNLOADED)?;
        let timeline = &mut timelines[number];
        timeline.animate(&Moment::as_authored(time, &self.default_arguments()), value)?;
        if let Some(values) = timeline.instance().values_as() {
            take(values);
        }
        Ok(())
    }

    /// What a scene's layer has from its parents at `time`, if it has any.
    #[cfg(feature = "scene")]
    pub(crate) fn inherited_by(&self, number: usize, time: f64) -> Option<super::Inherited> {
        let arguments = self.default_arguments();
        self.state().as_ref()?.timelines[number]
            .inherited(&Moment::as_authored(time, &arguments), None)
    }

    /// Draws one layer in the host's own view, as a scene does, so that it has a name of its own.
    #[cfg(feature = "scene")]
    pub(crate) fn draw_layer(
        &self,
        painter: &mut Painter<'_>,
        number: usize,
        time: f64,
    ) -> Result<()> {
        let Script { head, layers, .. } = self.script();
        let arguments = self.default_arguments();
        let moment = &Moment::as_authored(time, &arguments);
        let mut state = self.state();
        let State { timelines, value, .. } = state.as_mut().ok_or(UNLOADED)?;
        let layer = &layers[number];
        // Only borrowing a canvas needs the playback, and a scene's layers have their own.
        let draw = LayerDraw {
            layer,
            head,
            moment,
            playback: 0,
            number,
            opacity: 1.0,
            run: &Run::UNPLACED,
        };
        timelines[number].draw(painter, &draw, None, value)
    }
}
