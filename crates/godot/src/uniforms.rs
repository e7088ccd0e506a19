//! Uniforms, with their hints and defaults, as the library's parameters.

use std::collections::BTreeSet;

use ashfx_shader::{
    limits::{MAX_COLOR, MAX_PARAMETER_BYTES, MAX_TEXTURES},
    pragmas::Hint,
};

use super::{
    builtins,
    constant::Value,
    names::{Meaning, Names, Shape, mangled},
    samplers::{FLAT_NORMAL, Image, SPRITE, Sampler},
    source::{Result, Sources},
    syntax::{Kind, Length, Numeric, Scalar, Uniform, UniformHint, Variable},
};
use crate::Version;

const HINTS_OF_BOTH: &str = "hint_range hint_normal";
const HINTS_OF_3: &str =
    "hint_color hint_albedo hint_black_albedo hint_black hint_white hint_transparent hint_aniso";
const HINTS_OF_4: &str = "source_color color_conversion_disabled hint_enum instance_index \
    hint_default_white hint_default_black hint_default_transparent hint_anisotropy \
    hint_roughness_r hint_roughness_g hint_roughness_b hint_roughness_a hint_roughness_normal \
    hint_roughness_gray hint_screen_texture repeat_enable repeat_disable filter_nearest \
    filter_linear filter_nearest_mipmap filter_linear_mipmap filter_nearest_mipmap_anisotropic \
    filter_linear_mipmap_anisotropic";

pub(super) struct Uniforms<'a> {
    kind: Kind,
    version: Version,
    sources: &'a Sources,
    members: String,
    block_bytes: usize,
    /// The lengths of its arrays of colours, each with their type.
    color_arrays: BTreeSet<(usize, String)>,
    /// The textures' names in GLSL, by slot.
    slots: Vec<String>,
    pub hints: Vec<Hint>,
}

impl<'a> Uniforms<'a> {
    pub fn new(kind: Kind, version: Version, sources: &'a Sources) -> Self {
        let slots = if kind == Kind::CanvasItem { vec![SPRITE.into()] } else { Vec::new() };
        Self {
            kind,
            version,
            sources,
            members: String::new(),
            block_bytes: 0,
            color_arrays: BTreeSet::new(),
            slots,
            hints: Vec::new(),
        }
    }

    pub fn block(&self) -> String {
        if self.members.is_empty() {
            return String::new();
        }
        let mut block =
            format!("layout(push_constant) uniform AshfxUniforms {{\n{}}};\n", self.members);
        for (length, of) in &self.color_arrays {
            block += &format!(
                "{of}[{length}] ashfx_linear_({of} all[{length}]) {{ \
                for (int i = 0; i < {length}; i++) all[i] = ashfx_linear_(all[i]); return all; }}\n"
            );
        }
        block
    }

    /// Whether the shader sees a uniform that was just added through `ashfx_linear_`.
    pub fn is_linear_color(&mut self, uniform: &Uniform, meaning: &Meaning) -> bool {
        let Meaning::ReadOnly(shape) = meaning else { return false };
        let is_color = |it: &UniformHint| matches!(&*it.name.text, "source_color" | "hint_color");
        let is_linear = self.kind == Kind::Spatial
            && matches!(&*shape.base, "vec3" | "vec4")
            && uniform.hints.iter().any(is_color);
        if is_linear && let Some(length) = shape.length {
            self.color_arrays.insert((length, shape.base.to_string()));
        }
        is_linear
    }

    /// Declares all but the sprite, which every stage of a `canvas_item` shader has.
    /// The texture that would have the sprite's slot takes the first.
    pub fn textures(&self, sprite_slot: usize) -> String {
        let sprites = usize::from(self.kind == Kind::CanvasItem);
        let declare = |(slot, name)| {
            format!("ASHFX_TEXTURE({}, {name});\n", if slot == sprite_slot { 0 } else { slot })
        };
        self.slots.iter().enumerate().skip(sprites).map(declare).collect()
    }

