//! GLSL to SPIR-V. The library's own shaders and a user's are compiled the same way.

mod includes;

use std::{
    cell::RefCell,
    collections::HashSet,
    fs, io,
    path::{Path, PathBuf},
};

pub use includes::read_source;
use shaderc::{CompilationArtifact, CompileOptions, EnvVersion, ShaderKind, TargetEnv};

use self::includes::{Includes, LibraryInclude};
use crate::{
    Stage, Stages,
    directives::{self, Directive},
    pragmas::{Pragmas, is_pragma},
};

/// What the compiler says of a `#pragma once`, which `Includes` has honoured.
const ONCE_WARNING: &str = "'#pragma once' : not implemented";
/// With a number after it, a word that stands before each pragma to show whether it is compiled.
const MARKER: &str = "ashfx_pragma_marker_";

/// What SPIR-V says of its source.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DebugInfo {
    /// The names of its variables and functions.
    Names,
    /// Also its text and lines, for shader debuggers and for messages.
    Source,
}

/// Compiles GLSL. Each error is a log whose messages name their file and line.
///
/// Keep one for many shaders. The first sets up the tables of GLSL's built-in functions, which takes
/// far longer than a small shader does, and they go with the last `Compiler`.
pub struct Compiler {
    library: Vec<LibraryInclude>,
    shaderc: shaderc::Result<shaderc::Compiler>,
}

impl Compiler {
    /// `includes` are the names and texts of the files that any shader can `#include`. They hide
    /// files of the same names beside the shader.
    pub fn new(includes: &[(&str, &str)]) -> Self {
        let library = includes
            .iter()
            .map(|&(name, text)| LibraryInclude { name: name.into(), text: text.into() });
        Self { library: library.collect(), shaderc: shaderc::Compiler::new() }
    }

    /// The same, with the `.glsl` files in a folder.
    pub fn with_includes_in(folder: &Path) -> io::Result<Self> {
        let mut library = Vec::new();
        for entry in folder.read_dir()? {
            let entry = entry?;
            let name = entry.file_name().display().to_string();
            if name.ends_with(".glsl") {
                library.push(LibraryInclude { name, text: fs::read_to_string(entry.path())? });
            }
        }
        Ok(Self { library, shaderc: shaderc::Compiler::new() })
    }

    /// Compiles a shader's files, with their source embedded, and reads their pragmas. `on_read`
    /// sees the path and text of each file that is read.
    pub fn compile_stages(
        &self,
        fragment_path: &Path,
        vertex_path: Option<&Path>,
        on_read: &mut dyn FnMut(&Path, &str),
    ) -> Result<Stages, String> {
        let mut compile = |path| self.compile_file(path, DebugInfo::Source, on_read);
        let fragment = compile(fragment_path)?;
        let vertex = vertex_path.map(compile).transpose()?;
        let mut pragmas = self.pragmas(fragment_path)?;
        if let Some(path) = vertex_path {
            pragmas.fill_from(self.pragmas(path)?);
        }
        Ok(Stages { fragment, vertex, pragmas })
    }

    /// Compiles a `.vert` file as a vertex stage, and any other as a fragment stage.
    pub fn compile_file(
        &self,
        path: &Path,
        debug_info: DebugInfo,
        on_read: &mut dyn FnMut(&Path, &str),
    ) -> Result<Vec<u8>, String> {
        let is_vertex = path.extension().is_some_and(|extension| extension == "vert");
        let stage = if is_vertex { Stage::Vertex } else { Stage::Fragment };
        let report = |path: &Path, text: String| {
            on_read(path, &text);
            text
        };
        let spirv = self.run(path, None, report, Job::Compile(stage, debug_info))?;
        Ok(spirv.as_binary_u8().to_vec())
    }

    /// Compiles GLSL that was generated from the file at `path`, with its source embedded.
    pub fn compile_text(&self, path: &Path, text: &str, stage: Stage) -> Result<Vec<u8>, String> {
        let job = Job::Compile(stage, DebugInfo::Source);
        Ok(self.run(path, Some(text), |_, text| text, job)?.as_binary_u8().to_vec())
    }

    /// The pragmas of a file and its includes that the preprocessor keeps.
    fn pragmas(&self, path: &Path) -> Result<Pragmas, String> {
        let mut written: Vec<(PathBuf, Directive)> = Vec::new();
        let mark_pragmas = |path: &Path, text: String| {
            let mut marked = String::new();
            let mut copied = 0;
            for pragma in directives::find(&text).into_iter().filter(is_pragma) {
                marked += &format!("{} {MARKER}{}\n", &text[copied..pragma.start], written.len());
                copied = pragma.start;
                written.push((path.into(), pragma));
            }
            marked + &text[copied..]
        };
        let output = self.run(path, None, mark_pragmas, Job::Preprocess)?.as_text();
        let numbers = output.split_whitespace().filter_map(|word| word.strip_prefix(MARKER));
        let kept: HashSet<usize> = numbers.filter_map(|number| number.parse().ok()).collect();

        let mut pragmas = Pragmas::default();
        for (number, (path, pragma)) in written.iter().enumerate() {
            if kept.contains(&number) {
                pragmas.add(path, pragma)?;
            }
        }
        Ok(pragmas)
    }

    /// `text` stands in for the file's own. `filter` may rewrite each file that is read.
    fn run(
        &self,
        path: &Path,
        text: Option<&str>,
        filter: impl FnMut(&Path, String) -> String,
        job: Job,
    ) -> Result<CompilationArtifact, String> {
        let includes = RefCell::new(Includes::new(&self.library, filter));
        let source = match text {
            Some(text) => text.into(),
            None => includes.borrow_mut().enter(path, 0)?,
        };

        // The optimiser stays off: it would strip the names that a capture shows, and drivers optimise.
        let mut options = CompileOptions::new().map_err(|error| error.to_string())?;
        options.set_target_env(TargetEnv::Vulkan, EnvVersion::Vulkan1_1 as u32);
        options.set_include_callback(|name, _, includer, depth| {
            includes.borrow_mut().resolve(name, includer, depth)
        });

        let name = path.display().to_string();
        let shaderc = self.shaderc.as_ref().map_err(|error| format!("{name}: {error}"))?;
        let output = job.run(shaderc, &source, &name, &mut options);
        if let Some(cause) = includes.borrow_mut().runaway.take() {
            return Err(format!("{name}: {cause}"));
        }
        output.map_err(|error| match error {
            shaderc::Error::CompilationError(_, log) => {
                let lines = log.trim_end().lines().filter(|line| !line.contains(ONCE_WARNING));
                lines.collect::<Vec<_>>().join("\n")
            }
            other => format!("{name}: {other}"),
        })
    }
}

/// What shaderc is to do with a text.
enum Job {
    Preprocess,
    Compile(Stage, DebugInfo),
}

impl Job {
    fn run(
        self,
        shaderc: &shaderc::Compiler,
        source: &str,
        name: &str,
        options: &mut CompileOptions<'_>,
    ) -> shaderc::Result<CompilationArtifact> {
        let Self::Compile(stage, debug_info) = self else {
            return shaderc.preprocess(source, name, "main", Some(options));
        };
        if debug_info == DebugInfo::Source {
            options.set_generate_debug_info();
        }
        let kind = match stage {
            Stage::Vertex => ShaderKind::Vertex,
            Stage::Fragment => ShaderKind::Fragment,
        };
        shaderc.compile_into_spirv(source, kind, name, "main", Some(options))
    }
}
