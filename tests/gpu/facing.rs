//! Flat layers that stand upright or lie in a plane are true quads in the world.

use ashfx::{
    Camera, Clip, CopyMode, Draw, Effect, Facing, Layer, Painter, Place, Player, Quad, Script,
    ShaderDesc, ShaderId, Shape, Shockwave, Sprite,
    ash::vk::SampleCountFlags as Samples,
    glam::{EulerRot, Mat4, Quat, Vec2, Vec3, Vec3Swizzles, Vec4, vec2, vec3},
    scene::Scene,
};
use support::{
    Picture, RGBA8, Rig, SIZE, image_info, on_gpu,
    picture::{BLUE, MAGENTA, RED},
    renderer, repository, texture,
};

pub const BLACK: [u8; 4] = [0, 0, 0, 255];
pub const ASPECT: f32 = SIZE.x as f32 / SIZE.y as f32;

/// A scene that can name the files of `tests/data/facing`.
pub fn parse(rig: &mut Rig, text: &str) -> Scene {
    let text = format!("version = 1\nsize = [160, 96]\n{text}");
    // SAFETY: this project packed the clip in that folder.
    unsafe { rig.fx.trust_packed_clips(true) };
    Scene::parse(&mut rig.fx, &text, repository("tests/data/facing/scene.toml")).unwrap()
}

/// A scene's effects on black.
pub fn on_black(rig: &mut Rig, text: &str) -> Picture {
    let scene = parse(rig, text);
    rig.fill(&Picture::plain(SIZE, BLACK));
    rig.view = scene.view(rig.target);
    rig.frame(scene.time(), |frame| scene.draw(frame).unwrap());
    rig.read()
}

pub fn looking(eye: Vec3, at: Vec3) -> (String, Camera) {
    let table = format!("[camera]\neye = {eye}\nlook_at = {at}\n");
    (table, Camera::look_at(eye, at, 50f32.to_radians(), ASPECT))
}

/// Where a pixel's ray meets the xy plane of `model`, if that is between the near and the far plane.
pub fn hit(camera: &Camera, model: Mat4, x: u32, y: u32) -> Option<Vec2> {
    let to_model = (camera.view_projection() * model).as_dmat4().inverse();
    let clip = 2.0 * (vec2(x as f32, y as f32) + 0.5) / SIZE.as_vec2() - 1.0;
    let [near, far] = [0.0, 1.0].map(|z| to_model.project_point3(clip.extend(z).as_dvec3()));
    let share = near.z / (near.z - far.z);
    (0.0..=1.0).contains(&share).then(|| near.lerp(far, share).xy().as_vec2())
}

/// What `uv.frag` draws on a quad of 4 by 3 units in the xy plane of `model`.
fn traced(camera: &Camera, model: Mat4) -> Picture {
    Picture::new(SIZE, |x, y| {
        let uv = hit(camera, model, x, y).map(|point| point / vec2(4.0, -3.0) + 0.5);
        let inside = uv.filter(|uv| *uv == uv.clamp(Vec2::ZERO, Vec2::ONE));
        inside.map_or(BLACK, |uv| [uv.x, uv.y, 1.0, 1.0].map(|it| (255.0 * it).round() as u8))
    })
}

#[track_caller]
fn assert_traced(drawn: &Picture, expected: &Picture, what: &str) {
    assert!(expected.count(|pixel| pixel != BLACK) > 300, "{what}");
    // The rasteriser's rounding may move an edge across a pixel's centre.
    let differences = drawn.differences(expected, 2);
    assert!(differences <= 4, "{differences} pixels differ in {what}");
}

