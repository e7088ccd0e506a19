//! The optional looks of the shockwave, the cloak and the manga frame.

use std::rc::Rc;

use ashfx::{
    Camera, Cloak, CopyMode, Effect, Manga, MeshDesc, MeshId, Rect, Shockwave, Sprite, TextureId,
    ViewTransform,
    ash::vk::Format,
    glam::{Mat4, UVec2, Vec2, Vec3, vec2, vec3},
};
use ashfx_host::Gpu;
use half::f16;
use support::{
    Picture, RGBA8, Rig, SIZE,
    busy::{SQUARE_INDICES, SQUARE_UVS, square},
    image_info, on_gpu,
    picture::RED,
    renderer, texture,
};

const MIDDLE: Vec2 = vec2(80.0, 48.0);
const WHOLE: Vec2 = vec2(160.0, 96.0);
const HALF: Format = Format::R16G16B16A16_SFLOAT;

fn grey(level: u8) -> Picture {
    Picture::plain(SIZE, [level, level, level, 255])
}

/// Black up to a column, and white from there.
fn step_at(column: u32) -> Picture {
    Picture::new(SIZE, |x, _| if x < column { [0, 0, 0, 255] } else { [255; 4] })
}

fn mean(picture: &Picture) -> f32 {
    picture.pixels.iter().map(|it| f32::from(it[1])).sum::<f32>() / picture.pixels.len() as f32
}

fn plain(rig: &mut Rig, color: [u8; 4]) -> TextureId {
    texture(&mut rig.fx, &Picture::plain(UVec2::ONE, color))
}

fn rig_in(gpu: &Rc<Gpu>, format: Format) -> Rig {
    Rig::of(gpu, renderer(gpu, 1), image_info(format, SIZE))
}

fn front_camera() -> Camera {
    Camera::look_at(Vec3::Z * 4.0, Vec3::ZERO, 0.4, 160.0 / 96.0)
}

/// A flat square whose normals turn from left to right, as a cylinder's do.
fn rounded_square(rig: &mut Rig) -> MeshId {
    let positions = SQUARE_UVS.map(|uv| vec3(uv.x - 0.5, 0.5 - uv.y, 0.0));
    let normals = positions.map(|it| vec3(it.x, 0.0, 0.1));
    let desc = MeshDesc::new(&positions, &SQUARE_UVS, &SQUARE_INDICES).normals(&normals);
    rig.fx.add_mesh(&desc).unwrap()
}

/// Black ink and white paper, with the picture held still and nothing over it but the lines.
fn bare_manga() -> Manga {
    let still = Manga::new(1.0).zoom_strength(0.0).shake_strength(0.0).isotropic(true);
    let bare = still.flash_strength(0.0).vignette_strength(0.0);
    bare.ink_color(Vec3::ZERO).paper_color(Vec3::ONE).contrast(1.0).posterize_steps(4.0)
}

/// The soft lines end long before they reach the viewport.
fn lineless_manga() -> Manga {
    bare_manga().focus(Vec2::splat(-3.0))
}

#[test]
fn a_fringe_pushes_red_less_than_blue() {
    on_gpu(|gpu| {
        let mut rig = Rig::new(gpu);
        let wave = Shockwave::new(vec2(20.0, 48.0), 200.0).strength(1.0).radius(0.8).width(0.5);
        let mut pushes = |wave: Shockwave| {
            let row = rig.picture(&step_at(90), 0.0, &[&wave]).crop(0, 48, SIZE.x, 1);
            [0, 1, 2]
                .map(|c| 70.0 - row.pixels.iter().map(|it| f32::from(it[c]) / 255.0).sum::<f32>())
        };
        let [whole, _, also_whole] = pushes(wave);
        assert!(whole > 6.0 && whole == also_whole, "{whole}");
        let [red, green, blue] = pushes(wave.fringe(0.6));
        assert!(red + 1.0 < green && green + 1.0 < blue && blue < whole, "{red} {green} {blue}");
        assert_eq!(rig.picture(&grey(90), 0.0, &[&wave.fringe(1.0)]), grey(90));
    });
}

