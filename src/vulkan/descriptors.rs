//! The descriptor sets of one recording: one for each combination of images that it samples.

use std::{
    collections::HashMap,
    hash::{Hash, Hasher},
    slice,
};

use ash::vk::{self, Handle};
use ashfx_shader::bindings::{
    ALL_SLOTS, Content, FadedDrawBlock, GeneratedBlock, MAX_SAMPLERS, SET, Sampling, TABLE,
    ViewBlock,
};

use super::{context::Owned, factory::Factory};
use crate::{
    error::{Error, Result},
    limits::{MAX_GENERATED_BYTES, MAX_PARAMETER_BYTES},
};

/// The fewest sets that are made at once.
pub(super) const LEAST_BATCH: usize = 64;

/// All that differs between the sets of a recording.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct SetContents {
    pub screen: vk::ImageView,
    pub depth: vk::ImageView,
    /// `depth` is the buffer itself, which has a layout of its own.
    pub is_depth_in_place: bool,
    pub textures: [vk::ImageView; ALL_SLOTS],
    /// The same for slot 0, which the pass that copies depth reads.
    pub has_depth_in_first_slot: bool,
    pub samplers: [Sampling; MAX_SAMPLERS],
}

impl Hash for SetContents {
    /// The standard hasher is slow over this many bytes, so they are first folded into one word.
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        let views = [&self.screen, &self.depth].into_iter().chain(&self.textures);
        hasher.write_u64(views.fold(0, |sum: u64, view| sum.rotate_left(5) ^ view.as_raw()));
    }
}

/// Its sets are written anew for each recording, so none that is bound names a destroyed view.
#[derive(Default)]
pub(super) struct DescriptorSets {
    /// The first `written.len()` are in use.
    sets: Vec<vk::DescriptorSet>,
    written: HashMap<SetContents, vk::DescriptorSet>,
    /// The answer to the last `set_for`, which the next is likely to share.
    latest: Option<(SetContents, vk::DescriptorSet)>,
    /// The one set of generated shapes' blocks. It is made and written with the first of the others.
    pub generated: vk::DescriptorSet,
    pools: Vec<Owned<vk::DescriptorPool>>,
}

impl DescriptorSets {
    /// Makes every set free again.
    ///
    /// # Safety
    ///
    /// No unfinished frame uses them.
    pub unsafe fn reset(&mut self) {
        self.written.clear();
        self.latest = None;
    }

    pub fn capacity(&self) -> usize {
        self.sets.len()
    }

    pub fn in_use(&self) -> usize {
        self.written.len()
    }

    /// Makes sure that there are at least `count` sets.
    pub fn reserve(&mut self, factory: &Factory, count: usize) -> Result<()> {
        if count <= self.sets.len() {
            return Ok(());
        }
        // Their number at least doubles, so that a count which varies a little makes no more.
        let batch = (count - self.sets.len()).max(self.sets.len()).max(LEAST_BATCH);
        let context = &factory.context;
        let sizes = TABLE.map(|row| vk::DescriptorPoolSize {
            ty: row.content.descriptor_type(),
            descriptor_count: batch as u32,
        });
        let mut layouts = vec![factory.layout.set.handle; batch];
        if self.pools.is_empty() {
            layouts.push(factory.layout.generated_set.handle);
        }
        let info = vk::DescriptorPoolCreateInfo::default()
            .max_sets(layouts.len() as u32)
            .pool_sizes(&sizes);
        // SAFETY: the device is valid.
        let pool = unsafe { context.device.create_descriptor_pool(&info, None) };
        let pool = context.own(pool, "set pool")?;

        let info = vk::DescriptorSetAllocateInfo::default()
            .descriptor_pool(pool.handle)
            .set_layouts(&layouts);
        // SAFETY: the pool is new, and has room for these.
        let sets = unsafe { context.device.allocate_descriptor_sets(&info) };
        let sets = sets.map_err(Error::from_vulkan("vkAllocateDescriptorSets"))?;
        sets.iter().for_each(|&set| context.name(set, "set"));
        self.sets.extend(&sets[..batch]);
        self.generated = sets.get(batch).copied().unwrap_or(self.generated);
        self.written.reserve(self.sets.len() - self.written.len());
        self.pools.push(pool);
        Ok(())
    }

