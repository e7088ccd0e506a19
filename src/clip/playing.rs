//! How a player draws its playbacks in a frame.

use super::{
    flashes::GentleModes,
    lineup::Lineup,
    part::{Part, Visibility},
    place::PlacedView,
    playlist::{Playlist, USUAL_COUNT},
    turn::Turn,
    viewpoint::Viewpoint,
};
use crate::{draw::Painter, error::Error, handle::PlaybackId};

/// A playback that could not be drawn, from [`Player::failures`](crate::Player::failures).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct PlaybackFailure {
    /// The playback that was left out.
    pub playback: PlaybackId,
    /// Why it could not be drawn.
    pub error: Error,
    /// Its place in the order of firing, among those that were drawn with it.
    number: usize,
}

/// What the host has set for all of a player's playbacks.
#[derive(Clone, Copy, Debug)]
pub(super) struct Rules {
    pub flash_limit: u32,
    pub modes: GentleModes,
}

impl Rules {
    pub const DEFAULT: Self =
        Self { flash_limit: 3, modes: GentleModes { no_flash: false, no_shake: false } };
}

#[derive(Clone, Debug)]
pub(super) struct Playing {
    pub playlist: Playlist,
    pub failures: Vec<PlaybackFailure>,
    /// Tells the failures of one frame, or of one draw of the whole player, from the next.
    round: u64,
    /// The number, in its renderer, of the latest frame that was drawn.
    frame: u64,
    /// Only for its memory.
    lineup: Lineup<PlaybackId>,
}

impl Playing {
    pub fn new() -> Self {
        let lineup = Lineup::with_capacity(USUAL_COUNT);
        Self { playlist: Playlist::new(), failures: Vec::new(), round: 1, frame: 0, lineup }
    }

    pub fn draw(&mut self, painter: &mut Painter<'_>, part: Part, rules: Rules) {
        let Rules { flash_limit, modes } = rules;
        let (frame, clock) = (painter.resources.leases.frame(), painter.time());
        if std::mem::replace(&mut self.frame, frame) != frame || part == Part::All {
            self.failures.clear();
            self.round += 1;
        }
        self.playlist.advance(frame, clock, flash_limit, &painter.resources.shown_flashes);
        self.line_up(painter, Viewpoint::of(painter).as_ref(), part.only_playback());

        let Self { playlist, failures, lineup, round, .. } = self;
        // The nearest get the room first.
        let in_world = lineup.cues().partition_point(|cue| cue.sight.distance.is_some());
        let (in_world, flat) = lineup.cues().split_at(in_world);
        let felt = flat.iter().chain(in_world.iter().rev()).filter(|cue| cue.sight.nearness > 0.0);
        let screen = &mut painter.resources.shown_flashes;
        playlist.count_flashes(felt.map(|cue| cue.key), clock, flash_limit, screen);

        let view = &mut PlacedView::new(painter);
        let earlier_failures = failures.len();
        for (cue, stage) in lineup.turns().filter(|(cue, stage)| part.has(*stage, &cue.sight)) {
            let Some((clip, playback, path)) = playlist.get_with_path(cue.key) else { continue };
            if playback.failed_in == *round {
                continue;
            }
            let turn = Turn { id: cue.key.0, stage, sight: cue.sight, modes, path, nesting: None };
            let drawn = painter.all_or_nothing(|painter| clip.draw(painter, playback, &turn, view));
            if let Err(error) = drawn {
                playback.failed_in = *round;
                failures.push(PlaybackFailure { playback: cue.key, error, number: cue.number });
            }
        }
        failures[earlier_failures..].sort_unstable_by_key(|failure| failure.number);
    }

    pub fn visibility(&mut self, painter: &Painter<'_>, id: PlaybackId) -> Option<Visibility> {
        visibility(&mut self.playlist, painter, &Viewpoint::of(painter)?, id)
    }

    /// In the very order of drawing, ties included.
    pub fn list_in_view(&mut self, painter: &Painter<'_>, list: &mut Vec<Visibility>) {
        list.clear();
        let Some(viewpoint) = Viewpoint::of(painter) else { return };
        self.line_up(painter, Some(&viewpoint), None);
        let cues = self.lineup.cues().iter();
        list.extend(
            cues.filter_map(|cue| visibility(&mut self.playlist, painter, &viewpoint, cue.key)),
        );
    }

    fn line_up(
        &mut self,
        painter: &Painter<'_>,
        viewpoint: Option<&Viewpoint>,
        only: Option<PlaybackId>,
    ) {
        self.lineup.make_room(self.playlist.count());
        let now = self.playlist.own_clock.at(painter.time());
        let shown = self.playlist.sights(only, |clip, playback| {
            clip.sight(playback, playback.clock.at(now), painter, viewpoint)
        });
        self.lineup.fill(shown);
    }
}

/// `None` unless it is playing, and has something in the 3D world.
fn visibility(
    playlist: &mut Playlist,
    painter: &Painter<'_>,
    viewpoint: &Viewpoint,
    id: PlaybackId,
) -> Option<Visibility> {
    let now = playlist.own_clock.at(painter.time());
    let (clip, playback) = playlist.get_mut(id)?;
    let clock = playback.clock.at(now);
    playback.shows_at(clock, clip.head()).then_some(())?;
    let bounds = clip.extent(playback, painter).at(&playback.place, playback.wake.as_ref())?.bounds;
    let is_in_view = clip.sight(playback, clock, painter, Some(viewpoint)).is_some();
    Some(Visibility {
        playback: id,
        distance: viewpoint.distance(bounds.center),
        bounds,
        is_in_view,
    })
}
