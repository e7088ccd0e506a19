//! Which of the screen's levels are built for a Godot shader.

use std::fs;

use ashfx::{GlslEffect, Parameters, Quad, ash::vk::Format, glam::vec2};

use crate::{Planner, REST, target_desc};

/// The levels for `body` on a quad near the far corner of a large target, where floats are coarse.
fn levels_built(body: &str, amount: f64) -> u32 {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.gdshader");
    let text = format!(
        "shader_type canvas_item; uniform float k;
        uniform sampler2D screen : hint_screen_texture, filter_linear_mipmap;
        uniform sampler2D tiled : hint_screen_texture, filter_nearest_mipmap, repeat_enable;
        uniform sampler2D plain : hint_screen_texture;
        void fragment() {{ vec2 uv = SCREEN_UV; vec2 pixel = SCREEN_PIXEL_SIZE; {body} }}"
    );
    fs::write(&path, text).unwrap();
    let mut planner = Planner::new();
    let mut effect = GlslEffect::load(&mut planner.fx, path).unwrap();
    effect.set("k", &[amount]).unwrap();
    effect.set_quad(Some(Quad::new(vec2(7000.0, 4000.0), vec2(200.0, 100.0))));
    let target = planner.add_target(target_desc(Format::R8G8B8A8_UNORM, 7680, 4320)).unwrap();
    let mut frame = planner.fx.begin_frame(target, 0.0).unwrap();
    frame.draw(&effect).unwrap();
    // Each level takes two passes.
    (frame.plan(REST, REST).unwrap().passes - 1) / 2
}

#[test]
fn a_read_that_shrinks_nothing_builds_none() {
    for (body, amount) in [
        ("COLOR = texture(screen, uv);", 0.0),
        ("COLOR = texture(tiled, uv + k * pixel);", 30.0),
        ("COLOR = texture(screen, FRAGCOORD.xy / vec2(textureSize(screen, 0)));", 0.0),
        ("COLOR = texture(screen, mix(uv, vec2(0.5), k));", 0.4),
        ("COLOR = texture(screen, uv + k * sin(40.0 * UV));", 0.0),
        ("COLOR = texture(screen, 2.0 * uv - 1.0, k);", -1.0),
        ("for (float i = -k; i <= k; i++) COLOR += texture(screen, uv + i * pixel);", 9.0),
        ("for (int i = 0; i < int(k); i++) { COLOR += texture(screen, uv); uv += pixel; }", 9.0),
        ("COLOR = texture(plain, 4.0 * uv, k);", 3.0),
    ] {
        assert_eq!(levels_built(body, amount), 0, "{body}");
    }
}

#[test]
fn other_reads_build_those_that_they_can_reach() {
    for (body, amount, levels) in [
        ("COLOR = texture(screen, uv, k);", 2.0, 2),
        ("COLOR = texture(screen, uv, k);", 2.1, 3),
        ("COLOR = texture(screen, 0.5 * uv, k);", 2.0, 1),
        ("COLOR = texture(screen, k * (uv - 0.9) + 0.9);", 4.0, 2),
        ("COLOR = texture(screen, uv + k * pixel * sin(10.0 * UV.yx + TIME));", 8.0, 1),
        ("COLOR = texture(screen, uv + k * pixel * normalize(UV - 0.5));", 2.0, 3),
        ("COLOR = textureGrad(screen, uv, vec2(k * pixel.x, 0.0), vec2(0.0));", 8.0, 3),
        ("COLOR = textureLod(tiled, uv, k);", 1.0, 1),
    ] {
        assert_eq!(levels_built(body, amount), levels, "{body}");
    }
}
