//! A scene that is ready to draw and to edit.

use std::{
    ops::Range,
    path::Path,
    sync::{Arc, Mutex, OnceLock, PoisonError},
};

use glam::UVec2;

use super::{
    clip_run::ClipRun,
    document::{Document, Purpose},
    error::{Result, SceneError},
    preview,
    toml_file::{self, TomlFile},
};
use crate::{
    clip::{Clip, ClipLayer, Layer, new_playback_id},
    draw::{Effect, Painter},
    error::check_time,
    handle::TargetId,
    renderer::{Frame, Renderer, View, WarmUpDesc},
};

/// A script with a backdrop. Its textures, canvases, meshes and shaders are registered in one
/// renderer.
#[derive(Debug)]
pub struct Scene {
    document: Document,
    /// Its script, ready to draw. The first draw after an edit makes it again.
    clip: OnceLock<Result<Clip>>,
    /// That of the one playback which shows a clip's file.
    playback_id: u64,
    clip_run: Mutex<ClipRun>,
}

impl Scene {
    /// Reads a scene file, and the files that it names. After an error the renderer is as it was.
    ///
    /// A `.frag`, `.gdshader` or `.shader` file gives a scene that shows that shader. A clip, packed
    /// or not, gives one that fires it in its middle at time 0. With the feature `godot`, a `.tscn`
    /// or `.tres` file is imported as a clip.
    ///
    /// A packed clip, or a scene that names one, is refused without
    /// [`Renderer::trust_packed_clips`].
    pub fn load(renderer: &mut Renderer, path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        if let Some(scene) = preview::scene_for_packed(path).filter(|_| toml_file::is_packed(path))
        {
            return Self::parse(renderer, &scene, path).map_err(SceneError::without_line);
        }
        if toml_file::is_imported(path) {
            return Document::import(renderer, path, Purpose::Show).map(Self::new);
        }
        let bytes = toml_file::read_file(path)?;
        if let Some(scene) = preview::scene_for(path, &String::from_utf8_lossy(&bytes)) {
            return Self::parse(renderer, &scene, path).map_err(SceneError::without_line);
        }
        Self::parse(renderer, toml_file::as_text(path, &bytes)?, path)
    }

    /// As [`load`](Self::load), from text. `path` names the scene in errors, and the scene's own
    /// paths are relative to it.
    pub fn parse(renderer: &mut Renderer, text: &str, path: impl AsRef<Path>) -> Result<Self> {
        let file = TomlFile::new(path.as_ref(), text)?;
        Document::read(renderer, &file, Purpose::Show).map(Self::new)
    }

    fn new((document, clip): (Document, Clip)) -> Self {
        let (playback_id, clip_run) = (new_playback_id(), Mutex::new(ClipRun::new()));
        Self { document, clip: Ok(clip).into(), playback_id, clip_run }
    }

    /// Removes all that it registered.
    pub fn unload(self, renderer: &mut Renderer) {
        self.document.files.unload(renderer);
    }

