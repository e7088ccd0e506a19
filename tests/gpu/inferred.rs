//! Inferred reads hold all that generated shaders really read.

use std::fs;

use ashfx::{
    CopyMode, GlslEffect, Parameters, Quad, Reads, ViewTransform,
    glam::{UVec2, vec2},
};
use proptest::{prelude::*, sample::select, strategy::ValueTree, test_runner::TestRunner};
use support::{Picture, Rig, SIZE, on_gpu, spy::heap_allocations, texture};

const LEAVES: &[&str] = &[
    "a",
    "b",
    "ashfx_uv.x",
    "(ashfx_uv.y - 0.5)",
    "(p.x - 80.5) / 16.0",
    "ashfx_time()",
    "0.0",
    "2.5",
    "float(n)",
    "ashfx_repeated(noise, ashfx_uv).r",
    "ashfx_screen(p).g",
    "ashfx_noise(p * 0.3)",
];

/// `X` and `Y` stand for other expressions.
const FORMS: &[&str] = &[
    "(X + Y)",
    "(X - Y)",
    "(X * Y)",
    "(X / Y)",
    "sin(X * 5.0)",
    "cos(X)",
    "tan(X)",
    "fract(X)",
    "floor(X)",
    "abs(X)",
    "sign(X)",
    "sqrt(X)",
    "pow(X, Y)",
    "exp(X)",
    "log(X)",
    "atan(X, Y)",
    "asin(X)",
    "mod(X, Y)",
    "min(X, Y)",
    "clamp(X, -1.0, 2.0)",
    "mix(X, Y, a)",
    "step(X, Y)",
    "smoothstep(a, X, Y)",
    "length(vec2(X, Y))",
    "normalize(vec2(X, Y)).x",
    "(X < b ? Y : -1.0)",
    "float(int(X * 4.0) % 3)",
    "float((int(X) * n) >> 1 & 7)",
    "float(uint(abs(X)) / 2u)",
    "bent(X, Y)",
    "(mat2(X, a, b, 1) * vec2(Y, 1)).y",
];

const STATEMENTS: &[&str] = &[
    "p += 4.0 * vec2(X, Y);",
    "if (X > a) p.x -= 6.0 * Y; else p.y += 5.0;",
    "for (int i = 0; i < n; i++) { p.x += X; sum += ashfx_screen(p + vec2(0, i * Y)); }",
    "for (float t = 3.0; t >= b; t -= 0.7) { if (X > t) break; p.y += t; }",
    "for (int i = -1; i < 2; i++) { if (X < 0.0) continue; sum += ashfx_screen_nearest(p + i * 5.0 * Y); }",
    "switch (n) { case 1: p.x += 9.0; case 2: p.y -= X; break; default: p.x -= Y; }",
    "{ vec2 by[2] = vec2[](vec2(X), vec2(-7, 3)); by[n & 1].y = Y; p += by[int(p.x) & 1]; }",
    "sum += ashfx_screen_level(p + X, min(Y, 2.0));",
    "sum += fwidth(ashfx_screen(p + X)) * Y;",
    "p += 9.0 * vec2(dFdx(X), dFdy(Y));",
    "p += 9.0 * vec2(fwidth(X * ashfx_uv.y), dFdx(mix(p.y, Y, ashfx_uv.x)) / 9.0);",
    "{ mediump float rough = X; mediump vec2 by = vec2(rough * a, Y); p += by * rough; }",
    "p.x += float[](-9.0, 0.0, 14.0)[int(X * 3.0) - n]; p.y += vec3(8, 0, -7)[uint(n - 2)];",
];

fn filled(forms: &'static [&str], part: BoxedStrategy<String>) -> impl Strategy<Value = String> {
    (select(forms), part.clone(), part)
        .prop_map(|(form, x, y)| form.replace('X', &x).replace('Y', &y))
}

fn shaders() -> impl Strategy<Value = String> {
    let number =
        select(LEAVES).prop_map(String::from).prop_recursive(3, 6, 2, |it| filled(FORMS, it));
    prop::collection::vec(filled(STATEMENTS, number.boxed()), 1..3).prop_map(|statements| {
        format!(
            "#version 450\n#include <ashfx.glsl>\nASHFX_TEXTURE(0, noise);
            layout(push_constant) uniform P {{ float a; float b; int n; }};
            float bent(float x, float y) {{ if (x > y) return y; x *= x; return x - 1.0; }}
            void main() {{
                vec2 p = ashfx_pixel();
                vec4 sum = vec4(0);
                {}
                ashfx_color = vec4(fract(sum + 0.9 * ashfx_screen(p)).rgb, 1);
            }}",
            statements.join("\n")
        )
    })
}

#[test]
fn generated_shaders_read_nothing_beyond_their_inferred_reach() {
    const SHADERS: u64 = 48;
    const DRAWS_OF_EACH: u64 = 5;
    on_gpu(|gpu| {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("generated.frag");
        let (mut rig, background) = (Rig::new(gpu), Picture::busy(SIZE));
        let noise = texture(&mut rig.fx, &Picture::busy(UVec2::splat(16)));
        let mut runner = TestRunner::deterministic();
        let number = || prop_oneof![Just(0.0), Just(1.0), -3.0..3.0f64];
        let values =
            (number(), number(), 0..5i32, prop_oneof![Just(0.0f32), -3.0..3.0f32], any::<bool>());
        let mut narrow_draws = 0;
        for _ in 0..SHADERS {
            let source = shaders().new_tree(&mut runner).unwrap().current();
            fs::write(&path, &source).unwrap();
            let mut effect = GlslEffect::load(&mut rig.fx, &path).unwrap();
            effect.set_texture("noise", noise).unwrap();
            effect.set_levels(2.0);
            for _ in 0..DRAWS_OF_EACH {
                let drawn = values.new_tree(&mut runner).unwrap().current();
                let (a, b, n, turn, is_zoomed) = drawn;
                for (name, value) in [("a", a), ("b", b), ("n", n.into())] {
                    effect.set(name, &[value]).unwrap();
                }
                effect.set_quad(Some(Quad::new(vec2(80.5, 48.5), vec2(25.0, 17.0)).rotation(turn)));
                rig.view = rig.target.into();
                if is_zoomed {
                    rig.view = rig.view.transform(
                        ViewTransform::IDENTITY
                            .with_offset(vec2(-20.0, -9.0))
                            .with_scale(1.25)
                            .with_rotation(0.1),
                    );
                }
                let mut draw = |mode, reads| {
                    rig.fx.set_copy_mode(mode);
                    effect.set_reads(reads);
                    rig.fill(&background);
                    let stats = rig.draw(a + 3.0, &[&effect]);
                    (rig.read(), stats.copied_pixels)
                };
                let (expected, whole) = draw(CopyMode::EveryDraw, Reads::Everything);
                let (shown, copied) = draw(CopyMode::ShowReach, Reads::Inferred);
                assert!(shown == expected, "{source}\n{drawn:?}");
                narrow_draws += u64::from(2 * copied < whole);
            }
            let mut plan = || {
                let mut frame = rig.fx.begin_frame(rig.view, 0.0).unwrap();
                let before = heap_allocations();
                frame.draw(&effect).unwrap();
                heap_allocations() - before
            };
            assert_eq!(plan(), 0, "a steady frame allocated");
            effect.unload(&mut rig.fx).unwrap();
        }
        assert!(
            2 * narrow_draws > SHADERS * DRAWS_OF_EACH,
            "only {narrow_draws} had a useful bound"
        );
    });
}
