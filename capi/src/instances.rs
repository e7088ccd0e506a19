//! Any effect by name. Nothing here knows one effect or parameter from another.

use std::ffi::{CString, c_char};

use ashfx::{
    CanvasId, Definition, EffectInstance, MeshId, Parameter, ParameterKind, Parameters, TextureId,
    glam::Mat4,
};

use crate::{
    boundary::{array, check_pointer, exclusive, guard, output, shared, text},
    error::{AshfxResult, Failure, Outcome},
    frame::draw,
    growable::write,
    renderer::{AshfxRenderer, enter},
    values::{AshfxCanvasId, AshfxMeshId, AshfxTextureId},
};

/// An effect with its values. It has the names and units of scene files, so angles are in degrees.
/// Setting and drawing one allocate nothing.
pub struct AshfxInstance {
    pub(crate) effect: EffectInstance,
    parameters: Vec<Described>,
}

/// A parameter, with its texts as C takes them.
struct Described {
    parameter: Parameter,
    name: CString,
    about: CString,
}

impl AshfxInstance {
    fn new(effect: EffectInstance) -> Self {
        let describe = |parameter: Parameter| Described {
            name: CString::new(parameter.name()).unwrap_or_default(),
            about: CString::new(parameter.about()).unwrap_or_default(),
            parameter,
        };
        Self { parameters: effect.parameters().into_iter().map(describe).collect(), effect }
    }

    pub(crate) fn typed<E: Definition>(&self) -> Outcome<E> {
        self.effect.typed().ok_or_else(|| Failure::invalid("instance", &format!("a {}", E::NAME)))
    }

    fn described(&self, index: u32) -> Outcome<&Described> {
        self.parameters.get(index as usize).ok_or_else(|| {
            let message =
                format!("`index` is {index}, but there are {} parameters", self.parameters.len());
            Failure::new(AshfxResult::OutOfRange, message)
        })
    }
}

/// What a parameter holds. Later releases may add kinds.
#[derive(Clone, Copy)]
#[repr(u32)]
pub enum AshfxParameterKind {
    /// Numbers that have no kind of their own.
    Other = 0,
    /// 0 or 1.
    Toggle = 1,
    /// A whole number.
    Whole = 2,
    /// A number.
    Number = 3,
    /// Degrees.
    Angle = 4,
    /// Two numbers.
    Vec2 = 5,
    /// Three numbers.
    Vec3 = 6,
    /// Four numbers.
    Vec4 = 7,
    /// x, y, width and height.
    Rect = 8,
    /// An sRGB-encoded colour.
    Rgb = 9,
    /// An sRGB-encoded colour with straight alpha.
    Rgba = 10,
    /// A texture.
    Texture = 11,
}

/// `AshfxParameterKind` in the header.
pub type RawParameterKind = u32;

/// The description of one parameter. Its pointers are valid as long as its instance is.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct AshfxParameter {
    struct_size: u32,
    /// What it holds. An array holds several of these, and a matrix one for each column.
    kind: RawParameterKind,
    /// How many numbers make its whole value. 0 for a texture.
    number_count: u32,
    /// Its name. Those of a shader's own parameters start with "params.".
    name: *const c_char,
    /// What it does.
    about: *const c_char,
    /// Its default, or null for a texture and for an option that is unset by default.
    default_value: *const f64,
    /// The least useful value of each number, for a slider. Others may be accepted too.
    range_min: f64,
    /// The greatest.
    range_max: f64,
}

growable!(AshfxParameter ends with range_max);