#[test]
fn a_layer_in_a_plane_is_where_rays_meet_it() {
    let ground = Mat4::from_rotation_x(-90f32.to_radians());
    let on_ground = "position = [0, 0, 0]\nfacing = 'plane'\naxis = [0, 1, 0]";
    let layers = [
        format!("kind = 'shader'\nshader = 'uv.frag'\nsize = [4, 3]\n{on_ground}"),
        format!("kind = 'shader'\nshader = 'uv.gdshader'\nsize = [2, 1.5]\n{on_ground}"),
        format!("kind = 'clip'\nclip = 'released.ashfx'\n{on_ground}"),
        "kind = 'clip'\nclip = 'released.ashfx'\nposition = [0, 0, 0]\nfacing = 'plane'\n\
            angles = [-90, 0, 0]"
            .into(),
    ];
    let from_afar = looking(vec3(3.0, 2.0, 4.0), Vec3::ZERO);
    let from_below = looking(vec3(-1.0, -3.0, 2.0), vec3(1.0, 0.0, 0.0));
    // Its middle is behind the camera, and the near plane cuts it.
    let from_within = looking(vec3(0.3, 0.4, 0.0), vec3(2.0, -0.2, 0.3));
    let flat = Camera::orthographic(vec3(3.0, 2.0, 4.0), Vec3::ZERO, 5.0, ASPECT);
    let orthographic = (format!("{}height = 5\n", from_afar.0), flat);
    on_gpu(|gpu| {
        let mut rig = Rig::new(gpu);
        for (table, camera) in [from_afar, from_below, from_within, orthographic] {
            for layer in &layers {
                let text = format!("{table}[[effect]]\n{layer}");
                assert_traced(&on_black(&mut rig, &text), &traced(&camera, ground), &text);
            }
        }
    });
}

#[test]
fn an_upright_layer_turns_to_the_eye_about_its_axis() {
    let (eye, position) = (vec3(4.0, 4.0, 3.0), vec3(1.0, 0.0, -1.0));
    let (table, camera) = looking(eye, Vec3::ZERO);
    on_gpu(|gpu| {
        let mut rig = Rig::new(gpu);
        for (key, top) in [("", Vec3::Y), ("axis = [3, 0, 0]", Vec3::X)] {
            let front = (eye - position).reject_from(top).normalize();
            let [x, y, z] = [top.cross(front), top, front].map(|axis| axis.extend(0.0));
            let model = Mat4::from_cols(x, y, z, position.extend(1.0));
            let text = format!(
                "{table}[[effect]]\nkind = 'shader'\nshader = 'uv.frag'\nsize = [4, 3]\n\
                position = {position}\nfacing = 'upright'\n{key}"
            );
            assert_traced(&on_black(&mut rig, &text), &traced(&camera, model), &text);
        }
    });
}

#[test]
fn a_tilted_layer_has_a_depth_for_each_pixel() {
    let (table, camera) = looking(vec3(0.0, 2.0, 5.0), Vec3::ZERO);
    let wall = "[[effect]]\nkind = 'cloak'\nmesh = 'quad'\nprogress = 0\nscale = [40, 40, 1]\n\
        modulate = [0, 0, 0, 1]\n";
    let layer = "[[effect]]\nkind = 'shader'\nshader = 'uv.frag'\nsize = [4, 3]\n\
        position = [0, 0, 0]\nfacing = 'plane'\naxis = [0, 1, 0]\n";
    on_gpu(|gpu| {
        let drawn = on_black(&mut Rig::new(gpu), &format!("{table}{wall}{layer}"));
        let mut expected = traced(&camera, Mat4::from_rotation_x(-90f32.to_radians()));
        // The wall hides its far half.
        expected.pixels.iter_mut().filter(|it| it[1] < 128).for_each(|it| *it = BLACK);
        assert_traced(&drawn, &expected, "the ground");
    });
}

#[test]
fn a_wave_on_the_ground_pushes_along_the_ground() {
    let ground = Mat4::from_rotation_x(-90f32.to_radians());
    let wave = Shockwave::in_world(Vec3::ZERO, 8.0).strength(1.0).radius(0.6).width(0.3);
    let places = Picture::new(SIZE, |x, y| [x as u8, 2 * y as u8, 0, 255]);
    on_gpu(|gpu| {
        let mut rig = Rig::new(gpu);
        // The second camera has the wave's middle behind it.
        for (eye, at) in [(vec3(2.0, 2.0, 5.0), Vec3::ZERO), (vec3(0.5, 1.0, 0.0), 3.0 * Vec3::X)] {
            let camera = looking(eye, at).1;
            rig.view = rig.view.camera(camera);
            let drawn = rig.picture(&places, 0.0, &[&Facing::Plane(Vec3::Y).of(wave)]);
            let ease = |x: f32| x * x * (3.0 - 2.0 * x);
            let expected = Picture::new(SIZE, |x, y| {
                let Some(point) = hit(&camera, ground, x, y) else { return places.at(x, y) };
                let weight = ease((1.0 - (point.length() / 4.0 - 0.6).abs() / 0.3).max(0.0));
                let source = point * (1.0 - ease(weight / 5.0) * 2f32.sqrt());
                let clip = (camera.view_projection() * ground).project_point3(source.extend(0.0));
                let pixel = (clip.xy() + 1.0) * 0.5 * SIZE.as_vec2() - 0.5;
                let pixel = pixel.clamp(Vec2::ZERO, SIZE.as_vec2() - 1.0);
                [pixel.x.round() as u8, (2.0 * pixel.y).round() as u8, 0, 255]
            });
            assert!(expected.differences(&places, 3) > 300);
            assert_eq!(drawn.differences(&expected, 1), 0);
        }
    });
}

