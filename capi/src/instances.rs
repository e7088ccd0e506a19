//! Any effect by name. Nothing here knows one effect or parameter from another.

use std::ffi::{CString, c_char};

use ashfx::{
    CanvasId, Definition, Effect, EffectInstance, Facing, MeshId, Painter, Parameters, Renderer,
    TextureId, glam::Mat4,
};

use crate::{
    boundary::{array, check_pointer, exclusive, guard, output, shared, text},
    draw::{RawFacing, read_facing},
    error::{AshfxResult, Failure, Outcome},
    frame::draw,
    growable::write,
    parameters::{AshfxParameter, Descriptions},
    renderer::{AshfxRenderer, enter},
    values::{AshfxCanvasId, AshfxMeshId, AshfxTextureId, AshfxVec3},
};

/// An effect with its values. It has the names and units of scene files, so angles are in degrees.
/// Setting and drawing one allocate nothing.
pub struct AshfxInstance {
    pub(crate) effect: EffectInstance,
    pub(crate) parameters: Descriptions,
    facing: Facing,
}

impl AshfxInstance {
    /// A texture of 0 unsets the parameter.
    pub(crate) fn set_texture(&mut self, index: usize, texture: AshfxTextureId) -> Outcome {
        // Even for 0, this checks that the parameter is a texture.
        self.effect.set_texture_at(index, TextureId::from_bits(texture))?;
        if texture == 0 {
            self.effect.reset_at(index)?;
        }
        Ok(())
    }

    pub(crate) fn typed<E: Definition>(&self) -> Outcome<E> {
        self.effect.typed().ok_or_else(|| Failure::invalid("instance", &format!("a {}", E::NAME)))
    }
}

impl Effect for AshfxInstance {
    fn draw(&self, painter: &mut Painter<'_>) -> ashfx::Result<()> {
        self.facing.of(&self.effect).draw(painter)
    }
}

fn create(renderer: &Renderer, effect: &str) -> Outcome<*mut AshfxInstance> {
    let effect = renderer.instance(effect)?;
    let parameters = Descriptions::new(effect.parameters());
    Ok(Box::into_raw(Box::new(AshfxInstance { effect, parameters, facing: Facing::Camera })))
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
            if let Some(name) = state.renderer.get()?.effects().nth(index as usize) {
                state.effect_name = CString::new(name).unwrap_or_default();
                *effect = state.effect_name.as_ptr();
            }
            Ok(())
        })
    }
}

/// Creates an instance of the effect of this name, such as "shockwave", with its defaults.
///
/// For a built-in effect `renderer` may be null, as on a server or while a recording is open. That
/// takes longer. Any renderer can draw an instance of a built-in effect.
#[doc = pointer_rules!()]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_instance_create(
    renderer: *mut AshfxRenderer,
    effect: *const c_char,
    instance: *mut *mut AshfxInstance,
) -> AshfxResult {
    const CALL: &str = "ashfx_instance_create";
    // SAFETY: the caller's promises.
    unsafe {
        if renderer.is_null() {
            return guard(CALL, || {
                let instance = output(instance, "instance")?;
                *instance = create(&Renderer::without_device()?, text(effect, "effect")?)?;
                Ok(())
            });
        }
        enter(CALL, renderer, |state| {
            let instance = output(instance, "instance")?;
            *instance = create(state.renderer.get()?, text(effect, "effect")?)?;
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
        *count = shared(instance, "instance")?.parameters.count();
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
        let described = shared(instance, "instance")?.parameters.get(index)?;
        write(described.into(), parameter, struct_size, "parameter")
    })
}

/// The index of a parameter. It holds for all instances of this effect, but not from one release to
/// the next. A shader's own parameters are named "params.NAME".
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

/// Sets the parameter at `index` to `count` numbers. After a failure it is as it was. Unlike
/// `ashfx_set_number` and the other calls by name, it makes no search, and takes arrays and
/// matrices.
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

/// Writes a parameter's value, if `capacity` is enough, and sets `count` to how many numbers it
/// has: 0 for a texture, and for an option that is not set. It allocates.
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
        let name = instance.parameters.get(index)?.parameter.name();
        let value = instance.effect.get(name).unwrap_or_default();
        if (1..=capacity as usize).contains(&value.len()) {
            check_pointer(numbers, "numbers")?;
            numbers.copy_from_nonoverlapping(value.as_ptr(), value.len());
        }
        *count = value.len() as u32;
        Ok(())
    })
}

/// Sets the parameter at `index`, which is a texture. 0 unsets it.
#[doc = pointer_rules!()]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_instance_set_texture(
    instance: *mut AshfxInstance,
    index: u32,
    texture: AshfxTextureId,
) -> AshfxResult {
    // SAFETY: the caller's promises.
    guard("ashfx_instance_set_texture", || unsafe {
        exclusive(instance, "instance")?.set_texture(index as usize, texture)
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

/// Sets which way `ashfx_draw_instance` turns it, where it has a `position`. `axis` may be null.
#[doc = pointer_rules!()]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_instance_set_facing(
    instance: *mut AshfxInstance,
    facing: RawFacing,
    axis: *const AshfxVec3,
) -> AshfxResult {
    // SAFETY: the caller's promises.
    guard("ashfx_instance_set_facing", || unsafe {
        let axis = if axis.is_null() { AshfxVec3::default() } else { *shared(axis, "axis")? };
        exclusive(instance, "instance")?.facing = read_facing(facing, axis)?.unwrap_or_default();
        Ok(())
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
            draw(&mut state.renderer, shared(instance, "instance")?, name)
        })
    }
}
