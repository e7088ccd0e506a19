//! Effects that are one `.frag` file, compiled while the program runs.

mod effect;
mod program;
mod watcher;

pub use effect::GlslEffect;
#[cfg(test)]
pub(crate) use program::variables;
pub use watcher::FileWatcher;