#[test]
fn every_flat_effect_tilts_and_reads_only_what_is_copied() {
    let layers = [
        "kind = 'sprite'\nsize = [300, 300]",
        "kind = 'shockwave'\nsize = [400, 300]\nstrength = 1\nfringe = 0.5\nrim = 0.3",
        "kind = 'shockwave'\nsize = [300, 300]\nstrength = 1\nradius = 1\nrelative = false",
        "kind = 'cloak'\nsize = [300, 300]",
        "kind = 'blur'\nsize = [300, 300]",
        "kind = 'manga'\nrect = [-150, -150, 300, 300]\nzoom_strength = 0.2",
        "kind = 'trail'\nrect = [-150, -150, 300, 300]\nresolution = [20, 20]\nbrush_path = [[0, 0, 0]]",
        "kind = 'trail'\nrect = [-150, -150, 300, 300]\nresolution = [20, 20]\ninverted = true\nrefraction = 20",
        "kind = 'shader'\nshader = 'far.frag'\nsize = [300, 300]",
        "kind = 'shader'\nshader = '../godot/ripple.gdshader'\nsize = [300, 300]",
    ];
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("clip.toml");
    let data = repository("tests/data/facing/");
    let busy = Picture::busy(SIZE);
    let ground = Mat4::from_rotation_x(-90f32.to_radians());
    on_gpu(|gpu| {
        let mut rig = Rig::new(gpu);
        let backdrop = Sprite::new(0.5 * SIZE.as_vec2(), SIZE.as_vec2());
        let backdrop = backdrop.sprite(texture(&mut rig.fx, &busy));
        let mut sampled =
            Rig::of(gpu, renderer(gpu, 1), image_info(RGBA8, SIZE).samples(Samples::TYPE_4));
        let sampled_backdrop = backdrop.sprite(texture(&mut sampled.fx, &busy));
        for layer in layers {
            let layer = layer.replace("shader = '", &format!("shader = '{}", data.display()));
            let clip = format!("version = 1\nduration = 1\n[[effect]]\nfacing = 'plane'\n{layer}");
            std::fs::write(&path, clip).unwrap();
            let fired = format!(
                "time = 0.5\n[[effect]]\nkind = 'clip'\nclip = '{}'\nposition = [0, 0, 0]\nangles = [-90, 0, 0]\n\
                [camera]\neye = [0, 0, 1]\nlook_at = [0, 0, 0]",
                path.display()
            );
            let views =
                [(vec3(2.0, 1.5, 4.0), Vec3::ZERO), (vec3(0.0, 0.5, 0.1), vec3(0.3, 0.0, 1.0))];
            for (rig, backdrop) in [(&mut rig, &backdrop), (&mut sampled, &sampled_backdrop)] {
                let scene = parse(rig, &fired);
                for (eye, at) in views {
                    let camera = looking(eye, at).1;
                    rig.view = rig.view.camera(camera);
                    let [planned, plain, shown] =
                        [CopyMode::Planned, CopyMode::EveryDraw, CopyMode::ShowReach].map(|mode| {
                            rig.fx.set_copy_mode(mode);
                            rig.draw(0.5, &[backdrop]);
                            rig.frame(0.5, |frame| scene.draw(frame).unwrap());
                            rig.read()
                        });
                    assert!(planned.differences(&busy, 4) > 40, "{layer} from {eye}");
                    assert_eq!(shown.count(|it| it == MAGENTA), 0, "{layer} from {eye}");
                    assert_eq!((&planned, &shown), (&plain, &plain), "{layer} from {eye}");
                    let is_outside =
                        |x, y| hit(&camera, ground, x, y).is_none_or(|it| it.length() > 3.5);
                    let outside = Picture::new(SIZE, |x, y| {
                        if is_outside(x, y) { planned.at(x, y) } else { busy.at(x, y) }
                    });
                    assert_eq!(outside.differences(&busy, 1), 0, "{layer} from {eye}");
                }
                scene.unload(&mut rig.fx);
            }
        }
    });
}

