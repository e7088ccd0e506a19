//! Real art: clear texels, small sizes, sheets, mirrors, tints and deep noises.

use std::{fs, rc::Rc};

use ashfx::{
    Art, Blur, Cloak, Effect, Error, GlslEffect, ImageState, Parameters, Quad, Rect, Shockwave,
    Sprite, TextureDesc, TextureId, TextureRole,
    ash::vk::{self, ImageUsageFlags as Usage},
    glam::{Mat4, UVec2, Vec2, Vec3, Vec4, vec4},
    scene::Scene,
};
use ashfx_host::Gpu;
use support::{
    COLOR, ImageExt, Picture, RGBA8, Rig, SIZE,
    busy::square,
    image, image_info, on_gpu,
    picture::{BLUE, RED},
    render, renderer, repository, run, texture, upload,
};

const WHITE: [u8; 4] = [255; 4];
const BLACK: [u8; 4] = [0, 0, 0, 255];
const MIDDLE: Vec2 = Vec2::new(80.0, 48.0);

fn case(gpu: &Rc<Gpu>, name: &str) -> Picture {
    render(gpu, &repository(&format!("tests/data/cases/{name}/scene.toml")), |info| info)
}

/// A user's shader that shows `picture` as colour.
pub fn own_sprite(rig: &mut Rig, picture: TextureId, size: Vec2) -> GlslEffect {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("own.frag");
    let body = "#pragma ashfx blend over\nASHFX_TEXTURE(4, picture);\n\
        void main() { ashfx_color = ashfx_sprite(picture, ashfx_uv); }";
    fs::write(&path, format!("#version 450\n#include \"ashfx.glsl\"\n{body}")).unwrap();
    let mut effect = GlslEffect::load(&mut rig.fx, path).unwrap();
    effect.set_texture("picture", picture).unwrap();
    effect.set_quad(Some(Quad::new(MIDDLE, size)));
    effect
}

/// White in the middle, and clear black round it.
fn disc() -> Picture {
    let is_inside = |x, y| (UVec2::new(x, y).as_vec2() - 7.5).length() < 6.0;
    Picture::new(UVec2::splat(16), |x, y| if is_inside(x, y) { WHITE } else { [0; 4] })
}

#[test]
fn clear_texels_leave_no_fringe_at_any_size() {
    on_gpu(|gpu| {
        assert_eq!(case(gpu, "alpha-fringe").count(|pixel| pixel != WHITE), 0);

        let mut rig = Rig::new(gpu);
        let lent = image(
            gpu,
            image_info(RGBA8, disc().size)
                .usage(Usage::SAMPLED | Usage::TRANSFER_DST | Usage::TRANSFER_SRC),
        );
        upload(gpu, &lent, disc().pixels.as_flattened(), ImageState::SHADER_READ);
        let view = lent.view(COLOR).unwrap();
        // SAFETY: the view outlives the frames, and is ready to sample.
        let hosts = unsafe { TextureDesc::view(*view, RGBA8) };
        let pixels = disc().pixels;
        let uploaded = TextureDesc::rgba8(disc().size, pixels.as_flattened());
        let descs = [
            uploaded,
            uploaded.only_as(TextureRole::Color),
            uploaded.only_as(TextureRole::Data),
            hosts,
            hosts.premultiplied(true),
        ];
        for (desc, size) in descs.iter().flat_map(|desc| [(desc, 90.0), (desc, 5.3)]) {
            let picture = rig.fx.add_texture(desc).unwrap();
            let sprite = Sprite::new(MIDDLE, Vec2::splat(size)).sprite(picture);
            let own = own_sprite(&mut rig, picture, Vec2::splat(size));
            for effect in [&sprite as &dyn Effect, &own] {
                let on_white = rig.picture(&Picture::plain(SIZE, WHITE), 0.0, &[effect]);
                assert_eq!(on_white.count(|pixel| pixel != WHITE), 0, "{desc:?} at {size}");
                assert!(
                    rig.picture(&Picture::plain(SIZE, BLACK), 0.0, &[effect]).at(80, 48)[0] > 240
                );
            }
        }
    });
}

#[test]
fn small_stripes_do_not_shimmer_as_they_move() {
    on_gpu(|gpu| {
        let mut fx = renderer(gpu, 1);
        let mut scene =
            Scene::load(&mut fx, repository("tests/data/cases/minified-shimmer/scene.toml"))
                .unwrap();
        let mut rig = Rig::of(gpu, fx, image_info(RGBA8, scene.size()));
        for step in 0..16 {
            scene.set_time(f64::from(step) / 16.0).unwrap();
            let inside = rig.scene(&scene).crop(12, 12, 24, 24);
            // One column in eight is white.
            assert_eq!(inside.count(|pixel| pixel[0].abs_diff(32) > 7), 0, "step {step}");
        }
    });
}

