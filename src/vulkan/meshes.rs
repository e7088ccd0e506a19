//! The buffers of a mesh.

use std::sync::Arc;

use ash::vk::{self, BufferUsageFlags as Usage};
use bytemuck::cast_slice;

use super::{buffer::Buffer, context::Context};
use crate::{
    draw::Batches,
    error::Result,
    resources::{ATTRIBUTES, Buffers, MeshContents, MeshDesc, VertexLayout, unsupported},
};

/// That of the meshes whose buffers the library makes.
pub(super) const OWN_LAYOUT: VertexLayout = VertexLayout {
    formats: [
        vk::Format::R32G32B32_SFLOAT,
        vk::Format::R32G32_SFLOAT,
        vk::Format::R32G32B32_SFLOAT,
    ],
    strides: [12, 8, 12],
};

pub(super) struct DeviceMesh {
    pub buffers: Buffers,
    /// `None` where the buffers are the host's.
    _own: Option<Buffer>,
}

impl DeviceMesh {
    pub fn new(context: &Arc<Context>, desc: &MeshDesc<'_>) -> Result<Self> {
        let parts: [&[u8]; 4] = match desc.contents {
            MeshContents::Data { positions, uvs, indices } => {
                let normals = desc.normals.unwrap_or_default();
                [cast_slice(positions), cast_slice(uvs), cast_slice(normals), cast_slice(indices)]
            }
            MeshContents::Buffers(buffers) => {
                let buffers = buffers.with_every_attribute();
                for (format, (_, role)) in buffers.layout.formats.into_iter().zip(ATTRIBUTES) {
                    let features = context.features(format).buffer_features;
                    if !features.contains(vk::FormatFeatureFlags::VERTEX_BUFFER) {
                        return Err(unsupported(role, format));
                    }
                }
                return Ok(Self { buffers, _own: None });
            }
        };
        let offsets =
            [0, 1, 2, 3].map(|part| parts[..part].iter().map(|it| it.len()).sum::<usize>());
        let usage = Usage::VERTEX_BUFFER | Usage::INDEX_BUFFER;
        let mut own = Buffer::new(context, "mesh", offsets[3] + parts[3].len(), usage)?;
        offsets.into_iter().zip(parts).for_each(|(offset, part)| own.write(offset, part));
        // The positions stand in for missing normals, as in `with_every_attribute`.
        let normals_offset = if desc.normals.is_some() { offsets[2] } else { 0 };
        let buffers = Buffers {
            vertex_buffers: [own.handle(); 3],
            vertex_offsets: [0, offsets[1] as u64, normals_offset as u64],
            layout: OWN_LAYOUT,
            index_buffer: own.handle(),
            index_offset: offsets[3] as u64,
            index_type: vk::IndexType::UINT32,
            index_count: (parts[3].len() / size_of::<u32>()) as u32,
        };
        Ok(Self { buffers, _own: Some(own) })
    }

    /// The indices of generated strips. Its attributes are zeros, so that a pipeline for copies of
    /// a mesh can draw strips too.
    fn of_batches(context: &Arc<Context>) -> Result<Self> {
        let indices: Vec<u16> = Batches::indices().collect();
        let zeros = vec![0; (Batches::VERTICES * OWN_LAYOUT.strides[0]) as usize];
        let size = zeros.len() + size_of_val(&indices[..]);
        let usage = Usage::VERTEX_BUFFER | Usage::INDEX_BUFFER;
        let mut own = Buffer::new(context, "generated strips", size, usage)?;
        own.write(0, &zeros);
        own.write(zeros.len(), cast_slice(&indices));
        let buffers = Buffers {
            vertex_buffers: [own.handle(); 3],
            vertex_offsets: [0; 3],
            layout: OWN_LAYOUT,
            index_buffer: own.handle(),
            index_offset: zeros.len() as u64,
            index_type: vk::IndexType::UINT16,
            index_count: indices.len() as u32,
        };
        Ok(Self { buffers, _own: Some(own) })
    }
}

/// The mesh that all generated strips share. It is made at its first use, and then kept.
#[derive(Default)]
pub(super) struct SharedStrips(Option<DeviceMesh>);

impl SharedStrips {
    pub fn buffers(&mut self, context: &Arc<Context>) -> Result<Buffers> {
        match &self.0 {
            Some(mesh) => Ok(mesh.buffers),
            None => Ok(self.0.insert(DeviceMesh::of_batches(context)?).buffers),
        }
    }
}
