//! Where shaders with no declared reach are found to read.

use std::fs;

use ashfx::{
    GlslEffect, Parameters, Quad, Reads, Stats, TargetDesc, ash::vk, glam::vec2, scene::Scene,
};

use crate::{Planner, REST, repository, target_desc};

/// What is copied for a read at the quad's own pixels: those, and the filter's texel round them.
const OWN: [i32; 4] = [199, 99, 301, 161];

struct Found {
    /// Left, top, right and bottom.
    edges: Option<[i32; 4]>,
    defeated_at: Option<u32>,
    stats: Stats,
}

/// Plans `body`, which begins on line 5, over 100 by 60 pixels at (200, 100).
fn plan(body: &str, amount: f64) -> Found {
    plan_stating(Reads::Inferred, body, amount)
}

fn plan_stating(reads: Reads, body: &str, amount: f64) -> Found {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.frag");
    let text = format!(
        "#version 450\n#include <ashfx.glsl>\nlayout(push_constant) uniform P {{ float k; }};\n\
         void main() {{ vec2 p = ashfx_pixel(); vec2 c = vec2(250, 130); vec4 sum = vec4(0);\n\
         {body}\nashfx_color = sum; }}"
    );
    fs::write(&path, text).unwrap();
    let mut planner = Planner::new();
    let mut effect = GlslEffect::load(&mut planner.fx, path).unwrap();
    effect.set("k", &[amount]).unwrap();
    effect.set_quad(Some(Quad::new(vec2(250.0, 130.0), vec2(100.0, 60.0))));
    effect.set_levels(8.0);
    effect.set_reads(reads);
    let stats = planner.plan(0.0, &effect).unwrap();
    let draw = planner.fx.commands().find(|it| it.inferred_reads().is_some()).unwrap();
    let reads = draw.inferred_reads().unwrap();
    assert_eq!(reads.is_bounded, reads.defeated_at.is_none());
    let edges = reads.area.map(|it| {
        let (x, y) = (it.offset.x, it.offset.y);
        [x, y, x + it.extent.width as i32, y + it.extent.height as i32]
    });
    Found { edges, defeated_at: reads.defeated_at.map(|(_, line)| line), stats }
}

#[test]
fn typical_shaders_read_their_quad_and_their_offset() {
    let cases = [
        ("", [0, 0, 0, 0]),
        ("p = ashfx_screen_uv() * ashfx_size();", [0, 0, 0, 0]),
        ("p.x += k;", [-4, 0, 4, 0]),
        ("p.y += k * sin(p.x + ashfx_time());", [0, 4, 0, 4]),
        ("p += k * (ashfx_uv - 0.5);", [2, 2, 2, 2]),
        ("p += k * normalize(p - c);", [4, 4, 4, 4]),
        ("vec2 d = p - c; p += k * d / length(d);", [4, 4, 4, 4]),
        ("p -= (p - c) * k / 40.0;", [5, 3, 5, 3]),
        ("p += k * ashfx_noise(p);", [0, 0, 4, 4]),
        ("p += k * ashfx_screen(p).rg;", [0, 0, 4, 4]),
        ("if (k > 5.0) p = vec2(0);", [0, 0, 0, 0]),
        ("if (ashfx_uv.x > 0.5) p.x += k; else p.y -= k;", [0, 4, 4, 0]),
        ("for (int i = -2; i <= 2; i++) sum += ashfx_screen(p + vec2(i * k, 0));", [8, 0, 8, 0]),
        ("for (int i = 0; i < int(k); i++) sum += ashfx_screen(p + vec2(3 * i, 0));", [0, 0, 9, 0]),
        ("for (float i = 0.0; i < k; i++) p.y += 2.0;", [0, 0, 0, 8]),
        ("float by[3] = float[](1.0, 7.0, 90.0); p.x += by[int(k) - 3];", [-7, 0, 7, 0]),
    ];
    assert_offsets(&cases);
}

/// Each case changes `p`, and has how far that goes left, up, right and down when `k` is 4.
fn assert_offsets(cases: &[(&str, [i32; 4])]) {
    let found = cases.iter().map(|&(change, _)| {
        let found = plan(&format!("{change} sum += ashfx_screen(p);"), 4.0);
        assert_eq!(found.defeated_at, None, "{change}");
        let [left, top, right, bottom] = found.edges.unwrap();
        (change, [OWN[0] - left, OWN[1] - top, right - OWN[2], bottom - OWN[3]])
    });
    assert_eq!(found.collect::<Vec<_>>(), cases);
}

