//! A texture as a scene names it: a path, a table with a path and how to sample it, or data.

use std::{
    error::Error,
    fmt,
    path::{Path, PathBuf},
};

use glam::UVec2;

use super::{
    data_texture::{self, DataTexture},
    error::Result,
    images::Decoded,
    toml_file::{Node, TomlFile},
};
use crate::{
    clip::{Channels, PackedTexture},
    resources::Wrap,
};

const FILTERS: [(&str, bool); 2] = [("linear", false), ("nearest", true)];

/// Gives `read` a value that stands by itself.
pub(super) fn with_node<T>(toml: &str, read: impl FnOnce(Node<'_>) -> Result<T>) -> Result<T> {
    let text = format!("texture = {}", toml.trim_start());
    read(TomlFile::new(Path::new("texture"), &text)?.root().require("texture")?)
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Source {
    Image(PathBuf),
    /// Its whole table, as TOML.
    Data(String),
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Image(path) => path.display().fmt(f),
            Self::Data(_) => f.write_str("a texture that is written as data"),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct TextureFile {
    pub source: Source,
    /// What making it costs, as `MAX_DATA_TEXTURE_SAMPLES` counts.
    pub samples: u64,
    pub is_nearest: bool,
    pub bleeds: Option<bool>,
    pub wrap: Option<Wrap>,
}

impl TextureFile {
    /// Whether a table is a texture's.
    pub fn is_in(table: Node<'_>) -> bool {
        data_texture::KINDS.iter().chain(&["path"]).any(|key| table.get(key).is_some())
    }

    pub fn read(node: Node<'_>) -> Result<Self> {
        let (source, samples) = if !node.is_table() {
            (Source::Image(node.path()?), 0)
        } else if node.get("path").is_none() && Self::is_in(node) {
            let samples = DataTexture::read(node)?.samples();
            (Source::Data(node.to_toml()?.to_string()), samples)
        } else {
            let others = if Self::is_in(node) { &[][..] } else { &data_texture::KINDS };
            node.allow(&[&["path", "filter", "repeat", "bleed"], others].concat())?;
            (Source::Image(node.require("path")?.path()?), 0)
        };
        let bleeds = match source {
            Source::Image(_) => node.get("bleed").map(|it| it.toggle()).transpose()?,
            // Its clear texels have the colours that were asked for.
            Source::Data(_) => Some(false),
        };
        let wrap = |it: Node<'_>| match it.text() {
            Ok(_) => it.choice(&[("mirror", Wrap::Mirror)]),
            Err(_) => it.toggle().map(Wrap::repeating_if),
        };
        Ok(Self {
            source,
            samples,
            is_nearest: node.get("filter").map_or(Ok(false), |it| it.choice(&FILTERS))?,
            bleeds,
            wrap: node.get("repeat").map(wrap).transpose()?,
        })
    }

    pub fn path(&self) -> Option<&Path> {
        if let Source::Image(path) = &self.source { Some(path) } else { None }
    }

    pub fn decode(&self) -> Result<Decoded, Box<dyn Error>> {
        let image = match &self.source {
            Source::Image(path) => super::images::decode(path)?,
            Source::Data(toml) => return Ok(with_node(toml, DataTexture::read)?.pixels()),
        };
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
        let file_name = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().into();
        PackedTexture {
            name: self.path().map_or_else(|| "written as data".into(), file_name),
            size: image.size,
            channels: image.channels,
            is_nearest: self.is_nearest,
            bleeds: self.bleeds,
            wrap: self.wrap,
            pixels: image.pixels.as_slice().into(),
        }
    }
}
