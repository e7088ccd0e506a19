//! Effects at the limits: 12 textures, and 1 KiB of parameters.

use ashfx::{
    Camera, Draw, Effect, Error, Painter, Rect, Renderer, RendererDesc, ShaderDesc, ShaderId,
    Shape, TextureId,
    bytemuck::{self, Pod, Zeroable},
    glam::{Mat4, UVec2, Vec3, Vec4, vec3},
};
use shaderc::{CompileOptions, Compiler, ResolvedInclude, ShaderKind};
use support::{
    Picture, RGBA8, Rig, SIZE, image_info, on_gpu, repository,
    spy::{Spy, heap_allocations, watched_device},
    texture,
};

const BLACK: [u8; 4] = [0, 0, 0, 255];

const BLOCK: &str =
    "layout(push_constant) uniform P { mat4 place; mat4 swizzles[2]; float levels[208]; } p;";

#[derive(Clone, Copy, Pod, Zeroable)]
#[bytemuck(crate = "ashfx::bytemuck")]
#[repr(C)]
struct Block {
    place: Mat4,
    swizzles: [Mat4; 2],
    levels: [[f32; 16]; 13],
}

impl Block {
    /// It paints `[red, green, blue]`, from the first, a middle and the last of its levels.
    fn painting([red, green, blue]: [u8; 3]) -> Self {
        let mut levels = [[0.0; 16]; 13];
        levels[0][0] = f32::from(green);
        levels[6][4] = f32::from(red);
        levels[12][15] = f32::from(blue);
        let swap = Mat4::from_cols(Vec4::Y, Vec4::X, Vec4::Z, Vec4::W);
        let swizzles = [swap, Mat4::from_scale(Vec3::splat(1.0 / 255.0))];
        Self { place: Mat4::IDENTITY, swizzles, levels }
    }
}

pub fn compile(stage: ShaderKind, body: &str) -> Vec<u8> {
    let mut options = CompileOptions::new().unwrap();
    options.set_include_callback(|name, _, _, _| {
        let content = std::fs::read_to_string(repository("shaders-glsl/include").join(name));
        Ok(ResolvedInclude { resolved_name: name.into(), content: content.unwrap() })
    });
    let include = if stage == ShaderKind::Vertex { "ashfx_view.glsl" } else { "ashfx.glsl" };
    let source = format!("#version 450\n#include \"{include}\"\n{body}");
    let compiler = Compiler::new().unwrap();
    let spirv = compiler.compile_into_spirv(&source, stage, "test", "main", Some(&options));
    spirv.unwrap().as_binary_u8().to_vec()
}

fn add(fx: &mut Renderer, desc: ShaderDesc<'_>) -> ashfx::Result<ShaderId> {
    // SAFETY: the SPIR-V is a compiler's output.
    unsafe { fx.add_shader(&desc) }
}

fn painting_stage() -> Vec<u8> {
    let color =
        "p.swizzles[1] * p.swizzles[0] * vec4(p.levels[0], p.levels[100], p.levels[207], 1)";
    compile(ShaderKind::Fragment, &format!("{BLOCK} void main() {{ ashfx_color = {color}; }}"))
}

fn add_painter(fx: &mut Renderer) -> ShaderId {
    assert_eq!(size_of::<Block>(), 1024);
    add(fx, ShaderDesc::new("painter", &painting_stage()).push_size(1024)).unwrap()
}

/// It shows each slot in a column 10 pixels wide.
fn add_columns(fx: &mut Renderer) -> ShaderId {
    let mut declarations = String::new();
    let mut choices = String::new();
    for slot in 0..12 {
        declarations += &format!("ASHFX_TEXTURE({slot}, t{slot});");
        choices +=
            &format!("if (column == {slot}) ashfx_color = ashfx_clamped(t{slot}, ashfx_uv);");
    }
    let start = "int column = int(ashfx_pixel().x) / 10; ashfx_color = vec4(0);";
    let body = format!("{declarations} void main() {{ {start} {choices} }}");
    add(fx, ShaderDesc::new("columns", &compile(ShaderKind::Fragment, &body))).unwrap()
}

