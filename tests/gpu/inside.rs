//! Inside the host's pass, effects give the picture that they give in passes of the library's.

use std::rc::Rc;

use ashfx::{
    Blend, Blur, Brush, BrushPoint, CanvasDesc, CanvasId, Clip, Cloak, CopyMode, DepthDesc, Error,
    Frame, HostPass, ImageState, Manga, MeshId, Place, Player, Quad, Rect, RenderPassId, Renderer,
    RendererDesc, Result, Shockwave, Sprite, Stats, TargetDesc, TargetId, TextureId, Trail, View,
    WarmUpDesc, Whirlpool,
    ash::vk::{self, Format, ImageUsageFlags as Usage, SampleCountFlags as Samples},
    glam::{Mat4, UVec2, Vec2, Vec3, vec2, vec3, vec4},
};
use ashfx_host::{Gpu, Image, first_layer};
use proptest::{
    prelude::*,
    strategy::ValueTree,
    test_runner::{RngSeed, TestRunner},
};
use support::{
    GpuExt, ImageExt, Picture, REST, RGBA8, SIZE,
    arrangement::versatile,
    busy::{camera, square},
    image, image_info, on_gpu, on_modern_gpu, rect, renderer, repository, run,
    spy::{Spy, heap_allocations, watched_device},
    texture,
};

use crate::{
    filtered::Filtered,
    hosts_pass::{Colors, HostsPass, Kind, clear, depth_aspects},
};

const WRITABLE: ImageState = ImageState::DEPTH_ATTACHMENT;
const READ_ONLY: ImageState = ImageState::DEPTH_READ_ONLY;
const HDR10: Format = Format::A2B10G10R10_UNORM_PACK32;
/// All of the depth buffer starts as near as this point.
const WALL: Vec3 = vec3(0.0, -1.0, -2.0);

