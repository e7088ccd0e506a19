//! A program written against release 0.1.0. Never change it to make it pass.

#![allow(clippy::unwrap_used, reason = "a test's helpers may panic as the test does")]

mod functions;
mod types;

use ashfx::{
    ash::vk::{self, AccessFlags as Access, ImageLayout as Layout, PipelineStageFlags as Stage},
    glam::{UVec2, Vec2, Vec3, vec2, vec3},
    limits::*,
    *,
};

const _: () = {
    assert!(MAX_IMAGE_SIZE >= 16_384_u32 && MAX_CANVAS_SIZE >= 8_192_u32);
    assert!(MAX_CELLS >= 2_048_u32 && MAX_BRUSHES >= 32_u32);
    assert!(MAX_DRAWS >= 1_u32 << 20 && MAX_STEPS >= 1_u32 << 16);
    assert!(MAX_FRAMES_IN_FLIGHT >= 64_u32 && MAX_VARIANTS >= 64_u32);
    assert!(MAX_TEXTURES >= 3_u32 && MAX_PUSH_BYTES >= 128_u32);
    assert!(MAX_COORDINATE >= 1.0e6_f32 && MAX_TIME >= 1.0e10_f64);
    assert!(MAX_SCENE_BYTES >= 16_u32 << 20 && MAX_SCENE_CANVAS_TEXELS >= 1_u32 << 29);
};

/// The effect as its constructor leaves it, when that is given the defaults.
fn built_in(name: &str) -> Box<dyn Parameters> {
    match name {
        "cloak" => Box::new(Cloak::new(Vec2::ZERO, vec2(128.0, 192.0))),
        "manga" => Box::new(Manga::new(1.0)),
        "shockwave" => Box::new(Shockwave::new(Vec2::ZERO, 256.0)),
        "sprite" => Box::new(Sprite::new(Vec2::ZERO, vec2(128.0, 192.0))),
        "trail" => Box::new(Trail::new(CanvasId::default(), Rect::new(0.0, 0.0, 256.0, 256.0))),
        "whirlpool" => Box::new(Whirlpool::new(Vec3::ZERO, Vec2::splat(10.0))),
        _ => panic!("{name} was not released"),
    }
}

#[test]
fn parameters_keep_their_names_kinds_defaults_and_accepted_values() {
    let numbers = |text: &str| -> Vec<f64> {
        text.split_whitespace().map(|number| number.parse().unwrap()).collect()
    };
    for row in include_str!("parameters.txt").lines().skip(1) {
        let cells: Vec<_> = row.split('|').map(str::trim).collect();
        let [effect, name, kind, default, accepted] = cells[..] else { panic!("{row}") };
        let mut effect = built_in(effect);
        let parameter = effect.parameters().into_iter().find(|it| it.name() == name).expect(row);
        assert_eq!(format!("{:?}", parameter.kind()), kind, "{row}");

        let default = Some(numbers(default)).filter(|value| !value.is_empty());
        assert_eq!(parameter.default_value(), default.as_deref(), "{row}");
        assert_eq!(effect.get(name), default, "{row}");
        for number in numbers(accepted) {
            let value = vec![number; parameter.kind().components()];
            effect.set(name, &value).expect(row);
            assert_eq!(effect.get(name), Some(value), "{row}");
        }
        let takes_texture = effect.set_texture(name, TextureId::default()).is_ok();
        assert_eq!(takes_texture, kind == "Texture", "{row}");
    }
}

#[test]
fn other_defaults_stay() {
    assert_eq!(Blend::default(), Blend::ReplaceColor);
    assert_eq!(CopyMode::default(), CopyMode::Planned);
    assert_eq!(Easing::default(), Easing::Linear);
    assert_eq!(Tween::new(1.0), Tween::new(1.0).easing(Easing::Linear).hold(false));
    let canvas = CanvasDesc::new(UVec2::ONE);
    assert_eq!(canvas, canvas.format(vk::Format::R8_UNORM));
    let usage = vk::ImageUsageFlags::COLOR_ATTACHMENT | vk::ImageUsageFlags::TRANSFER_SRC;
    assert_eq!(TargetDesc::USAGE, usage);
}