fn color(index: u8) -> [u8; 4] {
    [10 + 20 * index, 250 - 10 * index, 7 * index, 255]
}

fn twelve_textures(fx: &mut Renderer) -> Vec<TextureId> {
    (0..12).map(|index| texture(fx, &Picture::plain(UVec2::ONE, color(index)))).collect()
}

/// The band of 8 rows with this number.
fn band(index: u32) -> Shape<'static> {
    Shape::Quad(Rect::new(0.0, 8.0 * index as f32, SIZE.x as f32, 8.0).into())
}

fn with_textures<'a>(draw: Draw<'a>, textures: impl Iterator<Item = &'a TextureId>) -> Draw<'a> {
    (0..).zip(textures).fold(draw, |draw, (slot, &texture)| draw.texture(slot, texture))
}

struct Draws<'a>(&'a [Draw<'a>]);

impl Effect for Draws<'_> {
    fn draw(&self, painter: &mut Painter<'_>) -> ashfx::Result<()> {
        self.0.iter().try_for_each(|draw| painter.draw(*draw))
    }
}

#[test]
fn each_of_twelve_slots_shows_its_own_texture() {
    on_gpu(|gpu| {
        let mut rig = Rig::new(gpu);
        let shader = add_columns(&mut rig.fx);
        let textures = twelve_textures(&mut rig.fx);
        let draws = [
            with_textures(Draw::new(shader, band(0)), textures.iter()),
            with_textures(Draw::new(shader, band(1)), textures.iter().rev()),
            Draw::new(shader, band(2)).texture(11, textures[0]),
            with_textures(Draw::new(shader, band(3)), textures.iter()),
        ];
        let drawn = rig.picture(&Picture::plain(SIZE, BLACK), 0.0, &[&Draws(&draws)]);
        for slot in 0..12 {
            let only_last = if slot == 11 { color(0) } else { [255; 4] };
            let seen = [4, 12, 20, 28].map(|y| drawn.at(10 * u32::from(slot) + 5, y));
            assert_eq!(seen, [color(slot), color(11 - slot), only_last, color(slot)], "{slot}");
        }
    });
}

#[test]
fn each_draw_gets_its_own_kibibyte_of_parameters() {
    on_gpu(|gpu| {
        let mut rig = Rig::new(gpu);
        let large = add_painter(&mut rig.fx);
        // The largest block that is pushed, and the smallest that is not.
        let [pushed, spilled] = [32, 33].map(|floats| {
            let body = format!(
                "layout(push_constant) uniform P {{ float levels[{floats}]; }} p;
                void main() {{ ashfx_color = vec4(p.levels[{floats} - 1], 0, 0, 1); }}"
            );
            let spirv = compile(ShaderKind::Fragment, &body);
            add(&mut rig.fx, ShaderDesc::new("edge", &spirv).push_size(4 * floats)).unwrap()
        });
        let levels: Vec<_> = (0..33u8).map(|level| f32::from(level) / 255.0).collect();
        let mut draws = vec![
            Draw::new(pushed, band(10)).push_bytes(bytemuck::cast_slice(&levels[..32])),
            Draw::new(spilled, band(11)).push_bytes(bytemuck::cast_slice(&levels)),
        ];
        // Enough to outgrow the frame's first buffer. The last ten stay on top.
        let blocks: Vec<_> = (0..100).map(|it| Block::painting([it, 2 * it, 255 - it])).collect();
        draws.extend(
            (0..).zip(&blocks).map(|(it, block)| Draw::new(large, band(it % 10)).push(block)),
        );

        let drawn = rig.picture(&Picture::plain(SIZE, BLACK), 0.0, &[&Draws(&draws)]);
        for it in 90..100 {
            assert_eq!(drawn.at(50, 8 * u32::from(it % 10)), [it, 2 * it, 255 - it, 255]);
        }
        assert_eq!([drawn.at(50, 80), drawn.at(50, 88)], [[31, 0, 0, 255], [32, 0, 0, 255]]);
    });
}

