//! Users' GLSL: pragmas, includes, bools and depth.

use std::fs;

use ashfx::{Error, GlslEffect, Parameters, Reads, Renderer, Result, ShaderDesc, scene::Scene};
use tempfile::TempDir;

use crate::{Planner, repository};

const BLOCK: &str = "layout(push_constant) uniform P { float a; bool on; bvec2 both; } p;";
const MAIN: &str = "void main() { ashfx_color = vec4(p.a); }";

/// A folder with `a.frag`, whose third line begins `body`, and with `headers`.
fn shader(body: &str, headers: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let text = format!("#version 450\n#include <ashfx.glsl>\n{body}\n");
    for (name, text) in headers.iter().chain(&[("a.frag", text.as_str())]) {
        fs::write(folder.path().join(name), text).unwrap();
    }
    folder
}

fn load(lines: &str, headers: &[(&str, &str)]) -> Result<GlslEffect> {
    let folder = shader(&format!("{lines}\n{BLOCK}\n{MAIN}"), headers);
    GlslEffect::load(&mut Renderer::without_device().unwrap(), folder.path().join("a.frag"))
}

/// The default of `a`, where `pragmas` are read with no compiler.
fn default_from_text(pragmas: &str) -> Result<Vec<f64>> {
    let folder = shader(&format!("{BLOCK}\n{MAIN}"), &[]);
    let compiler = shaderc::Compiler::new().unwrap();
    let source = fs::read_to_string(folder.path().join("a.frag")).unwrap();
    let source =
        source.replace("#include <ashfx.glsl>", "layout(location = 0) out vec4 ashfx_color;");
    let spirv =
        compiler.compile_into_spirv(&source, shaderc::ShaderKind::Fragment, "a", "main", None);
    let mut fx = Renderer::without_device().unwrap();
    // SAFETY: the SPIR-V is a compiler's output.
    unsafe {
        fx.add_shader_effect(&ShaderDesc::new("mine", spirv.unwrap().as_binary_u8()), pragmas)
    }?;
    Ok(fx.instance("mine")?.get("params.a").unwrap())
}

#[test]
fn pragmas_follow_the_preprocessor_with_and_without_a_compiler() {
    for lines in [
        "/*\nWRONG\n*/\nRIGHT",
        "// WRONG\nRIGHT",
        "// /*\nRIGHT",
        "// continued \\\nWRONG\nRIGHT",
        "/* first */ \t#  pragma\tashfx param a /* 1 */ default \\\r\n 0.5 /* last */\r",
        "#if 0\nWRONG\n#pragma ashfx nonsense\n#else\nRIGHT\n#endif",
        "#if 0\n#if 1\nWRONG\n#endif\n#elif 1\nRIGHT\n#else\n#pragma ashfx nonsense\n#endif",
        "#define SOFT\n#ifndef SOFT\nWRONG\n#endif\n#ifdef SOFT\nRIGHT\n#endif",
        "#ifndef GUARD\n#define GUARD\nRIGHT\n#endif",
    ] {
        let lines = lines.replace("WRONG", "#pragma ashfx param a default 1");
        let lines = lines.replace("RIGHT", "#pragma ashfx param a default 0.5");
        assert_eq!(load(&lines, &[]).unwrap().get("a"), Some(vec![0.5]), "{lines}");
        assert_eq!(default_from_text(&lines).unwrap(), [0.5], "{lines}");
    }
    let case = repository("tests/data/cases/commented-pragma/effect.frag");
    let effect = GlslEffect::load(&mut Renderer::without_device().unwrap(), case).unwrap();
    assert_eq!(effect.get("a"), Some(vec![0.5]));
}

#[test]
fn a_condition_on_a_header_needs_the_compiler() {
    let lines = "#include \"level.glsl\"\n#if LEVEL > 2\n#pragma ashfx param a default 1\n\
        #else\n#pragma ashfx param a default 2\n#endif";
    for (header, default) in [("#define LEVEL 3\n", 1.0), ("#define LEVEL 2\n", 2.0)] {
        assert_eq!(load(lines, &[("level.glsl", header)]).unwrap().get("a"), Some(vec![default]));
    }
    let message = default_from_text(lines).unwrap_err().to_string();
    assert!(message.starts_with("mine:3: only a compiler can tell"), "{message}");
}

