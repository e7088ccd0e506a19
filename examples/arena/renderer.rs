//! The engine's side: an HDR target with reversed Z, a lit material, a sky, glass, TAA and a tone mapper.

use std::rc::Rc;

use anyhow::{Context, Result};
use ash::vk::{self, ImageAspectFlags as Aspect, ImageUsageFlags as Usage};
use ashfx::{
    Camera, DepthDesc, Dissolve, Effect, ImageState, Renderer, TargetDesc, TargetId, TextureDesc,
    TextureId, View, bytemuck,
    glam::{Mat4, Quat, UVec2, Vec3, Vec4},
};
use host::{Attachments, DepthOrder, Frame, Gpu, Image, Mesh, Owned, Pass, Pipeline, PipelineDesc};

use crate::{
    taa::{History, Switches, Taa},
    textures::{self, STALE, Texture},
};

const HDR_FORMAT: vk::Format = vk::Format::R16G16B16A16_SFLOAT;
const MASK_FORMAT: vk::Format = vk::Format::R8_UNORM;
const EXPOSURE: f32 = 0.9;
const NOT_BEGUN: &str = "`begin` comes first";

#[derive(Clone, Copy)]
pub struct Viewpoint {
    pub eye: Vec3,
    pub camera: Camera,
}

/// What all objects of a frame share.
pub struct World {
    pub viewpoint: Viewpoint,
    /// A point light's position, and its brightness from 0 to 1.
    pub flash: Vec4,
}

pub struct Object<'a> {
    mesh: &'a Mesh,
    position: Vec3,
    rotation: Quat,
    dissolve: Option<Dissolve>,
}

impl<'a> Object<'a> {
    pub fn new(mesh: &'a Mesh, position: Vec3) -> Self {
        Self { mesh, position, rotation: Quat::IDENTITY, dissolve: None }
    }

    pub fn turned(self, rotation: Quat) -> Self {
        Self { rotation, ..self }
    }

    pub fn dissolving(self, dissolve: Dissolve) -> Self {
        Self { dissolve: Some(dissolve), ..self }
    }

    fn constants(&self, world: &World) -> LitConstants {
        let to_world = Mat4::from_rotation_translation(self.rotation, self.position);
        let to_object = self.rotation.inverse();
        let local = |point: Vec3| to_object * (point - self.position);
        LitConstants {
            to_clip: world.viewpoint.camera.view_projection() * to_world,
            rotation: self.rotation,
            eye: local(world.viewpoint.eye),
            edge_glow: self.dissolve.map_or(0.0, |it| it.edge_glow),
            flash: local(world.flash.truncate()).extend(world.flash.w),
            threshold: self.dissolve.map_or(0.0, |it| it.threshold),
            edge_width: self.dissolve.map_or(0.0, |it| it.edge_width),
            noise_scale: self.dissolve.map_or(0.0, |it| it.noise_scale),
            is_cloaked: self.dissolve.is_some().into(),
        }
    }
}

/// The block in `lit.frag`.
#[derive(Clone, Copy, bytemuck::NoUninit)]
#[repr(C)]
struct LitConstants {
    to_clip: Mat4,
    rotation: Quat,
    eye: Vec3,
    edge_glow: f32,
    flash: Vec4,
    threshold: f32,
    edge_width: f32,
    noise_scale: f32,
    is_cloaked: u32,
}

/// The images that the world is drawn on. They have the window's size.
struct HdrTarget {
    id: TargetId,
    attachments: Attachments,
    color: Texture,
    depth: Texture,
    mask_id: TargetId,
    mask: Texture,
    history: History,
}

/// Which of a frame's two recordings on the HDR image.
#[derive(Clone, Copy)]
pub enum Turn {
    /// It clears the mask, and leaves all images as attachments.
    First,
    /// It adds to the mask, and leaves all images for the TAA to sample.
    Last,
}

pub struct WorldRenderer {
    pub switches: Switches,
    target: Option<HdrTarget>,
    taa: Taa,
    lit: Pipeline,
    sky: Pipeline,
    glass: Pipeline,
    tone_map: Pipeline,
    noise: Texture,
    noise_id: TextureId,
    set_layout: Owned<vk::DescriptorSetLayout>,
    opaque_pass: Pass,
    glass_pass: Pass,
    gpu: Rc<Gpu>,
}