/// The clockwise turn of a sprite in the middle of the picture, whose top is red, in degrees.
fn turn_of(picture: &Picture) -> f32 {
    let pixels = (0..SIZE.y).flat_map(|y| (0..SIZE.x).map(move |x| (x, y)));
    let red = pixels.filter(|&(x, y)| picture.at(x, y)[0] > 128);
    let top: Vec2 = red.map(|(x, y)| vec2(x as f32, y as f32) + 0.5 - 0.5 * SIZE.as_vec2()).sum();
    assert!(top.length() > 100.0);
    top.x.atan2(-top.y).to_degrees()
}

#[test]
fn what_faces_the_camera_does_not_roll_with_it() {
    let black = Picture::plain(SIZE, BLACK);
    let projection = Camera::look_at(Vec3::ZERO, Vec3::NEG_Z, 1.0, ASPECT).view_projection();
    let camera = |[yaw, pitch, roll]: [f32; 3]| {
        let [yaw, pitch, roll] = [yaw, pitch, roll].map(f32::to_radians);
        let turn = Quat::from_euler(EulerRot::YXZ, yaw, pitch, roll);
        projection * Mat4::from_translation(-4.0 * Vec3::Z) * Mat4::from_quat(turn.inverse())
    };
    on_gpu(|gpu| {
        let mut rig = Rig::new(gpu);
        let picture = Picture::new((2, 8).into(), |_, y| if y < 4 { RED } else { BLUE });
        let picture = texture(&mut rig.fx, &picture);
        let flat = Sprite::new(Vec2::ZERO, vec2(100.0, 200.0)).sprite(picture);
        let clip = Clip::new(Script::new(1.0).layer(Layer::new(flat))).unwrap();
        let mut player = Player::new();
        let place = Place::in_world(Vec3::ZERO).orientation(Quat::from_rotation_x(1.0));
        player.fire_clip(0.0, &clip, place).unwrap();
        let arrow = Sprite::in_world(Vec3::ZERO, vec2(1.0, 2.0)).sprite(picture);
        let mut turn = |camera: Camera| {
            rig.view = rig.view.camera(camera);
            let picture = rig.picture(&black, 0.0, &[&arrow]);
            assert_eq!(rig.picture(&black, 0.0, &[&player]).differences(&picture, 2), 0);
            turn_of(&picture)
        };
        for (angles, expected) in [
            ([40.0, -20.0, 0.0], 0.0),
            ([40.0, -20.0, 30.0], 30.0),
            ([0.0, 10.0, -150.0], -150.0),
            ([0.0, 0.0, 90.0], 90.0),
            // At the vertical and on both sides of it, nothing spins.
            ([70.0, -90.0, 0.0], 0.0),
            ([70.0, -95.0, 0.0], 0.0),
            ([70.0, -88.0, 90.0], 0.0),
        ] {
            let found = turn(Camera::new(camera(angles)));
            assert!((found - expected).abs() < 1.5, "{found} for {angles:?}");
        }
        let z_up = Mat4::from_cols(Vec4::X, -Vec4::Z, Vec4::Y, Vec4::W);
        let y_down = Mat4::from_scale(vec3(1.0, -1.0, -1.0));
        for (to_y_up, up) in [(z_up, Vec3::Z), (y_down, Vec3::NEG_Y)] {
            for yaw in [0.0, 40.0, 90.0, 200.0] {
                let level = Camera::new(camera([yaw, -20.0, 0.0]) * to_y_up);
                assert!(turn(level).abs() < 1.5, "{up} at {yaw}");
            }
            let rolled = Camera::new(camera([40.0, -20.0, 30.0]) * to_y_up).with_up(up);
            assert!((turn(rolled) - 30.0).abs() < 1.5, "{up}");
        }
    });
}

