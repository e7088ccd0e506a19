//! Textures, and the uploads that fill them.

use ash::vk;
use glam::UVec2;
use slotmap::SecondaryMap;

use super::{
    buffer::Buffer,
    commands::Commands,
    descriptors::Set,
    factory::Factory,
    garbage::{Garbage, Tracked},
    image::{Image, ImageSpec, Layer},
    memory::Purpose,
};
use crate::{
    draw::ImageState,
    error::Result,
    geometry::extent,
    handle::Key,
    resources::{Role, TextureDesc, TextureSource, unsupported},
};

pub(super) struct Texture {
    pub set: Set,
    /// `None` for a view of the host's.
    _image: Option<Image>,
}

struct Upload {
    staging: Buffer,
    to: Layer,
    size: UVec2,
    /// `None` for the stand-in.
    texture: Option<Key>,
    is_recorded: bool,
}

pub(super) struct Textures {
    pub registered: SecondaryMap<Key, Tracked<Texture>>,
    /// Magenta. A draw that declared no reads has it in place of the copies.
    pub stand_in: Image,
    /// Kept until their frame can no longer be abandoned.
    uploads: Vec<Tracked<Upload>>,
}

impl Textures {
    pub fn new(factory: &Factory) -> Result<Self> {
        let (stand_in, upload) =
            stage(factory, "undeclared read", UVec2::ONE, &[255, 0, 255, 255])?;
        Ok(Self { registered: SecondaryMap::new(), stand_in, uploads: vec![upload] })
    }

    pub fn add(&mut self, factory: &Factory, key: Key, desc: &TextureDesc<'_>) -> Result<()> {
        let (view, staged) = match desc.source {
            TextureSource::Pixels(size, bytes) => {
                let staged = stage(factory, desc.name, size, bytes)?;
                (staged.0.view.handle, Some(staged))
            }
            TextureSource::View(view, format) => {
                let filtered = vk::FormatFeatureFlags::SAMPLED_IMAGE_FILTER_LINEAR;
                if !factory.context.supports(format, filtered) {
                    return Err(unsupported(Role::Texture, format));
                }
                (view, None)
            }
        };
        // SAFETY: the view was just made, or the host vouched for it in `TextureDesc::view`.
        let set = unsafe { factory.layouts.texture_set(desc.name, view) }?;
        let image = staged.map(|(image, upload)| {
            self.uploads.push_mut(upload).texture = Some(key);
            image
        });
        self.registered.insert(key, factory.garbage.track(Texture { set, _image: image }));
        Ok(())
    }

    pub fn remove(&mut self, garbage: &mut Garbage, key: Key) {
        let upload = self.uploads.iter().position(|upload| upload.texture == Some(key));
        garbage.retire(upload.map(|index| self.uploads.swap_remove(index)));
        garbage.retire(self.registered.remove(key));
    }

    /// Ends a frame whose recordings were submitted.
    pub fn commit(&mut self, garbage: &mut Garbage) {
        for upload in self.uploads.extract_if(.., |upload| upload.is_recorded) {
            garbage.retire(Some(upload));
        }
    }

    pub fn abandon(&mut self) {
        self.uploads.iter_mut().for_each(|upload| upload.is_recorded = false);
    }

    /// Records the uploads that are still due, leaving their textures ready to sample.
    ///
    /// # Safety
    ///
    /// `commands` is outside a render pass.
    pub unsafe fn record_uploads(&mut self, commands: &mut Commands<'_>) {
        let due = self.uploads.iter().filter(|upload| !upload.is_recorded);
        if due.clone().next().is_none() {
            return;
        }
        let none = vk::AccessFlags::empty();
        let new =
            ImageState::new(vk::ImageLayout::UNDEFINED, vk::PipelineStageFlags::TOP_OF_PIPE, none);
        let (filled, ready) = (ImageState::TRANSFER_DST, ImageState::SHADER_READ);
        // SAFETY: the images are the library's and new, and the buffers hold all their texels.
        unsafe {
            commands.begin_label("ashfx uploads", Commands::COPY_COLOR);
            commands.barrier(due.clone().map(|upload| (upload.to, new, filled)));
            for upload in due.clone() {
                let region = vk::BufferImageCopy::default()
                    .image_subresource(upload.to.for_copy())
                    .image_extent(extent(upload.size).into());
                commands.device.cmd_copy_buffer_to_image(
                    commands.buffer,
                    upload.staging.handle(),
                    upload.to.image,
                    filled.layout(),
                    &[region],
                );
            }
            commands.barrier(due.map(|upload| (upload.to, filled, ready)));
            commands.end_label();
        }
        self.uploads.iter_mut().for_each(|upload| upload.is_recorded = true);
    }
}

fn stage(
    factory: &Factory,
    name: &str,
    size: UVec2,
    pixels: &[u8],
) -> Result<(Image, Tracked<Upload>)> {
    let spec = ImageSpec {
        name,
        purpose: Purpose::Texture,
        format: vk::Format::R8G8B8A8_UNORM,
        size,
        samples: vk::SampleCountFlags::TYPE_1,
        usage: vk::ImageUsageFlags::TRANSFER_DST,
    };
    let image = Image::new(&factory.context, &spec)?;
    let (name, usage) = (&format!("upload of {name}"), vk::BufferUsageFlags::TRANSFER_SRC);
    let mut staging = Buffer::new(&factory.context, name, pixels.len(), usage)?;
    staging.write(0, pixels);
    let upload = Upload { staging, to: image.layer, size, texture: None, is_recorded: false };
    Ok((image, factory.garbage.track(upload)))
}
