//! White levels, scRGB, HDR10, and pixels that are not finite.

use std::{fs, rc::Rc};

use ashfx::{
    Brush, BrushPoint, CanvasDesc, Cloak, Draw, Effect, Error, GlslEffect, Manga, Painter, Rect,
    ShaderDesc, Shape, Shockwave, Sprite, Trail, View,
    ash::vk::Format,
    glam::{Mat3, UVec2, Vec2, Vec3, Vec4, vec2},
};
use ashfx_host::{Gpu, pq_to_nits};
use bytemuck::{cast_slice, pod_read_unaligned};
use half::f16;
use support::{
    ImageExt, Picture, REST, RGBA8, Rig, SIZE, arrangement::versatile, image_info, on_gpu,
    renderer, texture, upload,
};

use crate::filtered::Paint;

pub const HALF: Format = Format::R16G16B16A16_SFLOAT;
const FLOAT: Format = Format::R32G32B32A32_SFLOAT;
pub const DEEP: Format = Format::R16G16B16A16_UNORM;
const MIDDLE: Vec2 = vec2(80.0, 48.0);
const PIXELS: usize = (SIZE.x * SIZE.y) as usize;

/// A target in `DEEP` is HDR10.
pub fn rig(gpu: &Rc<Gpu>, format: Format, white_level: f32) -> Rig {
    let mut rig = Rig::of(gpu, renderer(gpu, 1), versatile(image_info(format, SIZE)));
    rig.retarget(|target| target.hdr10(format == DEEP));
    rig.view = rig.view.white_level(white_level);
    rig
}

fn store(rig: &Rig, pixels: &[Vec4]) {
    let values = cast_slice::<_, f32>(pixels).iter();
    let bytes: Vec<u8> = match rig.image.info.format {
        HALF => values.flat_map(|&it| f16::from_f32(it).to_le_bytes()).collect(),
        DEEP => values.flat_map(|&it| ((it * 65535.0).round() as u16).to_le_bytes()).collect(),
        _ => cast_slice(pixels).to_vec(),
    };
    upload(&rig.gpu, &rig.image, &bytes, REST);
}

pub fn stored(rig: &Rig) -> Vec<Vec4> {
    let bytes = rig.bytes();
    let pairs = bytes.as_chunks().0.iter();
    let values: Vec<f32> = match rig.image.info.format {
        HALF => pairs.map(|&it| f16::from_le_bytes(it).to_f32()).collect(),
        DEEP => pairs.map(|&it| f32::from(u16::from_le_bytes(it)) / 65535.0).collect(),
        _ => bytes.chunks(4).map(pod_read_unaligned).collect(),
    };
    values.chunks(4).map(Vec4::from_slice).collect()
}

/// In BT.2020.
fn nits(rig: &Rig) -> Vec<Vec3> {
    stored(rig).iter().map(|pixel| pixel.truncate().map(pq_to_nits)).collect()
}

/// The sRGB curve.
pub fn encode(linear: f32) -> f32 {
    (12.92 * linear).min(1.055 * linear.max(0.003_130_8).powf(1.0 / 2.4) - 0.055)
}

pub fn decode(encoded: f32) -> f32 {
    if encoded <= 0.04045 { encoded / 12.92 } else { ((encoded + 0.055) / 1.055).powf(2.4) }
}

/// The picture as an sRGB screen with the same white would show it.
pub fn seen(rig: &Rig, white_level: f32) -> Picture {
    if rig.image.info.format != DEEP {
        return rig.read_with_white(white_level);
    }
    let to_bt709 = Mat3::from_cols_array(&[
        1.660_491, -0.124_55, -0.018_151, -0.587_641, 1.1329, -0.100_579, -0.072_85, -0.008_349,
        1.118_73,
    ]);
    let pixel = |(nits, stored): (Vec3, Vec4)| {
        let color = (to_bt709 * nits / (203.0 * white_level)).map(encode).extend(stored.w);
        color.to_array().map(|it| (255.0 * it).round() as u8)
    };
    let pixels = nits(rig).into_iter().zip(stored(rig)).map(pixel).collect();
    Picture { size: rig.image.size(), pixels }
}

pub fn shader(rig: &mut Rig, blend: &str, body: &str) -> GlslEffect {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("effect.frag");
    let head = format!("#version 450\n#include <ashfx.glsl>\n#pragma ashfx blend {blend}");
    fs::write(&path, format!("{head}\nvoid main() {{ {body} }}")).unwrap();
    GlslEffect::load(&mut rig.fx, path).unwrap()
}

