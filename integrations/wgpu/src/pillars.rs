//! The game's own drawing, in plain wgpu.

use ashfx::{bytemuck, glam::Mat4};
use wgpu::util::DeviceExt;

pub struct Pillars {
    pipeline: wgpu::RenderPipeline,
    camera: wgpu::BindGroup,
    color: wgpu::TextureView,
    depth: wgpu::TextureView,
}

impl Pillars {
    pub fn new(
        device: &wgpu::Device,
        color: &wgpu::Texture,
        depth: &wgpu::Texture,
        view_projection: Mat4,
    ) -> Self {
        let module = &device.create_shader_module(wgpu::include_wgsl!("pillars.wgsl"));
        let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some("pillars"),
            layout: None,
            vertex: wgpu::VertexState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                buffers: &[],
            },
            primitive: wgpu::PrimitiveState {
                topology: wgpu::PrimitiveTopology::TriangleStrip,
                ..Default::default()
            },
            depth_stencil: Some(wgpu::DepthStencilState {
                format: depth.format(),
                depth_write_enabled: Some(true),
                depth_compare: Some(wgpu::CompareFunction::Less),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: Default::default(),
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                targets: &[Some(color.format().into())],
            }),
            multiview_mask: None,
            cache: None,
        });
        let matrix = device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
            label: Some("camera"),
            contents: bytemuck::bytes_of(&view_projection),
            usage: wgpu::BufferUsages::UNIFORM,
        });
        let camera = device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some("camera"),
            layout: &pipeline.get_bind_group_layout(0),
            entries: &[wgpu::BindGroupEntry { binding: 0, resource: matrix.as_entire_binding() }],
        });
        let [color, depth] = [color, depth].map(|texture| texture.create_view(&Default::default()));
        Self { pipeline, camera, color, depth }
    }

    /// Clears and stores both textures, which also tells wgpu that they need no zeroing.
    pub fn draw(&self, encoder: &mut wgpu::CommandEncoder) {
        let sky = wgpu::Color { r: 0.9, g: 0.55, b: 0.3, a: 1.0 };
        let store = wgpu::StoreOp::Store;
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &self.color,
                depth_slice: None,
                resolve_target: None,
                ops: wgpu::Operations { load: wgpu::LoadOp::Clear(sky), store },
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &self.depth,
                depth_ops: Some(wgpu::Operations { load: wgpu::LoadOp::Clear(1.0), store }),
                stencil_ops: None,
            }),
            ..Default::default()
        });
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.camera, &[]);
        pass.draw(0..10, 0..6);
    }
}
