//! The edges of a ribbon about its spine, with its caps and its corners.

use std::f32::consts::FRAC_PI_2;

use arrayvec::ArrayVec;
use bytemuck::{NoUninit, Pod, Zeroable};
use glam::Vec3;

use super::{
    Ribbon, RibbonCap, RibbonJoint,
    spine::{MOST_NODES, Node},
    untangle::untangle,
};

/// The most points of a curve and a gradient, each with two ribs if it is a step.
const MOST_KNOTS: usize = 4 * crate::limits::MAX_CURVE_POINTS as usize;
const MOST_ARC_STEPS: usize = 12;
/// A corner takes three ribs at the least. Round ones share what is left.
const MOST_RIBS: usize = 3 * MOST_NODES + MOST_KNOTS + 2 * MOST_ARC_STEPS + 2;
/// The cosine of the greatest turn that one rib makes alone.
const GENTLE: f32 = 0.96;
/// A miter that would reach further than so many half widths is bevelled.
pub(super) const MITER_LIMIT: f32 = 4.0;
/// The pixels beyond its width in which an edge fades out.
const MARGIN: f32 = 0.75;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Vertex {
    pub point: Vec3,
    /// Of the ribbon's length.
    pub share: f32,
}

/// A line across the ribbon, as `ribbon.vert` has it. It may be bent at its middle.
#[derive(Clone, Copy, NoUninit)]
#[repr(C)]
pub(super) struct Rib {
    pub middle: Vertex,
    pub edges: [Vertex; 2],
    /// How far each edge is from the spine, with the margin. With 0 it is at the middle.
    pub reaches: [f32; 2],
    pub half_width: f32,
    pub margin: f32,
}

pub(super) struct Outline<'a> {
    pub ribs: ArrayVec<Rib, MOST_RIBS>,
    ribbon: &'a Ribbon,
    /// It picks the width.
    random: f32,
    /// The share of the length at the spine's first node, and how much that grows in a unit.
    shares: [f32; 2],
}

impl<'a> Outline<'a> {
    pub fn new(ribbon: &'a Ribbon, random: f32, shares: [f32; 2]) -> Self {
        Self { ribs: ArrayVec::new(), ribbon, random, shares }
    }

    /// `nodes` are two or more, with no cut among them.
    pub fn trace(&mut self, nodes: &[Node]) {
        self.ribs.clear();
        let knots = self.knots();
        let mut knots = knots.iter().copied().peekable();
        for (index, node) in nodes.iter().enumerate() {
            let before = index.checked_sub(1).map(|index| &nodes[index]);
            if let Some(before) = before {
                while let Some(distance) = knots.next_if(|&it| it < node.distance) {
                    self.add_between(before, node, distance);
                }
            }
            let side_in = before.map(|before| self.side(node, node.point - before.point));
            let side_out =
                nodes.get(index + 1).map(|next| self.side(node, next.point - node.point));
            match (side_in, side_out) {
                (Some(side_in), Some(side_out)) => {
                    self.add_corner(node, side_in, side_out, nodes.len() - index);
                }
                (one, other) => self.ribs.push(self.rib(node, one.or(other).unwrap_or_default())),
            }
        }
        if self.ribbon.sweep.is_none() {
            untangle(&mut self.ribs, nodes[nodes.len() / 2].axis, self.shares[1].abs());
            self.add_caps(nodes);
        }
    }

    /// The distances along the spine at which its width or its colour bends, in order.
    fn knots(&self) -> ArrayVec<f32, MOST_KNOTS> {
        const HALF_STEP: f32 = 1.0 / 200.0;
        let (curve, gradient) =
            (self.ribbon.width.as_ref().and_then(|it| it.curve(0)), self.ribbon.color.gradient());
        let of_curve =
            curve.into_iter().flat_map(|it| it.points().map(|at| (at.0, it.is_stepped())));
        let of_gradient =
            gradient.into_iter().flat_map(|it| it.points().map(|at| (at.0, it.is_stepped())));
        let mut knots = ArrayVec::<f32, MOST_KNOTS>::new();
        for (share, is_step) in of_curve.chain(of_gradient) {
            let offsets = if is_step { &[-HALF_STEP, HALF_STEP][..] } else { &[0.0] };
            knots.extend(
                offsets.iter().map(|offset| (share + offset - self.shares[0]) / self.shares[1]),
            );
        }
        knots.sort_unstable_by(f32::total_cmp);
        knots
    }

    /// The unit vector to its second edge, where it runs along `way`.
    fn side(&self, node: &Node, way: Vec3) -> Vec3 {
        match self.ribbon.sweep {
            Some(_) => node.axis,
            None => node.axis.cross(way).normalize_or(node.axis.any_orthonormal_vector()),
        }
    }

