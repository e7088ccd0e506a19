//! Each mistake has its own error, which names the cause.

use ashfx::{
    Brush, BrushPoint, Camera, CanvasDesc, Cloak, DepthDesc, Draw, Effect, Error, ImageState,
    Manga, MeshDesc, Painter, ParameterKind, Parameters, Rect, Renderer, ShaderDesc, Shape,
    Shockwave, Sprite, TargetDesc, TextureDesc, Trail, View, Whirlpool,
    ash::vk::{self, Format, ImageUsageFlags as Usage},
    glam::{Mat4, UVec2, Vec2, Vec3},
    limits,
};

use crate::{Planner, REST, repository, target_desc};

const MIDDLE: Vec2 = Vec2::new(320.0, 180.0);

macro_rules! assert_fails {
    ($result:expr, $error:pat $(if $guard:expr)?) => {
        match $result {
            Err($error) $(if $guard)? => {}
            other => panic!("{:?}", other.err()),
        }
    };
}

#[test]
fn every_parameter_refuses_nan_and_infinity_by_name() {
    let trail = Trail::new(Default::default(), Rect::default());
    let effects: [&mut dyn Parameters; 6] = [
        &mut Sprite::new(MIDDLE, MIDDLE),
        &mut Shockwave::new(MIDDLE, 9.0),
        &mut Cloak::new(MIDDLE, MIDDLE),
        &mut Manga::new(1.0),
        &mut Whirlpool::new(Vec3::ZERO, Vec2::ONE),
        &mut { trail },
    ];
    for effect in effects {
        for described in effect.parameters().iter().filter(|it| it.kind() != ParameterKind::Texture)
        {
            let (name, lanes) =
                (described.name(), described.kind().components() * described.count());
            for bad in [f64::NAN, f64::INFINITY] {
                assert_fails!(effect.set(name, &vec![bad; lanes]), Error::NotFinite { parameter, .. } if parameter == name);
            }
            for end in [*described.range().start(), *described.range().end()] {
                effect.set(name, &vec![end; lanes]).unwrap();
                assert_eq!(effect.get(name), Some(vec![end; lanes]), "{name}");
            }
        }
        assert_fails!(effect.set("nope", &[1.0]), Error::UnknownParameter { .. });
    }
}

#[test]
fn a_bad_value_from_a_setter_is_refused_when_drawn() {
    let mut planner = Planner::new();
    let canvas = planner.fx.add_canvas(&CanvasDesc::new(UVec2::ONE)).unwrap();
    let (wave, trail) =
        (Shockwave::new(MIDDLE, 100.0), Trail::new(canvas, Rect::new(0.0, 0.0, 9.0, 9.0)));
    let backwards = [1.0, 0.0].map(|time| BrushPoint::new(time, MIDDLE));
    let (crowd, backwards) = ([Brush::lifted(); 33], [Brush::along(&backwards)]);
    let cases: [(&dyn Effect, &str); 9] = [
        (&wave.strength(f32::NAN), "`strength` must be finite, not NaN or infinity"),
        (&wave.strength(1.5), "`strength` is 1.5, but must be from 0 to 1"),
        (&wave.size(Vec2::new(5.0, -1.0)), "`size` is -1, but must be from 0 to 1000000"),
        (
            &Manga::new(1.0).rect(Rect::new(0.0, 0.0, -2.0, 5.0)),
            "`rect` is -2, but must be from 0 to 1000000",
        ),
        (
            &Whirlpool::new(Vec3::ZERO, Vec2::ONE).cells(1 << 20),
            "`cells` is 1048576, but must be from 1 to 2048",
        ),
        (&Whirlpool::new(Vec3::ZERO, Vec2::ONE), "a 3D effect needs a camera"),
        (&trail.fall_interval(0.0), "`fall_interval` is 0, but must be from 0.000001 to 3600"),
        (&trail.brushes(&crowd), "`brushes` is 33, but must be from 0 to 32"),
        (&trail.brushes(&backwards), "`brush_path` must be in order of time"),
    ];
    for (effect, message) in cases {
        assert_eq!(planner.plan(0.0, effect).unwrap_err().to_string(), message);
    }
    assert_fails!(planner.plan(f64::NAN, &wave), Error::NotFinite { parameter, .. } if parameter == "time");
}