    pub fn add(&mut self, uniform: &Uniform, names: &Names) -> Result<Meaning> {
        let Variable { of, name, .. } = &uniform.variable;
        if &*name.text == SPRITE && self.kind == Kind::CanvasItem {
            return name.place.refuse(format!("`{name}` is built in, and cannot be a uniform"));
        }
        uniform.hints.iter().try_for_each(|hint| self.check(hint))?;
        let hint = Hint {
            place: self.sources.name(name.place),
            name: mangled(&name.text),
            shown_as: Some(name.to_string()),
            about: uniform.about.clone(),
            ..Hint::default()
        };
        if &*of.name.text == "sampler2D" {
            return self.add_sampler(uniform, hint).map(Meaning::Sampler);
        }
        let implied = uniform.variable.value.as_ref().and_then(|it| names.length_of(it));
        let shape = names.shape(of, implied)?;
        let Some(numeric) = shape.numeric() else {
            return name.place.refuse(format!("the uniform `{name}` cannot be a struct"));
        };
        self.reserve(numeric, shape.length);
        if self.block_bytes > MAX_PARAMETER_BYTES as usize {
            let cause = format!("with `{name}` the uniforms take over {MAX_PARAMETER_BYTES} bytes");
            return name.place.refuse(cause);
        }
        self.members += &format!("    {} {};\n", shape.glsl(), hint.name);
        self.hints.push(self.describe(uniform, &shape, numeric, names, hint)?);
        Ok(Meaning::ReadOnly(shape))
    }

    fn check(&self, UniformHint { name, .. }: &UniformHint) -> Result<()> {
        let is_in = |list: &str| list.split(' ').any(|it| it == &*name.text);
        let is_three = self.version == Version::Three;
        let (own, other) =
            if is_three { (HINTS_OF_3, HINTS_OF_4) } else { (HINTS_OF_4, HINTS_OF_3) };
        let is_depth = self.kind == Kind::Spatial && !is_three && is_in("hint_depth_texture");
        if is_in(HINTS_OF_BOTH) || is_in(own) || is_depth {
            Ok(())
        } else if is_in(other) {
            name.place.refuse(builtins::of_other_version(&name.text, self.version))
        } else {
            let cause = match self.kind == Kind::Spatial && is_in("hint_normal_roughness_texture") {
                true => format!("`{name}` is not supported, as there is no buffer of normals"),
                false => format!("a `{}` shader has no hint `{name}`", self.kind.name()),
            };
            name.place.refuse(cause)
        }
    }

    /// Follows the layout of push constants, std430.
    fn reserve(&mut self, of: Numeric, length: Option<usize>) {
        let alignment = 4 * of.rows.next_power_of_two();
        let bytes = match (length, of.columns) {
            (None, 1) => 4 * of.rows,
            _ => alignment * of.columns * length.unwrap_or(1),
        };
        self.block_bytes = self.block_bytes.next_multiple_of(alignment) + bytes;
    }

