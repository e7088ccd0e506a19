//! What one view makes of one playback: whether it shows, how far it is, and how strongly it is felt.

use super::{
    extent::Extent, playback::Playback, script::Head, stage::Stages, viewpoint::Viewpoint,
};
use crate::easing::ease;

/// A clip's default range, in its own pixels, so that it suits a world of any unit.
const DEFAULT_RANGE: f64 = 6000.0;
/// Within this share of its range a clip has its full strength.
const FULL_STRENGTH: f32 = 0.25;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Sight {
    /// The playback's own, in this frame.
    pub(super) clock: f64,
    /// `None` for a playback that has nothing in the 3D world.
    pub(super) distance: Option<f32>,
    /// What its range leaves of the flashes and shakes of its layers in the world.
    pub(super) nearness: f32,
    /// What is left of its screen layers, which also go as it leaves the view.
    pub(super) strength: f32,
    pub(super) stages: Stages,
}

impl Sight {
    /// `None` if it is culled. With no camera nothing is, so that drawing names that mistake.
    #[inline]
    pub(super) fn of(
        extent: &Extent,
        playback: &Playback,
        clock: f64,
        head: &Head,
        viewpoint: Option<&Viewpoint>,
    ) -> Option<Self> {
        let (place, wake) = (&playback.place, playback.wake.as_ref());
        let is_in_world = place.position().is_some();
        let stages = if is_in_world { extent.stages_in_world } else { extent.stages_elsewhere };
        let mut sight = Self { clock, distance: None, nearness: 1.0, strength: 1.0, stages };
        let Some((viewpoint, at)) = viewpoint.zip(extent.at(place, wake)) else {
            return Some(sight);
        };
        let in_view = if at.can_be_culled { viewpoint.share_in_view(at.bounds) } else { 1.0 };
        if in_view == 0.0 {
            return None;
        }
        sight.distance = Some(viewpoint.distance(at.bounds.center));
        if let Some(position) = place.position() {
            // Its flashes and shakes come from where it is now, and not from what it left behind.
            let at_origin = wake.and_then(|_| extent.at(place, None));
            let in_view = match at_origin.filter(|it| it.can_be_culled) {
                Some(at) => viewpoint.share_in_view(at.bounds),
                None => in_view,
            };
            let range = head.range.unwrap_or(DEFAULT_RANGE / head.pixels_per_unit) as f32;
            let distance = viewpoint.felt_distance(position);
            sight.nearness = nearness(distance, range * place.size());
            sight.strength = sight.nearness * in_view;
        }
        Some(sight)
    }
}

fn nearness(distance: f32, range: f32) -> f32 {
    if distance < range {
        ease(((1.0 - distance / range) / (1.0 - FULL_STRENGTH)).min(1.0))
    } else {
        0.0
    }
}
