//! Far from the origin, the 2D camera draws what it draws near it.

use std::fs;

use ashfx::{
    Clip, Layer, Place, Player, Script, Sprite, ViewTransform,
    glam::{DVec2, Vec2, vec2},
    scene::Scene,
};
use support::{Picture, Rig, SIZE, on_gpu};

const FAR: f64 = 900_000.0;

/// Each flat effect, within five units of (`x`, 0), at a sixteenth of a unit to the pixel.
fn effects_at(x: f64) -> String {
    let (middle, right) = (x + 2.0, x + 4.0);
    format!(
        "effect = [
            {{ kind = 'sprite', center = [{x}, 0], size = [2, 3] }},
            {{ kind = 'shockwave', center = [{middle}, 1], size = [4, 4], strength = 1 }},
            {{ kind = 'cloak', center = [{right}, 0], size = [2, 3] }},
            {{ kind = 'trail', rect = [{x}, 1, 2.03, 2], resolution = [16, 16], brush_radius = 3, brush_path = [[0, {middle}, 1]] }},
            {{ kind = 'trail', rect = [{middle}, 1, 2, 2], resolution = [16, 16], inverted = true, refraction = 0.3 }},
            {{ kind = 'shader', shader = 'dot.frag', params = {{ at = [{right}, 2] }} }},
        ]"
    )
}

const DOT: &str = "#version 450
#include <ashfx.glsl>
layout(push_constant) uniform Dot { vec2 at; };
void main() {
    float near = max(1.0 - distance(ashfx_pixel(), ashfx_pixel_at(at)) / 4.0, 0.0);
    ashfx_color = vec4(mix(ashfx_screen(ashfx_pixel()).rgb, vec3(1.0), near), 1.0);
}";

#[test]
fn a_scenes_keyframed_camera_pans_and_zooms_smoothly() {
    on_gpu(|gpu| {
        let (mut rig, background) = (Rig::new(gpu), Picture::busy(SIZE));
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("dot.frag"), DOT).unwrap();
        let mut frames = |x: f64, view: &dyn Fn(f64) -> String| {
            let text =
                format!("version = 1\nsize = {SIZE}\n{}\n[view]\n{}", effects_at(x), view(x));
            let path = folder.path().join("far.toml");
            Scene::parse(&mut rig.fx, &text, &path).unwrap().save(&path).unwrap();
            let mut scene = Scene::load(&mut rig.fx, &path).unwrap();
            [0.11, 0.23, 0.37].map(|time| {
                scene.set_time(time).unwrap();
                rig.fill(&background);
                rig.view = scene.view(rig.target);
                rig.frame(time, |frame| scene.draw(frame).unwrap());
                rig.read()
            })
        };
        let by_offset = |x: f64| {
            let [from, to] = [40.0 - 16.0 * x, 42.0 - 17.0 * x];
            format!(
                "scale = {{ keys = [[0, 16], [1, 17]] }}
                offset = {{ keys = [[0, [{from}, 30]], [1, [{to}, 30]]] }}"
            )
        };
        let by_pivot = |x: f64| {
            format!(
                "scale = 16\noffset = [40, 30]\nrotation = {{ keys = [[0, 0], [1, 9]] }}
                pivot = {{ keys = [[0, [{x}, 0]], [1, [{}, 0]]] }}",
                x + 0.1
            )
        };
        for view in [&by_offset as &dyn Fn(f64) -> String, &by_pivot] {
            let near = frames(0.0, view);
            assert!(near[0].differences(&near[1], 8) > 100);
            for (far, near) in frames(FAR, view).iter().zip(&near) {
                // The last bit of a coordinate can tip a pixel over an edge.
                assert!(far.differences(near, 3) < 5, "{}", far.differences(near, 3));
            }
        }
    });
}

#[test]
fn a_clip_far_from_the_origin_moves_by_parts_of_a_pixel() {
    on_gpu(|gpu| {
        let (mut rig, background) = (Rig::new(gpu), Picture::busy(SIZE));
        let sprite = Sprite::new(vec2(0.013, 0.0), vec2(0.2, 0.3));
        let clip = Clip::new(Script::new(1.0).layer(Layer::new(sprite))).unwrap();
        for step in 0..3 {
            let [near, far] = [0.0, FAR].map(|x| {
                let mut player = Player::new();
                player.fire_clip(0.0, &clip, Place::at(Vec2::splat(x as f32))).unwrap();
                let camera =
                    ViewTransform::IDENTITY.with_scale(250.0).with_offset(vec2(80.0, 48.0));
                let pivot = DVec2::splat(x + 0.0011 * f64::from(step));
                rig.view = rig.view.transform(camera.with_pivot(pivot));
                rig.picture(&background, 0.0, &[&player])
            });
            assert_eq!(far.differences(&near, 1), 0);
            assert!(near.differences(&background, 8) > 1000);
        }
    });
}
