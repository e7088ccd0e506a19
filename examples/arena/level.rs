//! The arena's stonework and props.

use std::f32::consts::TAU;

use ashfx::glam::{Mat4, Quat, Vec2, Vec2Swizzles, Vec3, Vec3Swizzles, vec2, vec3};
use host::{MeshData, Vertex};

pub const POOL_RADIUS: f32 = 6.0;
pub const DUMMY: Vec3 = vec3(4.7, 0.0, 7.0);
/// Where the water leaves its channel.
pub const SPOUT: Vec3 = vec3(0.0, 3.2, -5.0);
/// The middle of the pane of glass.
pub const PANE: Vec3 = vec3(-4.2, 1.55, 6.2);
const PANE_SIZE: Vec2 = vec2(3.8, 3.0);
/// Towards it. `lit.frag` has it too.
const SUN: Vec3 = vec3(-0.75, 0.5, 0.4);
const FLOOR_RADIUS: f32 = 16.0;
/// Of 16 places round the pool, those that leave the view open.
const PILLARS: std::ops::RangeInclusive<u32> = 4..=12;
const PILLAR_HEIGHT: f32 = 5.6;
const MARBLE: u32 = 0xe8dccc;
const BRICK: u32 = 0x9a6a58;
const BRASS: u32 = 0xf0c050;
const TEAL: u32 = 0x2c8890;

/// The foot of a pillar.
pub fn pillar(index: u32) -> Vec3 {
    (9.8 * Vec3::Z).rotate_y(TAU * index as f32 / 16.0)
}

pub fn stonework() -> MeshData {
    let mut mesh = MeshData::default();
    let column = [
        (0.85, 0.0, 0),
        (0.85, 0.35, BRICK),
        (0.58, 0.55, MARBLE),
        (0.48, PILLAR_HEIGHT - 0.7, MARBLE),
        (0.56, PILLAR_HEIGHT - 0.5, TEAL),
        (0.85, PILLAR_HEIGHT - 0.2, MARBLE),
        (0.85, PILLAR_HEIGHT, MARBLE),
        (0.0, PILLAR_HEIGHT, MARBLE),
    ];
    for foot in PILLARS.map(pillar) {
        mesh.add_turned(Mat4::from_translation(foot), 10, &column);
        let top = Mat4::from_translation(foot.with_y(PILLAR_HEIGHT + 0.45));
        add_lamp(&mut mesh, top * Mat4::from_scale(vec3(0.25, 0.45, 0.25)));
    }
    let kerb = [
        (POOL_RADIUS + 0.5, 0.0, 0),
        (POOL_RADIUS + 0.5, 0.16, MARBLE),
        (POOL_RADIUS - 0.1, 0.16, MARBLE),
        (POOL_RADIUS - 0.1, -1.5, TEAL),
    ];
    mesh.add_turned(Mat4::IDENTITY, 48, &kerb);
    // From the top row down, so that the seats face the pool.
    let mut seats = vec![(FLOOR_RADIUS + 5.0, 4.2, 0)];
    for row in (0..4).rev() {
        let (radius, top) = (FLOOR_RADIUS - 0.1 + 1.1 * row as f32, 2.1 + 0.7 * row as f32);
        let foot = if row == 0 { 0.0 } else { top - 0.7 };
        seats.extend([(radius, top, 0xc8a888), (radius, foot, BRICK)]);
    }
    mesh.add_turned(Mat4::IDENTITY, 32, &seats);
    for index in 0..32 {
        let turn = Mat4::from_rotation_y(TAU * index as f32 / 32.0);
        let banner = turn
            * Mat4::from_translation((FLOOR_RADIUS - 0.25) * Vec3::X)
            * Mat4::from_scale(vec3(0.1, 1.0, 1.0));
        let cloth = [0xc03030, TEAL][index % 2];
        mesh.add_turned(banner, 4, &[(0.0, 0.3, 0), (0.5, 0.8, BRASS), (0.5, 2.1, cloth)]);
    }
    add_channel(&mut mesh);
    add_pane_frame(&mut mesh);
    add_floor(&mut mesh);
    mesh
}

/// A beam from the far pillar to just behind the waterfall, which seems to run along it.
fn add_channel(mesh: &mut MeshData) {
    let place = Mat4::from_translation(SPOUT - vec3(0.0, 0.2, 0.15))
        * Mat4::from_scale(vec3(1.0, 0.35, 1.0))
        * Mat4::from_rotation_x(0.25 * TAU)
        * Mat4::from_rotation_y(0.125 * TAU);
    let outline = [(1.6, -4.8, 0), (1.6, -0.4, MARBLE), (1.75, 0.0, TEAL), (0.0, 0.0, BRICK)];
    mesh.add_turned(place, 4, &outline);
}

