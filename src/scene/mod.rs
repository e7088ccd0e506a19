//! Scene files: a frame or a short animation, as TOML. It needs the feature `scene`.
//!
//! ```no_run
//! # fn host(fx: &mut ashfx::Renderer, target: ashfx::TargetId) -> Result<(), Box<dyn std::error::Error>> {
//! let mut scene = ashfx::scene::Scene::load(fx, "scene.toml")?;
//! scene.set_time(1.5)?;
//! let mut frame = fx.begin_frame(scene.view(target), scene.time())?;
//! scene.draw(&mut frame)?;
//! # Ok(()) }
//! ```

mod assets;
mod body;
mod brushes;
mod effects;
mod error;
mod images;
mod item;
mod keyframes;
mod load;
mod meshes;
mod preview;
mod save;
mod source;
mod texture_file;
mod tree;

use std::{
    fs::File,
    io::Read,
    path::{Path, PathBuf},
};

use ash::vk;
use glam::UVec2;

use self::{assets::Assets, body::Body, source::Source, texture_file::TextureFile};
pub use self::{error::SceneError, item::Item};
use crate::{
    draw::{Draw, Effect, Painter, Shape},
    error::check_time,
    handle::{ShaderId, TargetId, TextureId},
    limits::MAX_SCENE_BYTES,
    renderer::{Frame, Renderer, View},
};

type Result<T> = std::result::Result<T, SceneError>;

/// The newest format, which `save` writes.
const VERSION: u32 = 1;

/// A scene, with its textures, canvases, meshes and shaders registered in one renderer.
#[derive(Debug)]
pub struct Scene {
    path: PathBuf,
    background: Background,
    size: UVec2,
    viewport: Option<vk::Rect2D>,
    time: f64,
    white_level: f32,
    camera: Option<Item>,
    view: Option<Item>,
    effects: Vec<Item>,
    assets: Assets,
}

#[derive(Debug, Default)]
struct Background {
    shader: ShaderId,
    /// `None` for the built-in city.
    image: Option<(TextureFile, TextureId)>,
    has_alpha: bool,
}

impl Scene {
    /// Reads a scene file, and the files that it names. After an error the renderer is as it was.
    ///
    /// A `.frag`, `.gdshader` or `.shader` file gives a scene that shows that shader.
    pub fn load(renderer: &mut Renderer, path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let mut bytes = Vec::new();
        File::open(path)
            .and_then(|file| file.take(u64::from(MAX_SCENE_BYTES) + 1).read_to_end(&mut bytes))
            .map_err(|cause| SceneError::new(path, None, cause))?;
        source::check_length(path, bytes.len())?;
        let not_text = |_| SceneError::new(path, None, "a scene must be saved as UTF-8 text");
        if let Some(scene) = preview::scene_for(path, &String::from_utf8_lossy(&bytes)) {
            return Self::parse(renderer, &scene, path).map_err(SceneError::without_line);
        }
        Self::parse(renderer, str::from_utf8(&bytes).map_err(not_text)?, path)
    }

    /// The same from text. `path` names it in errors, and its own paths are relative to that.
    pub fn parse(renderer: &mut Renderer, text: &str, path: impl AsRef<Path>) -> Result<Self> {
        load::scene(renderer, &Source::new(path.as_ref(), text)?)
    }