    /// The scene file and all that it reads.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.document.paths()
    }

    /// A line for each thing that was left out of the Godot scenes that it is made from.
    pub fn left_out(&self) -> impl Iterator<Item = &str> {
        self.document.files.left_out().into_iter()
    }

    /// Compiles its shaders again, reads again the clips that it plays, and keeps all else. One that
    /// fails stays as it last was, and the first such error is returned: a clip's as `ShaderSource`.
    #[cfg(feature = "hot-reload")]
    pub fn reload_shaders(&mut self, renderer: &mut Renderer) -> crate::error::Result<()> {
        use crate::{clip::Origin, error::Error};

        self.clip.take();
        let own = self.document.is_clip().then(|| super::document::real_path(&self.document.path));
        let (script, files) = (&mut self.document.script, &mut self.document.files);
        let mut result = Ok(());
        #[cfg(feature = "godot")]
        if let Some(Err(error)) = files.import.as_mut().map(|it| it.update(&self.document.path)) {
            result = Err(Error::ShaderSource { log: error.to_string() });
        }
        for file in files.shaders.values_mut() {
            result = result.and(file.reload(renderer));
        }
        for (path, file) in &mut files.clips {
            let reloaded = super::document::load_clip_file(renderer, path, own.as_slice())
                .map(|new| std::mem::replace(file, new).close().unload(renderer));
            result = result.and(reloaded.map_err(|it| Error::ShaderSource { log: it.to_string() }));
        }
        for layer in &mut Arc::make_mut(script).layers {
            let instance = match &layer.origin {
                Origin::Shader(request) => files.shaders.get(request).map(|it| it.template.clone()),
                Origin::Clip(path) => files.clips.get(path).map(|it| ClipLayer::instance(&it.clip)),
                Origin::Code | Origin::Named => None,
            };
            instance.into_iter().for_each(|instance| layer.replace_instance(instance));
        }
        result
    }

    /// The size of the image that it is drawn on.
    pub fn size(&self) -> UVec2 {
        self.document.backdrop.size
    }

    /// Whether its background has alpha, so that its target should be
    /// [premultiplied](crate::TargetDesc::premultiplied).
    pub fn is_premultiplied(&self) -> bool {
        self.document.backdrop.background.has_alpha
    }

    /// Its [white level](View::white_level). [`view`](Self::view) has it, and so must the view
    /// that its background is drawn in.
    pub fn white_level(&self) -> f32 {
        self.document.backdrop.white_level
    }

    /// Its clock, in seconds. Begin its frames at this time.
    pub fn time(&self) -> f64 {
        self.document.backdrop.time
    }

    /// Sets its clock, which its keyframes follow.
    pub fn set_time(&mut self, time: f64) -> Result<()> {
        check_time("time", time).map_err(|cause| self.document.blame(cause))?;
        self.document.backdrop.time = time;
        self.document.check_camera(time)
    }

    /// The `duration` of a clip's file. `None` for a scene.
    pub fn duration(&self) -> Option<f64> {
        self.document.is_clip().then_some(self.document.script.head.duration)
    }

    /// The clip of a clip's file as it is now, to fire. It draws with this scene's textures and
    /// shaders, so it lasts until they are reloaded or unloaded, and needs no unloading itself.
    pub fn clip(&self) -> Result<Clip> {
        if !self.document.is_clip() {
            return Err(self
                .document
                .blame("it is not a clip's TOML file, which has a `duration`"));
        }
        self.document.new_clip()
    }

    /// Clears its canvases, so that the next frame paints them from time 0 with their present values.
    pub fn restart(&self, renderer: &mut Renderer) -> crate::error::Result<()> {
        let played = self.layers().iter().filter_map(|it| it.instance().values_as::<ClipLayer>());
        for playback in played.map(|clip| clip.playback_id).chain([self.playback_id]) {
            renderer.resources.leases.end(playback);
        }
        let canvases = &self.document.files.registered.canvases;
        canvases.iter().try_for_each(|&canvas| renderer.reset_canvas(canvas))
    }

    /// Its effects, in the order of drawing.
    pub fn layers(&self) -> &[Layer] {
        &self.document.script.layers
    }

    /// Its layers, to edit or reorder.
    pub fn layers_mut(&mut self) -> &mut [Layer] {
        self.clip.take();
        &mut Arc::make_mut(&mut self.document.script).layers
    }

    /// Adds a layer at the end, from the keys of an `[[effect]]` as TOML. Its paths are relative to
    /// the scene's file. After an error it has the layers that it had.
    pub fn add_layer(&mut self, renderer: &mut Renderer, keys: &str) -> Result<&mut Layer> {
        self.clip.take();
        self.document.add_layer(renderer, keys).map_err(SceneError::without_line)
    }

    /// Removes and returns the layer at index `number`, if there is one. The layer's textures and
    /// shaders stay until the scene is unloaded.
    pub fn remove_layer(&mut self, number: usize) -> Option<Layer> {
        self.clip.take();
        let layers = &mut Arc::make_mut(&mut self.document.script).layers;
        (number < layers.len()).then(|| layers.remove(number))
    }

    /// Its `[camera]`, to edit.
    pub fn camera_mut(&mut self) -> Option<&mut Layer> {
        self.document.backdrop.camera.as_mut()
    }

    /// Its `[view]`, the 2D camera, to edit.
    pub fn view_mut(&mut self) -> Option<&mut Layer> {
        self.document.backdrop.view.as_mut()
    }

    /// The view of its effects on `target`, which has the scene's size.
    pub fn view(&self, target: TargetId) -> View {
        self.document.backdrop.view(target, self.document.keyframe_time(self.time()))
    }

    /// Its background, which replaces the whole of the view that it is drawn in.
    pub fn background(&self) -> &dyn Effect {
        &self.document.backdrop.background
    }

    /// Draws its effects, without the background. Consecutive clips are ordered as by a player.
    pub fn draw(&self, frame: &mut Frame<'_>) -> Result<()> {
        let clip = self.clip.get_or_init(|| self.document.new_clip());
        let clip = clip.as_ref().map_err(Clone::clone)?;
        if self.document.is_clip() {
            let playback = ClipLayer::new(clip, self.playback_id).at(0.5 * self.size().as_vec2());
            return frame.draw(&playback).map_err(|cause| self.document.blame(cause));
        }
        let layers = self.layers();
        let is_clip = |layer: &Layer| layer.instance().values_as::<ClipLayer>().is_some();
        let mut number = 0;
        while let Some(layer) = layers.get(number) {
            if !layer.is_enabled() {
                number += 1;
            } else if is_clip(layer) {
                let rest = layers[number..].iter();
                let run = rest.take_while(|it| is_clip(it) || !it.is_enabled()).count();
                self.draw_clips(frame, clip, number..number + run)?;
                number += run;
            } else {
                let one = OneLayer { clip, number, time: self.time() };
                let drawn = frame.draw_named(layer.name(), &one);
                drawn.map_err(|cause| self.document.blame_layer(layer, cause))?;
                number += 1;
            }
        }
        Ok(())
    }

    fn draw_clips(&self, frame: &mut Frame<'_>, clip: &Clip, numbers: Range<usize>) -> Result<()> {
        let mut run = self.clip_run.lock().unwrap_or_else(PoisonError::into_inner);
        let mut blamed = numbers.start;
        let drawn = frame.draw_several(numbers.len(), |painter| {
            run.draw(painter, clip, self.layers(), numbers, self.time()).map_err(|error| {
                blamed = error.number;
                error.cause
            })
        });
        drawn.map_err(|cause| self.document.blame_layer(&self.layers()[blamed], cause))
    }

    pub(super) fn document(&self) -> &Document {
        &self.document
    }
}

/// Scenes.
impl<'a> WarmUpDesc<'a> {
    /// Adds a scene's effects, at any time, but not its [background](Scene::background).
    pub fn scene(self, scene: &'a Scene) -> Result<Self> {
        let clip = scene.clip.get_or_init(|| scene.document.new_clip()).clone()?;
        if scene.document.is_clip() {
            return Ok(self.clip(&clip));
        }
        let layers = scene.layers().iter().enumerate().filter(|(_, layer)| layer.is_enabled());
        Ok(layers.fold(self, |desc, (number, _)| {
            let clip = clip.clone();
            desc.with(move |it| clip.rehearse_layer(it, number, &clip.inputs().defaults, None))
        }))
    }
}

struct OneLayer<'a> {
    clip: &'a Clip,
    number: usize,
    time: f64,
}

impl Effect for OneLayer<'_> {
    fn draw(&self, painter: &mut Painter<'_>) -> crate::error::Result<()> {
        self.clip.draw_layer(painter, self.number, self.time)
    }
}
