//! The one draw that moves the picture, and the host's cameras in its place.

use ashfx::{
    Camera, Cloak, CopyMode, Effect, Frame, Manga, MeshDesc, Painter, Result, Shake, Sprite, View,
    ViewTransform,
    ash::vk::{Format, SampleCountFlags},
    glam::{IVec2, Mat4, Vec2, Vec3, ivec2, vec2},
    scene::Scene,
};
use support::{
    Picture, RGBA8, Rig, SIZE,
    arrangement::{Arrangement, OtherImages, versatile},
    image_info, on_gpu, rect, renderer, repository, texture,
};

use crate::sources::rig_and_others;

/// It reads neither the last row nor the last column, which take in a trace of those before them.
const OFFSET: IVec2 = ivec2(7, 4);

/// Two shakes that add up to `OFFSET`. Either alone would blur the picture.
struct Jolts;

impl Effect for Jolts {
    fn draw(&self, painter: &mut Painter<'_>) -> Result<()> {
        painter.shake(vec2(9.5, 1.25))?;
        painter.shake(vec2(-2.5, 2.75))
    }
}

fn moved(picture: &Picture) -> Picture {
    moved_by(picture, OFFSET)
}

/// With its edges repeated.
fn moved_by(picture: &Picture, offset: IVec2) -> Picture {
    Picture::new(picture.size, |x, y| {
        let last = picture.size.as_ivec2() - 1;
        let from = (ivec2(x as i32, y as i32) - offset).clamp(IVec2::ZERO, last).as_uvec2();
        picture.at(from.x, from.y)
    })
}

fn busy_sprite(rig: &mut Rig) -> Sprite {
    let picture = texture(&mut rig.fx, &Picture::busy(SIZE));
    Sprite::new(0.5 * SIZE.as_vec2(), SIZE.as_vec2()).sprite(picture)
}

#[test]
fn the_picture_moves_once_on_every_kind_of_target() {
    on_gpu(|gpu| {
        let (one, four) = (SampleCountFlags::TYPE_1, SampleCountFlags::TYPE_4);
        for (format, samples) in [
            (RGBA8, one),
            (RGBA8, four),
            (Format::B8G8R8A8_SRGB, one),
            (Format::A2B10G10R10_UNORM_PACK32, one),
            (Format::R16G16B16A16_SFLOAT, one),
        ] {
            let info = versatile(image_info(format, SIZE)).samples(samples);
            let mut rig = Rig::of(gpu, renderer(gpu, 1), info);
            let others = OtherImages::new(gpu, &rig.image, format);
            let background = busy_sprite(&mut rig);
            others.draw_source(&mut rig, |frame| frame.draw(&background).unwrap());
            rig.draw(0.0, &[&background]);
            let expected = moved(&rig.read());
            for arrangement in Arrangement::all(samples) {
                for mode in [CopyMode::Planned, CopyMode::ShowReach] {
                    rig.fx.set_copy_mode(mode);
                    rig.draw(0.0, &[&background]);
                    let draw = |frame: &mut Frame<'_>| frame.draw(&Jolts).unwrap();
                    others.frame(&mut rig, arrangement, 0.0, |view| view, draw);
                    assert_eq!(
                        rig.read(),
                        expected,
                        "{format:?}, {samples:?}, {arrangement:?}, {mode:?}"
                    );
                }
            }
        }
    });
}

#[test]
fn it_keeps_to_its_viewport() {
    on_gpu(|gpu| {
        let (mut rig, busy) = (Rig::new(gpu), Picture::busy(SIZE));
        rig.view = rig.view.viewport(rect(30, 20, 80, 50));
        for offset in [ivec2(12, -5), ivec2(-12, 5)] {
            let inside = moved_by(&busy.crop(30, 20, 80, 50), offset);
            let expected = Picture::new(SIZE, |x, y| match (x, y) {
                (30..110, 20..70) => inside.at(x - 30, y - 20),
                _ => busy.at(x, y),
            });
            let shake = Shake::new(13.0).direction(offset.as_vec2());
            assert_eq!(rig.picture(&busy, 0.0, &[&shake]).differences(&expected, 1), 0);
        }
        rig.view = rig.view.viewport(rect(30, 20, 0, 0));
        assert_eq!(rig.picture(&busy, 0.0, &[&Jolts]), busy);
    });
}

#[test]
fn on_a_clear_target_alpha_moves_too() {
    on_gpu(|gpu| {
        let mut rig = Rig::new(gpu);
        rig.retarget(|target| target.premultiplied(true));
        let layer = Picture::new(SIZE, |x, y| [(x * y % 200) as u8; 4]);
        assert_eq!(rig.picture(&layer, 0.0, &[&Jolts]), moved(&layer));
    });
}

