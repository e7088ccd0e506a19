//! The one place where panics are caught and the host's pointers and enums are checked.

use std::{
    ffi::{CStr, c_char},
    mem::MaybeUninit,
    panic::{AssertUnwindSafe, catch_unwind},
};

use ashfx::ash::vk;
use bytemuck::CheckedBitPattern;

use crate::{
    error::{AshfxResult, Failure, Outcome},
    log::{AshfxLogLevel, Log},
};

/// Runs the body of the entry point `call`.
pub(crate) fn guard(call: &str, body: impl FnOnce() -> Outcome) -> AshfxResult {
    guard_and_log(call, Log::default(), body)
}

/// The same, and a failure also goes to `log`.
pub(crate) fn guard_and_log(call: &str, log: Log, body: impl FnOnce() -> Outcome) -> AshfxResult {
    let outcome = catch_unwind(AssertUnwindSafe(body)).unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        let text = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no message");
        Err(Failure::new(AshfxResult::Panic, format!("a bug in ashfx: {text}")))
    });
    let Err(mut failure) = outcome else { return AshfxResult::Ok };
    failure.message = format!("{call}: {}", failure.message);
    failure.publish();
    log.write(AshfxLogLevel::Error, &failure.message);
    failure.code
}

pub(crate) fn check_pointer<T>(pointer: *const T, name: &str) -> Outcome {
    if pointer.is_null() {
        Err(Failure::null(name))
    } else if !pointer.is_aligned() {
        Err(Failure::invalid(name, "aligned for its type"))
    } else {
        Ok(())
    }
}

/// Refuses a null Vulkan handle.
pub(crate) fn handle<H: vk::Handle + Copy>(handle: H, name: &str) -> Outcome<H> {
    if handle.is_null() { Err(Failure::null(name)) } else { Ok(handle) }
}

/// Refuses `flags` that have a bit outside `known`.
pub(crate) fn check_flags(flags: u64, known: u64) -> Outcome {
    let unknown = flags & !known;
    if unknown == 0 {
        return Ok(());
    }
    Err(Failure::new(
        AshfxResult::InvalidEnum,
        format!("`flags` is {flags}, which has an unknown bit"),
    ))
}

pub(crate) fn has_flag(flags: u64, flag: u64) -> bool {
    flags & flag != 0
}

/// Checks a number that was given as the enum `E`.
pub(crate) fn choice<E: CheckedBitPattern>(raw: u32, name: &str) -> Outcome<E> {
    bytemuck::checked::try_cast(raw).map_err(|_| {
        Failure::new(
            AshfxResult::InvalidEnum,
            format!("`{name}` is {raw}, which is not in its enum"),
        )
    })
}

/// # Safety
///
/// `pointer` is null, or points to a `T` that nothing writes during `'a`.
pub(crate) unsafe fn shared<'a, T>(pointer: *const T, name: &str) -> Outcome<&'a T> {
    // SAFETY: it was just checked, and the caller's promise.
    check_pointer(pointer, name).map(|()| unsafe { &*pointer })
}

/// # Safety
///
/// `pointer` is null, or points to a `T` that nothing else uses during `'a`.
pub(crate) unsafe fn exclusive<'a, T>(pointer: *mut T, name: &str) -> Outcome<&'a mut T> {
    // SAFETY: it was just checked, and the caller's promise.
    check_pointer(pointer, name).map(|()| unsafe { &mut *pointer })
}

/// Zeroes an output, so that it is defined after a failure too, and lends it.
///
/// # Safety
///
/// `pointer` is null, or points to room for a `T` that nothing else uses during `'a`.
pub(crate) unsafe fn output<'a, T: Default>(pointer: *mut T, name: &str) -> Outcome<&'a mut T> {
    // SAFETY: the caller's promise.
    Ok(unsafe { exclusive(pointer.cast::<MaybeUninit<T>>(), name) }?.write(T::default()))
}

/// An array, which may be null if it is empty.
///
/// # Safety
///
/// `pointer` is null, or points to `count` values that nothing writes during `'a`.
pub(crate) unsafe fn array<'a, T>(pointer: *const T, count: usize, name: &str) -> Outcome<&'a [T]> {
    if count == 0 {
        return Ok(&[]);
    }
    check_pointer(pointer, name)?;
    if std::alloc::Layout::array::<T>(count).is_err() {
        return Err(Failure::invalid(name, "of a size that fits in memory"));
    }
    // SAFETY: it was just checked, and the caller's promise.
    Ok(unsafe { std::slice::from_raw_parts(pointer, count) })
}

/// A name, or `None` for null.
///
/// # Safety
///
/// `pointer` is null, or points to a C string that nothing writes during `'a`.
pub(crate) unsafe fn optional_name<'a>(pointer: *const c_char) -> Outcome<Option<&'a str>> {
    // SAFETY: the caller's promise.
    (!pointer.is_null()).then(|| unsafe { text(pointer, "name") }).transpose()
}

/// A string that must be given.
///
/// # Safety
///
/// As for `optional_name`.
pub(crate) unsafe fn text<'a>(pointer: *const c_char, name: &str) -> Outcome<&'a str> {
    check_pointer(pointer, name)?;
    // SAFETY: it is not null, and the caller's promise.
    unsafe { CStr::from_ptr(pointer) }.to_str().map_err(|_| Failure::invalid(name, "UTF-8"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::error::ashfx_error_message;

    fn message() -> String {
        // SAFETY: the message is a C string.
        unsafe { optional_name(ashfx_error_message()) }.unwrap().unwrap().to_owned()
    }

    #[test]
    fn a_panic_becomes_a_code_and_a_message() {
        assert_eq!(guard("ashfx_call", || panic!("index {}", 7)), AshfxResult::Panic);
        assert_eq!(message(), "ashfx_call: a bug in ashfx: index 7");
    }

    #[test]
    fn a_long_message_is_cut_between_characters() {
        guard("ab", || Err(Failure::new(AshfxResult::Other, "é".repeat(1000))));
        assert_eq!(message(), format!("ab: {}", "é".repeat(253)));
    }

    #[test]
    fn each_thread_has_its_own_message() {
        guard("here", || Err(Failure::null("this")));
        assert_eq!(std::thread::spawn(message).join().unwrap(), "");
        assert_eq!(message(), "here: `this` must not be null");
    }
}
