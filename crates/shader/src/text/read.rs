//! From a file's bytes to its text.

use std::{fs, io::Read, path::Path};

use crate::limits::MAX_SOURCE_BYTES;

/// A file's text, with no byte order mark and every line ending as `\n`. Bytes that are not UTF-8
/// become U+FFFD, which does no harm in a comment. An error names the file.
pub fn read_source(path: &Path) -> Result<String, String> {
    let bytes = read_bytes(path).map_err(|cause| format!("{}: {cause}", path.display()))?;
    let text = String::from_utf8_lossy(&bytes);
    let text = text.trim_start_matches('\u{feff}').replace('\0', " ");
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}

fn read_bytes(path: &Path) -> Result<Vec<u8>, Box<dyn std::error::Error>> {
    // Opening a pipe would wait for its other end.
    if !fs::metadata(path)?.is_file() {
        return Err("not a file".into());
    }
    let mut bytes = Vec::new();
    fs::File::open(path)?.take(u64::from(MAX_SOURCE_BYTES) + 1).read_to_end(&mut bytes)?;
    if bytes.len() > MAX_SOURCE_BYTES as usize {
        return Err(too_many_bytes().into());
    }
    let encoding = match bytes[..] {
        [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] => "UTF-32",
        [0xff, 0xfe, ..]
        | [0xfe, 0xff, ..]
        | [1..=255, 0, 1..=255, 0, ..]
        | [0, 1..=255, 0, 1..=255, ..] => "UTF-16",
        _ => return Ok(bytes),
    };
    Err(format!("the text is {encoding}; save it as UTF-8").into())
}

pub(crate) fn too_many_bytes() -> String {
    format!("a shader and its includes may have at most {MAX_SOURCE_BYTES} bytes")
}
