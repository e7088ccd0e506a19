//! The triangles of each shape. `docs/meshes.md` says how a texture lies on them.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use glam::{UVec2, UVec3, Vec2, Vec2Swizzles, Vec3, Vec3Swizzles, uvec2, vec2, vec3};

use super::triangles::Triangles;

/// It faces along the axis of this number.
pub(super) fn quad(size: Vec2, axis: usize, segments: UVec2) -> Triangles {
    let (right, down) =
        [(Vec3::NEG_Z, Vec3::NEG_Y), (Vec3::X, Vec3::Z), (Vec3::X, Vec3::NEG_Y)][axis];
    let mut mesh = Triangles::default();
    mesh.add_grid(segments, |uv| {
        let along = (uv - 0.5) * size;
        (right * along.x + down * along.y, down.cross(right), uv)
    });
    mesh
}

/// With an `apex` it is a prism: its top shrinks to an edge at that share of its width.
pub(super) fn cube(size: Vec3, segments: UVec3, apex: Option<f32>, is_atlas: bool) -> Triangles {
    /// The right and the down of each, in the order of an atlas of three by two.
    const FACES: [(Vec3, Vec3); 6] = [
        (Vec3::X, Vec3::NEG_Y),
        (Vec3::NEG_Z, Vec3::NEG_Y),
        (Vec3::NEG_X, Vec3::NEG_Y),
        (Vec3::Z, Vec3::NEG_Y),
        (Vec3::NEG_X, Vec3::NEG_Z),
        (Vec3::X, Vec3::NEG_Z),
    ];
    let mut mesh = Triangles::default();
    for (cell, (right, down)) in (0u32..).zip(FACES) {
        let outwards = down.cross(right);
        let normal = match apex {
            Some(_) if outwards == Vec3::Y => continue,
            Some(apex) if outwards.x != 0.0 => {
                let run = 0.5 + outwards.x * (0.5 - apex);
                vec3(outwards.x * size.y, run * size.x, 0.0).normalize_or(outwards)
            }
            _ => outwards,
        };
        let [columns, rows] = [right, down].map(|axis| segments.dot(axis.abs().as_uvec3()));
        mesh.add_grid(uvec2(columns, rows), |mut uv| {
            let mut point = 0.5 * outwards + right * (uv.x - 0.5) + down * (uv.y - 0.5);
            if let Some(apex) = apex {
                let (top, share_down) = (apex - 0.5, 0.5 - point.y);
                point.x = top + (point.x - top) * share_down;
                // A triangle shows its part of the texture, and does not squeeze it.
                uv.x = 0.5 + point.dot(right);
            }
            let in_atlas = (uvec2(cell % 3, cell / 3).as_vec2() + uv) / vec2(3.0, 2.0);
            (point * size, normal, if is_atlas { in_atlas } else { uv })
        });
    }
    mesh
}

/// A point of a profile, as its distance from the y axis and its height, after `turns` from +z.
fn revolved(profile: Vec2, turns: f32) -> Vec3 {
    // Both sides of the seam must be the very same points.
    let (x, z) = (TAU * turns.fract()).sin_cos();
    vec3(x * profile.x, profile.y, z * profile.x)
}

/// The direction at `angle` down from +y, in a profile.
fn from_top(angle: f32) -> Vec2 {
    vec2(angle.sin().max(0.0), angle.cos())
}

/// `radii` are across and up. The lower half of a hemisphere is pressed flat.
pub(super) fn sphere(radii: Vec2, is_hemisphere: bool, segments: UVec2) -> Triangles {
    const ROUNDING: f32 = 1e-6;
    let mut mesh = Triangles::default();
    mesh.add_grid(segments, |uv| {
        let direction = from_top(PI * uv.y);
        let (point, normal) = match is_hemisphere && direction.y < -ROUNDING {
            true => (vec2(direction.x * radii.x, 0.0), Vec2::NEG_Y),
            false => (direction * radii, (direction * radii.yx()).normalize_or(direction)),
        };
        (revolved(point, uv.x), revolved(normal, uv.x), uv)
    });
    mesh
}

pub(super) fn torus([inner, outer]: [f32; 2], segments: UVec2) -> Triangles {
    let mut mesh = Triangles::default();
    mesh.add_grid(segments, |uv| {
        let normal = Vec2::from_angle(TAU * uv.y.fract()) * vec2(-1.0, 1.0);
        let point = vec2(inner.midpoint(outer), 0.0) + 0.5 * (outer - inner) * normal;
        (revolved(point, uv.x + 0.5), revolved(normal, uv.x + 0.5), uv)
    });
    mesh
}

/// `radii` and `caps` are those of its top and of its bottom.
pub(super) fn cylinder(
    radii: [f32; 2],
    height: f32,
    caps: [bool; 2],
    segments: UVec2,
    is_atlas: bool,
) -> Triangles {
    let [top, bottom] = [vec2(radii[0], 0.5 * height), vec2(radii[1], -0.5 * height)];
    let normal = (bottom - top).perp().normalize_or(Vec2::X);
    let mut mesh = Triangles::default();
    mesh.add_grid(segments, |uv| {
        let shown = if is_atlas { uv * vec2(1.0, 0.5) } else { uv };
        (revolved(top.lerp(bottom, uv.y), uv.x), revolved(normal, uv.x), shown)
    });
    let ends = [(top, 1.0, vec2(0.0, 0.5)), (bottom, -1.0, vec2(0.5, 0.5))];
    for ((rim, up, corner), has_cap) in ends.into_iter().zip(caps) {
        if has_cap && rim.x > 0.0 {
            mesh.add_grid(segments.with_y(1), |share| {
                let outwards = if up > 0.0 { share.y } else { 1.0 - share.y };
                let uv = 0.5 + 0.5 * revolved(outwards * Vec2::X, share.x).xz() * vec2(1.0, up);
                let point = revolved(rim * vec2(outwards, 1.0), share.x);
                (point, up * Vec3::Y, if is_atlas { corner + 0.5 * uv } else { uv })
            });
        }
    }
    mesh
}

