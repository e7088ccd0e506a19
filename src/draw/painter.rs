//! Checks an effect's draws and adds them to the list.

use std::any::Any;

use glam::{Mat4, UVec2, Vec2, Vec3};

use super::{
    Binding, Draw, DrawList, DrawRecord, Geometry, Input, Reads, Setting, Shape, Step, shape,
};
use crate::{
    camera::project_box,
    draw::Footprint,
    error::{Error, Result, check_count, check_finite, check_range},
    geometry::Area,
    handle::{CanvasId, Key, TextureId},
    limits::{MAX_DRAWS, MAX_STEPS, MAX_TEXTURES},
    resources::{Resources, Surface, TextureInfo},
};

/// What an [`Effect`](crate::Effect) draws with.
pub struct Painter<'a> {
    pub(crate) resources: &'a mut Resources,
    pub(crate) list: &'a mut DrawList,
    pub(crate) setting: &'a Setting,
    /// Where the canvas journal stood when this effect began.
    pub(crate) canvas_mark: usize,
}

impl Painter<'_> {
    /// The host's clock, in seconds. Reduce it by its period before making it an `f32`.
    pub fn time(&self) -> f64 {
        self.setting.time
    }

    /// The viewport's size in pixels.
    pub fn size(&self) -> Vec2 {
        self.setting.size.as_vec2()
    }

    /// An sRGB-encoded colour as the target takes it, like `ashfx_from_encoded`.
    pub fn target_color(&self, encoded: Vec3) -> Vec3 {
        if self.setting.is_linear { crate::color::decode(encoded) } else { encoded }
    }

    /// Whether a draw can [read depth](Draw::reads_depth): the host's buffer can be sampled and its
    /// states are declared, or the library's own has been drawn to.
    pub fn has_readable_depth(&self) -> bool {
        match self.setting.target.depth {
            Some(depth) => depth.is_readable() && self.setting.depth_states.is_some(),
            None => self.list.first_depth_draw.is_some(),
        }
    }

    /// What is known of a texture's contents.
    pub fn texture_info(&self, texture: TextureId) -> Result<TextureInfo> {
        Ok(self.resources.textures[self.resources.textures.key(texture.0, "texture")?])
    }

    /// A canvas's size in texels.
    pub fn canvas_size(&self, canvas: CanvasId) -> Result<UVec2> {
        Ok(self.resources.canvases.pool[self.canvas_key(canvas)?].desc.size)
    }

    /// Draws on the target. A draw that covers no pixel is dropped.
    pub fn draw(&mut self, draw: Draw<'_>) -> Result<()> {
        let size = self.setting.size;
        let (surface, placed) = match draw.shape {
            Shape::Mesh(mesh, model) => (Surface::Meshes, self.place_mesh(mesh, model)?),
            Shape::Strips { count, vertices, bounds } => {
                check_finite("bounds", bounds[0].is_finite() && bounds[1].is_finite())?;
                let area =
                    self.project(&self.camera()?, bounds).filter(|_| count > 0 && vertices > 2);
                (Surface::Strips, area.map(|area| (Geometry::Strips { vertices, count }, area)))
            }
            _ => (Surface::Quads, shape::place(self.list, &draw, size)?),
        };
        let shader = self.check(&draw, surface)?;
        let Some((geometry, writes)) = placed else { return Ok(()) };

        let reads = read_area(draw.reads, writes, size);
        let reads_depth = draw.reads_depth && !reads.is_empty();
        let tests_depth = surface.is_3d();
        let record = self.record(&draw, shader, geometry, false)?;
        if tests_depth {
            self.list.first_depth_draw.get_or_insert(self.list.draws.len());
        }
        // The low half of a key is its index, so draws that share a pipeline share a group.
        let group = (slotmap::Key::data(&shader).as_ffi() as u16) << 6 | draw.variant as u16;
        self.list.footprints.push(Footprint { writes, reads, reads_depth, tests_depth, group });
        self.list.draws.push(record);
        Ok(())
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
        let first = self.list.step_draws.len();
        for draw in draws {
            let shader = self.check(&draw, Surface::Canvas(desc.format))?;
            if draw.reads != Reads::Nothing
                || matches!(draw.shape, Shape::Mesh(..) | Shape::Strips { .. })
            {
                let name = &self.resources.shaders[shader].name;
                return Err(Error::mismatch(
                    name,
                    "is in a step, which must be flat and not read the screen",
                ));
            }
            if let Some((geometry, _)) = shape::place(self.list, &draw, desc.size)? {
                let record = self.record(&draw, shader, geometry, true)?;
                self.list.step_draws.push(record);
            }
        }
        self.add_step(key, first..self.list.step_draws.len()).map(drop)
    }

    /// Runs `body` with the effect's own notes on a canvas, such as the time of its last step.
    ///
    /// They start as `S::default()`, again after a reset, and are rolled back with the canvas when
    /// a frame is abandoned. For that they are copied with `clone_from` in every frame.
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

    fn canvas_key(&self, canvas: CanvasId) -> Result<Key> {
        self.resources.canvases.pool.key(canvas.0, "canvas")
    }

    fn camera(&self) -> Result<Mat4> {
        let camera = self.setting.camera.ok_or(Error::MissingCamera)?;
        if self.setting.target.depth.is_some() && self.setting.depth_states.is_none() {
            return Err(Error::MissingDepthStates);
        }
        Ok(camera)
    }

    fn project(&self, to_clip: &Mat4, bounds: [Vec3; 2]) -> Option<Area> {
        let rect = project_box(to_clip, bounds, self.setting.target.reversed_z, self.size())?;
        Some(Area::touched_by(&rect, self.setting.size)).filter(|area| !area.is_empty())
    }

    fn place_mesh(
        &mut self,
        mesh: crate::handle::MeshId,
        model: Mat4,
    ) -> Result<Option<(Geometry, Area)>> {
        let mesh = self.resources.meshes.key(mesh.0, "mesh")?;
        let to_clip = self.camera()? * model;
        check_finite("model", to_clip.is_finite())?;
        Ok(self.project(&to_clip, self.resources.meshes[mesh].bounds).map(|area| {
            self.list.instances.push(to_clip.to_cols_array());
            (Geometry::Mesh { mesh, instance: self.list.instances.len() as u32 - 1 }, area)
        }))
    }

    /// Checks all of a draw but its shape, so that a mistake shows even while it is off screen.
    fn check(&self, draw: &Draw<'_>, surface: Surface) -> Result<Key> {
        let key = self.resources.shaders.key(draw.shader.0, "shader")?;
        let shader = &self.resources.shaders[key];
        if shader.surface != surface {
            return Err(Error::mismatch(
                &shader.name,
                "was not registered for this shape or canvas format",
            ));
        }
        if draw.push.len() != shader.push_size as usize {
            let (expected, given) = (shader.push_size, draw.push.len());
            return Err(Error::PushConstantSize { shader: shader.name.clone(), expected, given });
        }
        check_range("variant", draw.variant, 0, shader.variants - 1)?;
        check_range("slot", draw.highest_slot, 0, MAX_TEXTURES - 1)?;
        for input in draw.inputs.iter().flatten() {
            match input {
                Input::Texture(texture) => self.resources.textures.key(texture.0, "texture")?,
                Input::Canvas(canvas) => self.canvas_key(*canvas)?,
            };
        }
        if draw.reads_depth && !self.has_readable_depth() {
            return Err(Error::DepthNotReadable);
        }
        check_reads(draw.reads)?;
        check_finite("uv", draw.uv.is_finite())?;
        Ok(key)
    }

    fn record(
        &mut self,
        draw: &Draw<'_>,
        shader: Key,
        geometry: Geometry,
        is_step: bool,
    ) -> Result<DrawRecord> {
        check_count("draws", self.list.draws.len() + self.list.step_draws.len() + 1, MAX_DRAWS)?;
        let mut bindings = [Binding::Texture(self.resources.white); MAX_TEXTURES as usize];
        for (binding, input) in bindings.iter_mut().zip(draw.inputs) {
            match input {
                None => {}
                Some(Input::Texture(texture)) => {
                    *binding = Binding::Texture(self.resources.textures.key(texture.0, "texture")?);
                }
                Some(Input::Canvas(canvas)) => {
                    let key = self.canvas_key(canvas)?;
                    let front = match self.resources.canvases.pool[key].now.front {
                        Some(front) => front,
                        // A step with no draws clears a canvas that was never drawn.
                        None => self.add_step(key, 0..0)?,
                    };
                    *binding =
                        if is_step { Binding::Side(key, front) } else { Binding::Front(key) };
                }
            }
        }
        let push_start = self.list.push_bytes.len() as u32;
        self.list.push_bytes.extend_from_slice(draw.push);
        Ok(DrawRecord {
            shader,
            variant: draw.variant,
            geometry,
            bindings,
            push_start,
            effect: self.list.effects(),
        })
    }

    /// Returns the side that the step draws on.
    fn add_step(&mut self, key: Key, draws: std::ops::Range<usize>) -> Result<u8> {
        check_count("steps", self.list.steps.len() + 1, MAX_STEPS)?;
        let canvas = self.resources.canvases.change(key, self.canvas_mark);
        let side = canvas.flip();
        if self.list.canvas_sizes.last() != Some(&canvas.desc.size) {
            self.list.canvas_sizes.push(canvas.desc.size);
        }
        let (size, effect) = (self.list.canvas_sizes.len() - 1, self.list.effects());
        self.list.steps.push(Step { canvas: key, side, draws, size, effect });
        Ok(side)
    }
}

fn check_reads(reads: Reads) -> Result<()> {
    match reads {
        Reads::Nothing | Reads::Everything => Ok(()),
        Reads::Within(reach) => check_range("reach", reach, 0.0, f32::MAX),
        Reads::Offsets(one, other) => check_finite("reads", one.is_finite() && other.is_finite()),
        Reads::Rect(rect) => {
            check_finite("reads", rect.is_finite())?;
            check_range("reads", rect.size.min_element(), 0.0, f32::MAX)
        }
    }
}

fn read_area(reads: Reads, writes: Area, size: UVec2) -> Area {
    let offset = |min: Vec2, max: Vec2| {
        Area::sampled_by(writes.min.as_vec2() + 0.5 + min, writes.max.as_vec2() - 0.5 + max, size)
    };
    match reads {
        Reads::Nothing => Area::NONE,
        Reads::Within(reach) => offset(Vec2::splat(-reach), Vec2::splat(reach)),
        Reads::Offsets(one, other) => offset(one.min(other), one.max(other)),
        Reads::Rect(rect) => Area::sampled_by(rect.min(), rect.max(), size),
        Reads::Everything => Area::of_size(size),
    }
}
