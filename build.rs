//! Compiles `shaders-glsl/` to SPIR-V, or points the crate at the copy in `shaders-spirv/`.

use std::{
    env,
    error::Error,
    fs,
    path::{Path, PathBuf},
    process::ExitCode,
};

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
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let sources = root.join("shaders-glsl");
    let includes = sources.join("include");
    println!("cargo::rerun-if-changed=shaders-glsl");
    println!("cargo::metadata=include={}", includes.display());
    fs::write(out.join("includes.rs"), list_includes(&includes)?)?;

    #[cfg(feature = "compile-shaders")]
    compile_all(&sources, &includes, &out)?;
    let spirv = if cfg!(feature = "compile-shaders") { out } else { root.join("shaders-spirv") };
    println!("cargo::rustc-env=ASHFX_SPIRV_DIR={}", spirv.display());
    Ok(())
}

/// A Rust slice with the name and text of each include, for compiling at run time.
fn list_includes(folder: &Path) -> Result<String, Box<dyn Error>> {
    let mut rows = Vec::new();
    for entry in folder.read_dir()? {
        let entry = entry?;
        let name = entry.file_name().display().to_string();
        if name.ends_with(".glsl") {
            rows.push(format!("({name:?}, {:?})", fs::read_to_string(entry.path())?));
        }
    }
    // The order of a folder's entries differs from one machine to the next.
    rows.sort();
    Ok(format!("&[{}]", rows.join(",\n")))
}

#[cfg(feature = "compile-shaders")]
fn compile_all(sources: &Path, includes: &Path, out: &Path) -> Result<(), Box<dyn Error>> {
    use ashfx_shader::{Compiler, DebugInfo};

    let compiler = Compiler::with_includes_in(includes)?;
    let debug_info =
        if cfg!(feature = "debug-shaders") { DebugInfo::Source } else { DebugInfo::Names };
    for entry in sources.read_dir()? {
        let path = entry?.path();
        if path.extension().is_some_and(|stage| stage == "vert" || stage == "frag") {
            let spirv = compiler.compile_file(&path, debug_info, &mut |_, _| {})?;
            let name = path.file_name().unwrap_or_default().display();
            fs::write(out.join(format!("{name}.spv")), spirv)?;
        }
    }
    Ok(())
}
