//! The buffers of a mesh.

use std::sync::Arc;

use ash::vk::{self, BufferUsageFlags as Usage};
use bytemuck::cast_slice;

use super::{buffer::Buffer, context::Context};
use crate::{
    error::Result,
    resources::{Buffers, MeshDesc, MeshSource, Role, VertexLayout, unsupported},
};

pub(super) struct Mesh {
    pub buffers: Buffers,
    /// `None` where the buffers are the host's.
    _own: Option<Buffer>,
}

impl Mesh {
    pub fn new(context: &Arc<Context>, desc: &MeshDesc<'_>) -> Result<Self> {
        let parts: [&[u8]; 3] = match desc.source {
            MeshSource::Data { positions, uvs, indices } => {
                [cast_slice(positions), cast_slice(uvs), cast_slice(indices)]
            }
            MeshSource::Buffers(buffers) => {
                for (format, role) in
                    buffers.layout.formats.into_iter().zip([Role::Position, Role::Uv])
                {
                    let features = context.features(format).buffer_features;
                    if !features.contains(vk::FormatFeatureFlags::VERTEX_BUFFER) {
                        return Err(unsupported(role, format));
                    }
                }
                return Ok(Self { buffers, _own: None });
            }
        };
        let offsets = [0, parts[0].len(), parts[0].len() + parts[1].len()];
        let usage = Usage::VERTEX_BUFFER | Usage::INDEX_BUFFER;
        let mut own = Buffer::new(context, "mesh", offsets[2] + parts[2].len(), usage)?;
        offsets.into_iter().zip(parts).for_each(|(offset, part)| own.write(offset, part));
        let buffers = Buffers {
            vertex_buffers: [own.handle(); 2],
            vertex_offsets: [0, offsets[1] as u64],
            layout: VertexLayout {
                formats: [vk::Format::R32G32B32_SFLOAT, vk::Format::R32G32_SFLOAT],
                strides: [12, 8],
            },
            index_buffer: own.handle(),
            index_offset: offsets[2] as u64,
            index_type: vk::IndexType::UINT32,
            index_count: (parts[2].len() / size_of::<u32>()) as u32,
        };
        Ok(Self { buffers, _own: Some(own) })
    }
}
