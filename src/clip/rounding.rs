//! When a clock counts as having reached a time that a file gives.
//!
//! Neither is exact: 0.7 % 0.4 is a little under 0.3, and the second frame of 30 a second is typed as
//! 0.0667. Compared exactly, a flipbook would show one cell twice and skip the next.

use crate::easing::wrapped;

/// It covers a time that was typed with four decimals.
const SECONDS: f64 = 5e-5;

/// How far short of the end of `span` seconds a clock may be, and count as being there. It is less
/// for a very short span, which would otherwise be skipped.
pub(super) fn allowance(span: f64) -> f64 {
    SECONDS.min(0.01 * span)
}

/// How far `time` is into a loop of `period` seconds. What all but ends a lap begins the next.
pub(super) fn within_loop(time: f64, period: f64) -> f64 {
    let within = wrapped(time, period);
    if period - within <= allowance(period) { 0.0 } else { within }
}
