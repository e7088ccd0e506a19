//! Godot's `spatial` shaders, against frames that Godot drew.

use std::path::PathBuf;

use ashfx::{
    Camera, CopyMode, Parameters, TextureDesc, TextureRole,
    ash::vk::Format,
    glam::{Mat4, Vec3, Vec4, uvec2, vec3},
    scene::Scene,
};
use support::{Picture, RGBA8, Rig, image_info, on_gpu, renderer, repository};

use crate::hdr;

const HALF: Format = Format::R16G16B16A16_SFLOAT;

fn data(name: &str, extension: &str) -> PathBuf {
    repository("tests/data/godot/spatial").join(name).with_extension(extension)
}

/// The share of the pixels that differ by more than 8 of 255, among those that are steady in Godot.
fn share_unlike_godot(drawn: &Picture, name: &str) -> f64 {
    let expected = Picture::open(&data(name, "expected.png"));
    let differs = |(ours, godots): &(&[u8; 4], &[u8; 4])| {
        godots[3] > 0 && (0..3).any(|channel| ours[channel].abs_diff(godots[channel]) > 8)
    };
    let count = drawn.pixels.iter().zip(&expected.pixels).filter(differs).count();
    count as f64 / expected.pixels.len() as f64
}

#[test]
fn meshes_draw_what_godot_draws_with_either_order_of_depth() {
    // The shield blends, which only a target of light does as Godot does.
    let cases = [
        ("cloak-3", RGBA8, false),
        ("cloak-3", hdr::DEEP, true),
        ("shield-4", Format::R8G8B8A8_SRGB, false),
        ("shield-4", HALF, true),
        ("shield-4", hdr::DEEP, false),
    ];
    on_gpu(|gpu| {
        for (name, format, is_reversed) in cases {
            let mut fx = renderer(gpu, 1);
            let scene = Scene::load(&mut fx, data(name, "toml")).unwrap();
            let mut rig = Rig::of(gpu, fx, image_info(format, scene.size()));
            rig.retarget(|target| target.hdr10(format == hdr::DEEP).reversed_z(is_reversed));
            let seen =
                Camera::look_at(vec3(0.6, 0.5, 2.0), Vec3::ZERO, 50f32.to_radians(), 160.0 / 96.0);
            let reverse = Mat4::from_cols(Vec4::X, Vec4::Y, Vec4::NEG_Z, Vec4::Z + Vec4::W);
            let order = if is_reversed { reverse } else { Mat4::IDENTITY };
            let [planned, whole] = [CopyMode::Planned, CopyMode::EveryDraw].map(|mode| {
                rig.fx.set_copy_mode(mode);
                rig.view = rig.target.into();
                rig.draw(0.0, &[scene.background()]);
                rig.view = rig.view.camera(Camera::new(order * seen.view_projection()));
                rig.frame(0.0, |frame| scene.draw(frame).unwrap());
                hdr::seen(&rig, 1.0)
            });
            assert!(planned == whole, "{name} on {format:?}");
            let share = share_unlike_godot(&planned, name);
            assert!(share <= 0.01, "{name} on {format:?}: {share}");
        }
    });
}

#[test]
fn a_colour_texture_is_decoded_once_and_before_it_is_filtered_where_it_can_be() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name, text: &str| std::fs::write(folder.path().join(name), text).unwrap();
    write(
        "a.gdshader",
        "shader_type spatial; uniform sampler2D tone : source_color; uniform float u;
        void fragment() { ALBEDO = texture(tone, vec2(u, 0.5)).rgb; }",
    );
    write(
        "a.toml",
        "version = 1\nsize = [32, 32]\ncamera = { eye = [0, 0, 2], look_at = [0, 0, 0] }\n\
        [[effect]]\nkind = 'shader'\nshader = 'a.gdshader'\nmesh = 'sphere'\nposition = [0, 0, 0]",
    );
    let bytes = TextureDesc::rgba8(uvec2(2, 1), &[0, 0, 0, 255, 255, 255, 255, 255]);
    let words = TextureDesc::rgba16(uvec2(2, 1), &[0, 0, 0, !0, 0x8080, 0x8080, 0x8080, !0]);
    on_gpu(|gpu| {
        let mut fx = renderer(gpu, 1);
        let mut scene = Scene::load(&mut fx, folder.path().join("a.toml")).unwrap();
        let mut rig = Rig::of(gpu, fx, image_info(RGBA8, scene.size()));
        // Half of white's light is 188, and half of grey's is 92.
        for (desc, u, expected) in [
            (bytes, 0.5, 188),
            (words, 0.5, 92),
            (bytes.only_as(TextureRole::Color), 0.5, 188),
            (bytes.only_as(TextureRole::Data), 0.5, 128),
            (bytes, 1.25, 0),
            (bytes.mirrored_repeat(), 1.25, 255),
            (bytes.mirrored_repeat(), 1.75, 0),
        ] {
            let layer = &mut scene.layers_mut()[0];
            layer.set_texture("params.tone", rig.fx.add_texture(&desc).unwrap()).unwrap();
            layer.set("params.u", &[u]).unwrap();
            let red = rig.scene(&scene).at(16, 16)[0];
            assert!(red.abs_diff(expected) <= 1, "{red} for {expected}");
        }
    });
}
