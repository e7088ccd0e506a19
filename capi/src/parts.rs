//! Drawing a part of what a player plays, and asking where its playbacks are.

use std::ffi::c_char;

use ashfx::{Part, PlaybackId, Visibility};
use bytemuck::CheckedBitPattern;

use crate::{
    boundary::{check_pointer, choice, output, shared},
    error::{AshfxResult, Failure, Outcome},
    frame::draw,
    growable::{check_size, init, read, write},
    player::AshfxPlayer,
    renderer::{AshfxRenderer, enter},
    values::{AshfxPlaybackId, AshfxVec3, Bool32},
};

/// Which of a player's layers `ashfx_draw_player_part` draws.
#[derive(Clone, Copy, CheckedBitPattern)]
#[repr(u32)]
pub enum AshfxPartKind {
    /// Everything: the 3D world, and then the screen.
    All = 0,
    /// What is in the 3D world, from far to near.
    World = 1,
    /// Everything that is not in the 3D world: flat and full-screen layers, and then those that are
    /// on top. The view still needs its camera if any playback is in the world.
    Screen = 2,
    /// The playbacks in the 3D world whose distance is at least `near_distance` and less than
    /// `far_distance`. Opaque layers, such as water, are in the part whose `far_distance` is
    /// infinite.
    Distances = 3,
    /// The opaque layers of the 3D world, such as water. Draw this before any `WORLD_OF` part.
    Opaque = 4,
    /// The layers that `playback` has in the 3D world. The `OPAQUE` and `SCREEN` parts draw its
    /// other layers.
    WorldOf = 5,
    /// All of `playback`.
    Playback = 6,
}

/// `AshfxPartKind` in the header, before it is checked.
pub type RawPartKind = u32;

/// A part of what a player plays. The fields that its kind does not name are ignored.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct AshfxPart {
    struct_size: u32,
    /// Default: all.
    kind: RawPartKind,
    // Not `near` and `far`, which are macros in `windows.h`.
    /// The least distance. Default: 0.
    near_distance: f32,
    /// The distance at which the part ends. Default: infinity.
    far_distance: f32,
    /// The playback to draw. A playback that has ended draws nothing, which is not an error.
    playback: AshfxPlaybackId,
}

growable!(AshfxPart ends with playback);

impl Default for AshfxPart {
    fn default() -> Self {
        Self {
            struct_size: 0,
            kind: AshfxPartKind::All as u32,
            near_distance: 0.0,
            far_distance: f32::INFINITY,
            playback: 0,
        }
    }
}

impl AshfxPart {
    fn to_part(self) -> Outcome<Part> {
        let (near, far) = (self.near_distance, self.far_distance);
        let playback = PlaybackId::from_bits(self.playback);
        Ok(match choice(self.kind, "kind")? {
            AshfxPartKind::All => Part::All,
            AshfxPartKind::World => Part::World,
            AshfxPartKind::Screen => Part::Screen,
            AshfxPartKind::Distances if near <= far => Part::Distances { near, far },
            AshfxPartKind::Distances => {
                let wanted = "a number that is at most `far_distance`";
                return Err(Failure::invalid("near_distance", wanted));
            }
            AshfxPartKind::Opaque => Part::Opaque,
            AshfxPartKind::WorldOf => Part::WorldOf(playback),
            AshfxPartKind::Playback => Part::Playback(playback),
        })
    }
}

/// A playback's distance and bounds in the 3D world, and whether the camera can see it.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct AshfxVisibility {
    struct_size: u32,
    /// False if the playback is outside the view frustum.
    is_in_view: Bool32,
    /// From the eye to `center`, which is what the player sorts by. For an orthographic camera it
    /// is from the near plane.
    distance: f32,
    /// The centre of a sphere that holds all that the playback draws in the world, from start to
    /// end.
    center: AshfxVec3,
    /// The radius of that sphere. It is infinite if a layer has no bounds.
    radius: f32,
    /// The playback that this describes.
    playback: AshfxPlaybackId,
}

growable!(AshfxVisibility ends with playback);

impl From<Visibility> for AshfxVisibility {
    fn from(Visibility { playback, distance, bounds, is_in_view, .. }: Visibility) -> Self {
        Self {
            struct_size: 0,
            is_in_view: is_in_view.into(),
            distance,
            center: bytemuck::cast(bounds.center),
            radius: bounds.radius,
            playback: playback.to_bits(),
        }
    }
}

/// Fills in the defaults.
#[doc = pointer_rules!()]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_part_init(out: *mut AshfxPart, struct_size: usize) -> AshfxResult {
    // SAFETY: the caller's promises.
    unsafe { init("ashfx_part_init", out, struct_size) }
}

/// Adds a part of what a player is playing, in place of `ashfx_draw_player`, so that your own passes
/// can go between the parts. Draw each layer once in a frame: the world and the screen, for instance.
#[doc = pointer_rules!()]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_draw_player_part(
    renderer: *mut AshfxRenderer,
    player: *const AshfxPlayer,
    part: *const AshfxPart,
    name: *const c_char,
) -> AshfxResult {
    // SAFETY: the caller's promises.
    unsafe {
        enter("ashfx_draw_player_part", renderer, |state| {
            let player = &shared(player, "player")?.0;
            draw(&mut state.renderer, &player.part(read(part, "part")?.to_part()?), name)
        })
    }
}

/// Gets a playback's distance and bounds for the camera of the open recording.
/// `visibility->playback` is 0 if it is not playing, has nothing in the 3D world, or the view has
/// no camera.
#[doc = pointer_rules!()]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_get_visibility(
    renderer: *mut AshfxRenderer,
    player: *const AshfxPlayer,
    playback: AshfxPlaybackId,
    visibility: *mut AshfxVisibility,
    struct_size: usize,
) -> AshfxResult {
    // SAFETY: the caller's promises.
    unsafe {
        enter("ashfx_get_visibility", renderer, |state| {
            let (player, playback) =
                (&shared(player, "player")?.0, PlaybackId::from_bits(playback));
            let found = state.renderer.with_frame(|frame| player.visibility(frame, playback))?;
            let found = found.map(AshfxVisibility::from).unwrap_or_default();
            write(found, visibility, struct_size, "visibility")
        })
    }
}

/// Lists the playbacks in the 3D world that the open recording's camera can see, from far to near.
///
/// It sets `count` to how many there are, and writes no more than `capacity` of them to `visibilities`,
/// whose elements are `struct_size` bytes each. With a capacity of 0, `visibilities` may be null.
#[doc = pointer_rules!()]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_get_visible_playbacks(
    renderer: *mut AshfxRenderer,
    player: *const AshfxPlayer,
    visibilities: *mut AshfxVisibility,
    struct_size: usize,
    capacity: u32,
    count: *mut u32,
) -> AshfxResult {
    // SAFETY: the caller's promises.
    unsafe {
        enter("ashfx_get_visible_playbacks", renderer, |state| {
            let count = output(count, "count")?;
            let player = &shared(player, "player")?.0;
            check_size::<AshfxVisibility>(struct_size)?;
            if capacity > 0 {
                check_pointer(visibilities.cast::<u32>(), "visibilities")?;
            }
            state
                .renderer
                .with_frame(|frame| player.visible_playbacks(frame, &mut state.visibilities))?;
            for (index, &found) in state.visibilities.iter().take(capacity as usize).enumerate() {
                let place = visibilities.byte_add(index * struct_size);
                write(found.into(), place, struct_size, "visibilities")?;
            }
            *count = state.visibilities.len() as u32;
            Ok(())
        })
    }
}
