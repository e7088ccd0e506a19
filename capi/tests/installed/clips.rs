//! Packs a clip for the example and `consumer/clips.cpp`, and draws from Rust what they drew.

use std::{fs, path::Path};

use ashfx::{
    Camera, Clip, Facing, Place, Player, Renderer, Sprite,
    glam::{Mat4, Quat, UVec2, Vec3, vec2, vec3},
    scene::Scene,
};
use support::{
    Picture, RGBA8, Rig, image_info, on_gpu, picture::RED, renderer, repository, texture,
};

const SOURCE: &str = "tests/data/clips/blast.toml";

pub fn pack(folder: &Path) {
    let scene = Scene::load(&mut Renderer::without_device().unwrap(), repository(SOURCE)).unwrap();
    fs::write(folder.join("blast.ashfx"), scene.pack().unwrap()).unwrap();
}

pub fn compare(folder: &Path) {
    on_gpu(|gpu| {
        let mut rig = Rig::of(gpu, renderer(gpu, 1), image_info(RGBA8, UVec2::new(320, 180)));
        let clip = Clip::load(&mut rig.fx, repository(SOURCE)).unwrap();
        as_the_example(&mut rig, &clip, folder);
        as_the_suite(&mut rig, &clip, folder);
    });
}

fn as_the_example(rig: &mut Rig, clip: &Clip, folder: &Path) {
    let mut player = Player::new();
    player.fire_clip(0.5, clip, Place::at(vec2(220.0, 100.0))).unwrap();
    let [without, with] = ["stack.png", "clip.png"].map(|name| Picture::open(&folder.join(name)));
    assert_eq!(rig.picture(&without, 0.75, &[&player]), with);
    assert!(with.differences(&without, 8) > 1000);
}

fn as_the_suite(rig: &mut Rig, clip: &Clip, folder: &Path) {
    let red = texture(&mut rig.fx, &Picture::plain(UVec2::ONE, RED));
    let mut player = Player::new();
    let place = Place::at(vec2(80.0, 60.0)).scale(1.5).rotation(1.5);
    let playback = player.fire_clip(0.0, clip, place).unwrap();
    player.set_parameter(playback, "power", &[2.0]).unwrap();
    player.set_parameter(playback, "tint", &[0.0, 0.5, 1.0]).unwrap();
    player.set_texture(playback, "badge", red).unwrap();
    let turned =
        Place::in_world(vec3(0.5, 0.25, 0.5)).orientation(Quat::from_xyzw(0.0, 0.25, 0.25, 1.0));
    player.fire_clip(0.125, clip, turned.facing(Facing::Plane(Vec3::Z))).unwrap();
    player.fire_clip(0.0, clip, Place::default()).unwrap();

    let backdrop = Picture::open(&repository("tests/data/reference/backdrop.png"));
    let backdrop = texture(&mut rig.fx, &backdrop);
    let backdrop = Sprite::new(vec2(160.0, 90.0), vec2(320.0, 180.0)).sprite(backdrop);
    rig.view = rig.view.camera(Camera::new(Mat4::IDENTITY));
    rig.draw(0.25, &[&backdrop, &player]);
    assert_eq!(rig.read(), Picture::open(&folder.join("clips.png")));
}