#[test]
fn stale_and_foreign_handles_are_refused() {
    let (mut planner, mut other) = (Planner::new(), Planner::new());
    let desc = TextureDesc::rgba8(UVec2::ONE, &[9; 4]);
    let [stale, foreign] = [&mut planner, &mut other].map(|it| it.fx.add_texture(&desc).unwrap());
    planner.fx.remove_texture(stale).unwrap();
    planner.fx.add_texture(&desc).unwrap();
    for texture in [stale, foreign, Default::default()] {
        let sprite = Sprite::new(MIDDLE, MIDDLE).sprite(texture);
        assert_eq!(
            planner.plan(0.0, &sprite).unwrap_err().to_string(),
            "the `sprite` handle was removed or belongs to another renderer"
        );
        assert_fails!(planner.fx.remove_texture(texture), Error::InvalidHandle { .. });
    }
    assert_fails!(
        planner.fx.begin_frame(other.target, 0.0),
        Error::InvalidHandle { parameter: "target", .. }
    );
    let canvas = other.fx.add_canvas(&CanvasDesc::new(UVec2::ONE)).unwrap();
    assert_fails!(
        planner.plan(0.0, &Trail::new(canvas, Rect::default())),
        Error::InvalidHandle { parameter: "canvas", .. }
    );
    assert_fails!(
        planner.plan(0.0, &Cloak::on_mesh(Default::default(), Mat4::IDENTITY)),
        Error::InvalidHandle { parameter: "mesh", .. }
    );
}

#[test]
fn a_target_or_view_that_cannot_work_says_what_to_change() {
    let mut planner = Planner::new();
    let good = target_desc(Format::R8G8B8A8_UNORM, 64, 64);
    let depth = |format, usage| good.depth(DepthDesc::new(vk::Image::null(), format, usage));
    assert_fails!(
        planner.add_target(target_desc(Format::R8_UINT, 64, 64)),
        Error::UnsupportedFormat { role: "target", .. }
    );
    assert_fails!(
        planner.add_target(target_desc(Format::R8G8B8A8_UNORM, 0, 64)),
        Error::OutOfRange { .. }
    );
    assert_fails!(
        planner.add_target(good.samples(vk::SampleCountFlags::from_raw(3))),
        Error::UnsupportedSamples { .. }
    );
    assert_fails!(
        planner.add_target(depth(Format::S8_UINT, Usage::DEPTH_STENCIL_ATTACHMENT)),
        Error::UnsupportedFormat { role: "depth", .. }
    );
    assert_fails!(
        planner.add_target(depth(Format::D32_SFLOAT, Usage::SAMPLED)),
        Error::MissingUsage { image: "depth", .. }
    );

    assert_fails!(planner.fx.continue_frame(planner.target), Error::NoFrame);
    let (fx, view) = (&mut planner.fx, View::new(planner.target));
    let outside = vk::Rect2D {
        offset: vk::Offset2D { x: 1, y: 0 },
        extent: vk::Extent2D { width: u32::MAX, height: 1 },
    };
    assert_fails!(fx.begin_frame(view.viewport(outside), 0.0), Error::ViewportOutsideTarget { .. });
    assert_fails!(
        fx.begin_frame(view.camera(Camera::new(Mat4::NAN)), 0.0),
        Error::NotFinite { .. }
    );
    assert_fails!(
        fx.begin_frame(view, 0.0).unwrap().plan(REST, ImageState::UNDEFINED),
        Error::InvalidValue { .. }
    );
    assert_fails!(
        fx.begin_frame(view, 0.0).unwrap().plan(REST, ImageState::SHADER_READ),
        Error::MissingUsage { usage: Usage::SAMPLED, .. }
    );
    assert_fails!(
        // SAFETY: with no device the command buffer is never used.
        unsafe { fx.begin_frame(view, 0.0).unwrap().record(vk::CommandBuffer::null(), REST, REST) },
        Error::NoDevice
    );
}