#[derive(Clone, Copy, Debug, PartialEq)]
enum Depth {
    /// Neither the target nor the pass has any.
    None,
    Attached(ImageState),
    /// The target has it, and the pass does not.
    Detached,
    /// The pass has it, and the library is not given the image.
    Unregistered,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Lends {
    Nothing,
    Source,
    ColorAndDepthBuffer,
    ColorAndFloats,
}

#[derive(Clone, Copy, Debug)]
struct Setup {
    kind: Kind,
    colors: Colors,
    format: Format,
    /// By how much a byte may differ between the two ways.
    tolerance: u8,
    samples: Samples,
    depth: Depth,
    depth_format: Format,
    lends: Lends,
    has_mask: bool,
}

const PLAIN: Setup = Setup {
    kind: Kind::Subpass(0),
    colors: Colors::TargetAlone,
    // On UNORM, lavapipe rounds a draw differently in a pass that has other attachments.
    format: Format::R8G8B8A8_SRGB,
    tolerance: 0,
    samples: Samples::TYPE_1,
    depth: Depth::Attached(WRITABLE),
    depth_format: Format::D32_SFLOAT,
    lends: Lends::Nothing,
    has_mask: false,
};
const DYNAMIC: Setup = Setup { kind: Kind::Dynamic, ..PLAIN };

#[derive(Clone, Copy, Debug)]
struct Spec {
    kind: u8,
    center: Vec2,
    size: Vec2,
    amount: f32,
}

fn spec() -> impl Strategy<Value = Spec> {
    (0..20u8, (0.0f32..160.0, 0.0f32..96.0), (6.0f32..36.0, 6.0f32..36.0), 0.0f32..1.0).prop_map(
        |(kind, center, size, amount)| Spec {
            kind,
            center: center.into(),
            size: size.into(),
            amount,
        },
    )
}

/// What effects are drawn with.
#[derive(Clone, Copy)]
struct Props {
    art: TextureId,
    mesh: MeshId,
    canvas: CanvasId,
    filtered: Filtered,
}

impl Props {
    fn draw(&self, frame: &mut Frame<'_>, spec: &Spec) -> Result<()> {
        let Spec { center, size, amount, .. } = *spec;
        let place = vec3(center.x / 10.0 - 8.0, amount, center.y / 10.0 - 6.0);
        let tint = vec4(1.0, amount, 0.5, 0.7);
        let sprite = Sprite::new(center, size).sprite(self.art).modulate(tint).rotation(amount);
        let billboard = Sprite::in_world(place, size / 8.0).sprite(self.art).modulate(tint);
        let model = Mat4::from_translation(place) * Mat4::from_scale(size.extend(1.0) / 10.0);
        match spec.kind {
            0..=1 => frame.draw(&sprite),
            2 => frame.draw(&sprite.blend(Blend::Add)),
            3 => frame.draw(&sprite.blend(Blend::Subtract)),
            4 => frame.draw(&sprite.blend(Blend::Multiply)),
            5..=6 => frame.draw(&Shockwave::new(center, size.x).strength(0.3).radius(amount)),
            7 => frame.draw(&Cloak::new(center, size).progress(amount)),
            8..=10 => frame.draw(&Blur::new(0.5 + 2.5 * amount).center(center).size(size)),
            11 => {
                frame.draw(&self.filtered.passes(Quad::new(center, size), Vec2::splat(amount), 1.0))
            }
            12 if amount < 0.5 => frame.draw(&Manga::new(0.3 + amount)),
            12..=13 => {
                let area = Rect::from_corners(center - 0.5 * size, center + 0.5 * size);
                let path = [BrushPoint::new(0.0, area.min()), BrushPoint::new(0.3, area.max())];
                let brushes = [Brush::along(&path)];
                frame.draw(&Trail::new(self.canvas, area).brush_radius(4.0).brushes(&brushes))
            }
            14..=15 => frame.draw(&billboard),
            16 => frame.draw(&Shockwave::in_world(place, size.x / 12.0).radius(amount)),
            17..=18 => {
                let cloak = Cloak::on_mesh(self.mesh, model).progress(amount);
                frame.draw(&cloak.depth_write(spec.kind == 17))
            }
            _ => frame.draw(&Whirlpool::new(place.with_y(0.0), size / 10.0).cells(4)),
        }
    }
}

/// A colour image and its depth buffer, as the host leaves them before the effects.
struct Scenery {
    color: Image,
    depth: Image,
    /// With all that the library can do with them.
    target: TargetId,
}

impl Scenery {
    fn new(gpu: &Rc<Gpu>, fx: &mut Renderer, setup: Setup, samples: Samples) -> Self {
        let color = image(gpu, versatile(image_info(setup.format, SIZE)).samples(samples));
        let usage = Usage::DEPTH_STENCIL_ATTACHMENT | Usage::SAMPLED | Usage::TRANSFER_DST;
        let depth = Image::new(gpu, color.info.format(setup.depth_format).usage(usage)).unwrap();
        let mut scenery = Self { color, depth, target: TargetId::default() };
        scenery.target = scenery.add(fx, Some(usage));
        scenery
    }

    fn add(&self, fx: &mut Renderer, depth_usage: Option<Usage>) -> TargetId {
        let desc = self.color.target_desc().hdr10(self.color.info.format == HDR10);
        let depth =
            depth_usage.map(|it| DepthDesc::new(self.depth.handle, self.depth.info.format, it));
        add(fx, depth.into_iter().fold(desc, TargetDesc::depth))
    }

