//! Godot's shaders, against frames that Godot drew.

use std::{fs, path::PathBuf};

use ashfx::{
    Art, CopyMode, Effect, GlslEffect, GodotVersion, ImageState, ParameterKind, Parameters, Quad,
    Rect, TextureDesc, TextureRole,
    ash::vk::{Format, ImageAspectFlags, ImageUsageFlags as Usage},
    glam::{UVec2, Vec2, Vec4, vec2},
    scene::Scene,
};
use support::{
    Picture, RGBA8, Rig, SIZE, image_info, on_gpu,
    picture::{BLUE, RED},
    render, renderer, repository, texture,
};

use crate::hdr;

fn data(name: &str) -> PathBuf {
    repository("tests/data/godot").join(name)
}

fn scenes() -> Vec<PathBuf> {
    let files = fs::read_dir(data("")).unwrap().map(|entry| entry.unwrap().path());
    let scenes: Vec<_> =
        files.filter(|path| path.extension().is_some_and(|it| it == "toml")).collect();
    assert!(scenes.len() >= 30);
    scenes
}

/// The share of the sprite's pixels that differ by more than 8 of 255, among those that are steady in Godot.
fn share_unlike_godot(drawn: &Picture, scene: &std::path::Path) -> f64 {
    let expected = Picture::open(&scene.with_extension("expected.png"));
    let differs = |(ours, godots): &(&[u8; 4], &[u8; 4])| {
        godots[3] > 0 && (0..3).any(|channel| ours[channel].abs_diff(godots[channel]) > 8)
    };
    drawn.pixels.iter().zip(&expected.pixels).filter(differs).count() as f64 / (64.0 * 80.0)
}

#[test]
fn each_shader_draws_what_godot_draws() {
    on_gpu(|gpu| {
        let backdrop = Picture::open(&data("backdrop.png"));
        for scene in scenes() {
            assert!(share_unlike_godot(&backdrop, &scene) > 0.2, "{scene:?} shows too little");
            let share = share_unlike_godot(&render(gpu, &scene, |info| info), &scene);
            assert!(share <= 0.01, "{scene:?}: {share}");
        }
    });
}

#[test]
fn a_texture_that_is_only_data_is_as_in_a_godot_that_never_imported_it() {
    on_gpu(|gpu| {
        for name in ["sway-3.toml", "sway-4.toml"] {
            let mut fx = renderer(gpu, 1);
            let mut scene = Scene::load(&mut fx, data(name)).unwrap();
            let art = Picture::open(&data("sprite.png"));
            let desc = TextureDesc::rgba8(art.size, art.pixels.as_flattened());
            let sprite = fx.add_texture(&desc.only_as(TextureRole::Data)).unwrap();
            scene.layers_mut()[0].set_texture("sprite", sprite).unwrap();
            let drawn = Rig::of(gpu, fx, image_info(RGBA8, scene.size())).scene(&scene);
            let share = share_unlike_godot(&drawn, &data("unimported").join(name));
            assert!(share <= 0.01, "{name}: {share}");
        }
    });
}

#[test]
fn it_blends_and_filters_as_godot_does_on_targets_of_linear_light_too() {
    on_gpu(|gpu| {
        for scene in scenes() {
            for format in [Format::R8G8B8A8_SRGB, Format::R16G16B16A16_SFLOAT] {
                let share =
                    share_unlike_godot(&render(gpu, &scene, |info| info.format(format)), &scene);
                assert!(share <= 0.01, "{scene:?} on {format:?}: {share}");
            }
        }
    });
}

#[test]
fn planned_copies_give_the_picture_of_whole_ones() {
    on_gpu(|gpu| {
        let mut rig = Rig::new(gpu);
        for name in ["lens-3", "lens-4", "screen_bias-4", "screen_nearest-4", "screen_repeat-4"] {
            let scene = Scene::load(&mut rig.fx, data(name).with_extension("toml")).unwrap();
            let [planned, whole] = [CopyMode::Planned, CopyMode::EveryDraw].map(|mode| {
                rig.fx.set_copy_mode(mode);
                rig.scene(&scene)
            });
            assert_eq!(planned, whole, "{name}");
        }
    });
}

