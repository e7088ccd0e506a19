//! The 3D effects, with the host's depth buffer and the host's meshes.

use std::rc::Rc;

use ashfx::{
    Camera, Cloak, CommandKind, CopyMode, DepthDesc, Effect, Error, GlslEffect, ImageState,
    MeshDesc, Renderer, Shockwave, Whirlpool,
    ash::vk::{
        self, Format, ImageAspectFlags as Aspects, ImageUsageFlags as Usage,
        SampleCountFlags as Samples,
    },
    bytemuck::cast_slice,
    glam::{Mat4, Vec2, Vec3, Vec4, vec2, vec3},
};
use ashfx_host::{Buffer, Gpu, Image, Owned};
use support::{
    COLOR, GpuExt, ImageExt, Picture, REST, RGBA8, Rig, SIZE,
    busy::{SQUARE_INDICES, SQUARE_UVS, camera, square},
    image_info, on_gpu, on_modern_gpu,
    picture::{BLUE, RED},
    rect, renderer, run, texture,
};

const DEPTH: ImageState = ImageState::DEPTH_ATTACHMENT;

/// A host that draws flat boxes with dynamic rendering.
pub struct Host {
    pub rig: Rig,
    views: [Owned<vk::ImageView>; 2],
    depth: Image,
    aspects: Aspects,
    reversed_z: bool,
}

impl Host {
    pub fn new(
        gpu: &Rc<Gpu>,
        format: Format,
        usage: Usage,
        samples: Samples,
        reversed_z: bool,
    ) -> Self {
        Self::of(gpu, renderer(gpu, 1), format, usage, samples, reversed_z)
    }

    fn of(
        gpu: &Rc<Gpu>,
        fx: Renderer,
        format: Format,
        usage: Usage,
        samples: Samples,
        reversed_z: bool,
    ) -> Self {
        let usage = usage | Usage::DEPTH_STENCIL_ATTACHMENT;
        let depth =
            Image::new(gpu, Image::info(format, SIZE).usage(usage).samples(samples)).unwrap();
        let has_stencil = format >= Format::D16_UNORM_S8_UINT;
        let aspects = if has_stencil { Aspects::DEPTH | Aspects::STENCIL } else { Aspects::DEPTH };
        let mut rig = Rig::of(gpu, fx, image_info(RGBA8, SIZE).samples(samples));
        rig.retarget(|desc| {
            desc.depth(DepthDesc::new(depth.handle, format, usage)).reversed_z(reversed_z)
        });
        let views = [rig.image.view(COLOR).unwrap(), depth.view(aspects).unwrap()];
        let mut host = Self { rig, views, depth, aspects, reversed_z };
        host.rig.view = host.rig.view.camera(host.camera()).depth_states(DEPTH, DEPTH);
        host
    }

    /// The usual camera, in this host's convention for depth.
    pub fn camera(&self) -> Camera {
        let reverse = Mat4::from_cols(Vec4::X, Vec4::Y, -Vec4::Z, Vec4::Z + Vec4::W);
        let flip = if self.reversed_z { reverse } else { Mat4::IDENTITY };
        Camera::new(flip * camera().view_projection())
    }

    /// Blue at the far plane, with red columns from these x, 10 wide, at these depths in normal Z.
    pub fn draw_pillars(&self, pillars: &[(i32, f32)]) {
        let (device, drawn) = (&self.rig.gpu.device, ImageState::COLOR_ATTACHMENT);
        let attachment = |view: &Owned<vk::ImageView>, state: ImageState| {
            vk::RenderingAttachmentInfo::default().image_view(**view).image_layout(state.layout())
        };
        let (color, depth) =
            ([attachment(&self.views[0], drawn)], attachment(&self.views[1], DEPTH));
        let whole = rect(0, 0, SIZE.x, SIZE.y);
        let info = vk::RenderingInfo::default()
            .render_area(whole)
            .layer_count(1)
            .color_attachments(&color)
            .depth_attachment(&depth);
        let pillars =
            pillars.iter().map(|&(x, depth)| (rect(x, 0, 10, SIZE.y), [1.0, 0.0, 0.0, 1.0], depth));
        // SAFETY: `run` is recording, and the images are put in the layouts that are declared.
        run(&self.rig.gpu, |commands| unsafe {
            self.rig.image.transition(commands, COLOR, REST, drawn);
            self.depth.transition(commands, self.aspects, ImageState::UNDEFINED, DEPTH);
            device.cmd_begin_rendering(commands, &info);
            for (rect, float32, depth) in
                [(whole, [0.0, 0.0, 1.0, 1.0], 1.0)].into_iter().chain(pillars)
            {
                let depth_stencil = vk::ClearDepthStencilValue {
                    depth: if self.reversed_z { 1.0 - depth } else { depth },
                    stencil: 0,
                };
                let values = [
                    (COLOR, vk::ClearValue { color: vk::ClearColorValue { float32 } }),
                    (Aspects::DEPTH, vk::ClearValue { depth_stencil }),
                ];
                let clears = values.map(|(aspect_mask, clear_value)| vk::ClearAttachment {
                    aspect_mask,
                    color_attachment: 0,
                    clear_value,
                });
                device.cmd_clear_attachments(
                    commands,
                    &clears,
                    &[vk::ClearRect { rect, base_array_layer: 0, layer_count: 1 }],
                );
            }
            device.cmd_end_rendering(commands);
            self.rig.image.transition(commands, COLOR, drawn, REST);
        });
    }

