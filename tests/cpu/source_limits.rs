//! GLSL that is past a limit is refused, and what is just within it overflows no stack.

use std::fs;

use ashfx::{GlslEffect, Renderer};
use ashfx_shader::limits::*;

/// The stack of a thread that Rust spawns.
const STACK_BYTES: usize = 2 << 20;

fn numbered(count: u32, line: impl Fn(u32) -> String) -> String {
    (1..=count).map(line).collect()
}

fn main_with(body: &str) -> String {
    format!("void main() {{ float x = ashfx_uv.x; {body}; ashfx_color = vec4(x); }}")
}

/// The error of each shader, which may include `big.glsl`.
fn errors(shaders: Vec<String>) -> Vec<Option<String>> {
    let load_all = move || {
        let fx = &mut Renderer::without_device().unwrap();
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("big.glsl"), format!("/*{}*/", "-".repeat(100_000))).unwrap();
        let path = folder.path().join("a.frag");
        let load = |code: String| {
            fs::write(&path, format!("#version 450\n#include <ashfx.glsl>\n{code}\n")).unwrap();
            GlslEffect::load(fx, &path).err().map(|error| error.to_string())
        };
        shaders.into_iter().map(load).collect()
    };
    std::thread::Builder::new().stack_size(STACK_BYTES).spawn(load_all).unwrap().join().unwrap()
}

#[test]
fn glsl_past_a_limit_is_refused_with_that_limit() {
    let many = |text: &str| text.repeat(5_000);
    let macros = numbered(40, |n| format!("#define M{n} (M{0} + M{0})\n", n - 1));
    let macro_chain = numbered(200, |n| format!("#define M{n} M{}\n", n - 1));
    let structs = |count, fields: &str| {
        let holding = numbered(count, |n| format!("struct S{n} {{ S{} {fields}; }};", n - 1));
        format!("struct S0 {{ int a; }}; {holding}")
    };
    let doubling_calls = numbered(40, |n| format!("void f{n}() {{ f{0}(); f{0}(); }}", n - 1));
    let prototypes = numbered(201, |n| format!("void f{n}();"));
    let forward_calls = numbered(200, |n| format!("void f{n}() {{ f{}(); }}", n + 1));
    let calls = numbered(100, |n| format!("f{n}();"));
    let callers = numbered(100, |n| format!("void g{n}() {{ {calls} }}"));
    let (shaders, limits): (Vec<_>, Vec<_>) = [
        (" ".repeat(MAX_SOURCE_BYTES as usize), MAX_SOURCE_BYTES),
        ("#include \"big.glsl\"\n".repeat(100), MAX_INCLUDED_BYTES),
        (many("a"), MAX_NAME),
        (format!("{macros}#ifdef GL_unknown\n#else\nM40\n#endif"), MAX_TOKENS),
        (format!("{macros}#if 0\n#elif M40\n#endif"), MAX_TOKENS),
        (macro_chain + "M200", MAX_NESTING),
        (many("#if 1\n"), MAX_GLSL_CONDITIONS),
        (format!("#if {}", many("(")), MAX_NESTING),
        (format!("#if {}1", many("!")), MAX_GLSL_CHAIN),
        (main_with(&many("{")), MAX_NESTING),
        (main_with(&many("sin(")), MAX_NESTING),
        (main_with(&many("x + ")), MAX_GLSL_CHAIN),
        (main_with(&many("x, ")), MAX_GLSL_CHAIN),
        (main_with(&format!("x{}", many(".x"))), MAX_GLSL_CHAIN),
        (main_with(&many("if (x > 0.5) { x++; } else ")), MAX_GLSL_CHAIN),
        (main_with(&many("if (x > 0.5) do x++; while (false); else ")), MAX_GLSL_CHAIN),
        (main_with("const int N = 1 << 10; float a[N][N], b[N][N]; a == b"), MAX_NUMBERS),
        (main_with("float a[int(1e8)], b[int(1e8)]; a == b"), MAX_NUMBERS),
        (main_with("mat4 a[2000]; x = a[1][1].x"), MAX_NUMBERS),
        (structs(40, "a, b"), MAX_NUMBERS),
        (structs(200, "a"), MAX_NESTING),
        (format!("void f0() {{}} {doubling_calls} {}", main_with("f40()")), MAX_OPERATIONS),
        (prototypes.clone() + &forward_calls, MAX_NESTING),
        (prototypes + &callers, MAX_CALL_PAIRS),
        (many("void f() {}"), MAX_OVERLOADS),
    ]
    .into_iter()
    .unzip();
    for (number, (error, limit)) in errors(shaders).into_iter().zip(limits).enumerate() {
        let error = error.unwrap_or_default();
        assert!(
            error.contains("a.frag:") && error.contains(&format!(" {limit} ")),
            "{number}: {error}"
        );
    }
}

#[test]
fn large_glsl_within_the_limits_loads() {
    let (depth, chain) = (MAX_NESTING - 4, MAX_GLSL_CHAIN as usize - 16);
    let calls = numbered(depth, |n| format!("float f{n}(float x) {{ return f{}(x); }}", n - 1));
    let structs = numbered(depth, |n| format!("struct S{n} {{ S{} a; }};", n - 1));
    let table = numbered(4_000, |n| format!("vec4(-{}.0),", n % 50));
    let unused = numbered(40, |n| format!("#define M{n} M{0} M{0}\n", n - 1));
    let shaders = vec![
        main_with(&format!("x = x{}", " + x".repeat(chain))),
        main_with(&format!("x = {}x", "x > 0.5 ? x : ".repeat(chain / 2))),
        main_with(&"if (x > 0.5) x *= 2.0; else ".repeat(chain)),
        main_with(&"for (;x < 0.5; x++) ".repeat(chain)),
        main_with(&format!("x = {}x{}", "sin(".repeat(depth as usize), ")".repeat(depth as usize))),
        main_with(&"x = x * 0.5 + 0.1;".repeat(3_000)),
        format!(
            "float f0(float x) {{ return x; }} {calls} {}",
            main_with(&format!("x = f{depth}(x)"))
        ),
        format!(
            "struct S0 {{ int a; }}; {structs} {}",
            main_with(&format!("S{depth} a, b; a == b"))
        ),
        format!("const vec4 T[] = {{ {table} }}; {}", main_with("x = T[int(x)].x")),
        format!("{unused}#if defined(M1) && 2 * 3 != 6\nM40 ü '\n#endif\n{}", main_with("")),
    ];
    for (number, error) in errors(shaders).into_iter().enumerate() {
        assert_eq!(error, None, "{number}");
    }
}
