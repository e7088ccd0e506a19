//! One player in the views that a game has: split screen, after tone mapping, and paused.

use ashfx::{
    Camera, Clip, Part, Place, Player, View,
    glam::{Mat4, Vec3, camera::rh, vec3},
};
use support::{Picture, REST, Rig, SIZE, on_gpu, rect, repository, run};

/// While the stock clips flash and shake.
const TIME: f64 = 0.1;

/// Three of a stock clip, which is as many as may flash at once.
fn skirmish(rig: &mut Rig, name: &str) -> Player {
    let clip = Clip::load(&mut rig.fx, repository(&format!("clips/{name}.toml"))).unwrap();
    let mut player = Player::new();
    for position in [vec3(0.5, 0.0, 4.0), vec3(-0.5, 0.0, -2.0), vec3(0.0, 0.0, 20.0)] {
        player.fire_clip(0.0, &clip, Place::in_world(position)).unwrap();
    }
    player
}

fn looking_from(z: f32, projection: Mat4) -> Camera {
    Camera::new(projection * rh::view::look_at_mat4(z * Vec3::Z, Vec3::ZERO, Vec3::Y))
}

fn with_far_plane(aspect: f32) -> Mat4 {
    rh::proj::vulkan::perspective(1.0, aspect, 0.1, 100.0)
}

/// One frame, with a recording for each part in each view.
fn frame_of(rig: &mut Rig, player: &mut Player, views: &[View], parts: &[Part]) -> Picture {
    rig.fill(&Picture::busy(SIZE));
    drop(rig.fx.begin_frame(views[0], TIME).unwrap());
    run(&rig.gpu, |commands| {
        for (&view, &part) in views.iter().flat_map(|view| parts.iter().map(move |it| (view, it))) {
            let mut frame = rig.fx.continue_frame(view).unwrap();
            frame.draw(&player.part(part)).unwrap();
            // SAFETY: `run` is recording and submits at once, and the target rests in `REST`.
            unsafe { frame.record(commands, REST, REST) }.unwrap();
        }
    });
    assert_eq!(player.failures(), []);
    rig.read()
}

#[test]
fn each_half_of_a_split_screen_is_as_if_it_were_alone_however_long_the_clock_is_paused() {
    on_gpu(|gpu| {
        let (width, height) = (SIZE.x / 2, SIZE.y);
        let projection = with_far_plane(width as f32 / height as f32);
        // They see the first two explosions in opposite orders, and only one sees the third.
        let halves = [(0, 9.0), (width, -9.0)];
        let view_of = |rig: &Rig, (x, z): (u32, f32)| {
            rig.view.viewport(rect(x as i32, 0, width, height)).camera(looking_from(z, projection))
        };
        let alone = halves.map(|half| {
            let mut rig = Rig::new(gpu);
            let (mut player, view) = (skirmish(&mut rig, "explosion"), view_of(&rig, half));
            frame_of(&mut rig, &mut player, &[view], &[Part::All]).crop(half.0, 0, width, height)
        });
        assert!(alone[0].differences(&Picture::busy(SIZE).crop(0, 0, width, height), 30) > 1000);

        let mut rig = Rig::new(gpu);
        let mut player = skirmish(&mut rig, "explosion");
        let views = halves.map(|half| view_of(&rig, half));
        for parts in [&[Part::All][..], &[Part::World, Part::Screen]].repeat(2) {
            let both = frame_of(&mut rig, &mut player, &views, parts);
            assert_eq!(halves.map(|(x, _)| both.crop(x, 0, width, height)), alone, "{parts:?}");
        }
    });
}

#[test]
fn the_screen_needs_no_depth_buffer_and_is_the_same_with_reversed_z_and_no_far_plane() {
    on_gpu(|gpu| {
        let aspect = SIZE.x as f32 / SIZE.y as f32;
        let endless = rh::proj::vulkan::perspective_infinite_reverse(1.0, aspect, 0.1);
        let cameras = [(with_far_plane(aspect), false), (endless, true)];
        let [usual, reversed] = cameras.map(|(projection, is_reversed)| {
            let mut rig = Rig::new(gpu);
            rig.retarget(|target| target.reversed_z(is_reversed));
            let mut player = skirmish(&mut rig, "heavy-hit");
            let view = rig.view.camera(looking_from(9.0, projection));
            frame_of(&mut rig, &mut player, &[view], &[Part::Screen])
        });
        let is_spark = |[red, _, blue, _]: [u8; 4]| red > blue.saturating_add(40);
        assert!(usual.count(is_spark) > 500);
        assert!(usual.differences(&Picture::busy(SIZE), 30) > 9000, "the manga frame");
        assert_eq!(usual.differences(&reversed, 2), 0);
    });
}
