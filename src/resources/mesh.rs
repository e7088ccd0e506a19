//! Triangle meshes, in the host's buffers or the library's.

use ash::vk;
use glam::{Vec2, Vec3};

use super::{Outside, Role, closed_mesh, format::attribute_size, unsupported};
use crate::error::{Error, Result, check_count, check_finite, check_range};

/// An indexed triangle list, for [`Renderer::add_mesh`](crate::Renderer::add_mesh).
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct MeshDesc<'a> {
    pub(crate) contents: MeshContents<'a>,
    /// Of a mesh that is copied.
    pub(crate) normals: Option<&'a [Vec3]>,
    bounds: [Vec3; 2],
}

/// A vertex's attributes, by name, in the order of every array of them.
pub(crate) const ATTRIBUTES: [(&str, Role); 3] =
    [("positions", Role::Position), ("uvs", Role::Uv), ("normals", Role::Normal)];
const POSITIONS: usize = 0;
const UVS: usize = 1;
const NORMALS: usize = 2;

#[derive(Clone, Copy, Debug)]
pub(crate) enum MeshContents<'a> {
    Data { positions: &'a [Vec3], uvs: &'a [Vec2], indices: &'a [u32] },
    Buffers(Buffers),
}

/// Where a mesh's attributes and indices are.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Buffers {
    pub vertex_buffers: [vk::Buffer; 3],
    pub vertex_offsets: [u64; 3],
    pub layout: VertexLayout,
    pub index_buffer: vk::Buffer,
    pub index_offset: u64,
    pub index_type: vk::IndexType,
    pub index_count: u32,
}

/// What a pipeline depends on in a mesh: the format and the stride of each attribute.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct VertexLayout {
    pub formats: [vk::Format; 3],
    pub strides: [u32; 3],
}

/// A mesh as a draw needs it.
pub(crate) struct Mesh {
    pub bounds: [Vec3; 2],
    pub has_normals: bool,
    /// Infinite where they are floats in the host's buffer.
    pub uv_bounds: [Vec2; 2],
    pub normal_bounds: [Vec3; 2],
    /// Only a closed mesh that was copied has one.
    pub outside: Option<Outside>,
}

impl<'a> MeshDesc<'a> {
    /// A mesh that the library copies into a buffer of its own.
    pub fn new(positions: &'a [Vec3], uvs: &'a [Vec2], indices: &'a [u32]) -> Self {
        let bounds = box_round(positions.iter().copied());
        Self { contents: MeshContents::Data { positions, uvs, indices }, normals: None, bounds }
    }

    /// A normal for each position of a mesh from [`new`](Self::new), for shaders that read them.
    pub fn normals(self, normals: &'a [Vec3]) -> Self {
        Self { normals: Some(normals), ..self }
    }

    /// A mesh in the host's buffers, whose positions all lie in the box from `min` to `max`.
    /// Complete it with [`positions`](Self::positions), [`uvs`](Self::uvs) and
    /// [`indices`](Self::indices).
    pub fn in_buffers(min: Vec3, max: Vec3) -> Self {
        Self {
            contents: MeshContents::Buffers(Buffers::default()),
            normals: None,
            bounds: [min, max],
        }
    }

    /// The first vertex's position is at `offset` in `buffer`, and each next `stride` bytes on,
    /// which is a multiple of 4.
    ///
    /// # Safety
    ///
    /// `buffer` must be a vertex buffer on the renderer's device that holds every indexed vertex.
    /// Whenever a recording that draws the mesh runs, it must be alive and visible to vertex input.
    pub unsafe fn positions(
        self,
        buffer: vk::Buffer,
        offset: u64,
        stride: u32,
        format: vk::Format,
    ) -> Self {
        self.attribute(POSITIONS, buffer, offset, stride, format)
    }