#[test]
fn a_hosts_own_mip_levels_are_used() {
    on_gpu(|gpu| {
        let info = image_info(RGBA8, UVec2::splat(8))
            .mip_levels(2)
            .usage(Usage::SAMPLED | Usage::TRANSFER_DST);
        let lent = ashfx_host::Image::new(gpu, info).unwrap();
        let all =
            vk::ImageSubresourceRange::default().aspect_mask(COLOR).level_count(2).layer_count(1);
        let filled = ImageState::TRANSFER_DST;
        let view_info = vk::ImageViewCreateInfo::default()
            .image(lent.handle)
            .view_type(vk::ImageViewType::TYPE_2D)
            .format(RGBA8)
            .subresource_range(all);
        // SAFETY: `run` is recording, and the image is taken through the right layouts.
        let view = run(gpu, |commands| unsafe {
            lent.transition(commands, COLOR, ImageState::UNDEFINED, filled);
            for (level, float32) in [(0, [1.0, 0.0, 0.0, 1.0]), (1, [0.0, 0.0, 1.0, 1.0])] {
                let range = [all.base_mip_level(level).level_count(1)];
                gpu.device.cmd_clear_color_image(
                    commands,
                    lent.handle,
                    filled.layout(),
                    &vk::ClearColorValue { float32 },
                    &range,
                );
            }
            lent.transition(commands, COLOR, filled, ImageState::SHADER_READ);
            gpu.device.create_image_view(&view_info, None).unwrap()
        });
        let mut rig = Rig::new(gpu);
        // SAFETY: the view outlives the frames, and is ready to sample.
        let picture = rig.fx.add_texture(&unsafe { TextureDesc::view(view, RGBA8) }).unwrap();
        for (size, expected) in [(16.0, RED), (4.0, BLUE)] {
            let sprite = Sprite::new(MIDDLE, Vec2::splat(size)).sprite(picture);
            assert_eq!(
                rig.picture(&Picture::plain(SIZE, BLACK), 0.0, &[&sprite]).at(80, 48),
                expected
            );
        }
        drop(rig);
        // SAFETY: every frame was waited for.
        unsafe { gpu.device.destroy_image_view(view, None) };
    });
}

#[test]
fn the_cases_of_pixel_art_mirrors_and_sheets_hold() {
    on_gpu(|gpu| {
        let checker = case(gpu, "pixel-art").crop(16, 16, 64, 64);
        assert_eq!([WHITE, BLACK].map(|color| checker.count(|pixel| pixel == color)), [2048; 2]);
        let mirrored = case(gpu, "mirrored-sprite");
        assert_eq!((mirrored.at(20, 48), mirrored.at(76, 48)), (BLUE, RED));
        assert_eq!(
            case(gpu, "sprite-sheet").crop(16, 16, 64, 64),
            Picture::plain(UVec2::splat(64), RED)
        );
    });
}

#[test]
fn an_unaligned_cell_never_bleeds_at_any_size() {
    on_gpu(|gpu| {
        let mut rig = Rig::new(gpu);
        let is_in_cell = |x, y| (37..74).contains(&x) && (11..56).contains(&y);
        let sheet =
            Picture::new(UVec2::new(111, 70), |x, y| if is_in_cell(x, y) { RED } else { BLUE });
        let sheet = texture(&mut rig.fx, &sheet);
        let cell = Rect::new(37.0, 11.0, 37.0, 45.0);
        for size in [90.0, 30.5, 11.0, 3.0].map(Vec2::splat) {
            let sprite = Sprite::new(MIDDLE, size).sprite(sheet).cell(cell).rotation(0.4);
            let cloak = Cloak::new(MIDDLE, size).sprite(sheet).cell(cell).progress(0.0);
            let mut own = own_sprite(&mut rig, sheet, size);
            own.set_art(Art::default().cell(cell).flip_y(true));
            for effect in [&sprite as &dyn Effect, &cloak, &own] {
                let drawn = rig.picture(&Picture::plain(SIZE, BLACK), 0.0, &[effect]);
                assert_eq!(
                    (drawn.at(80, 48), drawn.count(|it| it != RED && it != BLACK)),
                    (RED, 0),
                    "{size}"
                );
            }
        }
        let mut frame = rig.fx.begin_frame(rig.view, 0.0).unwrap();
        let outside =
            Sprite::new(MIDDLE, MIDDLE).sprite(sheet).cell(Rect::new(100.0, 0.0, 12.0, 9.0));
        assert_eq!(
            frame.draw(&outside).unwrap_err().to_string(),
            "`cell` must be inside the texture's 111x70"
        );
    });
}

