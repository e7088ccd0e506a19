//! On the inside of a sharp turn a ribbon's edge runs back over itself, and would be blended twice.
//! The loop that it makes is drawn together into the point where it crosses itself.

use glam::Vec3;

use super::outline::{Rib, Vertex};

/// How many ribs to either side of a turn the crossing is looked for.
const MOST_RIBS: usize = 48;
/// The same in half widths. Past that it is looked for only along straight arms: where they bend, the
/// ribbon has come back to lie on itself, and there may be a hole within the loop.
const MOST_HALF_WIDTHS: f32 = 16.0;

/// It is seen along `normal`. `share_per_unit` is the share of its length that a unit is.
pub(super) fn untangle(ribs: &mut [Rib], normal: Vec3, share_per_unit: f32) {
    for side in 0..2 {
        let mut edge = Edge { ribs, side, normal, share_per_unit };
        let mut was_backward = false;
        for step in 0..edge.ribs.len() - 1 {
            let is_backward = edge.is_backward(step);
            was_backward = is_backward && (was_backward || !edge.draw_together(step));
        }
    }
}

/// One of the two. Its *step* of some number goes from the rib of that number to the next.
struct Edge<'a> {
    ribs: &'a mut [Rib],
    side: usize,
    normal: Vec3,
    share_per_unit: f32,
}

impl Edge<'_> {
    fn vertices(&self, step: usize) -> [Vertex; 2] {
        [step, step + 1].map(|rib| self.ribs[rib].edges[self.side])
    }

    /// Whether it runs against the spine, or is on the inside of a corner.
    fn is_backward(&self, step: usize) -> bool {
        let (from, to) = (&self.ribs[step], &self.ribs[step + 1]);
        let way = to.edges[self.side].point - from.edges[self.side].point;
        from.reaches[self.side] == 0.0
            || to.reaches[self.side] == 0.0
            || way.dot(to.middle.point - from.middle.point) < 0.0
    }

    /// Returns whether the edge crosses itself round the step `turn`.
    fn draw_together(&mut self, turn: usize) -> bool {
        let Rib { middle, half_width, margin, .. } = self.ribs[turn];
        let reach = half_width + margin;
        let is_near = |vertex: Vertex| {
            let along = (vertex.share - middle.share).abs() / self.share_per_unit;
            // An arm that is so little longer than its chord keeps within its own width of that.
            along <= MOST_HALF_WIDTHS * reach
                || along * (along - vertex.point.distance(middle.point)) <= 0.5 * reach * reach
        };
        let earlier = (0..turn).rev().take(MOST_RIBS);
        let later = || (turn + 1..self.ribs.len() - 1).take(MOST_RIBS);
        let found = earlier.take_while(|&it| is_near(self.ribs[it + 1].middle)).find_map(|first| {
            let near = later().take_while(|&it| is_near(self.ribs[it].middle));
            let mut crossings =
                near.filter_map(|last| Some((first, last, self.crossing(first, last)?)));
            crossings.find(|&(_, _, [one, other])| is_near(one) && is_near(other))
        });
        let Some((first, last, [before, after])) = found else { return false };

        // Where the ribbon ends short of the crossing, its last rib goes there too.
        let is_past = |step: usize, vertex: Vertex, end: usize| {
            let points = self.vertices(step).map(|it| it.point);
            (vertex.point - points[end]).dot(points[end] - points[1 - end]) > 0.0
        };
        let start = if first == 0 && is_past(first, before, 0) { 0 } else { first + 1 };
        let end =
            if last + 2 == self.ribs.len() && is_past(last, after, 1) { last + 1 } else { last };
        let reach = self.reach_at(first, before).midpoint(self.reach_at(last, after));
        for index in start..=end {
            let share = if index <= turn { before.share } else { after.share };
            // One point for both arms, though they differ in depth, leaves no crack between them.
            self.ribs[index].edges[self.side] = Vertex { point: before.point, share };
            self.ribs[index].reaches[self.side] = reach;
        }
        true
    }

    /// The point of each of two steps at which they cross. The first and last of all go on for a width.
    fn crossing(&self, first: usize, last: usize) -> Option<[Vertex; 2]> {
        let steps = [first, last].map(|step| self.vertices(step));
        let [one, other] = steps.map(|[from, to]| to.point - from.point);
        let between = steps[1][0].point - steps[0][0].point;
        let area = |left: Vec3, right: Vec3| left.cross(right).dot(self.normal);
        let parts = [area(between, other), area(between, one)].map(|it| it / area(one, other));
        let beyond =
            |step: usize, way: Vec3| 2.0 * self.ribs[step].reaches[self.side] / way.length();
        let least = if first == 0 { -beyond(first, one) } else { 0.0 };
        let most = if last + 2 == self.ribs.len() { 1.0 + beyond(last, other) } else { 1.0 };
        // So that rounding cannot slip the crossing between two steps.
        const SLACK: f32 = 1e-4;
        let crosses = (least - SLACK..=1.0 + SLACK).contains(&parts[0])
            && (-SLACK..=most + SLACK).contains(&parts[1])
            && parts.iter().all(|part| part.is_finite());
        (crosses && !self.is_backward(first) && !self.is_backward(last)).then(|| {
            [0, 1].map(|it| {
                let [from, to] = steps[it];
                let share = from.share + (to.share - from.share) * parts[it];
                Vertex { point: from.point.lerp(to.point, parts[it]), share }
            })
        })
    }

    fn reach_at(&self, step: usize, vertex: Vertex) -> f32 {
        let [from, to] = self.vertices(step).map(|it| it.point);
        let part =
            ((vertex.point - from).dot(to - from) / from.distance_squared(to)).clamp(0.0, 1.0);
        let [first, last] = [step, step + 1].map(|rib| self.ribs[rib].reaches[self.side]);
        first + (last - first) * part
    }
}
