//! Holds Ctrl-C back for the moments in which a temporary file exists.

use std::{
    ffi::c_int,
    sync::atomic::{AtomicI32, Ordering},
};

const SIGNALS: [c_int; 2] = [libc::SIGINT, libc::SIGTERM];
const NONE: c_int = 0;

static RECEIVED: AtomicI32 = AtomicI32::new(NONE);

extern "C" fn remember(signal: c_int) {
    RECEIVED.store(signal, Ordering::SeqCst);
}

/// Runs `work` to its end. A request to stop that came meanwhile takes effect then.
pub fn postponed<T>(work: impl FnOnce() -> T) -> T {
    let handler = remember as extern "C" fn(c_int) as libc::sighandler_t;
    // SAFETY: the handler only stores to an atomic, which is allowed at any moment.
    let before = SIGNALS.map(|signal| unsafe { libc::signal(signal, handler) });
    let result = work();
    for (signal, handler) in SIGNALS.into_iter().zip(before) {
        // SAFETY: it is the handler that this signal had.
        unsafe { libc::signal(signal, handler) };
    }
    let received = RECEIVED.swap(NONE, Ordering::SeqCst);
    if received != NONE {
        // SAFETY: it does what the signal would have done when it came.
        unsafe { libc::raise(received) };
    }
    result
}
