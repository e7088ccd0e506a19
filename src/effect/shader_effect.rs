//! The one loader of users' shaders, and the instance that it gives.

use ashfx_shader::{Stages, pragmas::Pragmas};
use glam::{Mat4, Vec2, Vec3, Vec4};

use super::{
    Accepts, EffectInstance, Flipbook, Loader, Needs, OWN_PREFIX, Parameter, ParameterKind,
    ParameterRole, Past, ShaderProgram, StockTexture,
    definition::takes_no,
    fields::{self, Fields},
    instance::Values,
    roles::DeclaredRole,
    shader_program::{SPRITE_TEXTURE, ShaderValues, with_material},
};
use crate::{
    draw::{Art, Cull, Effect, Painter, Reads, Shape, Slots},
    error::{Error, Result},
    geometry::{Quad, Rect},
    handle::{MeshId, ShaderId, TextureId},
    resources::ShaderDesc,
    sphere::Sphere,
};

parameters! {
    /// What every shader has besides its own parameters: what it covers, and what it reads.
    pub(crate) struct ShaderOptions {
        /// The quad's centre, in pixels.
        center: Vec2 = Vec2::ZERO, Accepts::POSITION_2D;
        /// The quad's clockwise turn.
        rotation: f32 = 0.0, Accepts::ANGLE;
        /// Off, it may draw on a target that cannot be read. A read that the library finds still counts.
        reads_screen: bool = true, Accepts::TOGGLE;
        /// Mirrors `ashfx_uv` left to right.
        flip_x: bool = false, Accepts::TOGGLE;
        /// Mirrors it top to bottom.
        flip_y: bool = false, Accepts::TOGGLE;
        /// A colour with opacity, which multiplies what `ashfx_sprite` gives.
        modulate: Vec4 = Vec4::ONE, Accepts::RGBA;
        /// Whether a mesh writes depth.
        depth_write: bool = true, Accepts::TOGGLE;
        /// Which of a mesh's faces are left out. As a number: 0 none, 1 back, 2 front.
        cull: Cull = Cull::None, Accepts::CULL;
        /// The columns and rows of a flipbook, into which `cell` or the whole picture is divided.
        grid: [u32; 2] = [1, 1], Flipbook::GRID;
        /// The frame of that flipbook that it starts on, counted from `first_frame`.
        frame: f32 = 0.0, Flipbook::FRAME;
        /// The frames that it moves on in a second.
        frame_rate: f32 = 0.0, Flipbook::RATE;
        /// The first of the grid's cells that it plays, counted from 0 along each row in turn.
        first_frame: u32 = 0, Flipbook::FIRST;
        /// Whether it starts again after its last frame, or holds that.
        frame_loop: bool = true, Accepts::TOGGLE;
        /// What is added to a Godot shader's `VERTEX`, as by a sprite's offset. The quad stays where it is.
        vertex_offset: Vec2 = Vec2::ZERO, Accepts::POSITION_2D;
    }
    optional {
        /// A place in the world, where it is a billboard. Its `size` is then in world units.
        position: Vec3, Accepts::POSITION_3D;
        /// A billboard's width and height, in place of `size`. With neither they are 1.
        diameter: f32, Accepts::positive(ParameterKind::Number).slider(0.0, 20.0);
        /// The quad's width and height, in pixels. With neither this nor `rect` it covers the viewport.
        size: Vec2, Accepts::SIZE;
        /// A rectangle to cover in place of the quad, in pixels.
        rect: Rect, Accepts::RECT;
        /// How far from a pixel it reads, in pixels, where the library can work out no bound.
        reach: f32, Accepts::positive(ParameterKind::Number).slider(0.0, 100.0);
        /// The standard deviation of `ashfx_screen_blurred`, in the units of its shape.
        blur: f32, Accepts::SIGMA;
        /// The highest mip level that it reads with `ashfx_screen_level`.
        levels: f32, Accepts::positive(ParameterKind::Number).slider(0.0, 8.0);
        /// The part of a sprite sheet that `ashfx_sprite` shows, in texels.
        cell: Rect, Accepts::CELL;
        /// How many frames its flipbook has. If unset, the rest of the grid.
        frame_count: u32, Flipbook::COUNT;
        /// In the 3D world, how far in front of geometry it starts to fade. 0 is off. If unset, up to a fifth of its size.
        soft: f32, Accepts::SOFT;
    }
    // Code can give these two in place of the parameters that they are made from.
    other {
        shape: Option<Shape<'static>> = None;
        reads: Option<Reads> = None;
    }
}

const ROLES: [DeclaredRole; 6] = [
    ("center", ParameterRole::Center),
    ("size", ParameterRole::Size),
    ("rotation", ParameterRole::Rotation),
    ("rect", ParameterRole::Rect),
    ("position", ParameterRole::Position),
    ("diameter", ParameterRole::Diameter),
];