    /// The same for the texture coordinates, which may be interleaved in the same buffer.
    ///
    /// # Safety
    ///
    /// As for [`positions`](Self::positions).
    pub unsafe fn uvs(
        self,
        buffer: vk::Buffer,
        offset: u64,
        stride: u32,
        format: vk::Format,
    ) -> Self {
        self.attribute(UVS, buffer, offset, stride, format)
    }

    /// The same for the normals, which only shaders that read them need.
    ///
    /// # Safety
    ///
    /// As for [`positions`](Self::positions).
    pub unsafe fn normals_in_buffer(
        self,
        buffer: vk::Buffer,
        offset: u64,
        stride: u32,
        format: vk::Format,
    ) -> Self {
        self.attribute(NORMALS, buffer, offset, stride, format)
    }

    /// `count` indices from `offset` in `buffer`.
    ///
    /// # Safety
    ///
    /// `buffer` must be an index buffer on the renderer's device that holds them. Whenever a
    /// recording that draws the mesh runs, it must be alive and visible to vertex input.
    pub unsafe fn indices(
        self,
        buffer: vk::Buffer,
        offset: u64,
        count: u32,
        index_type: vk::IndexType,
    ) -> Self {
        self.edit(|buffers| {
            buffers.index_buffer = buffer;
            buffers.index_offset = offset;
            buffers.index_count = count;
            buffers.index_type = index_type;
        })
    }

    fn attribute(
        self,
        i: usize,
        buffer: vk::Buffer,
        offset: u64,
        stride: u32,
        format: vk::Format,
    ) -> Self {
        self.edit(|buffers| {
            buffers.vertex_buffers[i] = buffer;
            buffers.vertex_offsets[i] = offset;
            buffers.layout.strides[i] = stride;
            buffers.layout.formats[i] = format;
        })
    }

    fn edit(self, change: impl FnOnce(&mut Buffers)) -> Self {
        let mut buffers = match self.contents {
            MeshContents::Buffers(buffers) => buffers,
            MeshContents::Data { .. } => Buffers::default(),
        };
        change(&mut buffers);
        Self { contents: MeshContents::Buffers(buffers), ..self }
    }

    pub(crate) fn inspect(&self) -> Result<Mesh> {
        let has_normals = match self.contents {
            MeshContents::Data { positions, uvs, indices } => {
                check_data(positions, uvs, indices)?;
                self.normals.map(|normals| check_normals(normals, positions)).transpose()?.is_some()
            }
            MeshContents::Buffers(_) if self.normals.is_some() => {
                return Err(Error::invalid("normals", "in a buffer, as the positions are"));
            }
            MeshContents::Buffers(buffers) => {
                buffers.check()?;
                buffers.has_normals()
            }
        };
        let [min, max] = self.bounds;
        check_finite("bounds", min.is_finite() && max.is_finite())?;
        if min.cmpgt(max).any() {
            return Err(Error::invalid("bounds", "a box whose min is not above its max"));
        }
        let outside = match self.contents {
            MeshContents::Data { positions, indices, .. } => {
                closed_mesh::outside(positions, indices, self.bounds)
            }
            MeshContents::Buffers(_) => None,
        };
        let [uv_bounds, normal_bounds] = match self.contents {
            MeshContents::Data { uvs, .. } => [
                box_round(uvs.iter().map(|uv| uv.extend(0.0))),
                box_round(self.normals.unwrap_or(&[Vec3::ZERO]).iter().copied()),
            ],
            MeshContents::Buffers(buffers) => {
                [UVS, NORMALS].map(|at| box_of_format(buffers.layout.formats[at]))
            }
        };
        let uv_bounds = uv_bounds.map(Vec3::truncate);
        Ok(Mesh { bounds: self.bounds, has_normals, uv_bounds, normal_bounds, outside })
    }
}

fn box_round(points: impl Iterator<Item = Vec3>) -> [Vec3; 2] {
    points.fold([Vec3::INFINITY, Vec3::NEG_INFINITY], |[min, max], p| [min.min(p), max.max(p)])
}