impl WorldRenderer {
    pub fn new(
        gpu: &Rc<Gpu>,
        window_pass: &Pass,
        fx: &mut Renderer,
        switches: Switches,
    ) -> Result<Self> {
        let pass =
            Pass::with_formats(gpu, HDR_FORMAT, window_pass.depth_format, DepthOrder::Reversed)?;
        let set_layout = textures::set_layout(gpu)?;
        let set_layouts = &[*set_layout];
        let lit = PipelineDesc {
            vertex: include_str!("lit.vert"),
            fragment: include_str!("lit.frag"),
            attributes: 3,
            push_size: size_of::<LitConstants>(),
            set_layouts,
            cull: vk::CullModeFlags::BACK,
            is_tint: false,
        };
        let glass = PipelineDesc {
            fragment: include_str!("glass.frag"),
            cull: vk::CullModeFlags::NONE,
            is_tint: true,
            ..lit
        };
        let screen = |fragment, push_size| PipelineDesc {
            vertex: include_str!("screen.vert"),
            fragment,
            push_size,
            set_layouts,
            ..PipelineDesc::default()
        };
        // The material and the cloak sample one image, so they agree on what has dissolved.
        let noise = Texture::new(gpu, *set_layout, textures::upload_noise(gpu)?)?;
        // SAFETY: it rests in `SHADER_READ`, and is dropped after the last frame has finished.
        let lent = unsafe { TextureDesc::view(*noise.view, noise.image.info.format) };
        Ok(Self {
            switches,
            target: None,
            taa: Taa::new(gpu, HDR_FORMAT, *set_layout)?,
            lit: Pipeline::new(gpu, &pass, &lit)?,
            sky: Pipeline::new(gpu, &pass, &screen(include_str!("sky.frag"), size_of::<Mat4>()))?,
            glass: Pipeline::new(gpu, &pass, &glass)?,
            tone_map: Pipeline::new(
                gpu,
                window_pass,
                &screen(include_str!("tone_map.frag"), size_of::<f32>()),
            )?,
            noise_id: fx.add_texture(&lent.name("dissolve noise"))?,
            noise,
            set_layout,
            glass_pass: pass.keeping_depth()?,
            opaque_pass: pass,
            gpu: gpu.clone(),
        })
    }

    pub fn noise_id(&self) -> TextureId {
        self.noise_id
    }

    /// Fits the images to the window, and returns `viewpoint` with this frame's jitter.
    pub fn begin(&mut self, frame: &mut Frame<'_>, viewpoint: Viewpoint) -> Result<Viewpoint> {
        self.resize(frame.fx, frame.input.size.as_uvec2())?;
        Ok(match self.switches.has_taa {
            true => {
                Viewpoint { camera: self.target()?.history.jittered(viewpoint.camera), ..viewpoint }
            }
            false => viewpoint,
        })
    }

