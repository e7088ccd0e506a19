//! What a game does to a playback's place and time while it plays.

use ashfx::{PlaybackId, Player};

use crate::{
    boundary::{exclusive, guard},
    clips::{AshfxPlace, check_playing, read_place},
    error::{AshfxResult, Outcome},
    player::AshfxPlayer,
    values::AshfxPlaybackId,
};

/// Runs the body of the entry point `call`, which returns whether it found its playback.
///
/// # Safety
///
/// `player` is null, or is alive and not in use on another thread.
unsafe fn control(
    call: &str,
    player: *mut AshfxPlayer,
    body: impl FnOnce(&mut Player) -> Outcome<bool>,
) -> AshfxResult {
    // SAFETY: the caller's promise.
    guard(call, || check_playing(body(&mut unsafe { exclusive(player, "player") }?.0)?))
}

/// As `ashfx_player_move_clip`, but the clip jumps there, so it leaves no particles or ribbon along
/// the way.
#[doc = pointer_rules!()]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_player_teleport_clip(
    player: *mut AshfxPlayer,
    playback: AshfxPlaybackId,
    place: *const AshfxPlace,
) -> AshfxResult {
    // SAFETY: the caller's promises.
    unsafe {
        control("ashfx_player_teleport_clip", player, |player| {
            Ok(player.teleport_clip(PlaybackId::from_bits(playback), read_place(place)?)?)
        })
    }
}

/// Ends a playback gently at `now`: it plays its outro, if it has one, and its particles and ribbons
/// live out their lives. If there is no such playback, which may be so once it has ended, the result
/// is `ASHFX_RESULT_INVALID_HANDLE`.
#[doc = pointer_rules!()]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_player_stop(
    player: *mut AshfxPlayer,
    playback: AshfxPlaybackId,
    now: f64,
) -> AshfxResult {
    // SAFETY: the caller's promises.
    unsafe {
        control("ashfx_player_stop", player, |player| {
            Ok(player.stop(PlaybackId::from_bits(playback), now)?)
        })
    }
}

/// Sets the seed of a playback's random numbers. By default each firing gets a different seed, in
/// the same sequence in every run of the game.
#[doc = pointer_rules!()]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_player_set_seed(
    player: *mut AshfxPlayer,
    playback: AshfxPlaybackId,
    seed: u32,
) -> AshfxResult {
    // SAFETY: the caller's promises.
    unsafe {
        control("ashfx_player_set_seed", player, |player| {
            Ok(player.set_seed(PlaybackId::from_bits(playback), seed))
        })
    }
}

/// Sets the speed of the whole player from `now` on. It multiplies each playback's own speed, and 0
/// pauses them all.
#[doc = pointer_rules!()]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_player_set_speed(
    player: *mut AshfxPlayer,
    now: f64,
    speed: f64,
) -> AshfxResult {
    // SAFETY: the caller's promises.
    unsafe {
        control("ashfx_player_set_speed", player, |player| {
            Ok(player.set_speed(now, speed).map(|()| true)?)
        })
    }
}

/// Sets the speed of one playback from `now` on. 0 pauses it.
#[doc = pointer_rules!()]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_player_set_playback_speed(
    player: *mut AshfxPlayer,
    playback: AshfxPlaybackId,
    now: f64,
    speed: f64,
) -> AshfxResult {
    // SAFETY: the caller's promises.
    unsafe {
        control("ashfx_player_set_playback_speed", player, |player| {
            Ok(player.set_playback_speed(PlaybackId::from_bits(playback), now, speed)?)
        })
    }
}

/// All playbacks stand still for `seconds` from `now`, and then go on from where they were.
#[doc = pointer_rules!()]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_player_hit_stop(
    player: *mut AshfxPlayer,
    now: f64,
    seconds: f64,
) -> AshfxResult {
    // SAFETY: the caller's promises.
    unsafe {
        control("ashfx_player_hit_stop", player, |player| {
            Ok(player.hit_stop(now, seconds).map(|()| true)?)
        })
    }
}

/// Freezes one playback for `seconds` from `now`. Those seconds pass at the player's speed.
#[doc = pointer_rules!()]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_player_hit_stop_playback(
    player: *mut AshfxPlayer,
    playback: AshfxPlaybackId,
    now: f64,
    seconds: f64,
) -> AshfxResult {
    // SAFETY: the caller's promises.
    unsafe {
        control("ashfx_player_hit_stop_playback", player, |player| {
            Ok(player.hit_stop_playback(PlaybackId::from_bits(playback), now, seconds)?)
        })
    }
}
