//! How much the arena's TAA smears effects, with the reactive mask and without.

use std::rc::Rc;

use ashfx::{
    Blend, Draw, Effect, Painter, ShaderDesc, ShaderId, Shape, Shockwave, Sprite, TextureId,
    bytemuck::cast_slice,
    glam::{Vec2, vec2},
};
use ashfx_host::Gpu;
use support::{Picture, Rig, SIZE, on_gpu, texture};

use crate::{glsl, reactive_mask::Mask};

const FRAMES: u32 = 10;

/// The camera is still, so each pixel's history is at that pixel.
const STILL_CAMERA: &str = "
    #include <ashfx.glsl>
    ASHFX_TEXTURE(0, picture);
    ASHFX_TEXTURE(1, history);
    ASHFX_TEXTURE(2, mask);
    #define at(image, pixel) ashfx_nearest(image, (vec2(pixel) + 0.5) / ashfx_size())
    vec3 current(ivec2 pixel) { return at(picture, pixel).rgb; }
    vec4 accumulate(ivec2 pixel, vec4 history, float reactive);
    void main() {
        ivec2 pixel = ivec2(ashfx_pixel());
        ashfx_color = accumulate(pixel, at(history, pixel), at(mask, pixel).r);
    }
";

struct Taa(ShaderId, [TextureId; 3]);

impl Effect for Taa {
    fn draw(&self, painter: &mut Painter<'_>) -> ashfx::Result<()> {
        let [picture, history, mask] = self.1;
        painter.draw(
            Draw::new(self.0, Shape::Full).texture(0, picture).texture(1, history).texture(2, mask),
        )
    }
}

fn with_alpha(picture: &Picture, alpha: u8) -> Picture {
    let pixels = picture.pixels.iter().map(|&[red, green, blue, _]| [red, green, blue, alpha]);
    Picture { size: picture.size, pixels: pixels.collect() }
}

/// The mean error of the last frame after TAA, against that frame alone, in 255ths: without the
/// mask, and with it. Nothing jitters, so all of it is ghosting.
fn ghosting<E: Effect>(gpu: &Rc<Gpu>, effect_in: impl Fn(f32) -> E) -> [f64; 2] {
    let mut rig = Rig::new(gpu);
    let code =
        glsl::fragment(&format!("{STILL_CAMERA}{}", include_str!("../../examples/arena/taa.glsl")));
    // SAFETY: the code is a compiler's output.
    let shader = unsafe {
        rig.fx.add_shader(&ShaderDesc::new("taa", cast_slice(&code)).blend(Blend::Replace))
    }
    .unwrap();
    let (mask, plain, backdrop) = (Mask::new(&mut rig), rig.view, Picture::busy(SIZE));
    let mut histories = [(); 2].map(|()| with_alpha(&backdrop, 0));
    let mut picture = backdrop.clone();
    for frame in 1..=FRAMES {
        rig.view = mask.lend(plain);
        picture = rig.picture(&backdrop, 0.0, &[&effect_in(frame as f32)]);
        let marks = Picture {
            size: SIZE,
            pixels: mask.bytes().into_iter().map(|it| [it, 0, 0, 255]).collect(),
        };
        rig.view = plain;
        for (history, marks) in
            histories.iter_mut().zip([Picture::plain(SIZE, [0, 0, 0, 255]), marks])
        {
            let inputs = [&picture, history, &marks].map(|it| texture(&mut rig.fx, it));
            *history = rig.picture(&backdrop, 0.0, &[&Taa(shader, inputs)]);
        }
    }
    histories.map(|it| {
        with_alpha(&it, 255).errors(&picture).map(f64::from).sum::<f64>()
            / f64::from(SIZE.element_product())
    })
}

#[test]
fn the_mask_removes_most_of_the_ghosting() {
    on_gpu(|gpu| {
        let wave =
            ghosting(gpu, |frame| Shockwave::new(vec2(80.0, 48.0), 9.0 * frame).strength(1.0));
        let sprite =
            ghosting(gpu, |frame| Sprite::new(vec2(40.0 + 3.0 * frame, 48.0), Vec2::splat(60.0)));
        for (name, [without, with]) in [("shockwave", wave), ("sprite", sprite)] {
            println!("{name}: {without:.2} without the mask, and {with:.2} with it");
            assert!(without > 0.5 && with < 0.5 * without, "{name}: {without}, {with}");
        }
    });
}
