//! The host's own lit geometry, which `ashfx` knows of only through the depth buffer.

use std::{f32::consts::TAU, mem::offset_of, rc::Rc};

use anyhow::Result;
use ash::vk;
use ashfx::{
    Camera, MeshDesc, MeshId, Renderer,
    glam::{Mat4, Vec2, Vec3},
};
use ashfx_host::Buffer;

use crate::{Frame, Gpu, Pass, Pipeline, PipelineDesc};

#[derive(Clone, Copy, Default, bytemuck::NoUninit)]
#[repr(C)]
pub struct Vertex {
    pub position: Vec3,
    /// Only a cloak's shimmer reads it.
    pub normal: Vec3,
    pub uv: Vec2,
    /// Encoded red, green and blue, then how much it is lit.
    pub paint: [u8; 4],
}

#[derive(Default)]
pub struct MeshData {
    pub vertices: Vec<Vertex>,
    pub indices: Vec<u32>,
}

impl MeshData {
    /// Adds a sheet of `columns` by `rows` squares, whose vertices `at` makes from 0..=1 squared.
    pub fn add_sheet(&mut self, columns: u32, rows: u32, at: impl Fn(Vec2) -> Vertex) {
        let (first, stride) = (self.vertices.len() as u32, columns + 1);
        let nodes = (0..=rows).flat_map(|row| (0..=columns).map(move |column| (column, row)));
        for (column, row) in nodes {
            self.vertices
                .push(at(Vec2::new(column as f32 / columns as f32, row as f32 / rows as f32)));
            if column > 0 && row > 0 {
                let last = first + row * stride + column;
                self.indices.extend([0, 1, stride, stride, 1, stride + 1].map(|back| last - back));
            }
        }
    }

    /// Adds an outline turned about y. Each point is a radius, a height and the colour, as 0xRRGGBB,
    /// of the band that ends there.
    pub fn add_turned(&mut self, place: Mat4, sides: u32, outline: &[(f32, f32, u32)]) {
        for &[(radius, y, _), (next_radius, next_y, color)] in outline.array_windows() {
            let (from, to) = (Vec3::new(radius, y, 0.0), Vec3::new(next_radius, next_y, 0.0));
            let outward = (to - from).cross(Vec3::Z).normalize_or_zero();
            let [_, red, green, blue] = color.to_be_bytes();
            self.add_sheet(sides, 1, |uv| Vertex {
                position: place.transform_point3(from.lerp(to, uv.y).rotate_y(TAU * uv.x.fract())),
                normal: place.transform_vector3(outward.rotate_y(TAU * uv.x)),
                uv,
                paint: [red, green, blue, u8::MAX],
            });
        }
    }
}

/// Interleaved vertices and 32-bit indices. Drop it only when the GPU has finished with it.
pub struct Mesh {
    pub vertices: Buffer,
    pub indices: Buffer,
    pub index_count: u32,
}

impl Mesh {
    pub fn new(gpu: &Rc<Gpu>, data: &MeshData) -> Result<Self> {
        use vk::BufferUsageFlags as Usage;
        Ok(Self {
            vertices: Buffer::holding(
                gpu,
                bytemuck::cast_slice(&data.vertices),
                Usage::VERTEX_BUFFER,
            )?,
            indices: Buffer::holding(
                gpu,
                bytemuck::cast_slice(&data.indices),
                Usage::INDEX_BUFFER,
            )?,
            index_count: data.indices.len() as u32,
        })
    }

    /// Lets `ashfx` draw from these very buffers. `min` and `max` are corners of a box round them.
    ///
    /// # Safety
    ///
    /// This is dropped only after the last frame that draws the result has finished.
    pub unsafe fn lend_to(&self, fx: &mut Renderer, min: Vec3, max: Vec3) -> Result<MeshId> {
        const VEC2: vk::Format = vk::Format::R32G32_SFLOAT;
        const VEC3: vk::Format = vk::Format::R32G32B32_SFLOAT;
        let vertices = self.vertices.handle;
        let stride = size_of::<Vertex>() as u32;
        // SAFETY: the buffers hold these, and last as long as the caller promises.
        let desc = unsafe {
            MeshDesc::in_buffers(min, max)
                .positions(vertices, offset_of!(Vertex, position) as u64, stride, VEC3)
                .normals_in_buffer(vertices, offset_of!(Vertex, normal) as u64, stride, VEC3)
                .uvs(vertices, offset_of!(Vertex, uv) as u64, stride, VEC2)
                .indices(self.indices.handle, 0, self.index_count, vk::IndexType::UINT32)
        };
        Ok(fx.add_mesh(&desc)?)
    }
}

/// The pipeline that draws meshes.
pub struct Solids {
    pipeline: Pipeline,
}

impl Solids {
    pub fn new(gpu: &Rc<Gpu>, pass: &Pass) -> Result<Self> {
        let desc = PipelineDesc {
            vertex: include_str!("solid.vert"),
            fragment: include_str!("solid.frag"),
            attributes: 2,
            push_size: size_of::<[Mat4; 2]>(),
            ..PipelineDesc::default()
        };
        Ok(Self { pipeline: Pipeline::new(gpu, pass, &desc)? })
    }

    /// Draws each mesh where its matrix puts it, in a pass of their own.
    pub fn draw<'a>(
        &self,
        frame: &mut Frame<'_>,
        camera: Camera,
        meshes: impl IntoIterator<Item = (&'a Mesh, Mat4)>,
    ) {
        // SAFETY: the pipeline was made for this pass, and its shaders take these matrices.
        frame.pass(|commands| unsafe {
            self.pipeline.bind(commands, &[]);
            for (mesh, to_world) in meshes {
                self.pipeline.push(commands, &[camera.view_projection() * to_world, to_world]);
                self.pipeline.draw(commands, mesh);
            }
        });
    }
}