    /// How many pixels a fully cloaked mesh changes, with a pillar at `depth`.
    fn ghost_of_pillar(&mut self, depth: f32) -> usize {
        let mesh = square(&mut self.rig.fx).unwrap();
        let white = texture(&mut self.rig.fx, &Picture::plain(SIZE, [255; 4]));
        let cloak = Cloak::on_mesh(mesh, Mat4::from_scale(Vec3::splat(9.0))).sprite(white);
        self.draw_pillars(&[(85, depth)]);
        let before = self.rig.read();
        self.rig.draw(0.3, &[&cloak.progress(1.0).distortion_strength(0.4)]);
        self.rig.read().differences(&before, 0)
    }
}

#[test]
fn nothing_in_front_of_a_cloaked_mesh_leaks_into_it() {
    on_modern_gpu(|gpu| {
        for (format, samples, reversed_z) in [
            (Format::D32_SFLOAT, Samples::TYPE_1, false),
            (Format::D32_SFLOAT, Samples::TYPE_1, true),
            (Format::D16_UNORM, Samples::TYPE_1, false),
            (Format::D32_SFLOAT_S8_UINT, Samples::TYPE_4, true),
            (Format::D32_SFLOAT, Samples::TYPE_4, false),
        ] {
            let mut host = Host::new(gpu, format, Usage::SAMPLED, samples, reversed_z);
            assert_eq!(host.ghost_of_pillar(0.5), 0, "{format:?} {samples:?} {reversed_z}");
            assert!(host.ghost_of_pillar(0.9999) > 100, "what is behind it is bent");
        }
        let mut blind = Host::new(gpu, Format::D32_SFLOAT, Usage::empty(), Samples::TYPE_1, false);
        assert!(blind.ghost_of_pillar(0.5) > 50, "with no readable depth there is a ghost");
    });
}

#[test]
fn depth_that_is_sampled_in_place_looks_as_its_copy_does_and_is_kept() {
    on_modern_gpu(|gpu| {
        let formats = [Format::D32_SFLOAT, Format::D16_UNORM, Format::D32_SFLOAT_S8_UINT];
        for (case, format) in formats.into_iter().cycle().take(6).enumerate() {
            let (reversed_z, store_op_none) = (case % 2 == 1, case >= 3);
            // SAFETY: the device has Vulkan 1.3, and outlives the renderer.
            let fx = unsafe { Renderer::new(gpu.renderer_desc(1).store_op_none(store_op_none)) };
            let mut host =
                Host::of(gpu, fx.unwrap(), format, Usage::SAMPLED, Samples::TYPE_1, reversed_z);
            let wave = Shockwave::in_world(Vec3::ZERO, 20.0).strength(1.0);
            let [planned, every_draw] = [CopyMode::Planned, CopyMode::EveryDraw].map(|mode| {
                host.rig.fx.set_copy_mode(mode);
                host.draw_pillars(&[(55, 0.5), (95, 0.9999)]);
                // The second recording needs the depth that the first left.
                host.rig.draw(0.0, &[&wave]);
                assert_eq!(host.rig.draw(0.0, &[&wave, &wave]).waves, 2);
                let lines: Vec<_> = host.rig.fx.commands().map(|it| it.to_string()).collect();
                let count = |words| lines.iter().filter(|line| line.contains(words)).count();
                let copies =
                    host.rig.fx.commands().filter(|it| it.kind() == CommandKind::DepthCopy);
                let counts = [copies.count(), count("depth in place"), count("not stored")];
                (host.rig.read(), counts)
            });
            let unstored = 2 * usize::from(store_op_none);
            assert_eq!([planned.1, every_draw.1], [[0, 2, unstored], [2, 0, unstored]]);
            assert_eq!(planned.0, every_draw.0, "case {case}");
            let pillar = Picture::plain([10, 96].into(), RED);
            assert_eq!(planned.0.crop(55, 0, 10, 96), pillar, "case {case}");
            assert_eq!(planned.0.crop(30, 0, 25, 96).count(|pixel| pixel == RED), 0);
            assert_ne!(planned.0.crop(95, 0, 10, 96), pillar, "what is behind it is bent");
        }
    });
}

