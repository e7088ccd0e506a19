//! Every released function, with its signature. This file only has to compile.

use std::{
    ffi::c_void,
    ops::RangeInclusive,
    path::{Path, PathBuf},
    sync::{Arc, Mutex},
};

use ashfx::{
    ash::{self, vk},
    bytemuck::NoUninit,
    glam::{Mat4, UVec2, Vec2, Vec3, Vec4},
    gpu_allocator::vulkan::Allocator,
    scene::{Item, Scene, SceneError},
    *,
};

/// Gives each signature a body that calls the function of that name.
macro_rules! functions {
    ($owner:ident {$(
        $([$qualifier:tt])? fn $name:ident($($argument:ident: $type:ty),*) $(-> $output:ty)?;
    )*}) => {
        #[allow(dead_code, unsafe_op_in_unsafe_fn, clippy::all, reason = "never called")]
        const _: () = {$(
            $($qualifier)? fn $name<'a, 'b>($($argument: $type),*) $(-> $output)? {
                $owner::$name($($argument),*)
            }
        )*};
    };
}

functions! { Brush {
    [const] fn at(position: Vec2) -> Brush<'a>;
    [const] fn along(path: &'a [BrushPoint]) -> Brush<'a>;
    [const] fn lifted() -> Brush<'a>;
    [const] fn radius(this: Brush<'a>, radius: f32) -> Brush<'a>;
    [const] fn down(this: Brush<'a>, start: f64, end: f64) -> Brush<'a>;
}}

functions! { BrushPoint {
    [const] fn new(time: f64, position: Vec2) -> BrushPoint;
}}

functions! { Camera {
    fn new(view_projection: Mat4) -> Camera;
    fn look_at(eye: Vec3, look_at: Vec3, fov_y: f32, aspect: f32) -> Camera;
    fn flip_y(this: Camera) -> Camera;
    fn view_projection(this: &Camera) -> Mat4;
}}

functions! { CanvasDesc {
    fn new(size: UVec2) -> CanvasDesc;
    fn format(this: CanvasDesc, format: vk::Format) -> CanvasDesc;
}}

functions! { CanvasId {
    fn to_bits(this: CanvasId) -> u64;
    fn from_bits(bits: u64) -> CanvasId;
}}

functions! { Cloak {
    fn center(this: Cloak, center: Vec2) -> Cloak;
    fn size(this: Cloak, size: Vec2) -> Cloak;
    fn rotation(this: Cloak, rotation: f32) -> Cloak;
    fn progress(this: Cloak, progress: f32) -> Cloak;
    fn noise_scale(this: Cloak, noise_scale: f32) -> Cloak;
    fn edge_width(this: Cloak, edge_width: f32) -> Cloak;
    fn edge_color(this: Cloak, edge_color: Vec3) -> Cloak;
    fn tint(this: Cloak, tint: Vec3) -> Cloak;
    fn distortion_tiling(this: Cloak, distortion_tiling: Vec2) -> Cloak;
    fn distortion_speed(this: Cloak, distortion_speed: Vec2) -> Cloak;
    fn distortion_strength(this: Cloak, distortion_strength: f32) -> Cloak;
    fn threshold(this: Cloak, threshold: f32) -> Cloak;
    fn sprite(this: Cloak, sprite: TextureId) -> Cloak;
    fn dissolve_noise(this: Cloak, dissolve_noise: TextureId) -> Cloak;
    fn distortion_noise(this: Cloak, distortion_noise: TextureId) -> Cloak;
    fn new(center: Vec2, size: Vec2) -> Cloak;
    fn on_mesh(mesh: MeshId, model: Mat4) -> Cloak;
}}

functions! { Command {
    fn kind(this: &Command<'a>) -> CommandKind;
    fn wave(this: &Command<'a>) -> Option<u32>;
    fn areas(this: &Command<'a>) -> impl Iterator<Item = vk::Rect2D>;
}}

functions! { DepthDesc {
    fn new(image: vk::Image, format: vk::Format, usage: vk::ImageUsageFlags) -> DepthDesc;
    fn layer(this: DepthDesc, layer: u32) -> DepthDesc;
}}

functions! { Draw {
    fn new(shader: ShaderId, shape: Shape<'a>) -> Draw<'a>;
    fn push(this: Draw<'a>, block: &'a impl NoUninit) -> Draw<'a>;
    fn push_bytes(this: Draw<'a>, push: &'a [u8]) -> Draw<'a>;
    fn texture(this: Draw<'a>, slot: u32, texture: TextureId) -> Draw<'a>;
    fn canvas(this: Draw<'a>, slot: u32, canvas: CanvasId) -> Draw<'a>;
    fn uv(this: Draw<'a>, uv: Rect) -> Draw<'a>;
    fn reads(this: Draw<'a>, reads: Reads) -> Draw<'a>;
    fn reads_depth(this: Draw<'a>, reads_depth: bool) -> Draw<'a>;
    fn variant(this: Draw<'a>, variant: u32) -> Draw<'a>;
}}

functions! { Easing {
    fn apply(this: Easing, share: f64) -> f64;
}}

functions! { FileWatcher {
    fn new() -> Result<FileWatcher>;
    fn watch(this: &mut FileWatcher, path: impl AsRef<Path>) -> Result<()>;
    fn changed(this: &mut FileWatcher) -> Vec<PathBuf>;
}}

functions! { Frame {
    fn draw(this: &mut Frame<'a>, effect: &(impl Effect + ?Sized)) -> Result<()>;
    fn draw_named(this: &mut Frame<'a>, name: &str, effect: &(impl Effect + ?Sized)) -> Result<()>;
    fn time(this: &Frame<'a>) -> f64;
    [unsafe] fn record(
        this: Frame<'a>, commands: vk::CommandBuffer, entry: ImageState, exit: ImageState
    ) -> Result<Stats>;
    fn plan(this: Frame<'a>, entry: ImageState, exit: ImageState) -> Result<Stats>;
}}

functions! { GlslEffect {
    fn load(renderer: &mut Renderer, path: impl AsRef<Path>) -> Result<GlslEffect>;
    fn reload(this: &mut GlslEffect, renderer: &mut Renderer) -> Result<()>;
    fn unload(this: GlslEffect, renderer: &mut Renderer) -> Result<()>;
    fn files(this: &GlslEffect) -> impl Iterator<Item = &Path>;
    fn set_quad(this: &mut GlslEffect, quad: Option<Quad>);
    fn set_reads(this: &mut GlslEffect, reads: Reads);
}}

functions! { ImageState {
    [const] fn new(
        layout: vk::ImageLayout, stage: vk::PipelineStageFlags, access: vk::AccessFlags
    ) -> ImageState;
    [const] fn layout(this: &ImageState) -> vk::ImageLayout;
    [const] fn stage(this: &ImageState) -> vk::PipelineStageFlags;
    [const] fn access(this: &ImageState) -> vk::AccessFlags;
}}

functions! { Item {
    fn kind(this: &Item) -> &str;
    fn name(this: &Item) -> &str;
    fn is_enabled(this: &Item) -> bool;
    fn set_enabled(this: &mut Item, enabled: bool);
    fn parameters(this: &Item) -> Vec<Parameter>;
    fn get(this: &Item, name: &str) -> Option<Vec<f64>>;
    fn set(this: &mut Item, name: &str, value: &[f64]) -> Result<()>;
    fn is_keyframed(this: &Item, name: &str) -> bool;
}}

functions! { Manga {
    fn impact(this: Manga, impact: f32) -> Manga;
    fn focus(this: Manga, focus: Vec2) -> Manga;
    fn zoom_strength(this: Manga, zoom_strength: f32) -> Manga;
    fn shake_strength(this: Manga, shake_strength: f32) -> Manga;
    fn line_density(this: Manga, line_density: f32) -> Manga;
    fn line_cut(this: Manga, line_cut: f32) -> Manga;
    fn line_distortion(this: Manga, line_distortion: f32) -> Manga;
    fn posterize_steps(this: Manga, posterize_steps: f32) -> Manga;
    fn contrast(this: Manga, contrast: f32) -> Manga;
    fn flash_strength(this: Manga, flash_strength: f32) -> Manga;
    fn vignette_strength(this: Manga, vignette_strength: f32) -> Manga;
    fn ink_color(this: Manga, ink_color: Vec3) -> Manga;
    fn paper_color(this: Manga, paper_color: Vec3) -> Manga;
    fn isotropic(this: Manga, isotropic: bool) -> Manga;
    fn rect(this: Manga, rect: Rect) -> Manga;
    fn new(impact: f32) -> Manga;
}}

functions! { MemoryBlock {
    fn new(
        memory: vk::DeviceMemory, offset: u64, mapped: *mut c_void, user_data: u64
    ) -> MemoryBlock;
}}

functions! { MemoryReport {
    fn total(this: &MemoryReport) -> u64;
}}

functions! { MeshDesc {
    fn new(positions: &'a [Vec3], uvs: &'a [Vec2], indices: &'a [u32]) -> MeshDesc<'a>;
    fn in_buffers(min: Vec3, max: Vec3) -> MeshDesc<'a>;
    [unsafe] fn positions(
        this: MeshDesc<'a>, buffer: vk::Buffer, offset: u64, stride: u32, format: vk::Format
    ) -> MeshDesc<'a>;
    [unsafe] fn uvs(
        this: MeshDesc<'a>, buffer: vk::Buffer, offset: u64, stride: u32, format: vk::Format
    ) -> MeshDesc<'a>;
    [unsafe] fn indices(
        this: MeshDesc<'a>, buffer: vk::Buffer, offset: u64, count: u32,
        index_type: vk::IndexType
    ) -> MeshDesc<'a>;
}}

functions! { MeshId {
    fn to_bits(this: MeshId) -> u64;
    fn from_bits(bits: u64) -> MeshId;
}}

functions! { Painter {
    fn time(this: &Painter<'a>) -> f64;
    fn size(this: &Painter<'a>) -> Vec2;
    fn target_color(this: &Painter<'a>, encoded: Vec3) -> Vec3;
    fn has_readable_depth(this: &Painter<'a>) -> bool;
    fn texture_info(this: &Painter<'a>, texture: TextureId) -> Result<TextureInfo>;
    fn canvas_size(this: &Painter<'a>, canvas: CanvasId) -> Result<UVec2>;
    fn draw(this: &mut Painter<'a>, draw: Draw<'_>) -> Result<()>;
    fn step(
        this: &mut Painter<'a>, canvas: CanvasId, draws: impl IntoIterator<Item = Draw<'b>>
    ) -> Result<()>;
    fn with_state(
        this: &mut Painter<'a>, canvas: CanvasId,
        body: impl FnOnce(&mut Painter<'a>, &mut Vec<u8>) -> Result<()>
    ) -> Result<()>;
}}

functions! { Parameter {
    fn name(this: &Parameter) -> &str;
    fn about(this: &Parameter) -> &str;
    fn kind(this: &Parameter) -> ParameterKind;
    fn default_value(this: &Parameter) -> Option<&[f64]>;
    fn range(this: &Parameter) -> RangeInclusive<f64>;
}}

functions! { ParameterKind {
    [const] fn components(this: ParameterKind) -> usize;
}}

functions! { PlaybackId {
    fn to_bits(this: PlaybackId) -> u64;
    fn from_bits(bits: u64) -> PlaybackId;
}}

functions! { Player {
    fn new() -> Player;
    fn fire_shockwave(
        this: &mut Player, now: f64, wave: Shockwave, tween: Tween
    ) -> Result<PlaybackId>;
    fn fire_manga(
        this: &mut Player, now: f64, manga: Manga, tween: Tween
    ) -> Result<Option<PlaybackId>>;
    fn fade_cloak(
        this: &mut Player, now: f64, cloak: Cloak, progress: f32, tween: Tween
    ) -> Result<PlaybackId>;
    fn update_cloak(this: &mut Player, playback: PlaybackId, cloak: Cloak) -> Result<bool>;
    fn is_playing(this: &Player, playback: PlaybackId, now: f64) -> bool;
    fn cancel(this: &mut Player, playback: PlaybackId);
    fn cancel_all(this: &mut Player);
    fn set_flash_limit(this: &mut Player, hits_per_second: u32);
    fn set_no_flash(this: &mut Player, no_flash: bool);
    fn set_no_shake(this: &mut Player, no_shake: bool);
}}

functions! { Quad {
    fn new(center: Vec2, size: Vec2) -> Quad;
    fn rotation(this: Quad, radians: f32) -> Quad;
}}

functions! { Rect {
    [const] fn new(x: f32, y: f32, width: f32, height: f32) -> Rect;
    fn from_corners(min: Vec2, max: Vec2) -> Rect;
    fn min(this: &Rect) -> Vec2;
    fn max(this: &Rect) -> Vec2;
    fn size(this: &Rect) -> Vec2;
}}

functions! { Renderer {
    [unsafe] fn new(desc: RendererDesc<'_>) -> Result<Renderer>;
    fn without_device() -> Result<Renderer>;
    fn prepare(this: &mut Renderer, view: impl Into<View>) -> Result<()>;
    fn begin_frame(this: &mut Renderer, view: impl Into<View>, time: f64) -> Result<Frame<'_>>;
    fn continue_frame(this: &mut Renderer, view: impl Into<View>) -> Result<Frame<'_>>;
    fn abandon_frame(this: &mut Renderer);
    [unsafe] fn add_target(this: &mut Renderer, desc: &TargetDesc) -> Result<TargetId>;
    fn remove_target(this: &mut Renderer, target: TargetId) -> Result<()>;
    fn add_texture(this: &mut Renderer, desc: &TextureDesc<'_>) -> Result<TextureId>;
    fn remove_texture(this: &mut Renderer, texture: TextureId) -> Result<()>;
    fn add_canvas(this: &mut Renderer, desc: &CanvasDesc) -> Result<CanvasId>;
    fn reset_canvas(this: &mut Renderer, canvas: CanvasId) -> Result<()>;
    fn resize_canvas(this: &mut Renderer, canvas: CanvasId, size: UVec2) -> Result<()>;
    fn remove_canvas(this: &mut Renderer, canvas: CanvasId) -> Result<()>;
    fn add_mesh(this: &mut Renderer, desc: &MeshDesc<'_>) -> Result<MeshId>;
    fn remove_mesh(this: &mut Renderer, mesh: MeshId) -> Result<()>;
    [unsafe] fn add_shader(this: &mut Renderer, desc: &ShaderDesc<'_>) -> Result<ShaderId>;
    fn remove_shader(this: &mut Renderer, shader: ShaderId) -> Result<()>;
    fn set_copy_mode(this: &mut Renderer, mode: CopyMode);
    fn commands(this: &Renderer) -> impl Iterator<Item = Command<'_>>;
    fn enable_timing(this: &mut Renderer, queue_family: u32) -> Result<()>;
    fn disable_timing(this: &mut Renderer);
    fn timings(this: &Renderer) -> impl Iterator<Item = Timing<'_>>;
    fn memory(this: &Renderer) -> MemoryReport;
}}

functions! { RendererDesc {
    fn new(
        instance: &'a ash::Instance, physical_device: vk::PhysicalDevice,
        device: &'a ash::Device, frames_in_flight: u32
    ) -> RendererDesc<'a>;
    fn debug_utils(this: RendererDesc<'a>, debug_utils: bool) -> RendererDesc<'a>;
    fn pipeline_cache(
        this: RendererDesc<'a>, pipeline_cache: vk::PipelineCache
    ) -> RendererDesc<'a>;
    fn allocator(
        this: RendererDesc<'a>, allocator: impl MemoryAllocator + 'static
    ) -> RendererDesc<'a>;
    fn gpu_allocator(this: RendererDesc<'a>, allocator: Arc<Mutex<Allocator>>) -> RendererDesc<'a>;
}}

functions! { Scene {
    fn load(renderer: &mut Renderer, path: impl AsRef<Path>) -> Result<Scene, SceneError>;
    fn parse(
        renderer: &mut Renderer, text: &str, path: impl AsRef<Path>
    ) -> Result<Scene, SceneError>;
    fn save(this: &Scene, path: impl AsRef<Path>) -> Result<(), SceneError>;
    fn unload(this: Scene, renderer: &mut Renderer);
    fn files(this: &Scene) -> impl Iterator<Item = &Path>;
    fn reload_shaders(this: &mut Scene, renderer: &mut Renderer) -> Result<()>;
    fn size(this: &Scene) -> UVec2;
    fn time(this: &Scene) -> f64;
    fn set_time(this: &mut Scene, time: f64) -> Result<(), SceneError>;
    fn restart(this: &Scene, renderer: &mut Renderer) -> Result<()>;
    fn effects(this: &Scene) -> &[Item];
    fn effects_mut(this: &mut Scene) -> &mut [Item];
    fn camera_mut(this: &mut Scene) -> Option<&mut Item>;
    fn view(this: &Scene, target: TargetId) -> View;
    fn background(this: &Scene) -> &dyn Effect;
    fn draw(this: &Scene, frame: &mut Frame<'_>) -> Result<(), SceneError>;
}}

functions! { SceneError {
    fn path(this: &SceneError) -> &Path;
    fn line(this: &SceneError) -> Option<usize>;
}}

functions! { ShaderDesc {
    [const] fn new(name: &'a str, fragment: &'a [u8]) -> ShaderDesc<'a>;
    [const] fn push_size(this: ShaderDesc<'a>, push_size: usize) -> ShaderDesc<'a>;
    [const] fn blend(this: ShaderDesc<'a>, blend: Blend) -> ShaderDesc<'a>;
    [const] fn variants(this: ShaderDesc<'a>, variants: u32) -> ShaderDesc<'a>;
    [const] fn for_meshes(this: ShaderDesc<'a>) -> ShaderDesc<'a>;
    [const] fn for_strips(this: ShaderDesc<'a>, vertex: &'a [u8]) -> ShaderDesc<'a>;
    [const] fn for_canvas(this: ShaderDesc<'a>, format: vk::Format) -> ShaderDesc<'a>;
}}

functions! { ShaderId {
    fn to_bits(this: ShaderId) -> u64;
    fn from_bits(bits: u64) -> ShaderId;
}}

functions! { Shockwave {
    fn center(this: Shockwave, center: Vec2) -> Shockwave;
    fn size(this: Shockwave, size: Vec2) -> Shockwave;
    fn rotation(this: Shockwave, rotation: f32) -> Shockwave;
    fn strength(this: Shockwave, strength: f32) -> Shockwave;
    fn radius(this: Shockwave, radius: f32) -> Shockwave;
    fn width(this: Shockwave, width: f32) -> Shockwave;
    fn isotropic(this: Shockwave, isotropic: bool) -> Shockwave;
    fn mask(this: Shockwave, mask: TextureId) -> Shockwave;
    fn sprite(this: Shockwave, sprite: TextureId) -> Shockwave;
    fn new(center: Vec2, size: f32) -> Shockwave;
}}

functions! { Sprite {
    fn center(this: Sprite, center: Vec2) -> Sprite;
    fn size(this: Sprite, size: Vec2) -> Sprite;
    fn rotation(this: Sprite, rotation: f32) -> Sprite;
    fn sprite(this: Sprite, sprite: TextureId) -> Sprite;
    fn new(center: Vec2, size: Vec2) -> Sprite;
}}

functions! { TargetDesc {
    fn new(
        image: vk::Image, format: vk::Format, extent: vk::Extent2D, usage: vk::ImageUsageFlags
    ) -> TargetDesc;
    fn samples(this: TargetDesc, samples: vk::SampleCountFlags) -> TargetDesc;
    fn layer(this: TargetDesc, layer: u32) -> TargetDesc;
    fn depth(this: TargetDesc, depth: DepthDesc) -> TargetDesc;
    fn reversed_z(this: TargetDesc, reversed_z: bool) -> TargetDesc;
}}

functions! { TargetId {
    fn to_bits(this: TargetId) -> u64;
    fn from_bits(bits: u64) -> TargetId;
}}

functions! { TextureDesc {
    fn rgba8(size: UVec2, pixels: &'a [u8]) -> TextureDesc<'a>;
    [unsafe] fn view(view: vk::ImageView, format: vk::Format) -> TextureDesc<'a>;
    fn name(this: TextureDesc<'a>, name: &'a str) -> TextureDesc<'a>;
}}

functions! { TextureId {
    fn to_bits(this: TextureId) -> u64;
    fn from_bits(bits: u64) -> TextureId;
}}

functions! { Trail {
    fn rect(this: Trail<'a>, rect: Rect) -> Trail<'a>;
    fn color(this: Trail<'a>, color: Vec4) -> Trail<'a>;
    fn shrink(this: Trail<'a>, shrink: f32) -> Trail<'a>;
    fn brush_radius(this: Trail<'a>, brush_radius: f32) -> Trail<'a>;
    fn fall_interval(this: Trail<'a>, fall_interval: f64) -> Trail<'a>;
    fn noise(this: Trail<'a>, noise: TextureId) -> Trail<'a>;
    fn new(canvas: CanvasId, rect: Rect) -> Trail<'a>;
    fn brushes(this: Trail<'a>, brushes: &'b [Brush<'b>]) -> Trail<'b>;
}}

functions! { Tween {
    [const] fn new(duration: f64) -> Tween;
    [const] fn easing(this: Tween, easing: Easing) -> Tween;
    [const] fn hold(this: Tween, hold: bool) -> Tween;
}}

functions! { View {
    fn new(target: TargetId) -> View;
    fn viewport(this: View, viewport: vk::Rect2D) -> View;
    fn camera(this: View, camera: Camera) -> View;
    fn depth_states(this: View, entry: ImageState, exit: ImageState) -> View;
}}

functions! { Whirlpool {
    fn origin(this: Whirlpool, origin: Vec3) -> Whirlpool;
    fn extent(this: Whirlpool, extent: Vec2) -> Whirlpool;
    fn cells(this: Whirlpool, cells: u32) -> Whirlpool;
    fn center(this: Whirlpool, center: Vec2) -> Whirlpool;
    fn scale(this: Whirlpool, scale: f32) -> Whirlpool;
    fn depth(this: Whirlpool, depth: f32) -> Whirlpool;
    fn water_color(this: Whirlpool, water_color: Vec3) -> Whirlpool;
    fn deep_color(this: Whirlpool, deep_color: Vec3) -> Whirlpool;
    fn foam_speed(this: Whirlpool, foam_speed: f32) -> Whirlpool;
    fn foam_tiling(this: Whirlpool, foam_tiling: f32) -> Whirlpool;
    fn foam_turns(this: Whirlpool, foam_turns: i32) -> Whirlpool;
    fn spiral_speed(this: Whirlpool, spiral_speed: f32) -> Whirlpool;
    fn spiral_tiling(this: Whirlpool, spiral_tiling: f32) -> Whirlpool;
    fn wave_speed(this: Whirlpool, wave_speed: f32) -> Whirlpool;
    fn noise(this: Whirlpool, noise: TextureId) -> Whirlpool;
    fn new(origin: Vec3, extent: Vec2) -> Whirlpool;
}}
