//! A shader's file, and what it is compiled for.

use std::path::PathBuf;

use super::ShaderFor;

/// The Godot that a shader was written for. The same text can mean different things in each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum GodotVersion {
    /// What a `.shader` file is taken for.
    Three,
    /// What a `.gdshader` file is taken for.
    Four,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct ShaderRequest {
    pub path: PathBuf,
    pub shader_for: ShaderFor,
    /// The `.vert` file of its own vertex stage.
    pub vertex: Option<PathBuf>,
    /// In place of what the file's extension says.
    pub godot: Option<GodotVersion>,
    /// Whether its textures start as stock pictures, and not empty.
    pub has_stand_ins: bool,
}

impl ShaderRequest {
    pub fn of(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), ..Self::default() }
    }

    /// `None` for GLSL.
    pub fn godot_version(&self) -> Option<GodotVersion> {
        self.godot.or_else(|| match self.path.extension()?.to_ascii_lowercase().to_str()? {
            "shader" => Some(GodotVersion::Three),
            "gdshader" => Some(GodotVersion::Four),
            _ => None,
        })
    }
}