#[test]
fn depth_is_read_from_the_viewports_origin_and_stops_at_its_edge() {
    on_modern_gpu(|gpu| {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("shadow.frag");
        let source = "#version 450\n#include <ashfx.glsl>\nvoid main() {
            bool is_near = ashfx_scene_distance(ashfx_pixel() - vec2(7.0)) < 5.0;
            ashfx_color = vec4(0.0, float(is_near), 0.0, 1.0);
        }";
        std::fs::write(&path, source).unwrap();
        for (samples, mode, passes) in [
            (Samples::TYPE_1, CopyMode::Planned, 1),
            (Samples::TYPE_1, CopyMode::EveryDraw, 2),
            (Samples::TYPE_4, CopyMode::Planned, 2),
        ] {
            let mut host = Host::new(gpu, Format::D32_SFLOAT, Usage::SAMPLED, samples, false);
            let shadow = GlslEffect::load(&mut host.rig.fx, &path).unwrap();
            host.rig.fx.set_copy_mode(mode);
            host.rig.view = host.rig.view.viewport(rect(30, 9, 100, 80));
            // The first lies just outside the viewport.
            host.draw_pillars(&[(20, 0.5), (70, 0.5)]);
            assert_eq!(host.rig.draw(0.0, &[&shadow]).passes, passes);
            let green = |x, _| [0, if (47..57).contains(&x) { 255 } else { 0 }, 0, 255];
            let expected = Picture::new([100, 80].into(), green);
            assert_eq!(host.rig.read().crop(30, 9, 100, 80), expected, "{samples:?} {mode:?}");
        }
    });
}

#[test]
fn the_whirlpool_hides_and_is_hidden_by_host_geometry() {
    on_modern_gpu(|gpu| {
        let formats = [
            Format::D16_UNORM,
            Format::X8_D24_UNORM_PACK32,
            Format::D32_SFLOAT,
            Format::D24_UNORM_S8_UINT,
            Format::D32_SFLOAT_S8_UINT,
        ];
        let is_supported = |format: &Format| {
            Image::new(gpu, Image::info(*format, SIZE).usage(Usage::DEPTH_STENCIL_ATTACHMENT))
                .is_ok()
        };
        let formats: Vec<_> = formats.into_iter().filter(is_supported).collect();
        assert!(formats.len() >= 3, "every device has three");
        for (format, reversed_z) in formats.into_iter().zip([false, true].into_iter().cycle()) {
            let mut host = Host::new(gpu, format, Usage::empty(), Samples::TYPE_1, reversed_z);
            host.draw_pillars(&[(40, 0.5), (100, 0.9999)]);
            host.rig.draw(0.0, &[&Whirlpool::new(Vec3::ZERO, Vec2::splat(60.0))]);
            let drawn = host.rig.read();
            assert_eq!(
                drawn.crop(40, 0, 10, 96),
                Picture::plain([10, 96].into(), RED),
                "{format:?}"
            );
            assert_eq!(drawn.count(|pixel| pixel == RED || pixel == BLUE), 10 * 96, "{format:?}");
        }
    });
}

#[test]
fn the_hosts_depth_buffer_goes_from_its_entry_state_to_its_exit_state() {
    on_modern_gpu(|gpu| {
        let mut host = Host::new(gpu, Format::D32_SFLOAT, Usage::SAMPLED, Samples::TYPE_1, false);
        host.draw_pillars(&[]);
        let (water, view) = (Whirlpool::new(Vec3::ZERO, Vec2::splat(10.0)), host.rig.view);
        // Validation follows the layouts from one recording to the next.
        for (entry, exit, effects) in [
            (DEPTH, ImageState::SHADER_READ, &[&water as &dyn Effect][..]),
            (ImageState::SHADER_READ, ImageState::DEPTH_READ_ONLY, &[]),
            (ImageState::DEPTH_READ_ONLY, DEPTH, &[&water]),
        ] {
            host.rig.view = view.depth_states(entry, exit);
            assert_eq!(host.rig.draw(0.0, effects).passes as usize, effects.len());
        }
        host.rig.view = ashfx::View::new(host.rig.target).camera(camera());
        host.rig.frame(0.0, |frame| assert_eq!(frame.draw(&water), Err(Error::MissingDepthStates)));
    });
}