#[test]
fn a_shader_is_told_the_white_level_that_holds() {
    on_gpu(|gpu| {
        for (format, expected) in [(HALF, 200), (RGBA8, 4), (Format::R8G8B8A8_SRGB, 4)] {
            let mut rig = rig(gpu, format, 50.0);
            let body = "float level = ashfx_white_level() * 4.0 / 255.0;
                ashfx_color = vec4(ashfx_from_encoded(vec3(level)), 1);";
            let effect = shader(&mut rig, "replace", body);
            rig.draw(0.0, &[&effect]);
            assert_eq!(rig.read_with_white(50.0).at(9, 9)[0], expected, "{format:?}");
        }
    });
}

#[test]
fn sprites_and_plain_colours_have_the_standard_s_values_in_hdr10() {
    on_gpu(|gpu| {
        let mut rig = rig(gpu, DEEP, 1.0);
        let red = texture(&mut rig.fx, &Picture::plain(UVec2::ONE, [255, 0, 0, 255]));
        let canvas = rig.fx.add_canvas(&CanvasDesc::new(SIZE)).unwrap();
        let path = [BrushPoint::new(0.0, MIDDLE)];
        let brushes = [Brush::along(&path)];
        let trail = Trail::new(canvas, Rect::from_corners(Vec2::ZERO, SIZE.as_vec2()))
            .color(Vec4::new(1.0, 0.0, 0.0, 1.0))
            .brush_radius(20.0)
            .brushes(&brushes);
        for effect in [&Sprite::new(MIDDLE, MIDDLE).sprite(red) as &dyn Effect, &trail] {
            store(&rig, &[Vec4::W; PIXELS]);
            rig.draw(0.2, &[effect]);
            // BT.709's red at 203 nits, in BT.2020 and PQ.
            let pixel = stored(&rig)[48 * 160 + 80];
            assert!(pixel.abs_diff_eq(Vec4::new(0.5325, 0.3270, 0.2201, 1.0), 0.001), "{pixel}");
        }
    });
}

#[test]
fn a_manga_flash_is_paper_white_in_hdr10() {
    on_gpu(|gpu| {
        for (white_level, white) in [(1.0, 203.0), (2.0, 406.0), (50.0, 1000.0)] {
            let mut rig = rig(gpu, DEEP, white_level);
            store(&rig, &[Vec4::new(0.55, 0.55, 0.55, 1.0); PIXELS]);
            rig.draw(0.0, &[&Manga::new(1.0).flash_strength(1.0)]);
            let peak = nits(&rig).iter().map(|it| it.max_element()).fold(0.0, f32::max);
            assert!((0.95 * white..1.01 * white).contains(&peak), "{peak} nits");
        }
    });
}

#[test]
fn added_light_fades_with_alpha_and_adds_up_in_hdr10() {
    on_gpu(|gpu| {
        let mut rig = rig(gpu, DEEP, 1.0);
        let body = "ashfx_color = vec4(ashfx_from_linear(vec3(1)), 0);
            if (ashfx_pixel().x < 1.0) return;
            ashfx_color.a = ashfx_pixel().x < 2.0 ? 0.5 : 9.0;";
        let glow = shader(&mut rig, "add", body);
        store(&rig, &[Vec4::new(0.3, 0.3, 0.3, 1.0); PIXELS]);
        rig.draw(0.0, &[&glow, &glow, &glow]);
        for (pixel, expected) in
            nits(&rig).iter().zip([10.0, 10.0 + 1.5 * 203.0, 10.0 + 3.0 * 203.0])
        {
            assert!(pixel.abs_diff_eq(Vec3::splat(expected), 1.5), "{pixel} nits");
        }
    });
}

#[test]
fn colours_outside_srgb_and_above_white_survive() {
    on_gpu(|gpu| {
        let scrgb = Vec4::new(-0.5, 12.0, -0.125, 1.0);
        for (format, color) in [(HALF, scrgb), (DEEP, Vec4::new(0.3, 0.75, 0.35, 1.0))] {
            let mut rig = rig(gpu, format, 2.5);
            let body = "vec3 encoded = ashfx_to_encoded(ashfx_screen(ashfx_pixel()).rgb);
                ashfx_color = vec4(ashfx_from_encoded(encoded), 1);";
            let there_and_back = shader(&mut rig, "replace", body);
            store(&rig, &[color; PIXELS]);
            let wave = Shockwave::new(MIDDLE, 90.0).strength(1.0);
            rig.draw(0.0, &[&wave, &there_and_back, &Manga::new(1e-5)]);
            let kept = |pixel: &&Vec4| (**pixel / color).abs_diff_eq(Vec4::ONE, 0.005);
            assert_eq!(stored(&rig).iter().find(|it| !kept(it)), None, "{format:?}");
        }
    });
}

