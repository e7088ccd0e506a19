//! What is past a limit is refused, and what is just within it overflows no stack.

use ashfx_shader::limits::{MAX_NAME, MAX_PARAMETER_BYTES, MAX_TEXTURES, MAX_TOKENS};

use super::{build, build_files, refusal};
use crate::{Version::Four, limits::*};

fn numbered(count: u32, line: impl Fn(u32) -> String) -> String {
    (1..=count).map(line).collect()
}

fn fragment(body: &str) -> String {
    format!("void fragment() {{ {body} }}")
}

#[test]
fn input_past_a_limit_is_refused_with_that_limit() {
    let many = |text: &str| text.repeat(10_000);
    let doubling_macros = numbered(40, |n| format!("#define M{n} M{0} M{0}\n", n - 1));
    let macro_chain = numbered(200, |n| format!("#define M{n} M{}\n", n - 1));
    let doubling_calls = numbered(40, |n| format!("void f{n}() {{ f{0}(); f{0}(); }}", n - 1));
    let doubling_structs = numbered(40, |n| format!("struct S{n} {{ S{} a, b; }};", n - 1));
    let call_chain = numbered(200, |n| format!("void f{n}() {{ f{}(); }}", n - 1));
    let struct_chain = numbered(200, |n| format!("struct S{n} {{ S{} a; }};", n - 1));
    let calls = |letter| numbered(100, |n| format!("{letter}{n}();"));
    let callees = numbered(100, |n| format!("void f{n}() {{}}"));
    let callers = numbered(100, |n| format!("void g{n}() {{ {} }}", calls('f')));
    let cases = [
        (format!("void f0() {{}} {call_chain} {}", fragment("f200();")), MAX_NESTING),
        (format!("struct S0 {{ int a; }}; {struct_chain}"), MAX_NESTING),
        (callees + &callers + &fragment(&calls('g')), MAX_CALL_PAIRS),
        (" ".repeat(MAX_SOURCE_BYTES as usize), MAX_SOURCE_BYTES),
        (many("a"), MAX_NAME),
        (doubling_macros + "M40", MAX_TOKENS),
        (macro_chain + "M200", MAX_NESTING),
        (format!("#define F(x) x\n{}{}", "F(".repeat(200), ")".repeat(200)), MAX_NESTING),
        (many("#if 1\n"), MAX_NESTING),
        (format!("#if {}", many("(")), MAX_NESTING),
        (fragment(&many("{")), MAX_NESTING),
        (fragment(&many("!")), MAX_NESTING),
        (fragment(&many("a[")), MAX_NESTING),
        (fragment(&many("sin(")), MAX_NESTING),
        (fragment(&many("a = ")), MAX_NESTING),
        (fragment(&many("if (true) {} else ")), MAX_NESTING),
        (fragment(&many("1 + ")), MAX_CHAIN),
        (fragment(&format!("UV{}", many(".xy"))), MAX_CHAIN),
        (fragment("float a[2000000000];"), MAX_NUMBERS),
        (format!("struct S0 {{ int a; }}; {doubling_structs}"), MAX_NUMBERS),
        (fragment(&many("{ float a[10000]; }")), MAX_OPERATIONS),
        (format!("void f0() {{}} {doubling_calls} {}", fragment("f40();")), MAX_OPERATIONS),
        (many("void f() {}"), MAX_OVERLOADS),
        ("uniform float a; uniform vec3 b[64];".into(), MAX_PARAMETER_BYTES),
        (numbered(MAX_TEXTURES, |n| format!("uniform sampler2D t{n};")), MAX_TEXTURES),
        (format!("varying mat4 v[4]; void vertex() {{ v; }} {}", fragment("v;")), MAX_VARYINGS),
    ];
    for (code, limit) in cases {
        let error = refusal(&code);
        assert!(
            error.starts_with("a.gdshader:") && error.contains(&format!(" {limit} ")),
            "{error}"
        );
    }
}

#[test]
fn a_chain_of_includes_ends() {
    let file = |n| (format!("{n}"), format!("#include \"{}\"", n + 1));
    let files: Vec<_> = (0..=MAX_FILES).map(file).collect();
    let files: Vec<_> = files.iter().map(|(name, text)| (name.as_str(), text.as_str())).collect();
    assert!(build_files(&files, Four).err().unwrap().ends_with("makes over 64 files"));
}

#[test]
fn the_deepest_code_that_is_allowed_compiles() {
    let depth = MAX_NESTING as usize - 4;
    let chain = MAX_CHAIN as usize - 4;
    let sum = format!("COLOR.r = TIME{};", " + 1.0".repeat(chain));
    let branches = "if (TIME > 1.0) ".repeat(depth) + &sum;
    let calls = format!("COLOR.g = {}TIME{};", "sin(".repeat(depth), ")".repeat(depth));
    let constant = format!("const int N = 1{}; float a[N];", " + 1".repeat(chain));
    let code = format!("shader_type canvas_item; {}", fragment(&(branches + &calls + &constant)));
    assert_eq!(build(&code, Four).err(), None);
}