#[test]
fn a_rim_lights_a_dark_picture_shades_a_light_one_and_fades_with_strength() {
    on_gpu(|gpu| {
        let mut rig = Rig::new(gpu);
        let wave = Shockwave::new(MIDDLE, 96.0).strength(1.0).rim(1.0).rim_color(Vec3::Y);
        let lit = rig.picture(&grey(0), 0.0, &[&wave]);
        assert!(lit.count(|it| it[1] > 100) > 150 && lit.count(|it| it[0] > 0) == 0);
        let off_ring =
            |x, y| ((vec2(x as f32, y as f32) + 0.5).distance(MIDDLE) / 48.0 - 0.7).abs();
        let outside =
            Picture::new(SIZE, |x, y| if off_ring(x, y) > 0.25 { lit.at(x, y) } else { [0; 4] });
        assert_eq!(outside.count(|it| it[1] > 0), 0);
        assert!(mean(&rig.picture(&grey(0), 0.0, &[&wave.strength(0.2)])) < 0.6 * mean(&lit));
        assert!(rig.picture(&grey(255), 0.0, &[&wave]).count(|it| it[1] < 235) > 500);
    });
}

#[test]
fn a_rim_in_the_world_has_no_gap_beside_what_hides_it() {
    on_gpu(|gpu| {
        let mut rig = Rig::new(gpu);
        rig.view = rig.view.camera(front_camera());
        let wall = Cloak::on_mesh(square(&mut rig.fx).unwrap(), Mat4::IDENTITY).progress(0.0);
        let wall = wall.sprite(plain(&mut rig, RED));
        let wave = Shockwave::in_world(Vec3::NEG_Z, 1.8).strength(1.0).fringe(0.5).rim(1.0);
        let [alone, walled] = [&[&wave as &dyn Effect][..], &[&wall, &wave]]
            .map(|effects| rig.picture(&grey(0), 0.0, effects));
        let expected =
            Picture::new(SIZE, |x, y| if walled.at(x, y) == RED { RED } else { alone.at(x, y) });
        assert!(walled.count(|it| it == RED) > 3000 && walled.count(|it| it[1] > 100) > 50);
        assert_eq!(walled.differences(&expected, 1), 0);
    });
}

#[test]
fn a_soft_edge_has_many_shades_and_its_core_passes_white_in_hdr() {
    on_gpu(|gpu| {
        let mut rig = rig_in(gpu, HALF);
        rig.view = rig.view.white_level(2.0);
        let black = Sprite::new(MIDDLE, WHOLE).sprite(plain(&mut rig, [0, 0, 0, 255]));
        let cloak = Cloak::new(MIDDLE, WHOLE).sprite(plain(&mut rig, [0, 0, 0, 255]));
        let cloak = cloak.noise_scale(0.5).edge_width(0.1).edge_color(Vec3::Y);
        let mut greens = |cloak: Cloak| {
            rig.draw(0.0, &[&black, &cloak]);
            let bytes = rig.bytes();
            let mut greens: Vec<_> =
                bytes.chunks(8).map(|it| f16::from_le_bytes([it[2], it[3]]).to_f32()).collect();
            greens.sort_by(f32::total_cmp);
            greens.dedup();
            greens
        };
        assert_eq!(greens(cloak), [0.0, 2.0]);
        // The edge and its spill span about 40 of the noise's 256 levels.
        let soft = greens(cloak.edge_glow(5.0));
        assert!(soft.len() > 30 && (9.0..11.5).contains(soft.last().unwrap()), "{soft:?}");
        for even_pace in [false, true] {
            for progress in [0.0, 1.0] {
                let ends = cloak.edge_glow(5.0).edge_width(0.5).even_pace(even_pace);
                assert_eq!(greens(ends.progress(progress)), [0.0], "at {progress}");
            }
        }
    });
}