    /// It leaves colour in `REST` and depth writable.
    fn draw(&self, gpu: &Gpu, fx: &mut Renderer, props: &Props, has_pillar: bool) {
        clear(gpu, &self.color, vk::ClearColorValue::default());
        let filled = ImageState::TRANSFER_DST;
        let view = View::new(self.target).camera(camera()).depth_states(filled, WRITABLE);
        let mut frame = fx.begin_frame(view, 0.0).unwrap();
        let size = SIZE.as_vec2();
        frame.draw(&Sprite::new(0.5 * size, size).sprite(props.art)).unwrap();
        if has_pillar {
            let model =
                Mat4::from_translation(vec3(1.0, 0.0, 1.0)) * Mat4::from_scale(vec3(3.0, 7.0, 1.0));
            frame.draw(&Cloak::on_mesh(props.mesh, model).depth_write(true)).unwrap();
        }
        let aspects = depth_aspects(self.depth.info.format);
        let wall = vk::ClearDepthStencilValue { depth: wall_depth(), stencil: 5 };
        // SAFETY: `run` is recording and submits at once, and any image can leave `UNDEFINED`.
        run(gpu, |commands| unsafe {
            let (depth, all) = (self.depth.handle, [first_layer(aspects)]);
            self.depth.transition(commands, aspects, ImageState::UNDEFINED, filled);
            gpu.device.cmd_clear_depth_stencil_image(commands, depth, filled.layout(), &wall, &all);
            frame.record(commands, REST, REST).unwrap();
        });
    }
}

fn wall_depth() -> f32 {
    camera().view_projection().project_point3(WALL).z
}

fn add(fx: &mut Renderer, desc: TargetDesc) -> TargetId {
    // SAFETY: the stage keeps its images for as long as its renderer.
    unsafe { fx.add_target(&desc) }.unwrap()
}

/// One way of setting up a host, which can draw a scene either way.
struct Stage {
    fx: Renderer,
    setup: Setup,
    props: Props,
    /// It is drawn after each scene.
    player: Player,
    mask: Image,
    /// The views of the two ways, and what the first is inside.
    inside: View,
    whole: View,
    pass: HostsPass,
    render_pass: Option<RenderPassId>,
    scenery: Scenery,
    _lent: (Scenery, Image),
    gpu: Rc<Gpu>,
}

impl Stage {
    fn new(gpu: &Rc<Gpu>, setup: Setup) -> Self {
        let desc = gpu.renderer_desc(1).enabled_features(&gpu.features);
        // SAFETY: the device outlives the stage.
        Self::of(gpu, unsafe { Renderer::new(desc) }.unwrap(), setup)
    }

    fn of(gpu: &Rc<Gpu>, mut fx: Renderer, setup: Setup) -> Self {
        let props = Props {
            art: texture(&mut fx, &Picture::busy(SIZE)),
            mesh: square(&mut fx).unwrap(),
            canvas: fx.add_canvas(&CanvasDesc::new(UVec2::splat(16))).unwrap(),
            filtered: Filtered::new(&mut fx),
        };
        let scenery = Scenery::new(gpu, &mut fx, setup, setup.samples);
        let lent = Scenery::new(gpu, &mut fx, setup, Samples::TYPE_1);
        lent.draw(gpu, &mut fx, &props, setup.lends != Lends::ColorAndFloats);
        let floats = image(gpu, versatile(image_info(Format::R32_SFLOAT, SIZE)));
        clear(gpu, &floats, vk::ClearColorValue { float32: [wall_depth(); 4] });

        let attached = match setup.depth {
            Depth::Attached(state) => Some(state),
            Depth::Unregistered => Some(WRITABLE),
            Depth::None | Depth::Detached => None,
        };
        let depth = attached.map(|state| (&scenery.depth, state));
        let pass = HostsPass::new(gpu, setup.kind, setup.colors, &scenery.color, depth);
        // SAFETY: the stage keeps the pass for as long as its renderer.
        let render_pass = pass.render_pass().map(|it| unsafe { fx.add_render_pass(it) }.unwrap());
        let described = pass.describe(render_pass);
        let with_color = described.scene_color(lent.target, REST, REST);
        let described = match setup.lends {
            Lends::Nothing | Lends::Source => described,
            Lends::ColorAndDepthBuffer => {
                with_color.scene_depth(add(&mut fx, lent.depth.target_desc()), WRITABLE, WRITABLE)
            }
            Lends::ColorAndFloats => {
                with_color.scene_depth(add(&mut fx, floats.target_desc()), REST, REST)
            }
        };
        let (inside, whole) = match setup.depth {
            Depth::Attached(_) | Depth::Detached => (scenery.target, scenery.target),
            Depth::None => (scenery.add(&mut fx, None), scenery.add(&mut fx, None)),
            Depth::Unregistered => (
                scenery.add(&mut fx, None),
                scenery.add(&mut fx, Some(Usage::DEPTH_STENCIL_ATTACHMENT)),
            ),
        };
        let mask = image(gpu, image_info(Format::R8_UNORM, SIZE));
        clear(gpu, &mask, vk::ClearColorValue::default());
        let mask_id = add(&mut fx, mask.target_desc());
        let [inside, whole] = [inside, whole].map(|target| {
            let mut view = View::new(target).camera(camera());
            if setup.has_mask {
                view = view.reactive_mask(mask_id, ImageState::UNDEFINED, REST);
            }
            let view = view.depth_states(WRITABLE, attached.unwrap_or(WRITABLE));
            if setup.lends == Lends::Source { view.source(lent.target, REST, REST) } else { view }
        });
        let (inside, _lent, gpu) = (inside.inside(described), (lent, floats), gpu.clone());
        let player = Player::new();
        Self {
            fx,
            setup,
            props,
            player,
            mask,
            inside,
            whole,
            pass,
            render_pass,
            scenery,
            _lent,
            gpu,
        }
    }