#[test]
fn neighbouring_planes_join_with_no_seam() {
    on_gpu(|gpu| {
        let (mut rig, background) = (Rig::new(gpu), Picture::plain(SIZE, RED));
        rig.view = rig.view.camera(camera());
        let plane = |x, z, side, cells| {
            Whirlpool::new(vec3(x, 0.0, z), Vec2::splat(side)).cells(cells).center(vec2(1.0, -0.5))
        };
        let whole = rig.picture(&background, 2.0, &[&plane(0.0, 0.0, 60.0, 96)]);
        let quarters = [(-15.0, -15.0), (15.0, -15.0), (-15.0, 15.0), (15.0, 15.0)]
            .map(|(x, z)| plane(x, z, 30.0, 48));
        let joined =
            rig.picture(&background, 2.0, &quarters.each_ref().map(|it| it as &dyn Effect));
        assert_eq!(joined.count(|pixel| pixel == RED), 0);
        assert!(joined.differences(&whole, 1) < 15);
    });
}

#[test]
fn a_flat_mesh_in_the_hosts_buffers_equals_the_2d_cloak() {
    on_gpu(|gpu| {
        let (mut rig, background) = (Rig::new(gpu), Picture::busy(SIZE));
        let sprite = texture(&mut rig.fx, &Picture::new(SIZE, |x, y| [x as u8, y as u8, 0, 255]));
        let dress = |cloak: Cloak| {
            cloak
                .sprite(sprite)
                .relative(false)
                .progress(0.6)
                .edge_width(0.05)
                .tint(Vec3::splat(0.1))
        };
        let flat = rig.picture(
            &background,
            0.7,
            &[&dress(Cloak::new(vec2(70.0, 50.0), vec2(64.0, 80.0)))],
        );

        // A header, then vertices of padding, texture coordinate and position, then 16-bit indices.
        let vertices = SQUARE_UVS.map(|uv| [9.0, uv.x, uv.y, uv.x - 0.5, uv.y - 0.5, 0.0]);
        let indices = SQUARE_INDICES.map(|index| index as u16);
        let bytes = [&[0; 16], cast_slice::<_, u8>(&vertices), cast_slice(&indices)].concat();
        let usage = vk::BufferUsageFlags::VERTEX_BUFFER | vk::BufferUsageFlags::INDEX_BUFFER;
        let mut buffer = Buffer::new(gpu, bytes.len(), usage).unwrap();
        buffer.bytes().unwrap().copy_from_slice(&bytes);
        // SAFETY: the buffer holds all this, and outlives the recording.
        let desc = unsafe {
            MeshDesc::in_buffers(vec3(-0.5, -0.5, 0.0), vec3(0.5, 0.5, 0.0))
                .uvs(buffer.handle, 20, 24, Format::R32G32_SFLOAT)
                .positions(buffer.handle, 28, 24, Format::R32G32B32_SFLOAT)
                .indices(buffer.handle, 112, 6, vk::IndexType::UINT16)
        };
        let mesh = rig.fx.add_mesh(&desc).unwrap();
        let pixels_to_clip = Mat4::from_translation(vec3(-1.0, -1.0, 0.5))
            * Mat4::from_scale((2.0 / SIZE.as_vec2()).extend(1.0));
        rig.view = rig.view.camera(Camera::new(pixels_to_clip));
        let model =
            Mat4::from_translation(vec3(70.0, 50.0, 0.0)) * Mat4::from_scale(vec3(64.0, 80.0, 1.0));
        assert_eq!(
            rig.picture(&background, 0.7, &[&dress(Cloak::on_mesh(mesh, model))])
                .differences(&flat, 1),
            0
        );
        assert!(flat.differences(&background, 8) > 4000);
    });
}

#[test]
fn a_mesh_across_the_near_plane_is_drawn_whole_and_copies_only_its_side() {
    on_gpu(|gpu| {
        let (mut rig, background) = (Rig::new(gpu), Picture::plain(SIZE, BLUE));
        rig.view = rig.view.camera(Camera::look_at(
            Vec3::ZERO,
            Vec3::NEG_Z,
            90f32.to_radians(),
            160.0 / 96.0,
        ));
        // A wall at x = 1, from 2 ahead of the eye to 2 behind it.
        let model = Mat4::from_translation(Vec3::X)
            * Mat4::from_rotation_y(90f32.to_radians())
            * Mat4::from_scale(vec3(4.0, 40.0, 1.0));
        let wall = Cloak::on_mesh(square(&mut rig.fx).unwrap(), model).progress(1.0).tint(Vec3::X);
        rig.fill(&background);
        let stats = rig.draw(0.0, &[&wall]);
        assert_eq!(
            rig.read(),
            Picture::new(SIZE, |x, _| if x >= 104 { [255, 0, 255, 255] } else { BLUE })
        );
        assert!(stats.copied_pixels <= 60 * 96, "{stats:?}");
    });
}
