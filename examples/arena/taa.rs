//! A small temporal antialiasing pass, which takes less of its history where effects marked the mask.

use std::rc::Rc;

use anyhow::Result;
use ash::vk::{self, ImageAspectFlags as Aspect, ImageUsageFlags as Usage};
use ashfx::{
    Camera, ImageState, bytemuck,
    glam::{Mat4, UVec2, Vec2, vec2},
};
use host::{Attachments, Gpu, Image, Pass, Pipeline, PipelineDesc};

use crate::textures::{STALE, Texture};

/// How many places in a pixel the jitter visits.
const PHASES: u32 = 8;

#[derive(Clone, Copy)]
pub struct Switches {
    pub has_taa: bool,
    pub has_mask: bool,
}

/// The block in `taa.frag`.
#[derive(Clone, Copy, bytemuck::NoUninit)]
#[repr(C)]
struct Constants {
    to_earlier: Mat4,
    has_history: u32,
    has_mask: u32,
    padding: [u32; 2],
}

/// What the frames so far have come to. Its two images take turns, and rest in `SHADER_READ`.
pub struct History {
    images: [(Attachments, Texture); 2],
    frames: u32,
    /// That of the last frame, unless it had no TAA.
    camera: Option<Camera>,
}

impl History {
    /// `camera`, moved by this frame's fraction of a pixel.
    pub fn jittered(&self, camera: Camera) -> Camera {
        let index = self.frames % PHASES + 1;
        let pixels = vec2(halton(index, 2), halton(index, 3)) - 0.5;
        let size: Vec2 = self.images[0].1.image.size().as_vec2();
        Camera::new(
            Mat4::from_translation((2.0 * pixels / size).extend(0.0)) * camera.view_projection(),
        )
    }

    pub fn forget(&mut self) {
        self.camera = None;
    }
}

pub struct Taa {
    pipeline: Pipeline,
    pass: Pass,
    set_layout: vk::DescriptorSetLayout,
    gpu: Rc<Gpu>,
}

impl Taa {
    /// `set_layout` is that of a [`Texture`], and outlives this.
    pub fn new(
        gpu: &Rc<Gpu>,
        format: vk::Format,
        set_layout: vk::DescriptorSetLayout,
    ) -> Result<Self> {
        let pass = Pass::without_depth(gpu, format)?;
        let desc = PipelineDesc {
            vertex: include_str!("screen.vert"),
            fragment: concat!(include_str!("taa.frag"), include_str!("taa.glsl")),
            push_size: size_of::<Constants>(),
            set_layouts: &[set_layout; 4],
            ..PipelineDesc::default()
        };
        Ok(Self { pipeline: Pipeline::new(gpu, &pass, &desc)?, pass, set_layout, gpu: gpu.clone() })
    }

    pub fn new_history(&self, size: UVec2) -> Result<History> {
        let image = || -> Result<_> {
            let usage = Usage::COLOR_ATTACHMENT | Usage::SAMPLED;
            let info = Image::info(self.pass.color_format, size);
            let texture = Texture::at_rest(&self.gpu, self.set_layout, info.usage(usage))?;
            // SAFETY: the view has the pass's format, and is dropped after the attachments.
            let attachments =
                unsafe { self.pass.attach(&[*texture.view], texture.image.extent()) }?;
            Ok((attachments, texture))
        };
        Ok(History { images: [image()?, image()?], frames: 0, camera: None })
    }

    /// Adds a frame to `history`, and returns the set of the result. `camera` has no jitter.
    ///
    /// # Safety
    ///
    /// `commands` is being recorded outside a pass. The three images are in `SHADER_READ`.
    pub unsafe fn resolve(
        &self,
        commands: vk::CommandBuffer,
        history: &mut History,
        camera: Camera,
        [picture, depth, mask]: [&Texture; 3],
        has_mask: bool,
    ) -> vk::DescriptorSet {
        let earlier = history.camera.replace(camera);
        history.frames = history.frames.wrapping_add(1);
        history.images.swap(0, 1);
        let [(attachments, result), (_, past)] = &history.images;
        // In `f32`, a still camera would not quite find its own pixels.
        let matrix = |camera: Camera| camera.view_projection().as_dmat4();
        let constants = Constants {
            to_earlier: (matrix(earlier.unwrap_or(camera)) * matrix(camera).inverse()).as_mat4(),
            has_history: earlier.is_some().into(),
            has_mask: has_mask.into(),
            padding: [0; 2],
        };
        let drawn = ImageState::COLOR_ATTACHMENT;
        // SAFETY: the caller's promises, and the pipeline was made for this pass and these constants.
        unsafe {
            host::transition(commands, &result.image, Aspect::COLOR, STALE, drawn);
            self.pass.record(commands, attachments, || {
                self.pipeline.bind(commands, &[picture.set, depth.set, mask.set, past.set]);
                self.pipeline.push(commands, &constants);
                self.gpu.device.cmd_draw(commands, 3, 1, 0, 0);
            });
            host::transition(
                commands,
                &result.image,
                Aspect::COLOR,
                drawn,
                ImageState::SHADER_READ,
            );
        }
        result.set
    }
}

/// The digits of `index` in `base`, mirrored about the point. Such numbers fill 0 to 1 evenly.
fn halton(index: u32, base: u32) -> f32 {
    match index {
        0 => 0.0,
        _ => ((index % base) as f32 + halton(index / base, base)) / base as f32,
    }
}