#[test]
fn a_shimmer_keeps_to_the_silhouette_of_what_has_dissolved() {
    on_gpu(|gpu| {
        let mut rig = Rig::new(gpu);
        rig.view = rig.view.camera(front_camera());
        let (black, mesh) = (plain(&mut rig, [0, 0, 0, 255]), rounded_square(&mut rig));
        // Both are 59 or 60 pixels across.
        for cloak in [Cloak::new(MIDDLE, Vec2::splat(60.0)), Cloak::on_mesh(mesh, Mat4::IDENTITY)] {
            let cloak = cloak.sprite(black).shimmer(1.0).shimmer_width(0.4);
            let gone = rig.picture(&grey(0), 0.0, &[&cloak.progress(1.0)]);
            let [beside, left, middle, right] =
                [48, 51, 79, 107].map(|x| mean(&gone.crop(x, 30, 2, 36)));
            assert!(left > 20.0 && right > 20.0, "{left} {right}");
            assert_eq!([beside, middle], [0.0; 2]);
            assert_eq!(rig.picture(&grey(0), 0.0, &[&cloak.progress(0.0)]), grey(0));
        }
    });
}

#[test]
fn a_cell_shimmers_as_a_texture_of_its_own_whatever_is_beside_it() {
    on_gpu(|gpu| {
        let mut rig = Rig::new(gpu);
        let (solid, clear) = ([0, 0, 0, 255], [0; 4]);
        let notched = |x: u32, y: u32| if x > 40 && y > 24 { clear } else { solid };
        let cloak = Cloak::new(MIDDLE, Vec2::splat(64.0)).progress(1.0).flip_x(true);
        let cloak = cloak.shimmer(1.0).shimmer_width(1.0);
        let alone = texture(&mut rig.fx, &Picture::new(UVec2::splat(64), notched));
        let expected = rig.picture(&grey(0), 0.0, &[&cloak.sprite(alone)]);
        assert!(expected.differences(&grey(0), 20) > 500);
        for beside in [solid, clear] {
            let texel = |x, y| if x / 64 == 1 { notched(x - 64, y) } else { beside };
            let sheet = texture(&mut rig.fx, &Picture::new(UVec2::new(192, 64), texel));
            let cell = cloak.sprite(sheet).cell(Rect::new(64.0, 0.0, 64.0, 64.0));
            assert_eq!(rig.picture(&grey(0), 0.0, &[&cell]).differences(&expected, 4), 0);
        }
    });
}

#[test]
fn only_a_shimmer_needs_a_mesh_s_normals() {
    on_gpu(|gpu| {
        let mut rig = Rig::new(gpu);
        rig.view = rig.view.camera(front_camera());
        let cloak = Cloak::on_mesh(square(&mut rig.fx).unwrap(), Mat4::IDENTITY).edge_glow(4.0);
        rig.frame(0.0, |frame| {
            frame.draw(&cloak).unwrap();
            let error = frame.draw(&cloak.shimmer(1.0)).unwrap_err().to_string();
            assert!(error.contains("normals"), "{error}");
        });
    });
}

#[test]
fn at_an_even_pace_the_share_that_is_gone_is_the_progress() {
    on_gpu(|gpu| {
        let mut rig = Rig::new(gpu);
        let cloak = Cloak::new(MIDDLE, WHOLE).sprite(plain(&mut rig, [255; 4])).noise_scale(1.0);
        let mut gone = |cloak: Cloak| {
            let picture = rig.picture(&grey(0), 0.0, &[&cloak]);
            picture.count(|it| it[1] == 0) as f32 / picture.pixels.len() as f32
        };
        assert!(gone(cloak.progress(0.25)) < 0.05);
        for step in 0..=40 {
            let progress = step as f32 / 40.0;
            let share = gone(cloak.even_pace(true).progress(progress));
            let tolerance = if (0.06..0.94).contains(&progress) { 0.01 } else { 0.03 };
            assert!((share - progress).abs() < tolerance, "{share} at {progress}");
        }
    });
}

#[test]
fn an_exposure_turns_a_dark_picture_to_paper() {
    on_gpu(|gpu| {
        let mut rig = Rig::new(gpu);
        // 2.2 stops double an encoded value.
        for (exposure, tone) in [(0.0, 64), (2.2, 128), (4.4, 255), (-2.2, 0)] {
            let drawn = rig.picture(&grey(70), 0.0, &[&lineless_manga().exposure(exposure)]);
            assert_eq!(drawn.differences(&grey(tone), 1), 0, "{exposure}");
        }
    });
}

