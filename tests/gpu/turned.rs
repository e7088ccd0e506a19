//! A clip that is turned in the world, what its shaders know of the camera, and the sprite's blends.

use ashfx::{
    Blend, Camera, Clip, Facing, Layer, Manga, Place, Player, Renderer, Script, Sprite, Whirlpool,
    ash::vk::Format,
    glam::{Mat4, Quat, Vec2, Vec3, Vec4, vec3, vec4},
    scene::Scene,
};
use support::{Picture, Rig, SIZE, image_info, on_gpu, renderer, texture};

use crate::facing::{ASPECT, BLACK, hit, looking, on_black};

/// A scene's layer that plays a clip with these effects. The folder holds its file.
fn clip_layer(effects: &str) -> (String, tempfile::TempDir) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("clip.toml");
    std::fs::write(&path, format!("version = 1\nduration = 9\n{effects}")).unwrap();
    (format!("[[effect]]\nkind = 'clip'\nclip = '{}'\n", path.display()), folder)
}

#[test]
fn a_clips_angles_are_those_of_a_mesh() {
    let torus = "[[effect]]\nkind = 'cloak'\nmesh = 'torus'\nprogress = 0\nscale = [2, 2, 3]\n";
    let (clip, _folder) = clip_layer(torus);
    let table = looking(vec3(0.0, 1.0, 5.0), Vec3::ZERO).0;
    let keys = "position = [1, 0, 0]\nangles = { keys = [[0, [0, 0, 0]], [2, [80, 120, 40]]] }";
    on_gpu(|gpu| {
        let mut rig = Rig::new(gpu);
        let [mesh, played] = [torus, &clip]
            .map(|layer| on_black(&mut rig, &format!("time = 1\n{table}{layer}{keys}")));
        let unturned = on_black(&mut rig, &format!("{table}{clip}{keys}"));
        assert!(played.differences(&unturned, 8) > 500);
        assert!(played.differences(&mesh, 2) <= 2);
    });
}

#[test]
fn a_whirlpool_turns_with_its_clip() {
    let water = Whirlpool::new(Vec3::ZERO, Vec2::splat(6.0)).sun(Vec3::ONE);
    let clip = Clip::new(Script::new(1.0).layer(Layer::new(water))).unwrap();
    let turn = Quat::from_rotation_x(1.0) * Quat::from_rotation_y(0.5);
    let camera = looking(vec3(0.0, 3.0, 9.0), Vec3::ZERO).1;
    let black = Picture::plain(SIZE, BLACK);
    on_gpu(|gpu| {
        let mut rig = Rig::new(gpu);
        let mut player = Player::new();
        let refused = player.fire_clip(0.0, &clip, Place::default().orientation(turn * 0.0));
        assert!(refused.unwrap_err().to_string().contains("orientation"));
        // The length of the quaternion does not count.
        player.fire_clip(0.0, &clip, Place::in_world(Vec3::ZERO).orientation(turn * 2.0)).unwrap();
        rig.view = rig.view.camera(camera);
        let played = rig.picture(&black, 0.0, &[&player]);
        rig.view = rig.view.camera(Camera::new(camera.view_projection() * Mat4::from_quat(turn)));
        let expected = rig.picture(&black, 0.0, &[&water]);
        assert!(expected.differences(&black, 8) > 1000);
        assert!(played.differences(&expected, 2) <= 2);
    });
}

#[test]
fn a_shader_has_the_eye_and_the_view_direction_in_its_clips_world() {
    let shader = support::repository("tests/data/facing/eye.frag");
    let (eye, at) = (vec3(3.0, 2.0, 6.0), vec3(1.0, 0.0, 0.0));
    let model = Mat4::from_translation(at)
        * Mat4::from_rotation_y(0.5)
        * Mat4::from_scale(Vec3::splat(2.0));
    let place = format!("position = {at}\nangles = [0, {}, 0]\nscale = 2", 0.5f32.to_degrees());
    let (table, perspective) = looking(eye, at);
    let ahead = (at - eye).normalize();
    let cameras = [("", perspective), ("height = 5\n", Camera::orthographic(eye, at, 5.0, ASPECT))];
    on_gpu(|gpu| {
        let mut rig = Rig::new(gpu);
        for (key, camera) in cameras {
            let (x, y) = (110, 20);
            let point = hit(&camera, model, x, y).unwrap().extend(0.0);
            // An orthographic camera's eye is on its near plane.
            let eye = model.inverse().transform_point3(if key.is_empty() {
                eye
            } else {
                eye + 0.1 * ahead
            });
            let ahead = model.inverse().transform_vector3(ahead).normalize();
            let way = if key.is_empty() { (point - eye).normalize() } else { ahead };
            for (shown, value) in [eye / 10.0, ahead, point / 10.0, way].into_iter().enumerate() {
                let (clip, _folder) = clip_layer(&format!(
                    "[[effect]]\nkind = 'shader'\nshader = '{}'\nsize = [900, 900]\n\
                    facing = 'plane'\nparams.shown = {shown}",
                    shader.display()
                ));
                let [r, g, b, _] =
                    on_black(&mut rig, &format!("{table}{key}{clip}{place}")).at(x, y);
                let found = Vec3::from([r, g, b].map(f32::from)) / 127.5 - 1.0;
                assert!(found.abs_diff_eq(value, 0.006), "{key}{shown}: {found}, not {value}");
            }
        }
    });
}

