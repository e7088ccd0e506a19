//! Effects that a host writes: reach, feedback and reloading.

use std::fs;

use ashfx::{
    CopyMode, Error, GlslEffect, Parameters, Quad, Reads, Rect,
    glam::{UVec2, Vec2, vec2},
    scene::Scene,
};
use ripples::Ripples;
use support::{
    Picture, RGBA8, Rig, SIZE, image_info, on_gpu,
    picture::{BLUE, MAGENTA, RED},
    render, renderer, repository, texture,
};

fn shader(body: &str) -> String {
    format!("#version 450\n#include \"ashfx.glsl\"\n{body}\n")
}

#[test]
fn a_read_with_no_bound_beyond_the_reach_shows_in_magenta() {
    on_gpu(|gpu| {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("shift.frag");
        // The analysis does not follow a float through its bits.
        let body = "void main() {
            float ten = uintBitsToFloat(floatBitsToUint(10.0 * ashfx_scale()));
            ashfx_color = ashfx_screen(ashfx_pixel() + vec2(ten, 0));
        }";
        fs::write(&path, shader(body)).unwrap();
        let mut rig = Rig::new(gpu);
        rig.fx.set_copy_mode(CopyMode::ShowReach);
        let mut shift = GlslEffect::load(&mut rig.fx, path).unwrap();
        shift.set_quad(Some(Quad::new(vec2(60.0, 48.0), Vec2::splat(40.0))));
        // One texel more than the reach is copied, for the filter.
        for (reads, columns) in
            [(Reads::Within(10.0), 0), (Reads::Within(4.0), 5), (Reads::Nothing, 0)]
        {
            shift.set_reads(reads);
            let drawn = rig.picture(&Picture::busy(SIZE), 0.0, &[&shift]);
            assert_eq!(drawn.count(|pixel| pixel == MAGENTA), 40 * columns, "{reads:?}");
        }
    });
}

#[test]
fn a_shader_that_does_not_compile_leaves_the_last_good_one_drawing() {
    on_gpu(|gpu| {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("fill.frag");
        let block = "layout(push_constant) uniform P { vec3 color; int shift; } p; ASHFX_TEXTURE(1, paper);";
        let write = |color: &str| {
            fs::write(
                &path,
                shader(&format!("{block}\nvoid main() {{ ashfx_color = vec4({color}, 1); }}")),
            )
            .unwrap()
        };
        let (mut rig, background) =
            (Rig::of(gpu, renderer(gpu, 3), image_info(RGBA8, SIZE)), Picture::busy(SIZE));
        write("p.color * float(-p.shift)");
        let mut fill = GlslEffect::load(&mut rig.fx, &path).unwrap();
        fill.set("color", &[0.5, 0.0, 0.0]).and(fill.set("shift", &[-2.0])).unwrap();
        fill.set_texture("paper", texture(&mut rig.fx, &Picture::plain(UVec2::ONE, BLUE))).unwrap();
        assert_eq!(rig.picture(&background, 0.0, &[&fill]), Picture::plain(SIZE, RED));

        write("p.colour");
        let error = fill.reload(&mut rig.fx).unwrap_err();
        assert!(
            matches!(error, Error::ShaderSource { .. })
                && error.to_string().contains("fill.frag:4"),
            "{error}"
        );
        assert_eq!(rig.picture(&background, 0.0, &[&fill]), Picture::plain(SIZE, RED));

        write("2.0 * p.color + ashfx_clamped(paper, ashfx_uv).rgb");
        // The old pipeline is in a command buffer that has yet to be submitted.
        support::run(gpu, |commands| {
            let mut frame = rig.fx.begin_frame(rig.view, 0.0).unwrap();
            frame.draw(&fill).unwrap();
            // SAFETY: `run` is recording, and the target rests in `REST`.
            unsafe { frame.record(commands, support::REST, support::REST) }.unwrap();
            fill.reload(&mut rig.fx).unwrap();
        });
        assert_eq!(rig.picture(&background, 0.0, &[&fill]), Picture::plain(SIZE, MAGENTA));
    });
}

#[test]
fn the_heat_haze_moves_with_time_inside_its_rectangle() {
    on_gpu(|gpu| {
        let mut fx = renderer(gpu, 1);
        let mut scene = Scene::load(&mut fx, repository("examples/heat-haze/scene.toml")).unwrap();
        let mut rig = Rig::of(gpu, fx, image_info(RGBA8, scene.size()));
        let first = rig.scene(&scene);
        scene.set_time(1.2).unwrap();
        let second = rig.scene(&scene);
        let inside =
            first.crop(180, 100, 600, 420).differences(&second.crop(180, 100, 600, 420), 0);
        assert!(inside > 50_000 && inside == first.differences(&second, 0), "{inside}");
    });
}

#[test]
fn ripples_spread_the_same_at_any_frame_rate() {
    on_gpu(|gpu| {
        let background = Picture::busy(SIZE);
        let [slow, fast] = [4, 16].map(|frames| {
            let mut rig = Rig::new(gpu);
            let ripples =
                Ripples::new(&mut rig.fx, SIZE / 2, Rect::new(0.0, 0.0, 160.0, 96.0)).unwrap();
            let times = (0..=frames).map(|frame| f64::from(frame) / f64::from(frames));
            times.map(|time| rig.picture(&background, time, &[&ripples])).last().unwrap()
        });
        assert_eq!(slow, fast);
        assert!(slow.differences(&background, 8) > 5000);
    });
}

#[test]
fn an_edited_scene_draws_the_same_once_saved_elsewhere() {
    on_gpu(|gpu| {
        let folder = tempfile::tempdir().unwrap();
        let saved = folder.path().join("saved scène.toml");
        for path in ["tests/data/scenes/every-key.toml", "tests/data/reference/trail.toml"] {
            let mut fx = renderer(gpu, 1);
            let mut scene = Scene::load(&mut fx, repository(path)).unwrap();
            let last = scene.layers_mut().last_mut().unwrap();
            last.set("rect", &[30.0, 10.0, 150.5, 100.0]).unwrap();
            scene.set_time(0.8).and_then(|()| scene.save(&saved)).unwrap();
            let edited = Rig::of(gpu, fx, image_info(RGBA8, scene.size())).scene(&scene);
            assert_eq!(render(gpu, &saved, |info| info), edited);
            assert_ne!(render(gpu, &repository(path), |info| info), edited);
        }
    });
}