#[test]
fn a_cell_is_drawn_as_a_texture_of_its_own_would_be() {
    on_gpu(|gpu| {
        let mut rig = Rig::new(gpu);
        let figure = |x: u32, y: u32| {
            if x > 2 && x < 9 && y > 5 { [20 * x as u8, 200, 9 * y as u8, 255] } else { [0; 4] }
        };
        let alone = texture(&mut rig.fx, &Picture::new(UVec2::splat(16), figure));
        let sheet =
            Picture::new(
                UVec2::new(48, 16),
                |x, y| if x / 16 == 1 { figure(x - 16, y) } else { [0; 4] },
            );
        let sheet = texture(&mut rig.fx, &sheet);
        let cloak = Cloak::new(MIDDLE, Vec2::splat(64.0)).flip_x(true).edge_width(0.1);
        let expected = rig.picture(&Picture::busy(SIZE), 1.0, &[&cloak.sprite(alone)]);
        let cell = cloak.sprite(sheet).cell(Rect::new(16.0, 0.0, 16.0, 16.0));
        assert!(rig.picture(&Picture::busy(SIZE), 1.0, &[&cell]).differences(&expected, 3) < 5);
        assert!(
            expected.crop(88, 48, 10, 30).differences(&Picture::busy(SIZE).crop(88, 48, 10, 30), 8)
                > 150
        );
    });
}

#[test]
fn modulate_tints_and_fades_and_a_mesh_mirrors_too() {
    on_gpu(|gpu| {
        let mut rig = Rig::new(gpu);
        let halves = Picture::new(UVec2::new(8, 1), |x, _| if x < 4 { WHITE } else { BLUE });
        let halves = texture(&mut rig.fx, &halves);
        let tint = vec4(1.0, 0.5, 0.0, 0.5);
        let size = SIZE.as_vec2();
        let sprite = Sprite::new(MIDDLE, size).sprite(halves).modulate(tint).flip_x(true);
        let cloaked = |cloak: Cloak| cloak.sprite(halves).modulate(tint).flip_x(true).progress(0.0);
        let model = Mat4::from_translation(0.5 * Vec3::Z) * Mat4::from_scale(Vec3::splat(2.0));
        let on_mesh = cloaked(Cloak::on_mesh(square(&mut rig.fx).unwrap(), model));
        let mut own = own_sprite(&mut rig, halves, size);
        own.set_art(Art::default().modulate(tint).flip_x(true));
        rig.view = rig.view.camera(ashfx::Camera::new(Mat4::IDENTITY));
        for effect in [&sprite as &dyn Effect, &cloaked(Cloak::new(MIDDLE, size)), &on_mesh, &own] {
            let drawn = rig.picture(&Picture::plain(SIZE, BLACK), 0.0, &[effect]);
            let expected = Picture::plain(UVec2::ONE, [128, 64, 0, 255]);
            assert_eq!(
                (drawn.crop(150, 40, 1, 1).differences(&expected, 1), drawn.at(10, 40)),
                (0, BLACK)
            );
        }
        assert_eq!(rig.draw(0.0, &[&sprite.modulate(Vec4::ZERO)]).draws, 0);
    });
}

#[test]
fn data_is_unaltered_under_clear_texels_and_takes_its_own_wrap() {
    on_gpu(|gpu| {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("data.frag");
        let body = "ASHFX_TEXTURE(0, data);\n\
            void main() { ashfx_color = ashfx_clamped(data, ashfx_uv + vec2(1, 0)); }";
        fs::write(&path, format!("#version 450\n#include \"ashfx.glsl\"\n{body}")).unwrap();
        let mut rig = Rig::new(gpu);
        let mut show = GlslEffect::load(&mut rig.fx, path).unwrap();
        let desc = TextureDesc::rgba8(UVec2::new(2, 1), &[255, 0, 0, 0, 0, 0, 255, 0]);
        for (desc, reds) in [(desc, 0), (desc.repeat(true).nearest(true), 80 * 96)] {
            show.set_texture("data", rig.fx.add_texture(&desc).unwrap()).unwrap();
            let drawn = rig.picture(&Picture::plain(SIZE, BLACK), 0.0, &[&show]);
            assert_eq!(
                [RED, BLUE].map(|color| drawn.count(|it| it == color)),
                [reds, 160 * 96 - reds]
            );
        }
    });
}