#[test]
fn headers_that_include_each_other_compile_with_once_or_a_guard() {
    let fx = &mut Renderer::without_device().unwrap();
    Scene::load(fx, repository("tests/data/cases/include-cycle/scene.toml")).unwrap();
    let body = "#include \"./b.glsl\"\n#pragma ashfx param a default 3\nfloat f() { return 1.0; }";
    for header in [
        format!("# pragma once // only\n{body}\n"),
        format!("#ifndef B\n#define B\n{body}\n#endif\n"),
    ] {
        let effect = load("#include \"b.glsl\"\n#include \"b.glsl\"", &[("b.glsl", &header)]);
        assert_eq!(effect.unwrap().get("a"), Some(vec![3.0]));
    }
}

#[test]
fn a_real_cycle_gets_a_short_message() {
    let twice = "// #pragma once\n#include \"b.glsl\"\n#include \"b.glsl\"\n";
    for (headers, cycle) in [
        (&[("b.glsl", twice)][..], "b.glsl -> b.glsl"),
        (&[("b.glsl", "#include \"c.glsl\"\n"), ("c.glsl", twice)], "b.glsl -> c.glsl -> b.glsl"),
    ] {
        let message = load("#include \"b.glsl\"", headers).unwrap_err().to_string();
        assert!(message.contains(cycle) && message.len() < 200, "{message}");
    }
}

#[test]
fn a_bool_takes_true_and_1() {
    for pragma in ["on default true", "on toggle default true", "on default 1"] {
        let effect = load(&format!("#pragma ashfx param {pragma}"), &[]).unwrap();
        assert_eq!(effect.get("on"), Some(vec![1.0]));
    }
    let message = load("#pragma ashfx param a default true", &[]).unwrap_err().to_string();
    assert!(message.contains("are for a bool"), "{message}");

    let folder = shader(&format!("{BLOCK}\n{MAIN}"), &[]);
    let parse = |values: &str| {
        let text = format!("version = 1\n[[effect]]\nkind = 'shader'\nshader = 'a.frag'\n{values}");
        Scene::parse(&mut Renderer::without_device().unwrap(), &text, folder.path().join("a.toml"))
    };
    for values in
        ["params = { on = true, both = [false, true] }", "params = { on = 1, both = [0, 1] }"]
    {
        let scene = parse(values).unwrap();
        assert_eq!(scene.layers()[0].get("params.on"), Some(vec![1.0]));
        assert_eq!(scene.layers()[0].get("params.both"), Some(vec![0.0, 1.0]));
    }
    assert!(parse("params.a = true").is_err());
}

#[test]
fn only_a_shader_that_reaches_depth_is_refused_where_there_is_none() {
    let helper = "float hidden() { return float(ashfx_is_in_front(ashfx_pixel())); }";
    let plan = |color: &str| {
        let folder =
            shader(&format!("{helper}\nvoid main() {{ ashfx_color = vec4({color}); }}"), &[]);
        let mut planner = Planner::new();
        let mut effect = GlslEffect::load(&mut planner.fx, folder.path().join("a.frag")).unwrap();
        effect.set_reads(Reads::Nothing);
        planner.plan(0.0, &effect).map(|stats| stats.draws)
    };
    assert_eq!(plan("hidden()"), Err(Error::DepthNotReadable));
    assert_eq!(plan("1"), Ok(1));
}

#[test]
fn no_safe_call_takes_spirv_that_is_written_in_glsl() {
    let lines = "#extension GL_EXT_spirv_intrinsics : require
        spirv_instruction(id = 129) float sum(int a, vec2 b);";
    let message = load(lines, &[]).unwrap_err().to_string();
    assert!(message.contains("`spirv_instruction` writes SPIR-V"), "{message}");
}
