//! Effects that are fired and forgotten.

use std::ffi::c_char;

use ashfx::{Easing, Manga, PlaybackId, Player, Shockwave, Tween};
use bytemuck::CheckedBitPattern;

use crate::{
    boundary::{choice, exclusive, guard, output, shared},
    error::{AshfxResult, Failure, Outcome},
    frame::draw,
    growable::{init, read},
    instances::AshfxInstance,
    renderer::{AshfxRenderer, enter},
    values::{AshfxPlaybackId, Bool32},
};

/// Plays clips and effects, timed by your clock. It belongs to no renderer. Its limit on flashes
/// makes harm to photosensitive players less likely, but is not a certification of any kind.
pub struct AshfxPlayer(pub(crate) Player);

/// How a value moves from its start to its end.
#[derive(Clone, Copy, CheckedBitPattern)]
#[repr(u32)]
pub enum AshfxEasing {
    /// At one speed.
    Linear = 0,
    /// Slowly at first.
    In = 1,
    /// Slowly at the end.
    Out = 2,
    /// Slowly at both ends.
    InOut = 3,
    /// Not at all, until it jumps at the end.
    Step = 4,
    /// Overshoots the end by a tenth of the distance, and comes back.
    Back = 5,
    /// Pulls back by a tenth of the distance, and then goes to the end.
    BackIn = 6,
    /// Reaches the end quickly, and oscillates about it like a spring.
    Elastic = 7,
    /// As a ball that falls on the end, and bounces three times.
    Bounce = 8,
}

/// `AshfxEasing` in the header, before it is checked.
pub type RawEasing = u32;

/// How long a playback takes, and how it moves.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct AshfxTween {
    struct_size: u32,
    /// Its curve.
    easing: RawEasing,
    /// Whether it stays at its end until it is cancelled, as a cloak may.
    hold: Bool32,
    /// In seconds.
    duration: f64,
}

growable!(AshfxTween ends with duration);

impl AshfxTween {
    fn to_tween(self) -> Outcome<Tween> {
        let easing = match choice(self.easing, "easing")? {
            AshfxEasing::Linear => Easing::Linear,
            AshfxEasing::In => Easing::In,
            AshfxEasing::Out => Easing::Out,
            AshfxEasing::InOut => Easing::InOut,
            AshfxEasing::Step => Easing::Step,
            AshfxEasing::Back => Easing::Back,
            AshfxEasing::BackIn => Easing::BackIn,
            AshfxEasing::Elastic => Easing::Elastic,
            AshfxEasing::Bounce => Easing::Bounce,
        };
        Ok(Tween::new(self.duration).easing(easing).hold(self.hold.get()))
    }
}

/// Runs the body of the entry point `call` on a player.
///
/// # Safety
///
/// `player` is null, or is alive and not in use on another thread.
unsafe fn change(
    call: &str,
    player: *mut AshfxPlayer,
    body: impl FnOnce(&mut Player),
) -> AshfxResult {
    // SAFETY: the caller's promise.
    guard(call, || unsafe { exclusive(player, "player") }.map(|player| body(&mut player.0)))
}

/// The same for a call that starts a playback, whose handle the host need not take.
///
/// # Safety
///
/// The pointers follow the pointer rules.
pub(crate) unsafe fn start(
    call: &str,
    player: *mut AshfxPlayer,
    playback: *mut AshfxPlaybackId,
    body: impl FnOnce(&mut Player) -> Outcome<PlaybackId>,
) -> AshfxResult {
    // SAFETY: the caller's promise.
    guard(call, || unsafe {
        let playback = if playback.is_null() { &mut 0 } else { output(playback, "playback")? };
        *playback = body(&mut exclusive(player, "player")?.0)?.to_bits();
        Ok(())
    })
}

/// The same for a playback that follows a tween.
///
/// # Safety
///
/// The pointers follow the pointer rules.
unsafe fn start_tween(
    call: &str,
    player: *mut AshfxPlayer,
    tween: *const AshfxTween,
    playback: *mut AshfxPlaybackId,
    body: impl FnOnce(&mut Player, Tween) -> Outcome<PlaybackId>,
) -> AshfxResult {
    // SAFETY: the caller's promise.
    unsafe {
        start(call, player, playback, |player| body(player, read(tween, "tween")?.to_tween()?))
    }
}

