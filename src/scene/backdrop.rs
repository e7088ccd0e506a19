//! What a scene has besides its script: the picture behind it, its clock and its cameras.

use ash::vk;
use ashfx_shader::Blend;
use glam::UVec2;

use super::{
    cameras::{self, FlatView, Lens},
    error::Result,
    parameters::Context,
    toml_file::Node,
};
use crate::{
    clip::Layer,
    draw::{Draw, Effect, Painter, Shape},
    effect::Definition,
    error::{Error, check_time, check_white_level},
    handle::{ShaderId, TargetId, TextureId},
    limits::MAX_IMAGE_SIZE,
    renderer::View,
    resources::ShaderDesc,
};

/// The size of a scene with neither `size` nor `background`.
pub(super) const DEFAULT_SIZE: UVec2 = UVec2::new(1280, 720);

#[derive(Debug)]
pub(super) struct Backdrop {
    pub background: Background,
    pub size: UVec2,
    pub viewport: Option<vk::Rect2D>,
    pub time: f64,
    pub white_level: f32,
    pub camera: Option<Layer>,
    /// The 2D camera.
    pub view: Option<Layer>,
    /// A clip is shown through a default camera, if it names none.
    pub has_camera: bool,
}

#[derive(Debug, Default)]
pub(super) struct Background {
    shader: ShaderId,
    /// `None` for the built-in city.
    pub image: Option<TextureId>,
    pub has_alpha: bool,
}

impl Effect for Background {
    fn draw(&self, painter: &mut Painter<'_>) -> crate::error::Result<()> {
        let draw = Draw::new(self.shader, Shape::Full);
        painter.draw(self.image.map_or(draw, |image| draw.texture(0, image).texture(1, image)))
    }
}

impl Default for Backdrop {
    fn default() -> Self {
        Self {
            background: Background::default(),
            size: DEFAULT_SIZE,
            viewport: None,
            time: 0.0,
            white_level: 1.0,
            camera: None,
            view: None,
            has_camera: false,
        }
    }
}

impl Backdrop {
    /// Reads its background and its size, which a clip that is only fired does not need.
    pub fn read_picture(&mut self, context: &mut Context<'_>, root: Node<'_>) -> Result<()> {
        let size =
            root.get("size").map(|it| it.whole_numbers("[width, height]", 1, MAX_IMAGE_SIZE));
        let size = size.transpose()?.map(UVec2::from);
        let mut shader = ShaderDesc::new("backdrop", spirv!("backdrop.frag"));
        if let Some(node) = root.get("background") {
            let image = context.files.texture(context.renderer, node)?;
            let info = node.blame(context.renderer.texture_info(image))?;
            self.size = info.size.unwrap_or(self.size);
            self.background.has_alpha = info.min.w < 1.0;
            self.background.image = Some(image);
            shader = ShaderDesc::new("sprite", spirv!("background.frag"));
        }
        // SAFETY: the SPIR-V is a compiler's output.
        let shader = unsafe { context.renderer.add_shader(&shader.blend(Blend::Replace)) };
        self.background.shader = root.blame(shader)?;
        context.files.registered.shaders.push(self.background.shader);
        self.size = size.unwrap_or(self.size);
        Ok(())
    }

    /// Reads the rest.
    pub fn read_view(&mut self, context: &mut Context<'_>, root: Node<'_>) -> Result<()> {
        self.viewport = root.get("viewport").map(|node| viewport(node, self.size)).transpose()?;
        if let Some(node) = root.get("time") {
            self.time = node.number("a number")?;
            node.blame(check_time("time", self.time))?;
        }
        if let Some(node) = root.get("white_level") {
            self.white_level = node.number("a number")? as f32;
            node.blame(check_white_level(self.white_level))?;
        }
        if let Some(table) = root.get("camera") {
            if let Some(height) = table.get("fov_y").and(table.get("height")) {
                return Err(height.error("give `fov_y` or `height`, not both"));
            }
            self.camera = Some(read_camera::<Lens>(context, table)?);
            table.require("eye").and(table.require("look_at"))?;
        }
        self.view = root.get("view").map(|it| read_camera::<FlatView>(context, it)).transpose()?;
        self.has_camera = self.camera.is_some() || context.is_clip;
        Ok(())
    }

    pub fn viewport_size(&self) -> UVec2 {
        self.viewport.map_or(self.size, |it| UVec2::new(it.extent.width, it.extent.height))
    }

    /// Refuses a camera that looks nowhere when its keyframes are at `time`.
    pub fn check_camera(&self, time: f64) -> crate::error::Result<()> {
        match self.lens(time).camera(1.0).view_projection().is_finite() {
            true => Ok(()),
            false => Err(Error::invalid("look_at", "apart from `eye`")),
        }
    }

    /// With the keyframes of its cameras at `time`.
    pub fn view(&self, target: TargetId, time: f64) -> View {
        let mut view = View::new(target).white_level(self.white_level);
        if let Some(viewport) = self.viewport {
            view = view.viewport(viewport);
        }
        if let Some(transform) = self.view.as_ref().and_then(|it| cameras::transform_at(it, time)) {
            view = view.transform(transform);
        }
        if self.has_camera {
            let size = self.viewport_size().as_vec2();
            view = view.camera(self.lens(time).camera(size.x / size.y));
        }
        view
    }

    fn lens(&self, time: f64) -> Lens {
        self.camera.as_ref().map_or(Lens::DEFAULT, |layer| cameras::at(layer, time))
    }
}

fn read_camera<C: Definition>(context: &mut Context<'_>, table: Node<'_>) -> Result<Layer> {
    let mut layer = cameras::new_layer::<C>(table.line());
    // The game gives a clip's parameters to its effects alone.
    let mut context = Context {
        renderer: context.renderer,
        files: context.files,
        is_clip: false,
        open_clips: &[],
    };
    context.read_settings(&mut layer, table, &[]).map(|()| layer)
}

fn viewport(node: Node<'_>, size: UVec2) -> Result<vk::Rect2D> {
    let [x, y, width, height] = node.whole_numbers("[x, y, width, height]", 0, MAX_IMAGE_SIZE)?;
    if width == 0 || height == 0 || x + width > size.x || y + height > size.y {
        return Err(
            node.must_be(&format!("inside the scene's {}x{}, and not empty", size.x, size.y))
        );
    }
    let offset = vk::Offset2D { x: x as i32, y: y as i32 };
    Ok(vk::Rect2D { offset, extent: vk::Extent2D { width, height } })
}
