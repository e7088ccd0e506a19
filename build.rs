//! Compiles `shaders-glsl/` to SPIR-V, or points the crate at the copy in `shaders-spirv/`.

use std::{env, error::Error, path::PathBuf, process::ExitCode};

fn main() -> ExitCode {
    match run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}

fn run() -> Result<(), Box<dyn Error>> {
    let root = PathBuf::from(env::var("CARGO_MANIFEST_DIR")?);
    println!("cargo::rerun-if-changed=shaders-glsl");
    println!("cargo::metadata=include={}", root.join("shaders-glsl").join("include").display());

    #[cfg(feature = "compile-shaders")]
    let spirv = compile_all(&root.join("shaders-glsl"))?;
    #[cfg(not(feature = "compile-shaders"))]
    let spirv = root.join("shaders-spirv");
    println!("cargo::rustc-env=ASHFX_SPIRV_DIR={}", spirv.display());
    Ok(())
}

#[cfg(feature = "compile-shaders")]
#[path = "src/shader/directives.rs"]
#[allow(dead_code, reason = "only the library reads pragmas")]
mod directives;
#[cfg(feature = "compile-shaders")]
#[path = "src/shader/compile/glsl.rs"]
#[allow(dead_code, reason = "only the library reads pragmas")]
mod glsl;
#[cfg(feature = "compile-shaders")]
#[path = "src/shader/compile/includes.rs"]
mod includes;

#[cfg(feature = "compile-shaders")]
fn compile_all(sources: &std::path::Path) -> Result<PathBuf, Box<dyn Error>> {
    let out = PathBuf::from(env::var("OUT_DIR")?);
    for entry in sources.read_dir()? {
        let path = entry?.path();
        if path.extension().is_some_and(|stage| stage == "vert" || stage == "frag") {
            let spirv = glsl::compile(&path, cfg!(feature = "debug-shaders"), |_, _| {})?;
            let name = path.file_name().unwrap_or_default().display();
            std::fs::write(out.join(format!("{name}.spv")), spirv)?;
        }
    }
    Ok(out)
}