    /// The set that holds `contents`, and blocks in `buffer`.
    ///
    /// # Safety
    ///
    /// The views are live and sampled. `buffer` is a uniform and storage buffer that holds the
    /// largest block, and has been the same since `reset`.
    #[inline]
    pub unsafe fn set_for(
        &mut self,
        factory: &Factory,
        buffer: vk::Buffer,
        contents: &SetContents,
    ) -> Result<vk::DescriptorSet> {
        if let Some((latest, set)) = &self.latest
            && latest == contents
        {
            return Ok(*set);
        }
        let set = match self.written.get(contents) {
            Some(&set) => set,
            None => {
                self.reserve(factory, self.written.len() + 1)?;
                let set = self.sets[self.written.len()];
                let generated = self.written.is_empty().then_some(self.generated);
                // SAFETY: both sets were free, and the caller vouches for the rest.
                unsafe { write(factory, set, generated, buffer, contents) };
                self.written.insert(*contents, set);
                set
            }
        };
        self.latest = Some((*contents, set));
        Ok(set)
    }
}

enum Descriptor {
    Block(vk::DescriptorBufferInfo),
    Image(vk::DescriptorImageInfo),
    /// It is part of the layout.
    Immutable,
}

/// Writes every binding of `set`, and of `generated` if it is given.
///
/// # Safety
///
/// No unfinished frame uses either. Otherwise as for `DescriptorSets::set_for`.
unsafe fn write(
    factory: &Factory,
    set: vk::DescriptorSet,
    generated: Option<vk::DescriptorSet>,
    buffer: vk::Buffer,
    contents: &SetContents,
) {
    let block = |range| Descriptor::Block(vk::DescriptorBufferInfo { buffer, offset: 0, range });
    let image_in = |view, layout| {
        Descriptor::Image(vk::DescriptorImageInfo::default().image_view(view).image_layout(layout))
    };
    let image = |view| image_in(view, vk::ImageLayout::SHADER_READ_ONLY_OPTIMAL);
    let depth_buffer = |view| image_in(view, vk::ImageLayout::DEPTH_STENCIL_READ_ONLY_OPTIMAL);
    let descriptors = TABLE.map(|row| match row.content {
        Content::View => block(size_of::<ViewBlock>() as u64),
        Content::Parameters => block(MAX_PARAMETER_BYTES.into()),
        Content::Screen => image(contents.screen),
        Content::Depth if contents.is_depth_in_place => depth_buffer(contents.depth),
        Content::Depth => image(contents.depth),
        Content::Texture { slot: 0 } if contents.has_depth_in_first_slot => {
            depth_buffer(contents.textures[0])
        }
        Content::Texture { slot } => image(contents.textures[slot]),
        Content::Draw => block(size_of::<FadedDrawBlock>() as u64),
        Content::Generated => block(size_of::<GeneratedBlock>() as u64),
        Content::GeneratedData => block(MAX_GENERATED_BYTES.into()),
        Content::PixelSampler(_) => Descriptor::Immutable,
        Content::TextureSampler { index } => {
            let sampler = factory.layout.texture_sampler(contents.samplers[index]);
            Descriptor::Image(vk::DescriptorImageInfo::default().sampler(sampler))
        }
    });

    let mut writes = [vk::WriteDescriptorSet::default(); TABLE.len()];
    let mut count = 0;
    for (row, descriptor) in TABLE.iter().zip(&descriptors) {
        let Some(set) = (if row.content.set() == SET { Some(set) } else { generated }) else {
            continue;
        };
        let write = vk::WriteDescriptorSet::default()
            .dst_set(set)
            .dst_binding(row.number)
            .descriptor_type(row.content.descriptor_type());
        writes[count] = match descriptor {
            Descriptor::Block(info) => write.buffer_info(slice::from_ref(info)),
            Descriptor::Image(info) => write.image_info(slice::from_ref(info)),
            Descriptor::Immutable => continue,
        };
        count += 1;
    }
    // SAFETY: the caller's promises.
    unsafe { factory.context.device.update_descriptor_sets(&writes[..count], &[]) }
}
