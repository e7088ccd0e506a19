//! The one pipeline layout, as `ashfx.glsl` declares it, and its descriptor sets.

use std::sync::{Arc, Mutex};

use ash::vk::{self, DescriptorType as Type, ShaderStageFlags as Stages};

use super::context::{Context, Owned, lock};
use crate::{
    error::{Error, Result},
    limits::MAX_PUSH_BYTES,
};

pub(super) const BOTH_STAGES: Stages =
    Stages::from_raw(Stages::VERTEX.as_raw() | Stages::FRAGMENT.as_raw());

pub(super) struct Layouts {
    pub pipeline: Owned<vk::PipelineLayout>,
    /// Set 0: the view block, the copies and the samplers.
    pub view_sets: Arc<SetPool>,
    /// Sets 1 to 3: one texture each.
    texture_sets: Arc<SetPool>,
    _samplers: Vec<Owned<vk::Sampler>>,
}

impl Layouts {
    pub fn new(context: &Arc<Context>) -> Result<Self> {
        let binding = |index, kind, stages| {
            vk::DescriptorSetLayoutBinding::default()
                .binding(index)
                .descriptor_type(kind)
                .descriptor_count(1)
                .stage_flags(stages)
        };
        let texture = |index| binding(index, Type::SAMPLED_IMAGE, Stages::FRAGMENT);
        let samplers = samplers(context)?;
        let mut bindings =
            vec![binding(0, Type::UNIFORM_BUFFER_DYNAMIC, BOTH_STAGES), texture(1), texture(2)];
        bindings.extend((3..).zip(&samplers).map(|(index, sampler)| {
            binding(index, Type::SAMPLER, Stages::FRAGMENT)
                .immutable_samplers(std::slice::from_ref(&sampler.handle))
        }));
        let view_sets = SetPool::new(context, "view set", &bindings)?;
        let texture_sets = SetPool::new(context, "texture set", &[texture(0)])?;

        let (view, texture) = (view_sets.layout.handle, texture_sets.layout.handle);
        let sets = [view, texture, texture, texture];
        let push = [vk::PushConstantRange::default().stage_flags(BOTH_STAGES).size(MAX_PUSH_BYTES)];
        let info =
            vk::PipelineLayoutCreateInfo::default().set_layouts(&sets).push_constant_ranges(&push);
        // SAFETY: the layouts are alive, and every device has 4 sets and 128 bytes.
        let pipeline = unsafe { context.device.create_pipeline_layout(&info, None) };
        let pipeline = context.own(pipeline, "pipeline layout")?;
        Ok(Self { pipeline, view_sets, texture_sets, _samplers: samplers })
    }

    /// # Safety
    ///
    /// `view` is a live view of a sampled image.
    pub unsafe fn texture_set(&self, name: &str, view: vk::ImageView) -> Result<Set> {
        let set = self.texture_sets.take(name)?;
        // SAFETY: the set was free, so no frame uses it. The caller vouches for the view.
        unsafe { set.write_image(0, view) };
        Ok(set)
    }
}

/// In the order of their bindings.
fn samplers(context: &Arc<Context>) -> Result<Vec<Owned<vk::Sampler>>> {
    use vk::{Filter, SamplerAddressMode as Address};
    let kinds = [
        ("pixel linear sampler", Filter::LINEAR, Address::CLAMP_TO_EDGE, true),
        ("pixel nearest sampler", Filter::NEAREST, Address::CLAMP_TO_EDGE, true),
        ("clamp sampler", Filter::LINEAR, Address::CLAMP_TO_EDGE, false),
        ("repeat sampler", Filter::LINEAR, Address::REPEAT, false),
        ("nearest sampler", Filter::NEAREST, Address::CLAMP_TO_EDGE, false),
    ];
    let create = |(name, filter, address, in_pixels)| {
        let info = vk::SamplerCreateInfo::default()
            .min_filter(filter)
            .mag_filter(filter)
            .address_mode_u(address)
            .address_mode_v(address)
            .address_mode_w(address)
            .unnormalized_coordinates(in_pixels);
        // SAFETY: the device is valid, and these samplers need no feature.
        context.own(unsafe { context.device.create_sampler(&info, None) }, name)
    };
    kinds.into_iter().map(create).collect()
}

/// Sets of one layout. They are made in batches and reused, so pools never fragment.
pub(super) struct SetPool {
    context: Arc<Context>,
    name: &'static str,
    layout: Owned<vk::DescriptorSetLayout>,
    sizes: Vec<vk::DescriptorPoolSize>,
    stock: Mutex<Stock>,
}