    /// Writes the scene as it is now, with its paths made relative to `path`. Comments are not
    /// kept. After an error a file that was there is as it was.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        save::write(self, path.as_ref())
            .map_err(|cause| SceneError::new(path.as_ref(), None, cause))
    }

    /// Removes all that it registered.
    pub fn unload(self, renderer: &mut Renderer) {
        self.assets.unload(renderer);
    }

    /// The scene file and all that it reads.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        std::iter::once(self.path.as_path()).chain(self.assets.files())
    }

    /// Compiles its `.frag` files again, and keeps all else. One that fails keeps its last good
    /// shader, and the first such error is returned.
    #[cfg(feature = "hot-reload")]
    pub fn reload_shaders(&mut self, renderer: &mut Renderer) -> crate::error::Result<()> {
        let mut result = Ok(());
        for (request, file) in &mut self.assets.shaders {
            result = result.and(file.reload(renderer));
            let uses_it = |item: &&mut Item| {
                item.body.effect().is_some_and(|it| it.shader.as_ref() == Some(request))
            };
            for item in self.effects.iter_mut().filter(uses_it) {
                item.replace_instance(file.template.clone());
                result = result.and(item.animate(self.time));
            }
        }
        result
    }

    /// The size of the image that it is drawn on.
    pub fn size(&self) -> UVec2 {
        self.size
    }

    /// Whether its background has alpha, so that its target should be
    /// [premultiplied](crate::TargetDesc::premultiplied).
    pub fn is_premultiplied(&self) -> bool {
        self.background.has_alpha
    }

    /// Its [white level](View::white_level). [`view`](Self::view) has it, and so must the view
    /// that its background is drawn in.
    pub fn white_level(&self) -> f32 {
        self.white_level
    }

    /// Its clock, in seconds. Begin its frames at this time.
    pub fn time(&self) -> f64 {
        self.time
    }

    /// Sets its clock, and with it every keyframed value.
    pub fn set_time(&mut self, time: f64) -> Result<()> {
        check_time("time", time).map_err(|cause| SceneError::new(&self.path, None, cause))?;
        self.time = time;
        for item in self.camera.iter_mut().chain(&mut self.view).chain(&mut self.effects) {
            item.animate(time).map_err(|cause| item.error(&self.path, cause))?;
        }
        Ok(())
    }

    /// Dries its trails, so that the next frame runs them from time 0 with their present values.
    pub fn restart(&self, renderer: &mut Renderer) -> crate::error::Result<()> {
        self.assets.canvases.iter().try_for_each(|&canvas| renderer.reset_canvas(canvas))
    }

    /// Its effects, in the order of drawing.
    pub fn effects(&self) -> &[Item] {
        &self.effects
    }

    /// The same, to edit or reorder.
    pub fn effects_mut(&mut self) -> &mut [Item] {
        &mut self.effects
    }

    /// Its camera, to edit.
    pub fn camera_mut(&mut self) -> Option<&mut Item> {
        self.camera.as_mut()
    }

    /// Its `[view]`, the 2D camera, to edit.
    pub fn view_mut(&mut self) -> Option<&mut Item> {
        self.view.as_mut()
    }

    /// The view of its effects on `target`, which has the scene's size.
    pub fn view(&self, target: TargetId) -> View {
        let view =
            self.viewport.map_or(target.into(), |viewport| View::new(target).viewport(viewport));
        let view = view.white_level(self.white_level);
        let view = match self.view.as_ref().map(|item| &item.body) {
            Some(Body::View(flat)) => view.transform(flat.transform()),
            _ => view,
        };
        let size = self.viewport_size().as_vec2();
        match self.camera.as_ref().map(|item| &item.body) {
            Some(Body::Camera(lens)) => view.camera(lens.camera(size.x / size.y)),
            _ => view,
        }
    }

    fn viewport_size(&self) -> UVec2 {
        self.viewport.map_or(self.size, |it| UVec2::new(it.extent.width, it.extent.height))
    }

    /// Its background, which replaces the whole of the view that it is drawn in.
    pub fn background(&self) -> &dyn Effect {
        &self.background
    }

    /// Draws its effects, without the background.
    pub fn draw(&self, frame: &mut Frame<'_>) -> Result<()> {
        self.effects
            .iter()
            .filter(|item| item.is_enabled())
            .try_for_each(|item| item.draw(frame).map_err(|cause| item.error(&self.path, cause)))
    }
}

impl Effect for Background {
    fn draw(&self, painter: &mut Painter<'_>) -> crate::error::Result<()> {
        let draw = Draw::new(self.shader, Shape::Full);
        painter
            .draw(self.image.iter().fold(draw, |draw, &(_, it)| draw.texture(0, it).texture(1, it)))
    }
}