#[test]
fn image_states_mean_what_they_did() {
    let check = |state, layout, stage, access| {
        assert_eq!(state, ImageState::new(layout, stage, access));
    };
    let depth_tests = Stage::EARLY_FRAGMENT_TESTS | Stage::LATE_FRAGMENT_TESTS;
    check(
        ImageState::COLOR_ATTACHMENT,
        Layout::COLOR_ATTACHMENT_OPTIMAL,
        Stage::COLOR_ATTACHMENT_OUTPUT,
        Access::COLOR_ATTACHMENT_READ | Access::COLOR_ATTACHMENT_WRITE,
    );
    check(
        ImageState::DEPTH_ATTACHMENT,
        Layout::DEPTH_STENCIL_ATTACHMENT_OPTIMAL,
        depth_tests,
        Access::DEPTH_STENCIL_ATTACHMENT_READ | Access::DEPTH_STENCIL_ATTACHMENT_WRITE,
    );
    check(
        ImageState::DEPTH_READ_ONLY,
        Layout::DEPTH_STENCIL_READ_ONLY_OPTIMAL,
        depth_tests | Stage::FRAGMENT_SHADER,
        Access::DEPTH_STENCIL_ATTACHMENT_READ | Access::SHADER_READ,
    );
    check(
        ImageState::SHADER_READ,
        Layout::SHADER_READ_ONLY_OPTIMAL,
        Stage::FRAGMENT_SHADER,
        Access::SHADER_READ,
    );
    check(
        ImageState::COMPUTE,
        Layout::GENERAL,
        Stage::COMPUTE_SHADER,
        Access::SHADER_READ | Access::SHADER_WRITE,
    );
    check(
        ImageState::TRANSFER_SRC,
        Layout::TRANSFER_SRC_OPTIMAL,
        Stage::TRANSFER,
        Access::TRANSFER_READ,
    );
    check(
        ImageState::TRANSFER_DST,
        Layout::TRANSFER_DST_OPTIMAL,
        Stage::TRANSFER,
        Access::TRANSFER_WRITE,
    );
    check(ImageState::PRESENT, Layout::PRESENT_SRC_KHR, Stage::BOTTOM_OF_PIPE, Access::empty());
    check(ImageState::UNDEFINED, Layout::UNDEFINED, Stage::ALL_COMMANDS, Access::MEMORY_WRITE);
}

#[test]
fn a_frame_of_every_effect_is_planned() -> Result<()> {
    let mut fx = Renderer::without_device()?;
    let extent = vk::Extent2D { width: 640, height: 360 };
    let desc =
        TargetDesc::new(vk::Image::null(), vk::Format::R8G8B8A8_UNORM, extent, TargetDesc::USAGE);
    // SAFETY: with no device the image is never used.
    let target = unsafe { fx.add_target(&desc) }?;
    let canvas = fx.add_canvas(&CanvasDesc::new(UVec2::splat(64)))?;
    let middle = vec2(320.0, 180.0);
    let mut player = Player::new();
    let wave = player.fire_shockwave(0.0, Shockwave::new(middle, 200.0), Tween::new(1.0))?;
    assert!(player.is_playing(wave, 0.5) && !player.is_playing(wave, 1.5));

    let camera = Camera::look_at(vec3(0.0, 8.0, 9.0), Vec3::ZERO, 0.9, 640.0 / 360.0);
    let mut frame = fx.begin_frame(View::new(target).camera(camera), 0.5)?;
    frame.draw(&Whirlpool::new(Vec3::ZERO, Vec2::splat(10.0)))?;
    frame.draw(&Sprite::new(middle, Vec2::splat(50.0)))?;
    frame.draw(&Cloak::new(middle, Vec2::splat(50.0)))?;
    let path = [BrushPoint::new(0.0, Vec2::splat(32.0))];
    let brushes = [Brush::along(&path)];
    frame.draw(&Trail::new(canvas, Rect::new(0.0, 0.0, 64.0, 64.0)).brushes(&brushes))?;
    frame.draw(&player)?;
    frame.draw(&Manga::new(1.0))?;
    frame.draw(&Shockwave::new(-middle, 10.0))?;
    let refusal = frame.draw(&Manga::new(2.0));
    assert!(matches!(refusal, Err(Error::OutOfRange { parameter, .. }) if parameter == "impact"));

    let stats = frame.plan(ImageState::COLOR_ATTACHMENT, ImageState::PRESENT)?;
    assert!(stats.draws >= 6 && stats.culled == 1 && stats.steps > 0, "{stats:?}");
    let draws = fx.commands().filter(|it| it.kind() == CommandKind::Draw);
    assert_eq!(draws.count(), stats.draws as usize);
    Ok(())
}
