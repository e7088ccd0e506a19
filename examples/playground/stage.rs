//! A scene with an image of its own size and format, so that it looks as `ashfx render` draws it.

use std::{
    path::{Path, PathBuf},
    rc::Rc,
};

use anyhow::{Context, Result};
use ash::vk;
use ashfx::{
    ImageState, Renderer, TargetDesc, TargetId, TextureDesc, TextureId, glam::Vec2, scene::Scene,
};
use host::{BaseGpu, Frame, Image, Owned};

use crate::{draft::Draft, firing::Firing, regions::Plan};

const FORMAT: vk::Format = vk::Format::R8G8B8A8_UNORM;

pub struct Stage {
    pub scene: Scene,
    pub path: PathBuf,
    /// Only a clip has this, unless it is packed.
    pub firing: Option<Firing>,
    /// Only a clip's TOML file has this.
    pub draft: Option<Draft>,
    /// The image as the window shows it.
    pub texture: TextureId,
    target: TargetId,
    viewport_origin: Vec2,
    _view: Owned<vk::ImageView>,
    _image: Image,
}

/// Whether it is a Godot scene or material, which is edited in Godot and never saved from here.
pub fn is_imported(path: &Path) -> bool {
    path.extension()
        .is_some_and(|it| ["tscn", "tres"].iter().any(|end| it.eq_ignore_ascii_case(end)))
}

impl Stage {
    pub fn open(gpu: &Rc<BaseGpu>, fx: &mut Renderer, path: &Path) -> Result<Self> {
        // Read first: if the file is saved in between, the draft is out of date and is not saved.
        let text = path.is_file().then(|| std::fs::read_to_string(path).ok()).flatten();
        let scene = Scene::load(fx, path)?;
        scene.left_out().for_each(|note| eprintln!("{note}"));
        let usage = TargetDesc::USAGE | vk::ImageUsageFlags::SAMPLED;
        let register = |image: Image| {
            let clip_text = text.filter(|_| scene.duration().is_some() && !is_imported(path));
            let draft = clip_text.map(|text| Draft::new(&scene, text, path)).transpose()?;
            let firing = scene.duration().map(|_| Firing::new(&scene)).transpose()?;
            let view = image.view(vk::ImageAspectFlags::COLOR)?;
            let desc = TargetDesc::new(image.handle, FORMAT, image.extent(), usage)
                .premultiplied(scene.is_premultiplied());
            // SAFETY: the image is as described, and `close` waits before it goes.
            let target = unsafe { fx.add_target(&desc) }?;
            // SAFETY: the same, and `record` leaves it ready to sample.
            let texture = fx.add_texture(&unsafe { TextureDesc::view(*view, FORMAT) })?;
            Ok((firing, draft, target, texture, view, image))
        };
        match Image::new(gpu, Image::info(FORMAT, scene.size()).usage(usage)).and_then(register) {
            Ok((firing, draft, target, texture, _view, _image)) => {
                let viewport_origin = viewport_origin(path).unwrap_or_default();
                Ok(Self {
                    scene,
                    path: path.into(),
                    firing,
                    draft,
                    texture,
                    target,
                    viewport_origin,
                    _view,
                    _image,
                })
            }
            Err(error) => {
                scene.unload(fx);
                Err(error).context(path.display().to_string())
            }
        }
    }

    pub fn close(self, gpu: &BaseGpu, fx: &mut Renderer) -> Result<()> {
        // Only for the image, which is the host's. The library defers its own removals.
        gpu.wait_idle()?;
        self.scene.unload(fx);
        fx.remove_texture(self.texture)?;
        Ok(fx.remove_target(self.target)?)
    }

    pub fn replay_trails(&self, fx: &mut Renderer) {
        // It fails only on another renderer than the scene's.
        let _ = self.scene.restart(fx);
    }

    /// Makes a clip's playbacks show its edits, or a time that was jumped to.
    pub fn refresh(&mut self) -> Result<()> {
        self.firing.iter_mut().try_for_each(|firing| firing.refresh(&self.scene))
    }

    /// `removed` are the numbers in its file of the effects that it no longer has.
    pub fn save(&mut self, fx: &mut Renderer, path: &Path, removed: &[usize]) -> Result<()> {
        // A trail remembers earlier edits, which the file cannot hold.
        self.replay_trails(fx);
        self.refresh()?;
        match &mut self.draft {
            Some(draft) => draft.save(fx, &self.scene, path, removed),
            None => Ok(self.scene.save(path)?),
        }
    }

    fn clock(&self) -> f64 {
        self.firing.as_ref().map_or(self.scene.time(), |firing| firing.clock(&self.scene))
    }

    fn draw(&self, effects: &mut ashfx::Frame<'_>) -> Result<()> {
        match &self.firing {
            Some(firing) => Ok(effects.draw(&firing.player)?),
            None => Ok(self.scene.draw(effects)?),
        }
    }

    /// Works out this frame's copies, and finds any error in it, without recording anything.
    pub fn plan(&mut self, fx: &mut Renderer) -> Result<Plan> {
        self.firing.iter_mut().for_each(Firing::pass_arguments);
        let mut effects = fx.begin_frame(self.scene.view(self.target), self.clock())?;
        self.draw(&mut effects)?;
        self.firing.iter_mut().try_for_each(Firing::check)?;
        let stats = effects.plan(ImageState::COLOR_ATTACHMENT, ImageState::SHADER_READ)?;
        Ok(Plan::new(stats, fx.commands(), self.viewport_origin))
    }

    /// Makes two recordings: the background, then the effects if they are wanted.
    pub fn record(&self, frame: &mut Frame<'_>, with_effects: bool) -> Result<()> {
        let (commands, time) = (frame.commands(), self.clock());
        let drawn =
            if with_effects { ImageState::COLOR_ATTACHMENT } else { ImageState::SHADER_READ };
        let mut background = frame.begin(self.target, time)?;
        background.draw_named("background", self.scene.background())?;
        // SAFETY: the buffer is outside a pass and will be submitted, and any state is undefined too.
        unsafe { background.record(commands, ImageState::UNDEFINED, drawn) }?;
        if with_effects {
            let mut effects = frame.begin(self.scene.view(self.target), time)?;
            self.draw(&mut effects)?;
            // SAFETY: the same buffer, and the state that the background left.
            unsafe { effects.record(commands, drawn, ImageState::SHADER_READ) }?;
        }
        Ok(())
    }
}

/// A plan's regions are relative to this, and a `Scene` does not tell it.
fn viewport_origin(path: &Path) -> Option<Vec2> {
    let table: toml::Table = std::fs::read_to_string(path).ok()?.parse().ok()?;
    let [x, y, ..]: [f32; 4] = table.get("viewport")?.clone().try_into().ok()?;
    Some(Vec2::new(x, y))
}
