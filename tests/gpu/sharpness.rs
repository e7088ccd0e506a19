//! Art that is drawn small: squashed, from a sheet, and on targets of either kind.

use ashfx::{
    Art, Camera, Cloak, Effect, GlslEffect, Parameters, Quad, Rect, Sprite, TextureDesc, TextureId,
    View, ViewTransform,
    ash::vk::Format,
    glam::{Mat4, UVec2, Vec2, Vec3, vec2, vec3},
};
use support::{
    ImageExt, Picture, Rig, SIZE, busy::square, image, image_info, on_gpu, picture::BLUE, texture,
};

use crate::{art::own_sprite, hdr};

const WHITE: [u8; 4] = [255; 4];
const BLACK: [u8; 4] = [0, 0, 0, 255];
const GREY: [u8; 4] = [128, 128, 128, 255];
const MIDDLE: Vec2 = Vec2::new(80.0, 48.0);

fn pattern(size: UVec2, is_white: impl Fn(u32, u32) -> bool) -> Picture {
    Picture::new(size, |x, y| if is_white(x, y) { WHITE } else { BLACK })
}

fn checker(side: u32, square: u32) -> Picture {
    pattern(UVec2::splat(side), |x, y| (x / square + y / square).is_multiple_of(2))
}

/// A sprite, a cloak and a user's shader, which must all show art alike.
struct Showers {
    own: GlslEffect,
}

impl Showers {
    fn new(rig: &mut Rig) -> Self {
        let any = texture(&mut rig.fx, &checker(1, 1));
        Self { own: own_sprite(rig, any, Vec2::ONE) }
    }

    fn pictures(
        &mut self,
        rig: &mut Rig,
        art: TextureId,
        cell: Option<Rect>,
        size: Vec2,
        rotation: f32,
    ) -> [Picture; 3] {
        let sprite = Sprite::new(MIDDLE, size).sprite(art).rotation(rotation);
        let cloak = Cloak::new(MIDDLE, size).sprite(art).rotation(rotation).progress(0.0);
        self.own.set_texture("picture", art).unwrap();
        self.own.set_quad(Some(Quad::new(MIDDLE, size).rotation(rotation)));
        self.own.set_art(cell.map_or(Art::default(), |cell| Art::default().cell(cell)));
        let effects: [&dyn Effect; 3] = [
            &cell.map_or(sprite, |cell| sprite.cell(cell)),
            &cell.map_or(cloak, |cell| cloak.cell(cell)),
            &self.own,
        ];
        effects.map(|effect| {
            rig.draw(0.0, &[effect]);
            rig.read()
        })
    }
}

#[test]
fn levels_are_averaged_in_what_each_target_filters() {
    on_gpu(|gpu| {
        let formats =
            [Format::R8G8B8A8_SRGB, Format::R16G16B16A16_SFLOAT, Format::R16G16B16A16_UNORM];
        for format in formats {
            let mut rig = hdr::rig(gpu, format, 2.0);
            let mut showers = Showers::new(&mut rig);
            let fine = checker(64, 1);
            let deep: Vec<_> =
                fine.pixels.as_flattened().iter().map(|&it| u16::from(it) * 257).collect();
            let deep = rig.fx.add_texture(&TextureDesc::rgba16(fine.size, &deep)).unwrap();
            for art in [texture(&mut rig.fx, &fine), deep] {
                let sprite = Sprite::new(MIDDLE, Vec2::splat(16.0)).sprite(art);
                showers.own.set_texture("picture", art).unwrap();
                showers.own.set_quad(Some(Quad::new(MIDDLE, Vec2::splat(16.0))));
                for effect in [&sprite as &dyn Effect, &showers.own] {
                    rig.draw(0.0, &[effect]);
                    let grey = hdr::seen(&rig, 2.0).at(80, 48)[0];
                    assert!(grey.abs_diff(188) <= 1, "{grey} on {format:?}");
                }

                // The same texture on a target that filters encoded values.
                let mut encoded = image(gpu, image_info(support::RGBA8, SIZE));
                // SAFETY: the image outlives its frame, which is waited for.
                let target = unsafe { rig.fx.add_target(&encoded.target_desc()) }.unwrap();
                let view = std::mem::replace(&mut rig.view, View::new(target));
                std::mem::swap(&mut rig.image, &mut encoded);
                rig.draw(0.0, &[&sprite]);
                assert_eq!(rig.read().at(80, 48), GREY);
                std::mem::swap(&mut rig.image, &mut encoded);
                rig.fx.remove_target(target).unwrap();
                rig.view = view;
            }
        }
    });
}