#[test]
fn from_a_source_it_flips_and_copies_nothing() {
    on_gpu(|gpu| {
        let (mut rig, others) = rig_and_others(gpu, RGBA8, RGBA8);
        let (sprite, manga) = (Sprite::new(vec2(60.0, 40.0), Vec2::splat(30.0)), Manga::new(0.3));
        let chains: [&[&dyn Effect]; 3] = [&[&Jolts], &[&sprite, &Jolts], &[&manga, &Jolts]];
        for effects in chains {
            let expected = rig.picture(&Picture::busy(SIZE), 0.0, &effects[..effects.len() - 1]);
            let draw =
                |frame: &mut Frame<'_>| effects.iter().for_each(|it| frame.draw(*it).unwrap());
            let stats = others.frame(&mut rig, Arrangement::SEPARATE, 0.0, |view| view, draw);
            assert_eq!((rig.read(), stats.copied_pixels), (moved(&expected), 0));
        }
    });
}

#[test]
fn a_cloak_stays_on_its_mesh_and_what_follows_holds_still() {
    on_gpu(|gpu| {
        let mut rig = Rig::new(gpu);
        let mut draw = |between: &str| {
            let text = format!(
                "version = 1\nsize = [160, 96]\n[camera]\neye = [0, 1, 3]\nlook_at = [0, 0, 0]
                [[effect]]\nkind = 'cloak'\nmesh = 'cube'\nprogress = 0\n{between}
                [[effect]]\nkind = 'cloak'\nmesh = 'sphere'\nprogress = 0.5\nposition = [0.5, 0, 0]
                [[effect]]\nkind = 'sprite'\ncenter = [140, 70]\nsize = [20, 30]"
            );
            let scene = Scene::parse(&mut rig.fx, &text, repository("test.toml")).unwrap();
            rig.fill(&Picture::plain(SIZE, [40, 60, 80, 255]));
            rig.view = scene.view(rig.target);
            rig.frame(0.0, |frame| scene.draw(frame).unwrap());
            rig.read()
        };
        let still = draw("");
        let pixels = OFFSET.as_vec2().length();
        let shaken =
            draw(&format!("[[effect]]\nkind = 'shake'\npixels = {pixels}\ndirection = {OFFSET}"));
        let world = |picture: &Picture| picture.crop(0, 0, 128, 96);
        assert_ne!(world(&shaken), world(&still));
        assert_eq!(world(&shaken).differences(&world(&moved(&still)), 1), 0);
        assert_eq!(shaken.crop(128, 50, 32, 40), still.crop(128, 50, 32, 40));
    });
}

#[test]
fn a_host_that_moves_its_cameras_gets_the_same_picture_in_the_same_frame() {
    on_gpu(|gpu| {
        let mut rig = Rig::new(gpu);
        let in_3d = Camera::look_at(4.0 * Vec3::Z, Vec3::ZERO, 1.0, 160.0 / 96.0);
        let in_2d = ViewTransform::IDENTITY.with_scale(2.0).with_rotation(0.3);
        let target = rig.target;
        // As the manual says.
        let view = |shake: Vec2| {
            let shift = Mat4::from_translation((2.0 * shake / SIZE.as_vec2()).extend(0.0));
            let camera = Camera::new(shift * in_3d.view_projection());
            View::new(target).camera(camera).transform(in_2d.with_offset(in_2d.offset() + shake))
        };
        let positions = [[-0.6, -0.7, 0.5], [1.0, -0.3, -1.0], [0.1, 0.9, 0.0]].map(Vec3::from);
        let mesh = rig
            .fx
            .add_mesh(&MeshDesc::new(&positions, &[Vec2::ZERO, Vec2::X, Vec2::Y], &[0, 1, 2]))
            .unwrap();
        let solid = Cloak::on_mesh(mesh, Mat4::IDENTITY).progress(0.0);
        let sprite = Sprite::new(vec2(22.0, 18.0), vec2(16.0, 24.0));
        let along = Vec2::from_angle(-0.3).rotate(OFFSET.as_vec2());
        let shake = Shake::new(0.5 * along.length()).direction(along);
        let black = Picture::plain(SIZE, [0, 0, 0, 255]);

        rig.view = view(Vec2::ZERO);
        let still = rig.picture(&black, 0.0, &[&solid, &sprite]);
        let ours = rig.picture(&black, 0.0, &[&solid, &sprite, &shake]);
        assert!(ours.differences(&still, 8) > 1000);

        let mut trial = rig.fx.begin_frame(rig.view, 0.0).unwrap();
        trial.draw(&shake).unwrap();
        rig.view = view(trial.take_shake());
        drop(trial);
        rig.fill(&black);
        let stats = rig.frame(0.0, |frame| {
            for effect in [&solid as &dyn Effect, &sprite, &shake] {
                frame.draw(effect).unwrap();
            }
            frame.take_shake();
        });
        assert_eq!((stats.passes, stats.copied_pixels), (1, 0));
        // An edge may round the other way.
        assert!(rig.read().differences(&ours, 8) < 10);
    });
}