impl ShaderOptions {
    #[inline]
    fn shape(&self) -> Shape<'static> {
        if let Some(shape) = self.shape {
            return shape;
        }
        if let Some(position) = self.position {
            let size = self.diameter.map(Vec2::splat).or(self.size).unwrap_or(Vec2::ONE);
            return Shape::Billboard(position, Quad::new(Vec2::ZERO, size).rotation(self.rotation));
        }
        let quad = self.rect.map(Quad::from).or(self.size.map(|size| Quad::new(self.center, size)));
        quad.map_or(Shape::Full, |quad| Shape::Quad(quad.rotation(self.rotation)))
    }

    fn art(&self) -> Art {
        let &Self { cell, flip_x, flip_y, modulate, vertex_offset, .. } = self;
        Art { cell, flip_x, flip_y, modulate, vertex_offset }
    }

    fn reads(&self) -> Reads {
        match self.reads {
            Some(reads) => reads,
            None if self.reads_screen => self.reach.map_or(Reads::Inferred, Reads::Within),
            None => Reads::Nothing,
        }
    }
}

/// What a user's shader draws.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum ShaderFor {
    #[default]
    Quads,
    Meshes,
    Particles,
}

/// A shader as a compiler or a packed clip gives it.
pub(crate) struct CompiledShader {
    pub name: String,
    pub shader_for: ShaderFor,
    /// Whether its textures are stock pictures until they are set.
    pub has_stand_ins: bool,
    pub stages: Stages,
}

impl CompiledShader {
    /// # Safety
    ///
    /// The SPIR-V is valid for Vulkan, as a compiler's output is.
    pub unsafe fn load(&self, loader: &mut Loader<'_>) -> Result<ShaderEffect> {
        let Stages { fragment, vertex, pragmas } = &self.stages;
        let desc = ShaderDesc::new(&self.name, fragment);
        let desc = match self.shader_for {
            ShaderFor::Quads => desc,
            ShaderFor::Meshes => desc.for_meshes(),
            ShaderFor::Particles => desc.for_particles(),
        };
        let desc = vertex.as_ref().map_or(desc, |vertex| desc.vertex(vertex));
        // SAFETY: the caller's promise.
        let effect = unsafe { ShaderEffect::load(loader, &desc, pragmas) }?;
        Ok(ShaderEffect { has_stand_ins: self.has_stand_ins, ..effect })
    }
}

/// The values of a shader's instance. Its own parameters come first, and then its options.
#[derive(Clone, Debug)]
pub(crate) struct ShaderEffect {
    pub own: ShaderValues,
    pub options: ShaderOptions,
    mesh: Option<(MeshId, Mat4)>,
    has_stand_ins: bool,
}

impl ShaderEffect {
    /// Registers a shader, and gives it every default.
    ///
    /// # Safety
    ///
    /// The SPIR-V is valid for Vulkan, as a compiler's output is.
    pub unsafe fn load(
        loader: &mut Loader<'_>,
        desc: &ShaderDesc<'_>,
        pragmas: &Pragmas,
    ) -> Result<Self> {
        // SAFETY: the caller's promise.
        let own = ShaderValues::new(unsafe { ShaderProgram::load(loader, desc, pragmas) }?);
        Ok(Self { own, options: ShaderOptions::DEFAULT, mesh: None, has_stand_ins: false })
    }

    pub fn shader(&self) -> ShaderId {
        self.own.program.shader
    }

    /// Those that the shader declares, by their names in its source.
    pub fn own_parameters(&self) -> &[Parameter] {
        &self.own.program.parameters
    }

    /// For quads or meshes. `builtin::shader_instance` takes any.
    pub fn into_instance(self) -> EffectInstance {
        let named = |own: &Parameter| Parameter { name: self.public_name(own), ..own.clone() };
        let own = self.own_parameters().iter().map(named);
        let parameters = own.chain(fields::parameters::<ShaderOptions>()).collect();
        let program = self.own.program.clone();
        EffectInstance::new(&program.name, parameters, &ROLES, self)
    }

    fn is_for_meshes(&self) -> bool {
        self.own.program.shader_for == ShaderFor::Meshes
    }

    fn is_sprite(&self, own: &Parameter) -> bool {
        self.own.program.is_sprite_shader && own.name == SPRITE_TEXTURE
    }

    fn public_name(&self, own: &Parameter) -> String {
        if self.is_sprite(own) { "sprite".into() } else { format!("{OWN_PREFIX}{}", own.name) }
    }

    /// A parameter's index among the options, unless it is the shader's own.
    fn option_index(&self, index: usize) -> Option<usize> {
        index.checked_sub(self.own_parameters().len())
    }