#[test]
fn a_mangas_pen_follows_its_clips_scale_at_any_distance() {
    let manga = |halftone, outline| Manga::new(1.0).halftone(halftone).outline(outline);
    let clip = Clip::new(Script::new(1.0).layer(Layer::new(manga(4.0, 1.5)))).unwrap();
    let busy = Picture::new(SIZE, |x, y| [(x / 20 * 30) as u8, (y / 20 * 50) as u8, 120, 255]);
    on_gpu(|gpu| {
        let mut rig = Rig::new(gpu);
        rig.view = rig.view.camera(looking(vec3(0.0, 0.0, 5.0), Vec3::ZERO).1);
        let expected = rig.picture(&busy, 0.0, &[&manga(8.0, 3.0)]);
        assert!(expected.differences(&rig.picture(&busy, 0.0, &[&manga(4.0, 1.5)]), 8) > 1000);
        for place in [Place::at(0.5 * SIZE.as_vec2()), Place::in_world(Vec3::ZERO)] {
            let mut player = Player::new();
            player.fire_clip(0.0, &clip, place.scale(2.0)).unwrap();
            assert_eq!(rig.picture(&busy, 0.0, &[&player]), expected, "{place:?}");
        }
    });
}

#[test]
fn a_sprite_blends_by_its_alpha_on_every_kind_of_target() {
    let decode = |value: f32| ((value + 0.055) / 1.055).powf(2.4);
    let encode = |value: f32| 1.055 * value.powf(1.0 / 2.4) - 0.055;
    let (under, over, alpha) = (0.6, 0.4, 0.5);
    on_gpu(|gpu| {
        for format in [Format::R8G8B8A8_UNORM, Format::R8G8B8A8_SRGB, Format::R16G16B16A16_SFLOAT] {
            let mut rig = Rig::of(gpu, renderer(gpu, 1), image_info(format, (8, 8).into()));
            let white = texture(&mut rig.fx, &Picture::plain((1, 1).into(), [255; 4]));
            let sprite = Sprite::new(Vec2::splat(4.0), Vec2::splat(8.0)).sprite(white);
            let grey = |value, alpha| -> Vec4 { vec4(value, value, value, alpha) };
            let is_linear = format != Format::R8G8B8A8_UNORM;
            let [u, o] = [under, over].map(|it| if is_linear { decode(it) } else { it });
            for (blend, expected) in [
                (Blend::Over, u + (o - u) * alpha),
                (Blend::Add, u + o * alpha),
                (Blend::Subtract, u - o * alpha),
                (Blend::Multiply, u * (1.0 + (o - 1.0) * alpha)),
            ] {
                let blended = sprite.modulate(grey(over, alpha)).blend(blend);
                rig.draw(0.0, &[&sprite.modulate(grey(under, 1.0)), &blended]);
                let expected = 255.0 * if is_linear { encode(expected) } else { expected };
                let found = f32::from(rig.read().at(4, 4)[0]);
                assert!((found - expected).abs() < 1.6, "{blend:?} on {format:?}: {found}");
            }
            let mut frame = rig.fx.begin_frame(rig.view, 0.0).unwrap();
            assert!(frame.draw(&sprite.blend(Blend::Replace)).is_err());
        }
    });
}

#[test]
fn a_facing_is_packed_and_saved() {
    let sprite = "[[effect]]\nkind = 'sprite'\nsize = [300, 300]\nblend = 'add'\n";
    let table = looking(vec3(3.0, 3.0, 5.0), Vec3::ZERO).0;
    on_gpu(|gpu| {
        let mut rig = Rig::new(gpu);
        let mut play =
            |layer: &str| on_black(&mut rig, &format!("{table}{layer}position = [0, 0, 0]"));
        let (plain, _plain_folder) = clip_layer(sprite);
        let (layer, folder) = clip_layer(&format!("{sprite}facing = 'plane'\naxis = [0, 1, 0]"));
        let expected = play(&layer);
        assert!(expected.differences(&play(&plain), 8) > 300);

        let path = folder.path().join("clip.toml");
        let mut scene = Scene::load(&mut Renderer::without_device().unwrap(), &path).unwrap();
        std::fs::write(path.with_extension("ashfx"), scene.pack().unwrap()).unwrap();
        assert_eq!(play(&layer.replace(".toml", ".ashfx")), expected);
        scene.layers_mut()[0].set_facing(Facing::Camera).unwrap();
        scene.save(&path).unwrap();
        assert_eq!(play(&layer), play(&plain));
    });
}