/// What an attribute in `format` can hold.
fn box_of_format(format: vk::Format) -> [Vec3; 2] {
    use vk::Format as F;
    match format {
        F::R16G16_UNORM => [Vec3::ZERO, Vec3::ONE],
        F::R16G16_SNORM
        | F::R16G16B16A16_SNORM
        | F::R8G8B8A8_SNORM
        | F::A2B10G10R10_SNORM_PACK32 => [Vec3::NEG_ONE, Vec3::ONE],
        _ => [Vec3::NEG_INFINITY, Vec3::INFINITY],
    }
}

fn check_data(positions: &[Vec3], uvs: &[Vec2], indices: &[u32]) -> Result<()> {
    // Every device takes this many, by the least maxDrawIndexedIndexValue.
    const MOST_POSITIONS: u32 = 1 << 24;
    check_count("positions", positions.len(), MOST_POSITIONS)?;
    check_count("indices", indices.len(), u32::MAX)?;
    check_finite("positions", positions.iter().all(|position| position.is_finite()))?;
    check_finite("uvs", uvs.iter().all(|uv| uv.is_finite()))?;
    if uvs.len() != positions.len() {
        return Err(Error::invalid("uvs", "as many as the positions"));
    }
    if indices.is_empty() || indices.iter().any(|&index| index as usize >= positions.len()) {
        return Err(Error::invalid("indices", "a list of indices into the positions"));
    }
    Ok(())
}

fn check_normals(normals: &[Vec3], positions: &[Vec3]) -> Result<()> {
    if normals.len() != positions.len() {
        return Err(Error::invalid("normals", "as many as the positions"));
    }
    check_finite("normals", normals.iter().all(|normal| normal.is_finite()))
}

impl Buffers {
    fn has_normals(&self) -> bool {
        self.vertex_buffers[NORMALS] != vk::Buffer::null()
            || self.layout.formats[NORMALS] != vk::Format::UNDEFINED
    }

    /// With the positions in place of missing normals: a vertex stage may declare normals that it
    /// never reads, and Vulkan wants every declared input fed.
    pub fn with_every_attribute(mut self) -> Self {
        if !self.has_normals() {
            self.vertex_buffers[NORMALS] = self.vertex_buffers[POSITIONS];
            self.vertex_offsets[NORMALS] = self.vertex_offsets[POSITIONS];
            self.layout.formats[NORMALS] = self.layout.formats[POSITIONS];
            self.layout.strides[NORMALS] = self.layout.strides[POSITIONS];
        }
        self
    }

    fn check(&self) -> Result<()> {
        let given = if self.has_normals() { &ATTRIBUTES } else { &ATTRIBUTES[..NORMALS] };
        for (i, &(name, role)) in given.iter().enumerate() {
            if self.vertex_buffers[i] == vk::Buffer::null() {
                return Err(Error::invalid(name, "in a buffer, not null"));
            }
            let format = self.layout.formats[i];
            let stride = self.layout.strides[i];
            let (size, alignment) =
                attribute_size(role, format).ok_or(unsupported(role, format))?;
            // The least maxVertexInputBindingStride that a device may have.
            check_range("stride", stride, size, 2048)?;
            // Metal, and so MoltenVK, takes no other.
            if !stride.is_multiple_of(4) {
                return Err(Error::invalid("stride", "a multiple of 4"));
            }
            if !self.vertex_offsets[i].is_multiple_of(alignment.into()) {
                return Err(Error::invalid(name, format!("aligned to {alignment} bytes")));
            }
        }
        let size = match self.index_type {
            vk::IndexType::UINT16 => 2,
            vk::IndexType::UINT32 => 4,
            _ => return Err(Error::invalid("index_type", "UINT16 or UINT32")),
        };
        if self.index_buffer == vk::Buffer::null() || !self.index_offset.is_multiple_of(size) {
            return Err(Error::invalid("indices", format!("in a buffer, aligned to {size} bytes")));
        }
        Ok(())
    }
}