/// Loads Godot 4 code.
fn shader(rig: &mut Rig, code: &str) -> GlslEffect {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("effect.gdshader");
    fs::write(&path, format!("shader_type canvas_item;\n{code}")).unwrap();
    GlslEffect::load(&mut rig.fx, path).unwrap()
}

#[test]
fn it_passes_white_where_the_target_can_and_reads_that_back() {
    on_gpu(|gpu| {
        let screen = "uniform sampler2D s : hint_screen_texture, filter_linear_mipmap;";
        let formats = [Format::R16G16B16A16_SFLOAT, Format::R16G16B16A16_UNORM];
        for (format, white) in [(formats[0], 1.0), (formats[0], 2.5), (formats[1], 1.5)] {
            let mut rig = hdr::rig(gpu, format, white);
            let bright = shader(&mut rig, "void fragment() { COLOR.rgb *= 2.0; }");
            rig.draw(0.0, &[&bright]);
            // Half of a white that is four times as bright.
            let stored = hdr::seen(&rig, 4.0 * white).at(9, 9)[1];
            assert!(stored.abs_diff(188) <= 1, "{format:?} at {white}: {stored}");

            let body = "COLOR.rgb = 0.25 * textureLod(s, SCREEN_UV, 0.5).rgb;";
            let dim = shader(&mut rig, &format!("{screen} void fragment() {{ {body} }}"));
            rig.draw(0.0, &[&dim]);
            let dimmed = hdr::seen(&rig, white).at(9, 9)[1];
            assert!(dimmed.abs_diff(128) <= 1, "{format:?} at {white}: {dimmed}");
        }
    });
}

#[test]
fn pixels_from_code_have_no_fringe() {
    on_gpu(|gpu| {
        let mut rig = Rig::new(gpu);
        let mut effect = shader(&mut rig, "");
        let half_clear = Picture::new(UVec2::new(2, 1), |x, _| [[255; 4], [0; 4]][x as usize]);
        effect.set_texture("TEXTURE", texture(&mut rig.fx, &half_clear)).unwrap();
        let white = Picture::plain(SIZE, [255; 4]);
        assert_eq!(rig.picture(&white, 0.0, &[&effect]), white);
    });
}

#[test]
fn a_lent_sprite_has_its_own_size() {
    on_gpu(|gpu| {
        let mut rig = Rig::new(gpu);
        let art = Picture::busy(UVec2::new(8, 4));
        let info = image_info(RGBA8, art.size)
            .usage(Usage::SAMPLED | Usage::TRANSFER_DST | Usage::TRANSFER_SRC);
        let image = support::image(gpu, info);
        support::upload(gpu, &image, art.pixels.as_flattened(), ImageState::SHADER_READ);
        let view = image.view(ImageAspectFlags::COLOR).unwrap();
        // SAFETY: the view is ready to be sampled, and outlives the draws.
        let lent = unsafe { TextureDesc::view(*view, RGBA8) };
        let textures = [rig.fx.add_texture(&lent).unwrap(), texture(&mut rig.fx, &art)];
        let code = "void vertex() { VERTEX.x += 2.0 * UV.y; }
            void fragment() { COLOR = texture(TEXTURE, UV + TEXTURE_PIXEL_SIZE); }";
        let mut effect = shader(&mut rig, code);
        effect.set_quad(Some(Quad::new(vec2(60.0, 48.0), vec2(80.0, 40.0))));
        let [of_lent, of_uploaded] = textures.map(|texture| {
            effect.set_texture("TEXTURE", texture).unwrap();
            rig.picture(&Picture::plain(SIZE, BLUE), 0.0, &[&effect])
        });
        assert_eq!(of_lent, of_uploaded);
        assert_ne!(of_lent.at(115, 66), BLUE, "two texels are 20 pixels");
    });
}

#[test]
fn readers_that_overlap_stack() {
    on_gpu(|gpu| {
        let (mut rig, background) = (Rig::new(gpu), Picture::busy(SIZE));
        let [one, other] = [70.0, 90.0].map(|x| {
            let mut ripple = GlslEffect::load(&mut rig.fx, data("ripple.gdshader")).unwrap();
            ripple.set_quad(Some(Quad::new(vec2(x, 48.0), Vec2::splat(60.0))));
            ripple
        });
        let both: [&dyn Effect; 2] = [&one, &other];
        let together = rig.picture(&background, 0.4, &both);
        let first = rig.picture(&background, 0.4, &[&one]);
        assert_eq!(together, rig.picture(&first, 0.4, &[&other]));
        rig.fx.set_copy_mode(CopyMode::Once);
        assert!(
            rig.picture(&background, 0.4, &both).differences(&together, 8) > 1000,
            "as in Godot"
        );
    });
}