#[test]
fn an_empty_viewport_draws_nothing() {
    let Planner { mut fx, target } = Planner::new();
    let view = View::new(target).viewport(Default::default()).camera(Camera::new(Mat4::IDENTITY));
    let mut frame = fx.begin_frame(view, 0.0).unwrap();
    let effects: [&dyn Effect; 4] = [
        &Manga::new(1.0),
        &Shockwave::new(Vec2::ZERO, 9.0),
        &Cloak::new(Vec2::ZERO, MIDDLE),
        &Whirlpool::new(Vec3::ZERO, Vec2::ONE),
    ];
    effects.into_iter().for_each(|effect| frame.draw(effect).unwrap());
    assert_eq!(frame.plan(REST, REST).unwrap().passes, 0);
}

#[test]
fn resources_past_their_limits_are_refused() {
    let fx = &mut Renderer::without_device().unwrap();
    assert_fails!(
        fx.add_canvas(&CanvasDesc::new(UVec2::splat(limits::MAX_CANVAS_SIZE + 1))),
        Error::OutOfRange { .. }
    );
    assert_fails!(fx.add_texture(&TextureDesc::rgba8(UVec2::MAX, &[])), Error::OutOfRange { .. });
    assert_fails!(
        fx.add_texture(&TextureDesc::rgba8(UVec2::ONE, &[0; 3])),
        Error::InvalidValue { .. }
    );
    assert_fails!(
        fx.add_mesh(&MeshDesc::new(&[Vec3::ZERO], &[Vec2::ZERO], &[0, 0, 1])),
        Error::InvalidValue { .. }
    );
    assert_fails!(
        fx.add_mesh(&MeshDesc::in_buffers(Vec3::ZERO, Vec3::ONE)),
        Error::InvalidValue { .. }
    );
}

#[test]
fn a_vertex_stride_is_a_multiple_of_4() {
    let Planner { mut fx, .. } = Planner::new();
    let buffer = vk::Handle::from_raw(1);
    // SAFETY: with no device the buffer is never used.
    let with_stride = |stride| unsafe {
        MeshDesc::in_buffers(Vec3::ZERO, Vec3::ONE)
            .positions(buffer, 0, 12, vk::Format::R32G32B32_SFLOAT)
            .uvs(buffer, 0, stride, vk::Format::R16G16_SFLOAT)
            .indices(buffer, 0, 3, vk::IndexType::UINT16)
    };
    fx.add_mesh(&with_stride(8)).unwrap();
    assert_fails!(fx.add_mesh(&with_stride(6)), Error::InvalidValue { parameter, .. } if parameter == "stride");
}

struct With<F>(F);

impl<F: Fn(&mut Painter<'_>) -> ashfx::Result<()>> Effect for With<F> {
    fn draw(&self, painter: &mut Painter<'_>) -> ashfx::Result<()> {
        self.0(painter)
    }
}

#[test]
fn an_effect_that_fails_is_taken_back_whole() {
    let Planner { mut fx, target } = Planner::new();
    let mut frame = fx.begin_frame(target, 0.0).unwrap();
    let sprite = Sprite::new(MIDDLE, Vec2::ONE);
    frame.draw(&sprite).unwrap();
    let too_many = With(|painter: &mut Painter<'_>| {
        (0..limits::MAX_DRAWS).try_for_each(|_| sprite.draw(painter))
    });
    assert_fails!(frame.draw(&too_many), Error::OutOfRange { parameter, .. } if parameter == "draws");
    assert_eq!(frame.plan(REST, REST).unwrap().draws, 1);
}

