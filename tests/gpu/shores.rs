//! Water is no shore.

use ashfx::{
    Clip, Cloak, CopyMode, Effect, Layer, Place, Player, Script, Whirlpool,
    ash::vk::{Format, ImageUsageFlags as Usage, SampleCountFlags as Samples},
    glam::{Mat4, UVec2, Vec2, Vec3, vec3},
};
use support::{
    Picture, REST, Rig, SIZE,
    busy::{camera, square},
    on_gpu, on_modern_gpu,
    picture::{BLUE, RED},
    run, texture,
};

use crate::depth::Host;

/// Open water with red foam.
fn plane(origin: Vec3, side: f32) -> Whirlpool {
    let water = Whirlpool::new(origin, Vec2::splat(side)).cells(16).scale(0.0).depth(0.0);
    water.water_color(Vec3::Z).foam_color(Vec3::X).shore_foam(0.8)
}

fn with_green_foam(planes: &[Whirlpool]) -> Vec<Whirlpool> {
    planes.iter().map(|plane| plane.foam_color(Vec3::Y)).collect()
}

fn draw(rig: &mut Rig, planes: &[Whirlpool]) -> Picture {
    rig.frame(1.0, |frame| planes.iter().for_each(|plane| frame.draw(plane).unwrap()));
    rig.read()
}

/// The pixels that the foam's colour changes.
fn foam(mut picture_of: impl FnMut(&[Whirlpool]) -> Picture, planes: &[Whirlpool]) -> usize {
    picture_of(planes).differences(&picture_of(&with_green_foam(planes)), 0)
}

fn layouts() -> [Vec<Whirlpool>; 4] {
    let funnel = plane(vec3(1.0, 0.3, 0.0), 9.0).cells(5).scale(0.7).depth(3.0).wave_speed(-1.0);
    let tile = |i: u8| plane(vec3(f32::from(i % 5), 0.0, f32::from(i / 5)), 1.0).cells(2);
    [
        vec![plane(-5.0 * Vec3::X, 10.0), plane(5.0 * Vec3::X, 10.0)],
        vec![funnel, plane(Vec3::ZERO, 30.0)],
        vec![plane(Vec3::ZERO, 30.0), funnel],
        (0..25).map(tile).collect(),
    ]
}

#[test]
fn planes_that_meet_or_overlap_make_no_foam() {
    on_gpu(|gpu| {
        let mut rig = Rig::new(gpu);
        rig.view = rig.view.camera(camera());
        for mode in [CopyMode::Planned, CopyMode::EveryDraw] {
            rig.fx.set_copy_mode(mode);
            for (index, planes) in layouts().iter().enumerate() {
                let picture_of = |planes: &[Whirlpool]| {
                    rig.fill(&Picture::plain(SIZE, BLUE));
                    draw(&mut rig, planes)
                };
                assert_eq!(foam(picture_of, planes), 0, "layout {index}");
            }
        }
    });
}

#[test]
fn nor_do_they_in_the_hosts_depth_buffer_or_across_recordings() {
    on_modern_gpu(|gpu| {
        for (format, samples, reversed_z) in [
            (Format::D16_UNORM, Samples::TYPE_1, false),
            (Format::D32_SFLOAT, Samples::TYPE_4, true),
        ] {
            let mut host = Host::new(gpu, format, Usage::SAMPLED, samples, reversed_z);
            for (index, planes) in layouts()[..3].iter().enumerate() {
                let picture_of = |planes: &[Whirlpool]| {
                    host.draw_pillars(&[]);
                    let rig = &mut host.rig;
                    rig.draw(1.0, &[&planes[0]]);
                    let mut frame = rig.fx.continue_frame(rig.view).unwrap();
                    frame.draw(&planes[1]).unwrap();
                    // SAFETY: `run` is recording and submits at once, and the target rests in `REST`.
                    run(gpu, |commands| unsafe { frame.record(commands, REST, REST) }.unwrap());
                    rig.read()
                };
                assert_eq!(foam(picture_of, planes), 0, "layout {index} on {format:?}");
            }
        }
    });
}

#[test]
fn nor_does_the_water_of_a_clip() {
    on_gpu(|gpu| {
        let mut rig = Rig::new(gpu);
        rig.view = rig.view.camera(camera());
        let clip = Clip::new(Script::new(9.0).layer(Layer::new(plane(Vec3::ZERO, 4.0)))).unwrap();
        let mut player = Player::new();
        player.fire_clip(0.4, &clip, Place::in_world(vec3(2.0, -0.4, 1.0)).scale(2.0)).unwrap();
        let picture_of = |planes: &[Whirlpool]| {
            rig.picture(&Picture::plain(SIZE, BLUE), 1.0, &[&player, &planes[0]])
        };
        assert_eq!(foam(picture_of, &[plane(Vec3::ZERO, 30.0)]), 0);
    });
}

#[test]
fn a_wall_between_two_planes_is_a_shore_until_it_dissolves() {
    on_gpu(|gpu| {
        let mut rig = Rig::new(gpu);
        rig.view = rig.view.camera(camera());
        let red = texture(&mut rig.fx, &Picture::plain(UVec2::ONE, RED));
        let model = Mat4::from_scale(vec3(8.0, 4.0, 1.0));
        let wall = Cloak::on_mesh(square(&mut rig.fx).unwrap(), model).sprite(red);
        let [standing, gone] = [0.0, 1.0].map(|progress| {
            let picture_of = |planes: &[Whirlpool]| {
                let effects: [&dyn Effect; 3] = [&planes[0], &wall.progress(progress), &planes[1]];
                rig.picture(&Picture::plain(SIZE, BLUE), 1.0, &effects)
            };
            foam(picture_of, &layouts()[0])
        });
        assert!(standing > 100 && gone == 0, "{standing} and {gone}");
    });
}