#[test]
fn uniforms_are_parameters_and_it_reloads() {
    on_gpu(|gpu| {
        let mut rig = Rig::new(gpu);
        let ripple = GlslEffect::load(&mut rig.fx, data("ripple.gdshader")).unwrap().parameters();
        let find = |name| ripple.iter().find(|it| it.name() == name).unwrap();
        assert_eq!(find("strength").range(), 0.0..=0.1);
        assert_eq!(find("strength").default_value(), Some(&[0.02][..]));
        assert_eq!(find("strength").about(), "How far the rings push, as a share of the screen.");
        assert_eq!(find("tint").kind(), ParameterKind::Rgba);

        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("plain.txt");
        let write = |color: &str| {
            let text = format!(
                "shader_type canvas_item;\nuniform float input = 0.0;\nvoid fragment() {{ COLOR = {color}; }}"
            );
            fs::write(&path, text).unwrap();
        };
        write("vec4(input, 0.0, 0.0, 1.0)");
        let mut effect = GlslEffect::load_godot(&mut rig.fx, &path, GodotVersion::Three).unwrap();
        effect.set("input", &[1.0]).unwrap();
        let background = Picture::busy(SIZE);
        assert_eq!(rig.picture(&background, 0.0, &[&effect]), Picture::plain(SIZE, RED));
        write("vec4(0.0, 0.0, input, 1.0)");
        effect.reload(&mut rig.fx).unwrap();
        write("vec4(missing)");
        let error = effect.reload(&mut rig.fx).unwrap_err().to_string();
        assert!(error.contains("plain.txt:3") && error.contains("missing"), "{error}");
        assert_eq!(rig.picture(&background, 0.0, &[&effect]), Picture::plain(SIZE, BLUE));
    });
}

#[test]
fn it_takes_a_cell_a_mirror_and_a_modulate() {
    on_gpu(|gpu| {
        let mut rig = Rig::new(gpu);
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("nothing.gdshader");
        fs::write(&path, "shader_type canvas_item;").unwrap();
        let mut effect = GlslEffect::load(&mut rig.fx, path).unwrap();
        let columns = [[0, 255, 0, 255], RED, [255; 4], [0, 255, 0, 255]];
        let sheet = texture(&mut rig.fx, &Picture::new(SIZE, |x, _| columns[x as usize / 40]));
        effect.set_texture("TEXTURE", sheet).unwrap();
        let art = Art::default().cell(Rect::new(40.0, 0.0, 80.0, 96.0)).flip_x(true);
        effect.set_art(art.modulate(Vec4::new(1.0, 0.0, 1.0, 1.0)));
        let drawn = rig.picture(&Picture::busy(SIZE), 0.0, &[&effect]);
        assert_eq!([drawn.at(10, 48), drawn.at(150, 48)], [[255, 0, 255, 255], RED]);
    });
}

#[test]
fn a_shader_with_no_scene_is_shown_with_stand_ins_and_can_be_saved() {
    on_gpu(|gpu| {
        let folder = tempfile::tempdir().unwrap();
        let mut fx = renderer(gpu, 1);
        let empty = Scene::parse(&mut fx, "version = 1", "empty.toml").unwrap();
        let mut rig = Rig::of(gpu, fx, image_info(RGBA8, empty.size()));
        let city = rig.scene(&empty);
        for path in [
            data("sway.shader"),
            data("ripple.gdshader"),
            repository("examples/heat-haze/haze.frag"),
        ] {
            let scene = Scene::load(&mut rig.fx, &path).unwrap();
            let drawn = rig.scene(&scene);
            assert!(drawn.differences(&city, 8) > 5000, "{path:?}");
            scene.save(folder.path().join("saved.toml")).unwrap();
            let saved = Scene::load(&mut rig.fx, folder.path().join("saved.toml")).unwrap();
            assert_eq!(rig.scene(&saved), drawn);
        }
    });
}