    fn textures_or_stand_ins(&self, painter: &Painter<'_>) -> Slots {
        let mut textures = self.own.textures;
        for (own, slot) in self.own.program.texture_slots() {
            let is_picture = self.is_sprite(own) || own.name == "sprite";
            let stand_in = if is_picture { StockTexture::Figure } else { StockTexture::Noise };
            if textures.texture(slot).is_none() {
                textures.set_texture(slot, Some(painter.stock_texture(stand_in)));
            }
        }
        textures
    }
}

impl Values for ShaderEffect {
    fn load(&self, index: usize) -> Option<Vec<f64>> {
        match self.option_index(index) {
            Some(index) => fields::load(&self.options, index),
            None => self.own.load(index),
        }
    }

    fn store(&mut self, index: usize, value: &[f64]) {
        match self.option_index(index) {
            Some(index) => fields::store(&mut self.options, index, value),
            None => self.own.store(index, value),
        }
    }

    fn store_texture(&mut self, index: usize, texture: TextureId) {
        self.own.store_texture(index, texture);
    }

    fn reset(&mut self, index: usize) {
        match self.option_index(index) {
            Some(index) => self.options.reset_field(index),
            None => self.own.reset(index),
        }
    }

    fn needs(&self) -> Needs {
        let is_for_meshes = self.is_for_meshes();
        let is_billboard = matches!(self.options.shape(), Shape::Billboard(..));
        Needs::default().camera(is_for_meshes || is_billboard).accepts_mesh(is_for_meshes)
    }

    fn bounds(&self, painter: &Painter<'_>) -> Option<Sphere> {
        let shaders = &painter.resources.shaders;
        let shader = shaders.get(shaders.key(self.shader().0, "shader").ok()?)?;
        let bounds = match (self.mesh, self.options.shape()) {
            (Some((mesh, model)), _) => painter.mesh_bounds(mesh, model).ok()?,
            (None, Shape::Quad(quad)) => Sphere::of_quad(quad.center, quad.size),
            (None, Shape::Billboard(position, quad)) => {
                Sphere::new(position, Sphere::of_quad(quad.center, quad.size).reach())
            }
            _ => return None,
        };
        // Its own vertex stage may move it anywhere.
        let is_moved = shader.has_own_quad_stage || shader.has_own_mesh_stage;
        Some(if is_moved { Sphere::new(bounds.center, f32::INFINITY) } else { bounds })
    }

    fn set_mesh(&mut self, mesh: MeshId, model: Mat4) -> Result<()> {
        if !self.is_for_meshes() {
            return Err(takes_no("mesh"));
        }
        self.mesh = Some((mesh, model));
        Ok(())
    }

    fn draw_with_past(&self, painter: &mut Painter<'_>, past: &Past<'_>) -> Result<()> {
        self.paint(painter, past)
    }

    fn boxed_clone(&self) -> Box<dyn Values> {
        Box::new(self.clone())
    }
}

impl Effect for ShaderEffect {
    fn draw(&self, painter: &mut Painter<'_>) -> Result<()> {
        self.paint(painter, &Past::default())
    }
}

impl ShaderEffect {
    fn paint(&self, painter: &mut Painter<'_>, past: &Past<'_>) -> Result<()> {
        let options = &self.options;
        let shape = match self.mesh {
            Some((mesh, model)) => Shape::Mesh(mesh, model),
            None if self.is_for_meshes() => {
                return Err(Error::invalid("mesh", "set, because the shader is for meshes"));
            }
            None => options.shape(),
        };
        let with_stand_ins = self.has_stand_ins.then(|| self.textures_or_stand_ins(painter));
        let textures = with_stand_ins.as_ref().unwrap_or(&self.own.textures);
        let is_rectangle = options.rect.is_some() || matches!(shape, Shape::Full);
        let sheet = || painter.texture_info(textures.texture(0)?).ok()?.size;
        let cell = flipbook_of!(options).cell_at(painter.time(), past, options.cell, sheet)?;
        let (variant, uv) =
            self.own.fit_to_sprite(cell, textures.texture(0), is_rectangle, painter)?;
        let draw =
            self.own.draw(self.shader(), shape, options.reads(), textures).variant(variant).uv(uv);
        let draw = draw.depth_write(options.depth_write).cull(options.cull);
        let draw = options.blur.map_or(draw, |sigma| draw.blur(sigma));
        let draw = options.levels.map_or(draw, |highest| draw.levels(highest));
        let draw = options.soft.map_or(draw, |distance| draw.soft(distance));
        let draw =
            self.own.program.material.map_or(draw, |it| with_material(draw, it, options.soft));
        painter.draw(draw.art(&Art { cell, ..options.art() }))
    }
}
