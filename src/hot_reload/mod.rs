//! Effects that are one `.frag` file, compiled while the program runs.

mod effect;
mod file;
pub(crate) mod stages;
mod watcher;

pub use effect::GlslEffect;
pub(crate) use file::ShaderFile;
pub use watcher::FileWatcher;
