//! GLSL compiled as a host's build would, against the installed includes.

use shaderc::{CompileOptions, Compiler, ResolvedInclude, ShaderKind};

pub fn vertex(body: &str) -> Vec<u32> {
    compile(ShaderKind::Vertex, body)
}

pub fn fragment(body: &str) -> Vec<u32> {
    compile(ShaderKind::Fragment, body)
}

fn compile(stage: ShaderKind, body: &str) -> Vec<u32> {
    let mut options = CompileOptions::new().unwrap();
    options.set_include_callback(|name, _, _, _| {
        let text = std::fs::read_to_string(support::repository("shaders-glsl/include").join(name));
        Ok(ResolvedInclude { resolved_name: name.into(), content: text.unwrap() })
    });
    let source = format!("#version 450\n{body}");
    let compiler = Compiler::new().unwrap();
    let spirv = compiler.compile_into_spirv(&source, stage, "test", "main", Some(&options));
    spirv.unwrap().as_binary().to_vec()
}
