//! Textures whose pixels are generated when they are first needed.

use std::sync::{Arc, LazyLock};

use glam::UVec2;

use super::{LazyPool, TextureDesc, TextureInfo, texture::Generator};
use crate::{error::Result, handle::Key};

struct Generated {
    name: String,
    size: UVec2,
    pixels: LazyLock<Vec<u8>>,
    /// The rest of its description.
    settings: TextureDesc<'static>,
}

impl Generated {
    /// This generates the pixels.
    fn desc(&self) -> TextureDesc<'_> {
        self.settings.with_rgba8(self.size, &self.pixels).name(&self.name)
    }
}

/// Those that have no image on the device yet. Their pixels are kept until they have.
#[derive(Default)]
pub(crate) struct GeneratedTextures(Vec<(Key, Arc<Generated>)>);

impl GeneratedTextures {
    pub fn add(
        &mut self,
        textures: &mut LazyPool<TextureInfo>,
        desc: &TextureDesc<'_>,
        Generator { size, pixels }: Generator,
    ) -> u64 {
        let texture = Arc::new(Generated {
            name: desc.name.into(),
            size,
            pixels: LazyLock::new(pixels),
            settings: desc.with_rgba8(size, &[]),
        });
        let inspected = texture.clone();
        let key = textures.add_on_demand(move || inspected.desc().inspect());
        self.0.push((key, texture));
        textures.bits(key)
    }

    pub fn lacks_image(&self, texture: Key) -> bool {
        self.0.iter().any(|(key, _)| *key == texture)
    }

    pub fn remove(&mut self, texture: Key) {
        self.0.retain(|(key, _)| *key != texture);
    }

    /// Has `make` create the image of each that was needed. One that fails is tried again next time.
    pub fn make_images(
        &mut self,
        textures: &LazyPool<TextureInfo>,
        mut make: impl FnMut(Key, &TextureDesc<'_>) -> Result<()>,
    ) -> Result<()> {
        let is_due = |(key, texture): &(Key, Arc<Generated>)| {
            let was_needed = LazyLock::get(&texture.pixels).is_some();
            // Pixels that do not fit their size were refused, and must not reach the device.
            was_needed && textures.get(*key).is_some()
        };
        while let Some(index) = self.0.iter().position(is_due) {
            let (key, texture) = &self.0[index];
            make(*key, &texture.desc())?;
            self.0.remove(index);
        }
        Ok(())
    }
}
