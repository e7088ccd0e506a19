//! Nothing that a shader reads is stale: not for its helper pixels, and not past a short reach.

use std::fs;

use ashfx::{
    CopyMode, Draw, Effect, GlslEffect, Painter, Quad, Reads, Rect, Result, ShaderDesc, ShaderId,
    Shape, Sprite,
    ash::vk,
    bytemuck::cast_slice,
    glam::{Vec2, vec2},
    scene::Scene,
};
use support::{Picture, RGBA8, Rig, SIZE, image_info, on_gpu, rect, renderer, texture};

use crate::glsl;

struct Drawn<F>(F);

impl<F: Fn(&mut Painter<'_>) -> Result<()>> Effect for Drawn<F> {
    fn draw(&self, painter: &mut Painter<'_>) -> Result<()> {
        self.0(painter)
    }
}

/// Draws with only what is needed copied, checks that against a copy of everything, and returns how
/// many pixels were copied.
fn assert_fresh(rig: &mut Rig, effect: &dyn Effect, case: &str) -> u64 {
    // It is drawn, because a multisampled target cannot be filled.
    let busy = texture(&mut rig.fx, &Picture::busy(SIZE));
    let ground = Sprite::new(0.5 * SIZE.as_vec2(), SIZE.as_vec2()).sprite(busy);
    rig.draw(0.0, &[&ground]);
    let background = rig.read();
    let mut draw = |mode| {
        rig.fx.set_copy_mode(mode);
        let copied = rig.draw(0.0, &[&ground, effect]).copied_pixels;
        (rig.read(), copied)
    };
    let (expected, _) = draw(CopyMode::EveryDraw);
    let (shown, copied) = draw(CopyMode::ShowReach);
    assert!(expected.differences(&background, 0) > 0, "it draws nothing: {case}");
    assert_eq!(shown.differences(&expected, 0), 0, "{case}");
    copied
}

/// Their edges are odd, so each has helpers on every side. One is at the viewport's corner.
fn quads() -> [Quad; 4] {
    [
        Rect::new(61.0, 33.0, 38.0, 30.0).into(),
        Rect::new(-9.0, -9.0, 24.0, 20.0).into(),
        Rect::new(71.0, 41.0, 2.0, 4.0).into(),
        Quad::new(vec2(80.5, 48.5), vec2(25.0, 3.0)).rotation(0.5),
    ]
}

#[test]
fn inferred_reads_hold_those_of_helper_pixels() {
    let godot = |vertex: &str, color: &str| {
        format!(
            "shader_type canvas_item; uniform sampler2D S : hint_screen_texture, filter_linear;
            varying vec2 own; void vertex() {{ own = UV; {vertex} }}
            void fragment() {{ COLOR = vec4({color}, 1.0); }}"
        )
    };
    let glsl = |body: &str| {
        format!(
            "#version 450\n#include <ashfx.glsl>\nfloat kept;
            void look(vec2 at, out vec4 color) {{ color = ashfx_screen(at); }}
            void keep() {{ kept = 1.0; }}
            void main() {{ vec2 p = ashfx_pixel() + 0.3; vec4 c; {body} ashfx_color = vec4(c.rgb, 1); }}"
        )
    };
    let shaders = [
        ("frag", glsl("c = fwidth(ashfx_screen(p));")),
        ("frag", glsl("look(p * 1.5 - 20.0, c); c = abs(dFdx(c)) + abs(dFdy(c));")),
        ("frag", glsl("c = fwidth(ashfx_screen(vec2(50, 30) + 30.0 * ashfx_uv));")),
        ("frag", glsl("c = 4.0 * fwidth(ashfx_screen_blurred(p));")),
        ("frag", glsl("kept = 0.0; if (ashfx_screen(p).g > 0.2) keep(); c = vec4(fwidth(kept));")),
        (
            "frag",
            glsl("c = ashfx_screen(p + 20.0 * vec2(dFdx(ashfx_uv.x), dFdy(p.y * p.y) / 400.0));"),
        ),
        ("gdshader", godot("", "fwidth(texture(S, SCREEN_UV + 0.3 * SCREEN_PIXEL_SIZE).rgb)")),
        ("gdshader", godot("VERTEX.x += 2.0 * UV.y;", "fwidth(texture(S, 0.4 + 0.1 * own).rgb)")),
    ];
    on_gpu(|gpu| {
        let folder = tempfile::tempdir().unwrap();
        for samples in [vk::SampleCountFlags::TYPE_1, vk::SampleCountFlags::TYPE_4] {
            let mut rig = Rig::of(gpu, renderer(gpu, 1), image_info(RGBA8, SIZE).samples(samples));
            if samples == vk::SampleCountFlags::TYPE_4 {
                // Helpers then lie outside the viewport too.
                rig.view = rig.view.viewport(rect(3, 5, 150, 90));
            }
            for (extension, source) in &shaders {
                let path = folder.path().join(format!("a.{extension}"));
                fs::write(&path, source).unwrap();
                let mut effect = GlslEffect::load(&mut rig.fx, path).unwrap();
                effect.set_blur(0.7);
                for quad in quads() {
                    effect.set_quad(Some(quad));
                    let case = format!("{source}\n{quad:?}, {samples:?}");
                    let copied = assert_fresh(&mut rig, &effect, &case);
                    assert!(2 * copied < SIZE.element_product().into(), "{copied}: {case}");
                }
            }
        }
    });
}

