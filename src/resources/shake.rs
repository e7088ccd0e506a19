//! The shader that moves the picture by the sum of a recording's shakes.

use glam::Vec2;

use super::{Shader, ShaderDesc};
use crate::error::Result;

pub(super) fn shader() -> Result<Shader> {
    ShaderDesc::new("shake", spirv!("shake.frag")).push_size(size_of::<Vec2>()).inspect()
}
