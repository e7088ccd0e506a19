//! The first bytes of a packed clip, which tell it from other files and from a damaged one.

use super::codec::{Field, Reader, damaged};
use crate::{
    error::{Error, Result, check_count},
    limits::MAX_PACKED_BYTES,
};

/// Its line ending and its first byte show a transfer that took the file for text.
pub(crate) const MAGIC: &[u8; 8] = b"\x89ashfx\r\n";
/// The newest format, which is the one that is written.
const VERSION: u32 = 2;
/// The magic, the version, and the length and the checksum of what follows.
const HEADER_BYTES: usize = 20;

/// The whole file that has these contents.
#[cfg(feature = "scene")]
pub(super) fn with_header(contents: &[u8]) -> Result<Vec<u8>> {
    check_length(HEADER_BYTES + contents.len())?;
    let numbers = [VERSION, contents.len() as u32, crc32fast::hash(contents)];
    Ok([MAGIC, numbers.map(u32::to_le_bytes).as_flattened(), contents].concat())
}

/// A reader of what follows the header, if that is as the header says.
pub(super) fn contents(file: &[u8]) -> Result<Reader<'_>> {
    let cut_off = Error::ClipCutOff { length: file.len() };
    if !MAGIC.starts_with(&file[..file.len().min(MAGIC.len())]) {
        return Err(Error::NotPackedClip);
    }
    let (header, contents) = file.split_at_checked(HEADER_BYTES).ok_or(cut_off.clone())?;
    let mut numbers = Reader::new(&header[MAGIC.len()..], VERSION);
    let [version, length, checksum] = <[u32; 3]>::read(&mut numbers)?;
    if version > VERSION {
        return Err(Error::ClipTooNew { version, newest: VERSION });
    }
    check_length(file.len())?;
    match contents.len() {
        _ if version == 0 => Err(damaged("there is no version 0")),
        actual if actual < length as usize => Err(cut_off),
        actual if actual > length as usize => Err(damaged("more bytes follow its end")),
        _ if crc32fast::hash(contents) != checksum => Err(damaged("its checksum does not match")),
        _ => Ok(Reader::new(contents, version)),
    }
}

fn check_length(bytes: usize) -> Result<()> {
    check_count("bytes of a packed clip", bytes, MAX_PACKED_BYTES)
}