fn add(rig: &mut Rig, color: &str, is_for_scratch: bool) -> ShaderId {
    let code = glsl::fragment(&format!(
        "#include <ashfx.glsl>\nASHFX_TEXTURE(0, earlier);
        void main() {{ vec2 p = ashfx_pixel(); ashfx_color = vec4({color}.rgb, 1); }}"
    ));
    let desc = ShaderDesc::new("mine", cast_slice(&code));
    // SAFETY: the SPIR-V is a compiler's output.
    unsafe { rig.fx.add_shader(&if is_for_scratch { desc.for_scratch() } else { desc }) }.unwrap()
}

#[test]
fn declared_reads_need_not_count_helper_pixels() {
    on_gpu(|gpu| {
        let mut rig = Rig::new(gpu);
        let shape = Shape::Quad(quads()[0]);
        let shifted = add(&mut rig, "fwidth(ashfx_screen(p + 0.3))", false);
        let stretched = add(&mut rig, "fwidth(ashfx_screen(20.0 + 70.0 * ashfx_uv))", false);
        for (shader, reads) in [
            (shifted, Reads::Within(0.3)),
            (shifted, Reads::Offsets(Vec2::splat(0.3), Vec2::splat(0.3))),
            (stretched, Reads::Rect(Rect::new(20.0, 20.0, 70.0, 70.0))),
        ] {
            let draw = Draw::new(shader, shape).reads(reads);
            let effect = Drawn(|painter: &mut Painter<'_>| painter.draw(draw));
            assert_fresh(&mut rig, &effect, &format!("{reads:?}"));
        }

        let edges = "fwidth(ashfx_screen(p + 0.3))";
        let pass = Draw::new(add(&mut rig, edges, true), Shape::Full).reads(Reads::Within(0.3));
        let last = Draw::new(add(&mut rig, "fwidth(ashfx_scratch(earlier, p))", false), shape);
        let effect = Drawn(|painter: &mut Painter<'_>| {
            painter.draw_with_passes(&[pass], last.scratch(0, 0))
        });
        assert_fresh(&mut rig, &effect, "passes");
    });
}

#[test]
fn a_bound_that_is_worked_out_wins_over_what_a_scene_states() {
    let folder = tempfile::tempdir().unwrap();
    let source = "#version 450\n#include <ashfx.glsl>
        layout(push_constant) uniform P { float pixels; };
        void main() { ashfx_color = ashfx_screen(ashfx_pixel() + vec2(pixels, 0.0)); }";
    fs::write(folder.path().join("a.frag"), source).unwrap();
    on_gpu(|gpu| {
        let mut rig = Rig::new(gpu);
        let copied = ["", "reach = 4", "reach = 90", "reads_screen = false"].map(|stated| {
            let text = format!(
                "version = 1\nsize = [160, 96]\n[[effect]]\nkind = 'shader'\nshader = 'a.frag'\n\
                 rect = [40, 20, 60, 50]\nparams.pixels = 20\n{stated}"
            );
            let scene = Scene::parse(&mut rig.fx, &text, folder.path().join("a.toml")).unwrap();
            let [expected, shown] = [CopyMode::EveryDraw, CopyMode::ShowReach].map(|mode| {
                rig.fx.set_copy_mode(mode);
                rig.scene(&scene)
            });
            assert_eq!(shown.differences(&expected, 0), 0, "{stated}");
            rig.frame(0.0, |frame| scene.draw(frame).unwrap()).copied_pixels
        });
        assert_eq!(copied, [62 * 52; 4]);
    });
}
