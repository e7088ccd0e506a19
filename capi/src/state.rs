//! All that an `AshfxRenderer` holds.

use std::{ffi::CString, rc::Rc, sync::Arc};

use ashfx::{Renderer, Stats, TransientId, Visibility};

use crate::{
    brushes::BrushReader, checked_renderer::CheckedRenderer, draw::DrawReader,
    held_plan::SparePlans, loaded_clip::AshfxClip, log::Log,
};

pub(crate) struct State {
    pub renderer: CheckedRenderer,
    pub log: Log,
    /// The host points to them. Moving a `Box` would invalidate those pointers; moving an `Rc` does
    /// not.
    pub clips: Vec<Rc<AshfxClip>>,
    /// Of the latest recording.
    pub stats: Stats,
    pub draws: DrawReader,
    pub brushes: BrushReader,
    /// Only for its memory.
    pub visibilities: Vec<Visibility>,
    /// The same.
    pub supplied: Vec<(usize, TransientId)>,
    pub spare_plans: Arc<SparePlans>,
    /// The C strings that the latest timings point to.
    pub labels: Vec<u8>,
    /// What `ashfx_get_effect_name` last pointed to.
    pub effect_name: CString,
}

impl State {
    pub fn new(renderer: Renderer, log: Log) -> Self {
        Self {
            renderer: CheckedRenderer::new(renderer),
            log,
            clips: Vec::new(),
            stats: Stats::default(),
            draws: DrawReader::default(),
            brushes: BrushReader::default(),
            visibilities: Vec::new(),
            supplied: Vec::new(),
            spare_plans: Arc::default(),
            labels: Vec::new(),
            effect_name: CString::default(),
        }
    }
}