/// Fills in the defaults.
#[doc = pointer_rules!()]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_tween_init(out: *mut AshfxTween, struct_size: usize) -> AshfxResult {
    // SAFETY: the caller's promises.
    unsafe { init("ashfx_tween_init", out, struct_size) }
}

/// Creates a player with nothing playing, which allows three flashes a second.
#[doc = pointer_rules!()]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_player_create(player: *mut *mut AshfxPlayer) -> AshfxResult {
    // SAFETY: the caller's promises.
    guard("ashfx_player_create", || unsafe {
        let player = output(player, "player")?;
        *player = Box::into_raw(Box::new(AshfxPlayer(Player::new())));
        Ok(())
    })
}

/// Destroys a player.
///
/// # Safety
///
/// It is not used again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_player_destroy(player: *mut AshfxPlayer) -> AshfxResult {
    // SAFETY: the caller's promises.
    guard("ashfx_player_destroy", || unsafe {
        exclusive(player, "player").map(|player| drop(Box::from_raw(player)))
    })
}

/// Fires a copy of an instance of "shockwave" or "manga" at `now`. `playback` may be null.
///
/// A shockwave grows from its centre to the instance's values, while its strength falls to 0. A
/// manga hit's impact falls from the instance's to 0. Past the flash limit a hit is dropped, which
/// is no failure, and its handle is 0.
#[doc = pointer_rules!()]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_player_fire_instance(
    player: *mut AshfxPlayer,
    now: f64,
    instance: *const AshfxInstance,
    tween: *const AshfxTween,
    playback: *mut AshfxPlaybackId,
) -> AshfxResult {
    // SAFETY: the caller's promises.
    unsafe {
        start_tween("ashfx_player_fire_instance", player, tween, playback, |player, tween| {
            let effect = &shared(instance, "instance")?.effect;
            if let Some(shockwave) = effect.typed::<Shockwave>() {
                Ok(player.fire_shockwave(now, shockwave, tween)?)
            } else if let Some(manga) = effect.typed::<Manga>() {
                Ok(player.fire_manga(now, manga, tween)?.unwrap_or_default())
            } else {
                Err(Failure::invalid("instance", "a shockwave or a manga"))
            }
        })
    }
}

/// Starts to fade a copy of an instance of "cloak" at `now`, from its own progress to `progress`.
/// `playback` may be null.
#[doc = pointer_rules!()]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_player_fade_instance(
    player: *mut AshfxPlayer,
    now: f64,
    instance: *const AshfxInstance,
    progress: f32,
    tween: *const AshfxTween,
    playback: *mut AshfxPlaybackId,
) -> AshfxResult {
    // SAFETY: the caller's promises.
    unsafe {
        start_tween("ashfx_player_fade_instance", player, tween, playback, |player, tween| {
            Ok(player.fade_cloak(now, shared(instance, "instance")?.typed()?, progress, tween)?)
        })
    }
}

/// Gives a fading cloak all the values of `instance` but its progress, so that it can follow its
/// wearer. If there is no such fade, which may be so once it has ended, the result is
/// `ASHFX_RESULT_INVALID_HANDLE`.
#[doc = pointer_rules!()]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_player_update_instance(
    player: *mut AshfxPlayer,
    playback: AshfxPlaybackId,
    instance: *const AshfxInstance,
) -> AshfxResult {
    // SAFETY: the caller's promises.
    guard("ashfx_player_update_instance", || unsafe {
        let player = &mut exclusive(player, "player")?.0;
        let cloak = shared(instance, "instance")?.typed()?;
        if player.update_cloak(PlaybackId::from_bits(playback), cloak)? {
            return Ok(());
        }
        Err(Failure::new(AshfxResult::InvalidHandle, "`playback` is not a fade of this player"))
    })
}

