//! Textures, and the uploads that fill them.

use ash::vk;
use glam::{UVec2, Vec4};
use slotmap::SecondaryMap;

use super::{
    buffer::Buffer,
    factory::Factory,
    garbage::{Garbage, Tracked},
    image::DeviceImage,
    uploads::{self, UploadCopy},
};
use crate::{
    draw::ImageState,
    error::Result,
    handle::Key,
    plan::ImageFacts,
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

    /// Those of the image behind one of its views. Nothing is known of the host's.
    pub fn facts(&self, view: vk::ImageView) -> ImageFacts {
        let unknown =
            ImageFacts { samples: vk::SampleCountFlags::TYPE_1, levels: 1, ..Default::default() };
        self.images.iter().find(|image| image.sampled_view() == view).map_or(unknown, facts_of)
    }

    fn has_every_form(&self) -> bool {
        TextureForm::ALL.into_iter().all(|form| self.view(form).is_some())
    }

    fn set_image(&mut self, form: TextureForm, image: DeviceImage) -> vk::ImageView {
        *self.views[form as usize].insert(self.images.push_mut(image).sampled_view())
    }
}

fn facts_of(image: &DeviceImage) -> ImageFacts {
    let usage = vk::ImageUsageFlags::TRANSFER_DST | vk::ImageUsageFlags::SAMPLED;
    ImageFacts { usage, ..image.facts() }
}

pub(super) struct Upload {
    _staging: Buffer,
    pub copy: UploadCopy,
    pub view: vk::ImageView,
    pub facts: ImageFacts,
    /// `None` for `magenta` and `white`.
    pub texture: Option<Key>,
    /// The last frame in which a plan that the host holds took it.
    offered_in: u64,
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
            TextureContents::HalfFloats(size, channels) => {
                let format = vk::Format::R16G16B16A16_SFLOAT;
                let staged = stage(factory, desc.name, size, format, Pixels::Rgba16(channels))?;
                self.add_with_one_form(factory, key, staged);
                return Ok(());
            }
            TextureContents::View(view, format) => {
                check_filtered(factory, format)?;
                let texture =
                    Texture { views: [Some(view); _], ..Texture::new(TextureForms::OF_VIEW) };
                self.registered.insert(key, factory.garbage.track(texture));
                return Ok(());
            }
        };
        let TextureDesc { name, is_premultiplied, holds_light, bleeds, .. } = *desc;
        let picture = GivenPicture { name, size, pixels, is_premultiplied, holds_light, bleeds };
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

    /// It is only fetched from, so its format need not be one that can be filtered.
    pub fn add_curve_table(
        &mut self,
        factory: &Factory,
        key: Key,
        size: UVec2,
        texels: &[Vec4],
    ) -> Result<()> {
        let (format, bytes) = (vk::Format::R32G32B32A32_SFLOAT, bytemuck::cast_slice(texels));
        let staged = stage_bytes(factory, "curves", size, format, bytes, size_of::<Vec4>() as u64)?;
        self.add_with_one_form(factory, key, staged);
        Ok(())
    }

    fn add_with_one_form(&mut self, factory: &Factory, key: Key, (image, mut upload): Staged) {
        upload.texture = Some(key);
        self.uploads.push(upload);
        let views = [Some(image.sampled_view()); _];
        let texture = Texture { views, images: vec![image], ..Texture::new(TextureForms::OF_VIEW) };
        self.registered.insert(key, factory.garbage.track(texture));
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

    /// The uploads that are due, for a plan that is recorded at once.
    pub fn take_uploads(&mut self, garbage: &Garbage) -> impl Iterator<Item = UploadCopy> {
        self.due(garbage, |_| true).map(|upload| upload.copy)
    }

    /// Those for a plan that the host holds, and may drop. So they stay due until it is recorded, and
    /// a later plan of the frame has those too that it samples.
    pub fn offer_uploads(
        &mut self,
        garbage: &Garbage,
        is_sampled: impl Fn(vk::ImageView) -> bool,
    ) -> impl Iterator<Item = &Upload> {
        let frame = garbage.frame();
        let is_wanted = move |it: &Upload| {
            it.offered_in != frame || it.texture.is_none() || is_sampled(it.view)
        };
        self.due(garbage, is_wanted).map(move |upload| {
            upload.offered_in = frame;
            upload.copy.entry = ImageState::DISCARDED_TEXTURE;
            &*upload
        })
    }

    /// It notes that the current frame uses them, and their textures.
    fn due(
        &mut self,
        garbage: &Garbage,
        is_wanted: impl Fn(&Upload) -> bool,
    ) -> impl Iterator<Item = &mut Upload> {
        let Self { uploads, registered, .. } = self;
        uploads.iter_mut().filter(move |it| !it.is_recorded && is_wanted(it)).map(|upload| {
            garbage.note_use(upload);
            if let Some(texture) = upload.texture {
                garbage.note_use(&mut registered[texture]);
            }
            &mut **upload
        })
    }

    /// `images` are the numbers of those that a plan has uploaded, in rising order.
    pub fn note_recorded(&mut self, images: &[u64]) {
        for upload in &mut self.uploads {
            upload.is_recorded |= images.binary_search(&upload.copy.number).is_ok();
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
        TextureForm::ImportedLight => &format!("{} for Godot, in linear light", picture.name),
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
    stage_bytes(factory, name, size, format, bytes, texel_bytes)
}

fn stage_bytes(
    factory: &Factory,
    name: &str,
    size: UVec2,
    format: vk::Format,
    bytes: &[u8],
    texel_bytes: u64,
) -> Result<Staged> {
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
    let facts = facts_of(&image);
    let copy = UploadCopy {
        staging: staging.handle(),
        texel_bytes,
        to: image.layer,
        number: facts.number,
        size,
        entry: uploads::NEW,
    };
    let upload = Upload {
        _staging: staging,
        copy,
        view: image.sampled_view(),
        facts,
        texture: None,
        offered_in: 0,
        is_recorded: false,
    };
    Ok((image, factory.garbage.track(upload)))
}

fn check_filtered(factory: &Factory, format: vk::Format) -> Result<()> {
    match factory.context.supports(format, vk::FormatFeatureFlags::SAMPLED_IMAGE_FILTER_LINEAR) {
        true => Ok(()),
        false => Err(unsupported(Role::Texture, format)),
    }
}
