//! Triangle meshes, in the library's buffers or the host's.

use ashfx::{MeshDesc, MeshId, ash::vk};
use bytemuck::cast_slice;

use crate::{
    boundary::{array, handle, output},
    error::AshfxResult,
    growable::{init, read},
    renderer::{AshfxRenderer, enter},
    values::{AshfxMeshId, AshfxVec2, AshfxVec3},
};

/// An indexed triangle list that the library copies into a buffer of its own.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct AshfxMeshDesc {
    struct_size: u32,
    /// The length of `positions`, of `uvs` and of any `normals`.
    vertex_count: u32,
    /// The length of `indices`.
    index_count: u32,
    /// In the model's space.
    positions: *const AshfxVec3,
    /// Texture coordinates.
    uvs: *const AshfxVec2,
    /// Three for each triangle.
    indices: *const u32,
    /// For shaders that read them, or null. All else is required.
    normals: *const AshfxVec3,
}

growable!(AshfxMeshDesc ends with normals);

/// A vertex attribute in one of your buffers.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct AshfxAttribute {
    buffer: vk::Buffer,
    /// Of the first vertex, in bytes.
    offset: vk::DeviceSize,
    /// From one vertex to the next, in bytes: a multiple of 4.
    stride: u32,
    format: vk::Format,
}

/// An indexed triangle list in your own buffers. All but the normals is required.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct AshfxMeshBuffersDesc {
    struct_size: u32,
    /// The minimum corner of a box that holds all the positions.
    bounds_min: AshfxVec3,
    /// The maximum corner of that box.
    bounds_max: AshfxVec3,
    /// In the model's space.
    positions: AshfxAttribute,
    /// Texture coordinates, which may be interleaved in the same buffer.
    uvs: AshfxAttribute,
    /// 16 or 32 bits.
    index_type: vk::IndexType,
    /// Three for each triangle.
    index_count: u32,
    /// Holds the indices.
    index_buffer: vk::Buffer,
    /// Of the first index, in bytes.
    index_offset: vk::DeviceSize,
    /// For shaders that read them. With a null buffer there are none.
    normals: AshfxAttribute,
}

growable!(AshfxMeshBuffersDesc ends with normals);

/// Fills in the defaults.
#[doc = pointer_rules!()]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_mesh_desc_init(
    out: *mut AshfxMeshDesc,
    struct_size: usize,
) -> AshfxResult {
    // SAFETY: the caller's promises.
    unsafe { init("ashfx_mesh_desc_init", out, struct_size) }
}

/// Registers a copy of a mesh.
#[doc = pointer_rules!()]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_add_mesh(
    renderer: *mut AshfxRenderer,
    desc: *const AshfxMeshDesc,
    mesh: *mut AshfxMeshId,
) -> AshfxResult {
    // SAFETY: the caller's promises.
    unsafe {
        enter("ashfx_add_mesh", renderer, |state| {
            let mesh = output(mesh, "mesh")?;
            let given = read(desc, "desc")?;
            let mut desc = MeshDesc::new(
                cast_slice(array(given.positions, given.vertex_count as usize, "positions")?),
                cast_slice(array(given.uvs, given.vertex_count as usize, "uvs")?),
                array(given.indices, given.index_count as usize, "indices")?,
            );
            if !given.normals.is_null() {
                desc = desc.normals(cast_slice(array(
                    given.normals,
                    given.vertex_count as usize,
                    "normals",
                )?));
            }
            *mesh = state.renderer.get()?.add_mesh(&desc)?.to_bits();
            Ok(())
        })
    }
}

/// Fills in the defaults.
#[doc = pointer_rules!()]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_mesh_buffers_desc_init(
    out: *mut AshfxMeshBuffersDesc,
    struct_size: usize,
) -> AshfxResult {
    // SAFETY: the caller's promises.
    unsafe { init("ashfx_mesh_buffers_desc_init", out, struct_size) }
}

/// Registers a mesh that stays in your buffers.
///
/// # Safety
///
/// The buffers hold the indices and every indexed vertex. Whenever a recording that draws the mesh
/// runs, they are alive and visible to vertex input.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_add_mesh_in_buffers(
    renderer: *mut AshfxRenderer,
    desc: *const AshfxMeshBuffersDesc,
    mesh: *mut AshfxMeshId,
) -> AshfxResult {
    // SAFETY: the caller's promises.
    unsafe {
        enter("ashfx_add_mesh_in_buffers", renderer, |state| {
            let mesh = output(mesh, "mesh")?;
            let given = read(desc, "desc")?;
            let AshfxMeshBuffersDesc { positions, uvs, normals, .. } = given;
            let position_buffer = handle(positions.buffer, "positions.buffer")?;
            let index_buffer = handle(given.index_buffer, "index_buffer")?;
            let mut desc = MeshDesc::in_buffers(given.bounds_min.into(), given.bounds_max.into())
                .positions(position_buffer, positions.offset, positions.stride, positions.format)
                .uvs(handle(uvs.buffer, "uvs.buffer")?, uvs.offset, uvs.stride, uvs.format)
                .indices(index_buffer, given.index_offset, given.index_count, given.index_type);
            if normals.buffer != vk::Buffer::null() {
                desc = desc.normals_in_buffer(
                    normals.buffer,
                    normals.offset,
                    normals.stride,
                    normals.format,
                );
            }
            *mesh = state.renderer.get()?.add_mesh(&desc)?.to_bits();
            Ok(())
        })
    }
}

/// Forgets a mesh.
#[doc = pointer_rules!()]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_remove_mesh(
    renderer: *mut AshfxRenderer,
    mesh: AshfxMeshId,
) -> AshfxResult {
    // SAFETY: the caller's promises.
    unsafe {
        enter("ashfx_remove_mesh", renderer, |state| {
            Ok(state.renderer.get()?.remove_mesh(MeshId::from_bits(mesh))?)
        })
    }
}
