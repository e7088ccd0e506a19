//! Packed clips, and their playbacks.

use std::{
    ffi::{c_char, c_void},
    rc::Rc,
};

use ashfx::{
    Clip, Place, PlaybackId, TextureId,
    glam::{Quat, Vec4},
};

use crate::{
    boundary::{array, check_pointer, exclusive, guard, output, shared, text},
    draw::{RawFacing, read_facing},
    error::{AshfxResult, Failure, Outcome},
    growable::{init, read, write},
    loaded_clip::AshfxClip,
    parameters::{AshfxParameter, Descriptions},
    player::{AshfxPlayer, start},
    renderer::{AshfxRenderer, enter},
    values::{AshfxPlaybackId, AshfxTextureId, AshfxVec2, AshfxVec3, AshfxVec4, Bool32},
};

/// The description of a clip.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct AshfxClipInfo {
    struct_size: u32,
    /// How many parameters it exposes.
    parameter_count: u32,
    /// Whether it has 3D effects, so that its view needs a camera wherever it is fired.
    needs_camera: Bool32,
    /// The seconds until it ends, loops or holds.
    duration: f64,
}

growable!(AshfxClipInfo ends with duration);

/// Where a clip's origin is, with the clip's scale and rotation about that origin.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct AshfxPlace {
    struct_size: u32,
    /// In pixels, or in the world of the view's 2D camera.
    center: AshfxVec2,
    /// Whether it is at `position` and not at `center`. Its view then needs a camera.
    has_position: Bool32,
    /// The origin in the 3D world. The clip's 3D effects move there. Its flat effects become
    /// billboards there, which nearer geometry hides.
    position: AshfxVec3,
    /// Multiplies all its sizes. Default: 1.
    scale: f32,
    /// Turns its flat effects clockwise on the screen, in radians.
    rotation: f32,
    /// A quaternion that turns its 3D effects, and its flat ones that do not face the camera.
    /// Default: (0, 0, 0, 1), no turn.
    orientation: AshfxVec4,
    /// The facing of the clip's flat effects, except those that set their own.
    facing: RawFacing,
    /// The axis of that facing, in the clip's own world.
    axis: AshfxVec3,
}

growable!(AshfxPlace ends with rotation, axis);

impl Default for AshfxPlace {
    fn default() -> Self {
        Self {
            struct_size: 0,
            center: AshfxVec2::default(),
            has_position: Bool32::default(),
            position: AshfxVec3::default(),
            scale: 1.0,
            rotation: 0.0,
            orientation: Vec4::W.into(),
            facing: 0,
            axis: AshfxVec3::default(),
        }
    }
}

/// # Safety
///
/// `place` follows the pointer rules, and may be null.
pub(crate) unsafe fn read_place(place: *const AshfxPlace) -> Outcome<Place> {
    if place.is_null() {
        return Ok(Place::default());
    }
    // SAFETY: the caller's promise.
    let given = unsafe { read(place, "place") }?;
    let origin = if given.has_position.get() {
        Place::in_world(given.position.into())
    } else {
        Place::at(given.center.into())
    };
    let origin = origin.facing(read_facing(given.facing, given.axis)?.unwrap_or_default());
    Ok(origin
        .scale(given.scale)
        .rotation(given.rotation)
        .orientation(Quat::from_vec4(given.orientation.into())))
}

pub(crate) fn check_playing(was_found: bool) -> Outcome {
    if was_found {
        return Ok(());
    }
    Err(Failure::new(AshfxResult::InvalidHandle, "`playback` is not a clip of this player"))
}

/// Fills in the defaults.
#[doc = pointer_rules!()]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_place_init(out: *mut AshfxPlace, struct_size: usize) -> AshfxResult {
    // SAFETY: the caller's promises.
    unsafe { init("ashfx_place_init", out, struct_size) }
}

/// Loads the `size` bytes that `ashfx pack` wrote, which need no alignment. Effects of your own
/// that the clip names must have been added. After a failure the renderer is as it was.
///
/// # Safety
///
/// Its SPIR-V is trusted, as that of `ashfx_add_shader` is. A checksum finds damage, but not a file
/// that was made to do harm.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_clip_load(
    renderer: *mut AshfxRenderer,
    bytes: *const c_void,
    size: usize,
    clip: *mut *const AshfxClip,
) -> AshfxResult {
    // SAFETY: the caller's promises.
    unsafe {
        enter("ashfx_clip_load", renderer, |state| {
            let out = output(clip, "clip")?;
            let bytes = array(bytes.cast::<u8>(), size, "bytes")?;
            let clip = Clip::from_bytes(state.renderer.get()?, bytes)?;
            let parameters = Descriptions::new(clip.parameters().to_vec());
            let loaded = Rc::new(AshfxClip { clip, parameters });
            *out = Rc::as_ptr(&loaded);
            state.clips.push(loaded);
            Ok(())
        })
    }
}

