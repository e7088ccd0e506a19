//! The `Effect` trait, and what its painter tells of the view.

use bytemuck::Pod;
use glam::{Vec2, Vec3};

use super::{
    DrawList, Name, Owner, ResolvedView,
    notes::{Note, Subject},
};
use crate::{
    error::Result,
    handle::{CanvasId, Key, TextureId},
    resources::{Resources, TextureInfo},
    transform::ViewTransform,
};

/// Something that can be drawn. The built-in effects implement this as any other would.
///
/// ```
/// use ashfx::{Draw, Effect, Painter, Quad, Reads, ShaderId, Shape};
///
/// struct Wobble {
///     shader: ShaderId,
///     quad: Quad,
///     pixels: f32,
/// }
///
/// impl Effect for Wobble {
///     fn draw(&self, painter: &mut Painter) -> ashfx::Result<()> {
///         let draw = Draw::new(self.shader, Shape::Quad(self.quad));
///         painter.draw(draw.push(&self.pixels).reads(Reads::Within(self.pixels)))
///     }
/// }
/// ```
pub trait Effect {
    /// Gives `painter` this effect's draws, or none where it would not show. After an error, all
    /// that this call gave is taken back.
    fn draw(&self, painter: &mut Painter<'_>) -> Result<()>;
}

impl<E: Effect + ?Sized> Effect for &E {
    fn draw(&self, painter: &mut Painter<'_>) -> Result<()> {
        E::draw(self, painter)
    }
}

/// What an [`Effect`] draws with.
pub struct Painter<'a> {
    pub(crate) resources: &'a mut Resources,
    pub(crate) list: &'a mut DrawList,
    pub(crate) view: &'a ResolvedView,
    /// Where the canvas journal stood when the innermost `all_or_nothing` began.
    pub(crate) canvas_mark: usize,
}

impl Painter<'_> {
    /// The host's clock in seconds or, in a clip, the time since it was fired. Reduce it by its
    /// period before making it an `f32`.
    pub fn time(&self) -> f64 {
        self.view.time
    }

    /// The viewport's size in pixels.
    pub fn size(&self) -> Vec2 {
        self.view.size.as_vec2()
    }

    /// The view's 2D camera. [`draw`](Self::draw) applies it to flat shapes and to reads, so only
    /// an effect that works out pixels itself needs it.
    #[inline]
    pub fn transform(&self) -> ViewTransform {
        self.view.transform.unwrap_or(ViewTransform::IDENTITY)
    }

    /// Whether the view was [given](crate::View::transform) a 2D camera, so that flat shapes are in
    /// world units. A clip's place does not count as a camera.
    pub fn has_2d_camera(&self) -> bool {
        self.view.has_2d_camera
    }

    /// An sRGB-encoded colour as the target takes it, like `ashfx_from_encoded`.
    pub fn target_color(&self, encoded: Vec3) -> Vec3 {
        self.view.encoding.color(encoded, self.view.white_level)
    }

    /// Whether the target holds [premultiplied alpha](crate::TargetDesc::premultiplied).
    pub fn is_premultiplied(&self) -> bool {
        self.view.target.is_premultiplied
    }

    /// Whether a draw can [read depth](crate::Draw::reads_depth): the host's buffer can be sampled and its
    /// states are declared, the library's own has been drawn to, or [scene depth](crate::HostPass::scene_depth) is lent.
    pub fn has_readable_depth(&self) -> bool {
        match self.view.target.depth {
            _ if self.view.scene_depth().is_some() => true,
            Some(depth) => depth.is_readable() && self.view.depth_states.is_some(),
            None => self.list.first_depth_draw.is_some(),
        }
    }

    /// What is known of a texture's contents.
    pub fn texture_info(&self, texture: TextureId) -> Result<TextureInfo> {
        Ok(self.resources.textures[self.resources.textures.key(texture.0, "texture")?])
    }

    /// Stores up to 128 bytes for the later effects of this frame that have the same depth buffer
    /// and viewport. Water uses this to tell other water from a shore in the depth buffer.
    pub fn leave_note<T: Pod>(&mut self, note: &T) {
        self.list.notes.push(Note::new(note, self.subject_of_notes()));
    }

    /// The notes of this type that earlier effects [left](Self::leave_note), in their order.
    pub fn notes<T: Pod>(&self) -> impl Iterator<Item = T> {
        self.list.notes.iter().filter_map(|note| note.read(self.subject_of_notes()))
    }

    fn subject_of_notes(&self) -> Subject {
        let depth = self.view.target.depth.map(|depth| depth.image);
        Subject { depth, viewport: self.view.viewport() }
    }

    /// Puts all that `body` draws under `name`, within the names that are already open.
    #[inline(always)]
    pub(crate) fn named<T>(&mut self, name: &Name, body: impl FnOnce(&mut Self) -> T) -> T {
        let owner = self.list.names.add_part(name);
        self.on_behalf_of(owner, body)
    }

    /// Gives all that `body` draws to `owner`.
    #[inline(always)]
    pub(crate) fn on_behalf_of<T>(&mut self, owner: Owner, body: impl FnOnce(&mut Self) -> T) -> T {
        let before = std::mem::replace(&mut self.list.names.current, owner);
        let result = body(self);
        self.list.names.current = before;
        result
    }

    /// Runs `body`. If it fails, its draws and its changes to canvases are taken back.
    #[inline(always)]
    pub(crate) fn all_or_nothing(
        &mut self,
        body: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let list_mark = self.list.mark();
        let outer_mark = std::mem::replace(&mut self.canvas_mark, self.resources.canvases.mark());
        let result = body(self);
        if result.is_err() {
            self.list.truncate(list_mark);
            self.resources.canvases.undo_to(self.canvas_mark);
        }
        self.canvas_mark = outer_mark;
        result
    }

    /// A painter that adds to the same list, in another view.
    #[inline(always)]
    pub(super) fn in_view<'v>(&'v mut self, view: &'v ResolvedView) -> Painter<'v> {
        let Self { resources, list, canvas_mark, .. } = self;
        Painter { resources, list, view, canvas_mark: *canvas_mark }
    }

    pub(super) fn canvas_key(&self, canvas: CanvasId) -> Result<Key> {
        self.resources.canvases.pool.key(canvas.0, "canvas")
    }
}
