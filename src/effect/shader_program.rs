//! A user's shader as an effect: its parameters are its block's members and its textures.

use std::sync::Arc;

use ashfx_shader::{
    Blend, Member, Numbers, Resource, Scalar, bindings,
    pragmas::{Faces, Hint, Material, Pragmas},
};

use super::{Accepts, Loader, Parameter, ParameterKind as Kind, ShaderFor};
use crate::{
    draw::{Cull, Draw, Painter, Reads, Shape, Slots},
    error::{Error, Result},
    geometry::Rect,
    handle::{ShaderId, TextureId},
    resources::{Code, ShaderDesc, Surface},
};

/// What a sprite shader calls the texture in its first slot.
pub(super) const SPRITE_TEXTURE: &str = "TEXTURE";
/// The variant of a sprite shader whose positions count from the corner, and not from the middle.
const RECTANGLE: u32 = 1;

/// Those of a shader for particles: the emitter's own five, without a sprite and then with one.
pub(crate) const PARTICLE_VARIANTS: u32 = 10;
/// The slot of `ashfx_particle_sprite`, which the emitter fills.
pub(crate) const PARTICLE_SPRITE_SLOT: u32 = 11;
/// What an emitter's `blend` can be besides "over".
const OTHER_BLENDS: [Blend; 3] = [Blend::Add, Blend::Subtract, Blend::Multiply];

/// Where a parameter's value goes.
#[derive(Debug)]
enum Destination {
    Block(Numbers),
    Slot(u32),
}

/// A registered shader, and the parameters that it declares.
#[derive(Debug)]
pub(crate) struct ShaderProgram {
    pub name: String,
    pub shader: ShaderId,
    /// The same for each of an emitter's other blends, unless the shader states its own.
    other_blends: Vec<(Blend, ShaderId)>,
    pub shader_for: ShaderFor,
    /// How far its own vertex stage may move a vertex. It may be infinite.
    pub displacement: f32,
    pub is_sprite_shader: bool,
    pub material: Option<Material>,
    pub parameters: Vec<Parameter>,
    /// One for each of `parameters`.
    destinations: Vec<Destination>,
    block_size: usize,
    reads_depth: bool,
    /// Whether it samples the screen or its depth in any way.
    may_read: bool,
}

impl ShaderProgram {
    /// `desc` need not give the size of the block. A pragma's blend mode wins over its own.
    ///
    /// # Safety
    ///
    /// The SPIR-V is valid for Vulkan, as a compiler's output is.
    pub unsafe fn load(
        loader: &mut Loader<'_>,
        desc: &ShaderDesc<'_>,
        pragmas: &Pragmas,
    ) -> Result<Arc<Self>> {
        let shader_for = match desc.surface {
            Surface::Quads => ShaderFor::Quads,
            Surface::Meshes => ShaderFor::Meshes,
            Surface::Generated => ShaderFor::Particles,
            _ => {
                let reason = "must be for quads or meshes, or for particles, to be an effect";
                return Err(Error::mismatch(desc.name, reason));
            }
        };
        let fragment = desc.fragment.parse(desc.name)?;
        let vertex = desc.vertex.map(|code| code.parse(desc.name)).transpose()?;
        // The stages share one block, of which either may declare only the start, or nothing.
        let block = match &vertex {
            Some(vertex) if vertex.parameters.size > fragment.parameters.size => &vertex.parameters,
            _ => &fragment.parameters,
        };
        let block_size = block.size as usize;
        let mut desc = desc.push_size(block_size);
        desc.fragment = Code::Parsed(&fragment);
        desc.vertex = vertex.as_deref().map(Code::Parsed);
        if let Some(blend) = pragmas.blend {
            desc = desc.blend(blend);
        }
        if let Some(distance) = pragmas.displacement {
            desc = desc.displacement(distance);
        }
        desc.infers_reads = true;
        if pragmas.is_sprite_shader {
            desc = desc.variants(RECTANGLE + 1);
            // Particles cover each other within one draw, so only the hardware can blend them.
            desc.blends_encoded = shader_for != ShaderFor::Particles;
        }
        desc.is_godots = pragmas.is_sprite_shader || pragmas.material.is_some();
        let mut other_blends = Vec::new();
        if shader_for == ShaderFor::Particles {
            desc = desc.variants(PARTICLE_VARIANTS);
            if desc.blend.is_none() {
                desc = desc.blend(Blend::Over);
                for blend in OTHER_BLENDS {
                    // SAFETY: the caller's promise.
                    other_blends.push((blend, unsafe { loader.add_shader(&desc.blend(blend)) }?));
                }
            }
        }
        let mut program = Self {
            is_sprite_shader: pragmas.is_sprite_shader,
            material: pragmas.material,
            name: desc.name.into(),
            // SAFETY: the caller's promise.
            shader: unsafe { loader.add_shader(&desc) }?,
            other_blends,
            shader_for,
            displacement: desc.vertex.map_or(0.0, |_| desc.displacement.unwrap_or(f32::INFINITY)),
            parameters: Vec::new(),
            destinations: Vec::new(),
            block_size,
            reads_depth: fragment.uses(bindings::DEPTH),
            may_read: [bindings::SCREEN, bindings::DEPTH, bindings::BLURRED, bindings::LEVELS]
                .into_iter()
                .any(|binding| fragment.uses(binding)),
        };
        program.declare_all(&block.members, &fragment.resources, &pragmas.hints)?;
        Ok(Arc::new(program))
    }

