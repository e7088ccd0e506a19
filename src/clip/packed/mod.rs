//! A clip as one file that needs no compiler, image decoder or file system.
//! `docs/packing.md` gives its layout.

mod codec;
mod header;
mod old_shake;
mod read;
mod records;
mod solid;
mod texture;
mod values;
#[cfg(feature = "scene")]
mod write;

#[cfg(feature = "scene")]
pub(crate) use self::{
    header::MAGIC,
    texture::{Channels, PackedTexture},
    write::pack,
};
