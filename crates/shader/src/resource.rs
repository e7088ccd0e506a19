//! A variable with a descriptor binding, held against the [table](crate::bindings).

use ash::vk;

use crate::{
    Stage,
    bindings::{self, Content, DrawBlock, GeneratedBlock, SET, Sampling, TABLE, ViewBlock},
    limits::{MAX_GENERATED_BYTES, MAX_TEXTURES},
};

/// A variable with a descriptor binding.
#[derive(Clone, Debug)]
pub struct Resource {
    /// Empty in a module that was stripped of its names.
    pub name: String,
    /// Its descriptor set.
    pub set: u32,
    /// Its number in that set.
    pub binding: u32,
    /// Whether `main`, or a function that it can reach, touches it.
    pub is_used: bool,
    pub(crate) id: u32,
    pub(crate) kind: ResourceKind,
    /// The offset of each member that any function reads, or `None` for a read of the whole.
    pub(crate) reads: Vec<Option<u32>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ResourceKind {
    /// With its size in bytes.
    UniformBlock(u32),
    /// A plain 2D texture of floats.
    Texture,
    Sampler,
    Other,
}

impl Resource {
    /// Whether it is at `binding` of the library's set.
    pub fn is_at(&self, binding: u32) -> bool {
        self.set == SET && self.binding == binding
    }

    /// The texture slot that it is, if it is one.
    pub fn texture_slot(&self) -> Option<u32> {
        bindings::texture_slot(self.binding).filter(|_| self.set == SET)
    }

    /// Whether it is a texture slot as the first `ashfx.glsl` declared them, each in its own set.
    pub fn is_slot_in_own_set(&self) -> bool {
        self.kind == ResourceKind::Texture
            && self.binding == 0
            && (1..=MAX_TEXTURES).contains(&self.set)
    }

    /// Whether only a generated shape gives it anything.
    pub fn is_of_generated_shape(&self) -> bool {
        self.content().is_some_and(|it| it.set() == bindings::GENERATED_SET)
    }

    /// What the table has in its place.
    fn content(&self) -> Option<Content> {
        let row = TABLE.iter().find(|row| row.number == self.binding)?;
        (row.content.set() == self.set).then_some(row.content)
    }

    /// Whether the pipeline layout has it, as it is declared, for a shader of `stage`.
    pub fn is_provided(&self, stage: Stage) -> bool {
        if self.sampling().is_some() {
            return self.kind == ResourceKind::Sampler;
        }
        let stage = match stage {
            Stage::Vertex => vk::ShaderStageFlags::VERTEX,
            Stage::Fragment => vk::ShaderStageFlags::FRAGMENT,
        };
        self.content().is_some_and(|it| self.can_hold(it) && it.stages().contains(stage))
    }

    /// How it samples, if it is one of the samplers that `ashfx.glsl` has for textures.
    pub(crate) fn sampling(&self) -> Option<Sampling> {
        bindings::declared_sampling(self.binding).filter(|_| self.set == SET)
    }

    fn can_hold(&self, content: Content) -> bool {
        match (content, self.kind) {
            // The SPIR-V in an older packed clip knows only the first members.
            (Content::View, ResourceKind::UniformBlock(size)) => {
                size as usize <= size_of::<ViewBlock>()
            }
            (Content::Draw, ResourceKind::UniformBlock(size)) => {
                size as usize <= size_of::<DrawBlock>()
            }
            (Content::Generated, ResourceKind::UniformBlock(size)) => {
                size as usize <= size_of::<GeneratedBlock>()
            }
            (Content::GeneratedData, ResourceKind::UniformBlock(size)) => {
                size <= MAX_GENERATED_BYTES
            }
            (Content::Screen | Content::Depth | Content::Texture { .. }, ResourceKind::Texture) => {
                true
            }
            (Content::PixelSampler(_), ResourceKind::Sampler) => true,
            _ => false,
        }
    }
}
