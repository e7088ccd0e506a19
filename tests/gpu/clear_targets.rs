//! Targets that hold premultiplied alpha.

use std::fs;

use ashfx::{
    Cloak, Effect, GlslEffect, Manga, Shockwave,
    glam::{UVec2, Vec2, Vec3, vec2},
};
use support::{Picture, Rig, SIZE, on_gpu, render, repository, texture};

const MIDDLE: Vec2 = Vec2::new(80.0, 48.0);

/// White bars on a clear ground, so that every channel equals alpha.
fn bars() -> Picture {
    Picture::new(SIZE, |x, y| [if (x / 8 + y / 8) % 2 == 0 { 255 } else { 0 }; 4])
}

fn shader(rig: &mut Rig, output: &str) -> GlslEffect {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("own.frag");
    let body = format!(
        "void main() {{ vec4 moved = ashfx_screen(ashfx_pixel() + 3.0); ashfx_color = {output}; }}"
    );
    fs::write(&path, format!("#version 450\n#include \"ashfx.glsl\"\n{body}")).unwrap();
    GlslEffect::load(&mut rig.fx, path).unwrap()
}

#[test]
fn distortions_move_alpha_with_colour_only_on_a_premultiplied_target() {
    on_gpu(|gpu| {
        let mut rig = Rig::new(gpu);
        let half_clear = texture(&mut rig.fx, &Picture::plain(UVec2::ONE, [9, 9, 9, 128]));
        let wave = Shockwave::new(MIDDLE, 90.0).strength(1.0);
        let cloak = Cloak::new(MIDDLE, vec2(60.0, 90.0)).progress(1.0).distortion_strength(0.5);
        let own = shader(&mut rig, "moved");
        let alphas =
            |picture: &Picture| picture.pixels.iter().map(|pixel| pixel[3]).collect::<Vec<_>>();
        assert_eq!(alphas(&rig.picture(&bars(), 1.0, &[&wave, &own])), alphas(&bars()));

        rig.retarget(|target| target.premultiplied(true));
        let apart = shader(&mut rig, "vec4(moved.rgb, 1.0); ashfx_color.a = moved.a");
        let effects: [&dyn Effect; 6] =
            [&wave, &wave.sprite(half_clear), &cloak, &cloak.sprite(half_clear), &own, &apart];
        for (index, effect) in effects.into_iter().enumerate() {
            let drawn = rig.picture(&bars(), 1.0, &[effect]);
            assert_eq!(
                drawn.count(|[red, .., alpha]| red.abs_diff(alpha) > 1),
                0,
                "effect {index}"
            );
            assert!(drawn.differences(&bars(), 50) > 300, "effect {index}");
        }
        let literal = shader(&mut rig, "vec4(moved.rgb, 1.0)");
        assert_eq!(alphas(&rig.picture(&bars(), 1.0, &[&literal])), alphas(&bars()));
    });
}

#[test]
fn nothing_shows_where_a_clear_target_has_nothing() {
    on_gpu(|gpu| {
        let case =
            render(gpu, &repository("tests/data/cases/cloak-on-clear-target/scene.toml"), |info| {
                info
            });
        assert_eq!(case.count(|pixel| pixel != [0; 4]), 0);

        let mut rig = Rig::new(gpu);
        rig.retarget(|target| target.premultiplied(true));
        let clear = Picture::plain(SIZE, [0; 4]);
        let cloak = Cloak::new(MIDDLE, vec2(60.0, 90.0)).tint(Vec3::splat(0.3));
        assert_eq!(rig.picture(&clear, 1.0, &[&cloak.progress(1.0), &Manga::new(1.0)]), clear);
        let opaque = |rig: &mut Rig, progress| {
            rig.picture(&clear, 1.0, &[&cloak.progress(progress)]).count(|it| it[3] == 255)
        };
        assert!((300..opaque(&mut rig, 0.0) - 300).contains(&opaque(&mut rig, 0.5)));
    });
}
