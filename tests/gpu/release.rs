//! GLSL that was written for release 0.1.0 compiles against today's `ashfx.glsl`, and draws as it did.

use std::process::Command;

use ashfx::{
    Blend, Camera, CanvasDesc, Draw, Effect, MeshDesc, Painter, Reads, ShaderDesc, ShaderId, Shape,
    TextureId,
    ash::vk::Format,
    bytemuck::NoUninit,
    glam::{Mat4, UVec2, Vec2, Vec3, Vec4, vec2, vec3, vec4},
};
use support::{
    Picture, RGBA8, Rig, SIZE,
    busy::{SQUARE_INDICES, SQUARE_UVS},
    image_info, on_gpu,
    picture::{BLUE, RED},
    rect, renderer, repository, texture,
};

/// The variants of `everything.frag`.
#[derive(Clone, Copy)]
enum Show {
    Screen,
    NearestScreen,
    Textures,
    PushConstants,
    Depth,
    Viewport,
    Position,
    Clock,
    ColorSpace,
}

/// The block in `push.glsl`.
#[derive(Clone, Copy, Default, NoUninit)]
#[repr(C)]
struct Push {
    offset: Vec2,
    left: f32,
    depth: f32,
    matrix: Mat4,
    colors: [Vec4; 3],
}

#[derive(Clone, Copy, Debug)]
enum Build {
    Plain,
    /// As SPIR-V 1.0, with no names and nothing that is unused.
    Optimized,
}

impl Build {
    fn spirv(self, name: &str) -> Vec<u8> {
        let mut glslc = Command::new("glslc");
        match self {
            Self::Plain => glslc.arg("--target-env=vulkan1.1"),
            Self::Optimized => glslc.args(["--target-env=vulkan1.0", "-O"]),
        };
        glslc.args(["-o", "-", "-I"]).arg(repository("shaders-glsl/include"));
        let output =
            glslc.arg(repository("tests/data/release").join(name)).output().expect("glslc");
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        output.stdout
    }
}

fn with_each_build(format: Format, test: impl Fn(&mut Rig, Build)) {
    on_gpu(|gpu| {
        for build in [Build::Plain, Build::Optimized] {
            println!("{build:?}");
            test(&mut Rig::of(gpu, renderer(gpu, 1), image_info(format, SIZE)), build);
        }
    });
}

fn add(rig: &mut Rig, desc: ShaderDesc<'_>) -> ShaderId {
    // SAFETY: the SPIR-V is a compiler's output.
    unsafe { rig.fx.add_shader(&desc.blend(Blend::Replace)) }.unwrap()
}

fn everything(spirv: &[u8]) -> ShaderDesc<'_> {
    ShaderDesc::new("everything", spirv).push_size(128).variants(Show::ColorSpace as u32 + 1)
}

fn whole(shader: ShaderId, show: Show, push: &Push) -> Draw<'_> {
    Draw::new(shader, Shape::Full).variant(show as u32).push(push)
}

struct Paint<F>(F);

impl<F: Fn(&mut Painter<'_>) -> ashfx::Result<()>> Effect for Paint<F> {
    fn draw(&self, painter: &mut Painter<'_>) -> ashfx::Result<()> {
        self.0(painter)
    }
}

