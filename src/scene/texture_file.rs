//! A texture as a scene names it: a path, or a table with a path and how to sample it.

use std::{error::Error, path::PathBuf};

use glam::UVec2;

use super::{error::Result, toml_file::Node};
use crate::clip::{Channels, PackedTexture};

const FILTERS: [(&str, bool); 2] = [("linear", false), ("nearest", true)];

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct TextureFile {
    pub path: PathBuf,
    pub is_nearest: bool,
    pub repeats: Option<bool>,
}

impl TextureFile {
    pub fn read(node: Node<'_>) -> Result<Self> {
        if !node.is_table() {
            return Ok(Self { path: node.path()?, is_nearest: false, repeats: None });
        }
        node.allow(&["path", "filter", "repeat"])?;
        Ok(Self {
            path: node.require("path")?.path()?,
            is_nearest: node.get("filter").map_or(Ok(false), |it| it.choice(&FILTERS))?,
            repeats: node.get("repeat").map(|it| it.toggle()).transpose()?,
        })
    }

    pub fn decode(&self) -> std::result::Result<Decoded, Box<dyn Error>> {
        let image = super::images::decode(&self.path)?;
        let size = UVec2::new(image.width(), image.height());
        let channels = match image.color().bytes_per_pixel() / image.color().channel_count() {
            1 => Channels::Bytes,
            2 => Channels::Words,
            _ => Channels::Light,
        };
        let pixels = match channels {
            Channels::Bytes => image.into_rgba8().into_raw(),
            _ => image.into_rgba16().iter().flat_map(|channel| channel.to_le_bytes()).collect(),
        };
        Ok(Decoded { size, channels, pixels })
    }

    pub fn packed<'a>(&self, image: &'a Decoded) -> PackedTexture<'a> {
        PackedTexture {
            name: self.path.file_name().unwrap_or_default().to_string_lossy().into(),
            size: image.size,
            channels: image.channels,
            is_nearest: self.is_nearest,
            repeats: self.repeats,
            pixels: &image.pixels,
        }
    }
}

/// Its pixels as a packed clip has them.
pub(super) struct Decoded {
    size: UVec2,
    channels: Channels,
    pixels: Vec<u8>,
}
