//! What one view makes of one playback: whether it shows, how far it is, and how strongly it is felt.

use super::{extent::Extent, place::Place, script::Head, stage::Stages, viewpoint::Viewpoint};
use crate::easing::ease;

/// A clip's default range, in its own pixels, so that it suits a world of any unit.
const DEFAULT_RANGE: f64 = 6000.0;
/// Within this share of its range a clip has its full strength.
const FULL_STRENGTH: f32 = 0.25;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Sight {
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
        place: &Place,
        head: &Head,
        viewpoint: Option<&Viewpoint>,
    ) -> Option<Self> {
        let is_in_world = place.position().is_some();
        let stages = if is_in_world { extent.stages_in_world } else { extent.stages_elsewhere };
        let mut sight = Self { distance: None, nearness: 1.0, strength: 1.0, stages };
        let Some((viewpoint, at)) = viewpoint.zip(extent.at(place)) else { return Some(sight) };
        let in_view = if at.can_be_culled { viewpoint.share_in_view(at.bounds) } else { 1.0 };
        if in_view == 0.0 {
            return None;
        }
        sight.distance = Some(viewpoint.distance(at.bounds.center));
        if is_in_world {
            let range = head.range.unwrap_or(DEFAULT_RANGE / head.pixels_per_unit) as f32;
            let distance = viewpoint.felt_distance(at.bounds.center);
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