/// Over the busy picture, at 7 seconds.
fn paint(rig: &mut Rig, paint: impl Fn(&mut Painter<'_>) -> ashfx::Result<()>) -> Picture {
    rig.picture(&Picture::busy(SIZE), 7.0, &[&Paint(paint)])
}

fn draw(rig: &mut Rig, draw: Draw<'_>) -> Picture {
    paint(rig, |painter| painter.draw(draw))
}

#[track_caller]
fn assert_plain(picture: &Picture, color: [u8; 4]) {
    let differences = picture.differences(&Picture::plain(picture.size, color), 1);
    assert_eq!(differences, 0, "it starts with {:?}, not {color:?}", picture.at(0, 0));
}

fn two_texels(rig: &mut Rig, texels: [[u8; 4]; 2]) -> TextureId {
    texture(&mut rig.fx, &Picture::new(UVec2::new(2, 1), |x, _| texels[x as usize]))
}

#[test]
fn the_screen_is_read_with_and_without_filtering() {
    with_each_build(RGBA8, |rig, build| {
        let shader = add(rig, everything(&build.spirv("everything.frag")));
        let background = Picture::busy(SIZE);
        let at = |x: u32, y: u32| background.at(x.min(SIZE.x - 1), y.min(SIZE.y - 1));
        let push = Push { offset: vec2(3.25, 2.0), ..Push::default() };
        let mut read = |show| draw(rig, whole(shader, show, &push).reads(Reads::Within(4.0)));

        assert_eq!(read(Show::NearestScreen), Picture::new(SIZE, |x, y| at(x + 3, y + 2)));
        let filtered = Picture::new(SIZE, |x, y| {
            let [near, far] = [3, 4].map(|right| at(x + right, y + 2).map(f32::from));
            std::array::from_fn(|i| (0.75 * near[i] + 0.25 * far[i]).round() as u8)
        });
        assert_eq!(read(Show::Screen).differences(&filtered, 2), 0);
    });
}

#[test]
fn each_slot_and_sampler_is_the_one_that_was_named() {
    with_each_build(RGBA8, |rig, build| {
        let shader = add(rig, everything(&build.spirv("everything.frag")));
        let [first, second, third] = [[40, 200], [80, 160], [120, 240]]
            .map(|reds| two_texels(rig, reds.map(|red| [red, 0, 0, 255])));
        // Between the texels, then beyond the right edge.
        for (u, expected) in [(0.375, [80, 100, 120, 255]), (1.25, [200, 80, 240, 255])] {
            let push = Push { offset: vec2(u, 0.5), ..Push::default() };
            let empty = whole(shader, Show::Textures, &push);
            let full = empty.texture(0, first).texture(1, second).texture(2, third);
            assert_plain(&draw(rig, full), expected);
            assert_plain(&draw(rig, empty.texture(1, second)), [255, expected[1], 255, 255]);
        }
    });
}

#[test]
fn push_constants_and_the_view_block_arrive() {
    with_each_build(RGBA8, |rig, build| {
        let shader = add(rig, everything(&build.spirv("everything.frag")));
        let push = Push {
            matrix: Mat4::from_cols(Vec4::Y, Vec4::Z, Vec4::X, Vec4::W),
            colors: [vec4(0.2, 0.4, 0.6, 0.8), Vec4::ONE, vec4(0.2, 0.0, 0.0, 0.2)],
            ..Push::default()
        };
        rig.view = rig.view.viewport(rect(16, 8, 128, 80));
        let mut show = |show| draw(rig, whole(shader, show, &push)).crop(16, 8, 128, 80);

        assert_plain(&show(Show::PushConstants), [204, 51, 102, 255]);
        assert_plain(&show(Show::Viewport), [16, 8, 128, 80]);
        assert_eq!(show(Show::Clock).at(0, 0), [7, 70, 99, 255]);
        let positions = Picture::new(UVec2::new(128, 80), |x, y| [x, y, x, y].map(|it| it as u8));
        assert_eq!(show(Show::Position), positions);
    });
}

#[test]
fn the_targets_color_space_is_known() {
    for (format, is_linear) in [(RGBA8, 0), (Format::R8G8B8A8_SRGB, 255)] {
        with_each_build(format, |rig, build| {
            let shader = add(rig, everything(&build.spirv("everything.frag")));
            let drawn = draw(rig, whole(shader, Show::ColorSpace, &Push::default()));
            assert_plain(&drawn, [102, is_linear, 0, 255]);
        });
    }
}

#[test]
fn strips_are_placed_by_their_vertex_stage_and_read_depth() {
    with_each_build(RGBA8, |rig, build| {
        let [fragment, vertex] = ["everything.frag", "columns.vert"].map(|name| build.spirv(name));
        let shader = add(rig, everything(&fragment).for_strips(&vertex));
        // A column is a quarter of the target.
        rig.view = rig.view.camera(Camera::new(Mat4::from_scale(vec3(0.5, 0.5, 1.0))));
        let bounds = [vec3(-2.0, -2.0, 0.0), vec3(2.0, 2.0, 1.0)];
        let columns = |count| Draw::new(shader, Shape::Strips { count, vertices: 4, bounds });
        let [red, green, blue] = [Vec3::X, Vec3::Y, Vec3::Z].map(|color| color.extend(1.0));
        let near = Push {
            left: -2.0,
            depth: 0.25,
            colors: [Vec4::ZERO, Vec4::ZERO, green],
            ..Push::default()
        };
        let far = Push { offset: vec2(-40.0, 0.0), depth: 0.5, colors: [red, blue, green], ..near };

        let drawn = paint(rig, |painter| {
            painter.draw(columns(1).variant(Show::PushConstants as u32).push(&near))?;
            let behind = columns(3).variant(Show::Depth as u32).push(&far);
            painter.draw(behind.reads(Reads::Within(40.0)).reads_depth(true))
        });
        // The near column hides the first far one, and is what the second finds to its left.
        assert_plain(&drawn.crop(0, 0, 40, 96), [0, 255, 0, 255]);
        assert_plain(&drawn.crop(40, 0, 40, 96), RED);
        assert_plain(&drawn.crop(80, 0, 40, 96), BLUE);
        assert_eq!(drawn.crop(120, 0, 40, 96), Picture::busy(SIZE).crop(120, 0, 40, 96));
    });
}

#[test]
fn the_last_slot_alone_serves_a_canvas_a_quad_and_a_mesh() {
    with_each_build(RGBA8, |rig, build| {
        let spirv = build.spirv("last_slot.frag");
        let desc = ShaderDesc::new("last slot", &spirv);
        let [on_quads, on_canvas, on_meshes] =
            [desc, desc.for_canvas(RGBA8), desc.for_meshes()].map(|desc| add(rig, desc));
        let picture = two_texels(rig, [RED, BLUE]);
        let halves = Picture::new(SIZE, |x, _| if x < SIZE.x / 2 { RED } else { BLUE });

        let canvas = rig.fx.add_canvas(&CanvasDesc::new(UVec2::splat(8)).format(RGBA8)).unwrap();
        let through_canvas = paint(rig, |painter| {
            painter.step(canvas, [Draw::new(on_canvas, Shape::Full).texture(2, picture)])?;
            painter.draw(Draw::new(on_quads, Shape::Full).canvas(2, canvas))
        });
        assert_eq!(through_canvas, halves);

        let corners = SQUARE_UVS.map(|uv| (2.0 * uv - 1.0).extend(0.5));
        let mesh = rig.fx.add_mesh(&MeshDesc::new(&corners, &SQUARE_UVS, &SQUARE_INDICES)).unwrap();
        rig.view = rig.view.camera(Camera::new(Mat4::IDENTITY));
        let on_mesh = Draw::new(on_meshes, Shape::Mesh(mesh, Mat4::IDENTITY)).texture(2, picture);
        assert_eq!(draw(rig, on_mesh), halves);
    });
}