#[test]
fn a_tilted_sprite_is_the_same_under_any_convention_of_the_hosts() {
    let perspective = looking(vec3(3.0, 2.0, 4.0), Vec3::ZERO).1;
    let orthographic = Camera::orthographic(vec3(3.0, 2.0, 4.0), Vec3::ZERO, 5.0, ASPECT);
    let reverse_z = Mat4::from_cols(Vec4::X, Vec4::Y, -Vec4::Z, Vec4::Z + Vec4::W);
    let mirror = Mat4::from_scale(vec3(1.0, 1.0, -1.0));
    let roll = Mat4::from_rotation_z(std::f32::consts::PI);
    let black = Picture::plain(SIZE, BLACK);
    on_gpu(|gpu| {
        let mut rig = Rig::new(gpu);
        let art = Picture::new((2, 2).into(), |x, y| [255 * x as u8, 255 * y as u8, 255, 255]);
        let sprite = Sprite::in_world(Vec3::Y, vec2(3.0, 2.0)).sprite(texture(&mut rig.fx, &art));
        for camera in [perspective, orthographic].map(|camera| camera.view_projection()) {
            let mut picture = |camera: Mat4, is_reversed: bool| {
                rig.retarget(|target| target.reversed_z(is_reversed));
                rig.view = rig.view.camera(Camera::new(camera));
                rig.picture(&black, 0.0, &[&Facing::Upright(Vec3::Y).of(sprite)])
            };
            let expected = picture(camera, false);
            assert!(expected.differences(&black, 8) > 1000);
            assert!(picture(reverse_z * camera, true).differences(&expected, 1) <= 2);
            assert!(picture(camera * mirror, false).differences(&expected, 1) <= 2);
            let mut rolled = picture(roll * camera, false);
            rolled.pixels.reverse();
            assert!(rolled.differences(&expected, 1) <= 2);
        }
        let mut frame = rig.fx.begin_frame(rig.view, 0.0).unwrap();
        let refused = frame.draw(&Facing::Plane(Vec3::ZERO).of(sprite));
        assert!(refused.unwrap_err().to_string().contains("axis"));
    });
}

/// A quad in the world that shows what a scratch pass of the same shape drew.
struct ThroughScratch {
    pass: ShaderId,
    shown: ShaderId,
}

impl Effect for ThroughScratch {
    fn draw(&self, painter: &mut Painter<'_>) -> ashfx::Result<()> {
        let billboard = painter.billboard(Vec3::ZERO)?.unwrap();
        let shape = Shape::Quad(billboard.quad(Quad::new(Vec2::ZERO, vec2(4.0, 3.0))).unwrap());
        let shown = Draw::new(self.shown, shape).at_depth_of(Vec3::ZERO).scratch(0, 0);
        let ground = Facing::Plane(Vec3::Y);
        painter.draw_with_passes(&[Draw::new(self.pass, shape)], shown.facing(ground))
    }
}

#[test]
fn a_draws_own_facing_tilts_its_passes() {
    let camera = looking(vec3(3.0, 2.0, 4.0), Vec3::ZERO).1;
    let pass = crate::glsl::fragment(
        "#include <ashfx.glsl>\nvoid main() { ashfx_color = vec4(ashfx_uv, 1.0, 1.0); }",
    );
    let shown = crate::glsl::fragment(
        "#include <ashfx.glsl>\nASHFX_TEXTURE(0, first);\n\
        void main() { ashfx_color = ashfx_scratch(first, ashfx_pixel()); }",
    );
    on_gpu(|gpu| {
        let mut rig = Rig::new(gpu);
        // SAFETY: the compiler's output is valid.
        let add = |desc: ShaderDesc<'_>| unsafe { rig.fx.add_shader(&desc) }.unwrap();
        let [pass, shown] = [
            ShaderDesc::new("pass", bytemuck::cast_slice(&pass)).for_scratch(),
            ShaderDesc::new("shown", bytemuck::cast_slice(&shown)),
        ]
        .map(add);
        rig.view = rig.view.camera(camera);
        let drawn =
            rig.picture(&Picture::plain(SIZE, BLACK), 0.0, &[&ThroughScratch { pass, shown }]);
        let expected = traced(&camera, Mat4::from_rotation_x(-90f32.to_radians()));
        assert_traced(&drawn, &expected, "the scratch image");
    });
}