#[test]
fn only_a_read_that_a_derivative_depends_on_is_made_for_helper_pixels() {
    assert_offsets(&[
        ("sum = dFdx(ashfx_screen(p));", [1, 1, 1, 1]),
        ("for (int i = 0; i < int(k); i++) sum = fwidth(sum) + ashfx_screen(p);", [1, 1, 1, 1]),
        ("sum = vec4(fwidth(ashfx_screen(p).r > 0.5 ? p.x : 0.0));", [1, 1, 1, 1]),
        ("sum = ashfx_screen(p); sum *= fwidth(length(ashfx_pixel() - c));", [0, 0, 0, 0]),
    ]);
}

#[test]
fn a_derivative_is_bounded_by_how_fast_its_operand_changes() {
    // The ranges take in the helper pixels, which adds one on each side.
    assert_offsets(&[
        ("p += k * dFdx(p);", [-3, 1, 5, 1]),
        ("p += k * dFdy(2.0 * p + 7.0);", [1, -7, 1, 9]),
        ("p.x += 100.0 * k * dFdx(ashfx_uv.x);", [-3, 1, 5, 1]),
        ("p.x += k * dFdx(length(p - c));", [5, 1, 5, 1]),
        ("p.x += k * fwidth(step(0.5, ashfx_uv.x));", [1, 1, 9, 1]),
        // This is a NaN, which reads at its own pixel.
        ("p.x += 9.0 + dFdx(1.0 / (k - 4.0));", [0, 0, 9, 0]),
    ]);
}

#[test]
fn a_sine_is_trusted_only_within_half_a_turn() {
    assert_offsets(&[
        ("p.x += 20.0 * sin(k - 4.0);", [0, 0, 0, 0]),
        ("p.x += 20.0 * cos(k - 1.0);", [19, 0, -20, 0]),
        ("p.x += 20.0 * sin(k);", [20, 0, 20, 0]),
        ("p.x += 20.0 * cos(-k);", [20, 0, 20, 0]),
    ]);
    assert!(plan("p.x += tan(k); sum = ashfx_screen(p);", 4.0).defeated_at.is_some());
}

#[test]
fn relaxed_precision_may_round_flush_and_overflow() {
    // In 16 bits, each rounding near 4000 may be off by 4, and 0.00004 may be 0.
    assert_offsets(&[
        ("mediump float far = k * 1000.25; p.x += far - 4001.0;", [12, 0, 12, 0]),
        ("mediump float tiny = k * 1e-5; float all = tiny; p.x += 1e5 * all;", [0, 0, 6, 0]),
        (
            "mediump float turn = k - 4.0; turn = sin(turn); p.x += 256.0 * float(turn);",
            [2, 0, 2, 0],
        ),
        ("for (mediump int i = 0; i < 3; i++) p.y += k;", [0, -12, 0, 12]),
    ]);
    for overflow in [
        "mediump float big = k * 5000.0; p.x += big * 1e-4;",
        "mediump vec2 way = 50.0 * (p - c); p += normalize(way);",
        "mediump int count = int(k) * 9000; p.x += float(count / 9000);",
    ] {
        let edges = plan(&format!("{overflow} sum = ashfx_screen(p);"), 4.0).edges.unwrap();
        assert_eq!([edges[0], edges[2]], [0, 640], "{overflow}");
    }
}

#[test]
fn an_index_out_of_range_gives_the_first_or_the_last_entry() {
    assert_offsets(&[
        ("float by[3] = float[](-9.0, 0.0, 7.0); p.x += by[int(k) - 9];", [9, 0, -9, 0]),
        ("float by[3] = float[](-9.0, 0.0, 7.0); p.x += by[int(k) + 9];", [-7, 0, 7, 0]),
        ("float by[3] = float[](-9.0, 0.0, 7.0); p.x += by[uint(k) - 9u];", [-7, 0, 7, 0]),
        ("float by[2] = float[](0.0, 0.0); by[int(k)] = 7.0; p.x += by[1];", [-7, 0, 7, 0]),
        ("vec2 by = vec2(0); by[-int(k)] = 7.0; p += by;", [-7, 0, 7, 0]),
    ]);
}