    fn reset(&mut self) {
        self.fx.reset_canvas(self.props.canvas).unwrap();
        let has_pillar = self.setup.lends != Lends::ColorAndFloats;
        self.scenery.draw(&self.gpu, &mut self.fx, &self.props, has_pillar);
        if self.setup.lends == Lends::Source {
            clear(&self.gpu, &self.scenery.color, vk::ClearColorValue { float32: [0.5; 4] });
        }
    }

    /// Those of the target, and then of the mask.
    fn bytes(&self) -> Vec<u8> {
        // SAFETY: both rest in `REST`.
        [&self.scenery.color, &self.mask].map(|it| unsafe { it.read(0) }.unwrap()).concat()
    }

    fn draw_inside(&mut self, viewport: vk::Rect2D, specs: &[Spec]) -> Result<Stats> {
        let mut frame = self.fx.begin_frame(self.inside.viewport(viewport), 0.3)?;
        specs.iter().try_for_each(|spec| self.props.draw(&mut frame, spec))?;
        frame.draw(&self.player)?;
        let mut plan = frame.finish(REST, ImageState::COLOR_ATTACHMENT)?;
        self.fx.bind_plan(&mut plan, &[])?;
        self.pass.run(&plan, &self.scenery.color);
        Ok(plan.stats())
    }

    fn draw_whole(&mut self, viewport: vk::Rect2D, specs: &[Spec]) {
        let mut frame = self.fx.begin_frame(self.whole.viewport(viewport), 0.3).unwrap();
        specs.iter().for_each(|spec| self.props.draw(&mut frame, spec).unwrap());
        frame.draw(&self.player).unwrap();
        // SAFETY: `run` is recording and submits at once, and the target rests in `REST`.
        run(&self.gpu, |commands| unsafe { frame.record(commands, REST, REST) }.unwrap());
    }

    /// Asserts that both ways give the same bytes, and returns them, unless the scene is refused.
    fn compare(&mut self, viewport: vk::Rect2D, specs: &[Spec]) -> Result<Vec<u8>> {
        self.reset();
        let stats = self.draw_inside(viewport, specs)?;
        let inside = self.bytes();
        if matches!(self.setup.lends, Lends::ColorAndDepthBuffer | Lends::ColorAndFloats) {
            assert!(stats.copied_pixels == 0 || viewport.offset.x > 0);
        }
        self.reset();
        self.draw_whole(viewport, specs);
        let errors = inside.iter().zip(self.bytes()).map(|(one, other)| one.abs_diff(other));
        let (worst, setup) = (errors.max().unwrap(), self.setup);
        assert!(worst <= setup.tolerance, "off by {worst}: {setup:?}, {viewport:?}, {specs:?}");
        Ok(inside)
    }

