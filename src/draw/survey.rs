//! All that some effects can ask of the device, which is what a warm-up makes.

use glam::UVec2;

use super::Raster;
use crate::{error::Error, handle::Key};

/// One way to draw with a shader. Each kind of pass that it can land in takes a pipeline for it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct ShaderUse {
    pub shader: Key,
    pub variant: u32,
    pub raster: Raster,
    pub mesh: Option<Key>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct TextureUse {
    pub shader: Key,
    pub slot: u32,
    pub texture: Key,
}

/// The screen as a shader reads it through the library's passes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Filtered {
    Blurred,
    Levels,
}

/// While a list has one, its painter lists no draw. It adds here what the draw needs, wherever it is.
#[derive(Default)]
pub(crate) struct Survey {
    pub shaders: Vec<ShaderUse>,
    pub textures: Vec<TextureUse>,
    pub reads_screen: bool,
    /// Whether a draw may read the screen and replace all of it.
    pub may_flip: bool,
    pub reads_depth: bool,
    /// Whether there are meshes or strips.
    pub has_solids: bool,
    /// The most scratch images that one draw takes, and a size that serves as any of them.
    pub scratch_images: usize,
    pub scratch_size: UVec2,
    /// The filters whose passes are in `shaders`, by the shader that reads them.
    pub(super) filters: Vec<(Key, Filtered)>,
    /// For an effect whose values cannot be tried, and which may thus choose any variant.
    pub(super) takes_every_variant: bool,
    /// Of the present rehearsal: whether a trial drew, and why the first one failed that did.
    pub(super) has_drawn: bool,
    pub(super) first_error: Option<Error>,
}

impl Survey {
    pub fn writes_depth(&self) -> bool {
        self.shaders.iter().any(|used| used.raster.writes_depth)
    }

    pub fn tests_depth(&self) -> bool {
        self.shaders.iter().any(|used| used.raster.tests_depth)
    }
}

/// Returns whether `item` is new.
pub(super) fn add_once<T: PartialEq>(items: &mut Vec<T>, item: T) -> bool {
    let is_new = !items.contains(&item);
    if is_new {
        items.push(item);
    }
    is_new
}