    /// For an emitter with this `blend`.
    pub fn shader_with(&self, blend: Blend) -> ShaderId {
        self.other_blends
            .iter()
            .find(|(it, _)| *it == blend)
            .map_or(self.shader, |&(_, shader)| shader)
    }

    /// Each parameter that is a texture, with its slot.
    pub fn texture_slots(&self) -> impl Iterator<Item = (&Parameter, u32)> {
        let both = self.parameters.iter().zip(&self.destinations);
        both.filter_map(|(parameter, destination)| match *destination {
            Destination::Slot(slot) => Some((parameter, slot)),
            Destination::Block(_) => None,
        })
    }

    fn declare_all(
        &mut self,
        members: &[Member],
        resources: &[Resource],
        hints: &[Hint],
    ) -> Result<()> {
        for member in members.iter().cloned() {
            let fits = |numbers: &Numbers| {
                numbers.offsets.iter().all(|&offset| offset as usize + 4 <= self.block_size)
            };
            let expected =
                || format!("numbers, vectors or matrices in {}, not a struct", self.name);
            let numbers = member.numbers.filter(fits);
            let numbers = numbers.ok_or_else(|| Error::invalid(&member.name, expected()))?;
            self.declare(member.name, accepts(&numbers), Destination::Block(numbers), hints)?;
        }
        for resource in resources {
            let is_own = |slot: &u32| {
                self.shader_for != ShaderFor::Particles || *slot != PARTICLE_SPRITE_SLOT
            };
            if let Some(slot) = resource.texture_slot().filter(is_own) {
                self.declare(
                    resource.name.clone(),
                    Accepts::TEXTURE,
                    Destination::Slot(slot),
                    hints,
                )?;
            }
        }
        let is_declared = |hint: &&Hint| self.parameters.iter().any(|it| it.name == hint.name);
        if let Some(Hint { place, name, .. }) = hints.iter().find(|hint| !is_declared(hint)) {
            let log = format!("{place}: the shader has no push constant or texture `{name}`");
            return Err(Error::ShaderSource { log });
        }
        for parameter in &mut self.parameters {
            let hint = hints.iter().find(|hint| hint.name == parameter.name);
            if let Some(name) = hint.and_then(|hint| hint.shown_as.as_ref()) {
                parameter.name.clone_from(name);
            }
        }
        Ok(())
    }

    fn declare(
        &mut self,
        name: String,
        accepts: Accepts,
        destination: Destination,
        hints: &[Hint],
    ) -> Result<()> {
        if name.is_empty() {
            let reason = "has no names for its parameters; compile it with -g, or without -O";
            return Err(Error::mismatch(&self.name, reason));
        }
        let default = (accepts.kind != Kind::Texture).then(|| vec![0.0; accepts.numbers()]);
        let mut parameter = Parameter { name, about: String::new(), accepts, default };
        if let Some(hint) = hints.iter().find(|hint| hint.name == parameter.name) {
            let blame = |cause| Error::ShaderSource { log: format!("{}: {cause}", hint.place) };
            apply_hint(&mut parameter, hint).map_err(blame)?;
        }
        self.parameters.push(parameter);
        self.destinations.push(destination);
        Ok(())
    }
}

/// A matrix is a run of its columns, and a vector of integers a run of whole numbers.
fn accepts(numbers: &Numbers) -> Accepts {
    let floats = |kind| Accepts::within(kind, f32::MIN, f32::MAX).slider(0.0, 1.0);
    let one = match (numbers.scalar, numbers.width) {
        (Scalar::Signed, _) => Accepts::any(Kind::Whole).slider(0.0, 16.0),
        (Scalar::Unsigned, _) => Accepts::positive(Kind::Whole).slider(0.0, 16.0),
        (Scalar::Float, 1) => floats(Kind::Number),
        (Scalar::Float, 2) => floats(Kind::Vec2),
        (Scalar::Float, 3) => floats(Kind::Vec3),
        (Scalar::Float, _) => floats(Kind::Vec4),
    };
    Accepts { count: numbers.offsets.len() / one.kind.components(), ..one }
}

fn apply_hint(parameter: &mut Parameter, hint: &Hint) -> Result<(), String> {
    let accepts = &mut parameter.accepts;
    let one = match (hint.is_color, hint.is_toggle, accepts.kind) {
        (false, false, _) => *accepts,
        (true, false, Kind::Vec3) => Accepts::RGB,
        (true, false, Kind::Vec4) => Accepts::RGBA,
        (false, true, Kind::Whole) => Accepts::TOGGLE,
        _ => return Err("`color` is for a vec3 or vec4, and `toggle` for a bool".into()),
    };
    let [min, max] = hint.range.map_or(one.slider, |range| range.map(|end| end as f32));
    *accepts = Accepts { count: accepts.count, ..one }.slider(min, max);
    if hint.has_bool_default && !accepts.may_be_bool() {
        return Err("`true` and `false` are for a bool".into());
    }
    if let Some(default) = &hint.default {
        accepts.check(&parameter.name, default).map_err(|error| error.to_string())?;
        parameter.default = Some(default.clone());
    }
    parameter.about.clone_from(&hint.about);
    Ok(())
}