#[test]
fn a_measured_exposure_prints_one_page_in_any_light() {
    on_gpu(|gpu| {
        let mut rig = rig_in(gpu, HALF);
        let white = plain(&mut rig, [255; 4]);
        let mut page = |light: f32, manga: Manga| {
            let lit = |center, size, share: f32| {
                Sprite::new(center, size)
                    .sprite(white)
                    .modulate(Vec3::splat(light * share).extend(1.0))
            };
            rig.draw(0.0, &[&lit(MIDDLE, WHOLE, 0.5), &lit(MIDDLE, vec2(40.0, 96.0), 0.8), &manga]);
            let page = rig.read_with_white(1.0);
            [page.at(10, 48)[1], page.at(80, 48)[1]]
        };
        let automatic = lineless_manga().auto_exposure_within(0.0);
        for light in [0.15, 1.0, 5.0] {
            assert_eq!(
                page(light, automatic),
                page(1.0, lineless_manga().exposure(0.5)),
                "{light}"
            );
            assert_eq!(page(light, automatic.exposure(3.0)), page(1.0, automatic), "{light}");
        }
        assert_eq!(page(0.15, lineless_manga()), [0, 0]);
        // An exposure that is near enough stays as it is.
        let darker = lineless_manga().exposure(-1.0);
        assert_eq!(page(1.0, darker.auto_exposure_within(2.0)), page(1.0, darker));
        assert_ne!(page(1.0, darker), page(1.0, automatic));
    });
}

#[test]
fn halftone_prints_each_tone_as_pure_ink_and_paper() {
    on_gpu(|gpu| {
        let mut rig = Rig::new(gpu);
        for (level, tone) in [(10, 0.0), (70, 0.4375), (140, 0.75), (200, 0.9375), (255, 1.0)] {
            let manga = lineless_manga().contrast(1.01).halftone(10.0);
            let drawn = rig.picture(&grey(level), 0.0, &[&manga]);
            assert!((mean(&drawn) / 255.0 - tone).abs() < 0.02, "{} for {tone}", mean(&drawn));
            let is_pure = |pixel: [u8; 4]| pixel[1] == 0 || pixel[1] == 255;
            assert!(drawn.count(is_pure) * 3 > drawn.pixels.len() * 2);
        }
    });
}

#[test]
fn an_outline_is_as_wide_as_asked_even_between_colours_of_one_tone() {
    on_gpu(|gpu| {
        let mut rig = Rig::new(gpu);
        let halves =
            Picture::new(
                SIZE,
                |x, _| if x < 80 { [255, 90, 90, 255] } else { [40, 180, 200, 255] },
            );
        for width in [0, 2, 6] {
            let drawn = rig.picture(&halves, 0.0, &[&lineless_manga().outline(width as f32)]);
            assert_eq!(drawn.crop(0, 48, SIZE.x, 1).count(|it| it[1] < 64), width);
        }
    });
}

#[test]
fn antialiased_lines_are_a_finer_picture_scaled_down() {
    on_gpu(|gpu| {
        let mut rig = Rig::new(gpu);
        let mut fine_rig = Rig::of(gpu, renderer(gpu, 1), image_info(RGBA8, 4 * SIZE));
        let white = Picture::plain(4 * SIZE, [255; 4]);
        let mut bad_pixels = |manga: Manga| {
            let fine = fine_rig.picture(&white, 0.3, &[&manga]);
            let scaled = Picture::new(SIZE, |x, y| {
                let level = mean(&fine.crop(4 * x, 4 * y, 4, 4)) as u8;
                [level, level, level, 255]
            });
            assert!(mean(&scaled) < 240.0, "it has lines");
            rig.picture(&grey(255), 0.3, &[&manga]).differences(&scaled, 40)
        };
        let manga = bare_manga().contrast(2.0).line_density(30.0).line_distortion(4.0);
        let [rough, smooth] = [manga, manga.antialias(true)].map(&mut bad_pixels);
        assert!(rough > 200 && smooth * 20 < rough, "{smooth} against {rough}");
    });
}