#[test]
fn an_srgb_view_is_colour_or_alpha_and_is_refused_as_data() {
    const SRGB: vk::Format = vk::Format::R8G8B8A8_SRGB;
    on_gpu(|gpu| {
        let mut rig = Rig::new(gpu);
        let usage = Usage::SAMPLED | Usage::TRANSFER_DST | Usage::TRANSFER_SRC;
        let lent = image(gpu, image_info(SRGB, UVec2::ONE).usage(usage));
        upload(gpu, &lent, &[128, 128, 128, 255], ImageState::SHADER_READ);
        let view = lent.view(COLOR).unwrap();
        // SAFETY: the view outlives the frames, and is ready to sample.
        let desc = unsafe { TextureDesc::view(*view, SRGB) };
        let is_refusal = |it| matches!(it, Error::UnsupportedFormat { role: "data texture", .. });
        assert!(is_refusal(rig.fx.add_texture(&desc.only_as(TextureRole::Data)).unwrap_err()));
        let grey = rig.fx.add_texture(&desc).unwrap();

        let wave = Shockwave::new(MIDDLE, 60.0);
        let sprite = Sprite::new(MIDDLE, MIDDLE).sprite(grey);
        let effects: [&dyn Effect; 3] = [&Blur::new(2.0).mask(grey), &wave.sprite(grey), &sprite];
        let drawn = rig.picture(&Picture::plain(SIZE, BLACK), 0.0, &effects);
        assert!(drawn.at(80, 48)[0].abs_diff(128) <= 1);

        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("own.gdshader");
        let body = "uniform sampler2D tone : source_color, filter_linear_mipmap;
            void fragment() { COLOR *= texture(tone, UV); }";
        fs::write(&path, format!("shader_type canvas_item; {body}")).unwrap();
        let [as_texture, as_uniform] = ["TEXTURE", "tone"].map(|name| {
            let mut effect = GlslEffect::load(&mut rig.fx, &path).unwrap();
            effect.set_texture(name, grey).unwrap();
            effect
        });
        let cloak = Cloak::new(MIDDLE, MIDDLE).dissolve_noise(grey);
        let mut frame = rig.fx.begin_frame(rig.view, 0.0).unwrap();
        for effect in [&wave.mask(grey) as &dyn Effect, &cloak, &as_texture, &as_uniform] {
            assert!(is_refusal(frame.draw(effect).unwrap_err()));
        }
    });
}

#[test]
fn a_noise_keeps_its_16_bits() {
    on_gpu(|gpu| {
        let folder = repository("tests/data/cases/noise-16-bit");
        let noise = image::open(folder.join("d16.png")).unwrap().into_rgba16();
        let background = Picture::open(&folder.join("tri.png"));
        let drawn = case(gpu, "noise-16-bit");
        let (width, height) = (background.size.x as f32, background.size.y as f32);
        let lerp = |at: f32, value: &dyn Fn(u32) -> f32| {
            let first = (at - 0.5).floor();
            value(first as u32)
                + (value(first as u32 + 1) - value(first as u32)) * (at - 0.5 - first)
        };
        let slope = f32::from(background.at(1, 0)[0].abs_diff(background.at(2, 0)[0]));
        assert!(slope > 4.0 && height >= 16.0);
        for x in 16..240 {
            let center = x as f32 + 0.5;
            let value = lerp(center / 256.0 * noise.width() as f32, &|x| {
                f32::from(noise[(x, 0)][0]) / 65535.0
            });
            let ramp = ((0.5 * value - 0.1) / 0.9).clamp(0.0, 1.0);
            let source = (center + width * ramp * ramp * (3.0 - 2.0 * ramp)).min(width - 0.501);
            let expected = lerp(source, &|x| background.at(x, 0)[0].into());
            assert!((f32::from(drawn.at(x, 8)[0]) - expected).abs() <= 0.3 * slope, "at {x}");
        }
    });
}

#[test]
fn a_ring_that_reaches_past_its_quad_is_whole() {
    on_gpu(|gpu| {
        let mut rig = Rig::new(gpu);
        let ramps = Picture::new(SIZE, |x, y| [x as u8, 2 * y as u8, 0, 255]);
        let wave = Shockwave::new(MIDDLE, 60.0).strength(1.0).radius(1.0).width(0.4).rotation(0.3);
        let drawn = rig.picture(&ramps, 0.0, &[&wave]);
        // The push of a ring does not depend on how its quad is turned, unless the quad cuts it.
        assert_eq!(drawn.differences(&rig.picture(&ramps, 0.0, &[&wave.rotation(1.0)]), 1), 0);
        assert!(ramps.at(114, 48)[0] - drawn.at(114, 48)[0] > 4);
    });
}
