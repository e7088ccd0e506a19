//! What makes a draw a mistake.

use super::{Draw, Handle, Painter, Reads, reads::check_reads};
use crate::{
    error::{Error, Result, check_finite, check_range},
    handle::Key,
    limits::{MAX_SIGMA, MAX_TEXTURES},
    resources::{Encoding, Role, Shader, Surface, unsupported},
};

impl Painter<'_> {
    #[inline(always)]
    pub(super) fn shader_key(&self, draw: &Draw<'_>) -> Result<Key> {
        self.resources.shaders.key(draw.shader.0, "shader")
    }

    /// Checks all of a draw but its shape, so that a mistake shows even while it is off screen.
    /// `key` is its shader's, and it comes after this many scratch `passes`.
    #[inline(always)]
    pub(super) fn check(
        &self,
        draw: &Draw<'_>,
        key: Key,
        surface: Surface,
        passes: usize,
    ) -> Result<()> {
        let shader = &self.resources.shaders[key];
        if shader.surface != surface {
            return Err(Error::mismatch(
                &shader.name,
                "was not registered for this shape or canvas format, or kind of pass",
            ));
        }
        if draw.push.len() != shader.push_size as usize {
            return Err(Error::PushConstantSize {
                shader: shader.name.clone(),
                expected: shader.push_size,
                given: draw.push.len(),
            });
        }
        if shader.predates_hdr {
            self.check_not_hdr(shader)?;
        }
        check_range("variant", draw.variant, 0, shader.variants - 1)?;
        check_range("slot", draw.slots.highest, 0, MAX_TEXTURES - 1)?;
        for (slot, handle) in draw.slots.iter() {
            match handle {
                Handle::Texture(texture) => {
                    let key = self.resources.textures.key(texture.0, "texture")?;
                    match self.resources.textures[key].srgb_format {
                        Some(format) if shader.data_slots.contains(&slot) => {
                            return Err(unsupported(Role::DataTexture, format));
                        }
                        _ => key,
                    }
                }
                Handle::Canvas(canvas) => self.canvas_key(canvas)?,
                Handle::Scratch(pass) if (pass as usize) < passes => continue,
                Handle::Scratch(_) => {
                    return Err(Error::invalid("scratch", "the number of an earlier pass"));
                }
            };
        }
        if draw.reads_depth {
            self.check_depth(draw, shader)?;
        }
        if self.may_read_screen(draw, shader) {
            self.check_screen()?;
        }
        check_reads(draw.reads)?;
        if draw.blur.is_some() || draw.levels.is_some() || shader.reads_filtered() {
            self.check_filters(draw, key)?;
        }
        if let Some(distance) = draw.soft {
            check_range("soft", distance, 0.0, f32::MAX)?;
        }
        if let Some(distance) = draw.near_radius {
            check_range("near_fade", distance, 0.0, f32::MAX)?;
        }
        if let Some(art) = draw.art {
            art.check()?;
        }
        check_finite("uv", draw.uv.is_finite())
    }

    #[inline(always)]
    pub(super) fn may_read_screen(&self, draw: &Draw<'_>, shader: &Shader) -> bool {
        let may_read = match draw.reads {
            Reads::Nothing => false,
            _ if draw.infers_reads() => shader.bounds.get().may_read() || draw.slots.has_scratch(),
            _ => true,
        };
        may_read
            || shader.reads_filtered()
            || shader.blends_itself_in(self.view.encoding)
            || self.view.blends_apart(shader)
    }

    /// For a draw that reads the screen.
    #[inline(always)]
    pub(super) fn check_screen(&self) -> Result<()> {
        match self.view.has_readable_screen() {
            true => Ok(()),
            false => self.view.target.require("target", ash::vk::ImageUsageFlags::TRANSFER_SRC),
        }
    }

    /// Checks that a draw declares the blur and the levels that its shader reads.
    #[inline]
    fn check_filters(&self, draw: &Draw<'_>, shader: Key) -> Result<()> {
        draw.blur.map_or(Ok(()), |sigma| check_range("blur", sigma, 0.0, MAX_SIGMA))?;
        draw.levels.map_or(Ok(()), |level| check_range("levels", level, 0.0, f32::MAX))?;
        let shader = &self.resources.shaders[shader];
        let reason = if !shader.reads_filtered() {
            return Ok(());
        } else if matches!(shader.surface, Surface::Canvas(_)) {
            "is in a step, which cannot read the screen blurred or at a level"
        } else if shader.reads_blurred && draw.blur.is_none() {
            "calls `ashfx_screen_blurred`, so its draw must set `blur`"
        } else if shader.reads_levels && draw.levels.is_none() {
            "calls `ashfx_screen_level`, so its draw must set `levels`"
        } else {
            return Ok(());
        };
        Err(Error::mismatch(&shader.name, reason))
    }

    #[cold]
    fn check_not_hdr(&self, shader: &Shader) -> Result<()> {
        let encoding = shader.surface.encoding(self.view.encoding);
        if encoding == Encoding::Pq || encoding.white_level(self.view.white_level) != 1.0 {
            let reason = "was built with an `ashfx.glsl` that has no white level or HDR10; \
                compile it again against today's";
            return Err(Error::mismatch(&shader.name, reason));
        }
        Ok(())
    }

    fn check_depth(&self, draw: &Draw<'_>, reader: &Shader) -> Result<()> {
        // A mesh that leaves the screen must not turn a draw into a mistake, nor must being the first.
        let is_3d = self.list.was_given_3d || draw.is_in_3d();
        let is_empty = self.view.target.depth.is_none() && is_3d;
        if !self.has_readable_depth() && !is_empty {
            return Err(Error::DepthNotReadable);
        }
        if reader.reads_distance { self.camera().map(drop) } else { Ok(()) }
    }
}