    /// Draws the objects and the sky, and leaves both images as attachments.
    pub fn draw_opaque(
        &self,
        frame: &Frame<'_>,
        world: &World,
        objects: &[Object<'_>],
    ) -> Result<()> {
        let (target, commands) = (self.target()?, frame.commands());
        // SAFETY: the buffer is outside a pass, and the barriers put both images in their states.
        // Each pipeline was made for this pass and these constants.
        unsafe {
            host::transition(
                commands,
                &target.color.image,
                Aspect::COLOR,
                STALE,
                ImageState::COLOR_ATTACHMENT,
            );
            host::transition(
                commands,
                &target.depth.image,
                Aspect::DEPTH,
                STALE,
                ImageState::DEPTH_ATTACHMENT,
            );
            self.opaque_pass.record(commands, &target.attachments, || {
                self.lit.bind(commands, &[self.noise.set]);
                for object in objects {
                    self.lit.push(commands, &object.constants(world));
                    self.lit.draw(commands, object.mesh);
                }
                self.sky.bind(commands, &[]);
                self.sky.push(commands, &world.viewpoint.camera.view_projection().inverse());
                self.gpu.device.cmd_draw(commands, 3, 1, 0, 0);
            });
        }
        Ok(())
    }

    /// The view of the HDR image, and the state that a recording leaves that in.
    pub fn effects_view(&self, camera: Camera, turn: Turn) -> Result<(View, ImageState)> {
        let (color, depth) = (ImageState::COLOR_ATTACHMENT, ImageState::DEPTH_ATTACHMENT);
        let (mask_entry, exit, depth_exit) = match turn {
            Turn::First => (STALE, color, depth),
            Turn::Last => (color, ImageState::SHADER_READ, ImageState::SHADER_READ),
        };
        let target = self.target()?;
        let mut view = View::new(target.id).camera(camera).depth_states(depth, depth_exit);
        if self.switches.has_taa && self.switches.has_mask {
            view = view.reactive_mask(target.mask_id, mask_entry, exit);
        }
        Ok((view, exit))
    }

    /// One `ashfx` recording on the HDR image.
    pub fn draw_effects(
        &self,
        frame: &mut Frame<'_>,
        camera: Camera,
        effects: &impl Effect,
        turn: Turn,
    ) -> Result<()> {
        let (view, exit) = self.effects_view(camera, turn)?;
        let commands = frame.commands();
        let mut recording = frame.begin(view, frame.input.time)?;
        recording.draw(effects)?;
        // SAFETY: the buffer is outside a pass, and the engine's passes leave both images as
        // attachments.
        unsafe { recording.record(commands, ImageState::COLOR_ATTACHMENT, exit) }?;
        Ok(())
    }

    /// Tints what is behind `pane`. It follows a recording that left both images as attachments.
    pub fn draw_glass(&self, frame: &Frame<'_>, world: &World, pane: &Object<'_>) -> Result<()> {
        let (target, commands) = (self.target()?, frame.commands());
        // SAFETY: the buffer is outside a pass, and that recording ended with the barriers. The
        // pipeline was made for a compatible pass and these constants.
        unsafe {
            self.glass_pass.record(commands, &target.attachments, || {
                self.glass.bind(commands, &[]);
                self.glass.push(commands, &pane.constants(world));
                self.glass.draw(commands, pane.mesh);
            });
        }
        Ok(())
    }

    /// Antialiases the picture and tone maps it to the window. `camera` has no jitter.
    pub fn present(&mut self, frame: &mut Frame<'_>, camera: Camera) -> Result<()> {
        let HdrTarget { color, depth, mask, history, .. } =
            self.target.as_mut().context(NOT_BEGUN)?;
        let Switches { has_taa, has_mask } = self.switches;
        let picture = if has_taa {
            // SAFETY: the buffer is outside a pass, and the last recording left all in `SHADER_READ`.
            unsafe {
                self.taa.resolve(frame.commands(), history, camera, [color, depth, mask], has_mask)
            }
        } else {
            history.forget();
            color.set
        };
        // SAFETY: the pipeline was made for the window's pass, and the picture is in `SHADER_READ`.
        frame.pass(|commands| unsafe {
            self.tone_map.bind(commands, &[picture]);
            self.tone_map.push(commands, &EXPOSURE);
            self.gpu.device.cmd_draw(commands, 3, 1, 0, 0);
        });
        Ok(())
    }

    fn target(&self) -> Result<&HdrTarget> {
        self.target.as_ref().context(NOT_BEGUN)
    }

    fn resize(&mut self, fx: &mut Renderer, size: UVec2) -> Result<()> {
        let gpu = &self.gpu;
        if let Some(old) = &self.target {
            if old.color.image.size() == size {
                return Ok(());
            }
            gpu.wait_idle()?;
            fx.remove_target(old.id)?;
            fx.remove_target(old.mask_id)?;
        }
        let color = Image::info(HDR_FORMAT, size).usage(TargetDesc::USAGE | Usage::SAMPLED);
        let color = Texture::new(gpu, *self.set_layout, Image::new(gpu, color)?)?;
        // With `SAMPLED`, what stands in front of a refraction stays out of it.
        let usage = Usage::DEPTH_STENCIL_ATTACHMENT | Usage::SAMPLED;
        let depth = Image::new(gpu, Image::info(self.opaque_pass.depth_format, size).usage(usage))?;
        let depth = Texture::new(gpu, *self.set_layout, depth)?;
        let mask = Image::info(MASK_FORMAT, size).usage(Usage::COLOR_ATTACHMENT | Usage::SAMPLED);
        let mask = Texture::at_rest(gpu, *self.set_layout, mask)?;
        let extent = color.image.extent();
        let describe =
            |it: &Image| TargetDesc::new(it.handle, it.info.format, extent, it.info.usage);
        let desc = describe(&color.image)
            .depth(DepthDesc::new(depth.image.handle, depth.image.info.format, usage))
            .reversed_z(true);
        // SAFETY: the images are as described, and are kept until their frames have finished.
        let (id, mask_id, attachments) = unsafe {
            (
                fx.add_target(&desc)?,
                fx.add_target(&describe(&mask.image))?,
                self.opaque_pass.attach(&[*color.view, *depth.view], extent)?,
            )
        };
        let history = self.taa.new_history(size)?;
        self.target = Some(HdrTarget { id, attachments, color, depth, mask_id, mask, history });
        Ok(())
    }
}
