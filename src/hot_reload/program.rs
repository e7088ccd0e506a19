//! A compiled `.frag` file, and the parameters that its SPIR-V declares.

use std::path::{Path, PathBuf};

use glam::DVec4;
use spirq::{
    ReflectConfig,
    ty::{ScalarType, SpirvType, StructMember, Type},
    var::Variable,
};

use crate::{
    effect::{Parameter, ParameterKind as Kind, Rule},
    error::{Error, Result},
    handle::{ShaderId, TextureId},
    limits::MAX_PUSH_BYTES,
    renderer::Renderer,
    resources::{ShaderDesc, words},
    shader::{
        compile::glsl,
        pragmas::{Hint, Pragmas},
    },
};

/// A member of the push-constant block, or a texture.
#[derive(Debug)]
pub(super) struct Input {
    pub parameter: Parameter,
    /// A member's offset in bytes, or a texture's slot.
    pub place: usize,
    pub value: DVec4,
    pub texture: Option<TextureId>,
    /// Whether the host gave the value, so that it outlasts a reload.
    pub is_set: bool,
}

#[derive(Debug)]
pub(super) struct Program {
    pub shader: ShaderId,
    pub push_size: usize,
    pub inputs: Vec<Input>,
}

impl Program {
    /// Adds to `files` all that it reads, even if it then fails.
    pub fn load(renderer: &mut Renderer, path: &Path, files: &mut Vec<PathBuf>) -> Result<Self> {
        let (mut pragmas, mut pragmas_read) = (Pragmas::default(), Ok(()));
        let spirv = glsl::compile(path, true, |path, text| {
            if !files.iter().any(|known| known == path) {
                files.push(path.into());
            }
            pragmas_read = pragmas_read.clone().and_then(|()| pragmas.read(path, text));
        });
        let spirv = spirv.map_err(|log| Error::ShaderSource { log })?;
        pragmas_read?;

        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let (push_size, inputs) = reflect(&name, &spirv, &pragmas.hints)?;
        let is_declared = |hint: &&Hint| inputs.iter().any(|it| it.parameter.name == hint.name);
        if let Some(Hint { place, name, .. }) = pragmas.hints.iter().find(|it| !is_declared(it)) {
            let log = format!("{place}: the shader has no push constant or texture `{name}`");
            return Err(Error::ShaderSource { log });
        }
        let desc = ShaderDesc::new(&name, &spirv).push_size(push_size).blend(pragmas.blend);
        // SAFETY: the SPIR-V is a compiler's output.
        Ok(Self { shader: unsafe { renderer.add_shader(&desc) }?, push_size, inputs })
    }
}

/// All that a compiler's output declares, used or not.
pub(crate) fn variables(spirv: &[u8]) -> spirq::error::Result<Vec<Variable>> {
    // spirq gives up on most operations on specialization constants, and no layout needs them.
    const SPEC_CONSTANT_COMPOSITE_AND_OP: [u32; 2] = [51, 52];
    let words = words(spirv);
    let (mut kept, mut rest) = (words[..5].to_vec(), &words[5..]);
    while let Some(&first) = rest.first() {
        let instruction;
        (instruction, rest) = rest.split_at((first >> 16) as usize);
        if !SPEC_CONSTANT_COMPOSITE_AND_OP.contains(&(first & 0xffff)) {
            kept.extend(instruction);
        }
    }
    let entries = ReflectConfig::new().spv(kept).ref_all_rscs(true).reflect()?;
    Ok(entries.into_iter().flat_map(|entry| entry.vars).collect())
}

fn reflect(shader: &str, spirv: &[u8], hints: &[Hint]) -> Result<(usize, Vec<Input>)> {
    let variables = variables(spirv)
        .map_err(|cause| Error::ShaderSource { log: format!("{shader}: {cause}") })?;
    let (mut push_size, mut inputs) = (0, Vec::new());
    for variable in variables {
        match variable {
            Variable::PushConstant { ty: Type::Struct(block), .. } => {
                push_size = block.nbyte().unwrap_or(0);
                if push_size > MAX_PUSH_BYTES as usize {
                    let size = push_size.try_into().unwrap_or(u32::MAX);
                    return Err(Error::PushConstantsTooLarge { shader: shader.into(), size });
                }
                for StructMember { name, offset, ty, .. } in block.members {
                    let name = name.unwrap_or_default();
                    let expected = format!("a float, int, uint, vec2, vec3 or vec4 in {shader}");
                    let rule = rule_of(&ty).ok_or_else(|| Error::invalid(&name, expected))?;
                    inputs.push(input(name, offset.unwrap_or(0), rule, hints)?);
                }
            }
            Variable::Descriptor { name: Some(name), desc_bind, .. } if desc_bind.set() > 0 => {
                inputs.push(input(name, desc_bind.set() as usize - 1, Rule::TEXTURE, hints)?);
            }
            _ => {}
        }
    }
    Ok((push_size, inputs))
}

fn rule_of(member: &Type) -> Option<Rule> {
    const FLOAT: ScalarType = ScalarType::Float { bits: 32 };
    let kind = match member {
        Type::Scalar(FLOAT) => Kind::Number,
        Type::Scalar(ScalarType::Integer { bits: 32, is_signed }) => {
            let rule = if *is_signed {
                Rule::any(Kind::Whole, 0.0, 16.0)
            } else {
                Rule::positive(Kind::Whole, 16.0)
            };
            return Some(rule);
        }
        Type::Vector(vector) if vector.scalar_ty == FLOAT => {
            *[Kind::Vec2, Kind::Vec3, Kind::Vec4].get(vector.nscalar.checked_sub(2)? as usize)?
        }
        _ => return None,
    };
    Some(Rule::within(kind, f32::MIN, f32::MAX).useful(0.0, 1.0))
}

fn input(name: String, place: usize, mut rule: Rule, hints: &[Hint]) -> Result<Input> {
    let unhinted = Hint::default();
    let hint = hints.iter().find(|hint| hint.name == name).unwrap_or(&unhinted);
    let refuse = |cause: String| Error::ShaderSource { log: format!("{}: {cause}", hint.place) };
    rule = match (hint.is_color, hint.is_toggle, rule.kind) {
        (false, false, _) => rule,
        (true, false, Kind::Vec3) => Rule::RGB,
        (true, false, Kind::Vec4) => Rule::RGBA,
        (false, true, Kind::Whole) => Rule::TOGGLE,
        _ => return Err(refuse("`color` is for a vec3 or vec4, and `toggle` for a bool".into())),
    };
    if let Some([min, max]) = hint.range {
        rule = rule.useful(min as f32, max as f32);
    }
    let value = hint.default.as_ref().map_or(Ok(DVec4::ZERO), |value| rule.accept(&name, value));
    let value = value.map_err(|error| refuse(error.to_string()))?;
    let default = (rule.kind != Kind::Texture).then(|| rule.present(value));
    let parameter = Parameter { name, about: hint.about.clone(), rule, default };
    Ok(Input { parameter, place, value, texture: None, is_set: false })
}
