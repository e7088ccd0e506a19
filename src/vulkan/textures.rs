//! Textures, and the uploads that fill them.

use ash::vk;
use glam::UVec2;
use slotmap::SecondaryMap;

use super::{
    buffer::Buffer,
    commands::{Barrier, Commands},
    factory::Factory,
    garbage::{Garbage, Tracked},
    image::{DeviceImage, ImageLayer},
};
use crate::{
    draw::ImageState,
    error::Result,
    geometry::extent,
    handle::Key,
    resources::{
        ImageSpec, Pixels, Purpose, Role, TextureContents, TextureDesc, TextureRole,
        texels::{Channel, add_levels, level_sizes, premultiply},
        unsupported,
    },
};

pub(super) struct Texture {
    pub as_data: vk::ImageView,
    pub as_color: vk::ImageView,
    /// None for a view of the host's, and one where it serves both roles.
    _images: Vec<DeviceImage>,
}

struct Upload {
    /// Every mip level, one after another.
    staging: Buffer,
    texel_bytes: u64,
    to: ImageLayer,
    size: UVec2,
    /// `None` for `magenta` and `white`.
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
            stage(factory, "undeclared read", UVec2::ONE, &[[255u8, 0, 255, 255]])?;
        let (white, white_upload) = stage(factory, "empty slot", UVec2::ONE, &[[255u8; 4]])?;
        let uploads = vec![magenta_upload, white_upload];
        Ok(Self { registered: SecondaryMap::new(), magenta, white, uploads })
    }

    pub fn add(&mut self, factory: &Factory, key: Key, desc: &TextureDesc<'_>) -> Result<()> {
        let staged = match desc.contents {
            TextureContents::Pixels(size, Pixels::Rgba8(pixels)) => {
                stage_roles(factory, desc, size, pixels)?
            }
            TextureContents::Pixels(size, Pixels::Rgba16(pixels)) => {
                stage_roles(factory, desc, size, pixels)?
            }
            TextureContents::View(view, format) => {
                check_filtered(factory, format)?;
                let texture = Texture { as_data: view, as_color: view, _images: Vec::new() };
                self.registered.insert(key, factory.garbage.track(texture));
                return Ok(());
            }
        };
        let mut images = Vec::new();
        for (image, upload) in staged {
            self.uploads.push_mut(upload).texture = Some(key);
            images.push(image);
        }
        let [as_data, as_color] = [0, images.len() - 1].map(|index| images[index].sampled_view());
        self.registered
            .insert(key, factory.garbage.track(Texture { as_data, as_color, _images: images }));
        Ok(())
    }

    pub fn remove(&mut self, garbage: &mut Garbage, key: Key) {
        for upload in self.uploads.extract_if(.., |upload| upload.texture == Some(key)) {
            garbage.retire(Some(upload));
        }
        garbage.retire(self.registered.remove(key));
    }

    /// Notes that the recording being made uses the uploads that are due, and their textures.
    pub fn note_uploads(&mut self, garbage: &Garbage) {
        for upload in self.uploads.iter_mut().filter(|upload| !upload.is_recorded) {
            garbage.note_use(upload);
            if let Some(texture) = upload.texture {
                garbage.note_use(&mut self.registered[texture]);
            }
        }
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
                let mut offset = 0;
                for (level, size) in (0..upload.to.levels).zip(level_sizes(upload.size)) {
                    let region = vk::BufferImageCopy::default()
                        .buffer_offset(offset)
                        .image_subresource(upload.to.for_copy().mip_level(level))
                        .image_extent(extent(size).into());
                    commands.device.cmd_copy_buffer_to_image(
                        commands.buffer,
                        upload.staging.handle(),
                        upload.to.image,
                        filled.layout(),
                        &[region],
                    );
                    offset += u64::from(size.element_product()) * upload.texel_bytes;
                }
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

type Staged = (DeviceImage, Tracked<Upload>);

/// The image for data and then that for colour, or one that serves both.
fn stage_roles<C: Channel>(
    factory: &Factory,
    desc: &TextureDesc<'_>,
    size: UVec2,
    channels: &[C],
) -> Result<Vec<Staged>> {
    let given: &[[C; 4]] = channels.as_chunks().0;
    if desc.role == Some(TextureRole::Data) {
        return Ok(vec![stage(factory, desc.name, size, given)?]);
    }
    let mut color = given.to_vec();
    if !desc.is_premultiplied {
        premultiply(&mut color);
    }
    let mut staged = Vec::new();
    if desc.role.is_none() && color != given {
        staged.push(stage(factory, &format!("{} as data", desc.name), size, given)?);
    }
    add_levels(&mut color, size);
    staged.push(stage(factory, desc.name, size, &color)?);
    Ok(staged)
}

/// `texels` are the top level, or all the levels.
fn stage<C: Channel>(
    factory: &Factory,
    name: &str,
    size: UVec2,
    texels: &[[C; 4]],
) -> Result<Staged> {
    let format = if size_of::<C>() == 1 {
        vk::Format::R8G8B8A8_UNORM
    } else {
        vk::Format::R16G16B16A16_UNORM
    };
    check_filtered(factory, format)?;
    let spec = ImageSpec {
        name,
        purpose: Purpose::Texture,
        format,
        size,
        samples: vk::SampleCountFlags::TYPE_1,
        usage: vk::ImageUsageFlags::TRANSFER_DST,
    };
    let has_levels = texels.len() > size.element_product() as usize;
    let levels = if has_levels { level_sizes(size).count() as u32 } else { 1 };
    let image = DeviceImage::with_levels(&factory.context, &spec, levels)?;
    let name = &format!("upload of {name}");
    let usage = vk::BufferUsageFlags::TRANSFER_SRC;
    let mut staging = Buffer::new(&factory.context, name, size_of_val(texels), usage)?;
    staging.write(0, bytemuck::cast_slice(texels));
    let texel_bytes = size_of::<[C; 4]>() as u64;
    let upload =
        Upload { staging, texel_bytes, to: image.layer, size, texture: None, is_recorded: false };
    Ok((image, factory.garbage.track(upload)))
}

fn check_filtered(factory: &Factory, format: vk::Format) -> Result<()> {
    match factory.context.supports(format, vk::FormatFeatureFlags::SAMPLED_IMAGE_FILTER_LINEAR) {
        true => Ok(()),
        false => Err(unsupported(Role::Texture, format)),
    }
}