#[derive(Default)]
struct Stock {
    pools: Vec<Owned<vk::DescriptorPool>>,
    free: Vec<vk::DescriptorSet>,
}

impl SetPool {
    const BATCH: u32 = 32;

    fn new(
        context: &Arc<Context>,
        name: &'static str,
        bindings: &[vk::DescriptorSetLayoutBinding<'_>],
    ) -> Result<Arc<Self>> {
        let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(bindings);
        // SAFETY: the device and the immutable samplers are valid.
        let layout = unsafe { context.device.create_descriptor_set_layout(&info, None) };
        let layout = context.own(layout, format_args!("{name} layout"))?;
        let size = |run: &[vk::DescriptorSetLayoutBinding<'_>]| vk::DescriptorPoolSize {
            ty: run[0].descriptor_type,
            descriptor_count: run.len() as u32 * Self::BATCH,
        };
        let sizes = bindings.chunk_by(|a, b| a.descriptor_type == b.descriptor_type).map(size);
        let (context, sizes, stock) = (context.clone(), sizes.collect(), Mutex::default());
        Ok(Arc::new(Self { context, name, layout, sizes, stock }))
    }

    pub fn take(self: &Arc<Self>, name: &str) -> Result<Set> {
        let mut stock = lock(&self.stock);
        let handle = loop {
            match stock.free.pop() {
                Some(handle) => break handle,
                None => self.restock(&mut stock)?,
            }
        };
        self.context.name(handle, name);
        Ok(Set { handle, pool: self.clone() })
    }

    fn restock(&self, stock: &mut Stock) -> Result<()> {
        let device = &self.context.device;
        let info =
            vk::DescriptorPoolCreateInfo::default().max_sets(Self::BATCH).pool_sizes(&self.sizes);
        // SAFETY: the device is valid.
        let pool = unsafe { device.create_descriptor_pool(&info, None) };
        let pool = self.context.own(pool, format_args!("{} pool", self.name))?;
        let layouts = [self.layout.handle; Self::BATCH as usize];
        let info = vk::DescriptorSetAllocateInfo::default()
            .descriptor_pool(pool.handle)
            .set_layouts(&layouts);
        // SAFETY: the pool is new, and sized for exactly these.
        let sets = unsafe { device.allocate_descriptor_sets(&info) };
        stock.free.extend(sets.map_err(Error::from_vulkan("vkAllocateDescriptorSets"))?);
        stock.free.iter().for_each(|&set| self.context.name(set, "unused set"));
        stock.pools.push(pool);
        Ok(())
    }
}

/// A descriptor set that goes back to its pool when dropped.
pub(super) struct Set {
    pub handle: vk::DescriptorSet,
    pool: Arc<SetPool>,
}

impl Set {
    /// # Safety
    ///
    /// No unfinished frame uses the set, and `view` is a live view of a sampled image.
    pub unsafe fn write_image(&self, binding: u32, view: vk::ImageView) {
        let image = [vk::DescriptorImageInfo::default()
            .image_view(view)
            .image_layout(vk::ImageLayout::SHADER_READ_ONLY_OPTIMAL)];
        let write = self.write(binding, Type::SAMPLED_IMAGE).image_info(&image);
        // SAFETY: the caller's promises.
        unsafe { self.pool.context.device.update_descriptor_sets(&[write], &[]) }
    }

    /// # Safety
    ///
    /// No unfinished frame uses this view set, and `buffer` is a uniform buffer of at least `size`.
    pub unsafe fn write_view_block(&self, buffer: vk::Buffer, size: usize) {
        let block = [vk::DescriptorBufferInfo::default().buffer(buffer).range(size as u64)];
        let write = self.write(0, Type::UNIFORM_BUFFER_DYNAMIC).buffer_info(&block);
        // SAFETY: the caller's promises.
        unsafe { self.pool.context.device.update_descriptor_sets(&[write], &[]) }
    }

    fn write(&self, binding: u32, kind: Type) -> vk::WriteDescriptorSet<'_> {
        vk::WriteDescriptorSet::default()
            .dst_set(self.handle)
            .dst_binding(binding)
            .descriptor_type(kind)
    }
}

impl Drop for Set {
    fn drop(&mut self) {
        lock(&self.pool.stock).free.push(self.handle);
    }
}