    /// Whether `error` is one that this way of attaching depth can give.
    fn may_refuse_with(&self, error: &Error) -> bool {
        match error {
            Error::NeedsCopyInsidePass { .. } => true,
            Error::DepthIsReadOnly { .. } => self.setup.depth == Depth::Attached(READ_ONLY),
            Error::NoDepthAttached { .. } => {
                matches!(self.setup.depth, Depth::None | Depth::Detached)
            }
            _ => false,
        }
    }
}

const WHOLE: vk::Rect2D = vk::Rect2D {
    offset: vk::Offset2D { x: 0, y: 0 },
    extent: vk::Extent2D { width: SIZE.x, height: SIZE.y },
};

/// A draw that is refused is left out of its scene, so that every scene is compared.
fn random_scenes(gpu: &Rc<Gpu>, setup: Setup, cases: u32) {
    let cases = std::env::var("PROPTEST_CASES").map_or(cases, |cases| cases.parse().unwrap());
    let mut stage = Stage::new(gpu, setup);
    let others = stage.pass.other_bytes();
    let untouched = stage.compare(WHOLE, &[]).unwrap();
    let config = ProptestConfig { rng_seed: RngSeed::Fixed(2), ..Default::default() };
    let mut runner = TestRunner::new(config);
    let viewports = prop::sample::select(vec![WHOLE, WHOLE, rect(9, 5, 140, 85)]);
    let scenes = (prop::collection::vec(spec(), 4..12), viewports);
    let (mut offered, mut allowed, mut changed) = (0, 0, 0);
    for _ in 0..cases {
        let (specs, viewport) = scenes.new_tree(&mut runner).unwrap().current();
        let mut kept = Vec::new();
        for spec in &specs {
            kept.push(*spec);
            let mut frame = stage.fx.begin_frame(stage.inside.viewport(viewport), 0.3).unwrap();
            kept.iter().for_each(|spec| stage.props.draw(&mut frame, spec).unwrap());
            if let Err(error) = frame.plan(REST, ImageState::COLOR_ATTACHMENT) {
                assert!(stage.may_refuse_with(&error), "{error}");
                kept.pop();
            }
        }
        offered += specs.len();
        allowed += kept.len();
        changed += u32::from(stage.compare(viewport, &kept).unwrap() != untouched);
    }
    println!("{allowed} of {offered} draws were allowed");
    assert!(5 * allowed >= 2 * offered, "only {allowed} of {offered} draws were allowed");
    assert!(10 * changed >= 9 * cases);
    assert_eq!(stage.pass.other_bytes(), others);
}

#[test]
fn in_a_render_pass_of_plain_vulkan() {
    on_gpu(|gpu| random_scenes(gpu, Setup { colors: Colors::AfterUnused, ..PLAIN }, 16));
}

#[test]
fn in_a_second_subpass_among_other_attachments_with_read_only_depth() {
    let setup = Setup {
        kind: Kind::Subpass(1),
        colors: Colors::AmongOthers,
        depth: Depth::Attached(READ_ONLY),
        depth_format: Format::D32_SFLOAT_S8_UINT,
        ..PLAIN
    };
    on_modern_gpu(|gpu| random_scenes(gpu, setup, 10));
}

#[test]
fn with_dynamic_rendering_among_other_attachments_with_stencil() {
    let depth_format = Format::D32_SFLOAT_S8_UINT;
    let setup = Setup { colors: Colors::AmongOthers, depth_format, ..DYNAMIC };
    on_modern_gpu(|gpu| random_scenes(gpu, setup, 10));
}

/// With depth detached, both ways draw on the target alone, and so must round alike.
#[test]
fn on_unorm_only_other_attachments_change_the_rounding() {
    on_gpu(|gpu| {
        random_scenes(gpu, Setup { format: RGBA8, depth: Depth::Detached, ..PLAIN }, 12);
        random_scenes(gpu, Setup { format: RGBA8, tolerance: 1, ..PLAIN }, 12);
    });
}

#[test]
fn with_four_samples() {
    let samples = Samples::TYPE_4;
    let read_only = Setup { samples, depth: Depth::Attached(READ_ONLY), ..DYNAMIC };
    on_modern_gpu(|gpu| {
        random_scenes(gpu, Setup { samples, colors: Colors::AmongOthers, ..PLAIN }, 6);
        random_scenes(gpu, read_only, 4);
    });
}

#[test]
fn with_lent_colour_and_depth() {
    on_modern_gpu(|gpu| {
        random_scenes(gpu, Setup { lends: Lends::ColorAndDepthBuffer, ..PLAIN }, 6);
        random_scenes(gpu, Setup { lends: Lends::ColorAndFloats, ..DYNAMIC }, 6);
    });
}

#[test]
fn from_a_source() {
    on_gpu(|gpu| {
        let setup = Setup { lends: Lends::Source, ..PLAIN };
        random_scenes(gpu, setup, 6);
        let manga = Spec { kind: 12, center: Vec2::ZERO, size: Vec2::ONE, amount: 0.2 };
        Stage::new(gpu, setup).compare(WHOLE, &[manga]).unwrap();
    });
}

#[test]
fn with_depth_missing_from_the_target_or_the_pass() {
    on_modern_gpu(|gpu| {
        random_scenes(gpu, Setup { depth: Depth::None, colors: Colors::AfterUnused, ..DYNAMIC }, 8);
        random_scenes(gpu, Setup { depth: Depth::Unregistered, ..PLAIN }, 6);
    });
}

#[test]
fn with_blends_that_the_hardware_cannot_do() {
    on_modern_gpu(|gpu| {
        random_scenes(gpu, Setup { format: HDR10, ..PLAIN }, 8);
        random_scenes(gpu, Setup { format: Format::R16G16B16A16_SFLOAT, ..DYNAMIC }, 6);
    });
}

#[test]
fn the_reactive_mask_is_the_same() {
    let setups = [
        PLAIN,
        Setup { depth: Depth::Attached(READ_ONLY), ..DYNAMIC },
        Setup { samples: Samples::TYPE_4, ..DYNAMIC },
        Setup { lends: Lends::ColorAndDepthBuffer, ..PLAIN },
        Setup { depth: Depth::Unregistered, ..PLAIN },
    ];
    let spec = |kind, x, y| Spec { kind, center: vec2(x, y), size: Vec2::splat(24.0), amount: 0.6 };
    // A shockwave, a blur, a sprite, and a billboard that the pillar partly hides.
    let specs =
        [spec(5, 20.0, 20.0), spec(8, 135.0, 20.0), spec(0, 20.0, 75.0), spec(14, 75.0, 55.0)];
    on_modern_gpu(|gpu| {
        for setup in setups {
            let mut stage = Stage::new(gpu, setup);
            let masks = [(); 2].map(|()| image(gpu, image_info(Format::R8_UNORM, SIZE)));
            for (view, mask) in [&mut stage.inside, &mut stage.whole].into_iter().zip(&masks) {
                let mask = add(&mut stage.fx, mask.target_desc());
                *view = view.reactive_mask(mask, ImageState::UNDEFINED, REST);
            }
            let mut specs = &specs[..];
            if setup.depth == Depth::Unregistered {
                assert!(matches!(stage.compare(WHOLE, specs), Err(Error::InvalidValue { .. })));
                specs = &specs[..3];
            }
            stage.compare(WHOLE, specs).unwrap();
            // SAFETY: both rest in `REST`.
            let [inside, whole] = masks.each_ref().map(|it| unsafe { it.read(0) }.unwrap());
            assert!(inside == whole, "{setup:?}");
            assert!(inside.iter().filter(|&&mark| mark > 0).count() > 1000, "{setup:?}");
        }
    });
}

#[test]
fn with_a_reactive_mask() {
    let masked = Setup { has_mask: true, ..PLAIN };
    on_modern_gpu(|gpu| {
        random_scenes(gpu, masked, 4);
        let read_only = Setup { depth: Depth::Attached(READ_ONLY), ..masked };
        random_scenes(gpu, Setup { kind: Kind::Subpass(1), ..read_only }, 3);
        random_scenes(gpu, Setup { kind: Kind::Dynamic, ..read_only }, 3);
    });
}

#[test]
fn released_packed_clips_draw_on_any_attachment() {
    on_modern_gpu(|gpu| {
        let mut stage = Stage::new(gpu, Setup { colors: Colors::AmongOthers, ..DYNAMIC });
        let (untouched, others) = (stage.compare(WHOLE, &[]).unwrap(), stage.pass.other_bytes());
        for name in ["low-health", "frosted-panel"] {
            let bytes = std::fs::read(repository(&format!("tests/data/packed-1/{name}.ashfx")));
            // SAFETY: a release packed it.
            let clip = unsafe { Clip::from_bytes(&mut stage.fx, &bytes.unwrap()) }.unwrap();
            stage.player.cancel_all();
            stage.player.fire_clip(0.0, &clip, Place::at(0.5 * SIZE.as_vec2())).unwrap();
            assert!(stage.compare(WHOLE, &[]).unwrap() != untouched, "{name}");
        }
        assert_eq!(stage.pass.other_bytes(), others);
    });
}

fn at(kind: u8, x: f32) -> Spec {
    Spec { kind, center: vec2(x, 48.0), size: Vec2::splat(36.0), amount: 0.6 }
}

#[test]
fn one_copy_gives_what_it_gives_outside() {
    on_gpu(|gpu| {
        let mut stage = Stage::new(gpu, PLAIN);
        let stacked = [at(5, 70.0), at(0, 80.0), at(7, 85.0), at(5, 90.0)];
        assert!(matches!(stage.compare(WHOLE, &stacked), Err(Error::NeedsCopyInsidePass { .. })));
        stage.fx.set_copy_mode(CopyMode::Once);
        stage.compare(WHOLE, &stacked).unwrap();
    });
}

#[test]
fn with_one_copy_like_blends_on_hdr10_still_add_up() {
    on_gpu(|gpu| {
        let mut stage = Stage::new(gpu, Setup { format: HDR10, ..PLAIN });
        let stacked = [at(0, 40.0), at(0, 50.0), at(2, 110.0), at(2, 120.0)];
        stage.reset();
        stage.draw_whole(WHOLE, &stacked);
        let whole = support::read(&stage.scenery.color, 0);
        stage.reset();
        stage.fx.set_copy_mode(CopyMode::Once);
        stage.draw_inside(WHOLE, &stacked).unwrap();
        assert_eq!(support::read(&stage.scenery.color, 0).differences(&whole, 1), 0);
    });
}

#[test]
fn other_attachments_need_independent_blends() {
    on_gpu(|gpu| {
        let mut fx = renderer(gpu, 1);
        let color = image(gpu, image_info(RGBA8, SIZE));
        let view = View::new(add(&mut fx, color.target_desc()));
        let pass = HostPass::dynamic(&[RGBA8; 2], Format::UNDEFINED);
        assert_eq!(
            fx.begin_frame(view.inside(pass), 0.0).err(),
            Some(Error::MissingIndependentBlend)
        );
        // SAFETY: it is refused.
        let null = unsafe { fx.add_render_pass(vk::RenderPass::null()) };
        assert!(matches!(null, Err(Error::InvalidValue { .. })));
        drop(fx);
    });
}

fn watched_stage(gpu: &Rc<Gpu>, setup: Setup) -> Stage {
    let device = watched_device(gpu);
    let desc = RendererDesc::new(&gpu.instance.raw, gpu.physical.handle, &device, 1);
    // SAFETY: the device outlives the stage, and each frame is waited for.
    let mut stage = Stage::of(gpu, unsafe { Renderer::new(desc) }.unwrap(), setup);
    stage.reset();
    stage
}

#[test]
fn a_steady_frame_creates_nothing() {
    on_gpu(|gpu| {
        let mut stage = watched_stage(gpu, PLAIN);
        let specs = [at(8, 20.0), at(8, 140.0), at(17, 80.0), at(0, 80.0)];
        let mut frames = || (0..8).for_each(|_| _ = stage.draw_inside(WHOLE, &specs).unwrap());
        let counts = || (Spy::calls(&["vkCreate", "vkAllocate"]), heap_allocations());
        frames();
        let warm = counts();
        frames();
        assert_eq!(counts(), warm);
    });
}

#[test]
fn pipelines_follow_their_render_pass_and_not_its_handle() {
    on_gpu(|gpu| {
        let mut stage = watched_stage(gpu, PLAIN);
        let specs = [at(5, 40.0), at(0, 100.0)];
        let expected = stage.compare(WHOLE, &specs).unwrap();
        let alive = || Spy::calls(&["CreateGraphicsPipelines"]) - Spy::calls(&["DestroyPipeline"]);
        let at_first = alive();
        let remake = |stage: &mut Stage, kind| {
            let Scenery { color, depth, .. } = &stage.scenery;
            // The old pass goes first, so that the driver can give out its handle again.
            stage.pass = HostsPass::new(gpu, Kind::Dynamic, Colors::TargetAlone, color, None);
            stage.pass =
                HostsPass::new(gpu, kind, Colors::TargetAlone, color, Some((depth, WRITABLE)));
            stage.pass.render_pass().unwrap()
        };
        for subpass in [1, 0, 1, 0] {
            stage.fx.remove_render_pass(stage.render_pass.unwrap()).unwrap();
            let handle = remake(&mut stage, Kind::Subpass(subpass));
            // SAFETY: the stage keeps the pass.
            stage.render_pass = Some(unsafe { stage.fx.add_render_pass(handle) }.unwrap());
            stage.inside = stage.inside.inside(stage.pass.describe(stage.render_pass));
            assert_eq!(stage.compare(WHOLE, &specs).unwrap(), expected);
            assert_eq!(alive(), at_first);
        }
        let handle = remake(&mut stage, Kind::Subpass(0));
        // SAFETY: the stage keeps the pass, which is made as the last one was.
        unsafe { stage.fx.replace_render_pass(stage.render_pass.unwrap(), handle) }.unwrap();
        assert_eq!(stage.draw_inside(WHOLE, &specs).unwrap().built_pipelines, 0);
        assert_eq!(stage.draw_inside(WHOLE, &[at(2, 100.0)]).unwrap().built_pipelines, 1);
    });
}

#[test]
fn after_a_warm_up_a_frame_builds_no_pipeline() {
    let setups = [
        PLAIN,
        Setup { depth: Depth::Attached(READ_ONLY), kind: Kind::Subpass(1), format: HDR10, ..PLAIN },
        Setup { depth: Depth::None, lends: Lends::Source, ..DYNAMIC },
        Setup { depth: Depth::Unregistered, lends: Lends::ColorAndFloats, ..DYNAMIC },
    ];
    on_modern_gpu(|gpu| {
        for setup in setups {
            let mut stage = Stage::new(gpu, setup);
            let cloak = Cloak::on_mesh(stage.props.mesh, Mat4::IDENTITY);
            let (solid, sheer) = (cloak.depth_write(true), cloak.depth_write(false).progress(0.6));
            let wave = Shockwave::new(Vec2::ZERO, 36.0).strength(0.3).radius(0.6);
            let sprite = Sprite::new(Vec2::ZERO, Vec2::ONE).sprite(stage.props.art);
            let sprite = sprite.modulate(vec4(1.0, 1.0, 1.0, 0.5));
            let desc = WarmUpDesc::new(stage.inside).effect(&solid).effect(&sheer);
            stage
                .fx
                .warm_up(&desc.effect(&wave).effect(&sprite))
                .unwrap()
                .build(usize::MAX)
                .unwrap();
            for kind in [0, 5, 18] {
                stage.reset();
                let stats = stage.draw_inside(WHOLE, &[at(kind, 80.0)]).unwrap();
                assert_eq!(
                    (stats.draws > 0, stats.built_pipelines),
                    (true, 0),
                    "{kind}, {setup:?}"
                );
            }
        }
    });
}

#[test]
fn a_warm_up_outlives_its_render_pass() {
    on_gpu(|gpu| {
        let mut stage = watched_stage(gpu, PLAIN);
        let sprite = Sprite::new(Vec2::ZERO, Vec2::ONE);
        let warm_up = stage.fx.warm_up(&WarmUpDesc::new(stage.inside).effect(&sprite)).unwrap();
        assert!(warm_up.left() > 0);
        stage.fx.remove_render_pass(stage.render_pass.unwrap()).unwrap();
        let built = Spy::calls(&["CreateGraphicsPipelines"]);
        warm_up.build(usize::MAX).unwrap();
        assert_eq!(Spy::calls(&["CreateGraphicsPipelines"]), built);
    });
}
