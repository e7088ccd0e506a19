//! Whether a mesh is closed, so that one side of its faces is never seen from outside.

use std::collections::HashMap;

use glam::Vec3;

/// How the corners of a closed mesh's triangles run, seen from outside in a right-handed world.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Outside {
    Anticlockwise,
    Clockwise,
}

/// `None` if the mesh has an opening, or shells that are wound in different ways.
pub(super) fn outside(positions: &[Vec3], indices: &[u32], bounds: [Vec3; 2]) -> Option<Outside> {
    let (points, count) = welded(positions, bounds);
    let triangles = indices.as_chunks::<3>().0;
    // Each edge of a closed surface is run along as often in one way as in the other.
    let mut balance = 0u64;
    let mut shells = Shells((0..count).collect());
    for triangle in triangles {
        let [a, b, c] = triangle.map(|index| points[index as usize]);
        for (from, to) in [(a, b), (b, c), (c, a)] {
            balance = balance.wrapping_add(scrambled(from, to)).wrapping_sub(scrambled(to, from));
            shells.join(from, to);
        }
    }
    if balance != 0 {
        return None;
    }
    let mut volumes = vec![0.0; count as usize];
    for triangle in triangles {
        let [a, b, c] = triangle.map(|index| positions[index as usize].as_dvec3());
        let corner = bounds[0].as_dvec3();
        let shell = shells.root(points[triangle[0] as usize]);
        volumes[shell as usize] += (a - corner).dot((b - a).cross(c - a));
    }
    match (volumes.iter().any(|&it| it > 0.0), volumes.iter().any(|&it| it < 0.0)) {
        (true, false) => Some(Outside::Anticlockwise),
        (false, true) => Some(Outside::Clockwise),
        _ => None,
    }
}

/// Numbers the vertices so that those of a seam share a number. Also returns how many there are.
fn welded(positions: &[Vec3], [min, max]: [Vec3; 2]) -> (Vec<u32>, u32) {
    // A prime, so that round coordinates do not lie between two cells.
    const CELLS: f32 = 2039.0;
    let scale = CELLS / (max - min).max_element();
    let mut numbers = HashMap::with_capacity(positions.len());
    let number_of = |position: &Vec3| {
        let next = numbers.len() as u32;
        *numbers.entry(((*position - min) * scale + 0.37).as_uvec3()).or_insert(next)
    };
    let points = positions.iter().map(number_of).collect();
    (points, numbers.len() as u32)
}

/// A hash of an edge, so that a sum of different edges is as good as never 0.
fn scrambled(from: u32, to: u32) -> u64 {
    let stir = |bits: u64| (bits ^ bits >> 29).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    stir(stir(stir(u64::from(from) << 32 | u64::from(to))))
}

/// The connected parts of a mesh. Each point leads, through others, to its shell's root.
struct Shells(Vec<u32>);

impl Shells {
    fn root(&mut self, mut point: u32) -> u32 {
        while self.0[point as usize] != point {
            self.0[point as usize] = self.0[self.0[point as usize] as usize];
            point = self.0[point as usize];
        }
        point
    }

    fn join(&mut self, one: u32, other: u32) {
        let [one, other] = [one, other].map(|point| self.root(point));
        self.0[one.max(other) as usize] = one.min(other);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const CORNERS: [Vec3; 4] = [Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z];
    const FACES: [usize; 12] = [0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3];

    /// Every triangle has vertices of its own.
    fn outside_of(positions: &[Vec3]) -> Option<Outside> {
        let indices: Vec<_> = (0..positions.len() as u32).collect();
        outside(positions, &indices, [Vec3::splat(-4.0), Vec3::ONE])
    }

    #[test]
    fn only_closed_shells_that_are_wound_alike_have_an_outside() {
        let solid = FACES.map(|corner| CORNERS[corner]);
        let mirrored = solid.map(|point| -2.0 * point - 1.0);
        assert_eq!(outside_of(&solid), Some(Outside::Anticlockwise));
        assert_eq!(outside_of(&mirrored), Some(Outside::Clockwise));
        assert_eq!(outside_of(&solid[3..]), None);
        assert_eq!(outside_of(&[solid, mirrored].concat()), None);
    }
}
