//! Every released type, with its traits, fields and variants. This file only has to compile.

#![allow(dead_code, reason = "never called")]

use std::{
    ffi::c_void,
    fmt::{Debug, Display},
    hash::Hash,
    panic::{RefUnwindSafe, UnwindSafe},
    time::Duration,
};

use ashfx::{
    ash::{prelude::VkResult, vk},
    glam::{Mat4, Vec2, Vec3, Vec4},
    scene::{Item, Scene, SceneError},
    *,
};

/// What a struct of plain numbers has.
trait Plain: Debug + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe {}
impl<T: Debug + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe> Plain for T {}

macro_rules! implement {
    ($($type:ty),+: $($bounds:tt)+) => {
        const _: () = {
            const fn check<T: $($bounds)+>() {}
            $(check::<$type>();)+
        };
    };
}

macro_rules! fields {
    ($owner:ident $(::$variant:ident)? { $($field:ident: $type:ty),+ }) => {
        const _: fn() = || {
            if let Some($owner $(::$variant)? { $($field,)+ .. }) = None {
                $(let _: $type = $field;)+
            }
        };
    };
}

macro_rules! variants {
    ($owner:ident { $($variant:ident),+ }) => {
        const _: &[$owner] = &[$($owner::$variant),+];
    };
}

implement! { Blend, CopyMode, Easing, MemoryReport, Stats: Plain + Copy + Default + Eq }
implement! { Brush<'static>, BrushPoint, Camera, Reads, Shape<'static>, TextureInfo, Tween: Plain +
Copy + PartialEq }
implement! { CanvasDesc, CommandKind, ImageState, ParameterKind, Timing<'static>, TimingKind: Plain
+ Copy + Eq }
implement! { CanvasId, MeshId, PlaybackId, ShaderId, TargetId, TextureId: Plain + Copy + Default +
Eq + Hash }
implement! { Cloak, Manga, Shockwave, Sprite, Trail<'static>, Whirlpool: Plain + Copy + Effect +
Parameters + PartialEq }
implement! { Command<'static>: Copy + Debug + Display + Unpin }
implement! { DepthDesc, Draw<'static>, MemoryBlock, MemoryRequest<'static>, MeshDesc<'static>,
ShaderDesc<'static>, TargetDesc, TextureDesc<'static>: Plain + Copy }
implement! { Error: Plain + Clone + Display + PartialEq + std::error::Error }
implement! { FileWatcher: Debug + RefUnwindSafe + Send + Unpin + UnwindSafe }
implement! { Frame<'static>, Renderer, RendererDesc<'static>: Debug + Send + Unpin }
implement! { GlslEffect: Plain + Effect + Parameters }
implement! { Item, Scene: Plain }
implement! { Painter<'static>: Send + Unpin }
implement! { Parameter: Plain + Clone + PartialEq }
implement! { Player: Plain + Clone + Default + Effect }
implement! { Quad: Plain + Copy + From<Rect> + PartialEq }
implement! { Rect: Plain + Copy + Default + PartialEq }
implement! { SceneError: Plain + Clone + Display + Eq + std::error::Error }
implement! { View: Plain + Copy + From<TargetId> }

fields! { Error::NotFinite { parameter: String } }
fields! { Error::OutOfRange { parameter: String, value: f64, min: f64, max: f64 } }
fields! { Error::InvalidValue { parameter: String, expected: String } }
fields! { Error::UnknownParameter { parameter: String, known: Vec<String> } }
fields! { Error::InvalidHandle { parameter: &'static str } }
fields! { Error::MissingUsage { image: &'static str, usage: vk::ImageUsageFlags } }
fields! { Error::UnsupportedFormat { role: &'static str, format: vk::Format, alternatives: &'static
str } }
fields! { Error::UnsupportedSamples { samples: vk::SampleCountFlags } }
fields! { Error::UnsupportedDevice { what: &'static str } }
fields! { Error::ViewportOutsideTarget { viewport: vk::Rect2D, extent: vk::Extent2D } }
fields! { Error::NotSpirv { shader: String } }
fields! { Error::PushConstantsTooLarge { shader: String, size: u32 } }
fields! { Error::PushConstantSize { shader: String, expected: u32, given: usize } }
fields! { Error::UnknownBinding { shader: String, set: u32, binding: u32 } }
fields! { Error::ShaderMismatch { shader: String, reason: &'static str } }
fields! { Error::ShaderSource { log: String } }
fields! { Error::Vulkan { call: &'static str, result: vk::Result } }
fields! { MemoryBlock { memory: vk::DeviceMemory, offset: u64, mapped: *mut c_void, user_data: u64 } }
fields! { MemoryReport { screen_copies: u64, depth: u64, canvases: u64, textures: u64, buffers: u64,
allocations: u32 } }
fields! { MemoryRequest { name: &'static str, requirements: vk::MemoryRequirements, host_visible: bool
} }
fields! { Stats { draws: u32, culled: u32, waves: u32, passes: u32, steps: u32, barriers: u32,
copied_pixels: u64 } }
fields! { TextureInfo { min: Vec4, max: Vec4, visible_part: Rect, mask_part: Rect, mask_radii: [f32;
2], is_linear: bool } }
fields! { Timing { kind: TimingKind, label: &'static str, recording: u32, effect: Option<u32>,
duration: Duration } }

variants! { Blend { Replace, ReplaceColor, Over, OverColor, Add } }
variants! { CommandKind { Barrier, Step, Clear, Copy, DepthCopy, Pass, Draw } }
variants! { CopyMode { Planned, EveryDraw, Once, ShowReach } }
variants! { Easing { Linear, In, Out, InOut, Step } }
variants! { Error { MissingCamera, MissingDepthStates, DepthNotReadable, NoFrame, NoDevice } }
variants! { ParameterKind { Toggle, Whole, Number, Angle, Vec2, Vec3, Vec4, Rect, Rgb, Rgba, Texture
} }
variants! { Reads { Nothing, Everything } }
variants! { Shape { Full } }
variants! { TimingKind { Steps, Wave, Copy, Effect } }

fn reads(reach: f32, offset: Vec2, rect: Rect) -> [Reads; 3] {
    [Reads::Within(reach), Reads::Offsets(offset, offset), Reads::Rect(rect)]
}

fn shapes(quad: Quad, parts: &[Rect], mesh: MeshId) -> [Shape<'_>; 5] {
    [
        Shape::Quad(quad),
        Shape::Parts(quad, parts),
        Shape::Ring(quad, [0.5_f32, 1.0]),
        Shape::Mesh(mesh, Mat4::IDENTITY),
        Shape::Strips { count: 1_u32, vertices: 4_u32, bounds: [Vec3::ZERO; 2] },
    ]
}

/// A host's own type. A new required method on any of the traits would break it.
struct Own;

impl Effect for Own {
    fn draw(&self, _: &mut Painter<'_>) -> Result<()> {
        Ok(())
    }
}

impl Parameters for Own {
    fn parameters(&self) -> Vec<Parameter> {
        Vec::new()
    }

    fn get(&self, _: &str) -> Option<Vec<f64>> {
        None
    }

    fn set(&mut self, _: &str, _: &[f64]) -> Result<()> {
        Ok(())
    }

    fn set_texture(&mut self, _: &str, _: TextureId) -> Result<()> {
        Ok(())
    }
}

// SAFETY: it hands out no memory.
unsafe impl MemoryAllocator for Own {
    fn allocate(&mut self, _: &MemoryRequest<'_>) -> VkResult<MemoryBlock> {
        Err(vk::Result::ERROR_OUT_OF_DEVICE_MEMORY)
    }

    fn free(&mut self, _: MemoryBlock) {}
}

fn trait_objects(own: &Own) -> (&dyn Effect, &dyn Parameters, &dyn MemoryAllocator) {
    (own, own, own)
}
