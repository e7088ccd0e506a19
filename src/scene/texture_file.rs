//! A texture as a scene names it: a path, or a table with a path and how to sample it.

use std::path::PathBuf;

use super::{Result, source::Node};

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
}