#[test]
fn a_pixel_that_is_not_finite_makes_no_other_so() {
    on_gpu(|gpu| {
        for format in [HALF, FLOAT] {
            let mut rig = rig(gpu, format, 1.0);
            let mut pixels = vec![Vec4::new(0.5, 0.5, 0.5, 1.0); PIXELS];
            let bad = [f32::INFINITY, f32::NEG_INFINITY, f32::NAN];
            for (index, pixel) in pixels.iter_mut().step_by(37).enumerate() {
                pixel[index % 3] = bad[index / 3 % 3];
            }
            let body = "ashfx_color = ashfx_screen(ashfx_pixel() + vec2(3, 0.5));";
            let shift = shader(&mut rig, "replace", body);
            let effects: [&dyn Effect; 5] = [
                &Shockwave::new(MIDDLE, 90.0).strength(0.7),
                &Cloak::new(MIDDLE, Vec2::splat(96.0)).progress(1.0),
                &Manga::new(1.0),
                &Manga::new(0.5),
                &shift,
            ];
            for (index, effect) in effects.into_iter().enumerate() {
                store(&rig, &pixels);
                rig.draw(0.0, &[effect, effect, effect]);
                let after = stored(&rig);
                let pairs = pixels.iter().zip(&after);
                assert!(pairs.clone().any(|(was, is)| was.is_finite() && was != is));
                let spoilt = pairs.filter(|(was, is)| was.is_finite() && !is.is_finite());
                assert_eq!(spoilt.count(), 0, "effect {index} on {format:?}");
            }
        }
    });
}

#[test]
fn the_white_of_a_source_becomes_the_target_s() {
    const SRGB: Format = Format::R8G8B8A8_SRGB;
    on_gpu(|gpu| {
        let pairs = [(HALF, SRGB), (HALF, RGBA8), (SRGB, HALF), (HALF, DEEP), (DEEP, HALF)];
        for (from, to) in pairs {
            let (mut source, mut rig) = (rig(gpu, from, 3.0), rig(gpu, to, 3.0));
            let body = "ashfx_color = vec4(ashfx_from_encoded(vec3(0.8, 0.4, 0.2)), 1);";
            let paint = shader(&mut source, "replace", body);
            source.draw(0.0, &[&paint]);
            let paint = shader(&mut rig, "replace", body);
            rig.draw(0.0, &[&paint]);
            let expected = rig.read_with_white(3.0);

            let desc = source.image.target_desc().hdr10(from == DEEP);
            // SAFETY: `source` keeps the image, and each frame is waited for.
            let lent = unsafe { rig.fx.add_target(&desc) }.unwrap();
            rig.view = rig.view.source(lent, REST, REST);
            rig.draw(0.0, &[&Shockwave::new(MIDDLE, 90.0).strength(1.0)]);
            assert_eq!(rig.read_with_white(3.0).differences(&expected, 1), 0, "{from:?} to {to:?}");
            rig.fx.remove_target(lent).unwrap();
        }
    });
}

#[test]
fn spirv_that_knows_no_white_level_is_refused_where_there_is_one() {
    let code = crate::glsl::fragment(
        "layout(location = 0) out vec4 color;
        vec3 ashfx_from_encoded(vec3 encoded) { return encoded; }
        void main() { color = vec4(ashfx_from_encoded(vec3(1)), 1); }",
    );
    on_gpu(|gpu| {
        for (format, white_level, draws) in
            [(HALF, 1.0, true), (HALF, 2.0, false), (DEEP, 1.0, false)]
        {
            let mut rig = rig(gpu, format, white_level);
            // SAFETY: the SPIR-V is a compiler's output.
            let old =
                unsafe { rig.fx.add_shader(&ShaderDesc::new("old", cast_slice(&code))) }.unwrap();
            let effect =
                Paint(|painter: &mut Painter<'_>| painter.draw(Draw::new(old, Shape::Full)));
            let mut frame = rig.fx.begin_frame(rig.view, 0.0).unwrap();
            assert_eq!(frame.draw(&effect).is_ok(), draws, "{format:?} at {white_level}");
        }
    });
}

#[test]
fn a_bad_white_level_or_format_is_refused_by_name() {
    on_gpu(|gpu| {
        let mut rig = Rig::new(gpu);
        for level in [0.0, -1.0, f32::NAN, f32::INFINITY] {
            let view = View::new(rig.target).white_level(level);
            let error = rig.fx.begin_frame(view, 0.0).unwrap_err();
            assert!(error.to_string().starts_with("`white_level` must be"), "{error}");
        }
        // SAFETY: the rig keeps the image.
        let added = unsafe { rig.fx.add_target(&rig.image.target_desc().hdr10(true)) };
        assert!(matches!(added, Err(Error::UnsupportedFormat { role: "HDR10 target", .. })));
    });
}