#[test]
fn a_step_is_one_pass() {
    let mut planner = Planner::new();
    let canvas = planner.fx.add_canvas(&CanvasDesc::new(UVec2::ONE)).unwrap();
    let step = With(|painter: &mut Painter<'_>| painter.step(canvas, []));
    let stats = planner.plan(0.0, &step).unwrap();
    assert_eq!([stats.steps, stats.passes], [1, 1]);
}

#[test]
fn spirv_with_a_set_for_each_texture_must_be_compiled_again() {
    let code =
        std::fs::read(repository("tests/data/release/last_slot.frag.optimized.spv")).unwrap();
    // SAFETY: with no device the code is never run.
    let added = unsafe { Planner::new().fx.add_shader(&ShaderDesc::new("old", &code)) };
    assert_fails!(
        added,
        Error::ShaderMismatch { shader, reason, .. }
            if shader == "old" && reason.contains("compile it again against today's `ashfx.glsl`")
    );
}

#[test]
fn spirv_that_does_not_fit_is_refused_at_registration() {
    let mut planner = Planner::new();
    let read = |name| std::fs::read(repository("shaders-spirv").join(name)).unwrap();
    let brush = crate::disc_shader();
    let [vertex, multisampled] = ["quad.vert.spv", "depth_resolve.frag.spv"].map(read);
    // SAFETY: with no device the code is never run.
    let mut add = |code, push_size| unsafe {
        planner.fx.add_shader(&ShaderDesc::new("mine", code).push_size(push_size))
    };
    for broken in
        [&b"#version 450\n   "[..], &[], &brush[..brush.len() - 1], &brush[..brush.len() / 8 * 4]]
    {
        assert_fails!(add(broken, 12), Error::NotSpirv { shader, .. } if shader == "mine");
    }
    assert_fails!(add(&brush, 8), Error::PushConstantSize { expected: 12, given: 8, .. });
    assert_fails!(add(&vertex, 0), Error::ShaderMismatch { .. });
    assert_fails!(add(&multisampled, 0), Error::UnknownBinding { set: 0, binding: 16, .. });

    let draw = Draw::new(add(&brush, 12).unwrap(), Shape::Full);
    let mut plan =
        |draw: Draw<'_>| planner.plan(0.0, &With(|painter: &mut Painter<'_>| painter.draw(draw)));
    assert_fails!(plan(draw.push(&1.0f32)), Error::PushConstantSize { expected: 12, given: 4, .. });
    let draw = draw.push(&Vec3::ONE);
    assert_fails!(plan(draw.variant(1)), Error::OutOfRange { .. });
    assert_fails!(plan(draw.texture(12, Default::default())), Error::OutOfRange { .. });
    assert_fails!(plan(draw.reads_depth(true)), Error::DepthNotReadable);
    assert_eq!(plan(draw).unwrap().draws, 1);
}

#[test]
fn a_renderer_can_move_to_another_thread() {
    let mut planner = Planner::new();
    let stats = std::thread::spawn(move || planner.plan(0.0, &Manga::new(1.0))).join().unwrap();
    assert_eq!(stats.unwrap().draws, 1);
}

#[test]
fn a_bad_source_or_screen_copy_is_named() {
    let mut fx = ashfx::Renderer::without_device().unwrap();
    let mut add = |format, side, usage, samples| {
        let extent = vk::Extent2D { width: side, height: side };
        let desc = TargetDesc::new(vk::Image::null(), format, extent, usage).samples(samples);
        // SAFETY: with no device the image is never used.
        unsafe { fx.add_target(&desc) }.unwrap()
    };
    let (rgba, one) = (Format::R8G8B8A8_UNORM, vk::SampleCountFlags::TYPE_1);
    let all = TargetDesc::USAGE | Usage::SAMPLED | Usage::TRANSFER_DST;
    let target = add(rgba, 64, all, one);
    let sampled = add(rgba, 64, Usage::SAMPLED, one);
    let read = ImageState::SHADER_READ;
    let source = |source| View::new(target).source(source, read, read);
    let copy = |copy| View::new(target).screen_copy(copy, ImageState::UNDEFINED, read);
    let plain_copy = add(rgba, 64, Usage::SAMPLED | Usage::TRANSFER_DST, one);
    let mistakes = [
        (View::new(sampled), "target image must be created with VK_IMAGE_USAGE_COLOR_ATTACHMENT"),
        (source(target), "no other use"),
        (
            source(add(rgba, 64, TargetDesc::USAGE, one)),
            "source image must be created with VK_IMAGE_USAGE_SAMPLED",
        ),
        (source(add(rgba, 63, all, one)), "at least 64x64"),
        (source(add(rgba, 64, all, vk::SampleCountFlags::TYPE_4)), "one sample"),
        (View::new(target).source(sampled, read, REST), "TRANSFER_SRC"),
        (copy(sampled), "screen copy image must be created with VK_IMAGE_USAGE_TRANSFER_DST"),
        (copy(add(Format::B8G8R8A8_UNORM, 64, all, one)), "the target's format"),
        (copy(plain_copy).source(sampled, read, read), "COLOR_ATTACHMENT"),
    ];
    for (view, cause) in mistakes {
        let message = fx.begin_frame(view, 0.0).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
    assert!(fx.begin_frame(copy(plain_copy), 0.0).is_ok());
}
