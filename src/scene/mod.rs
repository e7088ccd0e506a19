//! Scene files: a frame or a short animation, as TOML. It needs the feature `scene`.
//!
//! A [`Clip`](crate::Clip)'s file is read, edited and saved as a scene too.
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
mod clip_keys;
mod clips;
mod effects;
mod error;
mod images;
mod item;
mod keyframes;
mod load;
mod placed_clip;
mod preview;
mod save;
mod source;
mod texture_file;
mod tree;

use std::path::{Path, PathBuf};

use ash::vk;
use glam::UVec2;

use self::{
    assets::Assets,
    body::{Body, Lens},
    clips::ClipParts,
    load::Purpose,
    placed_clip::PlacedClip,
    source::Source,
    texture_file::TextureFile,
};
pub use self::{error::SceneError, item::Item};
use crate::{
    draw::{Draw, Effect, Painter, Shape},
    error::check_time,
    handle::{ShaderId, TargetId, TextureId},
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
    clip: Option<ClipParts>,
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
    /// A `.frag`, `.gdshader` or `.shader` file gives a scene that shows that shader. A clip, packed
    /// or not, gives one that fires it in its middle at time 0.
    ///
    /// The SPIR-V of a packed clip is trusted, as in [`Clip::from_bytes`](crate::Clip::from_bytes),
    /// so do not load scenes from strangers.
    pub fn load(renderer: &mut Renderer, path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        if let Some(scene) = preview::scene_for_packed(path).filter(|_| clips::is_packed(path)) {
            return Self::parse(renderer, &scene, path).map_err(SceneError::without_line);
        }
        let bytes = source::read_file(path)?;
        if let Some(scene) = preview::scene_for(path, &String::from_utf8_lossy(&bytes)) {
            return Self::parse(renderer, &scene, path).map_err(SceneError::without_line);
        }
        Self::parse(renderer, source::as_text(path, &bytes)?, path)
    }

    /// The same from text. `path` names it in errors, and its own paths are relative to that.
    pub fn parse(renderer: &mut Renderer, text: &str, path: impl AsRef<Path>) -> Result<Self> {
        load::scene(renderer, &Source::new(path.as_ref(), text)?, Purpose::Show).map(|(it, _)| it)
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

    /// Compiles its shaders again, reads again the clips that it plays, and keeps all else. One that
    /// fails stays as it last was, and the first such error is returned: a clip's as `ShaderSource`.
    #[cfg(feature = "hot-reload")]
    pub fn reload_shaders(&mut self, renderer: &mut Renderer) -> crate::error::Result<()> {
        use {crate::effect::EffectInstance, body::Origin};

        let mut result = Ok(());
        let mut replace = |origin: Origin, instance: &dyn Fn() -> EffectInstance| {
            let uses_it =
                |item: &&mut Item| item.body.effect().is_some_and(|it| it.origin == origin);
            let mut result = Ok(());
            for item in self.effects.iter_mut().filter(uses_it) {
                item.replace_instance(instance());
                result = item.animate(self.time).and(result);
            }
            result
        };
        for (request, file) in &mut self.assets.shaders {
            result = result.and(file.reload(renderer));
            result =
                result.and(replace(Origin::Shader(request.clone()), &|| file.template.clone()));
        }
        for (path, loaded) in &mut self.assets.clips {
            let reloaded = clips::load_with_files(renderer, path)
                .map(|new| std::mem::replace(loaded, new).0.unload(renderer))
                .map_err(|cause| crate::error::Error::ShaderSource { log: cause.to_string() });
            let instance = || PlacedClip::instance(&loaded.0);
            result = result.and(reloaded).and(replace(Origin::Clip(path.clone()), &instance));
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
        let of_clip = |parts: &ClipParts| parts.head.time_at(time);
        let time = self.clip.as_ref().and_then(of_clip).unwrap_or(time);
        for item in self.camera.iter_mut().chain(&mut self.view).chain(&mut self.effects) {
            item.animate(time).map_err(|cause| item.error(&self.path, cause))?;
        }
        Ok(())
    }

    /// Dries its trails, so that the next frame runs them from time 0 with their present values.
    pub fn restart(&self, renderer: &mut Renderer) -> crate::error::Result<()> {
        let effects = self.effects.iter().filter_map(|item| item.body.effect());
        let clips = effects.filter_map(|it| it.layer.instance.values_as::<PlacedClip>());
        for playback in clips.map(|it| it.playback).chain([self.own_playback()]) {
            renderer.resources.leases.end(playback);
        }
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
        self.lens().map_or(view, |lens| view.camera(lens.camera(size.x / size.y)))
    }

    /// A clip is shown through a default camera, if it names none.
    fn lens(&self) -> Option<Lens> {
        match self.camera.as_ref().map(|item| &item.body) {
            Some(Body::Camera(lens)) => Some(*lens),
            _ => self.clip.as_ref().map(|_| Lens::DEFAULT),
        }
    }

    fn viewport_size(&self) -> UVec2 {
        self.viewport.map_or(self.size, |it| UVec2::new(it.extent.width, it.extent.height))
    }

    /// Its background, which replaces the whole of the view that it is drawn in.
    pub fn background(&self) -> &dyn Effect {
        &self.background
    }

    /// Names the playback of a scene that is a clip. No other scene has its background's shader.
    fn own_playback(&self) -> u64 {
        self.background.shader.0
    }

    /// Draws its effects, without the background.
    pub fn draw(&self, frame: &mut Frame<'_>) -> Result<()> {
        if self.clip.is_some() {
            let shown = PlacedClip::new(self.clip()?, self.own_playback());
            let drawn = frame.draw(&shown.at(0.5 * self.size.as_vec2()));
            return drawn.map_err(|cause| SceneError::new(&self.path, None, cause));
        }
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