impl From<&Described> for AshfxParameter {
    fn from(Described { parameter, name, about }: &Described) -> Self {
        let kind = match parameter.kind() {
            ParameterKind::Toggle => AshfxParameterKind::Toggle,
            ParameterKind::Whole => AshfxParameterKind::Whole,
            ParameterKind::Number => AshfxParameterKind::Number,
            ParameterKind::Angle => AshfxParameterKind::Angle,
            ParameterKind::Vec2 => AshfxParameterKind::Vec2,
            ParameterKind::Vec3 => AshfxParameterKind::Vec3,
            ParameterKind::Vec4 => AshfxParameterKind::Vec4,
            ParameterKind::Rect => AshfxParameterKind::Rect,
            ParameterKind::Rgb => AshfxParameterKind::Rgb,
            ParameterKind::Rgba => AshfxParameterKind::Rgba,
            ParameterKind::Texture => AshfxParameterKind::Texture,
            _ => AshfxParameterKind::Other,
        };
        Self {
            struct_size: 0,
            kind: kind as u32,
            number_count: (parameter.kind().components() * parameter.count()) as u32,
            name: name.as_ptr(),
            about: about.as_ptr(),
            default_value: parameter.default_value().map_or(std::ptr::null(), <[f64]>::as_ptr),
            range_min: *parameter.range().start(),
            range_max: *parameter.range().end(),
        }
    }
}

/// The name of the effect at `index`, among the built-in ones and those that you added, or null
/// past the last. It is valid until the renderer's next call of this.
#[doc = pointer_rules!()]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_get_effect_name(
    renderer: *mut AshfxRenderer,
    index: u32,
    effect: *mut *const c_char,
) -> AshfxResult {
    // SAFETY: the caller's promises.
    unsafe {
        enter("ashfx_get_effect_name", renderer, |state| {
            let effect = output(effect, "effect")?;
            if let Some(name) = state.engine.renderer()?.effects().nth(index as usize) {
                state.effect_name = CString::new(name).unwrap_or_default();
                *effect = state.effect_name.as_ptr();
            }
            Ok(())
        })
    }
}

/// Creates an instance of the effect of this name, such as "shockwave", with its defaults.
#[doc = pointer_rules!()]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_instance_create(
    renderer: *mut AshfxRenderer,
    effect: *const c_char,
    instance: *mut *mut AshfxInstance,
) -> AshfxResult {
    // SAFETY: the caller's promises.
    unsafe {
        enter("ashfx_instance_create", renderer, |state| {
            let instance = output(instance, "instance")?;
            let effect = state.engine.renderer()?.instance(text(effect, "effect")?)?;
            *instance = Box::into_raw(Box::new(AshfxInstance::new(effect)));
            Ok(())
        })
    }
}

/// Destroys an instance, before or after its renderer. Recordings do not need it.
///
/// # Safety
///
/// It is not used again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_instance_destroy(instance: *mut AshfxInstance) -> AshfxResult {
    // SAFETY: the caller's promises.
    guard("ashfx_instance_destroy", || unsafe {
        exclusive(instance, "instance").map(|instance| drop(Box::from_raw(instance)))
    })
}

/// How many parameters it has.
#[doc = pointer_rules!()]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_instance_get_parameter_count(
    instance: *const AshfxInstance,
    count: *mut u32,
) -> AshfxResult {
    // SAFETY: the caller's promises.
    guard("ashfx_instance_get_parameter_count", || unsafe {
        let count = output(count, "count")?;
        *count = shared(instance, "instance")?.parameters.len() as u32;
        Ok(())
    })
}

/// Describes the parameter at `index`.
#[doc = pointer_rules!()]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_instance_get_parameter(
    instance: *const AshfxInstance,
    index: u32,
    parameter: *mut AshfxParameter,
    struct_size: usize,
) -> AshfxResult {
    // SAFETY: the caller's promises.
    guard("ashfx_instance_get_parameter", || unsafe {
        let described = shared(instance, "instance")?.described(index)?;
        write(described.into(), parameter, struct_size, "parameter")
    })
}

/// The index of a parameter. It holds for all instances of this effect, but not from one release to
/// the next. The "params." of a shader's own parameter may be left out, unless another has that name.
#[doc = pointer_rules!()]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_instance_find(
    instance: *const AshfxInstance,
    parameter: *const c_char,
    index: *mut u32,
) -> AshfxResult {
    // SAFETY: the caller's promises.
    guard("ashfx_instance_find", || unsafe {
        let index = output(index, "index")?;
        // 0 is a valid index, so a host that ignores the result would set the wrong parameter.
        *index = u32::MAX;
        *index = shared(instance, "instance")?.effect.find(text(parameter, "parameter")?)? as u32;
        Ok(())
    })
}