    fn rib(&self, node: &Node, side: Vec3) -> Rib {
        let share = self.shares[0] + self.shares[1] * node.distance;
        let half_width = 0.5 * node.scale * self.ribbon.width_at(self.random, share);
        let margin = MARGIN * node.pixel;
        let reach = half_width + margin;
        let at = |offset: f32| Vertex { point: node.point + offset * side, share };
        Rib {
            middle: at(0.0),
            edges: [at(-reach), at(reach)],
            reaches: [reach; 2],
            half_width,
            margin,
        }
    }

    fn add_between(&mut self, from: &Node, to: &Node, distance: f32) {
        let part = (distance - from.distance) / (to.distance - from.distance);
        if part > 1e-4 && part < 1.0 - 1e-4 {
            let node = Node {
                point: from.point.lerp(to.point, part),
                axis: from.axis.lerp(to.axis, part).normalize_or(to.axis),
                scale: from.scale + (to.scale - from.scale) * part,
                pixel: from.pixel + (to.pixel - from.pixel) * part,
                distance,
                is_cut: false,
            };
            self.ribs.push(self.rib(&node, self.side(&node, to.point - from.point)));
        }
    }

    /// `nodes_left` counts this one too.
    fn add_corner(&mut self, node: &Node, side_in: Vec3, side_out: Vec3, nodes_left: usize) {
        let cosine = side_in.dot(side_out).clamp(-1.0, 1.0);
        let miter = (side_in + side_out) / (1.0 + cosine);
        if cosine >= GENTLE || self.ribbon.sweep.is_some() {
            let side = if self.ribbon.sweep.is_some() { side_in } else { miter };
            return self.ribs.push(self.rib(node, side));
        }
        // The outer edge goes round the corner, and the inner waits at the middle.
        let turn = cosine.acos().copysign(side_in.cross(side_out).dot(node.axis));
        let outer_only = |mut rib: Rib| {
            let inner = usize::from(turn > 0.0);
            (rib.edges[inner], rib.reaches[inner]) = (rib.middle, 0.0);
            rib
        };
        let first = self.rib(node, side_in);
        self.ribs.push(first);
        match self.ribbon.joint {
            RibbonJoint::Round => {
                let reserved = 3 * nodes_left + MOST_KNOTS + 2 * MOST_ARC_STEPS;
                let spare = self.ribs.remaining_capacity().saturating_sub(reserved) / nodes_left;
                let steps = arc_steps(&first, turn.abs()).min(2 + spare).max(2);
                for step in 1..steps {
                    let side = side_in.rotate_axis(node.axis, turn * step as f32 / steps as f32);
                    self.ribs.push(outer_only(self.rib(node, side)));
                }
            }
            RibbonJoint::Miter if miter.length() <= MITER_LIMIT => {
                self.ribs.push(outer_only(self.rib(node, miter)));
            }
            _ => self.ribs.push(outer_only(self.rib(node, side_in.midpoint(side_out)))),
        }
        self.ribs.push(self.rib(node, side_out));
    }

    fn add_caps(&mut self, nodes: &[Node]) {
        let ([first, second, ..], [.., before_last, last]) = (nodes, nodes) else { return };
        let Ribbon { start_cap, end_cap, .. } = *self.ribbon;
        // A path is traced from its tail, which is the ribbon's end.
        let caps = if self.shares[1] > 0.0 { [start_cap, end_cap] } else { [end_cap, start_cap] };
        for rib in self.cap(caps[0], first, second.point - first.point, -1.0) {
            self.ribs.insert(0, rib);
        }
        let ribs = self.cap(caps[1], last, last.point - before_last.point, 1.0);
        self.ribs.extend(ribs);
    }

    /// From the spine's end outwards, which is `sign` times the `way` that it runs there.
    fn cap(
        &self,
        cap: RibbonCap,
        node: &Node,
        way: Vec3,
        sign: f32,
    ) -> ArrayVec<Rib, MOST_ARC_STEPS> {
        let side = self.side(node, way);
        let (end, outwards) = (self.rib(node, side), sign * side.cross(node.axis));
        match cap {
            RibbonCap::Flat => ArrayVec::new(),
            RibbonCap::Square => {
                let point = node.point + end.half_width * outwards;
                [self.rib(&Node { point, ..*node }, side)].into_iter().collect()
            }
            RibbonCap::Round => {
                let steps = arc_steps(&end, FRAC_PI_2);
                let rib_at = |step: usize| {
                    let (sine, cosine) = (FRAC_PI_2 * step as f32 / steps as f32).sin_cos();
                    let mut rib = self.rib(node, cosine * side);
                    rib.edges
                        .iter_mut()
                        .for_each(|it| it.point += sine * end.reaches[0] * outwards);
                    rib
                };
                (1..=steps).map(rib_at).collect()
            }
        }
    }
}

/// How many steps keep an arc about a rib's middle within a quarter of a pixel.
fn arc_steps(rib: &Rib, angle: f32) -> usize {
    let radius_in_pixels = rib.reaches[0] * MARGIN / rib.margin;
    ((angle * (0.5 * radius_in_pixels).sqrt()).ceil() as usize).clamp(1, MOST_ARC_STEPS)
}