/// Each effect with all its looks.
fn dressed(on_mesh: Cloak) -> [Box<dyn Effect>; 4] {
    let glowing = |cloak: Cloak| cloak.edge_width(0.1).edge_glow(4.0).shimmer(1.0).even_pace(true);
    let manga = Manga::new(0.8).rect(Rect::new(100.0, 20.0, 40.0, 50.0)).zoom_strength(0.0);
    [
        Box::new(glowing(on_mesh)),
        // The figure's own size, so that it is not shrunk.
        Box::new(glowing(Cloak::new(vec2(30.0, 50.0), vec2(128.0, 192.0)))),
        Box::new(Shockwave::new(vec2(60.0, 40.0), 70.0).strength(1.0).fringe(1.0).rim(1.0)),
        Box::new(manga.exposure(1.0).antialias(true).halftone(4.0).outline(9.0)),
    ]
}

#[test]
fn the_looks_read_only_what_they_declare() {
    on_gpu(|gpu| {
        let mut rig = Rig::new(gpu);
        let mesh = rounded_square(&mut rig);
        let in_world = Shockwave::in_world(vec3(0.5, 0.0, -1.0), 2.0).strength(1.0).fringe(1.0);
        let effects = dressed(Cloak::on_mesh(mesh, Mat4::IDENTITY));
        let mut effects: Vec<&dyn Effect> = effects.iter().map(|it| &**it).collect();
        effects.push(&in_world);
        for transform in
            [ViewTransform::IDENTITY, ViewTransform::IDENTITY.with_rotation(0.2).with_scale(1.1)]
        {
            rig.view = rig.view.camera(front_camera()).transform(transform);
            let [oracle, shown, planned] =
                [CopyMode::EveryDraw, CopyMode::ShowReach, CopyMode::Planned].map(|mode| {
                    rig.fx.set_copy_mode(mode);
                    rig.picture(&Picture::busy(SIZE), 0.3, &effects)
                });
            assert_eq!((&shown, &planned), (&oracle, &oracle));
        }
    });
}

#[test]
fn the_looks_are_alike_on_every_kind_of_target() {
    on_gpu(|gpu| {
        let [unorm, others @ ..] =
            [(RGBA8, 1.0), (Format::R8G8B8A8_SRGB, 1.0), (HALF, 3.0)].map(|(format, white)| {
                let mut rig = rig_in(gpu, format);
                rig.view = rig.view.camera(front_camera()).white_level(white);
                let ground = Sprite::new(MIDDLE, WHOLE).sprite(plain(&mut rig, [90, 70, 120, 255]));
                // Of one colour, since each format averages shrunken art in its own values.
                let skin = plain(&mut rig, [200, 120, 60, 255]);
                let on_mesh = Cloak::on_mesh(rounded_square(&mut rig), Mat4::IDENTITY).sprite(skin);
                dressed(on_mesh).map(|effect| {
                    rig.draw(0.3, &[&ground, &*effect]);
                    rig.read_with_white(white)
                })
            });
        for other in others {
            // The figure's outline is blended, which each format does in its own values.
            for ((ours, theirs), most) in unorm.iter().zip(&other).zip([0, 400, 0, 0]) {
                let bad = ours.differences(theirs, 3);
                assert!(bad <= most, "{bad} pixels differ");
            }
        }
    });
}

#[test]
fn on_a_clear_layer_the_lights_bring_their_own_alpha() {
    on_gpu(|gpu| {
        let mut rig = Rig::new(gpu);
        rig.retarget(|target| target.premultiplied(true));
        let clear = Picture::plain(SIZE, [0; 4]);
        let wave = Shockwave::new(MIDDLE, 90.0).strength(1.0).fringe(0.5);
        let cloak = Cloak::new(MIDDLE, vec2(64.0, 96.0)).progress(1.0).edge_glow(4.0);
        assert_eq!(rig.picture(&clear, 0.0, &[&wave, &cloak]), clear);
        for effect in [&wave.rim(1.0) as &dyn Effect, &cloak.shimmer(4.0)] {
            let drawn = rig.picture(&clear, 0.0, &[effect]);
            assert!(drawn.count(|it| (10..245).contains(&it[3])) > 100);
            assert_eq!(drawn.count(|it| it[..3].iter().any(|&channel| channel > it[3])), 0);
        }
    });
}