/// Removes a clip, with its shaders and textures. A playback of it that has not ended is then one
/// of its player's failures.
///
/// # Safety
///
/// It is not used again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_clip_unload(
    renderer: *mut AshfxRenderer,
    clip: *const AshfxClip,
) -> AshfxResult {
    // SAFETY: the caller's promises.
    unsafe {
        enter("ashfx_clip_unload", renderer, |state| {
            check_pointer(clip, "clip")?;
            let renderer = state.renderer.get()?;
            let index = state.clips.iter().position(|loaded| Rc::as_ptr(loaded) == clip);
            let index = index.ok_or_else(|| {
                Failure::new(AshfxResult::InvalidHandle, "`clip` is not loaded in this renderer")
            })?;
            state.clips.swap_remove(index).clip.clone().unload(renderer);
            Ok(())
        })
    }
}

/// Changes what captures and timings call a clip. `name` is UTF-8, and is not kept.
#[doc = pointer_rules!()]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_clip_set_name(
    clip: *const AshfxClip,
    name: *const c_char,
) -> AshfxResult {
    // SAFETY: the caller's promises.
    guard("ashfx_clip_set_name", || unsafe {
        shared(clip, "clip")?.clip.set_name(text(name, "name")?);
        Ok(())
    })
}

/// Describes a clip.
#[doc = pointer_rules!()]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_clip_get_info(
    clip: *const AshfxClip,
    info: *mut AshfxClipInfo,
    struct_size: usize,
) -> AshfxResult {
    // SAFETY: the caller's promises.
    guard("ashfx_clip_get_info", || unsafe {
        let AshfxClip { clip, parameters } = shared(clip, "clip")?;
        let described = AshfxClipInfo {
            struct_size: 0,
            parameter_count: parameters.count(),
            needs_camera: clip.needs_camera().into(),
            duration: clip.duration(),
        };
        write(described, info, struct_size, "info")
    })
}

/// Describes the parameter at `index`, among those that a clip exposes.
#[doc = pointer_rules!()]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_clip_get_parameter(
    clip: *const AshfxClip,
    index: u32,
    parameter: *mut AshfxParameter,
    struct_size: usize,
) -> AshfxResult {
    // SAFETY: the caller's promises.
    guard("ashfx_clip_get_parameter", || unsafe {
        let described = shared(clip, "clip")?.parameters.get(index)?;
        write(described.into(), parameter, struct_size, "parameter")
    })
}

/// Fires a clip at `now`, with its parameters at their defaults. One that loops or holds plays
/// until it is stopped or cancelled. A null `place` suits a clip that covers the screen: its positions
/// are taken as they are written. `playback` may be null.
#[doc = pointer_rules!()]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_player_fire_clip(
    player: *mut AshfxPlayer,
    now: f64,
    clip: *const AshfxClip,
    place: *const AshfxPlace,
    playback: *mut AshfxPlaybackId,
) -> AshfxResult {
    // SAFETY: the caller's promises.
    unsafe {
        start("ashfx_player_fire_clip", player, playback, |player| {
            Ok(player.fire_clip(now, &shared(clip, "clip")?.clip, read_place(place)?)?)
        })
    }
}

/// Moves a playing clip. `place` may be null, as in firing. If there is no such playback, which may
/// be so once it has ended, the result is `ASHFX_RESULT_INVALID_HANDLE`.
#[doc = pointer_rules!()]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_player_move_clip(
    player: *mut AshfxPlayer,
    playback: AshfxPlaybackId,
    place: *const AshfxPlace,
) -> AshfxResult {
    // SAFETY: the caller's promises.
    guard("ashfx_player_move_clip", || unsafe {
        let player = &mut exclusive(player, "player")?.0;
        check_playing(player.move_clip(PlaybackId::from_bits(playback), read_place(place)?)?)
    })
}

/// Sets a parameter of a playing clip to `count` numbers, in the units of scene files. After a
/// failure it is as it was. If there is no such playback, which may be so once it has ended, the
/// result is `ASHFX_RESULT_INVALID_HANDLE`.
#[doc = pointer_rules!()]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_player_set_parameter(
    player: *mut AshfxPlayer,
    playback: AshfxPlaybackId,
    parameter: *const c_char,
    numbers: *const f64,
    count: u32,
) -> AshfxResult {
    // SAFETY: the caller's promises.
    guard("ashfx_player_set_parameter", || unsafe {
        let player = &mut exclusive(player, "player")?.0;
        let name = text(parameter, "parameter")?;
        let numbers = array(numbers, count as usize, "numbers")?;
        check_playing(player.set_parameter(PlaybackId::from_bits(playback), name, numbers)?)
    })
}

/// Sets a texture parameter of a playing clip, with the results of `ashfx_player_set_parameter`.
/// `texture` must not be 0.
#[doc = pointer_rules!()]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_player_set_texture(
    player: *mut AshfxPlayer,
    playback: AshfxPlaybackId,
    parameter: *const c_char,
    texture: AshfxTextureId,
) -> AshfxResult {
    // SAFETY: the caller's promises.
    guard("ashfx_player_set_texture", || unsafe {
        let player = &mut exclusive(player, "player")?.0;
        let name = text(parameter, "parameter")?;
        // Elsewhere 0 stands for none. Here it would only fail later, in every frame.
        if texture == 0 {
            return Err(Failure::new(AshfxResult::InvalidHandle, "`texture` must not be 0"));
        }
        let playback = PlaybackId::from_bits(playback);
        check_playing(player.set_texture(playback, name, TextureId::from_bits(texture))?)
    })
}
