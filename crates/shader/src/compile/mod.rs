//! GLSL to SPIR-V. The library's own shaders and a user's are compiled the same way.

mod files;
mod includes;
mod precheck;

use std::{
    cell::RefCell,
    collections::{BTreeSet, HashMap},
    fs, io,
    path::Path,
    sync::Arc,
};

use shaderc::{
    CompilationArtifact, CompileOptions, EnvVersion, ResolvedInclude, ShaderKind, TargetEnv,
};

use self::{
    files::{File, Files},
    includes::{Included, Includes},
};
use crate::{Stage, Stages, directives::Directive, pragmas::Pragmas};

/// With a number after it, the name of an include that stands in for a pragma. The preprocessor asks
/// for it only if it keeps that line.
const MARKER: &str = "ashfx pragma ";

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
    library: HashMap<String, Arc<File>>,
    shaderc: shaderc::Result<shaderc::Compiler>,
}

impl Compiler {
    /// `includes` are the names and texts of the files that any shader can `#include`. They hide
    /// files of the same names beside the shader.
    pub fn new(includes: &[(&str, &str)]) -> Self {
        let library = includes.iter().map(|&(name, text)| (name.into(), File::verbatim(text)));
        Self { library: library.collect(), shaderc: shaderc::Compiler::new() }
    }

    /// The same, with the `.glsl` files in a folder.
    pub fn with_includes_in(folder: &Path) -> io::Result<Self> {
        let mut library = HashMap::new();
        for entry in folder.read_dir()? {
            let entry = entry?;
            let name = entry.file_name().display().to_string();
            if name.ends_with(".glsl") {
                library.insert(name, File::verbatim(&fs::read_to_string(entry.path())?));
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
        let mut compile = |path| {
            let mut files = Files::new(&self.library, on_read);
            let spirv = self.compile_from(&mut files, path, DebugInfo::Source)?;
            Ok::<_, String>((spirv, self.pragmas(&mut files, path)?))
        };
        let (fragment, mut pragmas) = compile(fragment_path)?;
        let vertex = vertex_path.map(compile).transpose()?.map(|(vertex, its_pragmas)| {
            pragmas.fill_from(its_pragmas);
            vertex
        });
        Ok(Stages { fragment, vertex, pragmas })
    }

    /// Compiles a `.vert` file as a vertex stage, and any other as a fragment stage.
    pub fn compile_file(
        &self,
        path: &Path,
        debug_info: DebugInfo,
        on_read: &mut dyn FnMut(&Path, &str),
    ) -> Result<Vec<u8>, String> {
        self.compile_from(&mut Files::new(&self.library, on_read), path, debug_info)
    }

    /// Compiles GLSL that was generated from the file at `path`, with its source embedded. Whatever
    /// generated it must have kept it within the [limits](crate::limits).
    pub fn compile_text(&self, path: &Path, text: &str, stage: Stage) -> Result<Vec<u8>, String> {
        let mut ignore = |_: &Path, _: &str| {};
        let mut files = Files::new(&self.library, &mut ignore);
        let own = Included { name: path.display().to_string(), file: File::verbatim(text) };
        self.compile(Includes::new(&mut files), own, stage, DebugInfo::Source)
    }

    fn compile_from(
        &self,
        files: &mut Files<'_>,
        path: &Path,
        debug_info: DebugInfo,
    ) -> Result<Vec<u8>, String> {
        precheck::check(files, path)?;
        let is_vertex = path.extension().is_some_and(|extension| extension == "vert");
        let stage = if is_vertex { Stage::Vertex } else { Stage::Fragment };
        let mut includes = Includes::new(files);
        let own = includes.enter(path, 0)?;
        self.compile(includes, own, stage, debug_info)
    }

    fn compile(
        &self,
        includes: Includes<'_, '_>,
        own: Included,
        stage: Stage,
        debug_info: DebugInfo,
    ) -> Result<Vec<u8>, String> {
        let includes = RefCell::new(includes);
        let job = Job::Compile(stage, debug_info);
        let spirv = self.run(job, &own.name, &own.file.text, |name, includer, depth| {
            let Included { name, file } = includes.borrow_mut().resolve(name, includer, depth)?;
            Ok(ResolvedInclude { resolved_name: name, content: file.text.clone() })
        });
        match includes.into_inner().runaway {
            Some(cause) => Err(format!("{}: {cause}", own.name)),
            None => Ok(spirv?.as_binary_u8().to_vec()),
        }
    }

    /// The pragmas that the preprocessor keeps, of a file that has compiled and of its includes.
    fn pragmas(&self, files: &mut Files<'_>, path: &Path) -> Result<Pragmas, String> {
        let mut pragmas = Pragmas::default();
        if !files.have_pragmas() {
            return Ok(pragmas);
        }
        let includes = RefCell::new(Includes::new(files));
        let (written, kept) = (RefCell::new(Vec::new()), RefCell::new(BTreeSet::<usize>::new()));
        let own = includes.borrow_mut().enter(path, 0)?;
        let text = with_markers(&own, &mut written.borrow_mut());
        self.run(Job::Preprocess, &own.name, &text, |name, includer, depth| {
            if let Some(number) = name.strip_prefix(MARKER).and_then(|it| it.parse().ok()) {
                kept.borrow_mut().insert(number);
                return Ok(ResolvedInclude { resolved_name: name.into(), content: "\n".into() });
            }
            let included = includes.borrow_mut().resolve(name, includer, depth)?;
            let content = with_markers(&included, &mut written.borrow_mut());
            Ok(ResolvedInclude { resolved_name: included.name, content })
        })?;
        let written = written.into_inner();
        for (name, pragma) in kept.into_inner().into_iter().filter_map(|it| written.get(it)) {
            pragmas.add(name.as_ref(), pragma)?;
        }
        Ok(pragmas)
    }

    /// `include` takes the name that is written, that of the including file, and the depth.
    fn run(
        &self,
        job: Job,
        name: &str,
        text: &str,
        include: impl Fn(&str, &str, usize) -> Result<ResolvedInclude, String>,
    ) -> Result<CompilationArtifact, String> {
        // The optimiser stays off: it would strip the names that a capture shows, and drivers optimise.
        let mut options = CompileOptions::new().map_err(|error| error.to_string())?;
        options.set_target_env(TargetEnv::Vulkan, EnvVersion::Vulkan1_1 as u32);
        options.set_include_callback(|name, _, includer, depth| include(name, includer, depth));

        let shaderc = self.shaderc.as_ref().map_err(|error| format!("{name}: {error}"))?;
        job.run(shaderc, text, name, &mut options).map_err(|error| match error {
            shaderc::Error::CompilationError(_, log) => log.trim_end().into(),
            other => format!("{name}: {other}"),
        })
    }
}

/// A file's text with a [`MARKER`] for each pragma, which it adds to `written` with the file's name.
fn with_markers(included: &Included, written: &mut Vec<(String, Directive)>) -> String {
    let File { text, pragmas, .. } = &*included.file;
    let mut marked = String::new();
    let mut copied = 0;
    for (at, pragma) in pragmas {
        marked += &format!("{}#include \"{MARKER}{}\"\n", &text[copied..*at], written.len());
        copied = *at;
        written.push((included.name.clone(), pragma.clone()));
    }
    marked + &text[copied..]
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