/// Its top, its side and its bottom each have all the `segments`, and a third of the texture.
pub(super) fn capsule(radius: f32, height: f32, segments: UVec2) -> Triangles {
    let mut mesh = Triangles::default();
    mesh.add_grid(segments * uvec2(1, 3), |uv| {
        let [on_top, on_side, on_bottom] =
            [0.0, 1.0, 2.0].map(|third| (3.0 * uv.y - third).clamp(0.0, 1.0));
        let normal = from_top(FRAC_PI_2 * (on_top + on_bottom));
        let point = radius * normal + vec2(0.0, (0.5 - on_side) * (height - 2.0 * radius));
        (revolved(point, uv.x + 0.5), revolved(normal, uv.x + 0.5), uv)
    });
    mesh
}

#[cfg(test)]
mod tests {
    use super::{
        super::{Primitive, PrimitiveKind as Kind},
        *,
    };

    fn made(kind: Kind, settings: &[(&str, &[f64])]) -> Triangles {
        let mut shape = Primitive::new(kind);
        settings.iter().for_each(|(name, value)| shape.set(name, value.to_vec()).unwrap());
        shape.triangles().unwrap()
    }

    #[test]
    fn shapes_have_their_volumes_and_face_as_their_normals_do() {
        let shapes = [
            (made(Kind::Cube, &[("size", &[1.0, 2.0, 3.0]), ("segments", &[2.0, 3.0, 4.0])]), 6.0),
            (made(Kind::Cube, &[("flip_faces", &[1.0]), ("offset", &[5.0, 0.0, 0.0])]), -1.0),
            (made(Kind::Prism, &[("size", &[2.0, 1.0, 3.0]), ("apex", &[0.2])]), 3.0),
            (made(Kind::Sphere, &[("radius", &[1.0]), ("height", &[4.0])]), 8.0 * PI / 3.0),
            (made(Kind::Torus, &[("radius", &[3.0]), ("inner_radius", &[1.0])]), 4.0 * PI * PI),
            (made(Kind::Cylinder, &[("radius", &[2.0])]), 4.0 * PI),
            (made(Kind::Cone, &[("radius", &[2.0]), ("height", &[3.0])]), 4.0 * PI),
            (made(Kind::Capsule, &[("radius", &[1.0]), ("height", &[3.0])]), 7.0 * PI / 3.0),
            (made(Kind::Quad, &[("normal", &[0.0]), ("offset", &[3.0, 0.0, 0.0])]), 1.0),
            (made(Kind::Quad, &[("normal", &[1.0]), ("offset", &[0.0, 3.0, 0.0])]), 1.0),
            (made(Kind::Sphere, &[("radius", &[1.0]), ("hemisphere", &[1.0])]), 2.0 * PI / 3.0),
        ];
        for (number, (mesh, expected)) in shapes.iter().enumerate() {
            let mut volume = 0.0;
            for corners in mesh.indices.as_chunks::<3>().0 {
                let [a, b, c] = corners.map(|index| mesh.positions[index as usize]);
                let normal: Vec3 = corners.iter().map(|&it| mesh.normals[it as usize]).sum();
                let front = (b - a).cross(c - a);
                // The rim of a hemisphere is smooth.
                let least = if number == 10 { 0.0 } else { 0.98 };
                let cosine = front.normalize().dot(normal.normalize());
                assert!(front.length() < 1e-6 || cosine > least, "shape {number}: {cosine}");
                volume += a.dot(front) / 6.0;
            }
            assert!((volume / expected - 1.0).abs() < 0.03, "shape {number}: {volume}");
        }
    }

    #[test]
    fn textures_lie_as_the_manual_says() {
        let atlas: &[(&str, &[f64])] = &[("atlas", &[1.0])];
        let points = [
            (made(Kind::Quad, &[("normal", &[1.0])]), vec3(-0.5, 0.0, -0.5), vec2(0.0, 0.0)),
            (made(Kind::Cube, atlas), vec3(0.5, 0.5, 0.5), vec2(1.0 / 3.0, 0.5)),
            (made(Kind::Cube, atlas), vec3(0.5, -0.5, -0.5), vec2(1.0, 1.0)),
            (made(Kind::Prism, atlas), vec3(0.0, 0.5, -0.5), vec2(5.0 / 6.0, 0.0)),
            (made(Kind::Sphere, &[]), vec3(0.5, 0.0, 0.0), vec2(0.25, 0.5)),
            (made(Kind::Torus, &[]), vec3(0.0, 0.15, -0.35), vec2(0.0, 0.25)),
            (made(Kind::Cylinder, &[]), vec3(0.5, -0.5, 0.0), vec2(0.25, 1.0)),
            (made(Kind::Cylinder, atlas), vec3(0.0, 0.5, 0.5), vec2(0.25, 1.0)),
            (made(Kind::Cylinder, atlas), vec3(0.0, -0.5, 0.5), vec2(0.75, 0.5)),
            (made(Kind::Capsule, &[]), vec3(-0.25, 0.25, 0.0), vec2(0.25, 1.0 / 3.0)),
        ];
        for (mesh, position, uv) in points {
            let is_there =
                |(at, has): (&Vec3, &Vec2)| at.distance(position) + has.distance(uv) < 1e-5;
            assert!(mesh.positions.iter().zip(&mesh.uvs).any(is_there), "{position} has no {uv}");
        }
    }
}
