//! Textures, and the uploads that fill them.

use ash::vk;
use glam::UVec2;
use slotmap::SecondaryMap;

use super::{
    buffer::Buffer,
    commands::{Barrier, Commands},
    factory::Factory,
    garbage::{Garbage, Tracked},
    image::{DeviceImage, Layer},
};
use crate::{
    draw::ImageState,
    error::Result,
    geometry::extent,
    handle::Key,
    resources::{ImageSpec, Purpose, Role, TextureDesc, TextureSource, unsupported},
};

pub(super) struct Texture {
    pub view: vk::ImageView,
    /// `None` for a view of the host's.
    _image: Option<DeviceImage>,
}

struct Upload {
    staging: Buffer,
    to: Layer,
    size: UVec2,
    /// `None` for the two stand-ins.
    texture: Option<Key>,
    is_recorded: bool,
}

pub(super) struct Textures {
    pub registered: SecondaryMap<Key, Tracked<Texture>>,
    /// What a draw that declared no reads has in place of the copies.
    pub magenta: DeviceImage,
    /// What an empty slot holds.
    pub white: DeviceImage,
    /// Kept until their frame can no longer be abandoned.
    uploads: Vec<Tracked<Upload>>,
}

impl Textures {
    pub fn new(factory: &Factory) -> Result<Self> {
        let (magenta, magenta_upload) =
            stage(factory, "undeclared read", UVec2::ONE, &[255, 0, 255, 255])?;
        let (white, white_upload) = stage(factory, "empty slot", UVec2::ONE, &[255; 4])?;
        let uploads = vec![magenta_upload, white_upload];
        Ok(Self { registered: SecondaryMap::new(), magenta, white, uploads })
    }

    pub fn add(&mut self, factory: &Factory, key: Key, desc: &TextureDesc<'_>) -> Result<()> {
        let texture = match desc.source {
            TextureSource::Pixels(size, bytes) => {
                let (image, upload) = stage(factory, desc.name, size, bytes)?;
                self.uploads.push_mut(upload).texture = Some(key);
                Texture { view: image.sampled_view(), _image: Some(image) }
            }
            TextureSource::View(view, format) => {
                let filtered = vk::FormatFeatureFlags::SAMPLED_IMAGE_FILTER_LINEAR;
                if !factory.context.supports(format, filtered) {
                    return Err(unsupported(Role::Texture, format));
                }
                Texture { view, _image: None }
            }
        };
        self.registered.insert(key, factory.garbage.track(texture));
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
        let filled = ImageState::TRANSFER_DST;
        let ready = ImageState::SHADER_READ;
        // SAFETY: the images are the library's and new, and the buffers hold all their texels.
        unsafe {
            commands.begin_label("ashfx uploads", Commands::COPY_COLOR);
            commands.barrier(due.clone().map(|upload| Barrier {
                layer: upload.to,
                from: new,
                to: filled,
            }));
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
            commands.barrier(due.map(|upload| Barrier {
                layer: upload.to,
                from: filled,
                to: ready,
            }));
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
) -> Result<(DeviceImage, Tracked<Upload>)> {
    let spec = ImageSpec {
        name,
        purpose: Purpose::Texture,
        format: vk::Format::R8G8B8A8_UNORM,
        size,
        samples: vk::SampleCountFlags::TYPE_1,
        usage: vk::ImageUsageFlags::TRANSFER_DST,
    };
    let image = DeviceImage::new(&factory.context, &spec)?;
    let name = &format!("upload of {name}");
    let usage = vk::BufferUsageFlags::TRANSFER_SRC;
    let mut staging = Buffer::new(&factory.context, name, pixels.len(), usage)?;
    staging.write(0, pixels);
    let upload = Upload { staging, to: image.layer, size, texture: None, is_recorded: false };
    Ok((image, factory.garbage.track(upload)))
}
