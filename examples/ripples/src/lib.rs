//! Rain on water: a feedback effect, written against the public interface alone.

use std::{error::Error, fs, path::Path};

use ashfx::{
    CanvasDesc, CanvasId, Draw, Effect, Painter, Reads, Rect, Renderer, ShaderDesc, ShaderId,
    Shape,
    ash::vk,
    glam::{UVec2, Vec2, dvec2},
};

const FORMAT: vk::Format = vk::Format::R16G16_SFLOAT;
const STEPS_PER_SECOND: f64 = 60.0;
const STEPS_PER_RAINDROP: i64 = 12;
/// After a stall the water simply goes on from where it was.
const MOST_STEPS_PER_FRAME: i64 = 30;
/// The greatest push, in pixels. The shader keeps to it, and only this much more is copied.
const REACH: f32 = 14.0;

/// A sheet of water that bends the picture behind it.
#[derive(Clone, Copy)]
pub struct Ripples {
    step: ShaderId,
    show: ShaderId,
    canvas: CanvasId,
    /// Where the water lies, in pixels.
    pub rect: Rect,
    /// A finger in the water, in pixels.
    pub finger: Option<Vec2>,
}

/// The library keeps this with the canvas, and takes both back when a frame is abandoned.
#[derive(Clone, Default)]
struct Notes {
    steps_done: Option<i64>,
}

impl Ripples {
    /// Calm water over `rect`, whose height is kept in a canvas of `texels`.
    pub fn new(fx: &mut Renderer, texels: UVec2, rect: Rect) -> Result<Self, Box<dyn Error>> {
        let (step, show) = (compile("ripples_step.frag")?, compile("ripples_show.frag")?);
        let step = ShaderDesc::new("ripples step", &step).push_size(12).for_canvas(FORMAT);
        let show = ShaderDesc::new("ripples", &show).push_size(12);
        // SAFETY: the SPIR-V is a compiler's output.
        let (step, show) = unsafe { (fx.add_shader(&step)?, fx.add_shader(&show)?) };
        let canvas = fx.add_canvas(&CanvasDesc::new(texels).format(FORMAT))?;
        Ok(Self { step, show, canvas, rect, finger: None })
    }

    /// Where the water is dented in a step, from 0 to 1, and how deep.
    fn drop_at(&self, step: i64) -> (Vec2, f32) {
        let raindrop = (step as f64 * dvec2(0.754_877_666, 0.569_840_291)).fract_gl().as_vec2();
        match self.finger {
            _ if step % STEPS_PER_RAINDROP == 0 => (raindrop, 2.5),
            Some(finger) => ((finger - self.rect.min()) / self.rect.size().max(Vec2::ONE), 0.4),
            None => (Vec2::ZERO, 0.0),
        }
    }
}

impl Effect for Ripples {
    fn draw(&self, painter: &mut Painter<'_>) -> ashfx::Result<()> {
        let texels = painter.canvas_size(self.canvas)?.as_vec2();
        let due = (painter.time() * STEPS_PER_SECOND).floor() as i64;
        painter.with_state(self.canvas, |painter, notes: &mut Notes| {
            let done = notes.steps_done.replace(due).unwrap_or(i64::MIN);
            (done.max(due - MOST_STEPS_PER_FRAME) + 1..=due).try_for_each(|step| {
                let (center, weight) = self.drop_at(step);
                let push = (center * texels).extend(weight);
                let draw = Draw::new(self.step, Shape::Full).push(&push).canvas(0, self.canvas);
                painter.step(self.canvas, [draw])
            })
        })?;
        let push = texels.recip().extend(REACH);
        let draw = Draw::new(self.show, Shape::Quad(self.rect.into())).push(&push);
        painter.draw(draw.canvas(0, self.canvas).reads(Reads::Within(REACH)))
    }
}

/// A crate of your own would do this in its `build.rs`: see docs/your-own-effect.md.
fn compile(name: &str) -> Result<Vec<u8>, Box<dyn Error>> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut options = shaderc::CompileOptions::new()?;
    options.set_include_callback(|name, _, _, _| {
        let content = fs::read_to_string(root.join("../../shaders-glsl/include").join(name));
        Ok(shaderc::ResolvedInclude {
            resolved_name: name.into(),
            content: content.map_err(|it| it.to_string())?,
        })
    });
    let source = fs::read_to_string(root.join("src").join(name))?;
    let kind = shaderc::ShaderKind::Fragment;
    let spirv = shaderc::Compiler::new()?.compile_into_spirv(
        &source,
        kind,
        name,
        "main",
        Some(&options),
    )?;
    Ok(spirv.as_binary_u8().to_vec())
}