#[test]
fn a_squashed_sprite_is_sharp_one_way_and_smooth_the_other() {
    on_gpu(|gpu| {
        let mut rig = Rig::new(gpu);
        let mut showers = Showers::new(&mut rig);
        let side = UVec2::splat(64);
        let columns = texture(&mut rig.fx, &pattern(side, |x, _| x % 2 == 0));
        let rows = texture(&mut rig.fx, &pattern(side, |_, y| y % 2 == 0));
        for height in [2.0, 8.0, 11.3, 30.0] {
            let size = vec2(64.0, height);
            for drawn in showers.pictures(&mut rig, columns, None, size, 0.0) {
                let sharp = pattern(UVec2::new(64, 2), |x, _| x % 2 == 0);
                assert_eq!(drawn.crop(48, 47, 64, 2).differences(&sharp, 1), 0, "{height}");
            }
            for drawn in showers.pictures(&mut rig, rows, None, size, 0.0) {
                let smooth = Picture::plain(UVec2::new(64, 2), GREY);
                assert_eq!(drawn.crop(48, 47, 64, 2).differences(&smooth, 2), 0, "{height}");
            }
        }

        // Turned, and under a camera that halves it, it shows what one that is not squashed does.
        let wide = texture(&mut rig.fx, &pattern(UVec2::splat(128), |x, _| x / 8 % 2 == 0));
        let camera = ViewTransform::IDENTITY.with_scale(0.5).with_rotation(0.3);
        rig.view = rig.view.transform(camera.with_offset(MIDDLE - camera.to_pixel(MIDDLE)));
        let [even, ..] = showers.pictures(&mut rig, wide, None, Vec2::splat(128.0), 0.4);
        for drawn in showers.pictures(&mut rig, wide, None, vec2(128.0, 24.0), 0.4) {
            assert_eq!(drawn.crop(76, 44, 8, 8).differences(&even.crop(76, 44, 8, 8), 4), 0);
        }
    });
}

#[test]
fn art_on_a_mesh_that_is_seen_edge_on_stays_sharp() {
    on_gpu(|gpu| {
        let mut rig = Rig::new(gpu);
        rig.view = rig.view.camera(Camera::new(Mat4::IDENTITY));
        let columns = texture(&mut rig.fx, &pattern(UVec2::splat(160), |x, _| x % 2 == 0));
        let model = Mat4::from_translation(0.5 * Vec3::Z) * Mat4::from_scale(vec3(2.0, 0.25, 1.0));
        let cloak = Cloak::on_mesh(square(&mut rig.fx).unwrap(), model).sprite(columns);
        let drawn = rig.picture(&Picture::plain(SIZE, BLUE), 0.0, &[&cloak.progress(0.0)]);
        let sharp = pattern(UVec2::new(160, 4), |x, _| x % 2 == 0);
        assert_eq!(drawn.crop(0, 46, 160, 4).differences(&sharp, 2), 0);
    });
}

#[test]
fn a_small_cell_is_as_sharp_as_a_texture_of_its_own() {
    on_gpu(|gpu| {
        let mut rig = Rig::new(gpu);
        let mut showers = Showers::new(&mut rig);
        for (side, square, drawn_side) in [(24, 4, 12), (24, 4, 6), (32, 8, 4), (16, 8, 2)] {
            let art = checker(side, square);
            let sheet = Picture::new(UVec2::new(75, 37), |x, y| {
                let is_in_cell = (25..25 + side).contains(&x) && (3..3 + side).contains(&y);
                if is_in_cell { art.at(x - 25, y - 3) } else { BLUE }
            });
            let sheet = texture(&mut rig.fx, &sheet);
            let cell = Some(Rect::new(25.0, 3.0, side as f32, side as f32));
            let crisp = checker(drawn_side, square * drawn_side / side);
            let size = Vec2::splat(drawn_side as f32);
            for drawn in showers.pictures(&mut rig, sheet, cell, size, 0.0) {
                let half = drawn_side / 2;
                let drawn = drawn.crop(80 - half, 48 - half, drawn_side, drawn_side);
                assert_eq!(drawn.differences(&crisp, 1), 0, "{side} as {drawn_side}");
            }
        }
    });
}

#[test]
fn a_cell_in_few_taps_is_what_each_pixel_would_work_out() {
    on_gpu(|gpu| {
        let mut rig = Rig::new(gpu);
        let mut showers = Showers::new(&mut rig);
        let sheet = texture(&mut rig.fx, &Picture::busy(UVec2::new(128, 64)));
        let cells = [
            Rect::new(32.0, 16.0, 32.0, 48.0),
            Rect::new(26.0, 6.0, 34.0, 42.0),
            Rect::new(25.0, 3.0, 37.0, 45.0),
            Rect::new(24.5, 3.25, 36.0, 40.5),
        ];
        let even = [1.7, 1.0, 0.93, 0.6, 0.5, 0.37, 0.26, 0.11].map(Vec2::splat);
        for cell in cells {
            for scale in even.into_iter().chain([vec2(1.2, 0.7), vec2(0.3, 0.5)]) {
                // The user's shader works out its footprint in each pixel.
                let size = cell.size() * scale;
                let [sprite, cloak, own] = showers.pictures(&mut rig, sheet, Some(cell), size, 0.0);
                let differences = [sprite, cloak].map(|drawn| drawn.differences(&own, 3));
                assert_eq!(differences, [0; 2], "{cell:?} at {scale}");
            }
        }
    });
}

#[test]
fn a_read_that_is_moved_by_a_sprite_keeps_its_bound() {
    on_gpu(|gpu| {
        let mut rig = Rig::new(gpu);
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("bend.frag");
        let body = "ASHFX_TEXTURE(0, art);
            void main() { ashfx_color = ashfx_screen(ashfx_pixel() + 4.0 * ashfx_sprite(art, ashfx_uv).a); }";
        std::fs::write(&path, format!("#version 450\n#include <ashfx.glsl>\n{body}")).unwrap();
        let mut bend = GlslEffect::load(&mut rig.fx, path).unwrap();
        bend.set_texture("art", texture(&mut rig.fx, &checker(64, 1))).unwrap();
        bend.set_quad(Some(Quad::new(MIDDLE, vec2(20.0, 4.0))));
        let copied = rig.draw(0.0, &[&bend]).copied_pixels;
        assert!((1..1000).contains(&copied), "{copied}");
    });
}