#[test]
fn what_an_effect_states_counts_only_along_an_axis_with_no_bound() {
    let body = "p += vec2(20.0, uintBitsToFloat(uint(k))); sum = ashfx_screen(p);";
    let edges = |reads| plan_stating(reads, body, 4.0).edges;
    assert_eq!(edges(Reads::Within(3.0)), Some([219, 96, 321, 164]));
    assert_eq!(edges(Reads::Nothing), Some([219, 0, 321, 360]));
}

#[test]
fn a_shader_said_to_read_nothing_needs_a_readable_target_only_while_it_reads() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.frag");
    let text = "#version 450\n#include <ashfx.glsl>\nlayout(push_constant) uniform P { float k; };
        void main() { ashfx_color = k > 0.0 ? ashfx_screen(ashfx_pixel()) : vec4(1); }";
    fs::write(&path, text).unwrap();
    let mut planner = Planner::new();
    let (format, size) = (vk::Format::R8G8B8A8_UNORM, vk::Extent2D { width: 64, height: 64 });
    let usage = vk::ImageUsageFlags::COLOR_ATTACHMENT;
    let unreadable = TargetDesc::new(vk::Image::null(), format, size, usage);
    let target = planner.add_target(unreadable).unwrap();
    let mut effect = GlslEffect::load(&mut planner.fx, path).unwrap();
    effect.set_reads(Reads::Nothing);
    let mut frame = planner.fx.begin_frame(target, 0.0).unwrap();
    frame.draw(&effect).unwrap();
    effect.set("k", &[1.0]).unwrap();
    let error = frame.draw(&effect).unwrap_err();
    assert!(error.to_string().contains("TRANSFER_SRC"), "{error}");
}

#[test]
fn a_read_with_no_bound_names_its_line() {
    for change in ["p /= p - c;", "p = uintBitsToFloat(uvec2(p));", "while (p.x > k) p *= -0.5;"] {
        let found = plan(&format!("p += 1.0;\n{change}\nsum = ashfx_screen(p);"), 4.0);
        assert_eq!((found.edges, found.defeated_at), (Some([0, 0, 640, 360]), Some(6)), "{change}");
    }
}

#[test]
fn only_what_the_parameters_can_reach_is_copied_or_built() {
    let body = "if (k >= 0.0) sum = ashfx_screen_level(p, k);";
    let [unread, sharp, halved, quartered] = [-1.0, 0.0, 1.0, 1.5].map(|level| plan(body, level));
    assert_eq!((unread.edges, unread.stats.copied_pixels), (None, 0));
    assert_eq!(sharp.edges, Some(OWN));
    assert_eq!([unread, sharp, halved, quartered].map(|it| it.stats.passes), [1, 1, 3, 5]);
}

#[test]
fn scattered_waves_in_godots_language_share_passes_and_copies() {
    let mut planner = Planner::new();
    let scene =
        Scene::load(&mut planner.fx, repository("tests/data/bench/godot-waves.toml")).unwrap();
    let size = scene.size();
    let desc = target_desc(vk::Format::R8G8B8A8_UNORM, size.x, size.y);
    let target = planner.add_target(desc).unwrap();
    let mut frame = planner.fx.begin_frame(scene.view(target), scene.time()).unwrap();
    scene.draw(&mut frame).unwrap();
    let stats = frame.plan(REST, REST).unwrap();
    assert_eq!(stats.draws, 64);
    assert!(stats.passes <= 10, "{stats:?}");
    assert!(2 * stats.copied_pixels <= 3 * u64::from(size.x * size.y), "{stats:?}");
}

#[test]
fn a_vertex_stage_is_bounded_and_its_varyings_bound_the_reads() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.gdshader");
    let text = "shader_type canvas_item; uniform sampler2D screen : hint_screen_texture; varying float by;
        void vertex() { VERTEX.x += 20.5; by = 10.0 * UV.x; }
        void fragment() { COLOR = texture(screen, SCREEN_UV + vec2(0.0, by) * SCREEN_PIXEL_SIZE); }";
    fs::write(&path, text).unwrap();
    let mut planner = Planner::new();
    let mut effect = GlslEffect::load(&mut planner.fx, path).unwrap();
    effect.set_quad(Some(Quad::new(vec2(250.0, 130.5), vec2(100.0, 60.0))));
    let stats = planner.plan(0.0, &effect).unwrap();
    let draw = planner.fx.commands().find(|it| it.inferred_reads().is_some()).unwrap();
    assert!(draw.to_string().ends_with("101x61 at (220, 100)"), "{draw}");
    assert_eq!(stats.copied_pixels, 103 * 73);
}
