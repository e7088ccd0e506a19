//! Tests that need no device: they plan frames without recording them.

#![allow(clippy::unwrap_used, reason = "a test's helpers may panic as the test does")]

mod clip_files;
mod clip_playback;
mod damaged_files;
mod glsl;
mod godot_levels;
mod hot_reload;
mod inferred;
mod inside;
mod instances;
mod links;
mod misuse;
mod modules;
mod names;
mod on_demand;
mod particles;
mod playback;
mod player;
mod public_names;
mod released_parameters;
mod scenes;
mod scripts;
mod shakes;
mod shipped_spirv;
mod source_limits;
mod source_text;
mod tiles;
mod values;
mod world_player;

use std::path::{Path, PathBuf};

use ashfx::{
    Camera, Effect, ImageState, Renderer, Stats, TargetDesc, TargetId, View, ash::vk, glam::Vec3,
};

const REST: ImageState = ImageState::TRANSFER_SRC;

fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// The SPIR-V of a small shader with 12 bytes of push constants.
fn disc_shader() -> Vec<u8> {
    let source = "#version 450
        layout(push_constant) uniform Disc { vec2 center; float radius_squared; };
        layout(location = 0) out vec4 color;
        void main() {
            vec2 offset = gl_FragCoord.xy - center;
            if (dot(offset, offset) > radius_squared) discard;
            color = vec4(1.0);
        }";
    let (compiler, stage) = (shaderc::Compiler::new().unwrap(), shaderc::ShaderKind::Fragment);
    compiler.compile_into_spirv(source, stage, "disc", "main", None).unwrap().as_binary_u8().into()
}

fn target_desc(format: vk::Format, width: u32, height: u32) -> TargetDesc {
    TargetDesc::new(vk::Image::null(), format, vk::Extent2D { width, height }, TargetDesc::USAGE)
}

/// A renderer with no device, and a target of 640 by 360.
struct Planner {
    fx: Renderer,
    target: TargetId,
}

impl Planner {
    fn new() -> Self {
        let mut planner =
            Self { fx: Renderer::without_device().unwrap(), target: TargetId::default() };
        planner.target =
            planner.add_target(target_desc(vk::Format::R8G8B8A8_UNORM, 640, 360)).unwrap();
        planner
    }

    fn add_target(&mut self, desc: TargetDesc) -> ashfx::Result<TargetId> {
        // SAFETY: with no device the image is never used.
        unsafe { self.fx.add_target(&desc) }
    }

    fn plan(&mut self, time: f64, effect: &dyn Effect) -> ashfx::Result<Stats> {
        let mut frame = self.fx.begin_frame(self.target, time)?;
        frame.draw(effect)?;
        frame.plan(REST, REST)
    }

    /// The same with a camera, ten units before the origin.
    fn plan_in_world(&mut self, time: f64, effect: &dyn Effect) -> ashfx::Result<Stats> {
        let camera = Camera::look_at(10.0 * Vec3::Z, Vec3::ZERO, 1.0, 640.0 / 360.0);
        let mut frame = self.fx.begin_frame(View::new(self.target).camera(camera), time)?;
        frame.draw(effect)?;
        frame.plan(REST, REST)
    }
}
