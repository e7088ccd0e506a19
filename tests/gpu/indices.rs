//! Indices that a shader works out, per pixel and out of range, and loops that would not end.

use std::fs;

use ashfx::{GlslEffect, Parameters, Reads, glam::UVec2};
use support::{Picture, Rig, SIZE, on_gpu, texture};

const BLOCK: &str = "layout(push_constant) uniform P { float a[4]; int i; uint u; } p;";
const ENTRIES: [f64; 4] = [0.2, 0.4, 0.6, 0.8];
const FIRST: u8 = 51;
const LAST: u8 = 204;

fn load(rig: &mut Rig, name: &str, text: &str) -> GlslEffect {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join(name), text).unwrap();
    let mut effect = GlslEffect::load(&mut rig.fx, folder.path().join(name)).unwrap();
    effect.set("a", &ENTRIES).unwrap();
    effect
}

fn glsl(rig: &mut Rig, main: &str) -> GlslEffect {
    let head = format!("#version 450\n#include <ashfx.glsl>\nASHFX_TEXTURE(0, t); {BLOCK}");
    let globals = "const float TABLE[4] = float[](0.2, 0.4, 0.6, 0.8); float own[4];";
    load(rig, "a.frag", &format!("{head} {globals} void main() {{ {main}; }}"))
}

#[test]
fn an_index_out_of_range_takes_the_nearest_entry() {
    on_gpu(|gpu| {
        let mut rig = Rig::new(gpu);
        let strip = Picture::new(UVec2::new(4, 1), |x, _| [FIRST * (x as u8 + 1), 0, 0, 255]);
        let strip = texture(&mut rig.fx, &strip);
        let mut effects: Vec<_> = [
            "ashfx_color = vec4(p.a[p.i])",
            "ashfx_color = vec4(p.a[p.i + int(ashfx_uv.x)])",
            "ashfx_color = vec4(TABLE[p.i])",
            "ashfx_color = vec4(vec4(p.a[0], 0.0, 0.0, p.a[3])[p.i])",
            "mat4 m = mat4(0); m[0].x = p.a[0]; m[3].x = p.a[3]; ashfx_color = m[p.i]",
            "own[0] = own[3] = 0.0; own[p.i] = 1.0; ashfx_color = vec4(0.2 * own[0] + 0.8 * own[3])",
            "ashfx_color = texelFetch(sampler2D(t, ashfx_nearest_sampler), ivec2(p.i), -abs(p.i))",
        ]
        .map(|main| glsl(&mut rig, main))
        .into();
        effects.iter_mut().for_each(|effect| effect.set_texture("t", strip).unwrap());
        let godot = "shader_type canvas_item; uniform float a[4]; uniform int i;
            void fragment() { COLOR = vec4(a[i + int(UV.x)], 0.0, 0.0, 1.0); }";
        effects.push(load(&mut rig, "a.gdshader", godot));

        let black = Picture::plain(SIZE, [0, 0, 0, 255]);
        for (number, effect) in effects.iter_mut().enumerate() {
            for (index, red) in [(-1e6, FIRST), (-1.0, FIRST), (4.0, LAST), (1e6, LAST)] {
                effect.set("i", &[index]).unwrap();
                let drawn = rig.picture(&black, 0.0, &[effect]);
                assert_eq!(drawn.count(|pixel| pixel[0] != red), 0, "shader {number} at {index}");
            }
        }
    });
}

#[test]
fn each_pixel_gets_its_own_entry() {
    on_gpu(|gpu| {
        let mut rig = Rig::new(gpu);
        let effect = glsl(&mut rig, "ashfx_color = vec4(p.a[int(gl_FragCoord.x) % 4], 0, 0, 1)");
        let drawn = rig.picture(&Picture::plain(SIZE, [255; 4]), 0.0, &[&effect]);
        assert_eq!(drawn, Picture::new(SIZE, |x, _| [FIRST * (x as u8 % 4 + 1), 0, 0, 255]));
    });
}

#[test]
fn inferred_reads_follow_the_clamp() {
    on_gpu(|gpu| {
        let mut rig = Rig::new(gpu);
        for index in ["p.i", "p.u", "p.u - 10u"] {
            let push = format!("own[0] = own[3] = 0.0; own[{index}] = 40.0");
            let read = format!("ashfx_screen(ashfx_pixel() + vec2(own[3], 30.0 * p.a[{index}]))");
            let mut effect = glsl(&mut rig, &format!("{push}; ashfx_color = {read}"));
            effect.set_quad(Some(ashfx::Rect::new(20.0, 20.0, 16.0, 16.0).into()));
            effect.set("i", &[9.0]).unwrap();
            effect.set("u", &[9.0]).unwrap();
            let busy = Picture::busy(SIZE);
            effect.set_reads(Reads::Everything);
            let right = rig.picture(&busy, 0.0, &[&effect]);
            // It leaves another picture in the copy.
            rig.picture(&Picture::plain(SIZE, [0; 4]), 0.0, &[&effect]);
            effect.set_reads(Reads::Inferred);
            assert_eq!(rig.picture(&busy, 0.0, &[&effect]), right, "{index}");
        }
    });
}

#[test]
fn the_loops_of_a_pixel_share_a_budget() {
    on_gpu(|gpu| {
        let mut rig = Rig::new(gpu);
        // Every parameter is 0. The second loop would end at once, but for the first.
        let after =
            "int trips = 0; while (trips < p.i + 9) trips++; ashfx_color = vec4(trips == 0)";
        for (endless, red) in [
            ("", 0),
            ("while (x < 2.0) x += float(p.i)", 255),
            ("do while (x < 2.0) x += float(p.i); while (x < 2.0)", 255),
            ("for (;;) { x += float(p.i); if (x > 2.0) break; }", FIRST),
        ] {
            let before = "float x = ashfx_uv.x; ashfx_color = vec4(0.2)";
            let mut effect = glsl(&mut rig, &format!("{before}; {endless}; {after}"));
            effect.set_quad(Some(ashfx::Rect::new(0.0, 0.0, 2.0, 2.0).into()));
            let drawn = rig.picture(&Picture::plain(SIZE, [9; 4]), 0.0, &[&effect]);
            assert_eq!(drawn.at(1, 1)[0], red, "{endless}");
        }
    });
}
