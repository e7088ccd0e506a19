//! The middle line of a ribbon: as few points of its path as keep it within a fraction of a pixel.

use arrayvec::ArrayVec;
use glam::{Affine3A, Vec3};

use super::{Ribbon, viewer::Viewer};
use crate::effect::{Past, PastKeys};

pub(super) const MOST_NODES: usize = 192;
/// The steps of a lifetime that the path is first sampled at.
const STEPS: usize = 16;
/// How often a step may be halved.
const MOST_HALVINGS: u32 = 12;
/// In pixels, how far the spine may stray from the path.
const TOLERANCE: f32 = 0.2;

#[derive(Clone, Copy)]
pub(super) struct Node {
    pub point: Vec3,
    /// A unit vector. That of a swept ribbon lies along its width, and any other's is its normal.
    pub axis: Vec3,
    /// What the layer's lengths are multiplied by here.
    pub scale: f32,
    /// The size of a pixel here.
    pub pixel: f32,
    /// How far it is along the spine. A teleport adds nothing.
    pub distance: f32,
    /// Whether a teleport parts it from the node before.
    pub is_cut: bool,
}

pub(super) struct Spine<'a> {
    /// From the tail to the head, or in the order of the ribbon's `points`.
    pub nodes: ArrayVec<Node, MOST_NODES>,
    ribbon: &'a Ribbon,
    past: &'a Past<'a>,
    viewer: &'a Viewer,
    origin_keys: Option<PastKeys<'a>>,
    sweep_keys: Option<PastKeys<'a>>,
    /// Half of the ribbon's greatest width.
    reach: f32,
}

impl<'a> Spine<'a> {
    pub fn new(ribbon: &'a Ribbon, past: &'a Past<'a>, viewer: &'a Viewer) -> Self {
        Self {
            nodes: ArrayVec::new(),
            ribbon,
            past,
            viewer,
            origin_keys: past.keys(if ribbon.position.is_some() { "position" } else { "center" }),
            sweep_keys: past.keys("sweep"),
            reach: 0.5 * ribbon.greatest_width(),
        }
    }

    pub fn may_have_moved(&self) -> bool {
        self.past.has_moved() || self.origin_keys.is_some() || self.sweep_keys.is_some()
    }

    pub fn length(&self) -> f32 {
        self.nodes.last().map_or(0.0, |node| node.distance)
    }

    /// Goes through the ribbon's own `points`.
    pub fn follow_points(&mut self, points: &[Vec3], now: f64) {
        let (place, ribbon) = (self.past.place_at(now), self.ribbon);
        for &point in points {
            self.add(self.node(&place, ribbon.origin() + point, ribbon.sweep), false);
        }
    }

    /// Goes where the layer was between two times.
    pub fn follow_path(&mut self, [start, end]: [f64; 2]) {
        self.nodes.clear();
        let step = f64::from(self.ribbon.lifetime) / STEPS as f64;
        // The times are the same from frame to frame, so that the ribbon does not shimmer.
        let first = (start / step).floor();
        let mut before = (start, self.node_at(start));
        self.add(before.1, false);
        for count in 1..=STEPS + 2 {
            let time =
                if count > STEPS + 1 { end } else { ((first + count as f64) * step).min(end) };
            if time > before.0 {
                let next = (time, self.node_at(time));
                // A step may take what the steps after it do not need, with a few nodes each.
                let room = MOST_NODES - 4 * (STEPS + 2 - count);
                self.divide(before, next, MOST_HALVINGS, room);
                before = next;
            }
        }
    }

    /// Adds the nodes after `from` and up to `to`, each with its time, within `room` nodes in all.
    fn divide(&mut self, from: (f64, Node), to: (f64, Node), halvings: u32, room: usize) {
        let time = from.0.midpoint(to.0);
        let middle = (time, self.node_at(time));
        let [first, between, last] = [from.1, middle.1, to.1].map(|node| self.edges_of(&node));
        let (mut strays, mut is_uneven) = (false, false);
        for side in 0..2 {
            let chord = last[side] - first[side];
            let offset = between[side] - first[side].midpoint(last[side]);
            let aside = offset.reject_from_normalized(chord.normalize_or_zero());
            strays |= aside.length() > TOLERANCE * middle.1.pixel;
            is_uneven |= offset.length() > (0.3 * chord.length()).max(middle.1.pixel);
        }
        if (strays || is_uneven) && halvings > 0 && self.nodes.len() + 2 <= room {
            self.divide(from, middle, halvings - 1, room - 1);
            self.divide(middle, to, halvings - 1, room);
        } else {
            // What is uneven however closely it is looked at is a teleport.
            self.add(to.1, is_uneven && halvings == 0);
        }
    }

    fn add(&mut self, mut node: Node, is_cut: bool) {
        if let Some(last) = self.nodes.last() {
            let [from, to] = [last, &node].map(|node| self.edges_of(node));
            let step = from[0].distance(to[0]).max(from[1].distance(to[1]));
            let seen = match self.ribbon.sweep {
                Some(_) => step,
                None => (node.point - last.point).reject_from_normalized(node.axis).length(),
            };
            // So short a step has no direction to speak of.
            if seen < TOLERANCE * node.pixel && !is_cut {
                return;
            }
            node.distance = last.distance + if is_cut { 0.0 } else { step };
            node.is_cut = is_cut;
        }
        if node.point.is_finite() && node.distance.is_finite() && !self.nodes.is_full() {
            self.nodes.push(node);
        }
    }

    /// Those of a swept ribbon. Any other's follow from its middle line, which stands for both.
    fn edges_of(&self, node: &Node) -> [Vec3; 2] {
        let reach = if self.ribbon.sweep.is_some() { self.reach * node.scale } else { 0.0 };
        [node.point - reach * node.axis, node.point + reach * node.axis]
    }

    fn node_at(&self, time: f64) -> Node {
        let origin = self.origin_keys.map_or(self.ribbon.origin(), |keys| keys.at(time).truncate());
        let sweep = self.sweep_keys.map(|keys| keys.at(time).truncate()).or(self.ribbon.sweep);
        self.node(&self.past.place_at(time), origin, sweep)
    }

    fn node(&self, place: &Affine3A, own_point: Vec3, sweep: Option<Vec3>) -> Node {
        // A flat ribbon has no z.
        let axes = Vec3::ONE.with_z(self.ribbon.position.map_or(0.0, |_| 1.0));
        let point = place.transform_point3(own_point * axes);
        let (axis, scale) = match sweep {
            Some(sweep) => {
                place.transform_vector3((sweep * axes).normalize_or_zero()).normalize_and_length()
            }
            None => {
                let area = place.x_axis.cross(place.y_axis).length();
                (self.viewer.normal_at(point, place), area.sqrt())
            }
        };
        Node {
            point,
            axis,
            scale,
            pixel: self.viewer.pixel_at(point),
            distance: 0.0,
            is_cut: false,
        }
    }
}