/// Whether a playback is drawn at `now`.
#[doc = pointer_rules!()]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_player_is_playing(
    player: *const AshfxPlayer,
    playback: AshfxPlaybackId,
    now: f64,
    is_playing: *mut Bool32,
) -> AshfxResult {
    // SAFETY: the caller's promises.
    guard("ashfx_player_is_playing", || unsafe {
        let is_playing = output(is_playing, "is_playing")?;
        let player = shared(player, "player")?;
        *is_playing = player.0.is_playing(PlaybackId::from_bits(playback), now).into();
        Ok(())
    })
}

/// One of the playbacks that were left out of the latest frame that drew the player, because a
/// texture was removed, for instance, or the view had no camera. Count `index` up from 0 until
/// `playback` is 0. `cause` says why, and so does `ashfx_error_message` after this call. Each is
/// tried again in every frame until it ends or is cancelled.
#[doc = pointer_rules!()]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_player_get_failure(
    player: *mut AshfxPlayer,
    index: u32,
    playback: *mut AshfxPlaybackId,
    cause: *mut AshfxResult,
) -> AshfxResult {
    // SAFETY: the caller's promises.
    guard("ashfx_player_get_failure", || unsafe {
        let playback = output(playback, "playback")?;
        let cause = output(cause, "cause")?;
        if let Some(found) = exclusive(player, "player")?.0.failures().get(index as usize) {
            let failure = Failure::from(found.error.clone());
            failure.publish();
            *playback = found.playback.to_bits();
            *cause = failure.code;
        }
        Ok(())
    })
}

/// Removes a playback at once, with its particles and ribbons.
#[doc = pointer_rules!()]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_player_cancel(
    player: *mut AshfxPlayer,
    playback: AshfxPlaybackId,
) -> AshfxResult {
    // SAFETY: the caller's promises.
    unsafe {
        change("ashfx_player_cancel", player, |player| {
            player.cancel(PlaybackId::from_bits(playback))
        })
    }
}

/// Removes all playbacks at once.
#[doc = pointer_rules!()]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_player_cancel_all(player: *mut AshfxPlayer) -> AshfxResult {
    // SAFETY: the caller's promises.
    unsafe { change("ashfx_player_cancel_all", player, |player| player.cancel_all()) }
}

/// The most manga hits and flashes of clips that show in any one second; 0 drops them all. A clip
/// plays on without a flash that is dropped.
#[doc = pointer_rules!()]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_player_set_flash_limit(
    player: *mut AshfxPlayer,
    hits_per_second: u32,
) -> AshfxResult {
    // SAFETY: the caller's promises.
    unsafe {
        change("ashfx_player_set_flash_limit", player, |player| {
            player.set_flash_limit(hits_per_second)
        })
    }
}

/// With this on, a manga hit has no white flash and does not cut in: it swells to a third of its
/// impact, and fades. That holds in clips too, whose `flashes` stay at 0.
#[doc = pointer_rules!()]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_player_set_no_flash(
    player: *mut AshfxPlayer,
    no_flash: Bool32,
) -> AshfxResult {
    // SAFETY: the caller's promises.
    unsafe {
        change("ashfx_player_set_no_flash", player, |player| player.set_no_flash(no_flash.get()))
    }
}

/// With this on, a manga hit neither shakes nor zooms, and a clip's `shakes` stay at 0.
#[doc = pointer_rules!()]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_player_set_no_shake(
    player: *mut AshfxPlayer,
    no_shake: Bool32,
) -> AshfxResult {
    // SAFETY: the caller's promises.
    unsafe {
        change("ashfx_player_set_no_shake", player, |player| player.set_no_shake(no_shake.get()))
    }
}

/// Adds all that a player is playing, as one effect. Call it once in every frame, for each view.
/// What is in the 3D world is drawn first, from far to near, unless it is out of view. The rest
/// follows in the order it was fired, but manga hits and clips that are `on_top` last. A playback that
/// cannot be drawn is left out, which is no failure of this call: see `ashfx_player_get_failure`.
#[doc = pointer_rules!()]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_draw_player(
    renderer: *mut AshfxRenderer,
    player: *const AshfxPlayer,
    name: *const c_char,
) -> AshfxResult {
    // SAFETY: the caller's promises.
    unsafe {
        enter("ashfx_draw_player", renderer, |state| {
            draw(&mut state.renderer, &shared(player, "player")?.0, name)
        })
    }
}
