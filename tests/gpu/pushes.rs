//! A shockwave's push and a cloak's bend follow the effect's size, wherever it is placed.

use ashfx::{
    Camera, Clip, Cloak, CopyMode, Effect, EffectInstance, Layer, Place, Player, Script, Shockwave,
    View, ViewTransform,
    glam::{Mat4, UVec2, Vec2, Vec3, vec2},
};
use support::{Picture, Rig, SIZE, busy::square, on_gpu, picture::MAGENTA, texture};

const MIDDLE: Vec2 = vec2(80.0, 48.0);

/// The farthest that any pixel is moved sideways.
fn push_of(rig: &mut Rig, effect: &dyn Effect) -> f32 {
    let ramp = Picture::new(SIZE, |x, _| [x as u8, 0, 0, 255]);
    rig.picture(&ramp, 0.0, &[effect]).errors(&ramp).max().unwrap().into()
}

fn bent(rig: &mut Rig, cloak: Cloak) -> Cloak {
    let white = texture(&mut rig.fx, &Picture::plain(UVec2::ONE, [255; 4]));
    cloak.sprite(white).distortion_noise(white).progress(1.0).distortion_strength(0.35)
}

/// A wave and a cloak of one size, about the origin.
fn effects(rig: &mut Rig, size: f32) -> [EffectInstance; 2] {
    let wave = Shockwave::new(Vec2::ZERO, size).strength(1.0);
    [wave.into(), bent(rig, Cloak::new(Vec2::ZERO, Vec2::splat(size))).into()]
}

#[track_caller]
fn assert_halved(whole: f32, half: f32) {
    assert!(whole >= 6.0 && (whole - 2.0 * half).abs() <= 1.0, "{whole} and {half}");
}

#[test]
fn they_follow_the_zoom_whatever_the_worlds_unit_is() {
    on_gpu(|gpu| {
        let mut rig = Rig::new(gpu);
        let mut pushes = |size: f32, scale: f32| {
            let camera = ViewTransform::IDENTITY.with_scale(scale).with_offset(MIDDLE);
            rig.view = View::new(rig.target).transform(camera);
            effects(&mut rig, size).map(|effect| push_of(&mut rig, &effect))
        };
        let (whole, half) = (pushes(128.0, 1.0), pushes(128.0, 0.5));
        assert_halved(whole[0], half[0]);
        assert_halved(whole[1], half[1]);
        assert_eq!(pushes(2.0, 64.0), whole);
    });
}

#[test]
fn they_do_not_jump_as_a_camera_passes_through_the_identity() {
    on_gpu(|gpu| {
        let mut rig = Rig::new(gpu);
        let cloak = bent(&mut rig, Cloak::new(MIDDLE, Vec2::splat(40.0)));
        let pushes = [0.0, 1.0].map(|x| {
            rig.view = rig.view.transform(ViewTransform::IDENTITY.with_offset(x * Vec2::X));
            push_of(&mut rig, &cloak)
        });
        assert_eq!(pushes[0], pushes[1]);
    });
}

#[test]
fn they_follow_a_clips_scale_and_its_distance() {
    on_gpu(|gpu| {
        let mut rig = Rig::new(gpu);
        rig.view = rig.view.camera(Camera::look_at(Vec3::ZERO, Vec3::NEG_Z, 1.0, 160.0 / 96.0));
        for effect in effects(&mut rig, 128.0) {
            let clip = Clip::new(Script::new(1.0).pixels_per_unit(50.0).layer(Layer::new(effect)))
                .unwrap();
            let mut push_at = |place| {
                let mut player = Player::new();
                player.fire_clip(0.0, &clip, place).unwrap();
                push_of(&mut rig, &player)
            };
            assert_halved(push_at(Place::at(MIDDLE)), push_at(Place::at(MIDDLE).scale(0.5)));
            let ahead = |distance: f32| Place::in_world(distance * Vec3::NEG_Z);
            assert_halved(push_at(ahead(1.6)), push_at(ahead(3.2)));
        }
    });
}

#[test]
fn a_meshs_bend_shrinks_with_distance_up_to_the_far_plane() {
    on_gpu(|gpu| {
        let mut rig = Rig::new(gpu);
        rig.view = rig.view.camera(Camera::look_at(Vec3::ZERO, Vec3::NEG_Z, 1.0, 160.0 / 96.0));
        let mesh = square(&mut rig.fx).unwrap();
        let [near, far] = [50.5, 101.0].map(|distance| {
            let model = Mat4::from_translation(distance * Vec3::NEG_Z)
                * Mat4::from_rotation_x(1.0)
                * Mat4::from_scale(Vec3::splat(40.0));
            let cloak = bent(&mut rig, Cloak::on_mesh(mesh, model));
            push_of(&mut rig, &cloak)
        });
        assert_halved(near, far);
    });
}

#[test]
fn turned_ones_read_only_what_is_copied() {
    on_gpu(|gpu| {
        let (mut rig, background) = (Rig::new(gpu), Picture::busy(SIZE));
        rig.fx.set_copy_mode(CopyMode::ShowReach);
        let size = vec2(50.0, 9.0);
        let wave = Shockwave::new(Vec2::ZERO, 0.0).size(size).strength(1.0).fringe(0.5);
        let cloak = Cloak::new(Vec2::ZERO, size).progress(1.0).distortion_strength(0.9);
        for turn in [0.7, 2.0, 3.3, 5.0] {
            let camera = ViewTransform::IDENTITY.with_scale(1.5).with_rotation(turn);
            rig.view = rig.view.transform(camera.with_offset(MIDDLE));
            for effect in [&wave as &dyn Effect, &cloak] {
                let drawn = rig.picture(&background, 0.0, &[effect]);
                assert_eq!(drawn.count(|pixel| pixel == MAGENTA), 0, "{turn}");
                assert!(drawn.differences(&background, 8) > 50, "{turn}");
            }
        }
    });
}