#[test]
fn a_vertex_stage_shares_a_large_block() {
    on_gpu(|gpu| {
        // The second declares only the start of the block, which alone would be pushed.
        for block in [BLOCK, "layout(push_constant) uniform P { mat4 place; } p;"] {
            let body = format!(
                "{block} layout(location = 0) out vec2 uv;
                void main() {{
                    uv = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1);
                    gl_Position = p.place * vec4(uv, 0.5, 1);
                }}"
            );
            let vertex = compile(ShaderKind::Vertex, &body);
            let fragment = painting_stage();
            let mut rig = Rig::new(gpu);
            let desc = ShaderDesc::new("strips", &fragment).for_strips(&vertex).push_size(1024);
            let shader = add(&mut rig.fx, desc).unwrap();
            rig.view = rig.view.camera(Camera::look_at(Vec3::Z * 2.0, Vec3::ZERO, 0.9, 1.0));

            let place = Mat4::from_translation(vec3(-1.0, -1.0, 0.0));
            let top_left = Block { place, ..Block::painting([10, 20, 30]) };
            let bottom_right = Block::painting([40, 50, 60]);
            let bounds = [vec3(-9.0, -9.0, 0.0), vec3(9.0, 9.0, 0.0)];
            let draw = Draw::new(shader, Shape::Strips { count: 1, vertices: 4, bounds });
            let draws = [draw.push(&top_left), draw.push(&bottom_right)];
            let drawn = rig.picture(&Picture::plain(SIZE, BLACK), 0.0, &[&Draws(&draws)]);
            assert_eq!(
                [drawn.at(40, 24), drawn.at(120, 72), drawn.at(120, 24)],
                [[10, 20, 30, 255], [40, 50, 60, 255], BLACK]
            );
        }
    });
}

#[test]
fn a_block_past_a_kibibyte_is_refused() {
    let body = "layout(push_constant) uniform P { float levels[257]; } p;
        void main() { ashfx_color = vec4(p.levels[256]); }";
    let spirv = compile(ShaderKind::Fragment, body);
    let fx = &mut Renderer::without_device().unwrap();
    let error = add(fx, ShaderDesc::new("huge", &spirv).push_size(1028)).unwrap_err();
    assert!(matches!(error, Error::PushConstantsTooLarge { size: 1028, .. }));
    assert!(error.to_string().contains("at most 1024"), "{error}");
}

#[test]
fn a_steady_frame_of_large_effects_allocates_nothing() {
    on_gpu(|gpu| {
        let device = watched_device(gpu);
        let desc = RendererDesc::new(&gpu.instance.raw, gpu.physical.handle, &device, 2);
        // SAFETY: the device outlives the renderer, and each frame is waited for.
        let fx = unsafe { Renderer::new(desc) }.unwrap();
        let mut rig = Rig::of(gpu, fx, image_info(RGBA8, SIZE));
        let painter = add_painter(&mut rig.fx);
        let columns = add_columns(&mut rig.fx);
        let textures = twelve_textures(&mut rig.fx);
        let mut frame = |index: u8| {
            let block = Block::painting([index; 3]);
            rig.frame(0.0, |frame| {
                for row in 0..12 {
                    let turned = textures.iter().cycle().skip(usize::from(index) + row as usize);
                    let draws = [
                        with_textures(Draw::new(columns, band(row)), turned.take(12)),
                        Draw::new(painter, band(row)).push(&block),
                    ];
                    frame.draw(&Draws(&draws)).unwrap();
                }
            });
        };
        let counts = || (Spy::calls(&["vkCreate", "vkAllocate"]), heap_allocations());
        let at_first = counts();
        (0..6).for_each(&mut frame);
        let warm = counts();
        assert!(warm.0 > at_first.0 && warm.1 > at_first.1, "both are being counted");
        (6..20).for_each(&mut frame);
        assert_eq!(counts(), warm);
    });
}
