//! Advancing canvases.

use std::any::Any;

use glam::UVec2;

use super::{Draw, Painter, Raster, Reads, flat};
use crate::{
    error::{Error, Result},
    geometry::Area,
    handle::CanvasId,
    resources::Surface,
};

impl Painter<'_> {
    /// A canvas's size in texels.
    pub fn canvas_size(&self, canvas: CanvasId) -> Result<UVec2> {
        Ok(self.resources.canvases.pool[self.canvas_key(canvas)?].desc.size)
    }

    /// Advances a canvas: clears its back image to zero, makes `draws` on it, and swaps the two.
    ///
    /// The draws are flat shapes in the canvas's texels. They cannot read the screen, because all
    /// steps run before the first draw on the target.
    pub fn step<'d>(
        &mut self,
        canvas: CanvasId,
        draws: impl IntoIterator<Item = Draw<'d>>,
    ) -> Result<()> {
        let key = self.canvas_key(canvas)?;
        let desc = self.resources.canvases.pool[key].desc;
        let first = self.list.draws.len() as u32;
        for draw in draws {
            let shader = self.shader_key(&draw)?;
            self.check(&draw, shader, Surface::Canvas(desc.format), 0)?;
            if draw.reads != Reads::Nothing || !draw.is_plainly_flat() {
                let name = &self.resources.shaders[shader].name;
                return Err(Error::mismatch(
                    name,
                    "is in a step, which must be flat and not read the screen",
                ));
            }
            if self.list.survey.is_some() {
                self.survey_step_draw(&draw, shader)?;
            } else if let Some(placed) = flat::place(self.list, &draw, None, desc.size, 0.0)? {
                self.add_draw(&draw, shader, &placed, Raster::FLAT, Area::of_size(desc.size))?;
            }
        }
        self.add_step(key, first..self.list.draws.len() as u32).map(drop)
    }

    /// Runs `body` with the state that the effect keeps with a canvas, such as the time of its last step.
    ///
    /// It starts as `S::default()`, again after a reset, and is rolled back with the canvas when
    /// a frame is abandoned. For that it is copied with `clone_from` in every frame.
    pub fn with_state<S: Any + Clone + Default + Send>(
        &mut self,
        canvas: CanvasId,
        body: impl FnOnce(&mut Self, &mut S) -> Result<()>,
    ) -> Result<()> {
        let key = self.canvas_key(canvas)?;
        let stored = self.resources.canvases.change(key, self.canvas_mark).now.state.take();
        let mut state = stored
            .and_then(|state| (state as Box<dyn Any>).downcast::<S>().ok())
            .unwrap_or_default();
        let result = body(self, &mut state);
        self.resources.canvases.pool[key].now.state = Some(state);
        result
    }
}
