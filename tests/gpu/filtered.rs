//! Effects that read the screen at mip levels, or through scratch images.

use ashfx::{
    Draw, Effect, Painter, Quad, Reads, Renderer, ShaderDesc, ShaderId, Shape,
    glam::{Vec2, vec2},
};
use shaderc::ShaderKind;

use crate::large_effects::compile;

pub struct Paint<F>(pub F);

impl<F: Fn(&mut Painter<'_>) -> ashfx::Result<()>> Effect for Paint<F> {
    fn draw(&self, painter: &mut Painter<'_>) -> ashfx::Result<()> {
        self.0(painter)
    }
}

/// Each shader takes a `Vec2`.
#[derive(Clone, Copy)]
pub struct Filtered {
    /// Reads the level that runs from x to y across its quad.
    pub level: ShaderId,
    /// These two, for scratch passes, move the screen and the blurred screen.
    pub move_screen: ShaderId,
    pub move_blurred: ShaderId,
    /// These two move the sum of two scratch images.
    pub move_sum: ShaderId,
    pub show_sum: ShaderId,
}

impl Filtered {
    pub fn new(fx: &mut Renderer) -> Self {
        let mut add = |color: &str, change: fn(ShaderDesc<'_>) -> ShaderDesc<'_>| {
            let source = format!(
                "layout(push_constant) uniform P {{ vec2 by; }};
                ASHFX_TEXTURE(0, a); ASHFX_TEXTURE(3, b);
                void main() {{ vec2 p = ashfx_pixel(); ashfx_color = {color}; }}"
            );
            let code = compile(ShaderKind::Fragment, &source);
            // SAFETY: the SPIR-V is a compiler's output.
            unsafe { fx.add_shader(&change(ShaderDesc::new("test", &code).push_size(8))) }.unwrap()
        };
        let sum = "0.5 * (ashfx_scratch(a, p + by) + ashfx_scratch(b, p + by))";
        Self {
            level: add("ashfx_screen_level(p, mix(by.x, by.y, ashfx_uv.x))", |it| it),
            move_screen: add("ashfx_screen(p + by)", |it| it.for_scratch()),
            move_blurred: add("ashfx_screen_blurred(p + by)", |it| it.for_scratch()),
            move_sum: add(sum, |it| it.for_scratch()),
            show_sum: add(sum, |it| it),
        }
    }

    pub fn levels(self, shape: Shape<'static>, from: f32, to: f32) -> impl Effect {
        Paint(move |painter: &mut Painter<'_>| {
            let range = vec2(from, to);
            painter.draw(Draw::new(self.level, shape).push(&range).levels(from.max(to)))
        })
    }

    /// Half the screen and half its blur, moved three times `by`.
    pub fn passes(self, quad: Quad, by: Vec2, sigma: f32) -> impl Effect {
        Paint(move |painter: &mut Painter<'_>| {
            let moving =
                |shader, shape| Draw::new(shader, shape).push(&by).reads(Reads::Offsets(by, by));
            let passes = [
                moving(self.move_screen, Shape::Full),
                moving(self.move_blurred, Shape::Full).blur(sigma),
                moving(self.move_sum, Shape::Full).scratch(0, 0).scratch(3, 1),
            ];
            let last = moving(self.show_sum, Shape::Quad(quad)).scratch(0, 2).scratch(3, 2);
            painter.draw_with_passes(&passes, last)
        })
    }
}
