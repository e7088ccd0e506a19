//! What has dissolved of a cloak writes no depth, and its mesh still shows the right faces.

use ashfx::{
    Camera, Cloak, Cull, Effect, MeshDesc, MeshId, Renderer, TextureId,
    ash::vk::{Format, ImageUsageFlags as Usage, SampleCountFlags as Samples},
    glam::{Mat4, UVec2, Vec2, Vec3, vec3},
};
use support::{
    Picture, Rig, SIZE,
    busy::{SQUARE_INDICES, SQUARE_UVS, camera, square},
    on_gpu, on_modern_gpu,
    picture::{BLUE, RED},
    texture,
};

use crate::depth::Host;

const GREEN: [u8; 4] = [0, 255, 0, 255];

fn plain(rig: &mut Rig, color: [u8; 4]) -> TextureId {
    texture(&mut rig.fx, &Picture::plain(UVec2::ONE, color))
}

/// Some of the faces of a cube of side 5, each with the whole texture and its front outwards.
fn cube(fx: &mut Renderer, faces: &[usize]) -> MeshId {
    let turns = [(0, 0), (0, 1), (0, 2), (0, 3), (1, 0), (3, 0)];
    let (mut positions, mut uvs, mut indices) = (Vec::new(), Vec::<Vec2>::new(), Vec::new());
    for &face in faces {
        let [pitch, yaw] =
            <[u8; 2]>::from(turns[face]).map(|it| (90.0 * f32::from(it)).to_radians());
        let corner = |uv: Vec2| vec3(uv.x - 0.5, 0.5 - uv.y, 0.5).rotate_x(pitch).rotate_y(yaw);
        indices.extend(SQUARE_INDICES.iter().rev().map(|index| index + positions.len() as u32));
        positions.extend(SQUARE_UVS.map(|uv| 5.0 * corner(uv)));
        uvs.extend(SQUARE_UVS);
    }
    fx.add_mesh(&MeshDesc::new(&positions, &uvs, &indices)).unwrap()
}

const ALL_FACES: [usize; 6] = [0, 1, 2, 3, 4, 5];

/// A wall behind a cloak shows through its holes and nowhere else, whichever is drawn first.
fn assert_only_what_is_left_hides<T>(
    host: &mut T,
    rig_of: fn(&mut T) -> &mut Rig,
    clear: fn(&mut T),
) {
    let rig = rig_of(host);
    let (red, green) = (plain(rig, RED), plain(rig, GREEN));
    let behind =
        Mat4::from_translation(vec3(0.0, -6.0, -6.0)) * Mat4::from_scale(Vec3::splat(40.0));
    let wall = Cloak::on_mesh(square(&mut rig.fx).unwrap(), behind).sprite(green).progress(0.0);
    for faces in [&ALL_FACES[..], &ALL_FACES[1..]] {
        let mesh = cube(&mut rig_of(host).fx, faces);
        for progress in [0.55, 1.0] {
            let cloak = Cloak::on_mesh(mesh, Mat4::from_rotation_y(0.5)).sprite(red);
            let cloak = cloak.progress(progress).edge_width(0.0).distortion_strength(0.0);
            let mut draw = |effects: &[&dyn Effect]| {
                clear(host);
                rig_of(host).draw(0.0, effects);
                rig_of(host).read()
            };
            let (wall_last, wall_first) = (draw(&[&cloak, &wall]), draw(&[&wall, &cloak]));
            assert_eq!(wall_last.differences(&wall_first, 1), 0, "{faces:?} at {progress}");
            assert_eq!(wall_last.count(|it| it == RED) > 300, progress < 1.0);
            assert_eq!(wall_last.crop(55, 25, 50, 45).count(|it| it[2] > 0), 0);
        }
    }
}

#[test]
fn only_what_is_left_of_a_mesh_hides_later_ones() {
    on_modern_gpu(|gpu| {
        let mut rig = Rig::new(gpu);
        rig.view = rig.view.camera(camera());
        assert_only_what_is_left_hides(
            &mut rig,
            |rig| rig,
            |rig| rig.fill(&Picture::plain(SIZE, BLUE)),
        );
        for (usage, samples, reversed_z) in
            [(Usage::SAMPLED, Samples::TYPE_1, true), (Usage::empty(), Samples::TYPE_4, false)]
        {
            let mut host = Host::new(gpu, Format::D32_SFLOAT, usage, samples, reversed_z);
            assert_only_what_is_left_hides(
                &mut host,
                |host| &mut host.rig,
                |host| host.draw_pillars(&[]),
            );
        }
    });
}

#[test]
fn a_closed_mesh_shows_only_its_near_side_under_any_camera() {
    on_modern_gpu(|gpu| {
        for reversed_z in [false, true] {
            let mut host =
                Host::new(gpu, Format::D32_SFLOAT, Usage::empty(), Samples::TYPE_1, reversed_z);
            let red = plain(&mut host.rig, RED);
            // The camera sees the first face and the top.
            let meshes = [&ALL_FACES[..], &[0, 5]].map(|faces| cube(&mut host.rig.fx, faces));
            let usual = host.camera();
            for (camera, mirror) in [(usual, 1.0), (usual, -1.0), (usual.flip_y(), 1.0)] {
                host.rig.view = host.rig.view.camera(camera);
                let [whole, near_side] = meshes.map(|mesh| {
                    let cloak = Cloak::on_mesh(mesh, Mat4::from_scale(vec3(mirror, 1.0, 1.0)));
                    host.draw_pillars(&[]);
                    host.rig.draw(0.0, &[&cloak.sprite(red).tint(0.3 * Vec3::Y)]);
                    host.rig.read()
                });
                assert_eq!(whole, near_side, "{reversed_z}, {mirror}");
                assert!(whole.count(|it| it == RED) > 300);
            }
        }
    });
}

#[test]
fn from_inside_a_closed_mesh_shows_its_inside() {
    on_gpu(|gpu| {
        let mut rig = Rig::new(gpu);
        rig.view = rig.view.camera(Camera::look_at(Vec3::Z, Vec3::ZERO, 1.0, 160.0 / 96.0));
        let cloak = Cloak::on_mesh(cube(&mut rig.fx, &ALL_FACES), Mat4::IDENTITY);
        let drawn = rig.picture(&Picture::plain(SIZE, BLUE), 0.0, &[&cloak.tint(Vec3::X)]);
        assert_eq!(drawn.count(|it| it == BLUE), 0);
    });
}

#[test]
fn the_near_side_of_an_open_mesh_ends_on_top_in_any_order_of_triangles() {
    on_gpu(|gpu| {
        let (mut rig, background) = (Rig::new(gpu), Picture::busy(SIZE));
        rig.view = rig.view.camera(camera());
        let cloak =
            |mesh| Cloak::on_mesh(mesh, Mat4::IDENTITY).progress(1.0).distortion_strength(0.6);
        let [one, other] = [[0, 5, 2, 4], [4, 2, 5, 0]].map(|faces| {
            let mesh = cube(&mut rig.fx, &faces);
            [Cull::None, Cull::Back]
                .map(|cull| rig.picture(&background, 0.0, &[&cloak(mesh).cull(cull)]))
        });
        assert_eq!(one[0], other[0]);
        assert_eq!(one[0].crop(65, 30, 30, 30), one[1].crop(65, 30, 30, 30));
        assert!(one[0].differences(&background, 8) > 1000);
    });
}
