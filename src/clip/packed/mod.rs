//! A clip as one file that needs no compiler, image decoder or file system.
//! `docs/clips.md` gives its layout.

mod codec;
mod load;
mod records;

use glam::UVec2;

use self::codec::{Field, Reader};
use super::script::Script;
use crate::{
    error::{Error, Result, check_count},
    limits::MAX_PACKED_BYTES,
    shader::pragmas::Pragmas,
};

/// Its line ending and its first byte show a transfer that took the file for text.
pub(crate) const MAGIC: &[u8; 8] = b"\x89ashfx\r\n";
/// The newest format, which is the one that is written.
const VERSION: u32 = 1;
/// The magic, the version, and the length and the checksum of what follows.
const HEADER_BYTES: usize = 20;

/// Pixels and code stay in the bytes that they were read from.
pub(crate) struct Packed<'a> {
    pub textures: Vec<PackedTexture<'a>>,
    pub shaders: Vec<PackedShader<'a>>,
    pub script: Script,
}

pub(crate) struct PackedTexture<'a> {
    pub name: String,
    pub size: UVec2,
    pub has_16_bits: bool,
    pub is_nearest: bool,
    pub repeats: Option<bool>,
    /// RGBA with straight alpha, from the top row down.
    pub pixels: &'a [u8],
}

pub(crate) struct PackedShader<'a> {
    pub name: String,
    pub is_for_meshes: bool,
    pub has_stand_ins: bool,
    pub fragment: &'a [u8],
    pub vertex: Option<&'a [u8]>,
    pub pragmas: Pragmas,
}

impl<'a> Packed<'a> {
    /// It refuses what `read` would.
    #[cfg(feature = "scene")]
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let mut bytes = vec![0; HEADER_BYTES];
        self.write(&mut bytes);
        let (header, contents) = bytes.split_at_mut(HEADER_BYTES);
        let numbers = [VERSION, contents.len() as u32, crc32fast::hash(contents)];
        header.copy_from_slice(&[MAGIC, numbers.map(u32::to_le_bytes).as_flattened()].concat());
        Packed::from_bytes(&bytes)?;
        Ok(bytes)
    }

    fn from_bytes(bytes: &'a [u8]) -> Result<Self> {
        let cut_off = Error::ClipCutOff { length: bytes.len() };
        if !MAGIC.starts_with(&bytes[..bytes.len().min(MAGIC.len())]) {
            return Err(Error::NotPackedClip);
        }
        let (header, contents) = bytes.split_at_checked(HEADER_BYTES).ok_or(cut_off.clone())?;
        let [version, length, checksum] =
            <[u32; 3]>::read(&mut Reader::new(&header[MAGIC.len()..]))?;
        if version > VERSION {
            return Err(Error::ClipTooNew { version, newest: VERSION });
        }
        check_count("bytes of a packed clip", bytes.len(), MAX_PACKED_BYTES)?;
        let fault = match contents.len() {
            _ if version == 0 => "there is no version 0",
            actual if actual < length as usize => return Err(cut_off),
            actual if actual > length as usize => "more bytes follow its end",
            _ if crc32fast::hash(contents) != checksum => "its checksum does not match",
            _ => return Reader::new(contents).read_all(),
        };
        Err(Error::ClipDamaged { reason: fault })
    }
}
