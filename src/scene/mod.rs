//! Scene files: a frame or a short animation, as TOML. It needs the feature `scene`.
//!
//! A scene is a [`Script`](crate::Script) with a backdrop, so a [`Clip`](crate::Clip)'s file is
//! read, edited and saved as one too.
//!
//! ```no_run
//! # fn host(fx: &mut ashfx::Renderer, target: ashfx::TargetId) -> Result<(), Box<dyn std::error::Error>> {
//! let mut scene = ashfx::scene::Scene::load(fx, "scene.toml")?;
//! scene.set_time(1.5)?;
//! let mut frame = fx.begin_frame(scene.view(target), scene.time())?;
//! scene.draw(&mut frame)?;
//! # Ok(()) }
//! ```

mod backdrop;
mod brushes;
mod cameras;
mod clip_keys;
mod clip_run;
mod data_texture;
mod document;
mod error;
mod files;
mod gltf_file;
mod images;
#[cfg(feature = "godot")]
mod imported;
mod keyframes;
mod layers;
mod loaded;
mod meshes;
mod noise;
mod pack;
mod parameters;
mod placement;
mod preview;
mod save;
mod texture_file;
mod toml_file;
mod tree;
mod variation;

pub use self::{error::SceneError, files::add_texture, loaded::Scene};