    fn add_sampler(&mut self, uniform: &Uniform, hint: Hint) -> Result<Sampler> {
        let Variable { of, name, value, .. } = &uniform.variable;
        if !matches!(of.length, Length::NoArray) {
            return name
                .place
                .refuse(format!("`{name}` is an array of textures, which is not supported"));
        }
        if value.is_some() {
            return name.place.refuse(format!("the texture `{name}` cannot have a default"));
        }
        let is_spatial = self.kind == Kind::Spatial;
        // Godot 4's default in 3D. In Godot 3 the texture's own flags decide.
        let is_tiled = is_spatial && self.version == Version::Four;
        let mut sampler = Sampler {
            image: Image::Slot(hint.name.as_str().into()),
            has_mips: is_spatial,
            ..Sampler::default()
        };
        let mut repeats = None;
        for UniformHint { name, .. } in &uniform.hints {
            match &*name.text {
                "hint_screen_texture" => sampler.image = Image::Screen,
                "hint_depth_texture" => sampler.image = Image::Depth,
                "repeat_enable" => repeats = Some(true),
                "repeat_disable" => repeats = Some(false),
                "hint_black" | "hint_black_albedo" | "hint_default_black" => {
                    sampler.unset = Some("vec4(0.0, 0.0, 0.0, 1.0)");
                }
                "hint_transparent" | "hint_default_transparent" => {
                    sampler.unset = Some("vec4(0.0)")
                }
                "hint_normal" | "hint_roughness_normal" => sampler.unset = Some(FLAT_NORMAL),
                "hint_aniso" => sampler.unset = Some("vec4(1.0, 0.5, 0.0, 1.0)"),
                "hint_anisotropy" => sampler.unset = Some("vec4(1.0, 0.5, 1.0, 1.0)"),
                filter if filter.starts_with("filter_") => {
                    sampler.is_nearest = filter.starts_with("filter_nearest");
                    sampler.has_mips = filter.contains("mipmap");
                }
                _ => {}
            }
            let colors =
                ["source_color", "hint_albedo", "hint_black_albedo", "hint_screen_texture"];
            sampler.gives_light |= is_spatial && colors.contains(&&*name.text);
        }
        let has_slot = matches!(sampler.image, Image::Slot(_));
        sampler.repeats = repeats.unwrap_or(is_tiled && has_slot);
        if !has_slot {
            return Ok(sampler);
        }
        // An emitter keeps the last slot for its sprite.
        if self.slots.len() + usize::from(is_spatial) >= MAX_TEXTURES as usize {
            let cause = match is_spatial {
                true => format!("`{name}` makes over {} textures", MAX_TEXTURES - 1),
                false => {
                    format!("`{name}` makes over {MAX_TEXTURES} textures, counting `{SPRITE}`")
                }
            };
            return name.place.refuse(cause);
        }
        self.slots.push(hint.name.clone());
        self.hints.push(hint);
        Ok(sampler)
    }

    fn describe(
        &self,
        uniform: &Uniform,
        shape: &Shape,
        of: Numeric,
        names: &Names,
        mut hint: Hint,
    ) -> Result<Hint> {
        for UniformHint { name, arguments } in &uniform.hints {
            match &*name.text {
                "source_color" | "hint_color" => {
                    hint.is_color = matches!(&*shape.base, "vec3" | "vec4")
                }
                "hint_enum" => hint.range = Some([0.0, arguments.len().max(2) as f64 - 1.0]),
                "hint_range" => {
                    let end = |index: usize| names.evaluate(arguments.get(index)?)?.single();
                    let ends = end(0).zip(end(1)).filter(|(a, b)| a.is_finite() && b.is_finite());
                    let fault = || name.place.fault("`hint_range` needs two constant numbers");
                    hint.range = Some(ends.map(|(a, b)| [a.min(b), a.max(b)]).ok_or_else(fault)?);
                }
                _ => {}
            }
        }
        let Variable { name, value, .. } = &uniform.variable;
        let default = match value {
            Some(value) => {
                let value = names.evaluate(value).and_then(|it| it.stored_as(of));
                let is_finite = |it: &f64| (*it as f32).is_finite();
                let fits = |it: &Value| {
                    it.numbers.len() == shape.numbers && it.numbers.iter().all(is_finite)
                };
                let cause =
                    format!("the default of `{name}` must be a constant `{}`", shape.glsl());
                value.filter(fits).ok_or_else(|| name.place.fault(cause))?.numbers.to_vec()
            }
            None if hint.is_color => {
                [0.0, 0.0, 0.0, 1.0][..of.rows].repeat(shape.length.unwrap_or(1))
            }
            None => {
                let is_identity = of.columns > 1 && self.version == Version::Four;
                Value::diagonal(of, is_identity.into()).numbers.repeat(shape.length.unwrap_or(1))
            }
        };
        // A default that no colour may have, such as a negative one, leaves it a plain vector.
        hint.is_color &= default.chunks(of.rows).all(is_valid_color);
        Ok(Hint { default: Some(default), is_toggle: of.scalar == Scalar::Bool, ..hint })
    }
}

/// Whether RGB or RGBA is in the range that the library takes for a colour.
fn is_valid_color(channels: &[f64]) -> bool {
    let limits = [MAX_COLOR, MAX_COLOR, MAX_COLOR, 1.0];
    channels.iter().zip(limits).all(|(&channel, limit)| (0.0..=limit).contains(&(channel as f32)))
}
