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
        GivenPicture, ImageSpec, KeptPicture, Pixels, Purpose, Role, TextureContents, TextureDesc,
        TextureForm, TextureForms, texels::level_sizes, unsupported,
    },
};

pub(super) struct Texture {
    forms: TextureForms,
    /// For each form, its view once it has one.
    views: [Option<vk::ImageView>; TextureForm::ALL.len()],
    /// None for a view of the host's.
    images: Vec<DeviceImage>,
    /// Until every form has been made.
    picture: Option<KeptPicture>,
}

impl Texture {
    fn new(forms: TextureForms) -> Self {
        Self { forms, views: [None; _], images: Vec::new(), picture: None }
    }

    #[inline]
    fn view(&self, wanted: TextureForm) -> Option<vk::ImageView> {
        self.views[self.forms.serving(wanted) as usize]
    }

    fn has_every_form(&self) -> bool {
        TextureForm::ALL.into_iter().all(|form| self.view(form).is_some())
    }

    fn set_image(&mut self, form: TextureForm, image: DeviceImage) -> vk::ImageView {
        *self.views[form as usize].insert(self.images.push_mut(image).sampled_view())
    }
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
    /// What the target that was added last samples as colour.
    pub likely_color: TextureForm,
    /// Kept until their frame can no longer be abandoned.
    uploads: Vec<Tracked<Upload>>,
}

impl Textures {
    pub fn new(factory: &Factory) -> Result<Self> {
        let plain = |name, color: [u8; 4]| {
            stage(factory, name, UVec2::ONE, vk::Format::R8G8B8A8_UNORM, Pixels::Rgba8(&color))
        };
        let (magenta, magenta_upload) = plain("undeclared read", [255, 0, 255, 255])?;
        let (white, white_upload) = plain("empty slot", [255; 4])?;
        let uploads = vec![magenta_upload, white_upload];
        let likely_color = TextureForm::EncodedColor;
        Ok(Self { registered: SecondaryMap::new(), magenta, white, likely_color, uploads })
    }

    /// Makes the form of its colour that is likely to be drawn, and that of its data. Any other
    /// waits for its first use.
    pub fn add(&mut self, factory: &Factory, key: Key, desc: &TextureDesc<'_>) -> Result<()> {
        let color = self.likely_color;
        let (size, pixels) = match desc.contents {
            TextureContents::Pixels(size, pixels) => (size, pixels),
            TextureContents::View(view, format) => {
                check_filtered(factory, format)?;
                let texture =
                    Texture { views: [Some(view); _], ..Texture::new(TextureForms::OF_VIEW) };
                self.registered.insert(key, factory.garbage.track(texture));
                return Ok(());
            }
        };
        let TextureDesc { name, is_premultiplied, holds_light, .. } = *desc;
        let picture = GivenPicture { name, size, pixels, is_premultiplied, holds_light };
        let forms = TextureForms::of(desc, pixels);
        let mut texture = Texture::new(forms);
        let mut uploads = Vec::new();
        for form in [TextureForm::Data, color] {
            // Data that has no image of its own is not worth a second form of the colour.
            let is_due = form == color || forms.serving(form) == form;
            if is_due && texture.view(form).is_none() {
                let (image, upload) = stage_form(factory, key, &picture, forms.serving(form))?;
                texture.set_image(forms.serving(form), image);
                uploads.push(upload);
            }
        }
        if !texture.has_every_form() {
            texture.picture = Some(picture.keep()?);
        }
        self.uploads.append(&mut uploads);
        self.registered.insert(key, factory.garbage.track(texture));
        Ok(())
    }

    /// The view of a texture that serves as `wanted`, which is made on first use.
    #[inline]
    pub fn view(
        &mut self,
        factory: &Factory,
        key: Key,
        wanted: TextureForm,
    ) -> Result<vk::ImageView> {
        self.registered[key].view(wanted).map_or_else(|| self.make_form(factory, key, wanted), Ok)
    }

    #[cold]
    fn make_form(
        &mut self,
        factory: &Factory,
        key: Key,
        wanted: TextureForm,
    ) -> Result<vk::ImageView> {
        let texture = &mut *self.registered[key];
        let form = texture.forms.serving(wanted);
        let picture = texture.picture.as_ref().expect("it is kept until every form is made");
        let (image, upload) = stage_form(factory, key, &picture.given(), form)?;
        self.uploads.push(upload);
        let view = texture.set_image(form, image);
        if texture.has_every_form() {
            texture.picture = None;
        }
        Ok(view)
    }

    /// Gives every texture the form `wanted`, unless its role rules that use out.
    pub fn prepare(&mut self, factory: &Factory, wanted: TextureForm) -> Result<()> {
        let is_color = matches!(wanted, TextureForm::EncodedColor | TextureForm::LinearColor);
        let may_be_used = |it: &Texture| is_color || it.forms.is_for_data();
        let textures = self.registered.iter().filter(|(_, it)| may_be_used(it));
        let keys: Vec<_> = textures.map(|(key, _)| key).collect();
        keys.into_iter().try_for_each(|key| self.view(factory, key, wanted).map(drop))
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
        // A Godot shader's `vertex()` may sample them too.
        let read = ImageState::SHADER_READ;
        let stages = read.stage() | vk::PipelineStageFlags::VERTEX_SHADER;
        let ready = ImageState::new(read.layout(), stages, read.access());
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

fn stage_form(
    factory: &Factory,
    texture: Key,
    picture: &GivenPicture<'_>,
    form: TextureForm,
) -> Result<Staged> {
    let name = match form {
        TextureForm::Data => &format!("{} as data", picture.name),
        TextureForm::EncodedColor => picture.name,
        TextureForm::LinearColor => &format!("{} in linear light", picture.name),
        TextureForm::Imported | TextureForm::ImportedTop => &format!("{} for Godot", picture.name),
    };
    let (image, mut upload) = picture
        .with_texels(form, |format, texels| stage(factory, name, picture.size, format, texels))?;
    upload.texture = Some(texture);
    Ok((image, upload))
}

/// `texels` are the top level, or all the levels.
fn stage(
    factory: &Factory,
    name: &str,
    size: UVec2,
    format: vk::Format,
    texels: Pixels<'_>,
) -> Result<Staged> {
    let (bytes, texel_bytes) = match texels {
        Pixels::Rgba8(channels) => (channels, size_of::<[u8; 4]>() as u64),
        Pixels::Rgba16(channels) => (bytemuck::cast_slice(channels), size_of::<[u16; 4]>() as u64),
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
    let has_levels = bytes.len() as u64 > u64::from(size.element_product()) * texel_bytes;
    let levels = if has_levels { level_sizes(size).count() as u32 } else { 1 };
    let image = DeviceImage::with_levels(&factory.context, &spec, levels)?;
    let name = &format!("upload of {name}");
    let usage = vk::BufferUsageFlags::TRANSFER_SRC;
    let mut staging = Buffer::new(&factory.context, name, bytes.len(), usage)?;
    staging.write(0, bytes);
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
