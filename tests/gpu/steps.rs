//! Canvas steps that share barriers.

use ashfx::{
    Brush, BrushPoint, CanvasDesc, CanvasId, Draw, Painter, Rect, Renderer, ShaderDesc, ShaderId,
    Shape, Stats, TimingKind, Trail,
    ash::vk::Format,
    glam::{UVec2, vec2},
};
use proptest::{
    prelude::Rng,
    test_runner::{RngAlgorithm, TestRng},
};
use support::{Picture, Rig, SIZE, on_gpu, picture::BLUE};

use crate::{filtered::Paint, glsl};

/// Feedback in which each canvas holds one byte.
struct Sums {
    /// Gives three times the byte in slot 0, plus that in slot 1, plus 1.
    step: ShaderId,
    show: ShaderId,
    canvases: Vec<CanvasId>,
}

impl Sums {
    fn new(fx: &mut Renderer, canvases: usize) -> Self {
        let mut add = |byte: &str, change: fn(ShaderDesc<'_>) -> ShaderDesc<'_>| {
            let code = glsl::fragment(&format!(
                "#include \"ashfx.glsl\"
                ASHFX_TEXTURE(0, a); ASHFX_TEXTURE(1, b);
                #define BYTE(name) int(255.0 * ashfx_nearest(name, vec2(0.5)).r + 0.5)
                void main() {{ ashfx_color = vec4(float(({byte}) & 255) / 255.0); }}"
            ));
            let desc = change(ShaderDesc::new("sums", bytemuck::cast_slice(&code)));
            // SAFETY: the SPIR-V is a compiler's output.
            unsafe { fx.add_shader(&desc) }.unwrap()
        };
        let step = add("3 * BYTE(a) + BYTE(b) + 1", |desc| desc.for_canvas(Format::R8_UNORM));
        let show = add("BYTE(a)", |desc| desc);
        let desc = CanvasDesc::new(UVec2::splat(4));
        Self {
            step,
            show,
            canvases: (0..canvases).map(|_| fx.add_canvas(&desc).unwrap()).collect(),
        }
    }

    /// Runs `steps`, each an effect that writes its first canvas from the other two, and checks
    /// the picture against doing so in order.
    fn check(&self, rig: &mut Rig, steps: &[[usize; 3]]) -> Stats {
        for &canvas in &self.canvases {
            rig.fx.reset_canvas(canvas).unwrap();
            rig.draw(0.0, &[&Paint(|painter: &mut Painter<'_>| painter.step(canvas, []))]);
        }
        let mut bytes = vec![0u8; self.canvases.len()];
        let stats = rig.frame(0.0, |frame| {
            for &[to, a, b] in steps {
                bytes[to] = bytes[a].wrapping_mul(3).wrapping_add(bytes[b]).wrapping_add(1);
                let [to, a, b] = [to, a, b].map(|index| self.canvases[index]);
                let draw = Draw::new(self.step, Shape::Full).canvas(0, a).canvas(1, b);
                frame.draw(&Paint(|painter: &mut Painter<'_>| painter.step(to, [draw]))).unwrap();
            }
            for (x, &canvas) in self.canvases.iter().enumerate() {
                let pixel = Shape::Quad(Rect::new(x as f32, 0.0, 1.0, 1.0).into());
                let draw = Draw::new(self.show, pixel).canvas(0, canvas);
                frame.draw(&Paint(|painter: &mut Painter<'_>| painter.draw(draw))).unwrap();
            }
        });
        let shown: Vec<_> = rig.read().pixels[..bytes.len()].iter().map(|it| it[0]).collect();
        assert_eq!(shown, bytes, "{steps:?}");
        stats
    }
}

/// Besides those before steps: one before the wave, and one back to the host's state.
const OTHER_BARRIERS: u32 = 2;

#[test]
fn steps_that_do_not_depend_on_each_other_share_a_barrier() {
    on_gpu(|gpu| {
        let mut rig = Rig::new(gpu);
        let sums = Sums::new(&mut rig.fx, 40);
        let mut barriers = |steps: &[[usize; 3]]| {
            let stats = sums.check(&mut rig, steps);
            assert_eq!(stats.steps as usize, steps.len());
            stats.barriers - OTHER_BARRIERS
        };
        let five_of_each = |count| (0..count).flat_map(|it| [[it; 3]; 5]).collect::<Vec<_>>();
        assert_eq!(barriers(&five_of_each(1)), 5);
        assert_eq!(barriers(&five_of_each(24)), 5);
        assert_eq!(barriers(&five_of_each(40)), 10);
        assert_eq!(barriers(&[[0, 2, 2], [1, 2, 2]]), 1, "both read a third");
        assert_eq!(barriers(&[[0, 0, 0], [1, 0, 1]]), 2, "one reads what the other wrote");
        assert_eq!(barriers(&[[1, 0, 1], [0, 0, 0]]), 2, "one writes what the other read");
    });
}

#[test]
fn steps_that_read_other_canvases_keep_their_order() {
    let mut random = TestRng::deterministic_rng(RngAlgorithm::ChaCha);
    on_gpu(|gpu| {
        let mut rig = Rig::new(gpu);
        let sums = Sums::new(&mut rig.fx, 6);
        for _ in 0..20 {
            let steps = [(); 30].map(|()| {
                let [to, other, odds] = [6, 6, 3].map(|limit| random.next_u32() as usize % limit);
                [to, to, if odds == 0 { other } else { to }]
            });
            assert!(sums.check(&mut rig, &steps).barriers < 30);
        }
    });
}

#[test]
fn trails_share_barriers_and_keep_a_timing_each() {
    on_gpu(|gpu| {
        let mut rig = Rig::new(gpu);
        rig.fx.enable_timing(gpu.queue_family).unwrap();
        let places = [0.0, 40.0, 80.0, 120.0];
        let paths = places.map(|x| [BrushPoint::new(0.0, vec2(x + 20.0, 10.0))]);
        let brushes = paths.each_ref().map(|path| [Brush::along(path)]);
        let trails = [0, 1, 2, 3].map(|index| {
            let canvas = rig.fx.add_canvas(&CanvasDesc::new(UVec2::new(40, SIZE.y))).unwrap();
            Trail::new(canvas, Rect::new(places[index], 0.0, 40.0, 96.0)).brushes(&brushes[index])
        });
        rig.fill(&Picture::plain(SIZE, BLUE));
        let stats = rig.draw(60.0 * 0.008, &trails.each_ref().map(|trail| trail as _));
        assert_eq!([stats.steps, stats.passes, stats.barriers], [16, 17, 4 + OTHER_BARRIERS]);
        let drawn = rig.read();
        let columns = places.map(|x| drawn.crop(x as u32, 0, 40, SIZE.y));
        assert!(columns[0].count(|pixel| pixel != BLUE) > 500);
        assert!(columns.iter().all(|column| *column == columns[0]));

        rig.draw(60.0 * 0.008, &[]);
        let timed = rig.fx.timings().filter(|timing| timing.kind == TimingKind::Steps);
        assert_eq!(timed.map(|timing| timing.effect.unwrap()).collect::<Vec<_>>(), [0, 1, 2, 3]);
    });
}