/// Rings of flagstones, with the pillars' shadows painted on.
fn add_floor(mesh: &mut MeshData) {
    const RINGS: u32 = 9;
    const STONES: u32 = 48;
    for (ring, stone) in (0..RINGS).flat_map(|ring| (0..STONES).map(move |stone| (ring, stone))) {
        let wear = ((ring * STONES + stone) as f32 * 0.618).fract();
        let sand =
            [vec3(196.0, 168.0, 136.0), vec3(160.0, 128.0, 112.0)][(ring + stone) as usize % 2];
        mesh.add_sheet(4, 4, |uv| {
            let inwards = (ring as f32 + uv.y) / RINGS as f32;
            let radius = FLOOR_RADIUS + (POOL_RADIUS - FLOOR_RADIUS) * inwards;
            let position =
                (radius * Vec3::X).rotate_y(TAU * ((stone as f32 + uv.x) / STONES as f32).fract());
            let light = Vec3::ONE.lerp(vec3(0.5, 0.55, 0.72), shadow(position.xz()));
            let color = sand * light * (0.92 + 0.08 * wear);
            let paint = color.extend(255.0).to_array().map(|it| it as u8);
            Vertex { position, uv, paint, ..Vertex::default() }
        });
    }
}

/// From 0 in the sun to 1 behind a pillar.
fn shadow(ground: Vec2) -> f32 {
    let cast = -SUN.xz() / SUN.y * PILLAR_HEIGHT;
    let of_pillar = |foot: Vec3| {
        let offset = ground - foot.xz();
        let along = (offset.dot(cast) / cast.length_squared()).clamp(0.0, 1.0);
        (2.0 - 2.5 * offset.distance(along * cast)).clamp(0.0, 1.0)
    };
    PILLARS.map(pillar).map(of_pillar).fold(0.0, f32::max)
}

/// A gem of fire, 2 units across, which gives light and takes none.
fn add_lamp(mesh: &mut MeshData, place: Mat4) {
    let first = mesh.vertices.len();
    mesh.add_turned(
        place,
        6,
        &[(0.0, -1.0, 0), (0.85, -0.45, 0xe04810), (0.85, 0.45, 0xff7820), (0.0, 1.0, 0xffa040)],
    );
    for vertex in &mut mesh.vertices[first..] {
        vertex.paint[3] = 0;
    }
}

/// It faces +z, and its origin is its middle.
pub fn pane() -> MeshData {
    let mut mesh = MeshData::default();
    mesh.add_sheet(1, 1, |uv| {
        let position = ((uv - 0.5) * PANE_SIZE).extend(0.0);
        Vertex { position, uv, paint: [70, 235, 190, 255], ..Vertex::default() }
    });
    mesh
}

/// Four bars round the pane.
fn add_pane_frame(mesh: &mut MeshData) {
    for side in 0..4 {
        let [length, across] = if side % 2 == 0 { PANE_SIZE.yx() } else { PANE_SIZE }.to_array();
        let turn = Quat::from_rotation_z(0.25 * TAU * side as f32);
        let place = Mat4::from_rotation_translation(turn, PANE + turn * Vec3::X * 0.5 * across);
        let end = 0.5 * length + 0.07;
        let bar = [(0.0, -end, 0), (0.07, -end, BRASS), (0.07, end, BRASS), (0.0, end, BRASS)];
        mesh.add_turned(place, 4, &bar);
    }
}

pub fn dummy() -> MeshData {
    let (wood, straw, band) = (0x70482c, 0xe0b860, 0x482818);
    let mut mesh = MeshData::default();
    let outline = [
        (0.5, 0.0, 0),
        (0.45, 0.14, wood),
        (0.09, 0.16, wood),
        (0.09, 1.0, wood),
        (0.34, 1.1, straw),
        (0.38, 1.5, straw),
        (0.38, 1.62, band),
        (0.4, 2.05, straw),
        (0.12, 2.2, straw),
        (0.24, 2.35, straw),
        (0.22, 2.6, straw),
        (0.0, 2.7, straw),
    ];
    mesh.add_turned(Mat4::IDENTITY, 9, &outline);
    let across = Mat4::from_rotation_translation(Quat::from_rotation_x(0.25 * TAU), 1.9 * Vec3::Y);
    mesh.add_turned(
        across,
        6,
        &[(0.0, -0.8, 0), (0.08, -0.8, wood), (0.08, 0.8, wood), (0.0, 0.8, wood)],
    );
    mesh
}

/// Its bow is towards +x, and its waterline at y = 0.
pub fn boat() -> MeshData {
    let (hull, deck, sail) = (0x804020, 0xe8b878, 0xffffff);
    let mut mesh = MeshData::default();
    let planks = [
        (0.0, -0.35, 0),
        (0.6, -0.3, hull),
        (1.1, 0.35, hull),
        (0.9, 0.35, sail),
        (0.0, 0.28, deck),
    ];
    mesh.add_turned(Mat4::from_scale(vec3(1.0, 1.0, 0.42)), 8, &planks);
    let rigging = [
        (0.1, 0.2, 0),
        (0.1, 0.55, deck),
        (0.8, 0.57, sail),
        (0.14, 1.9, sail),
        (0.0, 2.2, 0xc03030),
    ];
    mesh.add_turned(Mat4::from_scale(vec3(1.0, 1.0, 0.25)), 4, &rigging);
    mesh
}