/// Sets a parameter to `count` numbers. After a failure it is as it was.
#[doc = pointer_rules!()]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_instance_set(
    instance: *mut AshfxInstance,
    index: u32,
    numbers: *const f64,
    count: u32,
) -> AshfxResult {
    // SAFETY: the caller's promises.
    guard("ashfx_instance_set", || unsafe {
        let numbers = array(numbers, count as usize, "numbers")?;
        Ok(exclusive(instance, "instance")?.effect.set_at(index as usize, numbers)?)
    })
}

/// Writes a parameter's value, if `capacity` is enough, and sets `count` to how many numbers it has:
/// 0 for a texture, and for an option that is not set. It allocates.
#[doc = pointer_rules!()]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_instance_get(
    instance: *const AshfxInstance,
    index: u32,
    numbers: *mut f64,
    capacity: u32,
    count: *mut u32,
) -> AshfxResult {
    // SAFETY: the caller's promises.
    guard("ashfx_instance_get", || unsafe {
        let count = output(count, "count")?;
        let instance = shared(instance, "instance")?;
        let value =
            instance.effect.get(instance.described(index)?.parameter.name()).unwrap_or_default();
        if (1..=capacity as usize).contains(&value.len()) {
            check_pointer(numbers, "numbers")?;
            numbers.copy_from_nonoverlapping(value.as_ptr(), value.len());
        }
        *count = value.len() as u32;
        Ok(())
    })
}

/// Sets a parameter that is a texture.
#[doc = pointer_rules!()]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_instance_set_texture(
    instance: *mut AshfxInstance,
    index: u32,
    texture: AshfxTextureId,
) -> AshfxResult {
    // SAFETY: the caller's promises.
    guard("ashfx_instance_set_texture", || unsafe {
        let effect = &mut exclusive(instance, "instance")?.effect;
        effect.set_texture_at(index as usize, TextureId::from_bits(texture))?;
        // 0 stands for none.
        if texture == 0 {
            effect.reset_at(index as usize)?;
        }
        Ok(())
    })
}

/// Gives a parameter its default. An option or a texture is then unset.
#[doc = pointer_rules!()]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_instance_reset(
    instance: *mut AshfxInstance,
    index: u32,
) -> AshfxResult {
    // SAFETY: the caller's promises.
    guard("ashfx_instance_reset", || unsafe {
        Ok(exclusive(instance, "instance")?.effect.reset_at(index as usize)?)
    })
}

/// Draws it on a mesh, as a cloak can be. `model` is 16 floats, column by column.
#[doc = pointer_rules!()]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_instance_set_mesh(
    instance: *mut AshfxInstance,
    mesh: AshfxMeshId,
    model: *const f32,
) -> AshfxResult {
    // SAFETY: the caller's promises.
    guard("ashfx_instance_set_mesh", || unsafe {
        let model = Mat4::from_cols_slice(array(model, 16, "model")?);
        Ok(exclusive(instance, "instance")?.effect.set_mesh(MeshId::from_bits(mesh), model)?)
    })
}

/// Gives it the canvas that it keeps its state in, as a trail needs.
#[doc = pointer_rules!()]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_instance_set_canvas(
    instance: *mut AshfxInstance,
    canvas: AshfxCanvasId,
) -> AshfxResult {
    // SAFETY: the caller's promises.
    guard("ashfx_instance_set_canvas", || unsafe {
        Ok(exclusive(instance, "instance")?.effect.set_canvas(CanvasId::from_bits(canvas))?)
    })
}

/// Adds an instance to the open recording, with its present values.
#[doc = pointer_rules!()]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_draw_instance(
    renderer: *mut AshfxRenderer,
    instance: *const AshfxInstance,
    name: *const c_char,
) -> AshfxResult {
    // SAFETY: the caller's promises.
    unsafe {
        enter("ashfx_draw_instance", renderer, |state| {
            draw(&mut state.engine, &shared(instance, "instance")?.effect, name)
        })
    }
}