/// The values of a program's parameters, as its shader takes them.
#[derive(Clone, Debug)]
pub(crate) struct ShaderValues {
    pub program: Arc<ShaderProgram>,
    block: Vec<u32>,
    pub textures: Slots,
}

impl ShaderValues {
    pub fn new(program: Arc<ShaderProgram>) -> Self {
        let block = vec![0; program.block_size / 4];
        let mut values = Self { program, block, textures: Default::default() };
        (0..values.program.parameters.len()).for_each(|index| values.reset(index));
        values
    }

    pub fn load(&self, index: usize) -> Option<Vec<f64>> {
        let Destination::Block(numbers) = &self.program.destinations[index] else { return None };
        let accepts = &self.program.parameters[index].accepts;
        let words = numbers.offsets.iter().map(|&offset| self.block[offset as usize / 4]);
        let number = |word: u32| match numbers.scalar {
            Scalar::Float => accepts.shown(f32::from_bits(word).into()),
            Scalar::Signed => word.cast_signed().into(),
            Scalar::Unsigned => word.into(),
        };
        Some(words.map(number).collect())
    }

    /// `value` has been checked.
    pub fn store(&mut self, index: usize, value: &[f64]) {
        if let Destination::Block(numbers) = &self.program.destinations[index] {
            write_numbers(&mut self.block, numbers, value);
        }
    }

    pub fn store_texture(&mut self, index: usize, texture: TextureId) {
        if let Destination::Slot(slot) = self.program.destinations[index] {
            self.textures.set_texture(slot, Some(texture));
        }
    }

    pub fn reset(&mut self, index: usize) {
        let default = self.program.parameters[index].default_value().unwrap_or_default();
        match &self.program.destinations[index] {
            Destination::Block(numbers) => write_numbers(&mut self.block, numbers, default),
            Destination::Slot(slot) => self.textures.set_texture(*slot, None),
        }
    }

    /// A sprite shader's variant, and UVs that run over the cell of its sheet.
    #[inline]
    pub fn fit_to_sprite(
        &self,
        cell: Option<Rect>,
        sprite: Option<TextureId>,
        is_rectangle: bool,
        painter: &Painter<'_>,
    ) -> Result<(u32, Rect)> {
        if !self.program.is_sprite_shader {
            return Ok((0, Rect::UNIT));
        }
        let variant = if is_rectangle { RECTANGLE } else { 0 };
        let Some((cell, sprite)) = cell.zip(sprite) else { return Ok((variant, Rect::UNIT)) };
        let unknown = || Error::invalid("cell", "unset where the shader's sprite is a lent view");
        let size = painter.texture_info(sprite)?.size.ok_or_else(unknown)?.as_vec2();
        Ok((variant, Rect::from_corners(cell.min() / size, cell.max() / size)))
    }

    /// The draw of these values with one of its program's shaders. `reads` counts only where no bound can be worked out.
    #[inline(always)]
    pub fn draw<'a>(
        &'a self,
        shader: ShaderId,
        shape: Shape<'a>,
        reads: Reads,
        textures: &Slots,
    ) -> Draw<'a> {
        let reads_depth = self.program.reads_depth;
        let draw = Draw::new(shader, shape).reads_depth(reads_depth);
        // A shader with no read in it needs no analysis to bear out that it reads nothing.
        let is_borne_out = reads == Reads::Nothing && !self.program.may_read;
        let draw = if is_borne_out { draw } else { draw.reads_inferred_or(reads) };
        // Neither of these declares its levels, so it may read any.
        let reads_any_level = self.program.is_sprite_shader || self.program.material.is_some();
        let draw = if reads_any_level { draw.levels(f32::MAX) } else { draw };
        draw.push_bytes(bytemuck::cast_slice(&self.block)).slots(textures)
    }
}

/// Has `material` decide how a draw meets depth. It fades only where its layer sets `soft`.
pub(crate) fn with_material(draw: Draw<'_>, material: Material, soft: Option<f32>) -> Draw<'_> {
    let cull = match material.faces {
        Faces::Front => Cull::Back,
        Faces::Back => Cull::Front,
        Faces::Both => Cull::None,
    };
    draw.cull(cull).depth_write(material.writes_depth).near_fade(0.0).soft(soft.unwrap_or(0.0))
}

fn write_numbers(block: &mut [u32], numbers: &Numbers, value: &[f64]) {
    for (&offset, &number) in numbers.offsets.iter().zip(value) {
        block[offset as usize / 4] = match numbers.scalar {
            Scalar::Float => (number as f32).to_bits(),
            Scalar::Signed => (number as i32).cast_unsigned(),
            Scalar::Unsigned => number as u32,
        };
    }
}
